//! Puts the rows of a table in time order, and says what was odd about theirs.

use super::track::Track;
use crate::base::{Log, Position, counted};
use crate::parse::times::Calendar;
use crate::store::{Column, SortedRows};

/// Turns stamps into times and sorts the rows by them.
pub fn in_time_order(
    mut track: Track,
    mut calendar: Option<&Calendar>,
    notes: &mut Vec<String>,
    log: &mut Log,
) -> Track {
    if let Some(offset) = calendar.and_then(Calendar::offset) {
        track.stamps.rebase(-offset);
        calendar = None;
    }
    let times = || {
        track
            .stamps
            .iter()
            .map(|stamp| calendar.map_or(Some(stamp), |calendar| calendar.time(stamp)))
    };
    let (mut count, mut steps_back, mut repeats, mut latest) = (0, 0, 0, i64::MIN);
    for stamp in track.stamps.iter() {
        let Some(time) = calendar.map_or(Some(stamp), |it| it.time(stamp)) else { continue };
        (steps_back, repeats) =
            (steps_back + usize::from(time < latest), repeats + usize::from(time == latest));
        (count, latest) = (count + 1, time);
    }
    if repeats > 2 && 3 * repeats > count {
        let rows = counted(repeats, "row");
        let message = format!(
            "{rows} repeat the time of the row before. If they are about different things, use --split-by"
        );
        log.warn("same time", Position::Trace, message);
    }
    let undated = track.stamps.len() - count;
    if undated > 0 {
        (log.records, log.skipped) = (log.records - undated as u64, log.skipped + undated as u64);
        let message = format!(
            "left out {} whose date does not exist in this order of day and month",
            counted(undated, "row")
        );
        log.warn("date", Position::Trace, message);
    }
    if steps_back > 1 && steps_back + repeats + 1 == count {
        const NOTE: &str = "The newest row comes first, so the rows were turned round.";
        if notes.last().is_none_or(|last| last != NOTE) {
            notes.push(NOTE.into());
        }
    } else if steps_back > 0 {
        let places = counted(steps_back, "place");
        let message = format!(
            "time goes back in {places}, so the rows were sorted. If the file holds several runs, split it"
        );
        log.warn("order", Position::Trace, message);
    }
    if undated + steps_back == 0 {
        return if calendar.is_some() {
            Track { stamps: times().flatten().collect(), ..track }
        } else {
            track
        };
    }
    let mut rows = SortedRows::<2>::default();
    times().zip(0..).filter_map(|(time, row)| Some([time?, row])).for_each(|row| rows.push(row));
    let [stamps, order] = rows.finish(0);
    let reorder = |values: &Column| order.iter().map(|row| values.get(row as usize)).collect();
    Track { stamps, values: track.values.iter().map(reorder).collect() }
}
