//! `highwater report`

use super::flags::Flags;
use super::output::{self, Content, Requests};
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
    #[command(flatten)]
    requests: Requests,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let outputs = arguments.requests.outputs(&arguments.paths, &arguments.flags)?;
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
        let content = Content::of(&loaded, &arguments.flags);
        print(&if arguments.json {
            content.json_text()?
        } else {
            loaded.traces.iter().map(as_text).collect()
        })?;
        arguments.requests.write(&outputs, &content)?;
    }
    Ok(if loaded.any_refused { ExitCode::from(REFUSED) } else { ExitCode::SUCCESS })
}
