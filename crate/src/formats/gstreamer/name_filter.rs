//! Chooses queues or pads by name.

use crate::base::Result;
use crate::base::options::{OptionSpec, Options};
use regex_lite::Regex;

pub const INCLUDE: OptionSpec = OptionSpec::value(
    "include-filter",
    "REGEX",
    "Include",
    "Keep only the queues or pads whose name starts with a match",
);
pub const EXCLUDE: OptionSpec = OptionSpec::value(
    "exclude-filter",
    "REGEX",
    "Exclude",
    "Leave out the queues or pads whose name starts with a match",
);

pub struct NameFilter {
    include: Vec<Regex>,
    exclude: Vec<Regex>,
}

impl NameFilter {
    pub fn parse(options: &Options) -> Result<Self> {
        let patterns = |spec: &OptionSpec| -> Result<Vec<Regex>> {
            let compile = |pattern: &String| {
                Regex::new(pattern).map_err(|error| {
                    spec.rejects(pattern, &format!("a regular expression ({error})"))
                })
            };
            options.all(spec).iter().filter(|pattern| !pattern.is_empty()).map(compile).collect()
        };
        Ok(Self { include: patterns(&INCLUDE)?, exclude: patterns(&EXCLUDE)? })
    }

    pub fn keeps(&self, name: &str) -> bool {
        let matches = |pattern: &Regex| pattern.find(name).is_some_and(|found| found.start() == 0);
        (self.include.is_empty() || self.include.iter().any(matches))
            && !self.exclude.iter().any(matches)
    }
}
