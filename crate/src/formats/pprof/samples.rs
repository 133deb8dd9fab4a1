//! Resolves one profile's samples into stacks.

use super::messages::{Function, Location, Mapping, Profile, Sample, field_count};
use crate::base::{Log, Position, Result, limits, refuse, shorten};
use crate::model::{
    Address, Frame, LocationId, Module, StackId, StackSnapshot, StackWeights, StacksBuilder, Weight,
};
use crate::parse::hex_bytes;
use prost::Message;
use rustc_hash::{FxHashMap, FxHashSet};

/// Two bytes of a file can decode to fifty.
const MAX_ENTRIES: usize = 4_000_000;
pub const REMEDY: &str = "Record with a longer sampling period";

pub struct HeapProfile {
    /// Its time is since 1970, or 0.
    pub snapshot: StackSnapshot,
    pub file: Option<String>,
    pub is_sampled: bool,
    pub has_counts: bool,
}

/// Where a sample has its bytes and its count.
#[derive(Clone, Copy)]
struct Columns {
    bytes: usize,
    count: Option<usize>,
}

impl Columns {
    fn find(profile: &Profile, bytes: &str, count: &str) -> Option<Self> {
        let named = |name| profile.sample_types.iter().position(|it| profile.text(it.name) == name);
        Some(Self { bytes: named(bytes)?, count: named(count) })
    }

    /// Node's `pprof` package, gperftools and tcmalloc write plain `space` for what is live.
    fn live(profile: &Profile) -> Result<Self> {
        let found = Self::find(profile, "inuse_space", "inuse_objects")
            .or_else(|| Self::find(profile, "space", "objects"));
        let Some(columns) = found else {
            let types = profile.sample_types.iter().take(8);
            let names: Vec<_> = types.map(|it| profile.text(it.name)).collect();
            let names = shorten(&names.join(" and "), 200).into_owned();
            refuse!(
                Unrecognised: "it is a pprof profile of {names}, with no inuse_space";
                "Highwater reads heap profiles, such as Go's /debug/pprof/heap, and no CPU profiles"
            );
        };
        Ok(columns)
    }

    fn add(self, sample: &Sample, stack: StackId, weights: &mut StackWeights) {
        let count = self.count.map_or(0, |column| sample.values[column]);
        let weight = Weight { bytes: sample.values[self.bytes], count };
        if weight != Weight::default() {
            weights.push((stack, weight));
        }
    }
}

impl HeapProfile {
    pub fn read(bytes: &[u8], stacks: &mut StacksBuilder, log: &mut Log) -> Result<Self> {
        limits::check_count(
            field_count(bytes),
            MAX_ENTRIES,
            "samples, locations and names",
            REMEDY,
        )?;
        let mut profile = Profile::default();
        let is_whole = profile.merge(bytes).is_ok();
        let is_named = |index| usize::try_from(index).is_ok_and(|it| it < profile.strings.len());
        if !profile.sample_types.iter().all(|it| is_named(it.name)) {
            refuse!("the profile is cut off or damaged before the names of its figures");
        }
        let live_columns = Columns::live(&profile)?;
        let allocated_columns = Columns::find(&profile, "alloc_space", "alloc_objects");
        if is_whole && !log.is_cut {
            check_indexes(&profile)?;
        } else if !is_whole || check_indexes(&profile).is_err() {
            let message = "the profile is cut off or damaged, so samples or names may be missing";
            log.is_cut = true;
            log.warn("cut", Position::Byte(bytes.len() as u64), message);
        }

        let locations = locations(&profile, stacks)?;
        let (mut live, mut allocated) = (Vec::new(), Vec::new());
        for sample in &profile.samples {
            let path: Option<Vec<_>> =
                sample.location_ids.iter().map(|id| locations.get(id)).collect();
            let Some(path) = path.filter(|_| sample.values.len() == profile.sample_types.len())
            else {
                log.has_losses = true;
                log.skip("sample", Position::Trace, "a sample lacks a location or a value");
                continue;
            };
            let stack = (path.into_iter().rev())
                .try_fold(StackId::EMPTY, |caller, location| stacks.call(caller, *location))?;
            live_columns.add(sample, stack, &mut live);
            allocated_columns.inspect(|columns| columns.add(sample, stack, &mut allocated));
            log.records += 1;
        }
        let time = profile.epoch_ns.clamp(0, limits::MAGNITUDE - 1);
        Ok(Self {
            snapshot: StackSnapshot { time, live, allocated: allocated_columns.map(|_| allocated) },
            file: log.file.clone(),
            is_sampled: profile.period > 1,
            has_counts: live_columns.count.is_some(),
        })
    }
}

/// In a file that is not cut, everything that is referred to is there.
fn check_indexes(profile: &Profile) -> Result<()> {
    let strings = profile.strings.len() as u64;
    let texts = profile.functions.iter().flat_map(|it| [it.name, it.mangled_name, it.file]);
    if let Some(index) = texts.max().filter(|index| *index >= strings) {
        refuse!("it is cut off or damaged: a function has string {index}, of only {strings}");
    }
    let functions: FxHashSet<u64> = profile.functions.iter().map(|it| it.id).collect();
    let mut called = profile.locations.iter().flat_map(|it| &it.lines).map(|it| it.function_id);
    if let Some(id) = called.find(|id| *id != 0 && !functions.contains(id)) {
        refuse!("it is cut off or damaged: a location has function {id}, which is not in the file");
    }
    let locations: FxHashSet<u64> = profile.locations.iter().map(|it| it.id).collect();
    let mut sampled = profile.samples.iter().flat_map(|it| &it.location_ids);
    if let Some(id) = sampled.find(|id| !locations.contains(id)) {
        refuse!("it is cut off or damaged: a sample has location {id}, which is not in the file");
    }
    Ok(())
}

/// By their ids, which are not their positions.
fn locations(profile: &Profile, stacks: &mut StacksBuilder) -> Result<FxHashMap<u64, LocationId>> {
    let functions: FxHashMap<_, _> = profile.functions.iter().map(|it| (it.id, it)).collect();
    let mappings: FxHashMap<_, _> = profile.mappings.iter().map(|it| (it.id, it)).collect();
    let is_go = profile.functions.iter().any(|it| profile.text(it.file).ends_with(".go"));
    let mut locations = FxHashMap::default();
    for location in &profile.locations {
        let bare = unnamed(profile, location, mappings.get(&location.mapping_id).copied(), stacks)?;
        let lines = location.lines.iter().filter_map(|line| {
            let frame = named(profile, functions.get(&line.function_id)?, line.line, is_go);
            Some(Frame { module: bare.module, address: bare.address, ..frame })
        });
        let frames: Vec<Frame> = lines.take(limits::STACK_DEPTH + 1).collect();
        let frames = if frames.is_empty() { vec![bare] } else { frames };
        locations.insert(location.id, stacks.location(&frames)?);
    }
    Ok(locations)
}

fn unnamed(
    profile: &Profile,
    location: &Location,
    mapping: Option<&Mapping>,
    stacks: &mut StacksBuilder,
) -> Result<Frame> {
    let absolute = (location.address > 0).then_some(Address::Absolute(location.address));
    let Some(mapping) = mapping.filter(|mapping| !profile.text(mapping.file).is_empty()) else {
        return Ok(Frame { address: absolute, ..Frame::default() });
    };
    let build_id = hex_bytes(&profile.text(mapping.build_id));
    let module =
        stacks.module(Module { build_id, ..Module::at_path(&profile.text(mapping.file)) })?;
    let in_mapping = location.address.checked_sub(mapping.start).filter(|_| mapping.start > 0);
    let in_file = in_mapping.and_then(|offset| offset.checked_add(mapping.file_offset));
    let address = in_file.map(Address::InFile).or(absolute);
    Ok(Frame { module: Some(module), address, ..Frame::default() })
}

fn named(profile: &Profile, function: &Function, line: i64, is_go: bool) -> Frame {
    let name = profile.text(if function.name == 0 { function.mangled_name } else { function.name });
    let file = profile.text(function.file);
    let is_built_in = is_go && is_go_standard(&name, &file);
    Frame { is_built_in, ..Frame::named(&name).at(&file, u32::try_from(line).unwrap_or(0)) }
}

/// The first parts of the standard library's import paths. A dot cannot tell, since a module of the
/// user's may be named `gateway` as well as `example.com/gateway`.
const GO_STANDARD: &str = "archive bufio bytes cmp compress container context crypto database \
    debug embed encoding errors expvar flag fmt go hash html image index internal io iter log maps \
    math mime net os path plugin reflect regexp runtime slices sort strconv strings structs sync \
    syscall testing text time unicode unique unsafe vendor weak";

/// `bytes.Repeat` or `encoding/json.(*decodeState).value`, but not `text.example/app.Run`.
fn is_go_standard(name: &str, file: &str) -> bool {
    let path = name.split(['(', '[']).next().unwrap_or(name);
    let first = path.split(if path.contains('/') { '/' } else { '.' }).next().unwrap_or(path);
    let is_go_source = file.is_empty() || file.ends_with(".go") || file.ends_with(".s");
    is_go_source && first != name && GO_STANDARD.split(' ').any(|known| known == first)
}
