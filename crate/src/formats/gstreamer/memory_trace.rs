//! The panels, totals, tables and findings of a memory tracer file.

use super::{MIN_GROWTH_BUFFERS, MIN_GROWTH_BYTES};
use crate::base::{Clock, Log, Position, TimeRange, Unit, counted, row, shorten};
use crate::model::{
    Account, Block, BlockGroup, Events, Finding, Heading, Ledger, Panel, Role, Series, Table,
    Total, Trace,
};
use crate::store::Column;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Some elements keep a small table or a few headers for the life of the process.
const RESIDUE: (i64, i64) = (4, 16_384);

const TYPE: Heading = Heading("type", "Type", Unit::Text);
const BLOCKS: Heading = Heading("count", "Blocks", Unit::Count);
const BYTES: Heading = Heading("bytes", "Total", Unit::Bytes);

pub struct Shares {
    created: i64,
    live: usize,
    live_parents: FxHashSet<u64>,
    last_time: i64,
}

impl Shares {
    pub fn replay([times, pointers, parents]: [Column; 3]) -> Self {
        let (mut live, mut created) = (FxHashMap::default(), 0);
        for (pointer, parent) in pointers.iter().zip(parents.iter()) {
            created += i64::from(parent != 0);
            let _ = if parent == 0 {
                live.remove(&pointer)
            } else {
                live.insert(pointer, parent as u64)
            };
        }
        Self {
            created,
            live: live.len(),
            live_parents: live.into_values().collect(),
            last_time: times.last().unwrap_or(0),
        }
    }
}

pub fn describe(ledger: Ledger, shares: &Shares, origin: i64, log: &mut Log) -> Trace {
    let ledger = Rc::new(ledger);
    let total = &ledger.total;
    let peak_event = total.bytes.peak(0..total.bytes.len());
    let peak_time =
        peak_event.filter(|_| total.peak_bytes > 0).map_or(0, |event| total.bytes.time(event));
    let until_peak = peak_event.filter(|_| total.peak_bytes > 0).map_or(0, |event| event + 1);
    let live = groups(ledger.live_at_end());
    let at_peak = groups(ledger.survivors(0..until_peak, until_peak));
    let is_pinned = |block: &Block| shares.live_parents.contains(&block.pointer);
    let pinned_bytes = if shares.live == 0 {
        0
    } else {
        ledger.live_at_end().filter(is_pinned).map(|block| block.size).sum()
    };
    warn_of_unpaired_rows(total, log);

    let mut tables = vec![type_table(&ledger)];
    tables.extend(live_tables(&ledger, &live, ["live", "live_sizes"], "Live at the end"));
    tables.extend(live_tables(&ledger, &at_peak, ["at_peak", "at_peak_sizes"], "Live at the peak"));
    Trace {
        duration_ns: Some(ledger.times().last().unwrap_or(0).max(shares.last_time)),
        clock: Clock::Shared(super::CLOCK, origin),
        totals: totals(total, shares, peak_time, pinned_bytes),
        panels: panels(&ledger),
        tables,
        findings: findings(&ledger, &live, pinned_bytes, log),
        notes: vec![
            "Sizes are capacities, with padding. Shares own nothing and are not counted. The total is neither RSS nor \
             VRAM, and a buffer pool keeps its idle memories live."
                .to_owned(),
        ],
        events: Some(ledger.clone()),
        ledger: Some(ledger),
        ..Trace::default()
    }
}

/// Blocks by type and size.
type Groups = Vec<((u32, i64), BlockGroup)>;

fn groups(blocks: impl Iterator<Item = Block>) -> Groups {
    BlockGroup::by(blocks, |block| (block.owner, block.size))
}

fn by_type(groups: &Groups) -> impl Iterator<Item = &[((u32, i64), BlockGroup)]> {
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
        Total::new("end_shares", "Shares at the end", Count, shares.live),
        Total::new("pinned_bytes", "Pinned by shares", Bytes, pinned_bytes),
        Total::new("unmatched_frees", "Frees with no alloc", Count, total.unmatched_frees),
        Total::new("unmatched_free_bytes", "Freed with no alloc", Bytes, total.unmatched_bytes),
        Total::new("replaced_allocs", "Allocs of a live pointer", Count, total.replaced),
    ]
}

fn panels(ledger: &Ledger) -> Vec<Panel> {
    let mut accounts: Vec<&Account> = ledger.accounts.iter().collect();
    accounts.sort_by_key(|account| (-account.peak_bytes, account.name.clone()));
    let (mut memory, mut buffers) = (Vec::new(), Vec::new());
    for (index, account) in [&ledger.total].into_iter().chain(accounts).enumerate() {
        let is_total = index == 0;
        let name = shorten(&account.name, 60);
        let series = |prefix: &str, unit, points, least, subject| Series {
            subject,
            role: Role::Rising { least },
            parent: (!is_total).then(|| format!("{prefix}/total")),
            cause: (!is_total).then(|| account.name.to_string()),
            is_total,
            ..Series::new(prefix, &account.name, unit, points)
        };
        let (bytes_subject, count_subject) = match is_total {
            true => ("Total live memory".to_owned(), "The number of live buffers".to_owned()),
            false => (format!("Live {name}"), format!("The number of {name} buffers")),
        };
        let count = series(
            "buffers",
            Unit::Count,
            account.blocks.clone(),
            MIN_GROWTH_BUFFERS,
            count_subject,
        );
        let bytes =
            series("memory", Unit::Bytes, account.bytes.clone(), MIN_GROWTH_BYTES, bytes_subject);
        memory.push(Series { companion: Some((count.id.clone(), "buffer")), ..bytes });
        buffers.push(count);
    }
    vec![
        Panel::new("memory", "Live memory", Unit::Bytes, memory),
        Panel::new("buffers", "Live buffers", Unit::Count, buffers),
    ]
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
    groups: &Groups,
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
    let sizes = groups.iter().map(|&((owner, size), group)| {
        row![name(owner), size, group.count, group.bytes, group.first_born, group.last_born]
    });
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
        Table::new(ids[1], &format!("{title}, by size"), &size_headings, Table::rank(sizes.collect(), 3, &[0, 1]))
            .about("Rows name no element, so size is the clue to the owner: a 320x240 I420 frame is 115,200 bytes plus padding."),
    ]
}

fn findings(ledger: &Ledger, live: &Groups, pinned_bytes: i64, log: &Log) -> Vec<Finding> {
    let doubt = [
        (log.is_cut, "the file is cut off before the pipeline shut down"),
        (
            ledger.total.unmatched_frees > 0,
            "the file starts mid-run, so it probably ends mid-run too",
        ),
        (
            log.has_losses || ledger.total.replaced > 0,
            "rows are damaged or missing, and frees may be among them",
        ),
    ];
    let doubt = doubt.into_iter().find_map(|(holds, doubt)| holds.then_some(doubt));
    let end = ledger.times().last().unwrap_or(0);
    let suspects = by_type(live).filter_map(|sizes| {
        let account = &ledger.accounts[sizes[0].0.0 as usize];
        if account.live_blocks <= RESIDUE.0 && account.live_bytes <= RESIDUE.1 {
            return None;
        }
        let noun = format!("{} block", shorten(&account.name, 60));
        let mut finding = Finding::of_blocks(sizes, &|count| counted(count, &noun), doubt)?;
        if pinned_bytes > 0 {
            let pinned = Unit::Bytes.format(pinned_bytes as f64);
            finding = finding.adding(&format!("Live shares pin {pinned} of what is left."));
        }
        if doubt.is_none() {
            finding = finding.adding(
                "That is a leak, unless the file was written mid-run by the write-log signal.",
            );
        }
        Some(Finding {
            series: Some(format!("memory/{}", account.name)),
            evidence: sizes
                .iter()
                .map(|(_, group)| group.first_born)
                .min()
                .map(|begin| TimeRange { begin, end }),
            cause: Some(account.name.to_string()),
            table: Some("live_sizes"),
            ..finding
        })
    });
    suspects.collect()
}
