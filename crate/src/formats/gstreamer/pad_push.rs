//! The `pad-push-timings` tracer: how long each push on a pad took. A row is written at its end,
//! with its start time.

use super::name_filter::{EXCLUDE, INCLUDE};
use super::named_rows::{Field, Tracer, Track};
use crate::base::options::Options;
use crate::base::{Cell, Result, Unit, counted, limits, row};
use crate::formats::{Format, Input, Signature};
use crate::model::{Family, Heading, Metric, RecordingBuilder, Sampling, Series, Table, Total};

pub static FORMAT: Format = Format {
    id: "gstreamer-pad-push",
    name: "GStreamer pad push timings",
    recording: (
        "Needs gst-plugins-rs 0.13. Stop with EOS or Ctrl-C: the file is written at shutdown.",
        "GST_TRACERS='pad-push-timings(file=pushes.log)' gst-launch-1.0 …",
    ),
    example: ("slow-element.log", "One pad takes over 40 ms a push"),
    options: &[INCLUDE, EXCLUDE],
    finds: &[],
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

impl Tracer<2> for PadPush {
    const NAMED: &'static str = "pads";
    const FIELDS: &'static [Field] = &[Field::Amount("a duration in nanoseconds")];

    fn describe(pads: &[Track], _: &Options) -> Result<RecordingBuilder> {
        let family = Family::primary("push", "Push duration");
        let push_time = Metric::new(family, "The push time", Unit::Ns, Sampling::PerEvent);
        let series = |pad: &Track| Series::of(&pad.subject(), push_time.clone(), pad.points(0));
        let slowest = pads.iter().max_by_key(|pad| pad.extremes(0).1);
        let longest_push = slowest.map(|pad| pad.extremes(0).1);
        let rows = Table::rank(pads.iter().map(statistics).collect::<Result<_>>()?, 2, &[0]);
        let samples: usize = pads.iter().map(|pad| pad.times.len()).sum();

        let mut recording = RecordingBuilder::default();
        recording.add_series(pads.iter().map(series));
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

fn statistics(pad: &Track) -> Result<Vec<Cell>> {
    let total = limits::checked(pad.fields[0].iter().try_fold(0, i64::checked_add), "durations")?;
    let (pushes, (min, max)) = (pad.times.len(), pad.extremes(0));
    Ok(row![pad.name.clone(), pushes, total, min, max, total as f64 / pushes as f64])
}

#[cfg(test)]
mod tests;
