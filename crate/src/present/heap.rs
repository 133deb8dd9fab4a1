//! The totals and tables of a heap whose allocations are paired with their frees.

use crate::analysis::leaks::{Leak, Leaks, MIN_SUSPECT_BLOCKS};
use crate::base::{Cell, TimeRange, Unit, counted, row};
use crate::model::{
    Account, Allocations, Block, BlockGroup, Heading, Recording, Rows, Table, Total,
};
use std::rc::Rc;

pub const UNFREED_TABLE: &str = "heap_unfreed";

const NAME: Heading = Heading("name", "Process", Unit::Text);
const PID: Heading = Heading("pid", "PID", Unit::Id);
const BLOCKS: Heading = Heading("blocks", "Blocks", Unit::Count);
const BYTES: Heading = Heading("bytes", "Total", Unit::Bytes);

/// Blocks by owner, and by size or by site.
type Groups = [((u32, i64), BlockGroup)];

fn heap_of(recording: &Recording) -> Option<&Rc<Allocations>> {
    recording.allocations.as_ref().filter(|allocations| allocations.teardown.is_none())
}

fn caller(allocations: &Allocations, site: u32) -> Option<String> {
    allocations.callers.get(site.checked_sub(1)? as usize).map(|address| format!("{address:#x}"))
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
        let cells = |(owner, size): (u32, i64), group: &BlockGroup| {
            let exact = Cell::worded(size, Unit::Bytes.format_exact(size));
            Some(row![exact, group.count, group.bytes, leaks.is_suspect(owner, size)])
        };
        if range == TimeRange::ALL {
            return ranked(&heap, heap.ledger.live_by_size(), cells);
        }
        ranked(&heap, &survivors(&heap, range, |block| block.size), cells)
    };
    Table::by_range(UNFREED_TABLE, "Not freed, by size", &headings, rows).about(format!(
        "A size is suspect if most of its blocks belong to a pile: {MIN_SUSPECT_BLOCKS} or more \
         that kept being allocated, and outlived all others like them."
    ))
}

fn by_caller(heap: Rc<Allocations>) -> Table {
    let headings = [NAME, PID, Heading("ip", "Called from", Unit::Text), BLOCKS, BYTES];
    let rows = move |range| {
        ranked(&heap, &survivors(&heap, range, |block| block.site.into()), |(_, site), group| {
            Some(row![caller(&heap, site as u32)?, group.count, group.bytes])
        })
    };
    Table::by_range("heap_callers", "Not freed, by caller", &headings, rows).about(
        "The address that called the allocator. Subtract its file's load address, and addr2line \
         gives the line.",
    )
}

/// Blocks allocated in `range` and still live at its end, by owner and by `key`.
fn survivors(heap: &Allocations, range: TimeRange, key: fn(&Block) -> i64) -> Box<Groups> {
    let events = heap.ledger.events_in(range);
    let blocks = heap.ledger.survivors(events.clone(), events.end);
    BlockGroup::by(blocks, |block| (block.owner, key(block))).into()
}

fn ranked(
    heap: &Allocations,
    groups: &Groups,
    cells: impl Fn((u32, i64), &BlockGroup) -> Option<Vec<Cell>>,
) -> Rc<dyn Rows> {
    let rows = groups.iter().filter(|(_, group)| group.bytes > 0).filter_map(|(key, group)| {
        let owner = &heap.owners[key.0 as usize];
        Some([row![owner.name.clone(), owner.pid], cells(*key, group)?].concat())
    });
    Rc::new(Table::rank(rows.collect(), 4, &[0, 1, 2]))
}
