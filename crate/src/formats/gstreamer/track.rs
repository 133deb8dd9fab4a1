//! One queue or pad.

use crate::base::shorten;
use crate::model::Subject;
use crate::store::{Column, Points};
use std::rc::Rc;

/// Its rows, in time order.
pub struct Track {
    pub name: Rc<str>,
    pub times: Rc<Column>,
    /// One for each field that is kept.
    pub fields: Vec<Rc<Column>>,
}

impl Track {
    pub fn points(&self, field: usize) -> Points {
        Points::integers(self.times.clone(), self.fields[field].clone())
    }

    /// The points of the rows that `keeps` accepts.
    pub fn points_where(&self, field: usize, keeps: &dyn Fn(usize) -> bool) -> Points {
        let kept = |column: &Column| -> Column {
            (0..column.len()).filter(|&row| keeps(row)).map(|row| column.get(row)).collect()
        };
        Points::integers(kept(&self.times), kept(&self.fields[field]))
    }

    pub fn extremes(&self, field: usize) -> (i64, i64) {
        self.fields[field].extremes(0..self.times.len()).unwrap_or_default()
    }

    pub fn subject(&self) -> Rc<Subject> {
        Rc::new(Subject::named(&self.name))
    }

    /// Short enough for a sentence.
    pub fn short_name(&self) -> String {
        shorten(&self.name, 60).into_owned()
    }
}
