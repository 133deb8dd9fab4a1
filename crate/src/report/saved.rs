//! The saved report: a static page that also carries its traces and the viewer. docs/saved-report.md has the layout.
//! Every later release must open what an earlier one saved.

use super::document::document;
use super::html;
use crate::analysis::Analysed;
use crate::chart::View;
use crate::formats::Input;
use crate::input::{Bundle, Source, Spool};
use crate::limits;
use crate::load::Job;
use crate::refusal::{Refusal, Result, refuse};
use base64::engine::general_purpose::STANDARD;
use flate2::{Compression, read::GzDecoder, read::GzEncoder};
use serde::{Deserialize, Serialize};
use std::io::{self, BufReader, Read, Write};

const VERSION: u32 = 1;
const TABLE_ROWS: usize = 200;
/// Past this much compressed trace, a report is static only.
pub const MOST_PACKED_BYTES: u64 = 128 << 20;

const MARK: &str = "<meta name=\"highwater-report\"";
const DATA_START: &str = "<script type=\"application/json\" id=\"highwater-data\">";
/// What www/index.html has for a report to fill in or tighten.
const VIEWER_TITLE: &str = "<title>Highwater</title>";
const VIEWER_SLOT: &str = "<div id=\"saved\"></div>";
const VIEWER_CONNECTS: &str = "connect-src *";

/// A link's keys and values, in order.
pub type LinkPairs = Vec<(String, String)>;

#[derive(Serialize, Deserialize)]
struct Data<'a> {
    version: u32,
    view: LinkPairs,
    #[serde(borrow)]
    traces: Vec<SavedTrace<'a>>,
}

#[derive(Serialize, Deserialize)]
struct SavedTrace<'a> {
    folder: Option<String>,
    /// What was wrong with the archive that it came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    damage: Option<String>,
    #[serde(borrow)]
    files: Vec<SavedFile<'a>>,
}

#[derive(Serialize, Deserialize)]
struct SavedFile<'a> {
    name: String,
    #[serde(borrow)]
    gzip_base64: std::borrow::Cow<'a, str>,
}

/// What makes a report more than static.
pub struct Interactive<'a> {
    /// The text of `highwater.html`.
    pub viewer: &'a str,
    pub jobs: &'a [Job],
    pub link: LinkPairs,
}

/// Gives whether the report carries its traces: it does not if they are too large.
pub fn write(
    shown: &[&Analysed],
    view: &View,
    interactive: Option<Interactive<'_>>,
    output: &mut dyn Write,
) -> Result<bool> {
    let names: Vec<&str> = shown.iter().map(|analysed| analysed.trace.name.as_str()).collect();
    let title = html::escape(&view.title.clone().unwrap_or_else(|| names.join(", ")));
    let head = format!("{MARK} content=\"{VERSION}\"><title>{title} - Highwater</title>");
    let article: String =
        shown.iter().map(|analysed| html::render(&document(analysed, TABLE_ROWS, TABLE_ROWS, Some(view)))).collect();
    let traces = interactive.as_ref().map(|interactive| pack(interactive.jobs)).transpose()?.flatten();
    let Some((Interactive { viewer, link, .. }, traces)) = interactive.zip(traces) else {
        write!(output, include_str!("static_report.html"), head = head, article = article)?;
        return Ok(false);
    };
    let Some((before, after)) = viewer.split_once(VIEWER_SLOT).filter(|(before, _)| before.contains(VIEWER_TITLE))
    else {
        refuse!("the viewer is not a highwater.html from a Highwater build");
    };
    let before = before.replacen(VIEWER_CONNECTS, "connect-src 'none'", 1).replacen(VIEWER_TITLE, &head, 1);
    let data = serde_json::to_string(&Data { version: VERSION, view: link, traces }).map_err(Refusal::new)?;
    write!(output, "{before}<div id=\"saved\"><article>\n{article}</article>\n{DATA_START}")?;
    write!(output, "{}</script></div>{after}", data.replace('<', "\\u003c"))?;
    Ok(true)
}

fn pack(jobs: &[Job]) -> Result<Option<Vec<SavedTrace<'static>>>> {
    let (mut traces, mut room) = (Vec::new(), MOST_PACKED_BYTES);
    for job in jobs {
        let mut files = Vec::new();
        for source in &job.sources {
            let level = Compression::new(if source.len > 64 << 20 { 2 } else { 6 });
            let mut packed = GzEncoder::new(BufReader::with_capacity(4 << 20, source.reader()), level).take(room + 1);
            let mut text = base64::write::EncoderStringWriter::new(&STANDARD);
            let Some(left) = room.checked_sub(io::copy(&mut packed, &mut text)?) else { return Ok(None) };
            room = left;
            files.push(SavedFile { name: source.name.clone(), gzip_base64: text.into_inner().into() });
        }
        traces.push(SavedTrace {
            folder: matches!(job.format.input, Input::Folder { .. }).then(|| job.name.clone()),
            damage: job.damage.clone(),
            files,
        });
    }
    Ok(Some(traces))
}

pub struct Saved {
    pub link: LinkPairs,
    pub bundles: Vec<Bundle>,
}

/// The traces in a saved report, or `None` if `source` is something else.
pub fn open(source: &Source, spool: Spool) -> Result<Option<Saved>> {
    let mut start = vec![0; 4096];
    source.read_at(0, &mut start)?;
    let start = String::from_utf8_lossy(&start).to_ascii_lowercase();
    if !start.trim_start_matches('\u{feff}').starts_with("<!doctype html") || !start.contains(MARK) {
        return Ok(None);
    }
    if source.len > 2 * MOST_PACKED_BYTES {
        refuse!("it is larger than any saved report");
    }
    let mut page = vec![0; source.len as usize];
    source.read_at(0, &mut page)?;
    let Some(data_start) = memchr::memmem::find(&page, DATA_START.as_bytes()) else {
        refuse!("it is a static report, which carries no trace. Open it in a browser tab to read it");
    };
    let data = &page[data_start + DATA_START.len()..];
    let data = &data[..memchr::memchr(b'<', data).unwrap_or(data.len())];
    let damaged = |error| Refusal::new(format_args!("the saved report is damaged or cut off ({error})"));
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } = serde_json::from_slice(data).map_err(damaged)?;
    if version > VERSION {
        refuse!(
            "a newer Highwater saved it, as version {version}. Open it in a browser tab, where it uses its own viewer"
        );
    }
    let Data { view, traces, .. } = serde_json::from_slice(data).map_err(damaged)?;
    let mut unpacked_bytes = 0;
    let mut unpack = |file: SavedFile<'_>| {
        let stream = GzDecoder::new(base64::read::DecoderReader::new(file.gzip_base64.as_bytes(), &STANDARD));
        let (storage, len) = spool(&mut stream.take(limits::most_expansion(source.len) - unpacked_bytes + 1))?;
        unpacked_bytes += len;
        limits::check_expansion(source.len, unpacked_bytes).map(|()| Source::new(&file.name, storage, len))
    };
    let mut bundles = Vec::new();
    for SavedTrace { folder, damage, files } in traces {
        bundles.push(Bundle {
            name: folder,
            sources: files.into_iter().map(&mut unpack).collect::<Result<_>>()?,
            damage,
        });
    }
    Ok(Some(Saved { link: view, bundles }))
}
