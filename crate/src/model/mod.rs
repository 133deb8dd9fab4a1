//! What a trace says happened: the [`Recording`], and its one builder. Data only.

mod allocations;
mod builder;
mod completeness;
mod finding;
mod ledger;
pub mod metrics;
mod particulars;
mod recording;
mod series;
mod spans;
mod table;
mod tree;

pub use allocations::{Allocations, Leftover, Leftovers, Owner, Teardown};
pub use builder::{RecordingBuilder, SeriesHandle};
pub use completeness::{Completeness, Losses};
pub use finding::{Finding, GROWTH, LIVE_AT_END, Severity, Statement, UNFREED};
pub use ledger::{
    Account, Block, BlockGroup, Ledger, LedgerBuilder, OrderedLedgerBuilder, Pairing,
};
pub use metrics::{Family, Harm, Metric, Relevance, Sampling};
pub use particulars::{Guess, Particulars, Total};
pub use recording::{Events, Mark, Recording};
pub use series::{Series, Subject};
pub use spans::{Spans, Timeline, TimelineBuilder};
pub use table::{Heading, Rows, Table};
pub use tree::{Scope, Snapshot, Snapshots, Tree, TreeKind};
