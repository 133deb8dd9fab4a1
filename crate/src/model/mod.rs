//! What a trace says happened: the [`Recording`], and its one builder. Data only.

mod allocations;
mod builder;
mod completeness;
mod coverage;
mod excerpt;
mod finding;
mod ledger;
pub mod metrics;
mod particulars;
mod profile;
mod recording;
mod restart;
mod series;
mod site;
mod spans;
mod stacks;
mod table;
mod tree;

pub use allocations::{Allocations, Leftover, Leftovers, Owner, Teardown};
pub use builder::{RecordingBuilder, SeriesHandle};
pub use completeness::{Completeness, Losses};
pub use coverage::{Coverage, SymbolState};
pub use excerpt::{SourceLine, Taken};
pub use finding::{
    Finding, GROWTH, LIMIT_PASSED, LIMIT_REACHED, LIVE_AT_END, POSSIBLE_GROWTH, Severity,
    Statement, UNFREED,
};
pub use ledger::{
    Account, Block, BlockGroup, ClassedLedgerBuilder, Ledger, LedgerBuilder, OrderedLedgerBuilder,
    OwnedGroups, OwnerKey, Pairing, RankedGroups,
};
pub use metrics::{AtLimit, Family, Harm, Metric, Relevance, Sampling};
pub use particulars::{Guess, Particulars, Total};
pub use profile::{
    LeakCheck, LeakKind, LeakRecord, Measures, PageRun, Profile, StackSnapshot, StackWeights,
    Weighing, Weight,
};
pub use recording::{Events, Mark, Recording};
pub use restart::Restart;
pub use series::{Series, Subject};
pub use site::{Site, brief_name};
pub use spans::{Spans, Timeline, TimelineBuilder};
pub use stacks::{Address, Frame, FrameId, LocationId, Module, StackId, Stacks, StacksBuilder};
pub use table::{Heading, Rows, Table};
pub use tree::{Scope, Snapshot, Snapshots, Tree, TreeKind};
