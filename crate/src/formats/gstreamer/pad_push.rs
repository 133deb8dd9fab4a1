//! The `pad-push-timings` tracer: how long each push on a pad took. A row is written at its end, with its start time.

use super::name_filter::{EXCLUDE, INCLUDE};
use super::named_rows::{Field, Tracer, Track};
use crate::formats::{Format, Input, Sign};
use crate::limits;
use crate::model::{Cell, Heading, Panel, Series, Style, Table, Total, Trace, Unit, counted, row};
use crate::options::Options;
use crate::refusal::Result;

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
        sign: Sign::Line(|line, splitter| splitter.fits(line, PadPush::has_layout)),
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

    fn describe(pads: &[Track], _: &Options) -> Result<Trace> {
        let series = pads.iter().map(|pad| Series {
            subject: format!("The push time of {}", pad.short_name()),
            style: Style::Dots,
            ..Series::new("push", &pad.name, Unit::Ns, pad.points(0))
        });
        let slowest = pads.iter().max_by_key(|pad| pad.extremes(0).1);
        let rows = Table::rank(pads.iter().map(statistics).collect::<Result<_>>()?, 2, &[0]);
        let samples: usize = pads.iter().map(|pad| pad.times.len()).sum();
        Ok(Trace {
            totals: vec![
                Total::new("max_push_ns", "Longest push", Unit::Ns, slowest.map(|pad| pad.extremes(0).1))
                    .key(slowest.map(Track::short_name).unwrap_or_default()),
                Total::new("pads", "Pads", Unit::Count, pads.len()).key(counted(samples, "timing")),
            ],
            panels: vec![Panel::new("push", "Push duration", Unit::Ns, series.collect())],
            tables: vec![Table::new("pads", "Push time by pad", &HEADINGS, rows).bars("total_ns")],
            notes: vec![
                "A push includes all that follows the pad in its thread, waiting too, so the pads do not add up."
                    .to_owned(),
            ],
            ..Trace::default()
        })
    }
}

fn statistics(pad: &Track) -> Result<Vec<Cell>> {
    let total = limits::checked(pad.fields[0].iter().try_fold(0, i64::checked_add), "durations")?;
    let (pushes, (min, max)) = (pad.times.len(), pad.extremes(0));
    Ok(row![pad.name.clone(), pushes, total, min, max, total as f64 / pushes as f64])
}

#[cfg(test)]
mod tests {
    use crate::testing::report_of;
    use serde_json::json;

    #[test]
    fn pushes_are_ordered_by_their_start() {
        let report = report_of("20,a:src,0x1,1\n10,a:src,0x1,40\n12,b:src,0x2,3\n", &[]).unwrap();
        assert_eq!(report["series"]["push/a:src"]["last"], 1);
        assert_eq!(report["totals"], json!({ "max_push_ns": 40, "pads": 2, "duration_ns": 10 }));
        assert_eq!(
            report["tables"]["pads"][0],
            json!({ "name": "a:src", "pushes": 2, "total_ns": 41, "min_ns": 1, "max_ns": 40, "mean_ns": 20.5 })
        );
    }

    #[test]
    fn a_sum_that_overflows_is_refused() {
        let refusal = report_of("1,a:src,0x1,4000000000000000000\n".repeat(3), &[]).unwrap_err();
        assert!(refusal.to_string().contains("durations add up"));
    }
}
