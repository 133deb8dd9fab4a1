//! Blocks that were never freed: by size and by caller, and which of them look like leaks.

use super::super::losses::Losses;
use super::Process;
use crate::base::{Cell, Log, TimeRange, Unit, counted, row, shorten};
use crate::model::{Block, BlockGroup, Finding, Heading, Ledger, Rows, Table};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::rc::Rc;

/// Healthy programs leave a few blocks; a leak repeats, through at least half of its process's
/// life.
const MIN_SUSPECT_BLOCKS: i64 = 20;

pub const NAME: Heading = Heading("name", "Process", Unit::Text);
pub const PID: Heading = Heading("pid", "PID", Unit::Id);
const BLOCKS: Heading = Heading("blocks", "Blocks", Unit::Count);
const BYTES: Heading = Heading("bytes", "Total", Unit::Bytes);

/// Blocks by owner, and by size or by site.
type Groups = Vec<((u32, i64), BlockGroup)>;
type Key = fn(&Block) -> (u32, i64);
const BY_SIZE: Key = |block| (block.owner, block.size);
const BY_SITE: Key = |block| (block.owner, block.site.into());

pub struct Unfreed {
    ledger: Rc<Ledger>,
    processes: Vec<Process>,
    names: Vec<Rc<str>>,
    callers: Vec<u64>,
    /// By size, over the whole trace.
    at_end: Groups,
    suspects: Groups,
}

impl Unfreed {
    pub fn new(ledger: Rc<Ledger>, processes: Vec<Process>, callers: Vec<u64>) -> Self {
        let is_suspect = |((owner, _), group): &&((u32, i64), BlockGroup)| {
            let life = processes[*owner as usize].last_time - processes[*owner as usize].first_time;
            group.count >= MIN_SUSPECT_BLOCKS
                && group.last_born - group.first_born >= life - life / 2
        };
        let at_end = BlockGroup::by(ledger.live_at_end(), BY_SIZE);
        let suspects = at_end.iter().filter(is_suspect).copied().collect();
        Self {
            names: processes.iter().map(Process::name).collect(),
            ledger,
            processes,
            callers,
            at_end,
            suspects,
        }
    }

    pub fn suspect_bytes(&self) -> i64 {
        self.suspects.iter().map(|(_, group)| group.bytes).sum()
    }

    fn is_suspect(&self, key: (u32, i64)) -> bool {
        self.suspects.binary_search_by_key(&key, |(key, _)| *key).is_ok()
    }

    fn caller(&self, site: i64) -> Option<String> {
        self.callers.get((site as usize).checked_sub(1)?).map(|ip| format!("{ip:#x}"))
    }

    /// Blocks allocated in `range` and still live at its end.
    fn groups(&self, range: TimeRange, key: Key) -> Groups {
        let events = self.ledger.events_in(range);
        BlockGroup::by(self.ledger.survivors(events.clone(), events.end), key)
    }

    fn ranked(
        &self,
        groups: &Groups,
        row: impl Fn((u32, i64), &BlockGroup) -> Option<Vec<Cell>>,
    ) -> Rc<dyn Rows> {
        let rows = groups.iter().filter(|(_, group)| group.bytes > 0).filter_map(|(key, group)| {
            let owner = key.0 as usize;
            Some(
                [row![self.names[owner].clone(), self.processes[owner].pid], row(*key, group)?]
                    .concat(),
            )
        });
        Rc::new(Table::rank(rows.collect(), 4, &[0, 1, 2]))
    }

    pub fn tables(self: &Rc<Self>) -> Vec<Table> {
        let size = Heading("size_bytes", "Size", Unit::Bytes);
        let headings = [NAME, PID, size, BLOCKS, BYTES, Heading("suspect", "Suspect", Unit::Text)];
        let this = self.clone();
        let by_size =
            Table::by_range("heap_unfreed", "Not freed, by size", &headings, move |range| {
                let row = |key: (u32, i64), group: &BlockGroup| {
                    Some(row![key.1, group.count, group.bytes, this.is_suspect(key)])
                };
                if range == TimeRange::ALL {
                    this.ranked(&this.at_end, row)
                } else {
                    this.ranked(&this.groups(range, BY_SIZE), row)
                }
            });
        let mut tables = vec![by_size.about(
            "A size is suspect if 20 or more such blocks were never freed, allocated over at least half of the \
             process's life.",
        )];
        if !self.callers.is_empty() {
            let (this, headings) = (
                self.clone(),
                [NAME, PID, Heading("ip", "Called from", Unit::Text), BLOCKS, BYTES],
            );
            let by_caller =
                Table::by_range("heap_callers", "Not freed, by caller", &headings, move |range| {
                    this.ranked(&this.groups(range, BY_SITE), |(_, site), group| {
                        Some(row![this.caller(site)?, group.count, group.bytes])
                    })
                });
            tables.push(by_caller.about(
                "The address that called the allocator. Subtract its file's load \
                 address, and addr2line gives the line.",
            ));
        }
        tables.iter_mut().for_each(|table| table.is_ranking = true);
        tables
    }

    /// For each owner, the site that allocated most of its suspect bytes.
    fn main_sites(&self) -> FxHashMap<u32, (i64, BlockGroup)> {
        let mut main = FxHashMap::<u32, (i64, BlockGroup)>::default();
        if !self.callers.is_empty() && !self.suspects.is_empty() {
            let suspects =
                self.ledger.live_at_end().filter(|block| self.is_suspect(BY_SIZE(block)));
            for ((owner, site), group) in BlockGroup::by(suspects, BY_SITE) {
                if main.get(&owner).is_none_or(|(_, largest)| largest.bytes < group.bytes) {
                    main.insert(owner, (site, group));
                }
            }
        }
        main
    }

    /// One for each process that has suspects.
    pub fn findings(&self, losses: &Losses, log: &Log) -> Vec<Finding> {
        let main_sites = self.main_sites();
        let by_owner = self.suspects.chunk_by(|((left, _), _), ((right, _), _)| left == right);
        let findings = by_owner.filter_map(|sizes| {
            let &((owner, _), largest) =
                sizes.iter().min_by_key(|(_, group)| Reverse(group.bytes))?;
            let (account, process) =
                (&self.ledger.accounts[owner as usize], &self.processes[owner as usize]);
            let count = sizes.iter().map(|(_, group)| group.count).sum();
            let doubt = doubt(count, account.replaced, losses, log);
            let blocks =
                |count| format!("In {}, {}", shorten(&account.name, 60), counted(count, "block"));
            let mut finding = Finding::of_blocks(sizes, &blocks, doubt.as_deref())?;
            if let Some((site, group)) = main_sites.get(&owner)
                && let Some(caller) = self.caller(*site)
            {
                let share = if group.count == count {
                    "All".to_owned()
                } else {
                    Unit::Count.format_exact(group.count)
                };
                finding = finding.adding(&format!("{share} of them were allocated from {caller}."));
            }
            if doubt.is_none() {
                finding = finding.adding("They piled up through the run, as a leak does.");
                if let Some(words) = losses.words() {
                    finding = finding
                        .adding(&format!("Although {words}, that is too few to explain them."));
                }
            }
            Some(Finding {
                series: Some(format!("heap/{}", account.name)),
                pid: Some(process.pid),
                evidence: Some(TimeRange { begin: largest.first_born, end: process.last_time }),
                cause: Some(account.name.to_string()),
                table: Some("heap_unfreed"),
                ..finding
            })
        });
        findings.collect()
    }
}

/// Why `blocks` live blocks need not be leaked. A known number of lost events explains that many,
/// and no more.
fn doubt(blocks: i64, missed_frees: i64, losses: &Losses, log: &Log) -> Option<String> {
    let could_explain = |lost: u64| {
        lost > 0 && lost.saturating_mul(2).saturating_add(MIN_SUSPECT_BLOCKS as u64) > blocks as u64
    };
    if log.is_cut {
        Some("the trace is cut off".to_owned())
    } else if !losses.is_countable() || could_explain(losses.events) {
        losses.words().map(|words| format!("{words}, and their frees may be among what is missing"))
    } else {
        could_explain(missed_frees as u64)
            .then(|| "other frees are known to be missing from the trace".to_owned())
    }
}
