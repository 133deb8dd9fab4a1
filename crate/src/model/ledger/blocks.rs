//! What each of a ledger's events allocates.

use super::addressed::Addressed;
use super::{BATCH, Tag};
use crate::store::Column;
use std::ops::Range;

/// Blocks that a producer does not tell apart.
#[derive(Clone, Copy)]
pub struct BlockClass {
    pub size: i64,
    pub site: u32,
}

pub enum Blocks {
    Addressed(Box<Addressed>),
    /// They have one owner, and no pointers.
    Classed {
        classes: Vec<BlockClass>,
        class_ids: Column,
    },
}

/// An event that is asked for is an allocation, or a free that found none.
impl Blocks {
    #[inline]
    pub fn pointer(&self, event: usize) -> Option<u64> {
        match self {
            Self::Addressed(rows) => Some(rows.pointers.get(rows.row(event)) as u64),
            Self::Classed { .. } => None,
        }
    }

    /// With its owner.
    #[inline]
    pub fn class(&self, event: usize) -> (BlockClass, u32) {
        match self {
            Self::Addressed(rows) => {
                let row = rows.row(event);
                let tag = Tag(rows.tags.get(row));
                (BlockClass { size: rows.sizes.get(row), site: tag.site() }, tag.owner())
            }
            Self::Classed { classes, class_ids } => (classes[class_ids.get(event) as usize], 0),
        }
    }

    /// Visits the events whose site is wanted, in order. Frees may be among them.
    #[inline]
    pub fn visit(
        &self,
        events: Range<usize>,
        is_wanted: impl Fn(u32) -> bool,
        mut visit: impl FnMut(usize),
    ) {
        match self {
            Self::Addressed(rows) => rows.visit(events, |event, tag| {
                if tag.is_alloc() && is_wanted(tag.site()) {
                    visit(event);
                }
            }),
            Self::Classed { classes, class_ids } => {
                let wanted: Vec<bool> = classes.iter().map(|it| is_wanted(it.site)).collect();
                visit_where(class_ids, events, |class| wanted[class as usize], visit);
            }
        }
    }
}

#[inline]
fn visit_where(
    column: &Column,
    events: Range<usize>,
    fits: impl Fn(i64) -> bool,
    mut visit: impl FnMut(usize),
) {
    let mut values = Vec::new();
    for start in events.clone().step_by(BATCH) {
        column.read(start..(start + BATCH).min(events.end), &mut values);
        for (offset, &value) in values.iter().enumerate() {
            if fits(value) {
                visit(start + offset);
            }
        }
    }
}
