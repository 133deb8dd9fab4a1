//! pprof heap profiles, as Go and others write them. Several of one run make a series.

mod messages;
mod samples;
#[cfg(test)]
mod tests;

use super::{Format, Input, Parts, Signature};
use crate::base::{Clock, Log, Position, Refusal, Result, limits};
use crate::input::Reader;
use crate::model::metrics::HEAP_IN_USE;
use crate::model::{
    Measures, Profile, RecordingBuilder, Sampling, Series, StackSnapshot, StacksBuilder, Weighing,
    Weight,
};
use crate::store::PointsBuilder;
use samples::HeapProfile;

pub static FORMATS: &[&Format] = &[&Format {
    id: "pprof",
    name: "pprof heap profile",
    recording: (
        "Save a heap profile every so often into one folder, and open the folder. One profile shows who holds memory, a series whether it grows.",
        "while sleep 10; do curl -so heap-$(date +%s).pb.gz 'localhost:6060/debug/pprof/heap?gc=1'; done",
    ),
    example: ("series", "A Go gateway never closes its streams"),
    options: &[],
    finds: &[],
    input: Input::Stream {
        signature: Signature::Start(messages::is_profile),
        open: |_| Ok(Box::<Profiles>::default()),
        parts: Some(Parts { trace_name, order: |_| 0 }),
    },
}];

/// A profile is decoded whole. A real one has a few megabytes.
const MAX_FILE_MIB: usize = 128;

/// The profiles of one folder are a series. Loose ones are if their names differ only in digits, so
/// that `before.pb.gz` and `after.pb.gz` stay two traces.
fn trace_name(path: &str, bundle: Option<&str>) -> Option<String> {
    if let Some(folder) = path.rsplit_once('/').map(|(folder, _)| folder).or(bundle) {
        return Some(folder.to_owned());
    }
    let words: Vec<&str> = path.split(|letter: char| letter.is_ascii_digit()).collect();
    let words: Vec<&str> = words.into_iter().filter(|word| !word.is_empty()).collect();
    Some(words.join("*"))
}

#[derive(Default)]
struct Profiles {
    /// The file that is being read.
    bytes: Vec<u8>,
    stacks: StacksBuilder,
    read: Vec<HeapProfile>,
    /// Why the last file that gave nothing did so.
    refusal: Option<Refusal>,
}

impl Reader for Profiles {
    fn feed(&mut self, bytes: &[u8], _: &mut Log) -> Result<()> {
        let mebibytes = (self.bytes.len() + bytes.len()) >> 20;
        limits::check_count(mebibytes, MAX_FILE_MIB, "MiB", samples::REMEDY)?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// One bad file of a series does not take the others with it.
    fn end_source(&mut self, log: &mut Log) -> Result<()> {
        match HeapProfile::read(&std::mem::take(&mut self.bytes), &mut self.stacks, log) {
            Ok(profile) => self.read.push(profile),
            Err(refusal) => {
                log.skip("profile", Position::Byte(0), format!("it is left out: {refusal}"));
                self.refusal = Some(refusal);
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, log: &mut Log) -> Result<RecordingBuilder> {
        if self.read.is_empty() {
            return Err(self.refusal.unwrap_or_else(|| log.no_records()));
        }
        let clock = put_in_order(&mut self.read);
        warn_of_another_run(&self.read, log);
        let is_sampled = self.read.iter().any(|profile| profile.is_sampled);
        let has_counts = self.read.iter().all(|profile| profile.has_counts);
        let measures = if has_counts { Measures::BLOCKS } else { Measures::BYTES };
        let snapshots: Vec<StackSnapshot> = self.read.into_iter().map(|it| it.snapshot).collect();

        let mut builder = RecordingBuilder::default();
        let series = (snapshots.len() > 1).then(|| in_use(&snapshots));
        if series.is_some() {
            builder.set_time(clock, snapshots.last().map(|last| last.time));
        }
        let profile = Profile::new(self.stacks.finish(), Weighing::Snapshots(snapshots), measures)?;
        let id = series.as_ref().map(|series| series.id.clone());
        builder.set_profile(Profile { is_sampled, series: id, ..profile });
        builder.add_series(series);
        Ok(builder)
    }
}

/// Sorts by time, and counts it from the first profile. Where a profile has no time, the numbers in
/// the files' names give the order.
fn put_in_order(profiles: &mut [HeapProfile]) -> Clock {
    if profiles.iter().any(|profile| profile.snapshot.time == 0) {
        profiles.sort_by_cached_key(|it| it.file.clone().map(|name| (name.len(), name)));
        profiles.iter_mut().zip(0..).for_each(|(profile, place)| profile.snapshot.time = place);
        return Clock::Counter("profiles");
    }
    profiles.sort_by_key(|profile| profile.snapshot.time);
    let origin = profiles.first().map_or(0, |first| first.snapshot.time);
    profiles.iter_mut().for_each(|profile| profile.snapshot.time -= origin);
    Clock::dated(origin).unwrap_or_default()
}

/// What one process has allocated in all never shrinks.
fn warn_of_another_run(profiles: &[HeapProfile], log: &mut Log) {
    let allocated = |profile: &HeapProfile| {
        let weights = profile.snapshot.allocated.iter().flatten();
        weights.map(|(_, weight)| *weight).sum::<Weight>().bytes
    };
    if let Some([_, later]) = profiles.windows(2).find(|it| allocated(&it[1]) < allocated(&it[0])) {
        let file = later.file.as_deref().unwrap_or_default();
        let message = format!(
            "{file} has allocated less in all than the profile before it, so it is of another \
             process or run; keep each run in a folder of its own"
        );
        log.warn("runs", Position::Trace, message);
    }
}

fn in_use(snapshots: &[StackSnapshot]) -> Series {
    let mut points = PointsBuilder::default();
    for snapshot in snapshots {
        let live: Weight = snapshot.live.iter().map(|(_, weight)| *weight).sum();
        points.push(snapshot.time, live.bytes.clamp(0, limits::MAGNITUDE - 1));
    }
    Series::new(HEAP_IN_USE.with_sampling(Sampling::Sampled).named("in use"), points.finish(0))
}
