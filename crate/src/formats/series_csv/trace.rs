//! The series and notes of a table of samples.

use super::layout::Layout;
use super::order::in_time_order;
use super::track::{KEY_END, MISSING, Track};
use super::{roles, sums};
use crate::base::{Clock, Log, Result, Unit, counted, refuse, shorten};
use crate::model::{Harm, Metric, RecordingBuilder, Series, Subject};
use crate::parse::lives::{join_restarted, restarts_shown_by, without_zeros};
use crate::parse::name::{Name, perfmon_path};
use crate::parse::sizes::Measure;
use crate::parse::times::{Calendar, Times, epoch_unit};
use crate::parse::vocabulary::NEVER_ZERO_WORDS;
use crate::store::{Column, Points};
use std::rc::Rc;

const OWNER_WORDS: &str =
    "index gpu uuid pid device container pod process comm command service instance host hostname";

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
    let (mut all, mut restarts, mut missing) = (Vec::new(), Vec::new(), 0);
    for (index, Track { mut stamps, values }) in tracks.into_iter().enumerate() {
        stamps.rebase(origin);
        let times = Rc::new(stamps);
        let parts = key_names.iter().copied().zip(keys[index].split(KEY_END)).zip(&varies);
        let key: Vec<(&Name, &str)> =
            parts.filter_map(|(part, varies)| varies.then_some(part)).collect();
        for (measured, values) in layout.measured.iter().zip(values) {
            let (name, (points, gaps)) = (&layout.names[measured.column], present(&times, values));
            missing += if points.is_empty() { 0 } else { times.len() - points.len() };
            let is_lone = layout.measured.len() == 1 && !measured.is_harm_typed;
            let line = match named_by_key(name, &key).filter(|_| is_lone && !measured.is_typed) {
                Some(metric) => dotnet_counter(&metric, &points),
                None => {
                    // A lone column whose header says nothing is what the file was logged for, or
                    // what its key names.
                    let is_unnamed =
                        !layout.has_header || name.header.eq_ignore_ascii_case("value");
                    let unit = measured.measure.unit;
                    let harm = match key.iter().any(|(column, _)| !column.says(OWNER_WORDS)) {
                        _ if !(is_lone && is_unnamed && unit == Unit::Number) => measured.harm,
                        true => Name::new(&keys[index]).role(Unit::Number),
                        // Hosts and pids say whose figure it is, and leave it as unnamed as it was.
                        false => Harm::Rising { min_change: 0.0 },
                    };
                    series(name, Metric::logged(&name.bare, unit, harm), &key, points)
                }
            };
            let mut line = Series { gaps, ..line };
            if !measured.is_harm_typed && !line.points.is_empty() {
                roles::weigh_values(name, &mut line, log);
            }
            let is_uptime = name.says("uptime etimes");
            if is_uptime || name.says("restart restarts") {
                restarts.extend(restarts_shown_by(&line, is_uptime));
            }
            all.push(line);
        }
    }
    all.retain(|series| !series.points.is_empty());
    if all.is_empty() {
        refuse!("no column beside the time has a value that can be read");
    }
    let (mut all, new_pids) = join_restarted(all);
    sums::link(&mut all);
    let clock = match &calendar {
        Some(calendar) if !calendar.has_year => Clock::Unknown,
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
        notes.push("No column is known to be memory in use, so none is judged for growth; --unit names a size, and --judge any column.".into());
    }
    if let Some(Calendar { guess, note, has_zone, has_year, .. }) = calendar {
        guesses.splice(1..1, guess);
        notes.extend(note);
        notes.extend(
            (has_year && !has_zone && to_utc_ns.is_none())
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
    // A new pid says the same as a count of restarts, and says whose series go on.
    (if new_pids.is_empty() { restarts } else { new_pids })
        .into_iter()
        .for_each(|restart| recording.restart(restart));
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

/// dotnet-counters has one column of values, and gives each one's name and unit in a key.
fn named_by_key(name: &Name, key: &[(&Name, &str)]) -> Option<Name> {
    let (_, counter) = key.iter().find(|(column, _)| column.header == "Counter Name")?;
    (name.header == "Mean/Increment").then(|| Name::new(counter))
}

fn dotnet_counter(name: &Name, points: &Points) -> Series {
    // Its MB is 10^6.
    let Measure { unit, factor } = name.measure().unwrap_or(Measure::NUMBER).decimal();
    let scaled = |index| {
        let value = points.value(index) * factor;
        Points::encode_float(if unit == Unit::Bytes { value.round() } else { value })
    };
    let values: Column = (0..points.len()).map(scaled).collect();
    let metric = Metric::logged(&name.bare, unit, name.role(unit));
    let series = Series::new(metric, Points::floats(points.times().clone(), values));
    Series { cause: Some("process".to_owned()), ..series }
}

/// `key` has each column that rows are split by, and this series' value in it.
fn series(name: &Name, mut metric: Metric, key: &[(&Name, &str)], points: Points) -> Series {
    let has_failed_zeros = metric.harm.is_rising() && name.says(NEVER_ZERO_WORDS);
    let comparable = has_failed_zeros.then(|| without_zeros(&points)).flatten();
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
    let mut given = key.iter().map(|(_, value)| *value).filter(|value| !value.is_empty());
    if let (Some(name), None) = (given.next(), given.next())
        && sums::is_sum(name)
    {
        return Subject::named(name);
    }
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
