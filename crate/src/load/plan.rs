//! Finds the traces among files, folders and archives.

use super::Job;
use crate::formats::{self, Input};
use crate::input::{Bundle, Source, Spool, Yield, is_archive, read_head, unpack_archive};
use crate::limits;
use crate::refusal::{Refusal, Result, refuse};

/// A file that gives no trace.
#[derive(Debug)]
pub struct Rejected {
    pub name: String,
    pub refusal: Refusal,
}

pub type Planned = std::result::Result<Job, Rejected>;

/// Files in a folder or archive that are no traces are passed over, unless it holds nothing else.
pub fn plan(bundle: Bundle, spool: Spool) -> Vec<Planned> {
    let found = Search { spool, depth: 0, yielded: None }.bundle(bundle);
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

/// The name of the trace that a file is a part of, its place among the parts, and the file as a job of its own.
type Part = (String, i64, Job);

struct Search<'a> {
    spool: Spool,
    /// How many archives lie around the files.
    depth: usize,
    yielded: Option<&'a mut Yield>,
}

impl Search<'_> {
    fn bundle(&mut self, mut bundle: Bundle) -> Vec<Found> {
        if bundle.name.is_some() {
            let is_hidden = |part: &str| part.starts_with('.') && part != ".." || part == "__MACOSX";
            bundle.sources.retain(|source| !source.name.split('/').any(is_hidden));
            bundle.sources.sort_by(|left, right| left.name.cmp(&right.name));
        }
        let mut found = claim_folders(&mut bundle);
        let mut parts = Vec::new();
        for source in &bundle.sources {
            match self.file(source, &bundle.damage, &mut parts) {
                Ok(inside) => found.extend(inside),
                Err(refusal) => found.push(Found::Unreadable(Rejected { name: source.name.clone(), refusal })),
            }
            if self.charge(0).is_err() {
                break;
            }
        }
        found.extend(join_parts(parts).map(Found::Trace));
        without_strays(bundle, found)
    }

    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.yielded.as_mut().map_or(Ok(()), |yielded| yielded.add(0, bytes as u64))
    }

    fn file(&mut self, source: &Source, damage: &Option<String>, parts: &mut Vec<Part>) -> Result<Vec<Found>> {
        let (name, head) = (source.name.clone(), read_head(source)?);
        // A gzipped entry expands once more.
        self.charge(if head.len() as u64 > source.len { head.len() } else { 0 })?;
        if is_archive(&head) {
            return self.archive(source, &head, damage);
        }
        let Some(format) = formats::recognise(&head) else {
            return Ok(vec![Found::Stray(Rejected { name, refusal: why_unknown(source, &head) })]);
        };
        let job = Job { name, format, sources: vec![source.clone()], damage: damage.clone() };
        if let Input::Stream { parts: Some(rule), .. } = &format.input
            && let Some(trace_name) = (rule.trace_name)(&job.name)
        {
            parts.push((trace_name, (rule.order)(&head), job));
            return Ok(Vec::new());
        }
        Ok(vec![Found::Trace(job)])
    }

    fn archive(&mut self, source: &Source, head: &[u8], outer_damage: &Option<String>) -> Result<Vec<Found>> {
        let Self { spool, depth, .. } = *self;
        if depth == limits::ARCHIVE_NESTING {
            refuse!("it is an archive inside {depth} others, which is past the limit. Unpack it first");
        }
        let mut own = Yield::of(source);
        let yielded = self.yielded.as_deref_mut().unwrap_or(&mut own);
        let mut bundle = unpack_archive(source, head, spool, yielded)?;
        bundle.damage = bundle.damage.or_else(|| outer_damage.clone());
        let found = Search { spool, depth: depth + 1, yielded: Some(yielded) }.bundle(bundle);
        yielded.add(0, 0).map(|()| found)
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
    let is_workbook = bundle.sources.iter().any(|source| matches!(&*source.name, "xl/workbook.xml" | "content.xml"));
    let cause = match found.first() {
        _ if is_workbook => "it is a spreadsheet's workbook. Open the original trace, or save the sheet as CSV".into(),
        Some(Found::Stray(first)) => format!("it holds no trace. {}: {}", first.name, first.refusal),
        _ => "it is empty".to_owned(),
    };
    vec![Found::Stray(Rejected { name, refusal: Refusal::new(cause) })]
}

fn claim_folders(bundle: &mut Bundle) -> Vec<Found> {
    let mut found = Vec::new();
    for format in formats::all() {
        let Input::Folder { claim, .. } = format.input else { continue };
        let claimed: std::collections::BTreeSet<usize> = claim(&bundle.sources).into_iter().collect();
        let mut indexes = 0..;
        let (sources, rest): (Vec<Source>, _) =
            bundle.sources.drain(..).partition(|_| indexes.next().is_some_and(|index| claimed.contains(&index)));
        bundle.sources = rest;
        if let Some(first) = sources.first() {
            let name = bundle.name.clone().unwrap_or_else(|| first.name.clone());
            found.push(Found::Trace(Job { name, format, sources, damage: bundle.damage.clone() }));
        }
    }
    found
}

fn join_parts(mut parts: Vec<Part>) -> impl Iterator<Item = Job> {
    parts.sort_by(|left, right| (&left.0, left.1).cmp(&(&right.0, right.1)));
    let mut joined: Vec<(String, Job)> = Vec::new();
    for (trace_name, _, part) in parts {
        match joined.last_mut() {
            // The same file name twice is two runs, from two folders.
            Some((name, job)) if *name == trace_name && job.sources.iter().all(|source| source.name != part.name) => {
                job.name = trace_name;
                job.sources.extend(part.sources);
            }
            _ => joined.push((trace_name, part)),
        }
    }
    joined.into_iter().map(|(_, job)| job)
}

fn why_unknown(source: &Source, head: &[u8]) -> Refusal {
    let cause = match head {
        [] if source.len > 32 => "its gzip stream is damaged",
        blank if blank.trim_ascii().is_empty() => "the file is empty. A tracer leaves it so when the run had no events",
        [0x28, 0xb5, 0x2f, 0xfd, ..]
        | [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [b'B', b'Z', b'h', ..]
        | [b'7', b'z', 0xbc, ..] => "it is compressed with something other than gzip or zip. Unpack it first",
        [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            "it looks like UTF-16 with no byte order mark. Save it as UTF-8"
        }
        [0x1f, 0x8b, ..] => "it is gzipped twice. Unpack it once first",
        long if long.len() == limits::HEAD_BYTES => "the content of its first MiB fits no known trace format",
        _ => "its content fits no known trace format",
    };
    let names: Vec<&str> = formats::all().map(|format| format.name).collect();
    Refusal::new(format_args!("{cause}. Highwater reads: {}; also inside gzip, zip and tar", names.join("; ")))
}
