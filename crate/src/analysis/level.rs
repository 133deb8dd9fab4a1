//! A level that the user types as `[SERIES=]SIZE`: a limit or a budget.

use crate::base::{Refusal, Result, Unit};

pub struct TypedLevel<'a> {
    flag: &'a str,
    text: &'a str,
    /// The id or the name of a series. Without one, the level is for every judged size.
    pub series: Option<&'a str>,
    amount: &'a str,
}

impl<'a> TypedLevel<'a> {
    pub fn new(flag: &'a str, text: &'a str) -> Self {
        let (series, amount) =
            text.rsplit_once('=').map_or((None, text), |(id, amount)| (Some(id.trim()), amount));
        Self { flag, text, series, amount }
    }

    pub fn is_percentage(&self) -> bool {
        self.amount.trim_end().ends_with('%')
    }

    /// The series with exactly this id; or else those whose id or name has these words, in any
    /// case. `names` gives a series' id and its name.
    pub fn select<'s, S>(
        &self,
        all: &[&'s S],
        names: impl Fn(&'s S) -> (&'s str, &'s str),
    ) -> Vec<&'s S> {
        let typed = self.series.unwrap_or_default();
        if let Some(exact) = all.iter().find(|series| names(series).0 == typed) {
            return vec![exact];
        }
        let wanted = words(typed);
        let has_words =
            |name: &str| words(name).windows(wanted.len().max(1)).any(|it| it == wanted);
        all.iter().copied().filter(|it| has_words(names(it).0) || has_words(names(it).1)).collect()
    }

    pub fn amount(&self, unit: Unit) -> Result<f64> {
        let example = match unit {
            Unit::Bytes => "a size, such as 512MiB",
            Unit::Ns => "a duration, such as 250ms",
            Unit::Percent => "a percentage, such as 90%",
            _ => "a plain number for this series",
        };
        let refusal =
            || Refusal::new(format_args!("--{} takes {example}, not {:?}", self.flag, self.text));
        unit.parse(self.amount).filter(|amount| *amount >= 0.0).ok_or_else(refusal)
    }

    /// `known` are the ids that it could have named.
    pub fn matches_nothing<'b>(&self, known: impl Iterator<Item = &'b str>) -> Refusal {
        let mut known: Vec<&str> = known.take(13).collect();
        known.iter_mut().skip(12).for_each(|id| *id = "…");
        let choice = if known.is_empty() {
            "There are none".to_owned()
        } else {
            format!("Name one of: {}", known.join(", "))
        };
        Refusal::new(format_args!("--{} {} matches no series. {choice}", self.flag, self.text))
    }
}

fn words(name: &str) -> Vec<String> {
    let words =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let usual = |word: &str| match word.to_lowercase().as_str() {
        "resident" | "res" | "vmrss" => "rss".to_owned(),
        word => word.to_owned(),
    };
    words.map(usual).collect()
}
