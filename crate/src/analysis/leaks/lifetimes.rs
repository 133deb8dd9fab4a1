//! The leak rule for a heap: blocks that keep being born, and outlive all others of their kind.
//!
//! A start-up table fails the first half of that, and a cache that evicts fails the second.

use super::MIN_SUSPECT_BLOCKS;
use super::progress::STEPS;
use std::ops::Range;

/// A table and a leak can come from one stack, so the rule is also tried without the first steps.
const STARTS: [usize; 3] = [0, STEPS / 10, STEPS / 4];
/// A block is overdue at an age that this many more never-freed blocks reached than freed ones.
const OVERDUE_ODDS: usize = 10;
const MIN_OVERDUE_BLOCKS: usize = 15;
/// The earliest of this many parts of the blocks may be strays, and do not date a pile's start.
const STRAY_PARTS: usize = 20;
/// The middle and the last third of a pile's time must each add one of this many parts of it.
const STEADY_PARTS: usize = 10;
/// Anything shorter is a burst.
pub const MIN_STEPS: usize = STEPS / 10;
/// What a pile needs to be beyond doubt: this length, and to last into the final quarter.
const FIRM_STEPS: usize = STEPS / 6;
const FINAL_QUARTER: usize = STEPS * 3 / 4;
/// Where a pile must have stopped to be over, if it is shorter than half of the run.
const FINAL_TENTH: usize = STEPS * 9 / 10;

/// The steps in which a freed block was born and freed. They differ.
#[derive(Clone, Copy)]
pub struct Stay {
    pub born: u8,
    pub freed: u8,
}

/// The lives of some blocks of one kind.
pub struct Lifetimes {
    /// By step: how many were born in it and never freed.
    pub kept: [usize; STEPS],
    pub stays: Vec<Stay>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Lasting,
    /// It began so late that it may be the run's last phase.
    Recent,
    /// It ended well before the run did, as a cache does that has filled.
    Stopped,
}

pub struct Pile {
    pub shape: Shape,
    /// The pile is the first `count` never-freed blocks that were born from this step on.
    pub start: usize,
    pub count: usize,
    /// When most of them were born.
    pub steps: Range<usize>,
    /// The age, in steps, at which its blocks are overdue.
    pub grace: usize,
}

impl Lifetimes {
    fn kept_in(&self, steps: Range<usize>) -> usize {
        self.kept.get(steps).map_or(0, |counts| counts.iter().sum())
    }

    fn last_birth_before(&self, step: usize) -> Option<usize> {
        self.kept[..step].iter().rposition(|&count| count > 0)
    }

    pub fn pile(&self) -> Option<Pile> {
        STARTS.into_iter().find_map(|start| self.pile_from(start))
    }

    /// Most of those that are live are no older than others were when they were freed.
    pub fn turn_over(&self) -> bool {
        let overdue = self.grace(0).map_or(0, |grace| self.kept_in(0..STEPS - grace));
        2 * overdue < self.kept_in(0..STEPS)
    }

    /// The least age, in steps, at which a block that was born from `start` on is overdue.
    fn grace(&self, start: usize) -> Option<usize> {
        // What is freed after the last birth is a shutdown, and says nothing of normal lifetimes.
        let last_birth = self.last_birth_before(STEPS)?;
        let mut freed_at_age = [0; STEPS];
        for stay in self.stays.iter().filter(|stay| usize::from(stay.freed) < last_birth) {
            freed_at_age[usize::from(stay.freed - stay.born)] += 1;
        }
        let mut freed_older: usize = freed_at_age.iter().sum();
        let mut kept_older = self.kept_in(start..STEPS);
        for (age, freed) in freed_at_age[..STEPS - start].iter().enumerate() {
            if kept_older >= OVERDUE_ODDS * freed_older {
                return Some(age);
            }
            freed_older -= freed;
            kept_older -= self.kept[STEPS - 1 - age];
        }
        None
    }

    fn pile_from(&self, start: usize) -> Option<Pile> {
        let grace = self.grace(start)?;
        let horizon = STEPS - grace;
        let (overdue, young) = (self.kept_in(start..horizon), self.kept_in(horizon..STEPS));
        if overdue < MIN_OVERDUE_BLOCKS || overdue + young < MIN_SUSPECT_BLOCKS as usize {
            return None;
        }
        let first =
            (start..horizon).find(|&it| self.kept_in(start..it + 1) > overdue / STRAY_PARTS);
        let steps = first?..self.last_birth_before(horizon)? + 1;
        let is_steady = |third: Range<usize>| STEADY_PARTS * self.kept_in(third) >= overdue;
        if steps.len() < 2 * grace || !later_thirds(&steps).into_iter().all(is_steady) {
            return None;
        }
        // Young blocks are a part of the pile as far as its pace explains them.
        let expected = overdue * grace / steps.len();
        let count = overdue + if young <= 2 * expected + 5 { young } else { expected };
        Some(Pile { shape: shape(steps.start..steps.end + grace)?, start, count, steps, grace })
    }

    /// Whether older blocks were freed at the pace at which new ones were kept in `steps`. A cache
    /// does that when it was filled along one path and is refreshed along another.
    pub fn replace_older(&self, steps: &Range<usize>) -> bool {
        later_thirds(steps).into_iter().all(|third| {
            let is_replaced = |stay: &&Stay| {
                usize::from(stay.born) <= steps.start && third.contains(&stay.freed.into())
            };
            4 * self.stays.iter().filter(is_replaced).count() >= 3 * self.kept_in(third.clone())
        })
    }
}

fn later_thirds(steps: &Range<usize>) -> [Range<usize>; 2] {
    let edge = |third: usize| steps.start + steps.len() * third / 3;
    [edge(1)..edge(2), edge(2)..edge(3)]
}

fn shape(steps: Range<usize>) -> Option<Shape> {
    match (steps.len(), steps.end) {
        (length, FINAL_QUARTER..) if length >= STEPS / 2 => Some(Shape::Lasting),
        (length, _) if length >= STEPS / 2 => Some(Shape::Stopped),
        (FIRM_STEPS.., FINAL_TENTH..) => Some(Shape::Lasting),
        (MIN_STEPS.., FINAL_TENTH..) => Some(Shape::Recent),
        _ => None,
    }
}
