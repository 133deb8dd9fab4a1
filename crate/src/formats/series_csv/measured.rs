//! Reads the cells of a column that gives series.

use super::fields::text;
use super::marks;
use super::survey::Survey;
use crate::base::{Log, Position, Unit, shorten};
use crate::model::Harm;
use crate::parse::choices::Judging;
use crate::parse::name::min_change;
use crate::parse::numbers::{self, Mark};
use crate::parse::seems_cut;
use crate::parse::sizes::{Measure, count_factor};

/// Fewer rows say nothing of how long a cell can be.
const MIN_SURVEYED: usize = 10;

pub struct Measured {
    pub column: usize,
    pub measure: Measure,
    pub harm: Harm,
    /// The user has said how it is judged.
    pub is_harm_typed: bool,
    /// Its counts are written as `1.1 K`.
    is_short_count: bool,
    /// The length of its shortest cell, if enough were surveyed to tell.
    shortest: usize,
    /// The user's unit serves plain numbers, and says whether `MB` is 10^6.
    pub is_typed: bool,
    /// Neither the user nor the header gives a unit.
    has_unit_in_cells: bool,
    /// The first one written beside a value.
    pub first_unit: String,
    /// The same, with the blank before it. Empty if the first cell has more, such as a limit.
    first_suffix: String,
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
        let name = &survey.names[column];
        let first_unit = survey.units(column).find(|unit| !unit.is_empty()).unwrap_or_default();
        let is_short_count = survey.has_short_counts(column);
        let measure = match survey.measure(column) {
            _ if is_short_count => Measure::NUMBER,
            Some(size) if Measure::is_loose(first_unit) && survey.has_decimal_sizes(column) => {
                size.decimal()
            }
            measure => measure.unwrap_or(Measure::NUMBER),
        };
        let measure = typed.unwrap_or(measure);
        let lengths = survey.cells(column).take(survey.rows.len().saturating_sub(1)).map(str::len);
        Self {
            column,
            measure,
            is_typed: typed.is_some(),
            has_unit_in_cells: typed.is_none() && name.measure().is_none() && !name.is_cpu(),
            first_unit: first_unit.to_owned(),
            first_suffix: survey.cells(column).next().map_or(String::new(), |cell| {
                let suffix = cell
                    .trim_start_matches(|it: char| it.is_ascii_digit() || it == '.' || it == ',');
                if suffix.trim_start() == first_unit { suffix.to_owned() } else { String::new() }
            }),
            harm: name.role(measure.unit),
            is_harm_typed: false,
            is_short_count,
            shortest: lengths.min().filter(|_| survey.rows.len() > MIN_SURVEYED).unwrap_or(0),
            mark,
            is_mark_typed,
            is_whole_so_far: !is_mark_typed
                && survey.cells(column).all(|cell| mark.decimals(cell).is_empty()),
            is_never_negative: name.role(measure.unit) != Harm::None,
        }
    }

    pub fn judge(&mut self, survey: &Survey, way: Judging) {
        let meaning = survey.names[self.column].meaning();
        self.is_harm_typed = way != Judging::of(self.harm);
        self.harm = way.harm(min_change(self.measure.unit, meaning));
    }

    /// Whether a cell at the very end of the file has lost its last characters.
    pub fn is_cut(&self, cell: &str, before: Option<f64>) -> bool {
        let has_shrunk =
            self.value(cell).zip(before).is_some_and(|(value, before)| seems_cut(value, before));
        !self.is_missing(cell)
            && (cell.len() < self.shortest || (has_shrunk && self.harm != Harm::None))
    }

    /// What follows the digits of its first cell, and the value of a 1 with that after it.
    pub fn usual_suffix(&self) -> Option<(&str, f64)> {
        let is_rounded = self.measure.is_decimal() && !self.first_suffix.is_empty();
        let factor = self
            .value(&format!("1{}", self.first_suffix))
            .filter(|_| !is_rounded && !self.is_short_count)?;
        Some((&self.first_suffix, factor))
    }

    /// `None` until a cell has had a decimal mark.
    pub fn settled_mark(&self) -> Option<Mark> {
        (!self.is_whole_so_far).then_some(self.mark)
    }

    pub fn is_missing(&self, cell: &str) -> bool {
        numbers::is_missing(cell) || (self.is_never_negative && cell == "-1")
    }

    #[inline]
    pub fn value(&self, cell: &str) -> Option<f64> {
        let by_other_mark =
            || numbers::parse(cell, self.mark.other()).filter(|_| self.is_mark_typed);
        let (number, unit) = numbers::parse(cell, self.mark).or_else(by_other_mark)?;
        if self.is_short_count {
            return count_factor(unit).map(|factor| number * factor * self.measure.factor);
        }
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
        if unit.is_empty() || (self.is_typed && !(is_size() && self.measure.unit == Unit::Bytes)) {
            return Some(number * self.measure.factor);
        }
        if self.measure == Measure::NUMBER {
            // So is `1.2s` among `900ms`.
            return (unit == self.first_unit || self.first_unit.is_empty()).then_some(number);
        }
        let written = Measure::written(unit).filter(|written| written.unit == self.measure.unit)?;
        Some(match self.measure.is_decimal() && Measure::is_loose(unit) {
            true => (number * written.decimal().factor).round(),
            false => number * written.factor,
        })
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
