//! Finds the traces among files, folders and archives.

use super::Job;
use crate::base::{Refusal, Result, limits, refuse, sorted_by};
use crate::formats::{self, Input};
use crate::input::{Bundle, ExpansionBudget, Source, Spool, is_archive, read_head, unpack_archive};

/// A file that gives no trace.
#[derive(Debug)]
pub struct Rejected {
    pub name: String,
    pub refusal: Refusal,
}

pub type Planned = std::result::Result<Job, Rejected>;

/// Files in a folder or archive that are no traces are passed over, unless it holds nothing else.
pub fn plan(bundle: Bundle, spool: Spool) -> Vec<Planned> {
    let found = Search { spool, depth: 0, budget: None }.bundle(bundle);
    found.into_iter().map(Found::into_planned).collect()
}

enum Found {
    Trace(Job),
    /// It could hold a trace, so its loss is always reported.
    Unreadable(Rejected),
    Stray(Rejected),
}

impl Found {
    fn into_planned(self) -> Planned {
        match self {
            Self::Trace(job) => Ok(job),
            Self::Unreadable(rejected) | Self::Stray(rejected) => Err(rejected),
        }
    }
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
    spool: Spool,
    /// How many archives lie around the files.
    depth: usize,
    budget: Option<&'a mut ExpansionBudget>,
}

impl Search<'_> {
    fn bundle(&mut self, mut bundle: Bundle) -> Vec<Found> {
        if bundle.name.is_some() {
            let is_hidden =
                |part: &str| part.starts_with('.') && part != ".." || part == "__MACOSX";
            bundle.sources.retain(|source| !source.name.split('/').any(is_hidden));
            bundle.sources.sort_by(|left, right| left.name.cmp(&right.name));
        }
        let mut claimed = claim_folders(&mut bundle);
        let (mut found, mut parts) = (Vec::new(), Vec::new());
        for (place, source) in bundle.sources.iter().enumerate() {
            let inside =
                self.file(source, place, &bundle.damage, &mut parts).unwrap_or_else(|refusal| {
                    vec![Found::Unreadable(Rejected { name: source.name.clone(), refusal })]
                });
            found.extend(inside.into_iter().map(|each| (place, each)));
            if self.charge(0).is_err() {
                break;
            }
        }
        // The order matters: of two runs, the first is the earlier.
        found.extend(join_parts(parts));
        let found = sorted_by(found, |(place, _): &(usize, Found)| [*place as i64, 0, 0]);
        claimed.extend(found.into_iter().map(|(_, each)| each));
        without_strays(bundle, claimed)
    }

    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.budget.as_mut().map_or(Ok(()), |budget| budget.add(0, bytes as u64))
    }

    fn file(
        &mut self,
        source: &Source,
        place: usize,
        damage: &Option<String>,
        parts: &mut Vec<Part>,
    ) -> Result<Vec<Found>> {
        let (name, head) = (source.name.clone(), read_head(source)?);
        // A gzipped entry expands once more.
        self.charge(if head.len() as u64 > source.len { head.len() } else { 0 })?;
        if is_archive(&head) {
            return self.archive(source, &head, damage);
        }
        let Some(format) = formats::recognise(&head) else {
            if let Some(cause) = why_sealed(source, &head) {
                refuse!("{cause}");
            }
            return Ok(vec![Found::Stray(Rejected { name, refusal: why_unknown(&head) })]);
        };
        let job = Job {
            name,
            format,
            sources: vec![source.clone()],
            damage: damage.clone(),
            symbols: Vec::new(),
        };
        if let Input::Stream { parts: Some(rule), .. } = &format.input
            && let Some(trace_name) = (rule.trace_name)(&job.name)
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
        let Self { spool, depth, .. } = *self;
        if depth == limits::ARCHIVE_NESTING {
            refuse!(
                "it is an archive inside {depth} others, which is past the limit. Unpack it first"
            );
        }
        let mut own = ExpansionBudget::of(source);
        let budget = self.budget.as_deref_mut().unwrap_or(&mut own);
        let mut bundle = unpack_archive(source, head, spool, budget)?;
        bundle.damage = bundle.damage.or_else(|| outer_damage.clone());
        let found = Search { spool, depth: depth + 1, budget: Some(budget) }.bundle(bundle);
        budget.add(0, 0).map(|()| found)
    }
}

fn without_strays(bundle: Bundle, mut found: Vec<Found>) -> Vec<Found> {
    let Some(name) = bundle.name else { return found };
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
    let cause = match found.first() {
        _ if is_workbook => {
            "it is a spreadsheet's workbook. Open the original trace, or save the sheet as CSV"
                .into()
        }
        Some(Found::Stray(first)) => {
            format!("it holds no trace. {}: {}", first.name, first.refusal)
        }
        _ => "it is empty".to_owned(),
    };
    vec![Found::Stray(Rejected { name, refusal: Refusal::new(cause) })]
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
    parts.sort_by(|left, right| {
        (&left.trace_name, left.order).cmp(&(&right.trace_name, right.order))
    });
    let mut joined: Vec<Part> = Vec::new();
    for part in parts {
        // The same file name twice is two runs, from two folders.
        let is_continued = |first: &&mut Part| {
            first.trace_name == part.trace_name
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

/// Why a file's content cannot be seen, if so.
fn why_sealed(source: &Source, head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [] if source.len > 32 => "its gzip stream is damaged",
        [0x1f, 0x8b, ..] => "it is gzipped twice. Unpack it once first",
        [0x28, 0xb5, 0x2f, 0xfd, ..]
        | [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [b'B', b'Z', b'h', ..]
        | [b'7', b'z', 0xbc, ..] => {
            "it is compressed with something other than gzip or zip. Unpack it first"
        }
        _ => return None,
    })
}

fn why_unknown(head: &[u8]) -> Refusal {
    let cause = match head {
        blank if blank.trim_ascii().is_empty() => {
            "the file is empty. A tracer leaves it so when the run had no events"
        }
        [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            "it looks like UTF-16 with no byte order mark. Save it as UTF-8"
        }
        long if long.len() == limits::HEAD_BYTES => {
            "the content of its first MiB fits no known trace format"
        }
        _ => "its content fits no known trace format",
    };
    let names: Vec<&str> = formats::all().map(|format| format.name).collect();
    Refusal::new(format_args!(
        "{cause}. Highwater reads: {}; also inside gzip, zip and tar",
        names.join("; ")
    ))
}
