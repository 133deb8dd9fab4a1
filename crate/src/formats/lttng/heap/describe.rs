//! The heap's totals, panels and table of processes.

use super::unfreed::{NAME, PID, Unfreed};
use super::{Heap, Process};
use crate::base::{Log, Position, Result, Unit, counted, row, shorten, sorted_by};
use crate::model::{Account, Heading, Ledger, Panel, Role, Series, Table, Total, Trace};
use std::rc::Rc;

const MIN_GROWTH_BYTES: f64 = 65_536.0;

impl Heap {
    /// False if there were no heap events.
    pub fn describe(self, trace: &mut Trace, log: &mut Log) -> Result<bool> {
        if self.processes.is_empty() {
            return Ok(false);
        }
        let label = |process: &Process| format!("{} ({})", process.name(), process.pid).into();
        let labels: Vec<Rc<str>> = self.processes.iter().map(label).collect();
        let ledger = Rc::new(self.ledger.finish("Process", &labels)?);
        let advice = self.losses.words().map(|words| {
            format!("That need not be real: {words}, and lost frees look like growth.")
        });
        trace.panels.extend(panels(&ledger, &self.processes, advice));
        trace.tables.push(process_table(&ledger, &self.processes));

        let unfreed = Rc::new(Unfreed::new(ledger.clone(), self.processes, self.callers));
        trace.totals.extend(totals(&ledger.total, unfreed.suspect_bytes(), self.failed_allocs));
        trace.findings.extend(unfreed.findings(&self.losses, log));
        trace.tables.extend(unfreed.tables());
        if ledger.total.replaced > 0 {
            let allocations = counted(ledger.total.replaced, "allocation");
            let message =
                format!("{allocations} gave a pointer that was still live, so its free was missed");
            log.warn("missed free", Position::Trace, message);
        }
        trace.notes.push(
            "Heap sizes are those asked for, without the allocator's overhead. Frees of unknown blocks are normal: \
             the wrapper records neither aligned_alloc nor what came before tracing began."
                .to_owned(),
        );
        if self.lacks_pids {
            trace.notes.push(
                "The heap events carry no process id, so each thread id that they have stands for a process. \
                 Record with `lttng add-context -u -t vpid -t vtid -t procname` to tell processes apart."
                    .to_owned(),
            );
        }
        trace.events = Some(ledger.clone());
        trace.ledger = Some(ledger);
        Ok(true)
    }
}

fn totals(total: &Account, suspect_bytes: i64, failed_allocs: i64) -> [Total; 10] {
    use Unit::{Bytes, Count, Time};
    let peak_time =
        total.bytes.peak(0..total.bytes.len()).map_or(0, |event| total.bytes.time(event));
    [
        Total::new("heap_peak_bytes", "Heap peak", Bytes, total.peak_bytes)
            .key(format!("at {}", Time.format(peak_time as f64))),
        Total::new("heap_unfreed_bytes", "Heap not freed", Bytes, total.live_bytes)
            .key(counted(total.live_blocks, "block")),
        Total::new("heap_unfreed_blocks", "Blocks not freed", Count, total.live_blocks),
        Total::new("heap_suspect_bytes", "In suspect groups", Bytes, suspect_bytes),
        Total::new("heap_allocated_bytes", "Allocated in all", Bytes, total.allocated_bytes)
            .key(counted(total.allocs, "allocation")),
        Total::new("heap_allocs", "Allocations", Count, total.allocs),
        Total::new("heap_frees", "Frees", Count, total.frees),
        Total::new("heap_failed_allocs", "Failed allocations", Count, failed_allocs),
        Total::new("heap_unknown_frees", "Frees of unknown blocks", Count, total.unmatched_frees),
        Total::new("heap_missed_frees", "Missed frees", Count, total.replaced),
    ]
}

fn panels(ledger: &Ledger, processes: &[Process], advice: Option<String>) -> [Panel; 2] {
    let (mut bytes, mut blocks) = (Vec::new(), Vec::new());
    let has_total = processes.len() > 1;
    if has_total {
        let total = |prefix, subject: &str, unit, points| Series {
            subject: subject.to_owned(),
            is_total: true,
            ..Series::new(prefix, "total", unit, points)
        };
        bytes.push(total(
            "heap",
            "The heap of all processes",
            Unit::Bytes,
            ledger.total.bytes.clone(),
        ));
        blocks.push(total(
            "heap_blocks",
            "The number of live blocks",
            Unit::Count,
            ledger.total.blocks.clone(),
        ));
    }
    let owners = ledger.accounts.iter().zip(processes).collect();
    for (account, process) in
        sorted_by(owners, |(account, _): &(&Account, &Process)| [-account.peak_bytes, 0, 0])
    {
        let series = |prefix: &str, subject: &str, unit, points| Series {
            subject: format!("{subject} {}", shorten(&account.name, 60)),
            parent: has_total.then(|| format!("{prefix}/total")),
            cause: Some(account.name.to_string()),
            pid: Some(process.pid),
            match_key: Some(format!("{prefix}/{}", process.name())),
            ..Series::new(prefix, &account.name, unit, points)
        };
        let count = series(
            "heap_blocks",
            "The number of live blocks in",
            Unit::Count,
            account.blocks.clone(),
        );
        bytes.push(Series {
            role: Role::Rising { least: MIN_GROWTH_BYTES },
            companion: Some((count.id.clone(), "block")),
            advice: advice.clone(),
            is_doubtful: advice.is_some(),
            ..series("heap", "The heap of", Unit::Bytes, account.bytes.clone())
        });
        blocks.push(count);
    }
    [
        Panel::new("heap", "Live heap", Unit::Bytes, bytes),
        Panel::new("heap_blocks", "Live blocks", Unit::Count, blocks),
    ]
}

fn process_table(ledger: &Ledger, processes: &[Process]) -> Table {
    let headings = [
        NAME,
        PID,
        Heading("allocs", "Allocations", Unit::Count),
        Heading("frees", "Frees", Unit::Count),
        Heading("allocated_bytes", "Allocated", Unit::Bytes),
        Heading("peak_bytes", "Peak", Unit::Bytes),
        Heading("unfreed_bytes", "Not freed", Unit::Bytes),
        Heading("unfreed_blocks", "Blocks not freed", Unit::Count),
    ];
    let rows = processes.iter().zip(&ledger.accounts).map(|(process, account)| {
        let Account { allocs, frees, allocated_bytes, peak_bytes, live_bytes, live_blocks, .. } =
            *account;
        row![
            process.name(),
            process.pid,
            allocs,
            frees,
            allocated_bytes,
            peak_bytes,
            live_bytes,
            live_blocks
        ]
    });
    Table::new(
        "heap_processes",
        "Heap by process",
        &headings,
        Table::rank(rows.collect(), 6, &[0, 1]),
    )
}
