//! A name is unique only within its bin, so queues and pads of one name are told apart by address.

use super::track::Track;
use crate::base::{Result, limits};
use crate::store::Column;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

/// Adds `queue`, `queue #2` and so on. An element that follows another of its name, as after a
/// rebuild of the pipeline, continues that one's track.
pub fn split(track: Track, addresses: &Column, all: &mut Vec<Track>, named: &str) -> Result<()> {
    if addresses.extremes(0..addresses.len()).is_none_or(|(least, most)| least == most) {
        all.push(track);
        return Ok(());
    }
    let (lane_of, count) = lanes(addresses);
    limits::check_count(
        all.len() + count,
        limits::SERIES,
        named,
        "Record fewer, or split the file",
    )?;
    let deal = |column: &Rc<Column>| {
        let mut lanes = vec![Column::default(); count];
        for (address, value) in addresses.iter().zip(column.iter()) {
            lanes[lane_of[&address]].push(value);
        }
        lanes.into_iter().map(Rc::new)
    };
    let mut fields: Vec<_> = track.fields.iter().map(deal).collect();
    for (times, number) in deal(&track.times).zip(1..) {
        let name = if number == 1 {
            track.name.clone()
        } else {
            format!("{} #{number}", track.name).into()
        };
        all.push(Track {
            name,
            times,
            fields: fields.iter_mut().flat_map(Iterator::next).collect(),
        });
    }
    Ok(())
}

/// A lane for each address, shared only by those whose rows do not interleave; and their number.
fn lanes(addresses: &Column) -> (FxHashMap<i64, usize>, usize) {
    let last_rows: FxHashMap<i64, usize> = addresses.iter().zip(0..).collect();
    let (mut lane_of, mut last_used) = (FxHashMap::default(), BinaryHeap::new());
    for (row, address) in addresses.iter().enumerate() {
        lane_of.entry(address).or_insert_with(|| {
            let lane = match last_used.peek() {
                Some(&Reverse((end, lane))) if end < row => {
                    last_used.pop();
                    lane
                }
                _ => last_used.len(),
            };
            last_used.push(Reverse((last_rows[&address], lane)));
            lane
        });
    }
    (lane_of, last_used.len())
}
