//! What each of a ledger's events allocates.

use super::{BATCH, Tag};
use crate::store::Column;
use std::ops::Range;

/// Blocks that a producer does not tell apart.
#[derive(Clone, Copy)]
pub struct BlockClass {
    pub size: i64,
    pub site: u32,
}

/// Each column is by event.
pub enum Blocks {
    Addressed {
        pointers: Column,
        sizes: Column,
        tags: Column,
    },
    /// They have one owner, and no pointers.
    Classed {
        classes: Vec<BlockClass>,
        class_ids: Column,
    },
}

impl Blocks {
    #[inline]
    pub fn pointer(&self, event: usize) -> Option<u64> {
        match self {
            Self::Addressed { pointers, .. } => Some(pointers.get(event) as u64),
            Self::Classed { .. } => None,
        }
    }

    /// With its owner.
    #[inline]
    pub fn class(&self, event: usize) -> (BlockClass, u32) {
        match self {
            Self::Addressed { sizes, tags, .. } => {
                let tag = Tag(tags.get(event));
                (BlockClass { size: sizes.get(event), site: tag.site() }, tag.owner())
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
        visit: impl FnMut(usize),
    ) {
        match self {
            Self::Addressed { tags, .. } => {
                let fits = |tag: i64| Tag(tag).is_alloc() && is_wanted(Tag(tag).site());
                visit_where(tags, events, fits, visit);
            }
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
