//! Reads the cells of a column that gives series.

use super::fields::text;
use super::marks;
use super::survey::Survey;
use crate::base::{Log, Position, Unit, shorten};
use crate::model::Harm;
use crate::parse::numbers::{self, Mark};
use crate::parse::sizes::Measure;

pub struct Measured {
    pub column: usize,
    pub measure: Measure,
    /// The user's unit overrules one written beside a value.
    pub is_typed: bool,
    /// Neither the user nor the header gives a unit.
    has_unit_in_cells: bool,
    /// The first one written beside a value.
    pub first_unit: String,
    mark: Mark,
    /// The user's mark decides only the cells that fit both.
    is_mark_typed: bool,
    /// No cell so far has had a mark, so a first `1.000` may well follow `999`.
    is_whole_so_far: bool,
    /// typeperf and many scripts write -1 for a process that is gone.
    is_never_negative: bool,
}

impl Measured {
    pub fn new(
        survey: &Survey,
        column: usize,
        typed: Option<Measure>,
        mark: Mark,
        is_mark_typed: bool,
    ) -> Self {
        let (name, measure) =
            (&survey.names[column], typed.or(survey.measure(column)).unwrap_or(Measure::NUMBER));
        Self {
            column,
            measure,
            is_typed: typed.is_some(),
            has_unit_in_cells: typed.is_none() && name.measure().is_none() && !name.is_cpu(),
            first_unit: survey
                .units(column)
                .find(|unit| !unit.is_empty())
                .unwrap_or_default()
                .to_owned(),
            mark,
            is_mark_typed,
            is_whole_so_far: !is_mark_typed
                && survey.cells(column).all(|cell| mark.decimals(cell).is_empty()),
            is_never_negative: name.role(measure.unit) != Harm::None
                && !name.says("delta diff change growth"),
        }
    }

    pub fn is_missing(&self, cell: &str) -> bool {
        numbers::is_missing(cell) || (self.is_never_negative && cell == "-1")
    }

    #[inline]
    pub fn value(&self, cell: &str) -> Option<f64> {
        let by_other_mark =
            || numbers::parse(cell, self.mark.other()).filter(|_| self.is_mark_typed);
        let (number, unit) = numbers::parse(cell, self.mark).or_else(by_other_mark)?;
        // A plain number among sizes, or a size among plain numbers, is on an unknown scale.
        let is_size = || {
            !unit.is_empty()
                && Measure::written(unit).is_some_and(|written| written.unit == Unit::Bytes)
        };
        let is_off_scale = self.has_unit_in_cells
            && number != 0.0
            && is_size() != (self.measure.unit == Unit::Bytes);
        if is_off_scale || (number < 0.0 && self.is_missing(cell)) {
            return None;
        }
        if unit.is_empty() || self.is_typed {
            return Some(number * self.measure.factor);
        }
        if self.measure == Measure::NUMBER {
            // So is `1.2s` among `900ms`.
            return (unit == self.first_unit || self.first_unit.is_empty()).then_some(number);
        }
        Measure::written(unit)
            .filter(|written| written.unit == self.measure.unit)
            .map(|written| number * written.factor)
    }

    /// As [`Measured::value`], with a warning for a cell that is lost or in doubt.
    #[inline]
    pub fn read(
        &mut self,
        cell: &[u8],
        header: &str,
        place: Position,
        log: &mut Log,
    ) -> Option<f64> {
        let has_mark = self.is_whole_so_far && cell.iter().any(|byte| matches!(byte, b'.' | b','));
        let cell = text(cell);
        let value = self.value(&cell);
        if value.is_none() && !self.is_missing(&cell) {
            let (name, found) = (shorten(header, 60), shorten(&cell, 60));
            log.warn(
                "bad value",
                place,
                format_args!("expected a value for {name}, found {found:?}; it counts as missing"),
            );
        } else if has_mark {
            self.is_whole_so_far = false;
            if self.mark.may_group(&cell) {
                log.warn("decimal mark", place, marks::doubt(&cell, self.mark));
            }
        }
        value
    }
}
