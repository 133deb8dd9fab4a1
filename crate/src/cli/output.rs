//! The files that the command writes.

use super::complain;
use super::destination::Destination;
use super::files::Loaded;
use super::flags::Flags;
use super::png::rasterise;
use crate::base::{Refusal, Result, refuse};
use crate::chart::{self, Caption, Scene, View};
use crate::export::document::{Part, document};
use crate::export::{folded, json, markdown, saved, text};
use crate::load::Job;
use crate::load::saved::LinkPairs;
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
                "the report is static, since there is no viewer. {}",
                how_to_get_viewer()
            ));
            return Ok(None);
        };
        std::fs::read_to_string(&path)
            .map(Some)
            .map_err(|error| Refusal::from(error).about(path.display()))
    }
}

/// cargo cannot build the viewer. It keeps the checkout of a git install, though, where npm can.
fn how_to_get_viewer() -> String {
    let quoted = |path: &Path| format!("\"{}\"", path.display());
    let home = std::env::current_exe().unwrap_or_default().with_file_name(VIEWER_NAME);
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent();
    let (place, enter) = match checkout.filter(|it| it.join("www").is_dir()) {
        Some(checkout) => ("", format!("cd {} && ", quoted(checkout))),
        None => (" in a clone of Highwater's repository", String::new()),
    };
    format!(
        "To install it, run this once{place}, with Node 20 or later: \
         `{enter}npm run build && cp dist/{VIEWER_NAME} {}`. Or download {VIEWER_NAME} from a \
         hosted Highwater to that place, or name it with --viewer or HIGHWATER_VIEWER",
        quoted(&home)
    )
}

/// The flags that ask for files.
#[derive(clap::Args)]
pub struct Requests {
    /// Also write FILE.png, FILE.svg, FILE.html, FILE.md, FILE.json or FILE.folded; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Leave the trace and the viewer out of an HTML report
    #[arg(long = "static")]
    is_static: bool,
    #[command(flatten)]
    viewer: Viewer,
}

impl Requests {
    pub fn outputs(&self, paths: &[PathBuf], flags: &Flags) -> Result<Vec<Output<'_>>> {
        let inputs: Vec<PathBuf> = paths.iter().cloned().chain(self.viewer.path()).collect();
        self.output.iter().map(|path| Output::new(path, &inputs, flags)).collect()
    }

    pub fn write(&self, outputs: &[Output<'_>], content: &Content<'_>) -> Result<()> {
        let viewer = (!self.is_static).then_some(&self.viewer);
        outputs.iter().try_for_each(|output| output.write(content, viewer))
    }
}

/// What the files tell of.
pub struct Content<'a> {
    pub traces: Vec<&'a (Job, Presentation)>,
    /// Each of the traces, or their comparison.
    pub shown: Vec<&'a Presentation>,
    /// The view in which an interactive report opens.
    pub link: LinkPairs,
    /// What Markdown starts with.
    pub preface: Vec<Part>,
}

impl<'a> Content<'a> {
    pub fn of(loaded: &'a Loaded, flags: &Flags) -> Self {
        Self {
            traces: loaded.traces.iter().collect(),
            shown: loaded.traces.iter().map(|(_, presentation)| presentation).collect(),
            link: flags.options.pairs(),
            preface: Vec::new(),
        }
    }

    pub fn json_text(&self) -> Result<String> {
        let compared = self.shown.first().and_then(|shown| shown.comparison.as_ref());
        text::json(&json::Report::of(self.traces.iter().map(|(_, trace)| trace), compared))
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
    pub fn write(&self, content: &Content<'_>, viewer: Option<&Viewer>) -> Result<()> {
        let traces = &content.shown;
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
        let bytes = match self.kind {
            Kind::Png => rasterise(&svg(traces, PNG_SCALE))?,
            Kind::Svg => svg(traces, 1.0).into_bytes(),
            Kind::Markdown => {
                let reports: String = traces.iter().map(as_markdown).collect();
                (markdown::render(&content.preface) + &reports).into_bytes()
            }
            Kind::Json => content.json_text()?.into_bytes(),
            Kind::Folded => folded::text(traces)?.into_bytes(),
            Kind::Html => {
                let jobs: Vec<_> = content.traces.iter().map(|(job, _)| job.clone()).collect();
                let viewer =
                    viewer.filter(|_| !jobs.is_empty()).map(Viewer::read).transpose()?.flatten();
                let interactive = viewer.as_deref().map(|viewer| saved::Interactive {
                    viewer,
                    jobs: &jobs,
                    link: content.link.clone(),
                });
                let mut page = Vec::new();
                if !saved::write(traces, &View::default(), interactive, &mut page)?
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
        self.destination.write(&bytes)
    }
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
