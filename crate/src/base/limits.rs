//! Limits that every format shares. docs/limits.md states them, with each format's own.

use super::{Result, Unit, refuse};

const MIB: u64 = 1 << 20;

/// How much of a file is looked at to recognise its format.
pub const HEAD_BYTES: usize = 1 << 20;
pub const LINE_BYTES: usize = 4 << 20;
/// Types, queues, pads, processes or columns that each get their own lines.
pub const SERIES: usize = 20_000;
/// Frames in one call stack. Profilers stop at a few hundred.
pub const STACK_DEPTH: usize = 10_000;
/// Different call stacks, with those that are only the outer part of others.
pub const STACKS: usize = 20_000_000;
pub const FRAMES: usize = 4_000_000;
pub const MODULES: usize = 100_000;
/// Pairs of a size and a stack, where a producer names its blocks by those.
pub const BLOCK_CLASSES: usize = 50_000_000;
/// In an export of folded stacks, which spells each stack out.
pub const FOLDED_FRAMES: usize = 50_000_000;
/// Each is tried on every name in a trace.
pub const SUPPRESSIONS: usize = 2_000;
#[cfg(not(target_arch = "wasm32"))]
pub const SUPPRESSION_FILE_BYTES: usize = 1 << 20;
pub const ARCHIVE_ENTRIES: usize = 100_000;
pub const ARCHIVE_NESTING: usize = 2;
/// Times and sizes stay below this, so that the difference of any two fits an `i64`.
pub const MAGNITUDE: i64 = 1 << 62;

const FREE_EXPANSION_BYTES: u64 = 256 * MIB;
const EXPANSION_RATIO: u64 = 500;

/// Real traces shrink 5 to 30 times; a decompression bomb about 1,000 times.
pub fn max_expansion(packed_bytes: u64) -> u64 {
    packed_bytes.saturating_mul(EXPANSION_RATIO).max(FREE_EXPANSION_BYTES)
}

pub fn check_expansion(packed_bytes: u64, unpacked_bytes: u64) -> Result<()> {
    if unpacked_bytes > max_expansion(packed_bytes) {
        refuse!(
            Limit: "it expands to more than {EXPANSION_RATIO} times its size, which no real trace does";
            "If you trust it, unpack it first and open the result"
        );
    }
    Ok(())
}

/// `what` is plural, and `remedy` a sentence without its full stop.
pub fn check_count(count: usize, limit: usize, what: &str, remedy: &str) -> Result<()> {
    if count > limit {
        refuse!(
            Limit: "it has more than {} {what}, which is the limit",
            Unit::Count.format(limit as f64);
            "{remedy}"
        );
    }
    Ok(())
}

/// Call it between batches. Refuses while there is still room to say so: a failed allocation would
/// abort the module.
pub fn check_memory() -> Result<()> {
    #[cfg(target_arch = "wasm32")]
    if super::memory::grow_ahead() > 3584 * MIB {
        refuse!(
            Limit: "it needs more than the 4 GiB that a browser gives WebAssembly";
            "The native `highwater` command has no such ceiling"
        );
    }
    Ok(())
}

/// For sums and products of values from a file: `checked(a.checked_add(b), "sizes")?`.
#[inline]
pub fn checked<T>(result: Option<T>, what: &str) -> Result<T> {
    match result {
        Some(value) => Ok(value),
        None => refuse!("its {what} add up to more than 2^63, so the file must be damaged"),
    }
}
