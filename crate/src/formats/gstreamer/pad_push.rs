//! The `pad-push-timings` tracer: how long each push on a pad took. A row is written at its end,
//! with its start time.

use super::name_filter::{EXCLUDE, INCLUDE};
use super::named_rows::{Field, Tracer};
use super::track::Track;
use crate::base::options::Options;
use crate::base::{Cell, Result, Unit, counted, limits, row};
use crate::formats::{Format, Input, Signature};
use crate::model::{
    Family, Finding, Heading, Metric, RecordingBuilder, Sampling, Series, Severity, Statement,
    Table, Total,
};

const SLOWEST_PAD: &str = "slowest_pad";

pub static FORMAT: Format = Format {
    id: "gstreamer-pad-push",
    name: "GStreamer pad push timings",
    recording: (
        "Needs gst-plugins-rs 0.13, which a stock install lacks: check with `gst-inspect-1.0 \
         rstracers`. Stop with EOS or Ctrl-C: the file is written at shutdown.",
        "GST_TRACERS='pad-push-timings(file=pushes.log)' gst-launch-1.0 …",
    ),
    example: ("slow-element.log", "One pad takes over 40 ms a push"),
    options: &[INCLUDE, EXCLUDE],
    finds: &[SLOWEST_PAD],
    input: Input::Stream {
        signature: Signature::Line(|line, splitter| splitter.fits(line, PadPush::has_layout)),
        open: PadPush::open,
        parts: None,
    },
};

const HEADINGS: [Heading; 6] = [
    Heading("name", "Pad", Unit::Text),
    Heading("pushes", "Pushes", Unit::Count),
    Heading("total_ns", "Total", Unit::Ns),
    Heading("min_ns", "Shortest", Unit::Ns),
    Heading("max_ns", "Longest", Unit::Ns),
    Heading("mean_ns", "Mean", Unit::Ns),
];

struct PadPush;

impl Tracer<3> for PadPush {
    const NAMED: &'static str = "pads";
    const FIELDS: &'static [Field] = &[Field::Amount("a duration in nanoseconds")];

    fn describe(pads: &[Track], _: &Options) -> Result<RecordingBuilder> {
        let family = Family::primary("push", "Push duration");
        let push_time = Metric::new(family, "The push time", Unit::Ns, Sampling::PerEvent);
        let series = |pad: &Track| Series::of(&pad.subject(), push_time.clone(), pad.points(0));
        let slowest = pads.iter().max_by_key(|pad| pad.extremes(0).1);
        let longest_push = slowest.map(|pad| pad.extremes(0).1);
        let totals: Vec<i64> = pads.iter().map(total_ns).collect::<Result<_>>()?;
        let rows = Table::rank(pads.iter().zip(&totals).map(statistics).collect(), 2, &[0]);
        let busiest = pads.iter().zip(totals).rev().max_by_key(|(_, total)| *total);
        let samples: usize = pads.iter().map(|pad| pad.times.len()).sum();

        let mut recording = RecordingBuilder::default();
        recording.add_series(pads.iter().map(series));
        recording.add_anomalies(busiest.map(|(pad, total)| slowest_pad(pad, total, series(pad))));
        recording.add_totals([
            Total::new("max_push_ns", "Longest push", Unit::Ns, longest_push)
                .key(slowest.map(Track::short_name).unwrap_or_default()),
            Total::new("pads", "Pads", Unit::Count, pads.len()).key(counted(samples, "timing")),
        ]);
        let table = Table::new("pads", "Push time by pad", &HEADINGS, rows);
        recording.add_tables([table.bars("total_ns")]);
        recording.note(
            "A push includes all that follows the pad in its thread, waiting too, so the pads do \
             not add up.",
        );
        Ok(recording)
    }
}

fn total_ns(pad: &Track) -> Result<i64> {
    limits::checked(pad.fields[0].iter().try_fold(0, i64::checked_add), "durations")
}

fn statistics((pad, &total): (&Track, &i64)) -> Vec<Cell> {
    let (pushes, (min, max)) = (pad.times.len(), pad.extremes(0));
    row![pad.name.clone(), pushes, total, min, max, total as f64 / pushes as f64]
}

/// What this tracer is run to learn. It is no warning: some pad is always the slowest.
fn slowest_pad(pad: &Track, total_ns: i64, series: Series) -> Finding {
    let pushes = pad.times.len();
    let [total, mean, longest] = [total_ns, total_ns / pushes as i64, pad.extremes(0).1]
        .map(|ns| Unit::Ns.format(ns as f64));
    let headline = format!("Pad {} spends most time pushing: {mean} a push.", pad.short_name());
    let statement = Statement::new(headline).adding(&format!(
        "That is {total} in all, and {longest} at the most. Look at the elements that follow it, up \
         to the next queue. This trace has no memory to judge."
    ));
    Finding {
        series: Some(series.id),
        table: Some("pads"),
        is_good_answer: Some(false),
        ..Finding::new(SLOWEST_PAD, Severity::Info, statement)
    }
}

#[cfg(test)]
mod tests;
