//! One metric of one subject, over time.

use super::{Harm, Metric};
use crate::store::Points;
use std::rc::Rc;

/// Who is measured: a process, a thread, a device, an element, a type or a container.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// Released, as a part of series ids.
    pub id: String,
    /// For people: `Renderer: Inbox (8818)`.
    pub name: String,
    /// Stands for it in another run, where its pid differs. `None` if the id does.
    pub key: Option<String>,
    pub pid: Option<i64>,
    /// It is a part of the tracer, and grows with the trace itself.
    pub is_tracer: bool,
}

impl Subject {
    pub fn named(name: &str) -> Self {
        let (id, name) = (name.to_owned(), name.to_owned());
        Self { id, name, key: None, pid: None, is_tracer: false }
    }

    /// A process or thread: `name (pid)`, which its name alone stands for in another run.
    pub fn process(name: &str, pid: i64) -> Self {
        let titled = Self::named(&format!("{name} ({pid})"));
        Self { key: Some(name.to_owned()), pid: Some(pid), ..titled }
    }
}

#[derive(Clone)]
pub struct Series {
    /// The key in the JSON report: `family/metric/subject`, less the parts that it lacks.
    pub id: String,
    /// Pairs it with the same series of another run, where the id would not.
    pub match_key: Option<String>,
    pub metric: Metric,
    pub subject: Option<Rc<Subject>>,
    pub points: Points,
    /// Ascending indexes of the points that follow missing samples.
    pub gaps: Vec<usize>,
    /// The samples that can be compared with each other, where not all can.
    pub comparable: Option<Points>,
    /// Where its last level stops holding, if before the end of the recording.
    pub ends_at: Option<i64>,
    /// The id of the series that this one is a part or a limit of.
    pub parent: Option<String>,
    /// It sums or averages the other series of its family.
    pub is_total: bool,
    /// Series that rise for one reason share this. By default it is the subject.
    pub cause: Option<String>,
    /// The id of the series that counts what this one weighs, and the noun for one of those.
    pub count: Option<(String, &'static str)>,
    /// What the producer knows of where to look, should the series grow: a sentence.
    pub hint: Option<String>,
}

impl Series {
    /// One of the whole run, or of its only subject.
    pub fn new(metric: Metric, points: Points) -> Self {
        Self {
            id: format!("{}/{}", metric.family.id_parts().0, metric.id),
            match_key: None,
            metric,
            subject: None,
            points,
            gaps: Vec::new(),
            comparable: None,
            ends_at: None,
            parent: None,
            is_total: false,
            cause: None,
            count: None,
            hint: None,
        }
    }

    pub fn of(subject: &Rc<Subject>, metric: Metric, points: Points) -> Self {
        let id_with = |subject: &str| {
            let (family, _) = metric.family.id_parts();
            match &*metric.id {
                id if metric.family.is_per_subject => format!("{family}.{subject}/{id}"),
                "" => format!("{family}/{subject}"),
                id if subject.is_empty() => format!("{family}/{id}"),
                id => format!("{family}/{id}/{subject}"),
            }
        };
        Self {
            id: id_with(&subject.id),
            match_key: subject.key.as_deref().map(id_with),
            subject: Some(subject.clone()),
            cause: Some(subject.name.clone()),
            ..Self::new(metric, points)
        }
    }

    /// The sum over a metric's subjects.
    pub fn total(metric: Metric, phrase: &'static str, points: Points) -> Self {
        Self { is_total: true, ..Self::new(metric.named("total").phrased(phrase), points) }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// How it is judged. A tracer always grows, so it never is.
    pub fn harm(&self) -> Harm {
        match &self.subject {
            Some(subject) if subject.is_tracer => Harm::None,
            _ => self.metric.harm,
        }
    }

    pub fn pid(&self) -> Option<i64> {
        self.subject.as_ref()?.pid
    }

    /// The least and the greatest value, or zeros if it has no points.
    pub fn extremes(&self) -> (f64, f64) {
        self.points.extremes(0..self.points.len()).unwrap_or_default()
    }

    pub fn moves(&self) -> bool {
        let (min, max) = self.extremes();
        min < max
    }
}
