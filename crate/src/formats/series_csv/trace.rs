//! The panels, totals and notes of a table of samples.

use super::columns::{Name, perfmon_path};
use super::layout::Layout;
use super::rows::{KEY_END, MISSING, Track};
use super::times::{Calendar, Times, epoch_unit};
use crate::base::{Clock, Log, Position, Result, Unit, counted, refuse, shorten};
use crate::model::{Panel, Role, Series, Style, Total, Trace};
use crate::store::{Column, Points, SortedRows};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Plain numbers get a panel each, since they share no scale. Past this many panels, they start
/// folded.
const OPEN_PANELS: usize = 5;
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
) -> Result<Trace> {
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
            if is_unnamed && layout.measured.len() == 1 && line.unit == Unit::Number {
                let by_key = Name::new(&keys[index]).role(Unit::Number);
                // Hosts and pids say whose figure it is, and leave it as unnamed as it was.
                let names_metric = key.iter().any(|(column, _)| !column.says(OWNER_WORDS));
                line.role = if names_metric { by_key } else { Role::Rising { least: 0.0 } };
            }
            all.push((name, line));
        }
    }
    all.retain(|(_, series)| !series.points.is_empty());
    if all.is_empty() {
        refuse!("no column beside the time has a value that can be read");
    }
    let clock = match &calendar {
        Some(calendar) if calendar.has_zone => Clock::Epoch(origin),
        Some(_) => Clock::Epoch(origin + layout.to_utc_ns.unwrap_or(0)),
        None if epoch_unit(origin as f64) == Some(1) => Clock::Epoch(origin),
        None => Clock::Unknown,
    };
    let is_judged = all.iter().any(|(_, series)| series.role != Role::Unjudged);
    let (totals, panels) = (totals(&all), panels(all));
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
    Ok(Trace {
        duration_ns: Some(end - origin),
        clock,
        totals,
        panels,
        notes,
        guesses,
        ..Trace::default()
    })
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
    let prefix = match unit {
        Unit::Bytes => "memory",
        Unit::Percent => "load",
        _ => "other",
    };
    let mut series = Series {
        style: Style::Line,
        role: name.role(unit),
        ..Series::new(prefix, &name.bare, unit, points)
    };
    series.subject = shorten(&name.bare, 80).into_owned();
    if matches!(series.role, Role::Rising { .. }) && name.says(NEVER_ZERO_WORDS) {
        series.comparable = without_zeros(&series.points);
    }
    // A total that never moves is a capacity, such as nvidia-smi's `memory.total`.
    if name.says("total")
        && series.points.extremes(0..series.points.len()).is_some_and(|(min, max)| min == max)
    {
        series.role = Role::Unjudged;
    }
    if let Some((object, counter)) = perfmon_path(&name.header) {
        series.label = format!("{object}\\{counter}");
        series.subject = format!("{} of {}", shorten(counter, 60), shorten(object, 60));
        series.match_key = Some(format!("{prefix}/{}", series.label));
        series.cause = Some(object.to_owned());
    } else if let Some((match_key, subject)) = name.psrecord_subject().filter(|_| key.is_empty()) {
        series.subject = subject.to_owned();
        series.match_key = Some(format!("{prefix}/{match_key}"));
    }
    if !key.is_empty() {
        // Pids differ between runs, so series are matched by the rest of their key.
        let (mut owners, mut match_key) = (Vec::new(), series.id.clone());
        for (column, value) in key {
            let is_gpu = column.says("index column") && value.parse::<u32>().is_ok();
            let noun = if is_gpu {
                "GPU"
            } else if column.says("column") {
                ""
            } else {
                &column.bare
            };
            owners.push(format!("{noun} {}", shorten(value, 60)).trim().to_owned());
            series.id += &format!("/{value}");
            match value.parse() {
                Ok(pid) if column.says("pid") => series.pid = Some(pid),
                _ => match_key += &format!("/{value}"),
            }
        }
        let owner = owners.join(", ");
        series.match_key = series.pid.map(|_| match_key);
        series.label = format!("{}, {owner}", series.label);
        series.subject = format!("{} of {owner}", series.subject);
        series.cause = Some(owner);
    }
    series
}

fn panels(all: Vec<(&Name, Series)>) -> Vec<Panel> {
    let shared = [
        ("memory", "Memory", Unit::Bytes),
        ("memory.available", "Available memory", Unit::Bytes),
        ("load", "Load", Unit::Percent),
        // Virtual size would flatten the memory in use.
        ("memory.other", "Other sizes", Unit::Bytes),
    ];
    let mut panels =
        Vec::from(shared.map(|(id, title, unit)| Panel::new(id, title, unit, Vec::new())));
    let mut own = FxHashMap::default();
    for (name, series) in all {
        let place = match (series.unit, series.role) {
            (Unit::Bytes, Role::Rising { .. }) => 0,
            (Unit::Bytes, Role::Falling { .. }) => 1,
            (Unit::Percent, _) => 2,
            (Unit::Bytes, Role::Unjudged) => 3,
            _ => *own.entry(&name.bare).or_insert(panels.len()),
        };
        if place == panels.len() {
            panels.push(Panel::new(
                &format!("other.{}", name.bare),
                &shorten(&name.bare, 80),
                series.unit,
                Vec::new(),
            ));
        }
        panels[place].series.push(series);
    }
    panels.retain(|panel| !panel.series.is_empty());
    let is_judged = |panel: &Panel| panel.series.iter().any(|series| series.role != Role::Unjudged);
    let (mut panels, rest): (Vec<Panel>, Vec<Panel>) = panels.into_iter().partition(is_judged);
    panels.extend(rest);
    for (place, panel) in panels.iter_mut().enumerate().skip(1) {
        let varies = |series: &Series| {
            series.points.extremes(0..series.points.len()).is_some_and(|(min, max)| min < max)
        };
        panel.is_hidden = place >= OPEN_PANELS || !panel.series.iter().any(varies);
    }
    panels
}

/// The figures of the size in use that has the highest peak, and of one that moves if any does.
fn totals(all: &[(&Name, Series)]) -> Vec<Total> {
    let sizes = all.iter().map(|(_, series)| series).filter(|series| series.unit == Unit::Bytes);
    let sizes = sizes.filter(|series| matches!(series.role, Role::Rising { .. }));
    let ranked = sizes.filter_map(|series| {
        series.points.extremes(0..series.points.len()).map(|(min, max)| ((min < max, max), series))
    });
    let Some(((_, peak), series)) =
        ranked.reduce(|best, next| if next.0 > best.0 { next } else { best })
    else {
        return Vec::new();
    };
    let last = series.points.value(series.points.len() - 1);
    vec![
        Total::new("peak_bytes", "Peak", Unit::Bytes, peak.round() as i64).key(&series.subject),
        Total::new("end_bytes", "At the end", Unit::Bytes, last.round() as i64)
            .key(&series.subject),
    ]
}
