//! One element of the event array. Keys come in any order, and Chromium writes `args` before `ph`.

use super::cursor::{Cursor, number, unescape, unquoted};
use super::dump::DumpReader;
use crate::base::{Log, Refusal};
use crate::formats::chrome::capture::{Capture, Counter, Origin, PAGE_COUNTERS, Part, valid_time};
use serde_json::Value;

/// The text of each field, or nothing where it is missing.
#[derive(Default)]
pub struct Event<'a> {
    phase: &'a [u8],
    name: &'a [u8],
    pid: &'a [u8],
    tid: &'a [u8],
    time: &'a [u8],
    id: &'a [u8],
    args: &'a [u8],
    /// `args.dumps` was read into the [`DumpReader`].
    has_dump: bool,
}

pub enum Fault {
    /// What the event needs and does not have.
    Lacks(&'static str),
    Refused(Refusal),
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl<'a> Event<'a> {
    /// Steps over any JSON value.
    #[inline(never)]
    pub fn scan(
        cursor: &mut Cursor<'a>,
        dumps: &mut DumpReader,
        capture: &mut Capture,
    ) -> Option<Self> {
        let mut event = Self::default();
        if cursor.peek()? != b'{' {
            return cursor.value().map(|_| event);
        }
        cursor.members(|cursor, key| {
            let field = match key {
                b"ph" => &mut event.phase,
                b"name" => &mut event.name,
                b"pid" => &mut event.pid,
                b"tid" => &mut event.tid,
                b"ts" => &mut event.time,
                b"id" => &mut event.id,
                b"args" => return event.scan_args(cursor, dumps, capture),
                _ => return cursor.skip(),
            };
            cursor.value().map(|text| *field = text)
        })?;
        Some(event)
    }

    fn scan_args(
        &mut self,
        cursor: &mut Cursor<'a>,
        dumps: &mut DumpReader,
        capture: &mut Capture,
    ) -> Option<()> {
        let start = cursor.at;
        let read = cursor.members(|cursor, key| match key {
            b"dumps" => dumps.read(cursor, capture).map(|()| self.has_dump = true),
            _ => cursor.skip(),
        });
        if read.is_none() {
            if cursor.has_run_out() {
                return None;
            }
            // It may still be sound JSON of another shape.
            (cursor.at, self.has_dump) = (start, false);
            cursor.skip()?;
        }
        self.args = cursor.since(start);
        Some(())
    }

    pub fn has_phase(&self) -> bool {
        !self.phase.is_empty()
    }

    pub fn record(&self, part: &Part, capture: &mut Capture, log: &mut Log) -> Result<(), Fault> {
        match (unquoted(self.phase), unquoted(self.name)) {
            _ if !self.has_phase() => return Err(Fault::Lacks("\"ph\"")),
            (b"M", b"process_name") => {
                capture.name_process(self.pid()?, self.text_argument("name")?)?
            }
            (b"M", b"process_labels") => {
                drop(capture.labels.insert(self.pid()?, self.text_argument("labels")?))
            }
            (b"M", b"trace_buffer_overflowed") => capture.overflow.lost_end = true,
            (b"v", _) if !self.has_dump => {
                return Err(Fault::Lacks("\"args.dumps\" with hexadecimal figures"));
            }
            (b"v", _) if self.id.is_empty() => return Err(Fault::Lacks("\"id\"")),
            (b"v", _) => {
                capture.add_part(unquoted(self.id), self.time()?, self.pid()?, part, log)?
            }
            (b"C", _) => self.add_samples(self.counters()?, capture)?,
            (_, b"UpdateCounters") => self.add_samples(self.page_counters()?, capture)?,
            _ => {}
        }
        Ok(())
    }

    fn pid(&self) -> Result<i64, Fault> {
        number(self.pid).ok_or(Fault::Lacks("whole number as \"pid\""))
    }

    fn time(&self) -> Result<i64, Fault> {
        let nanoseconds =
            |microseconds: f64| valid_time((microseconds * 1000.0).round_ties_even() as i128);
        let microseconds = number::<f64>(self.time).filter(|time| time.is_finite());
        microseconds.and_then(nanoseconds).ok_or(Fault::Lacks("time in microseconds as \"ts\""))
    }

    fn args(&self) -> Value {
        serde_json::from_str(&crate::base::decode_name(self.args)).unwrap_or_default()
    }

    fn text_argument(&self, key: &str) -> Result<String, Fault> {
        self.args()[key].as_str().map(str::to_owned).ok_or(Fault::Lacks("text in \"args\""))
    }

    fn counters(&self) -> Result<Vec<(Counter, f64)>, Fault> {
        let text = |value| crate::base::decode_name(&unescape(unquoted(value))).into_owned();
        let title = match (self.name, self.id) {
            ([], _) => return Err(Fault::Lacks("\"name\"")),
            (name, []) => text(name),
            (name, id) => format!("{}[{}]", text(name), text(id)),
        };
        let sample = |(key, value): (&String, &Value)| {
            let name = if key == "value" { title.clone() } else { format!("{title}.{key}") };
            Ok((Counter { origin: Origin::Track, name, is_bytes: false }, counter_value(value)?))
        };
        self.args().as_object().ok_or(Fault::Lacks("\"args\""))?.iter().map(sample).collect()
    }

    fn page_counters(&self) -> Result<Vec<(Counter, f64)>, Fault> {
        let (tid, args) =
            (number(self.tid).ok_or(Fault::Lacks("whole number as \"tid\""))?, self.args());
        let data = args["data"].as_object().ok_or(Fault::Lacks("\"args.data\""))?;
        let present = PAGE_COUNTERS.into_iter().filter_map(|name| Some((name, data.get(name)?)));
        present
            .map(|(name, value)| Ok((Counter::of_page(tid, name), counter_value(value)?)))
            .collect()
    }

    fn add_samples(
        &self,
        samples: Vec<(Counter, f64)>,
        capture: &mut Capture,
    ) -> Result<(), Fault> {
        let (pid, time) = (self.pid()?, self.time()?);
        samples
            .into_iter()
            .try_for_each(|(counter, value)| Ok(capture.add_sample(pid, counter, time, value)?))
    }
}

fn counter_value(value: &Value) -> Result<f64, Fault> {
    let number = match value {
        Value::String(text) => number(text.as_bytes()),
        Value::Bool(is_on) => Some(f64::from(*is_on)),
        _ => value.as_f64(),
    };
    number.filter(|number| number.is_finite()).ok_or(Fault::Lacks("number as its counter's value"))
}
