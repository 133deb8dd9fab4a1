//! Plans whatever a user brings: traces, and saved reports that carry traces.

use super::plan::plan_up_to;
use super::{Planned, Rejected, plan, saved};
use crate::base::options::Options;
use crate::base::{ErrorKind, Refusal};
use crate::input::{Bundle, Source, Spool};

#[derive(Default)]
pub struct Intake {
    /// The search of a bundle ends once it has found more traces than this.
    pub max_traces: Option<usize>,
    pub traces: Vec<Planned>,
    /// Each saved report's view, and its traces.
    pub reports: Vec<(saved::LinkPairs, Vec<Planned>)>,
    /// Binaries that came with no trace. Those that came with traces belong to their jobs.
    pub symbols: Vec<Source>,
}

impl Intake {
    /// For those who take their view from options, and not from a report.
    pub fn into_traces(self) -> impl Iterator<Item = Planned> {
        let saved = self.reports.into_iter().flat_map(|(_, traces)| traces);
        let mut all: Vec<Planned> = self.traces.into_iter().chain(saved).collect();
        if let Some(binary) = self.symbols.first().filter(|_| all.is_empty()) {
            let cause = "it is a program or a debug file, and no trace";
            let refusal = Refusal::of(ErrorKind::Unrecognised, cause)
                .with_remedy("Give it beside a trace, for symbols");
            all.push(Err(Rejected { name: binary.name.clone(), refusal }));
        }
        give(&self.symbols, &mut all);
        all.into_iter()
    }

    pub fn add(&mut self, mut bundle: Bundle, options: &Options, spool: Spool) {
        if bundle.name.is_none() {
            bundle.sources.retain(|source| {
                match saved::open(source, spool) {
                    Ok(None) => return true,
                    Ok(Some(saved)) => {
                        let traces = saved.bundles.into_iter().flat_map(|(bundle, names)| {
                            let (mut traces, _) = plan(bundle, options, spool);
                            give(&names, &mut traces);
                            traces
                        });
                        self.reports.push((saved.link, traces.collect()));
                    }
                    Err(refusal) => {
                        self.traces.push(Err(Rejected { name: source.name.clone(), refusal }))
                    }
                }
                false
            });
        }
        let max_traces = self.max_traces.unwrap_or(usize::MAX);
        let (traces, symbols) = plan_up_to(max_traces, bundle, options, spool);
        self.symbols.extend(symbols);
        self.traces.extend(traces);
    }
}

fn give(symbols: &[Source], traces: &mut [Planned]) {
    traces.iter_mut().flatten().for_each(|job| job.symbols.extend_from_slice(symbols));
}
