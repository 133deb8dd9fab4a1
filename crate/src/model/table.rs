//! Tables. Rows are produced on demand, so a million of them cost nothing until someone looks.

use crate::base::{Cell, TimeRange, Unit};
use std::rc::Rc;

/// A column's id in JSON, its label for people, and its unit.
#[derive(Clone, Copy, Debug)]
pub struct Heading(pub &'static str, pub &'static str, pub Unit);

/// Rows in their default order.
pub trait Rows {
    fn count(&self) -> usize;
    fn cell(&self, row: usize, column: usize) -> Cell;
}

impl Rows for Vec<Vec<Cell>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn cell(&self, row: usize, column: usize) -> Cell {
        self[row][column].clone()
    }
}

#[derive(Clone)]
pub struct Table {
    pub id: &'static str,
    pub title: String,
    /// A sentence on how to read it, or nothing.
    pub about: String,
    pub headings: Vec<Heading>,
    /// The column that is also drawn as ranked bars.
    pub bars: Option<usize>,
    /// How many leading columns name a bar; `comm` and `tid` give `comm (tid)`.
    pub name_columns: usize,
    /// A ranking is cut to `--top` rows in JSON too.
    pub is_ranking: bool,
    /// The user asked for this listing, so reports never cut it.
    pub is_listing: bool,
    pub follows_range: bool,
    rows: Rc<dyn Fn(TimeRange) -> Rc<dyn Rows>>,
}

impl Table {
    pub fn new(
        id: &'static str,
        title: &str,
        headings: &[Heading],
        rows: impl Rows + 'static,
    ) -> Self {
        let rows: Rc<dyn Rows> = Rc::new(rows);
        Self { follows_range: false, ..Self::by_range(id, title, headings, move |_| rows.clone()) }
    }

    /// A table that is worked out again for each selected range, or for [`TimeRange::ALL`].
    pub fn by_range(
        id: &'static str,
        title: &str,
        headings: &[Heading],
        rows: impl Fn(TimeRange) -> Rc<dyn Rows> + 'static,
    ) -> Self {
        Self {
            id,
            title: title.to_owned(),
            about: String::new(),
            headings: headings.to_vec(),
            bars: None,
            name_columns: 1,
            is_ranking: false,
            is_listing: false,
            follows_range: true,
            rows: Rc::new(rows),
        }
    }

    pub fn about(self, sentence: impl Into<String>) -> Self {
        Self { about: sentence.into(), ..self }
    }

    pub fn bars(self, column_id: &str) -> Self {
        Self { bars: self.headings.iter().position(|heading| heading.0 == column_id), ..self }
    }

    pub fn rows(&self, range: Option<TimeRange>) -> Rc<dyn Rows> {
        (self.rows)(range.unwrap_or(TimeRange::ALL))
    }

    /// Sorts by one column descending, then by the `ties` columns ascending.
    pub fn rank(mut rows: Vec<Vec<Cell>>, column: usize, ties: &[usize]) -> Vec<Vec<Cell>> {
        rows.sort_by(|left, right| {
            let by_figure = right[column].compare(&left[column]);
            ties.iter()
                .fold(by_figure, |order, &tie| order.then_with(|| left[tie].compare(&right[tie])))
        });
        rows
    }
}
