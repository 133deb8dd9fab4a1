//! Finds the traces among a set of files, and sorts their stream files into streams.

use super::layout::Layout;
use super::packet::{self, Packet};
use super::stream::{Stream, StreamFile};
use super::window::Window;
use super::{Consumer, Loss, Merge, metadata};
use crate::base::{Log, Position, Refusal, Result, limits, refuse};
use crate::formats::{self, Progress};
use crate::input::Source;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

const HEAD_BYTES: usize = 4096;
const MAX_STREAMS: usize = 50_000;
/// All streams share this much buffer, but each reads within the bounds below: a browser is slow to
/// start a read.
const BUFFER_BYTES: usize = 32 << 20;
const READ_BYTES: (usize, usize) = (16 << 10, 1 << 20);

fn folder_and_name(source: &Source) -> (&str, &str) {
    source.name.rsplit_once('/').unwrap_or(("", &source.name))
}

fn is_metadata(source: &Source) -> bool {
    folder_and_name(source).1 == "metadata"
}

/// A file that cannot be read fails again, with its cause, when it is read in full.
fn head(source: &Source) -> Vec<u8> {
    let mut head = vec![0; HEAD_BYTES];
    let length = source.read_at(0, &mut head).unwrap_or(0);
    head.truncate(length);
    head
}

/// Metadata, the files beside it that are no trace of another format, and stream files wherever
/// they are.
pub fn claim(sources: &[Source]) -> Vec<usize> {
    let is_certain = |source: &Source| match is_metadata(source) {
        true => metadata::has_signature(&head(source)),
        false => packet::starts_with_magic(&head(source)),
    };
    let certain: Vec<bool> = sources.iter().map(is_certain).collect();
    let folders: FxHashSet<&str> = sources
        .iter()
        .zip(&certain)
        .filter(|(_, certain)| **certain)
        .map(|(source, _)| folder_and_name(source).0)
        .collect();
    let traces: FxHashSet<&str> = (sources.iter().filter(|source| is_metadata(source)))
        .map(|source| folder_and_name(source).0)
        .filter(|folder| folders.contains(folder))
        .collect();
    let belongs = |source: &Source| {
        let (folder, name) = folder_and_name(source);
        let is_other_trace = || {
            let is_packed =
                [".gz", ".zst", ".tgz", ".tar", ".zip"].iter().any(|ending| name.ends_with(ending));
            is_packed || name.contains('.') && formats::recognise(&head(source)).is_some()
        };
        traces.contains(folder) && !is_other_trace()
            || !folders.is_empty() && name.ends_with(".idx")
    };
    (0..sources.len()).filter(|&index| certain[index] || belongs(&sources[index])).collect()
}

/// Opens what [`claim`] chose.
pub fn open(
    sources: &[Source],
    consumer: &mut impl Consumer,
    log: &mut Log,
    progress: Progress<'_>,
) -> Result<Merge> {
    let is_stream = |source: &&Source| {
        let name = folder_and_name(source).1;
        source.len > 0 && name != "metadata" && !name.starts_with('.') && !name.ends_with(".idx")
    };
    let files: Vec<&Source> = sources.iter().filter(is_stream).collect();
    progress(sources.iter().filter(|source| !is_stream(source)).map(|source| source.len).sum());
    let layouts = read_layouts(sources, consumer, log)?;
    if files.is_empty() {
        refuse!(
            "it has a `metadata` file but no stream files. Open the trace's whole folder, after `lttng stop`"
        );
    }
    let streams = gather_streams(&files, &layouts, consumer, log)?;
    Merge::start(streams, consumer, log, progress)
}

#[derive(Default)]
struct Layouts<'a> {
    by_folder: FxHashMap<&'a str, Vec<Rc<Layout>>>,
    by_uuid: FxHashMap<[u8; 16], Rc<Layout>>,
}

impl Layouts<'_> {
    /// Files that were chosen one by one have lost their folders, so the UUID in LTTng's packet
    /// header counts too.
    fn for_file(&self, source: &Source) -> Option<Rc<Layout>> {
        let beside = self.by_folder.get(folder_and_name(source).0).map_or(&[][..], Vec::as_slice);
        if let [only] = beside {
            return Some(only.clone());
        }
        let uuid = head(source).get(4..).and_then(<[u8]>::first_chunk::<16>).copied();
        uuid.and_then(|uuid| self.by_uuid.get(&uuid)).or(beside.first()).cloned()
    }
}

fn read_layouts<'a>(
    sources: &'a [Source],
    consumer: &mut dyn Consumer,
    log: &mut Log,
) -> Result<Layouts<'a>> {
    let (mut layouts, mut next_class, mut first_refusal) = (Layouts::default(), 0, None);
    // The chunks of a rotated trace mostly repeat one text.
    let mut by_text = FxHashMap::<String, Rc<Layout>>::default();
    for source in sources.iter().filter(|source| is_metadata(source)) {
        limits::check_memory()?;
        log.file = Some(source.name.clone());
        let outcome = metadata::unpack(source, log).and_then(|text| {
            if let Some(known) = by_text.get(&text) {
                return Ok(known.clone());
            }
            let layout = Rc::new(Layout::new(
                &metadata::parse(&text, log)?,
                consumer,
                &mut next_class,
                log,
            )?);
            by_text.insert(text, layout.clone());
            Ok(layout)
        });
        match outcome {
            Ok(layout) => {
                // Metadata only grows, so the fullest serves every chunk.
                if let Some(uuid) = layout.uuid
                    && layouts
                        .by_uuid
                        .get(&uuid)
                        .is_none_or(|known| known.classes.len() < layout.classes.len())
                {
                    layouts.by_uuid.insert(uuid, layout.clone());
                }
                layouts.by_folder.entry(folder_and_name(source).0).or_default().push(layout);
            }
            Err(refusal) => {
                let message = format!("{} cannot be read: {refusal}", source.name);
                log.warn("metadata", Position::Trace, &message);
                first_refusal.get_or_insert(Refusal::new(message));
            }
        }
    }
    match first_refusal {
        _ if !layouts.by_folder.is_empty() => Ok(layouts),
        Some(refusal) => Err(refusal),
        None => refuse!(
            "it is CTF stream data, but the `metadata` file that describes it is missing. Open the trace's whole folder"
        ),
    }
}

/// What the files of one stream share: the trace's UUID or else its folder, the stream's class and
/// its instance.
type Identity<'a> = (std::result::Result<[u8; 16], &'a str>, u64, u64);

fn gather_streams(
    files: &[&Source],
    layouts: &Layouts<'_>,
    consumer: &mut dyn Consumer,
    log: &mut Log,
) -> Result<Vec<Stream>> {
    // A file that does not say what stream it is of is a stream by itself, under its index.
    let mut ordered = BTreeMap::<
        (std::result::Result<Identity<'_>, usize>, Option<i64>, Option<u64>, usize),
        StreamFile,
    >::new();
    for (index, &source) in files.iter().enumerate() {
        log.file = Some(source.name.clone());
        let Some(layout) = layouts.for_file(source) else {
            log.skip(
                "file",
                Position::Byte(0),
                "no `metadata` that can be read describes this file; it is left out",
            );
            consumer.loss(Loss::Damage, 0..u32::MAX);
            continue;
        };
        let (folder, name) = folder_and_name(source);
        let first =
            Packet::read(&layout, &mut Window::new(source.clone(), HEAD_BYTES), 0, &mut [0; 256])?
                .ok();
        if first.is_none() && name.contains('.') && !packet::starts_with_magic(&head(source)) {
            log.warn("file", Position::Byte(0), "this is no stream file; it is left out");
            continue;
        }
        let first = first.unwrap_or_default();
        let identity = first
            .instance
            .map(|instance| (layout.uuid.ok_or(folder), first.stream_class, instance));
        let time = first.timestamp.and_then(|cycles| first.stream.clock.time(cycles));
        let file = StreamFile { source: source.clone(), layout };
        ordered.insert((identity.ok_or(index), time, first.sequence_number, index), file);
    }
    let ordered: Vec<_> =
        ordered.into_iter().map(|((identity, ..), file)| (identity, file)).collect();
    let chains: Vec<_> = ordered.chunk_by(|(left, _), (right, _)| left == right).collect();
    limits::check_count(chains.len(), MAX_STREAMS, "streams", "Open a part of the folder")?;
    let read_bytes = (BUFFER_BYTES / chains.len().max(1)).clamp(READ_BYTES.0, READ_BYTES.1);
    let streams = chains.into_iter().filter_map(|chain| {
        let mut files = chain.iter().map(|(_, file)| file.clone()).collect::<Vec<_>>().into_iter();
        Some(Stream::new(files.next()?, files, read_bytes))
    });
    Ok(streams.collect())
}
