//! The text that Babeltrace, ftrace, trace-cmd and perf script print, with one event to a line.

mod babeltrace;
mod ftrace;
mod line;

use super::ctf::{Event, EventFault, Loss};
use super::events::Kind;
use super::session::Session;
use crate::base::{Log, Position, Result};
use crate::model::RecordingBuilder;
use crate::parse::{BadRow, IsRecord, LineFault, LineFormat};
use line::Values;

const DAY_NS: i64 = 86_400_000_000_000;

/// What a line's time counts.
#[derive(PartialEq)]
enum Stamp {
    Running,
    TimeOfDay,
    /// Of a clock whose frequency the text does not give.
    Cycles,
}

/// What every form of line starts with.
struct Head<'a> {
    time: i64,
    stamp: Stamp,
    name: &'a str,
    /// The text after the name.
    rest: &'a str,
}

/// What a line that is no event can say.
enum Remark {
    Nothing,
    Lost(Loss),
    Warning(&'static str),
}

pub fn is_event(line: &[u8]) -> bool {
    // Every other format's head comes through here too, line by line.
    memchr::memchr(b':', line).is_some()
        && std::str::from_utf8(line)
            .is_ok_and(|line| babeltrace::head(line).is_some() || ftrace::head(line).is_some())
}

pub struct Lines {
    session: Session,
    values: Values,
    /// The start of a line that a warning on stderr broke into.
    interrupted: String,
    last_time_of_day: i64,
    days_ns: i64,
    has_cycles: bool,
}

impl Lines {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            values: Values::default(),
            interrupted: String::new(),
            last_time_of_day: 0,
            days_ns: 0,
            has_cycles: false,
        }
    }

    fn event(&mut self, line: &str) -> Option<std::result::Result<(), EventFault>> {
        let (head, babeltrace_process, ftrace_task) = match babeltrace::head(line) {
            Some((head, process)) => (head, process, None),
            None => ftrace::head(line).map(|(head, task)| (head, None, Some(task)))?,
        };
        let mut class = match self.session.class(head.name.as_bytes()) {
            Ok(class) => class,
            Err(refusal) => return Some(Err(refusal.into())),
        };
        self.values.clear();
        if class.kind != Kind::Other {
            let is_whole = match ftrace_task {
                Some(task) => ftrace::fields(&task, class.kind, head.rest, &mut self.values),
                None => babeltrace::fields(babeltrace_process, head.rest, &mut self.values),
            };
            if is_whole.is_none() {
                return Some(Err(EventFault::Damaged("its fields are damaged")));
            }
        }
        class.filled = self.values.filled;
        self.has_cycles |= head.stamp == Stamp::Cycles;
        let time = if head.stamp == Stamp::TimeOfDay { self.date(head.time) } else { head.time };
        Some(
            self.session
                .add(&class, &Event { time, values: &self.values.slots, bytes: &self.values.text }),
        )
    }

    /// A time of day that falls far back has passed midnight.
    fn date(&mut self, time_of_day: i64) -> i64 {
        if time_of_day < std::mem::replace(&mut self.last_time_of_day, time_of_day) - DAY_NS / 2 {
            self.days_ns = (self.days_ns + DAY_NS).min(crate::base::limits::MAGNITUDE / 2);
        }
        self.days_ns + time_of_day
    }

    fn note(&mut self, remark: Remark, place: Position, log: &mut Log) {
        match remark {
            Remark::Nothing => {}
            Remark::Warning(warning) => log.warn("tracer", place, warning),
            Remark::Lost(loss) => {
                if matches!(loss, Loss::Damage) {
                    log.warn("tracer", place, "the tracer lost an unknown number of events here");
                }
                self.session.lose(loss, true);
            }
        }
    }
}

impl LineFormat for Lines {
    fn line(
        &mut self,
        line: &[u8],
        place: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let mut line =
            std::str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into);
        if let Some((before, loss)) = babeltrace::loss(&line) {
            if self.interrupted.is_empty() {
                before.clone_into(&mut self.interrupted);
            }
            self.note(Remark::Lost(loss), place, log);
            return Ok(false);
        }
        if !self.interrupted.is_empty() && babeltrace::head(&line).is_none() {
            line = (std::mem::take(&mut self.interrupted) + &line).into();
        }
        self.interrupted.clear();
        let fault = match self.event(&line) {
            Some(Ok(())) => return Ok(true),
            Some(Err(EventFault::Refused(refusal))) => return Err(refusal.into()),
            Some(Err(EventFault::Damaged(fault))) => format!("the event is left out: {fault}"),
            None => match ftrace::remark(&line) {
                Some(remark) => {
                    self.note(remark, place, log);
                    return Ok(false);
                }
                None => "expected an event with its time, as Babeltrace, ftrace or perf script prints it".to_owned(),
            },
        };
        // A title or a prompt loses nothing, but this was an event.
        if line.contains(" = ") || line.contains("pfn=") {
            self.session.lose(Loss::Damage, true);
        }
        Err(BadRow(fault).into())
    }

    fn finish(self, log: &mut Log) -> Result<RecordingBuilder> {
        if self.has_cycles {
            let message = "times are clock cycles, read as nanoseconds, which is right for LTTng's own clock. \
                           For any other, run Babeltrace without --clock-cycles";
            log.warn("cycles", Position::Trace, message);
        }
        self.session.finish(log)
    }
}
