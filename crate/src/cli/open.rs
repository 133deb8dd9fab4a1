//! `highwater open`

use super::flags::Flags;
use super::output::{Content, Output, Viewer};
use super::{REFUSED, complain, files, print};
use crate::base::Result;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trace files, folders or archives; - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    viewer: Viewer,
    #[command(flatten)]
    flags: Flags,
}

/// The report stays in the temporary folder, readable by its owner alone, since the browser
/// outlives the command.
pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let loaded = files::load(&arguments.paths, &arguments.flags)?;
    if !loaded.traces.is_empty() {
        let (_, path) = tempfile::Builder::new()
            .prefix("highwater-")
            .suffix(".html")
            .tempfile()?
            .keep()
            .map_err(|kept| kept.error)?;
        Output::new(&path, &[], &arguments.flags)?
            .write(&Content::of(&loaded, &arguments.flags), Some(&arguments.viewer))?;
        print(&format!("{}\n", path.display()))?;
        let opened = match std::env::var("BROWSER") {
            Ok(browser) => open::with_detached(&path, browser),
            Err(_) => open::that_detached(&path),
        };
        if let Err(error) = opened {
            complain(&format_args!(
                "no browser could be started ({error}). Open the file above in one"
            ));
        }
    }
    Ok(if loaded.any_refused { ExitCode::from(REFUSED) } else { ExitCode::SUCCESS })
}
