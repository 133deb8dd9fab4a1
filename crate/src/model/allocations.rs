//! What was allocated and freed: block by block, or only in counts.

use super::Ledger;
use crate::base::TimeRange;
use std::rc::Rc;

pub struct Allocations {
    pub ledger: Rc<Ledger>,
    /// One for each of the ledger's accounts.
    pub owners: Vec<Owner>,
    /// `None` for a heap, in which a healthy program leaves blocks too.
    pub teardown: Option<Teardown>,
    /// The address that called the allocator, for each site from 1 on. Site 0 is not known.
    pub callers: Vec<u64>,
    /// Requests that the allocator turned down, where the producer records those.
    pub failed: Option<i64>,
}

pub struct Owner {
    /// Without its pid.
    pub name: Rc<str>,
    pub pid: Option<i64>,
    /// From its first event to its last.
    pub life: TimeRange,
    /// When it last ran `exec`, which takes the whole heap with no free.
    pub replaced_at: Option<i64>,
    /// The id of the series of its live bytes.
    pub series: String,
}

/// The producer frees everything before it exits.
pub struct Teardown {
    /// What shuts down: "the pipeline".
    pub whole: &'static str,
    /// How a file can look complete and yet not be, as a clause.
    pub caveat: &'static str,
    /// What the producer knows of the blocks that are left: a sentence.
    pub remark: Option<String>,
    /// The id of the table that lists them.
    pub table: &'static str,
}

/// What a producer that counts its resources, and frees them all before it exits, had left at its last record.
pub struct Leftovers {
    pub handles: Vec<Leftover>,
    /// The sum of their counts.
    pub handle_count: i64,
    pub allocations: Leftover,
    pub bytes: i64,
    /// As in the series of these resources.
    pub cause: &'static str,
    /// The id of the table that lists them.
    pub table: &'static str,
}

pub struct Leftover {
    pub noun: &'static str,
    pub count: i64,
    /// The id of the series that shows it.
    pub series: String,
}
