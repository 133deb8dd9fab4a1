//! States the heap's allocations, and the series of each process.

use super::Heap;
use super::exec::last_execs;
use crate::base::{Log, Position, Result, TimeRange, counted, sorted_by};
use crate::model::metrics::{HEAP_BLOCKS, HEAP_IN_USE};
use crate::model::{
    Allocations, Harm, Ledger, Measures, Owner, Profile, RecordingBuilder, Series, Stacks, Subject,
    Weighing,
};
use std::rc::Rc;

const SIZES_NOTE: &str = "Heap sizes are those asked for, without the allocator's overhead. Frees \
    of unknown blocks are normal: the wrapper does not record what came before tracing began. Nor \
    does it record aligned_alloc or the aligned `new` of C++, so a leak of those is not seen.";
const NO_SITES_NOTE: &str = "To see which lines allocate, record with `lttng add-context -u -t ip` \
    and enable `lttng_ust_statedump:*`.";
const NO_MODULES_NOTE: &str = "Call sites are bare addresses, since the trace does not say where \
    modules were loaded. Also enable `lttng_ust_statedump:*` and `lttng_ust_lib:*`.";
const OPERATOR_NEW_NOTE: &str = "LTTng records only the direct caller of malloc, which for `new` \
    in C++ is the standard library. heaptrack records whole stacks.";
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
        let execs = last_execs(&self.processes, &self.sites, &ledger);
        let (callers, stacks) = self.sites.finish()?;
        let owners = self.processes.iter().zip(series_ids).zip(execs);
        let owners = owners.map(|((process, series), replaced_at)| Owner {
            name: process.name(),
            pid: Some(process.pid),
            life: TimeRange { begin: process.first_time, end: process.last_time },
            replaced_at,
            series,
        });
        recording.set_allocations(Allocations {
            ledger,
            owners: owners.collect(),
            teardown: None,
            callers,
            failed: Some(self.failed_allocs),
        });
        recording.completeness().losses = self.losses;
        recording.note(SIZES_NOTE);
        stacks
            .as_ref()
            .map_or(Some(NO_SITES_NOTE), note_on)
            .into_iter()
            .for_each(|note| recording.note(note));
        if let Some(stacks) = stacks {
            recording.set_profile(Profile::new(stacks, Weighing::Ledger, Measures::BLOCKS)?);
        }
        if self.lacks_pids {
            recording.note(NO_PIDS_NOTE);
        }
        Ok(true)
    }
}

fn note_on(stacks: &Stacks) -> Option<&'static str> {
    let is_cpp = |name: &str| name.starts_with("libstdc++") || name.starts_with("libc++");
    match stacks.modules() {
        [] => Some(NO_MODULES_NOTE),
        modules => modules.iter().any(|it| is_cpp(it.name())).then_some(OPERATOR_NEW_NOTE),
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
