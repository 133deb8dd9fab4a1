//! Tries the leak rule on a heap's never-freed blocks: by size within a stack, by stack, by site.
//!
//! The narrow groups part a leak from the caches beside it. The wide ones find a leak whose sizes
//! or callers vary.

use super::MIN_SUSPECT_BLOCKS;
use super::lifetimes::{Lifetimes, MIN_STEPS, Pile, Shape, Stay};
use super::progress::{Progress, STEPS};
use crate::model::{Allocations, Block, Ledger};
use rustc_hash::{FxHashMap, FxHashSet};

/// Blocks born only in these steps are a table, if they are many or larger than all later ones.
const TABLE_STEPS: usize = STEPS / 20;
/// Blocks that are often freed at this age may be a cache's.
const CACHE_STEPS: usize = STEPS / 20;

/// The suspect blocks of one owner and one site.
pub struct Suspects {
    /// The events that allocated them, in order. Never empty.
    pub events: Vec<u32>,
    pub shape: Shape,
}

/// The blocks of one stack and one size. The sizes of which too few were kept to be judged alone
/// share the size `None`.
#[derive(Default)]
struct Class {
    stack: u32,
    size: Option<i64>,
    /// The events that allocated the never-freed ones, in order.
    kept: Vec<u32>,
    stays: Vec<Stay>,
}

/// By stack and size.
type Classes = FxHashMap<(u32, Option<i64>), Class>;

fn class_of(classes: &mut Classes, stack: u32, size: Option<i64>) -> &mut Class {
    classes.entry((stack, size)).or_insert_with(|| Class { stack, size, ..Class::default() })
}

/// By owner and site.
fn classify(
    kept: impl Iterator<Item = Block>,
    site_of: impl Fn(u32) -> u32,
) -> FxHashMap<(u32, u32), Classes> {
    let mut kept: Vec<_> = kept.map(|it| ((it.size, it.owner, it.site), it.event as u32)).collect();
    kept.sort_unstable();
    let mut groups = FxHashMap::<(u32, u32), Classes>::default();
    for alike in kept.chunk_by(|one, other| one.0 == other.0) {
        let (size, owner, stack) = alike[0].0;
        let size = (alike.len() >= MIN_SUSPECT_BLOCKS as usize).then_some(size);
        let classes = groups.entry((owner, site_of(stack))).or_default();
        class_of(classes, stack, size).kept.extend(alike.iter().map(|(_, event)| event));
    }
    groups.values_mut().flat_map(Classes::values_mut).for_each(|class| class.kept.sort_unstable());
    groups
}

/// `kept` are the blocks to judge, in order of birth. `site_of` numbers the sites of the ledger's
/// stacks, with 0 for one that is not known.
pub fn find(
    allocations: &Allocations,
    kept: impl Iterator<Item = Block>,
    site_of: impl Fn(u32) -> u32,
) -> Vec<Suspects> {
    let Allocations { ledger, owners, .. } = allocations;
    let mut groups = classify(kept, &site_of);
    groups.retain(|_, classes| has_enough(classes.values()));
    let mut progress = FxHashMap::<u32, Progress>::default();
    groups.retain(|&(owner, _), classes| {
        let new = || Progress::of(ledger, owner, owners[owner as usize].life);
        lasts(classes.values(), progress.entry(owner).or_insert_with(new))
    });
    if groups.is_empty() {
        return Vec::new();
    }
    add_stays(ledger, site_of, &progress, &mut groups);

    let judge = |((owner, site), classes): ((u32, u32), Classes)| {
        let mut classes: Vec<Class> = classes.into_values().collect();
        classes.sort_unstable_by_key(|class| (class.stack, class.size));
        let site =
            Site { ledger, classes: &classes, progress: &progress[&owner], is_known: site != 0 };
        [Shape::Lasting, Shape::Recent, Shape::Stopped].into_iter().find_map(|it| site.sweep(it))
    };
    groups.into_iter().filter_map(judge).collect()
}

fn has_enough<'a>(classes: impl Iterator<Item = &'a Class>) -> bool {
    classes.map(|class| class.kept.len()).sum::<usize>() >= MIN_SUSPECT_BLOCKS as usize
}

/// What any pile needs, and is quick to tell.
fn lasts<'a>(classes: impl Iterator<Item = &'a Class> + Clone, progress: &Progress) -> bool {
    let first = classes.clone().filter_map(|class| class.kept.first()).min();
    let last = classes.filter_map(|class| class.kept.last()).max();
    first.zip(last).is_some_and(|(&first, &last)| {
        let steps = progress.step_of(last as usize) + 1 - progress.step_of(first as usize);
        steps >= MIN_STEPS && !progress.is_in_start_up(last as usize)
    })
}

fn add_stays(
    ledger: &Ledger,
    site_of: impl Fn(u32) -> u32,
    progress: &FxHashMap<u32, Progress>,
    groups: &mut FxHashMap<(u32, u32), Classes>,
) {
    let judged: FxHashSet<u32> = groups.keys().map(|&(_, site)| site).collect();
    let is_wanted = |stack: u32| judged.contains(&site_of(stack));
    let mut edges: Vec<usize> = progress.values().flat_map(Progress::edges).copied().collect();
    edges.sort_unstable();
    ledger.visit_lives_at(&edges, is_wanted, |life| {
        let is_freed = life.freed < ledger.event_count();
        let Some(progress) = progress.get(&life.owner).filter(|_| is_freed) else { return };
        let [born, freed] = [life.born, life.freed].map(|event| progress.step_of(event) as u8);
        if freed > born
            && let Some(classes) = groups.get_mut(&(life.owner, site_of(life.site)))
        {
            let size = Some(life.size).filter(|&it| classes.contains_key(&(life.site, Some(it))));
            class_of(classes, life.site, size).stays.push(Stay { born, freed });
        }
    });
}

struct Site<'a> {
    ledger: &'a Ledger,
    /// By stack, then by size.
    classes: &'a [Class],
    progress: &'a Progress,
    is_known: bool,
}

impl Site<'_> {
    /// The piles of one shape. A pile, a table or a cache is no part of the wider groups.
    fn sweep(&self, shape: Shape) -> Option<Suspects> {
        let mut open: Vec<&Class> = self.classes.iter().collect();
        let whole = self.lifetimes(&open);
        let is_refresh = |pile: &Pile| self.is_known && whole.replace_older(&pile.steps);
        let groupings: [fn(&&Class, &&Class) -> bool; 3] =
            [|_, _| false, |one, other| one.stack == other.stack, |_, _| true];
        let mut events = Vec::new();
        for (width, are_together) in groupings.into_iter().enumerate() {
            let mut is_settled = |group: &[&Class]| {
                if !has_enough(group.iter().copied()) || width == 0 && group[0].size.is_none() {
                    return false;
                }
                if !group.iter().any(|class| self.goes_on(class)) {
                    return true;
                }
                let lifetimes = self.lifetimes(group);
                let pile = self.pile_of(group, &lifetimes);
                match pile.filter(|pile| pile.shape == shape && !is_refresh(pile)) {
                    Some(pile) => events.extend(self.blocks_of(&pile, group)),
                    None => return lifetimes.turn_over(),
                }
                true
            };
            let unsettled = open.chunk_by(are_together).filter(|group| !is_settled(group));
            open = unsettled.flatten().copied().collect();
        }
        events.sort_unstable();
        (!events.is_empty()).then_some(Suspects { events, shape })
    }

    fn pile_of(&self, group: &[&Class], lifetimes: &Lifetimes) -> Option<Pile> {
        let pile = lifetimes.pile().filter(|_| lasts(group.iter().copied(), self.progress))?;
        let ([class], CACHE_STEPS..) = (group, pile.grace) else { return Some(pile) };
        // In a cache, chance can let one size gain on the others, so all their ages count.
        let of_stack = self.classes.iter().filter(|other| other.stack == class.stack);
        let stays = of_stack.flat_map(|class| &class.stays).copied().collect();
        Lifetimes { kept: lifetimes.kept, stays }.pile()
    }

    fn lifetimes(&self, group: &[&Class]) -> Lifetimes {
        let mut lifetimes = Lifetimes { kept: [0; STEPS], stays: Vec::new() };
        for class in group {
            class.kept.iter().for_each(|&event| lifetimes.kept[self.step_of(event)] += 1);
            lifetimes.stays.extend(&class.stays);
        }
        lifetimes
    }

    fn step_of(&self, event: u32) -> usize {
        self.progress.step_of(event as usize)
    }

    fn goes_on(&self, class: &Class) -> bool {
        class.kept.last().is_some_and(|&event| self.step_of(event) >= TABLE_STEPS)
    }

    fn blocks_of(&self, pile: &Pile, group: &[&Class]) -> Vec<u32> {
        let size = |event: u32| self.ledger.block(event as usize).size;
        let kept = || group.iter().flat_map(|class| class.kept.iter().copied());
        let largest = kept().filter(|&event| self.step_of(event) >= TABLE_STEPS).map(size).max();
        let mut events: Vec<u32> = kept().filter(|&it| self.step_of(it) >= pile.start).collect();
        events.sort_unstable();
        events.truncate(pile.count);
        events.retain(|&event| Some(size(event) / 2) <= largest);
        events
    }
}
