//! Sorts and filters tables in the worker, so that the page holds only the rows in view.

use super::page::{Page, Row, worded};
use crate::base::{Cell, Clock, Refusal, Result, TimeRange, Unit, counted};
use crate::model::{Rows, Table};
use crate::present::Presentation;
use crate::present::sheet::Sheet;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Arrangement {
    pub id: String,
    /// A column, and whether it descends.
    sort: Option<(usize, bool)>,
    filter: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TableRequest"))]
pub struct Request {
    table: Arrangement,
    first: usize,
    count: usize,
}

pub struct Arranged {
    key: (Arrangement, Option<TimeRange>, usize),
    pub table: Table,
    pub rows: Rc<dyn Rows>,
    /// `None` for all rows in their default order.
    order: Option<Vec<u32>>,
    /// How many rows pass the filter, and how many of those are left after a ranking's cut.
    matching: usize,
    pub count: usize,
    /// The selected range, if its figures are of that.
    range: Option<TimeRange>,
    clock: Clock,
    longest_bar: f64,
}

impl Arranged {
    pub fn order(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.count).map(|place| self.row(place))
    }

    /// Its first `most` rows, with words on what is left out and on the range.
    pub fn sheet(&self, most: usize) -> Sheet {
        let sheet = Sheet::new(&self.table, &*self.rows, self.order().take(most), self.matching);
        let footer = self.cut_at(sheet.rows.len()).map(|cut| format!("{cut}."));
        Sheet { footer, ..sheet }.covering(self.range, self.clock)
    }

    fn cut_at(&self, shown: usize) -> Option<String> {
        let end = if self.table.is_ranking { "top" } else { "first" };
        let [shown_words, all] =
            [Unit::Count.format_exact(shown as i64), counted(self.matching, "row")];
        (shown < self.matching).then(|| format!("The {end} {shown_words} of {all}"))
    }

    fn row(&self, place: usize) -> usize {
        self.order.as_ref().map_or(place, |order| order[place] as usize)
    }
}

#[derive(Default)]
pub struct Cache {
    range: Option<TimeRange>,
    range_tables: Vec<Table>,
    arranged: BTreeMap<String, Arranged>,
}

impl Cache {
    pub fn range_tables(&mut self, presentation: &Presentation) -> &[Table] {
        if std::mem::replace(&mut self.range, presentation.settings.range)
            != presentation.settings.range
        {
            self.range_tables = presentation.range_tables();
            self.arranged.retain(|id, _| self.range_tables.iter().all(|table| table.id != id));
        }
        &self.range_tables
    }

    /// A ranking stops at `top` rows.
    pub fn arrange(
        &mut self,
        presentation: &Presentation,
        arrangement: &Arrangement,
        top: usize,
    ) -> Result<&Arranged> {
        let of_range = self
            .range_tables(presentation)
            .iter()
            .find(|table| table.id == arrangement.id)
            .cloned();
        let is_of_range = of_range.is_some();
        let known = of_range
            .or_else(|| self.arranged.get(&arrangement.id).map(|arranged| arranged.table.clone()));
        let table = known.or_else(|| {
            presentation.all_tables().into_iter().find(|table| table.id == arrangement.id)
        });
        let table = table.ok_or_else(|| Refusal::new("there is no such table"))?;
        let most = if table.is_ranking { top } else { usize::MAX };
        let key = (
            arrangement.clone(),
            presentation.settings.range.filter(|_| table.follows_range),
            most,
        );
        if self.arranged.get(&arrangement.id).is_none_or(|arranged| arranged.key != key) {
            let range = presentation.selection().filter(|_| is_of_range || table.follows_range);
            let arranged =
                Arranged { range, clock: presentation.recording.clock, ..arrange(table, key) };
            self.arranged.insert(arrangement.id.clone(), arranged);
        }
        Ok(&self.arranged[&arrangement.id])
    }

    /// A range's table has no rows once the range is gone, which a question may learn too late.
    pub fn page(&mut self, presentation: &Presentation, request: &Request) -> Page {
        let top = presentation.settings.top;
        let Ok(arranged) = self.arrange(presentation, &request.table, top) else {
            return Page::default();
        };
        let Arranged { table, rows, count, .. } = arranged;
        let first = request.first.min(count.saturating_sub(request.count));
        let row = |place| {
            let cells: Vec<Cell> = (0..table.headings.len())
                .map(|column| rows.cell(arranged.row(place), column))
                .collect();
            Row {
                cells: cells
                    .iter()
                    .zip(&table.headings)
                    .map(|(cell, heading)| worded(cell, heading.2))
                    .collect(),
                bar: table.bars.and_then(|column| cells[column].number()).unwrap_or(0.0)
                    / arranged.longest_bar,
                range: time_range(table, &cells),
                branch: None,
            }
        };
        Page {
            headings: table
                .headings
                .iter()
                .map(|heading| (heading.1.to_owned(), heading.2 != Unit::Text))
                .collect(),
            count: *count,
            first,
            rows: (first..(first + request.count).min(*count)).map(row).collect(),
            bars: table.bars,
            notice: arranged.cut_at(*count),
        }
    }
}

fn arrange(table: Table, key: (Arrangement, Option<TimeRange>, usize)) -> Arranged {
    let (Arrangement { sort, filter, .. }, range, most) = &key;
    let (rows, needle) = (table.rows(*range), filter.trim().to_lowercase());
    let may_be_figure = needle.contains(|character: char| character.is_ascii_digit());
    let searched: Vec<usize> = (0..table.headings.len())
        .filter(|&column| may_be_figure || table.headings[column].2 == Unit::Text)
        .collect();
    let matches = |row: &u32| {
        let contains = |&column: &usize| {
            rows.cell(*row as usize, column)
                .format(table.headings[column].2)
                .to_lowercase()
                .contains(&needle)
        };
        needle.is_empty() || searched.iter().any(contains)
    };
    let order = (sort.is_some() || !needle.is_empty()).then(|| {
        let order = (0..rows.count() as u32).filter(matches);
        let Some((column, descends)) = sort.filter(|(column, _)| *column < table.headings.len())
        else {
            return order.collect();
        };
        let mut keyed: Vec<(Cell, u32)> =
            order.map(|row| (rows.cell(row as usize, column), row)).collect();
        keyed.sort_unstable_by(|left, right| {
            if descends { right.0.compare(&left.0) } else { left.0.compare(&right.0) }
                .then(left.1.cmp(&right.1))
        });
        keyed.into_iter().map(|(_, row)| row).collect::<Vec<u32>>()
    });
    let matching = order.as_ref().map_or(rows.count(), Vec::len);
    let (count, longest_bar) = (matching.min(*most), f64::MIN_POSITIVE);
    let mut arranged = Arranged {
        key,
        table,
        rows,
        order,
        matching,
        count,
        range: None,
        clock: Clock::Unknown,
        longest_bar,
    };
    if let Some(column) = arranged.table.bars {
        let figures = arranged.order().filter_map(|row| arranged.rows.cell(row, column).number());
        arranged.longest_bar = figures.map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
    }
    arranged
}

/// A row's first moment, through a second moment or a duration that directly follows it.
fn time_range(table: &Table, cells: &[Cell]) -> Option<(i64, i64)> {
    let column = table.headings.iter().position(|heading| heading.2 == Unit::Time)?;
    let begin = cells[column].number()? as i64;
    let next = table
        .headings
        .get(column + 1)
        .and_then(|heading| Some((heading.2, cells[column + 1].number()? as i64)));
    Some(match next {
        Some((Unit::Time, end)) => (begin, end.max(begin)),
        Some((Unit::Ns, duration)) => (begin, begin.saturating_add(duration.max(0))),
        _ => (begin, begin),
    })
}
