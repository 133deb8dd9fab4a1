//! The native `highwater` command.

mod check;
mod compare;
mod destination;
mod entries;
mod files;
mod flags;
mod open;
mod output;
mod png;
mod record;
mod report;
mod suppressions;

use crate::base::{Refusal, Result};
use clap::{Parser, Subcommand};
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

const FAILED: u8 = 1;
const REFUSED: u8 = 2;

/// Finds leaks and growth in memory traces
#[derive(Parser)]
#[command(name = "highwater", version, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print findings, totals and tables, or write charts and reports
    Report(report::Arguments),
    /// Say whether a fix worked, from the runs before and after it
    Compare(compare::Arguments),
    /// Fail a build on findings, budgets or a baseline: status 0 passed, 1 failed, 2 refused
    Check(check::Arguments),
    /// Show traces in the viewer, in your browser
    Open(open::Arguments),
    /// Log the memory of a process and its descendants, and say whether it grows
    Record(record::Arguments),
}

pub fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| complain(&Refusal::of_panic(panic))));
    let outcome = match Arguments::parse().command {
        Command::Report(arguments) => report::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Open(arguments) => open::run(&arguments),
        Command::Record(arguments) => record::run(&arguments),
    };
    outcome.unwrap_or_else(|refusal| {
        complain(&refusal);
        ExitCode::from(REFUSED)
    })
}

/// If standard error fails there is nobody left to tell, and the status still says it.
fn complain(message: &dyn std::fmt::Display) {
    let message = crate::export::text::printable(&message.to_string());
    let _ = writeln!(std::io::stderr(), "highwater: {message}");
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    let mut output = std::io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Refusal::from(error).about("standard output"))
        }
        _ => Ok(()),
    }
}
