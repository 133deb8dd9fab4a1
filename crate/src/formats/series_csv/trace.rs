//! The series and notes of a table of samples.

use super::layout::Layout;
use super::track::{KEY_END, MISSING, Track};
use crate::base::{Clock, Log, Position, Result, Unit, counted, refuse, shorten};
use crate::model::{Harm, Metric, RecordingBuilder, Series, Subject};
use crate::parse::times::{Calendar, Times, epoch_unit};
use crate::parse::vocabulary::{Name, perfmon_path};
use crate::store::{Column, Points, SortedRows};
use std::rc::Rc;

const OWNER_WORDS: &str =
    "index gpu uuid pid device container pod process comm command service instance host hostname";
/// A running process always has some of these, so a 0 is a failed sample or a process that has
/// ended.
const NEVER_ZERO_WORDS: &str = "mem memory rss pss uss res resident real private working footprint";

pub fn describe(
    mut layout: Layout,
    keys: &[Rc<str>],
    tracks: Vec<Track>,
    log: &mut Log,
) -> Result<RecordingBuilder> {
    let calendar =
        if let Times::Dates(dates) = &layout.times { Some(dates.calendar(log)) } else { None };
    let in_order = |track| in_time_order(track, calendar.as_ref(), &mut layout.notes, log);
    let tracks: Vec<Track> = tracks.into_iter().map(in_order).collect();
    let gpu = layout.unnumbered_gpus.map(|_| Name::new("index"));
    let key_names: Vec<&Name> =
        layout.keys.iter().map(|&column| &layout.names[column]).chain(&gpu).collect();
    let varies = varying_parts(keys, &tracks, key_names.len());
    let origin = tracks.iter().filter_map(|track| track.stamps.first()).min().unwrap_or(0);
    let end = tracks.iter().filter_map(|track| track.stamps.last()).max().unwrap_or(0);
    let (mut all, mut missing) = (Vec::new(), 0);
    for (index, Track { mut stamps, values }) in tracks.into_iter().enumerate() {
        stamps.rebase(origin);
        let times = Rc::new(stamps);
        let parts = key_names.iter().copied().zip(keys[index].split(KEY_END)).zip(&varies);
        let key: Vec<(&Name, &str)> =
            parts.filter_map(|(part, varies)| varies.then_some(part)).collect();
        for (measured, values) in layout.measured.iter().zip(values) {
            let (name, (points, gaps)) = (&layout.names[measured.column], present(&times, values));
            missing += times.len() - points.len();
            let mut line = Series { gaps, ..series(name, measured.measure.unit, &key, points) };
            // A lone column whose header says nothing is what the file was logged for, or what its
            // key names.
            let is_unnamed = !layout.has_header || name.header.eq_ignore_ascii_case("value");
            if is_unnamed && layout.measured.len() == 1 && line.metric.unit == Unit::Number {
                let by_key = Name::new(&keys[index]).role(Unit::Number);
                // Hosts and pids say whose figure it is, and leave it as unnamed as it was.
                let names_metric = key.iter().any(|(column, _)| !column.says(OWNER_WORDS));
                line.metric.harm =
                    if names_metric { by_key } else { Harm::Rising { min_change: 0.0 } };
            }
            all.push(line);
        }
    }
    all.retain(|series| !series.points.is_empty());
    if all.is_empty() {
        refuse!("no column beside the time has a value that can be read");
    }
    let clock = match &calendar {
        Some(calendar) if calendar.has_zone => Clock::Epoch(origin),
        Some(_) => Clock::Epoch(origin + layout.to_utc_ns.unwrap_or(0)),
        None if epoch_unit(origin as f64) == Some(1) => Clock::Epoch(origin),
        None => Clock::Unknown,
    };
    let is_judged = all.iter().any(|series| series.harm() != Harm::None);
    let Layout { mut guesses, mut notes, to_utc_ns, names, .. } = layout;
    if missing > 0 {
        notes.push(format!(
            "There is no value in {}, which the lines leave out.",
            counted(missing, "cell")
        ));
    }
    if !is_judged {
        notes.push("No column is known to be memory in use, so none is judged for growth; --unit names a size.".into());
    }
    if let Some(Calendar { guess, note, has_zone, .. }) = calendar {
        guesses.splice(1..1, guess);
        notes.extend(note);
        notes.extend(
            (!has_zone && to_utc_ns.is_none())
                .then(|| "Dates name no zone, so clock times are shown as written.".into()),
        );
    }
    if names
        .iter()
        .any(|name| perfmon_path(&name.header).is_some_and(|(object, _)| object.contains('#')))
    {
        notes
            .push("Windows renumbers instances such as app#1 when a process exits, which can look like a step.".into());
    }
    let mut recording = RecordingBuilder::default();
    recording.set_time(clock, Some(end - origin));
    recording.add_series(all);
    recording.add_guesses(guesses);
    notes.into_iter().for_each(|note| recording.note(note));
    Ok(recording)
}

/// For each part of the keys, whether it differs between tracks that have values. The others need
/// no mention.
fn varying_parts(keys: &[Rc<str>], tracks: &[Track], parts: usize) -> Vec<bool> {
    let (mut varies, mut first) = (vec![false; parts], None);
    for (key, track) in keys.iter().zip(tracks) {
        if track
            .values
            .iter()
            .any(|values| values.extremes(0..values.len()).is_some_and(|(_, max)| max != MISSING))
        {
            let pairs = key.split(KEY_END).zip(first.get_or_insert(key).split(KEY_END));
            varies
                .iter_mut()
                .zip(pairs)
                .for_each(|(varies, (part, first))| *varies |= part != first);
        }
    }
    varies
}

/// Turns stamps into times and sorts the rows by them.
fn in_time_order(
    track: Track,
    calendar: Option<&Calendar>,
    notes: &mut Vec<String>,
    log: &mut Log,
) -> Track {
    let times = || {
        track
            .stamps
            .iter()
            .map(|stamp| calendar.map_or(Some(stamp), |calendar| calendar.time(stamp)))
    };
    let (mut count, mut steps_back, mut repeats, mut latest) = (0, 0, 0, i64::MIN);
    for time in times().flatten() {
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

/// The values that are not missing, and the indexes of those that follow a gap.
fn present(times: &Rc<Column>, values: Column) -> (Points, Vec<usize>) {
    if values.extremes(0..values.len()).is_none_or(|(min, _)| min != MISSING) {
        return (Points::floats(times.clone(), values), Vec::new());
    }
    let (mut kept_times, mut kept, mut gaps) = (Column::default(), Column::default(), Vec::new());
    for (time, value) in times.iter().zip(values.iter()) {
        if value != MISSING {
            kept_times.push(time);
            kept.push(value);
        } else if !kept.is_empty() && gaps.last() != Some(&kept.len()) {
            gaps.push(kept.len());
        }
    }
    gaps.pop_if(|gap| *gap == kept.len());
    (Points::floats(kept_times, kept), gaps)
}

/// `None` if there are no zeros to leave out, or nothing else.
fn without_zeros(points: &Points) -> Option<Points> {
    points.extremes(0..points.len()).filter(|&(min, max)| min == 0.0 && max > 0.0)?;
    let kept = || (0..points.len()).filter(|&index| points.value(index) != 0.0);
    let times: Column = kept().map(|index| points.time(index)).collect();
    let values: Column = kept().map(|index| Points::encode_float(points.value(index))).collect();
    Some(Points::floats(times, values))
}

/// `key` has each column that rows are split by, and this series' value in it.
fn series(name: &Name, unit: Unit, key: &[(&Name, &str)], points: Points) -> Series {
    let harm = name.role(unit);
    let has_failed_zeros = harm.is_rising() && name.says(NEVER_ZERO_WORDS);
    let comparable = has_failed_zeros.then(|| without_zeros(&points)).flatten();
    // A total that never moves is a capacity, such as nvidia-smi's `memory.total`.
    let is_capacity =
        name.says("total") && points.extremes(0..points.len()).is_some_and(|(min, max)| min == max);
    let mut metric = Metric::logged(&name.bare, unit, if is_capacity { Harm::None } else { harm });
    let (mut matched_name, mut cause) = (None, None);
    if let Some((object, counter)) = perfmon_path(&name.header) {
        let label = format!("{object}\\{counter}");
        let phrase = format!("{} of {}", shorten(counter, 60), shorten(object, 60));
        metric = metric.labelled(label.clone()).phrased(phrase);
        (matched_name, cause) = (Some(label), Some(object.to_owned()));
    } else if let Some((common_name, phrase)) = name.psrecord_subject().filter(|_| key.is_empty()) {
        metric = metric.phrased(phrase);
        matched_name = Some(common_name.to_owned());
    }
    if !key.is_empty() {
        return Series { comparable, ..Series::of(&Rc::new(subject(key)), metric, points) };
    }
    let match_key = matched_name.map(|name| format!("{}/{name}", metric.family.id_parts().0));
    Series { comparable, match_key, cause, ..Series::new(metric, points) }
}

fn subject(key: &[(&Name, &str)]) -> Subject {
    let (mut names, mut lasting_parts, mut pid) = (Vec::new(), Vec::new(), None);
    for &(column, value) in key {
        let is_gpu = column.says("index column") && value.parse::<u32>().is_ok();
        let noun = if is_gpu {
            "GPU"
        } else if column.says("column") {
            ""
        } else {
            &column.bare
        };
        names.push(format!("{noun} {}", shorten(value, 60)).trim().to_owned());
        match value.parse() {
            Ok(number) if column.says("pid") => pid = Some(number),
            _ => lasting_parts.push(value),
        }
    }
    Subject {
        id: key.iter().map(|(_, value)| *value).collect::<Vec<_>>().join("/"),
        name: names.join(", "),
        // Pids differ between runs, so series are matched by the rest of their key.
        key: pid.map(|_| lasting_parts.join("/")),
        pid,
        is_tracer: false,
    }
}
