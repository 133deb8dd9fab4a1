//! Writes the saved report: a static page that also carries its traces and the viewer.

use super::document::document;
use super::html;
use crate::base::{Refusal, Result, refuse};
use crate::chart::View;
use crate::formats::Input;
use crate::load::Job;
use crate::load::saved::{
    DATA_START, Data, LinkPairs, MARK, MAX_PACKED_BYTES, SavedFile, SavedTrace, VERSION,
};
use crate::present::Presentation;
use base64::engine::general_purpose::STANDARD;
use flate2::{Compression, read::GzEncoder};
use std::io::{self, BufReader, Read, Write};

const TABLE_ROWS: usize = 200;
/// What www/index.html has for a report to fill in or tighten.
const VIEWER_TITLE: &str = "<title>Highwater</title>";
const VIEWER_SLOT: &str = "<div id=\"saved\"></div>";
const VIEWER_CONNECTS: &str = "connect-src *";

/// What makes a report more than static.
pub struct Interactive<'a> {
    /// The text of `highwater.html`.
    pub viewer: &'a str,
    pub jobs: &'a [Job],
    pub link: LinkPairs,
}

/// Gives whether the report carries its traces: it does not if they are too large.
pub fn write(
    shown: &[&Presentation],
    view: &View,
    interactive: Option<Interactive<'_>>,
    output: &mut dyn Write,
) -> Result<bool> {
    let names: Vec<&str> =
        shown.iter().map(|presentation| presentation.recording.name.as_str()).collect();
    let title = html::escape(&view.title.clone().unwrap_or_else(|| names.join(", ")));
    let head = format!("{MARK} content=\"{VERSION}\"><title>{title} - Highwater</title>");
    let article: String = shown
        .iter()
        .map(|presentation| {
            html::render(&document(presentation, TABLE_ROWS, TABLE_ROWS, Some(view)))
        })
        .collect();
    let traces =
        interactive.as_ref().map(|interactive| pack(interactive.jobs)).transpose()?.flatten();
    let Some((Interactive { viewer, link, .. }, traces)) = interactive.zip(traces) else {
        write!(output, include_str!("static_report.html"), head = head, article = article)?;
        return Ok(false);
    };
    let Some((before, after)) =
        viewer.split_once(VIEWER_SLOT).filter(|(before, _)| before.contains(VIEWER_TITLE))
    else {
        refuse!("the viewer is not a highwater.html from a Highwater build");
    };
    let before =
        before.replacen(VIEWER_CONNECTS, "connect-src 'none'", 1).replacen(VIEWER_TITLE, &head, 1);
    let data = serde_json::to_string(&Data { version: VERSION, view: link, traces })
        .map_err(Refusal::new)?;
    write!(output, "{before}<div id=\"saved\"><article>\n{article}</article>\n{DATA_START}")?;
    write!(output, "{}</script></div>{after}", data.replace('<', "\\u003c"))?;
    Ok(true)
}

fn pack(jobs: &[Job]) -> Result<Option<Vec<SavedTrace<'static>>>> {
    let (mut traces, mut room) = (Vec::new(), MAX_PACKED_BYTES);
    for job in jobs {
        let mut files = Vec::new();
        for source in job.sources.iter().chain(&job.symbols) {
            let level = Compression::new(if source.len > 64 << 20 { 2 } else { 6 });
            let mut packed =
                GzEncoder::new(BufReader::with_capacity(4 << 20, source.reader()), level)
                    .take(room + 1);
            let mut text = base64::write::EncoderStringWriter::new(&STANDARD);
            let Some(left) = room.checked_sub(io::copy(&mut packed, &mut text)?) else {
                return Ok(None);
            };
            room = left;
            files.push(SavedFile {
                name: source.name.clone(),
                gzip_base64: text.into_inner().into(),
            });
        }
        traces.push(SavedTrace {
            folder: (matches!(job.format.input, Input::Folder { .. }) || job.sources.len() > 1)
                .then(|| job.name.clone()),
            damage: job.damage.clone(),
            symbols: files.split_off(job.sources.len()),
            files,
        });
    }
    Ok(Some(traces))
}
