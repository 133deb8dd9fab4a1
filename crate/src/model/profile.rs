//! How much each call stack holds, in the terms in which its producer says it.

use super::{StackId, Stacks};
use crate::base::options::Selection;
use crate::base::{Result, limits};
use std::rc::Rc;

#[derive(Clone)]
pub struct Profile {
    /// Symbols replace this with a table in which the same ids have more names.
    pub stacks: Rc<Stacks>,
    pub source: Rc<Weighing>,
    pub measures: Measures,
    /// The figures are estimates from a sample of the allocations.
    pub is_sampled: bool,
    pub default_selection: Selection,
    /// The id of the series that the weights add up to.
    pub series: Option<String>,
}

impl Profile {
    /// Exact figures, of which the live ones are shown first. Fails if their sum overflows.
    pub fn new(stacks: Stacks, source: Weighing, measures: Measures) -> Result<Self> {
        source.check_sums()?;
        Ok(Self {
            stacks: Rc::new(stacks),
            source: Rc::new(source),
            measures,
            is_sampled: false,
            default_selection: Selection::Live,
            series: None,
        })
    }
}

/// Which halves of a [`Weight`] the producer knows. The other is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measures {
    pub has_bytes: bool,
    /// One of what is counted: "block".
    pub counted: Option<&'static str>,
}

impl Measures {
    pub const BYTES: Self = Self { has_bytes: true, counted: None };
    pub const BLOCKS: Self = Self { has_bytes: true, counted: Some("block") };

    pub const fn only_counts(noun: &'static str) -> Self {
        Self { has_bytes: false, counted: Some(noun) }
    }

    /// The half by which things are ranked and drawn.
    pub fn size(self, weight: Weight) -> i64 {
        if self.has_bytes { weight.bytes } else { weight.count }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    pub bytes: i64,
    pub count: i64,
}

impl std::ops::AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.count = self.count.saturating_add(other.count);
    }
}

impl std::ops::Neg for Weight {
    type Output = Self;

    fn neg(self) -> Self {
        Self { bytes: self.bytes.saturating_neg(), count: self.count.saturating_neg() }
    }
}

impl std::iter::Sum for Weight {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}

pub enum Weighing {
    /// The recording's allocations: each block's site is a [`StackId`].
    Ledger,
    /// In time order, and at least one. Only those that have stacks.
    Snapshots(Vec<StackSnapshot>),
    LeakCheck(LeakCheck),
    /// In order of birth.
    Pages(Vec<PageRun>),
}

impl Weighing {
    fn check_sums(&self) -> Result<()> {
        match self {
            Self::Ledger | Self::Pages(_) => Ok(()),
            Self::Snapshots(all) => (all.iter())
                .flat_map(|snapshot| [&snapshot.live].into_iter().chain(&snapshot.allocated))
                .try_for_each(|weights| check_sum(weights.iter().map(|(_, weight)| *weight))),
            Self::LeakCheck(check) => check_sum(check.records.iter().map(|record| record.weight)),
        }
    }
}

fn check_sum(mut weights: impl Iterator<Item = Weight>) -> Result<()> {
    let add = |sum: i64, part: i64| sum.checked_add(part.checked_abs()?);
    let sums = weights.try_fold((0, 0), |(bytes, count), weight| {
        Some((add(bytes, weight.bytes)?, add(count, weight.count)?))
    });
    limits::checked(sums, "sizes").map(drop)
}

/// A stack may repeat. What has no frames belongs to [`StackId::EMPTY`].
pub type StackWeights = Vec<(StackId, Weight)>;

pub struct StackSnapshot {
    /// From time zero, as in the recording's series; 0 where there is no clock.
    pub time: i64,
    pub live: StackWeights,
    /// Since the program started.
    pub allocated: Option<StackWeights>,
}

/// What a leak checker listed.
pub struct LeakCheck {
    /// No block is in two of them.
    pub records: Vec<LeakRecord>,
    /// The list was made as the program ended. In an earlier one, anything may yet be freed.
    pub is_final: bool,
    /// What the checker's summary calls lost, where it printed no records.
    pub unlisted: Option<Weight>,
    /// How to record so that the losses have stacks: a sentence.
    pub advice: Option<&'static str>,
}

pub struct LeakRecord {
    pub stack: StackId,
    pub weight: Weight,
    pub kind: LeakKind,
    pub type_name: Option<Rc<str>>,
    /// What else the producer knows of it: a sentence.
    pub remark: Option<Rc<str>>,
    /// Where a reference to it was taken (1) or dropped (-1).
    pub references: Vec<(StackId, i32)>,
}

impl LeakRecord {
    pub fn new(stack: StackId, weight: Weight, kind: LeakKind) -> Self {
        Self { stack, weight, kind, type_name: None, remark: None, references: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LeakKind {
    /// Nothing points to it, or it outlived a teardown.
    Definite,
    /// Only lost blocks point to it.
    Indirect,
    /// Only pointers into its middle are left.
    Possible,
    Reachable,
}

/// Kernel pages that were allocated together, and freed together or not at all.
#[derive(Clone, Copy, Debug)]
pub struct PageRun {
    pub stack: StackId,
    pub pages: u32,
    /// From time zero.
    pub born: i64,
    pub freed: Option<i64>,
}
