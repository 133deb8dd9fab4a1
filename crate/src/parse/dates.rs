//! Takes a date and time apart. The date is read once for each day, and its order is settled by the
//! whole file.

use jiff::civil::Date;

pub const SECOND: i64 = 1_000_000_000;
pub const DAY: i64 = 86_400 * SECOND;
const LEAP_YEAR: i16 = 1972;
pub const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// `03/04/2025 9:15:02.12 PM` as the text before the clock, the clock in nanoseconds, and the text
/// after it.
pub fn split_at_clock(cell: &str) -> Option<(&str, i64, &str)> {
    let Some(colon) = cell.find(':') else { return Some((cell, 0, "")) };
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let start = colon - cell[..colon].bytes().rev().take_while(u8::is_ascii_digit).count();
    let mut hours: i64 = cell[start..colon].parse().ok().filter(|hours| *hours < 100_000)?;
    let (mut rest, mut clock) = (&cell[colon..], 0);
    for unit in [60 * SECOND, SECOND] {
        if let Some(after) = rest.strip_prefix(':').filter(|after| digits(after) == 2) {
            clock += unit * after[..2].parse::<i64>().ok().filter(|count| *count <= 60)?;
            rest = &after[2..];
        }
    }
    if rest.starts_with(':') {
        return None;
    }
    if let Some(after) = rest.strip_prefix(['.', ',']) {
        let (fraction, after) = after.split_at(digits(after));
        let kept = fraction.len().min(9);
        clock += fraction[..kept].parse::<i64>().ok()? * 10_i64.pow(9 - kept as u32);
        // In `15:02.1`, a spreadsheet has dropped the hours.
        rest = Some(after).filter(|_| cell.len() - rest.len() - colon > 3)?;
    }
    rest = rest.trim_start();
    if let Some(half) = ["am", "pm"]
        .iter()
        .position(|half| rest.get(..2).is_some_and(|word| word.eq_ignore_ascii_case(half)))
    {
        (hours, rest) =
            (Some(hours).filter(|hours| *hours <= 12)? % 12 + 12 * half as i64, &rest[2..]);
    }
    Some((&cell[..start], clock + hours * 3_600 * SECOND, rest))
}

/// `20250304_200000` and `2025-03-04_20-00-00`, which suit file names, as `2025-03-04 20:00:00`.
pub fn spelled_out(cell: &str) -> Option<String> {
    let is_compact = cell.bytes().all(|byte| byte.is_ascii_digit() || b"-_T ".contains(&byte));
    let digits = Some(cell)
        .filter(|cell| is_compact && cell.starts_with("20"))?
        .replace(['-', '_', 'T', ' '], "");
    let part = |at: usize| digits.get(at..at + 2).filter(|_| digits.len() == 14);
    let spelled = format!(
        "20{}-{}-{} {}:{}:{}",
        part(2)?,
        part(4)?,
        part(6)?,
        part(8)?,
        part(10)?,
        part(12)?
    );
    Moment::of(&spelled).map(|_| spelled)
}

/// `[[DAYS-]HH:]MM:SS`, as `ps` gives a process's age, or `2 days 03:04:05`, as pandas gives a
/// span.
pub fn age(cell: &str) -> Option<i64> {
    let (days, clock) = cell.split_once('-').or(cell.split_once(" day")).unwrap_or(("0", cell));
    let clock = clock.trim_start_matches(['s', ',', ' ']);
    let with_hours =
        if clock.matches(':').count() == 1 { format!("0:{clock}") } else { clock.to_owned() };
    let (_, clock, _) = split_at_clock(&with_hours)
        .filter(|parts| clock.contains(':') && parts.0.is_empty() && parts.2.is_empty())?;
    Some(i64::from(days.parse::<u16>().ok()?) * DAY + clock)
}

/// Whether it is an age, and cannot be a time of day.
pub fn has_days(cell: &str) -> bool {
    cell.contains(['-', 'd']) && age(cell).is_some()
}

pub fn has_year(cell: &str) -> bool {
    let day = split_at_clock(cell).and_then(|(before, _, after)| Day::parse(before, after));
    day.is_some_and(|day| day.has_year)
}

#[derive(Clone, Copy)]
pub struct Day {
    /// Its midnight in nanoseconds since 1970, if the month comes first and if the day does.
    pub midnights: [Option<i64>; 2],
    pub has_zone: bool,
    /// Written with points, as in countries that put the day first.
    pub is_dotted: bool,
    /// If false, it lies in 1972, a leap year, until [`across_years`] moves it.
    pub has_year: bool,
}

impl Day {
    /// From the text before and after the clock.
    pub fn parse(before: &str, after: &str) -> Option<Self> {
        let (after, offset) = match after.rfind(['+', '-']) {
            Some(sign) => (&after[..sign], Some(zone_offset(&after[sign..])?)),
            None => (
                after,
                after
                    .split(' ')
                    .any(|word| ["Z", "UTC", "GMT"].contains(&&*word.to_uppercase()))
                    .then_some(0),
            ),
        };
        let before = before.trim_end_matches(['T', 't']);
        let words = [before, after]
            .into_iter()
            .flat_map(|text| text.split(|character: char| !character.is_alphanumeric()));
        let (mut numbers, mut month) = (Vec::new(), None);
        for word in words.filter(|word| !word.is_empty()) {
            if let (8, Ok(compact)) = (word.len(), word.parse::<i32>()) {
                numbers.extend(
                    [compact / 10_000, compact / 100 % 100, compact % 100].map(|it| it as i16),
                );
            } else if word.starts_with(|first: char| first.is_ascii_digit()) {
                numbers.push(word.parse::<i16>().ok()?);
            }
            let named = MONTHS.iter().position(|month| {
                word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(month))
            });
            month = named.map(|index| index as i16 + 1).or(month);
        }
        let readings = match (month, numbers.as_slice()) {
            (Some(month), &[year @ (1000..), day] | &[day, year]) => [(year, month, day); 2],
            (None, &[year @ (1000..), month, day]) => [(year, month, day); 2],
            (None, &[first, second, year]) => [(year, first, second), (year, second, first)],
            (Some(month), &[day]) => [(LEAP_YEAR, month, day); 2],
            (None, &[first, second]) if before.contains(['-', '/']) => {
                [(LEAP_YEAR, first, second), (LEAP_YEAR, second, first)]
            }
            _ => return None,
        };
        let has_year = numbers.len() + usize::from(month.is_some()) == 3;
        let midnights = readings.map(|(year, month, day)| {
            let year = Some(if year < 100 { year + 2000 } else { year })
                .filter(|year| (1970..2100).contains(year))?;
            let date = Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
            Some(
                date.duration_since(jiff::civil::date(1970, 1, 1)).as_secs() * SECOND
                    - offset.unwrap_or(0),
            )
        });
        let day = Self {
            midnights,
            has_zone: offset.is_some(),
            is_dotted: before.contains('.'),
            has_year,
        };
        midnights.iter().any(Option::is_some).then_some(day)
    }
}

/// Gives years to the midnights of days that name none, which come in the file's order. Each lies
/// in the year that puts it nearest to the one before, and a year leaps only if it shows its 29th
/// of February.
pub fn across_years(midnights: &mut [Option<i64>]) {
    const LEAP_DAY: i64 = (2 * 365 + 31 + 28) * DAY;
    let is_leap_day = |midnight: &i64| (midnight - LEAP_DAY).abs() < DAY * 3 / 5;
    let year = if midnights.iter().flatten().any(is_leap_day) { 366 * DAY } else { 365 * DAY };
    let mut latest = None;
    for midnight in midnights.iter_mut().flatten() {
        if year == 365 * DAY && *midnight > LEAP_DAY {
            *midnight -= DAY;
        }
        let years =
            latest.map_or(0, |latest: i64| (latest - *midnight + year / 2).div_euclid(year));
        *midnight += years.clamp(-100, 100) * year;
        latest = Some(*midnight);
    }
}

/// `+01:00`, `-0500` or `+01`.
fn zone_offset(zone: &str) -> Option<i64> {
    let digits =
        zone[1..].trim_end_matches(|character: char| !character.is_ascii_digit()).replace(':', "");
    let number = i64::from(digits.parse::<u16>().ok().filter(|number| *number < 2400)?);
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    Some(minutes * 60 * SECOND * if zone.starts_with('-') { -1 } else { 1 })
}

/// What a cell holds, if it is a date or a time of day.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    DateAndTime,
    Date,
    Time,
}

impl Moment {
    pub fn of(cell: &str) -> Option<Self> {
        if has_days(cell) {
            return Some(Self::Time);
        }
        let (before, _, after) = split_at_clock(cell)?;
        match cell.contains(':') {
            true if before.is_empty() && after.is_empty() => Some(Self::Time),
            has_clock => Day::parse(before, after)
                // Alone, `1/2` and `march 3` are more likely something else.
                .filter(|day| day.has_year || has_clock)
                .map(|_| if has_clock { Self::DateAndTime } else { Self::Date }),
        }
    }
}
