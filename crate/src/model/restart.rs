//! The moment at which a process gives way to its successor.

use super::Subject;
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
