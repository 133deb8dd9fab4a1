//! Which of the things that were never freed look like a leak, for every producer that pairs or counts them.

use crate::base::TimeRange;
use crate::model::{
    Account, Allocations, Block, BlockGroup, Completeness, Leftovers, Losses, Owner, Recording,
};
use rustc_hash::FxHashMap;

/// After a teardown, some elements still keep a small table or a few headers for the life of the process.
const MAX_RESIDUE_BLOCKS: i64 = 4;
const MAX_RESIDUE_BYTES: i64 = 16_384;
/// Healthy programs leave a few blocks in a heap. A leak repeats, through at least half of its process's life.
pub const MIN_SUSPECT_BLOCKS: i64 = 20;

/// Why what is live need not be leaked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    CutOff,
    StartsMidRun,
    DamagedRecords,
    LostEvents(Losses),
    /// Pointers were allocated again while they seemed live.
    MissedFrees,
    /// With the producer's sign of that.
    StillRunning(&'static str),
}

/// The suspect blocks of one owner.
pub struct Leak {
    pub owner: u32,
    /// By ascending size. Never empty.
    pub sizes: Vec<(i64, BlockGroup)>,
    /// The site that allocated most of their bytes, and its share of them.
    pub main_site: Option<(u32, BlockGroup)>,
    pub evidence: TimeRange,
    pub doubt: Option<Doubt>,
}

impl Leak {
    pub fn count(&self) -> i64 {
        self.sizes.iter().map(|(_, group)| group.count).sum()
    }

    pub fn bytes(&self) -> i64 {
        self.sizes.iter().map(|(_, group)| group.bytes).sum()
    }

    /// The size that makes up most of the bytes; of equals, the smallest.
    pub fn largest_part(&self) -> (i64, BlockGroup) {
        let heavier = |best: (i64, BlockGroup), next: &(i64, BlockGroup)| {
            if next.1.bytes > best.1.bytes { *next } else { best }
        };
        self.sizes.iter().fold(self.sizes[0], heavier)
    }
}

#[derive(Default)]
pub struct Leaks {
    /// By ascending owner.
    pub of_blocks: Vec<Leak>,
    /// The recording's leftovers are not nothing; with any doubt about them.
    pub of_leftovers: Option<Option<Doubt>>,
}

impl Leaks {
    pub fn find(recording: &Recording) -> Self {
        let Recording { allocations, leftovers, completeness, .. } = recording;
        let is_left = |left: &&Leftovers| left.handle_count > 0 || left.bytes > 0;
        // Each record repeats the counters, so one that is missing mid-file changes nothing.
        let doubt_of_counters =
            doubt_of_ending(&Completeness { lacks_records: false, ..*completeness });
        Self {
            of_blocks: allocations.iter().flat_map(|all| leaks_in(all, completeness)).collect(),
            of_leftovers: leftovers.as_ref().filter(is_left).map(|_| doubt_of_counters),
        }
    }

    pub fn is_suspect(&self, owner: u32, size: i64) -> bool {
        is_among(&self.of_blocks, owner, size)
    }
}

fn is_among(leaks: &[Leak], owner: u32, size: i64) -> bool {
    let leak = leaks.binary_search_by_key(&owner, |leak| leak.owner).map(|index| &leaks[index]);
    leak.is_ok_and(|leak| leak.sizes.binary_search_by_key(&size, |(size, _)| *size).is_ok())
}

fn leaks_in(allocations: &Allocations, completeness: &Completeness) -> Vec<Leak> {
    let by_owner = allocations.ledger.live_by_size().chunk_by(|left, right| left.0.0 == right.0.0);
    let leaks = by_owner.filter_map(|groups| {
        let sizes = groups.iter().map(|&((_, size), group)| (size, group));
        leak_of(groups[0].0.0, sizes, allocations, completeness)
    });
    let mut leaks: Vec<Leak> = leaks.collect();
    if !allocations.callers.is_empty() && !leaks.is_empty() {
        let mut sites = main_sites(allocations, &leaks);
        leaks.iter_mut().for_each(|leak| leak.main_site = sites.remove(&leak.owner));
    }
    leaks
}

fn leak_of(
    owner_id: u32,
    live: impl Iterator<Item = (i64, BlockGroup)>,
    allocations: &Allocations,
    completeness: &Completeness,
) -> Option<Leak> {
    let Allocations { ledger, owners, teardown, .. } = allocations;
    let (account, owner) = (&ledger.accounts[owner_id as usize], &owners[owner_id as usize]);
    let is_suspect = |(_, group): &(i64, BlockGroup)| match teardown {
        Some(_) => !is_residue(account),
        None => piles_up(group, owner),
    };
    let sizes: Vec<_> = live.filter(is_suspect).collect();
    let first_born = sizes.iter().map(|(_, group)| group.first_born).min()?;
    let evidence = TimeRange { begin: first_born, end: owner.life.end };
    let mut leak = Leak { owner: owner_id, sizes, main_site: None, evidence, doubt: None };
    if teardown.is_some() {
        leak.doubt = doubt_of_ending(completeness);
    } else {
        leak.evidence.begin = leak.largest_part().1.first_born;
        leak.doubt = doubt_of_pile(leak.count(), account, completeness);
    }
    Some(leak)
}

fn is_residue(account: &Account) -> bool {
    account.live_blocks <= MAX_RESIDUE_BLOCKS && account.live_bytes <= MAX_RESIDUE_BYTES
}

fn piles_up(group: &BlockGroup, owner: &Owner) -> bool {
    let life = owner.life.end - owner.life.begin;
    group.count >= MIN_SUSPECT_BLOCKS && group.last_born - group.first_born >= life - life / 2
}

/// Where everything should be freed at the end, any sign that the end is missing is a doubt.
fn doubt_of_ending(completeness: &Completeness) -> Option<Doubt> {
    if completeness.is_cut || completeness.ends_in_damage {
        Some(Doubt::CutOff)
    } else if completeness.starts_mid_run {
        Some(Doubt::StartsMidRun)
    } else if completeness.lacks_records {
        Some(Doubt::DamagedRecords)
    } else {
        completeness.sign_of_life.map(Doubt::StillRunning)
    }
}

/// A known number of lost events explains about that many live blocks, and no more.
fn doubt_of_pile(blocks: i64, account: &Account, completeness: &Completeness) -> Option<Doubt> {
    let could_explain = |lost: u64| {
        lost > 0 && lost.saturating_mul(2).saturating_add(MIN_SUSPECT_BLOCKS as u64) > blocks as u64
    };
    let losses = completeness.losses;
    if completeness.is_cut {
        Some(Doubt::CutOff)
    } else if !losses.is_countable() || could_explain(losses.events) {
        Some(Doubt::LostEvents(losses))
    } else {
        could_explain(account.replaced as u64).then_some(Doubt::MissedFrees)
    }
}

fn main_sites(allocations: &Allocations, leaks: &[Leak]) -> FxHashMap<u32, (u32, BlockGroup)> {
    let is_suspect = |block: &Block| is_among(leaks, block.owner, block.size);
    let suspects = allocations.ledger.live_at_end().filter(is_suspect);
    let mut main = FxHashMap::<u32, (u32, BlockGroup)>::default();
    for ((owner, site), group) in BlockGroup::by(suspects, |block| (block.owner, block.site)) {
        if main.get(&owner).is_none_or(|(_, largest)| largest.bytes < group.bytes) {
            main.insert(owner, (site, group));
        }
    }
    main
}
