//! A level that the user types as `[SERIES=]SIZE`: a limit or a budget.

use crate::base::{Refusal, Result, Unit};

pub struct TypedLevel<'a> {
    flag: &'a str,
    text: &'a str,
    /// A series id. Without one, the level is for every judged size.
    pub series: Option<&'a str>,
    amount: &'a str,
}

impl<'a> TypedLevel<'a> {
    pub fn new(flag: &'a str, text: &'a str) -> Self {
        let (series, amount) =
            text.rsplit_once('=').map_or((None, text), |(id, amount)| (Some(id.trim()), amount));
        Self { flag, text, series, amount }
    }

    pub fn amount(&self, unit: Unit) -> Result<f64> {
        let example = match unit {
            Unit::Bytes => "a size, such as 512MiB",
            Unit::Ns => "a duration, such as 250ms",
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
