//! Finds where a process ran `exec`, which takes its whole heap with no free.

use super::Process;
use super::sites::Sites;
use crate::base::TimeRange;
use crate::model::Ledger;
use rustc_hash::FxHashSet;

/// For each process, when it last became another program. The state dump says so; failing that, a
/// new name does, if nothing of the old program is seen after it. A program may also rename itself.
pub fn last_execs(processes: &[Process], sites: &Sites, ledger: &Ledger) -> Vec<Option<i64>> {
    let dumped = |process: &Process| sites.last_exec(process.pid);
    let renamed = |process: &Process| process.renamed_at.filter(|_| dumped(process).is_none());
    let mut renames: Vec<Option<i64>> = processes.iter().map(renamed).collect();
    if renames.iter().any(Option::is_some) {
        forget_mere_renames(&mut renames, ledger);
    }
    processes.iter().zip(renames).map(|(process, at)| dumped(process).unwrap_or(at)).collect()
}

/// The program lives on if it frees an earlier block, or allocates from an earlier address.
fn forget_mere_renames(renames: &mut [Option<i64>], ledger: &Ledger) {
    let mut earlier_sites = FxHashSet::default();
    let first_after = |begin| ledger.events_in(TimeRange { begin, ..TimeRange::ALL }).start;
    let firsts: Vec<Option<usize>> = renames.iter().map(|at| at.map(first_after)).collect();
    ledger.visit_lives(0..ledger.event_count(), |life| {
        let Some(first) = firsts[life.owner as usize] else { return };
        let lives_on = if life.born < first {
            earlier_sites.insert((life.owner, life.site));
            (first..ledger.event_count()).contains(&life.freed)
        } else {
            life.site != 0 && earlier_sites.contains(&(life.owner, life.site))
        };
        if lives_on {
            renames[life.owner as usize] = None;
        }
    });
}
