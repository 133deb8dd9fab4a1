//! The moment at which a process gives way to its successor.

use super::{Series, Subject};
use std::rc::Rc;

/// The series of a process go on across its restarts, and are judged life by life.
#[derive(Clone, Debug)]
pub struct Restart {
    /// That of the new life's first sample.
    pub time: i64,
    /// Whose. `None` where it concerns every series.
    pub subject: Option<Rc<Subject>>,
    /// The file says that the old life was killed or crashed. Most files do not say.
    pub was_killed: bool,
}

impl Restart {
    pub fn concerns(&self, series: &Series) -> bool {
        let is_its =
            |subject: &Rc<Subject>| series.subject.as_ref().is_some_and(|own| own.id == subject.id);
        self.subject.as_ref().is_none_or(is_its)
    }
}
