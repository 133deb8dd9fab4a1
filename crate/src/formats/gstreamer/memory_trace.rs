//! The series, totals and tables of a memory tracer file.

use super::shares::Shares;
use crate::base::{Clock, Log, Position, TimeRange, Unit, counted, row};
use crate::model::metrics::{MIN_PAIRED_BYTES, MIN_PAIRED_COUNT};
use crate::model::{
    Account, Allocations, Block, BlockGroup, Events, Family, Heading, Ledger, Metric, OwnedGroups,
    Owner, RankedGroups, RecordingBuilder, Sampling, Series, Subject, Table, Teardown, Total,
};
use std::rc::Rc;

const LIVE_MEMORY: Family = Family::primary("memory", "Live memory");
const LIVE_BUFFERS: Family = Family::primary("buffers", "Live buffers");
const LIVE_SIZES_TABLE: &str = "live_sizes";

const TYPE: Heading = Heading("type", "Type", Unit::Text);
const BLOCKS: Heading = Heading("count", "Blocks", Unit::Count);
const BYTES: Heading = Heading("bytes", "Total", Unit::Bytes);

pub fn describe(ledger: Ledger, shares: &Shares, origin: i64, log: &mut Log) -> RecordingBuilder {
    let total = &ledger.total;
    let peak_event = total.bytes.peak(0..total.bytes.len()).filter(|_| total.peak_bytes > 0);
    let peak_time = peak_event.map_or(0, |event| total.bytes.time(event));
    let until_peak = peak_event.map_or(0, |event| event + 1);
    let at_peak = groups(ledger.survivors(0..until_peak, until_peak));
    let pinned_bytes = shares.pinned_bytes(&ledger);
    let last_event = ledger.times().last().unwrap_or(0);
    let last_share = shares.span.map_or(0, |(_, last)| last - origin);
    warn_of_unpaired_rows(total, log);

    let mut recording = RecordingBuilder::default();
    recording.set_time(Clock::Shared(super::CLOCK, origin), Some(last_event.max(last_share)));
    recording.completeness().starts_mid_run = total.unmatched_frees > 0;
    recording.completeness().lacks_records = total.replaced > 0;
    recording.add_series(series(&ledger));
    recording.add_totals(totals(total, shares, peak_time, pinned_bytes));
    recording.add_tables([type_table(&ledger)]);
    let live = ledger.live_by_size();
    recording.add_tables(live_tables(&ledger, live, ["live", LIVE_SIZES_TABLE], "Live at the end"));
    let peak_ids = ["at_peak", "at_peak_sizes"];
    recording.add_tables(live_tables(&ledger, &at_peak, peak_ids, "Live at the peak"));
    recording.note(
        "Sizes are capacities, with padding. Shares own nothing and are not counted. The total is \
         neither RSS nor VRAM, and a buffer pool keeps its idle memories live.",
    );
    recording.set_allocations(allocations(ledger, last_event, pinned_bytes));
    recording
}

fn allocations(ledger: Ledger, last_event: i64, pinned_bytes: i64) -> Allocations {
    let owners = ledger.accounts.iter().map(|account| Owner {
        replaced_at: None,
        name: account.name.clone(),
        pid: None,
        life: TimeRange { begin: 0, end: last_event },
        series: format!("{}/{}", LIVE_MEMORY.id, account.name),
    });
    let pinned = Unit::Bytes.format(pinned_bytes as f64);
    let teardown = Teardown {
        whole: "the pipeline",
        caveat: "the file was written mid-run by the write-log signal",
        remark: (pinned_bytes > 0).then(|| format!("Live shares pin {pinned} of what is left.")),
        table: LIVE_SIZES_TABLE,
    };
    let owners = owners.collect();
    let (ledger, teardown) = (Rc::new(ledger), Some(teardown));
    Allocations { ledger, owners, teardown, callers: Vec::new(), failed: None }
}

/// Blocks by type and size.
type Groups = [((u32, i64), BlockGroup)];

fn groups(blocks: impl Iterator<Item = Block>) -> OwnedGroups {
    BlockGroup::by(blocks, |block| (block.owner, block.size)).into()
}

fn by_type(groups: &Groups) -> impl Iterator<Item = &Groups> {
    groups.chunk_by(|((left, _), _), ((right, _), _)| left == right)
}

fn warn_of_unpaired_rows(total: &Account, log: &mut Log) {
    if total.unmatched_frees > 0 {
        let (frees, bytes) = (
            counted(total.unmatched_frees, "free"),
            Unit::Bytes.format(total.unmatched_bytes as f64),
        );
        let message = format!(
            "{frees} ({bytes}) had no alloc, as when a file starts mid-run; the levels understate the truth"
        );
        log.warn("unmatched free", Position::Trace, message);
    }
    if total.replaced > 0 {
        let allocs = counted(total.replaced, "alloc");
        log.warn(
            "replaced alloc",
            Position::Trace,
            format!("{allocs} reused a pointer that was still live, replacing its block"),
        );
    }
}

fn totals(total: &Account, shares: &Shares, peak_time: i64, pinned_bytes: i64) -> Vec<Total> {
    use Unit::{Bytes, Count, Time};
    vec![
        Total::new("peak_bytes", "Peak", Bytes, total.peak_bytes)
            .key(format!("at {}", Time.format(peak_time as f64))),
        Total::new("peak_time_ns", "Peak reached at", Time, peak_time),
        Total::new("peak_buffers", "Most buffers", Count, total.peak_blocks),
        Total::new("end_bytes", "Live at the end", Bytes, total.live_bytes)
            .key(counted(total.live_blocks, "buffer")),
        Total::new("end_buffers", "Buffers at the end", Count, total.live_blocks),
        Total::new("allocated_bytes", "Allocated in all", Bytes, total.allocated_bytes)
            .key(counted(total.allocs, "alloc")),
        Total::new("allocs", "Allocs", Count, total.allocs),
        Total::new("frees", "Frees", Count, total.frees),
        Total::new("shares", "Shares created", Count, shares.created),
        Total::new("end_shares", "Shares at the end", Count, shares.live_parents().count()),
        Total::new("pinned_bytes", "Pinned by shares", Bytes, pinned_bytes),
        Total::new("unmatched_frees", "Frees with no alloc", Count, total.unmatched_frees),
        Total::new("unmatched_free_bytes", "Freed with no alloc", Bytes, total.unmatched_bytes),
        Total::new("replaced_allocs", "Allocs of a live pointer", Count, total.replaced),
    ]
}

/// The bytes of the total and of each type, highest first, and then their counts.
fn series(ledger: &Ledger) -> Vec<Series> {
    let memory = Metric::new(LIVE_MEMORY, "Live {subject}", Unit::Bytes, Sampling::Held)
        .harmful_above(MIN_PAIRED_BYTES);
    let buffers =
        Metric::new(LIVE_BUFFERS, "The number of {subject} buffers", Unit::Count, Sampling::Held)
            .harmful_above(MIN_PAIRED_COUNT);
    let Account { bytes, blocks, .. } = &ledger.total;
    let mut sizes = vec![Series::total(memory.clone(), "Total live memory", bytes.clone())];
    let mut counts =
        vec![Series::total(buffers.clone(), "The number of live buffers", blocks.clone())];

    let mut accounts: Vec<&Account> = ledger.accounts.iter().collect();
    accounts.sort_by_key(|account| (-account.peak_bytes, account.name.clone()));
    for Account { name, bytes, blocks, .. } in accounts {
        let memory_type = Rc::new(Subject::named(name));
        for (all, metric, points) in [(&mut sizes, &memory, bytes), (&mut counts, &buffers, blocks)]
        {
            let part = Series::of(&memory_type, metric.clone(), points.clone());
            all.push(Series { parent: Some(all[0].id.clone()), ..part });
        }
    }
    for (size, count) in sizes.iter_mut().zip(&counts) {
        size.count = Some((count.id.clone(), "buffer"));
    }
    [sizes, counts].concat()
}

fn type_table(ledger: &Ledger) -> Table {
    let headings = [
        TYPE,
        Heading("allocs", "Allocs", Unit::Count),
        Heading("frees", "Frees", Unit::Count),
        Heading("allocated_bytes", "Allocated", Unit::Bytes),
        Heading("peak_bytes", "Peak", Unit::Bytes),
        Heading("peak_buffers", "Most buffers", Unit::Count),
        Heading("end_bytes", "Live at the end", Unit::Bytes),
        Heading("end_buffers", "Buffers at the end", Unit::Count),
    ];
    let rows = ledger.accounts.iter().map(|each| {
        let Account {
            allocs,
            frees,
            allocated_bytes,
            peak_bytes,
            peak_blocks,
            live_bytes,
            live_blocks,
            ..
        } = *each;
        row![
            each.name.clone(),
            allocs,
            frees,
            allocated_bytes,
            peak_bytes,
            peak_blocks,
            live_bytes,
            live_blocks
        ]
    });
    Table::new("types", "Memory types", &headings, Table::rank(rows.collect(), 4, &[0]))
}

fn live_tables(
    ledger: &Ledger,
    groups: &OwnedGroups,
    ids: [&'static str; 2],
    title: &str,
) -> [Table; 2] {
    let name = |owner: u32| ledger.accounts[owner as usize].name.clone();
    let types = by_type(groups).map(|sizes| {
        let sum = |figure: fn(&BlockGroup) -> i64| {
            sizes.iter().map(|(_, group)| figure(group)).sum::<i64>()
        };
        row![name(sizes[0].0.0), sum(|group| group.count), sum(|group| group.bytes)]
    });
    let names: Vec<_> = ledger.accounts.iter().map(|account| account.name.clone()).collect();
    let cell = move |(owner, size): (u32, i64), group: &BlockGroup, column: usize| match column {
        0 => names[owner as usize].clone().into(),
        _ => [size, group.count, group.bytes, group.first_born, group.last_born][column - 1].into(),
    };
    let sizes = RankedGroups::new(groups.clone(), |it| &ledger.accounts[it as usize].name, cell);
    let size_headings = [
        TYPE,
        Heading("size", "Size", Unit::Bytes),
        BLOCKS,
        BYTES,
        Heading("first_ns", "First alloc", Unit::Time),
        Heading("last_ns", "Last alloc", Unit::Time),
    ];
    [
        Table::new(ids[0], title, &[TYPE, BLOCKS, BYTES], Table::rank(types.collect(), 2, &[0])),
        Table::new(ids[1], &format!("{title}, by size"), &size_headings, sizes)
            .about("Rows name no element, so size is the clue to the owner: a 320x240 I420 frame is 115,200 bytes plus padding."),
    ]
}
