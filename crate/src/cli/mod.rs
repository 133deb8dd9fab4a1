//! The native `highwater` command.

mod check;
mod compare;
mod entries;
mod files;
mod flags;
mod open;
mod output;
mod png;
mod report;

use crate::base::Result;
use clap::{Parser, Subcommand};
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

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
}

pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Report(arguments) => report::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Open(arguments) => open::run(&arguments),
    };
    outcome.unwrap_or_else(|refusal| {
        complain(&refusal);
        ExitCode::from(REFUSED)
    })
}

fn complain(message: &dyn std::fmt::Display) {
    eprintln!("highwater: {}", crate::export::text::printable(&message.to_string()));
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    match std::io::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
