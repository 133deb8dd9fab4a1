//! The flags that every subcommand shares, derived from the registry.

use super::suppressions;
use crate::base::Refusal;
use crate::base::options::{GENERAL, OptionSpec, Options, run_prefix};
use crate::formats;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::path::PathBuf;

const NO_PROGRESS: &str = "no-progress";
const SYMBOLS: &str = "symbols";

#[derive(Clone, Default)]
pub struct Flags {
    pub options: Options,
    pub shows_progress: bool,
    pub symbols: Vec<PathBuf>,
    /// Their patterns are among the options.
    pub suppression_files: Vec<PathBuf>,
}

/// Each option once, with the heading of the first format that has it.
fn specs() -> Vec<(&'static str, &'static OptionSpec)> {
    let mut specs: Vec<(&str, &OptionSpec)> =
        GENERAL.iter().map(|spec| ("Analysis", spec)).collect();
    for format in formats::all() {
        for spec in format.options {
            if specs.iter().all(|(_, known)| known.key != spec.key) {
                specs.push((format.name, spec));
            }
        }
    }
    specs
}

/// An option for one run alone, typed as `warm-up=60`, or as `late-only` for a switch.
#[derive(Clone)]
pub struct OwnOption {
    key: &'static str,
    value: String,
}

impl std::str::FromStr for OwnOption {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let (key, value) = text.split_once('=').unwrap_or((text, ""));
        let known = specs().into_iter().map(|(_, spec)| spec);
        let mut fitting = known.filter(|spec| spec.value_name.is_some() != value.is_empty());
        match fitting.find(|spec| spec.key == key.trim().trim_start_matches('-')) {
            Some(spec) => Ok(Self { key: spec.key, value: value.to_owned() }),
            None => Err(Refusal::new("it takes a flag's name and its value, such as warm-up=60")),
        }
    }
}

impl Flags {
    /// With the options that each run has to itself.
    pub fn with_own(&self, runs: &[&[OwnOption]]) -> Self {
        let mut options = self.options.clone();
        for (index, own) in runs.iter().enumerate() {
            own.iter().for_each(|it| options.add(&(run_prefix(index) + it.key), &it.value));
        }
        Self { options, ..self.clone() }
    }

    pub fn of_run(&self, index: usize) -> Self {
        Self { options: self.options.of_run(index), ..self.clone() }
    }
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        let quiet = Arg::new(NO_PROGRESS)
            .long(NO_PROGRESS)
            .action(ArgAction::SetTrue)
            .help("Show no progress bar");
        let symbols = Arg::new(SYMBOLS)
            .long(SYMBOLS)
            .value_name("PATH")
            .value_parser(value_parser!(PathBuf))
            .action(ArgAction::Append)
            .help("Name addresses with this binary, debug file, or folder or archive of them; may be repeated")
            .help_heading("Analysis");
        command.arg(quiet).arg(symbols).arg(suppressions::flag()).args(specs().into_iter().map(
            |(heading, spec)| {
                let flag = Arg::new(spec.key)
                    .long(spec.key)
                    .short(spec.short)
                    .help(spec.help)
                    .help_heading(heading);
                match spec.value_name {
                    Some(name) => {
                        flag.value_name(name).action(ArgAction::Append).allow_negative_numbers(true)
                    }
                    None => flag.action(ArgAction::SetTrue),
                }
            },
        ))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Options::default();
        for (_, spec) in specs() {
            if spec.value_name.is_some() {
                matches
                    .get_many::<String>(spec.key)
                    .into_iter()
                    .flatten()
                    .for_each(|value| options.add(spec.key, value));
            } else if matches.get_flag(spec.key) {
                options.add(spec.key, "");
            }
        }
        let symbols = matches.get_many(SYMBOLS).into_iter().flatten().cloned().collect();
        let suppression_files: Vec<PathBuf> =
            matches.get_many(suppressions::FLAG).into_iter().flatten().cloned().collect();
        for path in &suppression_files {
            suppressions::add_to(&mut options, path)
                .map_err(|refusal| clap::Error::raw(clap::error::ErrorKind::Io, refusal))?;
        }
        Ok(Self {
            options,
            symbols,
            suppression_files,
            shows_progress: !matches.get_flag(NO_PROGRESS),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
