//! The `queue-levels` tracer: how full each queue was in bytes, time and buffers, then its three
//! limits.

use super::name_filter::{EXCLUDE, INCLUDE};
use super::named_rows::{Field, Tracer};
use super::track::Track;
use crate::base::options::{OptionSpec, Options};
use crate::base::{Cell, Result, Unit, row};
use crate::formats::{Format, Input, Signature};
use crate::model::metrics::{MIN_PAIRED_BYTES, MIN_PAIRED_COUNT};
use crate::model::{
    AtLimit, Family, Heading, Metric, RecordingBuilder, Sampling, Series, Table, Total,
};

const BYTES: OptionSpec =
    OptionSpec::switch("bytes", "Bytes", "Draw queue levels in bytes [default: all three]");
const TIME: OptionSpec =
    OptionSpec::switch("time", "Time", "Draw queue levels in time [default: all three]");
const BUFFERS: OptionSpec =
    OptionSpec::switch("buffers", "Buffers", "Draw queue levels in buffers [default: all three]");
const NO_MAX: OptionSpec =
    OptionSpec::switch("no-max", "Hide limits", "Leave out the lines for the queues' limits");

pub static FORMAT: Format = Format {
    id: "gstreamer-queue-levels",
    name: "GStreamer queue levels",
    recording: (
        "Needs gst-plugins-rs 0.9, which a stock install lacks: check with `gst-inspect-1.0 \
         rstracers`. Stop with EOS or Ctrl-C: the file is written at shutdown.",
        "GST_TRACERS='queue-levels(file=queues.log)' gst-launch-1.0 …",
    ),
    example: ("backlog.log", "An unlimited queue feeds a slow consumer"),
    options: &[INCLUDE, EXCLUDE, BYTES, TIME, BUFFERS, NO_MAX],
    finds: &[],
    input: Input::Stream {
        signature: Signature::Line(|line, splitter| splitter.fits(line, QueueLevels::has_layout)),
        open: QueueLevels::open,
        parts: None,
    },
};

/// One of the three ways in which a queue's level is told.
struct Measure {
    /// Its key is the id of the measure's family.
    option: OptionSpec,
    family_name: &'static str,
    phrase: &'static str,
    unit: Unit,
    min_growth: f64,
}

/// In the order of a row's fields.
const MEASURES: [Measure; 3] = [
    Measure {
        option: BYTES,
        family_name: "Queue level in bytes",
        phrase: "The data waiting in queue {subject}",
        unit: Unit::Bytes,
        min_growth: MIN_PAIRED_BYTES,
    },
    Measure {
        option: TIME,
        family_name: "Queue level in time",
        phrase: "The media time waiting in queue {subject}",
        unit: Unit::Ns,
        // Half of what a queue holds by default.
        min_growth: 5e8,
    },
    Measure {
        option: BUFFERS,
        family_name: "Queue level in buffers",
        phrase: "The number of buffers in queue {subject}",
        unit: Unit::Count,
        min_growth: MIN_PAIRED_COUNT,
    },
];
/// A measure's limit lies this many fields after its level.
const LIMIT: usize = MEASURES.len();

struct QueueLevels;

impl Tracer<8> for QueueLevels {
    const NAMED: &'static str = "queues";
    const FIELDS: &'static [Field] = &[
        Field::Amount("a level in bytes"),
        Field::Amount("a level in nanoseconds"),
        Field::Amount("a level in buffers"),
        Field::Limit("a limit in bytes"),
        Field::Limit("a limit in nanoseconds"),
        Field::Limit("a limit in buffers"),
    ];

    fn describe(queues: &[Track], options: &Options) -> Result<RecordingBuilder> {
        let is_chosen = |measure: usize| options.is_on(&MEASURES[measure].option);
        let takes_all = !(0..LIMIT).any(is_chosen);
        let full: Vec<usize> = queues.iter().map(full_samples).collect();

        let mut recording = RecordingBuilder::default();
        for measure in (0..LIMIT).filter(|&measure| takes_all || is_chosen(measure)) {
            for queue in queues {
                let level = level_series(queue, measure);
                let limit = (!options.is_on(&NO_MAX)).then(|| limit_series(queue, measure, &level));
                recording.add_series([level].into_iter().chain(limit));
            }
        }
        recording.add_totals(totals(queues, &full));
        recording.add_tables([table(queues, &full)]);
        recording
            .note("A limit of 0 means unlimited, and has no line. A level can pass its limit.");
        Ok(recording)
    }
}

fn full_samples(queue: &Track) -> usize {
    let limited: Vec<usize> =
        (0..LIMIT).filter(|measure| queue.extremes(measure + LIMIT).1 > 0).collect();
    let reaches = |measure: usize, row| {
        (1..=queue.fields[measure].get(row)).contains(&queue.fields[measure + LIMIT].get(row))
    };
    (0..queue.times.len())
        .filter(|&row| limited.iter().any(|&measure| reaches(measure, row)))
        .count()
}

fn last_limits(queue: &Track) -> [i64; LIMIT] {
    std::array::from_fn(|measure| queue.fields[measure + LIMIT].last().unwrap_or(0))
}

fn totals(queues: &[Track], full: &[usize]) -> Vec<Total> {
    let shares = queues
        .iter()
        .zip(full)
        .map(|(queue, &full)| (100.0 * full as f64 / queue.times.len() as f64, queue));
    let fullness = match shares.max_by(|left, right| left.0.total_cmp(&right.0)) {
        Some((share, queue)) if share > 0.0 => {
            format!(
                "{} is full in {} of its samples",
                queue.short_name(),
                Unit::Percent.format(share)
            )
        }
        _ => "none was ever full".to_owned(),
    };
    let highest = queues.iter().max_by_key(|queue| queue.extremes(0).1);
    vec![
        Total::new(
            "max_level_bytes",
            "Highest level",
            Unit::Bytes,
            highest.map(|queue| queue.extremes(0).1),
        )
        .key(highest.map(Track::short_name).unwrap_or_default()),
        Total::new("queues", "Queues", Unit::Count, queues.len()).key(fullness),
    ]
}

fn level_series(queue: &Track, measure: usize) -> Series {
    let Measure { ref option, family_name, phrase, unit, min_growth } = MEASURES[measure];
    let family = Family::primary(option.key, family_name);
    let metric = Metric::new(family, phrase, unit, Sampling::Held)
        .harmful_above(min_growth)
        .at_limit(AtLimit::Waits);
    let hint = if last_limits(queue) == [0; LIMIT] {
        "The queue has no limit and is filled faster than it is read: set a max-size property, or \
         speed up what follows it."
    } else {
        "The queue is filled faster than it is read, and will block or drop buffers at its limit."
    };
    Series::of(&queue.subject(), metric, queue.points(measure)).with_hint(hint)
}

fn limit_series(queue: &Track, measure: usize, level: &Series) -> Series {
    let (key, field) = (MEASURES[measure].option.key, measure + LIMIT);
    let is_limited = |row| queue.fields[field].get(row) > 0;
    let (points, gaps) = match queue.extremes(field) {
        (1.., _) => (queue.points(field), Vec::new()),
        (_, 0) => Default::default(),
        _ => {
            let limited = (0..queue.times.len()).filter(|&row| is_limited(row)).enumerate();
            let resumed = limited.skip(1).filter(|&(_, row)| !is_limited(row - 1));
            (queue.points_where(field, &is_limited), resumed.map(|(point, _)| point).collect())
        }
    };
    let Metric { family, unit, .. } = level.metric.clone();
    let phrase = format!("The limit of {{subject}} in {key}");
    let metric = Metric::new(family, phrase, unit, Sampling::Limit).labelled("{subject} limit");
    Series {
        id: format!("{} limit", level.id),
        parent: Some(level.id.clone()),
        gaps,
        ..Series::of(&queue.subject(), metric, points)
    }
}

fn table(queues: &[Track], full: &[usize]) -> Table {
    let headings = [
        Heading("name", "Queue", Unit::Text),
        Heading("samples", "Samples", Unit::Count),
        Heading("full_samples", "Full", Unit::Count),
        Heading("peak_bytes", "Peak size", Unit::Bytes),
        Heading("peak_level_ns", "Peak time", Unit::Ns),
        Heading("peak_buffers", "Peak buffers", Unit::Count),
        Heading("limit_bytes", "Size limit", Unit::Bytes),
        Heading("limit_ns", "Time limit", Unit::Ns),
        Heading("limit_buffers", "Buffer limit", Unit::Count),
    ];
    let rows = queues.iter().zip(full).map(|(queue, &full)| {
        let mut row = row![queue.name.clone(), queue.times.len(), full];
        row.extend((0..LIMIT).map(|measure| Cell::from(queue.extremes(measure).1)));
        row.extend(
            last_limits(queue)
                .map(|limit| if limit == 0 { Cell::worded(limit, "none") } else { limit.into() }),
        );
        row
    });
    Table::new("queues", "Queues", &headings, Table::rank(rows.collect(), 3, &[0]))
        .about("A sample is full when some level is at or over its limit. Limits are those of the last sample.")
        .bars("peak_bytes")
}

#[cfg(test)]
mod tests;
