//! What each of a ledger's events allocates.

use super::Tag;
use super::addressed::Addressed;
use crate::store::Column;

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

    /// Tells whether an event's site is wanted.
    pub fn wanted(&self, is_wanted: impl Fn(u32) -> bool) -> impl Fn(usize) -> bool {
        let by_class: Vec<bool> = match self {
            Self::Addressed(_) => Vec::new(),
            Self::Classed { classes, .. } => classes.iter().map(|it| is_wanted(it.site)).collect(),
        };
        move |event| match self {
            Self::Addressed(rows) => is_wanted(Tag(rows.tags.get(rows.row(event))).site()),
            Self::Classed { class_ids, .. } => by_class[class_ids.get(event) as usize],
        }
    }
}
