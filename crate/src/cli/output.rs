//! The files that the command writes.

use super::complain;
use super::destination::Destination;
use super::files::Loaded;
use super::flags::Flags;
use super::png::rasterise;
use crate::base::{Refusal, Result, refuse};
use crate::chart::{self, Caption, Scene, View};
use crate::export::document::document;
use crate::export::{folded, json, markdown, saved, text};
use crate::present::Presentation;
use std::path::{Path, PathBuf};

const VIEWER_NAME: &str = "highwater.html";
const PICTURE_WIDTH: f64 = 1200.0;
const PNG_SCALE: f64 = 2.0;
const MARKDOWN_LISTING_ROWS: usize = 200;

#[derive(clap::Args)]
pub struct Viewer {
    /// The viewer that makes an HTML report interactive [default: highwater.html beside this
    /// command]
    #[arg(long = "viewer", value_name = "FILE", env = "HIGHWATER_VIEWER")]
    path: Option<PathBuf>,
}

impl Viewer {
    /// The file that it names, or else the one beside the command.
    pub fn path(&self) -> Option<PathBuf> {
        let beside_command = || Some(std::env::current_exe().ok()?.with_file_name(VIEWER_NAME));
        self.path.clone().or_else(|| beside_command().filter(|path| path.is_file()))
    }

    fn read(&self) -> Result<Option<String>> {
        let Some(path) = self.path() else {
            complain(&format_args!(
                "the report is static, since there is no viewer. Get {VIEWER_NAME} from `npm run build`, the npm package or a \
                 hosted Highwater; then put it beside this command, or name it with --viewer or HIGHWATER_VIEWER"
            ));
            return Ok(None);
        };
        std::fs::read_to_string(&path)
            .map(Some)
            .map_err(|error| Refusal::from(error).about(path.display()))
    }
}

enum Kind {
    Png,
    Svg,
    Html,
    Markdown,
    Json,
    Folded,
}

pub struct Output<'a> {
    destination: Destination<'a>,
    kind: Kind,
}

impl<'a> Output<'a> {
    pub fn new(path: &'a Path, inputs: &[PathBuf], flags: &Flags) -> Result<Self> {
        let kind = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Kind::Png,
            Some("svg") => Kind::Svg,
            Some("html" | "htm") => Kind::Html,
            Some("md") => Kind::Markdown,
            Some("json") => Kind::Json,
            Some("folded") => Kind::Folded,
            _ => refuse!(
                Usage: "{}: an output's name must end in .png, .svg, .html, .md, .json or .folded",
                path.display()
            ),
        };
        let inputs = [inputs, &flags.suppression_files].concat();
        Ok(Self { destination: Destination::new(path, &inputs, &flags.options)?, kind })
    }

    /// Without a `viewer`, an HTML report is static.
    pub fn write(&self, loaded: &Loaded, flags: &Flags, viewer: Option<&Viewer>) -> Result<()> {
        let traces: Vec<&Presentation> =
            loaded.traces.iter().map(|(_, presentation)| presentation).collect();
        let as_markdown = |presentation: &&Presentation| {
            let max_listed =
                if presentation.settings.all_rows { usize::MAX } else { MARKDOWN_LISTING_ROWS };
            markdown::render(&document(
                presentation,
                presentation.settings.max_rows(),
                max_listed,
                None,
            ))
        };
        let content = match self.kind {
            Kind::Png => rasterise(&svg(&traces, PNG_SCALE))?,
            Kind::Svg => svg(&traces, 1.0).into_bytes(),
            Kind::Markdown => traces.iter().map(as_markdown).collect::<String>().into_bytes(),
            Kind::Json => json_text(loaded).into_bytes(),
            Kind::Folded => folded::text(&traces)?.into_bytes(),
            Kind::Html => {
                let viewer = viewer.map(Viewer::read).transpose()?.flatten();
                let jobs: Vec<_> = loaded.traces.iter().map(|(job, _)| job.clone()).collect();
                let interactive = viewer.as_deref().map(|viewer| saved::Interactive {
                    viewer,
                    jobs: &jobs,
                    link: flags.options.pairs(),
                });
                let mut page = Vec::new();
                if !saved::write(&traces, &View::default(), interactive, &mut page)?
                    && viewer.is_some()
                {
                    let limit = crate::base::Unit::Bytes
                        .format(crate::load::saved::MAX_PACKED_BYTES as f64);
                    complain(&format_args!(
                        "the report is static, since the trace is over {limit} compressed. Drop the trace on {VIEWER_NAME}"
                    ));
                }
                page
            }
        };
        self.destination.write(&content)
    }
}

pub fn json_text(loaded: &Loaded) -> String {
    text::json(&json::report(
        loaded.traces.iter().map(|(_, presentation)| json::trace(presentation)).collect(),
    ))
}

/// A panel that one trace lacks is left out, but a choice that leaves nothing is likely a mistake.
pub fn check_metrics(loaded: &Loaded) {
    let view = View::default();
    let scenes: Vec<Scene<'_>> = loaded
        .traces
        .iter()
        .map(|(_, presentation)| Scene::new(presentation, &view, PICTURE_WIDTH, 1.0))
        .collect();
    if scenes.iter().all(|scene| {
        !scene.presentation.settings.metrics.is_empty() && scene.open_panels().next().is_none()
    }) {
        let known: Vec<&str> =
            scenes.iter().flat_map(Scene::panels).map(|(panel, _)| panel.metric()).collect();
        complain(&format_args!(
            "--metric names no panel of this trace, which has: {}",
            known.join(", ")
        ));
    }
}

fn svg(traces: &[&Presentation], scale: f64) -> String {
    let view = View::default();
    let pictures = traces.iter().map(|presentation| {
        chart::picture(&Scene::new(presentation, &view, PICTURE_WIDTH, scale), Caption::Included)
    });
    let stacked = pictures.reduce(|mut upper, lower| {
        upper.append(lower);
        upper
    });
    chart::to_svg(&stacked.unwrap_or_default())
}
