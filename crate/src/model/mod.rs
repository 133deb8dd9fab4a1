//! What every format is read into. Analysis, charts, reports and the page know only this.

mod column;
mod finding;
mod ledger;
mod log;
mod names;
mod order;
mod panel;
mod points;
mod sorted_rows;
mod table;
mod trace;
mod tree;
mod unit;
mod words;

pub use column::Column;
pub use finding::{Finding, GROWTH, LIVE_AT_END, Severity, UNFREED};
pub use ledger::{Account, Block, BlockGroup, Ledger, LedgerBuilder, OrderedLedgerBuilder, Pairing};
pub use log::{Log, Place};
pub use names::Names;
pub use order::{descending, sorted_by};
pub use panel::{Lane, Panel, Role, Series, Style};
pub use points::{Points, PointsBuilder};
pub use sorted_rows::SortedRows;
pub(crate) use table::row;
pub use table::{Cell, Heading, Rows, Table};
pub use trace::{Clock, Events, Group, Guess, Mark, TimeRange, Total, Trace};
pub use tree::{Scope, Snapshot, Snapshots, Tree, TreeKind};
pub use unit::{MIB, Unit};
#[cfg(not(target_arch = "wasm32"))]
pub use words::acts_on_terminal;
pub use words::{counted, printable, shorten, utc};
