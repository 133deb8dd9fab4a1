//! States the heap's allocations, and the series of each process.

use super::Heap;
use crate::base::{Log, Position, Result, TimeRange, counted, sorted_by};
use crate::model::metrics::{HEAP_BLOCKS, HEAP_IN_USE};
use crate::model::{Allocations, Harm, Ledger, Owner, RecordingBuilder, Series, Subject};
use std::rc::Rc;

const SIZES_NOTE: &str = "Heap sizes are those asked for, without the allocator's overhead. Frees \
    of unknown blocks are normal: the wrapper records neither aligned_alloc nor what came before \
    tracing began.";
const NO_PIDS_NOTE: &str = "The heap events carry no process id, so each thread id that they have \
    stands for a process. Record with `lttng add-context -u -t vpid -t vtid -t procname` to tell \
    processes apart.";

impl Heap {
    /// False if there were no heap events.
    pub fn describe(self, recording: &mut RecordingBuilder, log: &mut Log) -> Result<bool> {
        if self.processes.is_empty() {
            return Ok(false);
        }
        let subjects = self.processes.iter().map(|it| Subject::process(&it.name(), it.pid));
        let subjects: Vec<Rc<Subject>> = subjects.map(Rc::new).collect();
        let titles: Vec<Rc<str>> = subjects.iter().map(|it| it.name.as_str().into()).collect();
        let ledger = Rc::new(self.ledger.finish("Process", &titles)?);
        if ledger.total.replaced > 0 {
            let allocations = counted(ledger.total.replaced, "allocation");
            let message =
                format!("{allocations} gave a pointer that was still live, so its free was missed");
            log.warn("missed free", Position::Trace, message);
        }

        let series_ids = add_series(&ledger, &subjects, recording);
        let owners = self.processes.iter().zip(series_ids).map(|(process, series)| Owner {
            name: process.name(),
            pid: Some(process.pid),
            life: TimeRange { begin: process.first_time, end: process.last_time },
            series,
        });
        recording.set_allocations(Allocations {
            ledger,
            owners: owners.collect(),
            teardown: None,
            callers: self.callers,
            failed: self.failed_allocs,
        });
        recording.completeness().losses = self.losses;
        recording.note(SIZES_NOTE);
        if self.lacks_pids {
            recording.note(NO_PIDS_NOTE);
        }
        Ok(true)
    }
}

/// The highest peak first. Gives the id of each owner's series of bytes.
fn add_series(
    ledger: &Ledger,
    subjects: &[Rc<Subject>],
    recording: &mut RecordingBuilder,
) -> Vec<String> {
    let (mut bytes, mut blocks) = (Vec::new(), Vec::new());
    if subjects.len() > 1 {
        let (total, unjudged) = (&ledger.total, HEAP_IN_USE.harmful(Harm::None));
        bytes.push(Series::total(unjudged, "The heap of all processes", total.bytes.clone()));
        blocks.push(Series::total(HEAP_BLOCKS, "The number of live blocks", total.blocks.clone()));
    }
    let [all_bytes, all_blocks] = [&bytes, &blocks].map(|it| it.first().map(|all| all.id.clone()));

    let mut ids = vec![String::new(); subjects.len()];
    let by_peak = |&owner: &usize| [-ledger.accounts[owner].peak_bytes, 0, 0];
    for owner in sorted_by((0..subjects.len()).collect(), by_peak) {
        let (subject, account) = (&subjects[owner], &ledger.accounts[owner]);
        let count = Series {
            parent: all_blocks.clone(),
            ..Series::of(subject, HEAP_BLOCKS, account.blocks.clone())
        };
        let size = Series {
            parent: all_bytes.clone(),
            count: Some((count.id.clone(), "block")),
            ..Series::of(subject, HEAP_IN_USE, account.bytes.clone())
        };
        ids[owner].clone_from(&size.id);
        bytes.push(size);
        blocks.push(count);
    }
    recording.add_series(bytes.into_iter().chain(blocks));
    ids
}
