//! The rows of a table, kept as columns.

use crate::store::Column;

/// No finite float is stored as this.
pub const MISSING: i64 = i64::MIN;

/// No cell holds a line end.
pub const KEY_END: char = '\n';

/// The rows of one key, such as one GPU.
pub struct Track {
    pub stamps: Column,
    /// For each measured column: encoded floats, or [`MISSING`].
    pub values: Vec<Column>,
}
