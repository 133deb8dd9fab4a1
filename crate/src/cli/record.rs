//! `highwater record`

mod log;
mod procfs;
mod status;
mod tree;
mod watched;

use super::destination::Destination;
use super::flags::Flags;
use super::{REFUSED, complain, files, print};
use crate::base::{Result, Unit, counted, refuse};
use crate::export::document::{Part, document};
use crate::export::text;
use log::SampleLog;
use status::StatusLine;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use tree::Tree;
use watched::Target;

const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);
/// A launcher such as `env` has by then become the program that it starts.
const LAUNCH: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").required(true))]
#[command(override_usage = "highwater record [OPTIONS] (--pid <PID> | -- <COMMAND>...)")]
pub struct Arguments {
    /// The CSV file to write [default: memory-DATE-TIME.csv]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The time between samples
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = duration)]
    interval: Duration,
    /// Stop recording after this time, such as 2h. The process is left running
    #[arg(long, value_name = "TIME", value_parser = duration)]
    duration: Option<Duration>,
    /// Record this running process, until it ends or you press Ctrl-C
    #[arg(long, group = "target")]
    pid: Option<u32>,
    /// Show no status line
    #[arg(long)]
    no_progress: bool,
    /// Start this command, and record it until it ends
    #[arg(group = "target", trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

fn duration(text: &str) -> Result<Duration> {
    match Unit::Ns.parse(text).map(|ns| Duration::from_nanos(ns as u64)) {
        Some(duration) if duration >= SHORTEST_INTERVAL => Ok(duration),
        _ => refuse!(Usage: "it takes a time of 10ms or more, such as 500ms, 30s or 2h"),
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if !sysinfo::IS_SUPPORTED_SYSTEM {
        refuse!(Usage: "processes cannot be sampled on this system");
    }
    let path = output_path(arguments)?;
    let attached = arguments.pid.map(Tree::of_process).transpose()?;
    let mut log = SampleLog::open(&path)?;
    let started =
        if attached.is_some() { Target::attach() } else { Target::start(&arguments.command) };
    let mut target = started.inspect_err(|_| log.abandon())?;
    let mut tree = attached.unwrap_or_else(Tree::of_own_children);

    let written = sample(arguments, &mut target, &mut tree, &mut log);
    if let Err(refusal) = &written {
        complain(refusal);
    }
    if log.is_empty() {
        complain(&"the process ended before the first sample");
    } else if let Some(verdict) = verdict(&path).inspect_err(|it| complain(it)).ok().flatten() {
        // Standard output is the command's own.
        match arguments.pid {
            Some(_) => print(&verdict)?,
            None => drop(std::io::stderr().write_all(verdict.as_bytes())),
        }
    }
    if target.is_command_running() {
        complain(&"the recording is over. Waiting for the command, which Ctrl-C ends");
    } else if arguments.pid.is_none() {
        mention_survivors(&mut tree);
    }
    Ok(ExitCode::from(match target.finish() {
        0 if written.is_err() => REFUSED,
        status => status,
    }))
}

fn output_path(arguments: &Arguments) -> Result<PathBuf> {
    let Some(path) = &arguments.output else {
        let stem = jiff::Timestamp::now().strftime("memory-%Y%m%d-%H%M%S").to_string();
        let plain = PathBuf::from(format!("{stem}.csv"));
        let own = || format!("{stem}-{}.csv", std::process::id()).into();
        return Ok(if plain.exists() { own() } else { plain });
    };
    if path == Path::new("-") {
        refuse!(Usage: "-o takes a file, since the verdict is read from it");
    }
    let named = arguments.command.iter().map(PathBuf::from).filter(|word| word.is_file());
    Destination::new(path, &named.collect::<Vec<_>>(), &Default::default())?;
    Ok(path.clone())
}

/// Until the target ends, the time is up or the file cannot be written.
fn sample(
    arguments: &Arguments,
    target: &mut Target,
    tree: &mut Tree,
    log: &mut SampleLog,
) -> Result<()> {
    let mut status = StatusLine::new(!arguments.no_progress, arguments.pid.is_none());
    let (start, interval) = (Instant::now(), arguments.interval);
    let end = arguments.duration.unwrap_or(Duration::MAX);
    let mut due = if arguments.pid.is_some() { Duration::ZERO } else { LAUNCH.min(interval) };
    log.begin()?;
    while target.lasts_for(due.min(end).saturating_sub(start.elapsed())) {
        let (elapsed, tick) = (start.elapsed(), tree.sample());
        if tick.process_count > 0 {
            log.write(elapsed, &tick)?;
            status.show(elapsed, &tick);
        }
        if elapsed >= end || (tick.process_count == 0 && arguments.pid.is_some()) {
            break;
        }
        // Ticks that a stall made us miss are not made up for.
        due = (due + interval).max(start.elapsed() + interval / 2);
    }
    Ok(())
}

/// The answer and the findings. `None` for a file that cannot be read back, such as a pipe.
fn verdict(path: &Path) -> Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    let loaded = files::load(&[path.to_owned()], &Flags::default())?;
    Ok(loaded.traces.first().map(|(_, presentation)| {
        let mut parts = document(presentation, 0, 0, None);
        let findings = parts.iter().position(|part| matches!(part, Part::List(..)));
        parts.truncate(findings.map_or(parts.len(), |index| index + 1));
        let path = text::printable(&path.to_string_lossy());
        format!("\n{}For the charts: highwater open {path}\n", text::render(&parts))
    }))
}

/// A daemon outlives the command that starts it, and the verdict then says little about it.
fn mention_survivors(tree: &mut Tree) {
    if let Some(pid) = tree.largest() {
        let count = counted(tree.len(), "descendant");
        complain(&format_args!(
            "the command left {count} running. To go on with the largest: highwater record --pid {pid}"
        ));
    }
}
