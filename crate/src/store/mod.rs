//! Packed columns, and what is built directly on them.

mod column;
mod names;
mod points;
mod reorder;
mod sorted_rows;

pub use column::Column;
pub use names::Names;
pub use points::{Points, PointsBuilder};
pub use reorder::{BATCH, Reorder};
pub use sorted_rows::SortedRows;
