//! `highwater report`

use super::flags::Flags;
use super::output::{self, Viewer};
use super::{REFUSED, files, print};
use crate::base::Result;
use crate::export::document::document;
use crate::export::text;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trace files, folders, archives or saved reports; - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the JSON report instead of text
    #[arg(long)]
    json: bool,
    /// Also write FILE.png, FILE.svg, FILE.html, FILE.md, FILE.json or FILE.folded; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Leave the trace and the viewer out of an HTML report
    #[arg(long = "static")]
    is_static: bool,
    #[command(flatten)]
    viewer: Viewer,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let inputs: Vec<PathBuf> =
        arguments.paths.iter().cloned().chain(arguments.viewer.path()).collect();
    let outputs: Vec<output::Output<'_>> = arguments
        .output
        .iter()
        .map(|path| output::Output::new(path, &inputs, &arguments.flags))
        .collect::<Result<_>>()?;
    let loaded = files::load(&arguments.paths, &arguments.flags)?;
    if !loaded.traces.is_empty() {
        output::check_metrics(&loaded);
        let as_text = |(_, presentation): &(_, crate::present::Presentation)| {
            text::render(&document(
                presentation,
                presentation.settings.max_rows(),
                usize::MAX,
                None,
            ))
        };
        print(&if arguments.json {
            output::json_text(&loaded)
        } else {
            loaded.traces.iter().map(as_text).collect()
        })?;
        for output in outputs {
            output.write(
                &loaded,
                &arguments.flags,
                (!arguments.is_static).then_some(&arguments.viewer),
            )?;
        }
    }
    Ok(if loaded.any_refused { ExitCode::from(REFUSED) } else { ExitCode::SUCCESS })
}
