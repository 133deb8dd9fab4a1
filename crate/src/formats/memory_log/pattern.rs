//! `--pattern`: the user's own expression, for lines that neither mechanism understands.

use super::figure::{Figure, Scale};
use super::quantity::{Origin, Quantity};
use super::samples::{PID, Samples, Voice};
use super::source::{Line, Spot};
use super::stamps;
use crate::base::Result;
use crate::base::options::{OptionSpec, Options};
use crate::parse::name::Name;
use crate::parse::vocabulary::Meaning;
use regex_lite::Regex;
use std::rc::Rc;

pub const PATTERN: OptionSpec = OptionSpec::value(
    "pattern",
    "REGEX",
    "Pattern",
    "Read a log by this expression. Each named group is a series, but for time, unit, key and pid",
);

pub struct Pattern {
    expression: Regex,
    /// By the name of their group.
    values: Vec<(String, Rc<Quantity>)>,
}

impl Pattern {
    pub fn parse(options: &Options) -> Result<Option<Self>> {
        let Some(text) = options.text(&PATTERN).filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        let expression = Regex::new(text)
            .map_err(|error| PATTERN.rejects(text, &format!("a regular expression ({error})")))?;
        let groups = expression
            .capture_names()
            .flatten()
            .filter(|name| !["time", "unit", "key", "pid"].contains(name));
        let value = |group: &str| {
            let quantity =
                Quantity { is_memory: true, ..Quantity::named(&Name::new(group), Origin::Text) };
            let meaning = if quantity.meaning == Meaning::Unknown {
                Meaning::Level
            } else {
                quantity.meaning
            };
            (group.to_owned(), Rc::new(Quantity { meaning, ..quantity }))
        };
        let values: Vec<_> = groups.map(value).collect();
        if values.is_empty() {
            return Err(
                PATTERN.rejects(text, r"a named group for each number, such as (?<rss_kb>\d+)")
            );
        }
        Ok(Some(Self { expression, values }))
    }

    pub fn read(&self, line: &Rc<Line>, samples: &mut Samples) -> Result<()> {
        let Some(groups) = self.expression.captures(&line.text) else { return Ok(()) };
        let text = |name| groups.name(name).map_or("", |group| group.as_str());
        if let Some(time) = groups.name("time") {
            let spot = Spot::new(line, time.range());
            match (stamps::find(time.as_str()), Figure::of(time.as_str())) {
                (Some(found), _) => samples.clock.set(found.stamp, Some(spot))?,
                (None, Some(figure)) => {
                    samples.set_labelled_time(figure.number, None, true, spot)?
                }
                (None, None) => {}
            }
        }
        let writer = match text("pid") {
            "" => samples.writers.id(text("key")),
            pid => samples.writers.id(&format!("{}{PID}{pid}", text("key"))),
        };
        let scale = Scale::written(text("unit")).unwrap_or_default();
        for (name, quantity) in &self.values {
            if let Some((group, figure)) =
                groups.name(name).and_then(|group| Some((group, Figure::of(group.as_str())?)))
            {
                let figure = Figure { scale: figure.scale.or(scale), ..figure };
                samples.push(
                    None,
                    quantity,
                    Voice { writer, wording: 0 },
                    figure,
                    Spot::new(line, group.range()),
                )?;
            }
        }
        Ok(())
    }
}
