//! Reads the time column: numbers, dates, times of day, or nothing but the order of the rows.

use super::BadRow;
use super::dates::{DAY, Day, SECOND, across_years, age, spelled_out, split_at_clock};
use super::numbers::{self, Mark};
use crate::base::limits::MAGNITUDE;
use crate::base::options::OptionSpec;
use crate::base::{Log, Position, Result, Unit, shorten};
use crate::model::Guess;
use crate::store::Names;

/// More than a century of them, and few enough that a stamp fits an `i64`.
const MAX_DAYS: usize = 50_000;
pub const DATE_ORDER: OptionSpec = OptionSpec::value(
    "date-order",
    "mdy|dmy",
    "Date order",
    "Whether 03/04/2025 starts with the month or the day",
);
pub const ORDERS: [(&str, &str); 2] = [("mdy", "month/day/year"), ("dmy", "day/month/year")];

pub enum Times {
    Rows {
        each_ns: i64,
    },
    Numbers {
        each_ns: i64,
        mark: Mark,
    },
    /// A time of day, which wraps at midnight.
    Clock {
        latest: Option<i64>,
    },
    /// Since a process started.
    Ages,
    Dates(Dates),
}

pub struct Dates {
    texts: Names,
    /// By the id of their text.
    days: Vec<Day>,
    /// The text around the last clock, and its id.
    latest: (String, String, u32),
    /// An index into [`ORDERS`]: the user's, and the one to take if nothing else decides.
    chosen: Option<usize>,
    usual: Option<usize>,
}

impl Times {
    /// A row's stamp: its time, or for a date, the day's id and the clock. `date` is a separate
    /// date cell, if any.
    #[inline]
    pub fn stamp(
        &mut self,
        date: &str,
        cell: &str,
        earlier_rows: usize,
    ) -> Result<std::result::Result<i64, BadRow>> {
        let stamp = match self {
            Self::Rows { each_ns } => each_ns.checked_mul(earlier_rows as i64),
            Self::Numbers { each_ns, mark } => scaled(cell, *each_ns, *mark),
            Self::Clock { latest } => split_at_clock(cell)
                .filter(|parts| cell.contains(':') && parts.0.is_empty())
                .map(|(_, clock, _)| {
                    *latest.insert(latest.map_or(clock, |latest| on_nearest_day(clock, latest)))
                }),
            Self::Ages => age(cell),
            Self::Dates(dates) => {
                dates.stamp(date, spelled_out(cell).as_deref().unwrap_or(cell))?
            }
        };
        Ok(stamp.filter(|stamp| (-MAGNITUDE / 8..MAGNITUDE).contains(stamp)).ok_or_else(|| {
            let cause = match self {
                _ if is_rounded(cell) => ": a spreadsheet has rounded it, so use the original file",
                Self::Dates(_) if cell.contains(':') => {
                    ": a date must exist, in the years 1970 to 2099"
                }
                _ => "",
            };
            BadRow(format!("expected a time, found {:?}{cause}", shorten(cell, 60)))
        }))
    }
}

/// A time of day, on the day that puts it nearest to the row before. Rows that run newest first
/// pass midnight backwards.
pub fn on_nearest_day(clock: i64, latest: i64) -> i64 {
    let time = clock
        + (latest - clock + DAY / 2).div_euclid(DAY).clamp(-(MAX_DAYS as i64), MAX_DAYS as i64)
            * DAY;
    // From the first morning to its evening is a pause, and no step back to the evening before.
    if time < 0 && latest >= 0 && latest - time > DAY / 4 { clock } else { time }
}

/// `1.74108E+09`, as a spreadsheet shows an epoch time.
fn is_rounded(cell: &str) -> bool {
    let parts = cell.split_once("E+").or(cell.split_once("e+"));
    parts.is_some_and(|(digits, power)| {
        power.parse().is_ok_and(|power: usize| power >= 9 && digits.len() <= power.min(10))
    })
}

/// The whole part is multiplied as an integer, since epoch nanoseconds do not fit a float.
#[inline]
fn scaled(cell: &str, each_ns: i64, mark: Mark) -> Option<i64> {
    let (digits, unit) = numbers::plain_digits(cell, mark)?;
    let each_ns =
        if unit.is_empty() { each_ns } else { Unit::Ns.parse(&format!("1{unit}"))? as i64 };
    let (whole, fraction) =
        digits.split_at(digits.bytes().position(|byte| byte == b'.').unwrap_or(digits.len()));
    let times = |number: &str| {
        number.parse::<f64>().ok().map(|number| (number * each_ns as f64).round() as i64)
    };
    match whole.parse::<i64>() {
        Ok(count) if digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') => count
            .checked_mul(each_ns)?
            .checked_add(if fraction.is_empty() { 0 } else { times(fraction)? }),
        _ => times(&digits).filter(|_| !is_rounded(cell)),
    }
}

/// What a time of 1 is, where its size shows it to count from 1970.
pub fn epoch_unit(time: f64) -> Option<i64> {
    [SECOND, 1_000_000, 1_000, 1]
        .into_iter()
        .find(|&each_ns| (9e17..4e18).contains(&(time * each_ns as f64)))
}

/// How stamps become times, once every row is known.
pub struct Calendar {
    midnights: Vec<Option<i64>>,
    pub has_zone: bool,
    pub has_year: bool,
    pub guess: Option<Guess>,
    pub note: Option<String>,
}

impl Calendar {
    /// `None` for a date that does not exist in the order that the rest of the file has.
    pub fn time(&self, stamp: i64) -> Option<i64> {
        Some(self.midnights[(stamp / DAY) as usize]? + stamp % DAY)
    }

    /// What every time has more than its stamp, if each day follows the one before.
    pub fn offset(&self) -> Option<i64> {
        let first = (*self.midnights.first()?)?;
        let is_next = |(midnight, day): (&Option<i64>, i64)| *midnight == Some(first + day * DAY);
        self.midnights.iter().zip(0..).all(is_next).then_some(first)
    }
}

impl Dates {
    pub fn new(chosen: Option<usize>, usual: Option<usize>) -> Self {
        Self {
            texts: Names::new("dates", MAX_DAYS),
            days: Vec::new(),
            latest: Default::default(),
            chosen,
            usual,
        }
    }

    fn stamp(&mut self, date: &str, cell: &str) -> Result<Option<i64>> {
        let Some((before, clock, after)) = split_at_clock(cell).filter(|parts| parts.1 < DAY)
        else {
            return Ok(None);
        };
        if !date.is_empty() && (!before.is_empty() || cell.is_empty()) {
            return Ok(None);
        }
        self.stamp_of(if date.is_empty() { before } else { date }, clock, after)
    }

    /// The text around the last clock, and the stamp of that day's midnight.
    #[inline(always)]
    pub fn latest_day(&self) -> Option<(&str, &str, i64)> {
        let (before, after, id) = &self.latest;
        // A date with no clock is not followed by one.
        matches!(before.as_bytes().last(), Some(b' ' | b'T'))
            .then(|| (&**before, &**after, i64::from(*id) * DAY))
    }

    /// From a clock and the text around it.
    pub fn stamp_of(&mut self, before: &str, clock: i64, after: &str) -> Result<Option<i64>> {
        if self.days.is_empty() || before != self.latest.0 || after != self.latest.1 {
            let Some(day) = Day::parse(before, after) else { return Ok(None) };
            let id = self.texts.intern(format!("{before}{after}").as_bytes())?;
            self.days.resize(self.texts.all().len(), day);
            self.latest = (before.to_owned(), after.to_owned(), id);
        }
        Ok(Some(i64::from(self.latest.2) * DAY + clock))
    }

    /// Takes the order in which more of the dates exist, then the one that makes the run shorter.
    pub fn calendar(&self, log: &mut Log) -> Calendar {
        let has_year = self.days.iter().any(|day| day.has_year);
        let readings = [0, 1].map(|order| {
            let known = |day: &Day| day.midnights[order].filter(|_| day.has_year == has_year);
            let mut midnights: Vec<Option<i64>> = self.days.iter().map(known).collect();
            if !has_year {
                across_years(&mut midnights);
            }
            midnights
        });
        let midnights = |order: usize| readings[order].iter().copied();
        let [by_month, by_day] = [0, 1].map(|order| {
            let valid = || midnights(order).flatten();
            (
                self.days.len() - valid().count(),
                valid().max().unwrap_or(0) - valid().min().unwrap_or(0),
            )
        });
        let usual = self.usual.unwrap_or(self.days.iter().any(|day| day.is_dotted).into());
        let order = self.chosen.unwrap_or(if by_month == by_day {
            usual
        } else {
            (by_day < by_month).into()
        });
        let is_open = !midnights(0).eq(midnights(1));
        let is_guessed = is_open && self.chosen.is_none() && by_month.0 == by_day.0;
        let doubt = format!(
            "Dates were read as {}, but fit the other order too; --date-order changes that.",
            ORDERS[order].1
        );
        if is_guessed && by_month != by_day && self.usual != Some(order) {
            log.warn(
                "date order",
                Position::Trace,
                doubt.trim_end_matches('.').replacen('D', "d", 1),
            );
        }
        Calendar {
            midnights: midnights(order).collect(),
            has_year,
            has_zone: self.days.iter().all(|day| day.has_zone),
            guess: is_open.then(|| Guess::of(&DATE_ORDER, ORDERS[order].0, &ORDERS)),
            note: (is_guessed && self.usual != Some(order)).then_some(doubt),
        }
    }
}
