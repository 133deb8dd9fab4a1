//! What every format is read into.

mod finding;
mod ledger;
mod panel;
mod table;
mod trace;
mod tree;

pub use finding::{Finding, GROWTH, LIVE_AT_END, Severity, UNFREED};
pub use ledger::{
    Account, Block, BlockGroup, Ledger, LedgerBuilder, OrderedLedgerBuilder, Pairing,
};
pub use panel::{Lane, Panel, Role, Series, Style};
pub use table::{Heading, Rows, Table};
pub use trace::{Events, Group, Guess, Mark, Total, Trace};
pub use tree::{Scope, Snapshot, Snapshots, Tree, TreeKind};
