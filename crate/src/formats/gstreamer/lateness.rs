//! The `buffer-lateness` tracer: how long after its clock time each buffer left a pad, and the
//! latency allowed.

use super::name_filter::{EXCLUDE, INCLUDE};
use super::named_rows::{Field, Tracer};
use super::track::Track;
use crate::base::options::{OptionSpec, Options};
use crate::base::{Result, Unit, counted, row};
use crate::formats::{Format, Input, Signature};
use crate::model::{
    AtLimit, Family, Heading, Metric, RecordingBuilder, Sampling, Series, Table, Total,
};

const LATE_ONLY: OptionSpec =
    OptionSpec::switch("late-only", "Late only", "Draw only the buffers that were late");
const NO_LATENCY: OptionSpec =
    OptionSpec::switch("no-latency", "Hide latency", "Leave out the lines for the pads' latency");

pub static FORMAT: Format = Format {
    id: "gstreamer-buffer-lateness",
    name: "GStreamer buffer lateness",
    recording: (
        "Needs gst-plugins-rs 0.9, which a stock install lacks: check with `gst-inspect-1.0 \
         rstracers`. Stop with EOS or Ctrl-C: the file is written at shutdown.",
        "GST_TRACERS='buffer-lateness(file=lateness.log)' gst-launch-1.0 …",
    ),
    example: ("slow-element.log", "A slow element falls ever further behind"),
    options: &[INCLUDE, EXCLUDE, LATE_ONLY, NO_LATENCY],
    finds: &[],
    input: Input::Stream {
        signature: Signature::Line(|line, splitter| splitter.fits(line, Lateness::has_layout)),
        open: Lateness::open,
        parts: None,
    },
};

const LATENESS: usize = 0;
const LATENCY: usize = 1;
/// A pad that falls behind by less than a tenth of a second goes unnoticed by a viewer.
const MIN_GROWTH_NS: f64 = 1e8;
const FAMILY: Family = Family::primary("lateness", "Buffer lateness");

struct Lateness;

impl Tracer<4> for Lateness {
    const NAMED: &'static str = "pads";
    const FIELDS: &'static [Field] = &[
        Field::Unused("the buffer's clock time"),
        Field::Unused("the pipeline's clock time"),
        Field::Signed("a lateness in nanoseconds"),
        Field::Amount("a latency in nanoseconds"),
    ];

    fn describe(pads: &[Track], options: &Options) -> Result<RecordingBuilder> {
        let late: Vec<LateBuffers> = pads.iter().map(LateBuffers::of).collect();
        let buffers: usize = pads.iter().map(|pad| pad.times.len()).sum();
        let late_pads = late.iter().filter(|late| late.count > 0).count();
        let late_buffers: usize = late.iter().map(|late| late.count).sum();

        let mut recording = RecordingBuilder::default();
        recording.add_series(pads.iter().flat_map(|pad| series(pad, options)));
        recording.add_totals([
            Total::new("late", "Late buffers", Unit::Count, late_buffers)
                .key(format!("of {}", counted(buffers, "buffer"))),
            Total::new("pads", "Pads", Unit::Count, pads.len())
                .key(format!("{late_pads} with late buffers")),
        ]);
        recording.add_tables([table(pads, &late)]);
        recording.note(
            "A buffer is late when its lateness is above the pad's latency; below zero it is \
             early. Latency is 0 until a latency query is answered, and on a branch with no live \
             source, so buffers there tend to count as late.",
        );
        Ok(recording)
    }
}

fn is_late(pad: &Track, row: usize) -> bool {
    pad.fields[LATENESS].get(row) > pad.fields[LATENCY].get(row)
}

struct LateBuffers {
    count: usize,
    min: i64,
    max: i64,
    sum: i128,
}

impl LateBuffers {
    fn of(pad: &Track) -> Self {
        let late = (0..pad.times.len())
            .filter(|&row| is_late(pad, row))
            .map(|row| pad.fields[LATENESS].get(row));
        late.fold(Self { count: 0, min: i64::MAX, max: 0, sum: 0 }, |so_far, lateness| Self {
            count: so_far.count + 1,
            min: so_far.min.min(lateness),
            max: so_far.max.max(lateness),
            sum: so_far.sum + i128::from(lateness),
        })
    }
}

fn series(pad: &Track, options: &Options) -> Vec<Series> {
    let is_late_only = options.is_on(&LATE_ONLY);
    let points = if is_late_only {
        pad.points_where(LATENESS, &|row| is_late(pad, row))
    } else {
        pad.points(LATENESS)
    };
    let mut metric = Metric::new(FAMILY, "The lateness", Unit::Ns, Sampling::PerEvent);
    // A pad that only loses some of its lead is not falling behind.
    if is_late(pad, pad.times.len() - 1) {
        metric = metric.harmful_above(MIN_GROWTH_NS).at_limit(AtLimit::Waits);
    }
    let subject = pad.subject();
    let mut lateness = Series::of(&subject, metric, points)
        .with_hint("Something in this pad's thread, or upstream of it, is slower than real time.");
    lateness.comparable = is_late_only.then(|| pad.points(LATENESS));
    if options.is_on(&NO_LATENCY) {
        return vec![lateness];
    }
    let limit = Metric::new(FAMILY, "The latency", Unit::Ns, Sampling::Limit);
    let latency = Series {
        id: format!("{} latency", lateness.id),
        parent: (!lateness.points.is_empty()).then(|| lateness.id.clone()),
        ..Series::of(&subject, limit.labelled("{subject} latency"), pad.points(LATENCY))
    };
    vec![lateness, latency]
}

fn table(pads: &[Track], late: &[LateBuffers]) -> Table {
    let headings = [
        Heading("name", "Pad", Unit::Text),
        Heading("buffers", "Buffers", Unit::Count),
        Heading("late", "Late", Unit::Count),
        Heading("late_percent", "Share late", Unit::Percent),
        Heading("late_min_ns", "Least", Unit::Ns),
        Heading("late_max_ns", "Most", Unit::Ns),
        Heading("late_mean_ns", "Mean", Unit::Ns),
    ];
    let rows = pads.iter().zip(late).map(|(pad, &LateBuffers { count, min, max, sum })| {
        let (any, percent) = (count > 0, 100.0 * count as f64 / pad.times.len() as f64);
        let mean = any.then(|| sum as f64 / count as f64);
        row![
            pad.name.clone(),
            pad.times.len(),
            count,
            percent,
            any.then_some(min),
            any.then_some(max),
            mean
        ]
    });
    Table::new("pads", "Late buffers by pad", &headings, Table::rank(rows.collect(), 2, &[0]))
        .about("Least, most and mean are the lateness of the late buffers alone.")
        .bars("late")
}

#[cfg(test)]
mod tests;
