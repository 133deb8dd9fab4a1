//! Plans whatever a user brings: traces, and saved reports that carry traces.

use super::{Planned, Rejected, plan, saved};
use crate::input::{Bundle, Spool};

#[derive(Default)]
pub struct Intake {
    pub traces: Vec<Planned>,
    /// Each saved report's view, and its traces.
    pub reports: Vec<(saved::LinkPairs, Vec<Planned>)>,
}

impl Intake {
    /// For those who take their view from options, and not from a report.
    pub fn into_traces(self) -> impl Iterator<Item = Planned> {
        self.traces.into_iter().chain(self.reports.into_iter().flat_map(|(_, traces)| traces))
    }

    pub fn add(&mut self, mut bundle: Bundle, spool: Spool) {
        if bundle.name.is_none() {
            bundle.sources.retain(|source| {
                match saved::open(source, spool) {
                    Ok(None) => return true,
                    Ok(Some(saved)) => {
                        let traces =
                            saved.bundles.into_iter().flat_map(|bundle| plan(bundle, spool));
                        self.reports.push((saved.link, traces.collect()));
                    }
                    Err(refusal) => {
                        self.traces.push(Err(Rejected { name: source.name.clone(), refusal }))
                    }
                }
                false
            });
        }
        self.traces.extend(plan(bundle, spool));
    }
}
