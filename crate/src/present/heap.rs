//! The totals and tables of a heap whose allocations are paired with their frees.

use crate::analysis::leaks::{Leak, Leaks, MIN_SUSPECT_BLOCKS};
use crate::base::{Cell, TimeRange, Unit, counted, row};
use crate::model::{
    Account, Allocations, Block, BlockGroup, Heading, OwnedGroups, OwnerKey, RankedGroups,
    Recording, Rows, Table, Total,
};
use std::rc::Rc;

pub const UNFREED_TABLE: &str = "heap_unfreed";

const NAME: Heading = Heading("name", "Process", Unit::Text);
const PID: Heading = Heading("pid", "PID", Unit::Id);
const BLOCKS: Heading = Heading("blocks", "Blocks", Unit::Count);
const BYTES: Heading = Heading("bytes", "Total", Unit::Bytes);
/// In both rankings: the size, or the caller.
const KEY_COLUMN: usize = 2;

fn heap_of(recording: &Recording) -> Option<&Rc<Allocations>> {
    recording.allocations.as_ref().filter(|allocations| allocations.teardown.is_none())
}

pub fn totals(recording: &Recording, leaks: &Leaks) -> Vec<Total> {
    use Unit::{Bytes, Count, Time};
    let Some(heap) = heap_of(recording) else { return Vec::new() };
    let total = &heap.ledger.total;
    let peak = total.bytes.peak(0..total.bytes.len());
    let peak_time = peak.map_or(0, |event| total.bytes.time(event));
    let suspect_bytes: i64 = leaks.of_blocks.iter().map(Leak::bytes).sum();
    vec![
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
        Total::new("heap_failed_allocs", "Failed allocations", Count, heap.failed),
        Total::new("heap_unknown_frees", "Frees of unknown blocks", Count, total.unmatched_frees),
        Total::new("heap_missed_frees", "Missed frees", Count, total.replaced),
    ]
}

pub fn tables(recording: &Recording, leaks: &Rc<Leaks>) -> Vec<Table> {
    let Some(heap) = heap_of(recording) else { return Vec::new() };
    let mut rankings = vec![by_size(heap.clone(), leaks.clone())];
    rankings.extend((!heap.callers.is_empty()).then(|| by_caller(heap.clone())));
    rankings.iter_mut().for_each(|table| table.is_ranking = true);
    [by_process(heap)].into_iter().chain(rankings).collect()
}

fn by_process(heap: &Allocations) -> Table {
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
    let rows = heap.owners.iter().zip(&heap.ledger.accounts).map(|(owner, account)| {
        let Account { allocs, frees, allocated_bytes, peak_bytes, .. } = *account;
        let (name, bytes, blocks) = (owner.name.clone(), account.live_bytes, account.live_blocks);
        row![name, owner.pid, allocs, frees, allocated_bytes, peak_bytes, bytes, blocks]
    });
    let rows = Table::rank(rows.collect(), 6, &[0, 1]);
    Table::new("heap_processes", "Heap by process", &headings, rows)
}

fn by_size(heap: Rc<Allocations>, leaks: Rc<Leaks>) -> Table {
    let size = Heading("size_bytes", "Size", Unit::Bytes);
    let headings = [NAME, PID, size, BLOCKS, BYTES, Heading("suspect", "Suspect", Unit::Text)];
    let rows = move |range| {
        let leaks = leaks.clone();
        let cell = move |(owner, size), column| match column {
            KEY_COLUMN => Cell::worded(size, Unit::Bytes.format_exact(size)),
            _ => leaks.is_suspect(owner, size).into(),
        };
        let groups = match range {
            TimeRange::ALL => heap.ledger.live_by_size().clone(),
            _ => BlockGroup::by(survivors(&heap, range), |it| (it.owner, it.size)).into(),
        };
        ranked(&heap, groups, cell)
    };
    Table::by_range(UNFREED_TABLE, "Not freed, by size", &headings, rows).about(format!(
        "A size is suspect if most of its blocks belong to a pile: {MIN_SUSPECT_BLOCKS} or more \
         that kept being allocated, and outlived all others like them."
    ))
}

fn by_caller(heap: Rc<Allocations>) -> Table {
    let headings = [NAME, PID, Heading("ip", "Called from", Unit::Text), BLOCKS, BYTES];
    let rows = move |range| {
        let located = survivors(&heap, range).filter(|block| block.site > 0);
        let key = |block: &Block| (block.owner, heap.callers[block.site as usize - 1] as i64);
        ranked(&heap, BlockGroup::by(located, key).into(), |(_, ip), _| format!("{ip:#x}").into())
    };
    Table::by_range("heap_callers", "Not freed, by caller", &headings, rows)
        .about("The address that called the allocator, in its process.")
}

/// Blocks allocated in `range` and still live at its end.
fn survivors(heap: &Allocations, range: TimeRange) -> impl Iterator<Item = Block> {
    let events = heap.ledger.events_in(range);
    heap.ledger.survivors(events.clone(), events.end)
}

/// `own_cell` fills the key's column, and any after the total.
fn ranked(
    heap: &Rc<Allocations>,
    groups: OwnedGroups,
    own_cell: impl Fn(OwnerKey, usize) -> Cell + 'static,
) -> Rc<dyn Rows> {
    let shared = heap.clone();
    let cell = move |key: OwnerKey, group: &BlockGroup, column| match column {
        0 => shared.owners[key.0 as usize].name.clone().into(),
        1 => shared.owners[key.0 as usize].pid.into(),
        3 => group.count.into(),
        4 => group.bytes.into(),
        _ => own_cell(key, column),
    };
    let by_name = |owner: u32| (&heap.owners[owner as usize].name, heap.owners[owner as usize].pid);
    Rc::new(RankedGroups::new(groups, by_name, cell).without_empty())
}
