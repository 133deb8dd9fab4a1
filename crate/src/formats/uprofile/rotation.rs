//! With a size cap, the library writes `NAME_0.log` and `NAME_1.log` in turn. Either can be the
//! newer.

use super::NS_PER_MS;
use crate::base::{Log, Position, Unit};

/// A pause between two files is suspect if it is this many times the longest inside them, and at
/// least this long.
const SUSPECT_PAUSE: (i64, i64) = (5, 500 * NS_PER_MS);

/// `logs/app_1.log` is a part of `logs/app.log`.
pub fn trace_name(path: &str) -> Option<String> {
    let path = path.strip_suffix(".gz").unwrap_or(path);
    let dot = path.rfind(['.', '/']).filter(|&at| path[at..].starts_with('.'));
    let (stem, extension) = path.split_at(dot.unwrap_or(path.len()));
    let stem = stem.strip_suffix("_0").or_else(|| stem.strip_suffix("_1"))?;
    Some(format!("{stem}{extension}"))
}

#[derive(Clone, Copy)]
struct Extent {
    first: i64,
    last: i64,
    longest_pause: i64,
}

/// The times that each file of a trace covers.
#[derive(Default)]
pub struct Files {
    ended: Vec<Extent>,
    current: Option<Extent>,
}

impl Files {
    #[inline(always)]
    pub fn note(&mut self, time: i64) {
        let extent =
            self.current.get_or_insert(Extent { first: time, last: time, longest_pause: 0 });
        extent.longest_pause = extent.longest_pause.max(time - extent.last);
        extent.first = extent.first.min(time);
        extent.last = extent.last.max(time);
    }

    pub fn end_file(&mut self) {
        self.ended.extend(self.current.take());
    }

    /// The earliest and the latest time of any row.
    pub fn extent(&self) -> (i64, i64) {
        let first = self.ended.iter().map(|file| file.first).min();
        first.zip(self.ended.iter().map(|file| file.last).max()).unwrap_or_default()
    }

    /// Warns if the files are not of one run. After a long pause, gives the time at which the newer
    /// one starts.
    pub fn check(&self, log: &mut Log) -> Option<i64> {
        let [.., older, newer] = self.ended[..] else { return None };
        let usual = older
            .longest_pause
            .max(newer.longest_pause)
            .saturating_mul(SUSPECT_PAUSE.0)
            .max(SUSPECT_PAUSE.1);
        let pause = newer.first - older.last;
        if pause.abs() <= usual {
            return None;
        }
        let length = Unit::Ns.format(pause.abs() as f64);
        let fault = match pause {
            0.. => format!(
                "have a gap of {length} between them, so the older may be left over from an earlier run"
            ),
            _ => format!("overlap by {length}, so they may come from two processes"),
        };
        log.warn(
            "rotation",
            Position::Trace,
            format!("the two files {fault}; open each alone to keep them apart"),
        );
        (pause > 0).then_some(newer.first)
    }
}
