//! Finds the traces among files, folders and archives.

use super::{Job, binaries, unknown};
use crate::base::options::Options;
use crate::base::{ErrorKind, Refusal, Result, limits, refuse, sorted_by};
use crate::formats::{self, Input};
use crate::input::{
    Bundle, ExpansionBudget, Source, Spool, declared_encoding, is_archive, read_head, read_head_as,
    unpack_archive,
};

/// A file that gives no trace.
#[derive(Debug)]
pub struct Rejected {
    pub name: String,
    pub refusal: Refusal,
}

pub type Planned = std::result::Result<Job, Rejected>;

/// Files in a folder or archive that are no traces are passed over, unless it holds nothing else.
/// Binaries go to the traces beside them; those that lie beside none are given too.
pub fn plan(bundle: Bundle, options: &Options, spool: Spool) -> (Vec<Planned>, Vec<Source>) {
    plan_up_to(usize::MAX, bundle, options, spool)
}

/// Stops soon after `max_traces`, for a host that will refuse more.
pub fn plan_up_to(
    max_traces: usize,
    bundle: Bundle,
    options: &Options,
    spool: Spool,
) -> (Vec<Planned>, Vec<Source>) {
    let (mut planned, mut symbols) = (Vec::new(), Vec::new());
    for found in (Search { options, spool, max_traces, depth: 0, budget: None }).bundle(bundle) {
        match found {
            Found::Trace(job) => planned.push(Ok(job)),
            Found::Binary(binary) => symbols.push(binary),
            Found::Unreadable(rejected) | Found::Stray(rejected) => planned.push(Err(rejected)),
        }
    }
    (planned, symbols)
}

enum Found {
    Trace(Job),
    Binary(Source),
    /// It could hold a trace, so its loss is always reported.
    Unreadable(Rejected),
    Stray(Rejected),
}

/// One of the files that a trace is spread over.
struct Part {
    trace_name: String,
    /// Among the trace's parts.
    order: i64,
    /// In its bundle.
    place: usize,
    job: Job,
}

struct Search<'a> {
    options: &'a Options,
    spool: Spool,
    max_traces: usize,
    /// How many archives lie around the files.
    depth: usize,
    budget: Option<&'a mut ExpansionBudget>,
}

impl Search<'_> {
    fn bundle(&mut self, mut bundle: Bundle) -> Vec<Found> {
        let binaries = binaries::take(&mut bundle).into_iter().map(Found::Binary);
        let mut found: Vec<Found> = binaries.collect();
        if bundle.name.is_none() {
            found.extend(self.files(&mut bundle));
        } else {
            found.extend(self.folder(&mut bundle));
            found = without_strays(bundle, found);
        }
        with_symbols(found)
    }

    /// Hidden files, such as those of `.git`, are searched only if the rest holds no trace.
    fn folder(&mut self, bundle: &mut Bundle) -> Vec<Found> {
        bundle.sources.retain(|source| !source.name.split('/').any(is_finder_litter));
        bundle.sources.sort_by(|left, right| left.name.cmp(&right.name));
        let (hidden, visible): (Vec<Source>, _) =
            bundle.sources.drain(..).partition(|source| source.name.split('/').any(is_hidden));
        bundle.sources = visible;
        let mut found = self.files(bundle);
        if !found.iter().any(|each| matches!(each, Found::Trace(_))) {
            let (name, damage) = (bundle.name.clone(), bundle.damage.clone());
            found.extend(self.files(&mut Bundle { name, sources: hidden, damage }));
        }
        found
    }

    fn files(&mut self, bundle: &mut Bundle) -> Vec<Found> {
        let mut claimed = claim_folders(bundle);
        let (mut found, mut parts) = (Vec::new(), Vec::new());
        let mut trace_count = 0;
        for (place, source) in bundle.sources.iter().enumerate() {
            let inside = self.file(source, place, bundle, &mut parts).unwrap_or_else(|refusal| {
                vec![Found::Unreadable(Rejected { name: source.name.clone(), refusal })]
            });
            trace_count += inside.iter().filter(|each| matches!(each, Found::Trace(_))).count();
            found.extend(inside.into_iter().map(|each| (place, each)));
            if trace_count > self.max_traces || self.charge(0).is_err() {
                break;
            }
        }
        // The order matters: of two runs, the first is the earlier.
        found.extend(join_parts(parts));
        let found = sorted_by(found, |(place, _): &(usize, Found)| [*place as i64, 0, 0]);
        claimed.extend(found.into_iter().map(|(_, each)| each));
        claimed
    }

    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.budget.as_mut().map_or(Ok(()), |budget| budget.add(0, bytes as u64))
    }

    fn file(
        &mut self,
        source: &Source,
        place: usize,
        Bundle { name: bundle_name, damage, .. }: &Bundle,
        parts: &mut Vec<Part>,
    ) -> Result<Vec<Found>> {
        let (name, head) = (source.name.clone(), read_head(source)?);
        // A compressed entry expands once more.
        self.charge(if head.len() as u64 > source.len { head.len() } else { 0 })?;
        if is_archive(&head) {
            return self.archive(source, &head, damage);
        }
        let stray = |refusal| Ok(vec![Found::Stray(Rejected { name: name.clone(), refusal })]);
        if let Some(refusal) = unknown::foreign(&head) {
            return stray(refusal);
        }
        let head = match declared_encoding(self.options)? {
            None => head,
            declared => read_head_as(source, declared)?,
        };
        let Some(format) = formats::choose(&head, self.options) else {
            return unknown::sealed(&head).map_or_else(|| stray(unknown::unknown(&head)), Err);
        };
        let job = Job {
            name,
            format,
            sources: vec![source.clone()],
            damage: damage.clone(),
            symbols: Vec::new(),
        };
        if let Input::Stream { parts: Some(rule), .. } = &format.input
            && let Some(trace_name) = (rule.trace_name)(&job.name, bundle_name.as_deref())
        {
            parts.push(Part { trace_name, order: (rule.order)(&head), place, job });
            return Ok(Vec::new());
        }
        Ok(vec![Found::Trace(job)])
    }

    fn archive(
        &mut self,
        source: &Source,
        head: &[u8],
        outer_damage: &Option<String>,
    ) -> Result<Vec<Found>> {
        let Self { options, spool, max_traces, depth, .. } = *self;
        if depth == limits::ARCHIVE_NESTING {
            refuse!(
                Limit: "it is an archive inside {depth} others, which is past the limit";
                "Unpack it first"
            );
        }
        let mut own = ExpansionBudget::of(source);
        let budget = self.budget.as_deref_mut().unwrap_or(&mut own);
        let mut bundle = unpack_archive(source, head, spool, budget)?;
        bundle.damage = bundle.damage.or_else(|| outer_damage.clone());
        let found = Search { options, spool, max_traces, depth: depth + 1, budget: Some(budget) }
            .bundle(bundle);
        budget.add(0, 0).map(|()| found)
    }
}

/// Gives the binaries to the traces, if there are any.
fn with_symbols(mut found: Vec<Found>) -> Vec<Found> {
    if found.iter().any(|each| matches!(each, Found::Trace(_))) {
        let binaries = found.extract_if(.., |each| matches!(each, Found::Binary(_)));
        let source = |each| if let Found::Binary(source) = each { Some(source) } else { None };
        let symbols: Vec<Source> = binaries.filter_map(source).collect();
        for each in &mut found {
            if let Found::Trace(job) = each {
                job.symbols.extend_from_slice(&symbols);
            }
        }
    }
    found
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".."
}

/// macOS adds these to every archive that it makes.
fn is_finder_litter(name: &str) -> bool {
    name.starts_with("._") || matches!(name, "__MACOSX" | ".DS_Store")
}

fn without_strays(bundle: Bundle, mut found: Vec<Found>) -> Vec<Found> {
    let name = bundle.name.unwrap_or_default();
    let is_stray = |each: &Found| matches!(each, Found::Stray(_));
    if !found.iter().all(is_stray) {
        found.retain(|each| !is_stray(each));
        return found;
    }
    if let Some(damage) = bundle.damage {
        return vec![Found::Unreadable(Rejected { name, refusal: Refusal::new(damage) })];
    }
    let is_workbook = bundle
        .sources
        .iter()
        .any(|source| matches!(&*source.name, "xl/workbook.xml" | "content.xml"));
    let refusal = match found.into_iter().next() {
        _ if is_workbook => unknown::workbook(),
        Some(Found::Stray(first)) => {
            first.refusal.about(format_args!("it holds no trace. {}", first.name))
        }
        _ => Refusal::of(ErrorKind::Unrecognised, "it is empty"),
    };
    vec![Found::Stray(Rejected { name, refusal })]
}

fn claim_folders(bundle: &mut Bundle) -> Vec<Found> {
    let mut found = Vec::new();
    for format in formats::all() {
        let Input::Folder { claim, .. } = format.input else { continue };
        let claimed: std::collections::BTreeSet<usize> =
            claim(&bundle.sources).into_iter().collect();
        let mut indexes = 0..;
        let (sources, rest): (Vec<Source>, _) = bundle
            .sources
            .drain(..)
            .partition(|_| indexes.next().is_some_and(|index| claimed.contains(&index)));
        bundle.sources = rest;
        if let Some(first) = sources.first() {
            let name = bundle.name.clone().unwrap_or_else(|| first.name.clone());
            found.push(Found::Trace(Job {
                name,
                format,
                sources,
                damage: bundle.damage.clone(),
                symbols: Vec::new(),
            }));
        }
    }
    found
}

fn join_parts(mut parts: Vec<Part>) -> impl Iterator<Item = (usize, Found)> {
    parts.sort_by_cached_key(|part| (part.job.format.id, part.trace_name.clone(), part.order));
    let mut joined: Vec<Part> = Vec::new();
    for part in parts {
        // The same file name twice is two runs, from two folders.
        let is_continued = |first: &&mut Part| {
            (first.job.format.id, &first.trace_name) == (part.job.format.id, &part.trace_name)
                && first.job.sources.iter().all(|source| source.name != part.job.name)
        };
        match joined.last_mut().filter(is_continued) {
            Some(first) => {
                first.job.name = part.trace_name;
                first.job.sources.extend(part.job.sources);
            }
            None => joined.push(part),
        }
    }
    joined.into_iter().map(|part| (part.place, Found::Trace(part.job)))
}
