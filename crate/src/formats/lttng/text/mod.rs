//! The text that Babeltrace, ftrace, trace-cmd and perf script print, with one event to a line.

mod babeltrace;
mod chains;
mod ftrace;
mod line;

use super::ctf::{Event, EventFault, Loss};
use super::events::Kind;
use super::session::Session;
use crate::base::{Log, Position, Result, decode_name};
use crate::model::RecordingBuilder;
use crate::parse::{BadRow, IsRecord, LineFault, LineFormat};
use chains::Chains;
use line::Values;

const DAY_NS: i64 = 86_400_000_000_000;

/// What a line's time counts.
#[derive(PartialEq)]
enum Stamp {
    Running,
    TimeOfDay,
    /// Of a clock whose frequency the text does not give.
    Cycles,
    /// The same, in ftrace.
    Ticks,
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
    /// It has a time, but no event's name.
    Unnamed {
        cpu: i64,
        heads_stack: bool,
    },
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
    chains: Chains,
    has_cycles: bool,
    has_ticks: bool,
    /// Of trace-cmd: the first that had a page event.
    page_instance: Option<String>,
    mixes_instances: bool,
}

impl Lines {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            values: Values::default(),
            interrupted: String::new(),
            last_time_of_day: 0,
            days_ns: 0,
            chains: Chains::default(),
            has_cycles: false,
            has_ticks: false,
            page_instance: None,
            mixes_instances: false,
        }
    }

    fn event(&mut self, line: &str) -> Option<std::result::Result<(), EventFault>> {
        let (head, babeltrace_process, ftrace_task) = match babeltrace::head(line) {
            Some((head, process)) => (head, process, None),
            None => ftrace::head(line).map(|(head, task)| (head, None, Some(task)))?,
        };
        let Some(task) = ftrace_task else {
            return Some(self.add(&head, babeltrace_process, None));
        };
        self.session.pages().expect_stacks();
        let outcome = self.add(&head, None, Some(&task));
        let run = self.session.pages().take_last_run();
        if run.is_some() {
            let first = self.page_instance.get_or_insert_with(|| task.instance.to_owned());
            self.mixes_instances |= first != task.instance;
        }
        // trace-cmd prints stacks as events.
        if matches!(head.name, "kernel_stack" | "user_stack") {
            self.chains.turn_to(task.cpu);
        } else if let Err(refusal) = self.chains.begin(task.cpu, run, self.session.pages()) {
            return Some(Err(refusal.into()));
        }
        Some(outcome)
    }

    fn add(
        &mut self,
        head: &Head<'_>,
        babeltrace_process: Option<babeltrace::Process<'_>>,
        ftrace_task: Option<&ftrace::Task<'_>>,
    ) -> std::result::Result<(), EventFault> {
        let mut class = self.session.class(head.name.as_bytes())?;
        self.values.clear();
        if class.kind != Kind::Other {
            let is_whole = match ftrace_task {
                Some(task) => ftrace::fields(task, class.kind, head.rest, &mut self.values),
                None => babeltrace::fields(babeltrace_process, head.rest, &mut self.values),
            };
            is_whole.ok_or(EventFault::Damaged("its fields are damaged"))?;
        }
        class.filled = self.values.filled;
        self.has_cycles |= head.stamp == Stamp::Cycles;
        self.has_ticks |= head.stamp == Stamp::Ticks;
        let time = if head.stamp == Stamp::TimeOfDay { self.date(head.time) } else { head.time };
        let event = Event { time, values: &self.values.slots, bytes: &self.values.text };
        self.session.add(&class, &event)
    }

    /// A time of day that falls far back has passed midnight.
    fn date(&mut self, time_of_day: i64) -> i64 {
        if time_of_day < std::mem::replace(&mut self.last_time_of_day, time_of_day) - DAY_NS / 2 {
            self.days_ns = (self.days_ns + DAY_NS).min(crate::base::limits::MAGNITUDE / 2);
        }
        self.days_ns + time_of_day
    }

    fn note(&mut self, remark: Remark, place: Position, log: &mut Log) -> Result<()> {
        match remark {
            Remark::Unnamed { cpu, heads_stack: true } => self.chains.turn_to(cpu),
            Remark::Unnamed { cpu, .. } => self.chains.begin(cpu, None, self.session.pages())?,
            Remark::Nothing => {}
            Remark::Warning(warning) => log.warn("tracer", place, warning),
            Remark::Lost(loss) => {
                if matches!(loss, Loss::Damage) {
                    log.warn("tracer", place, "the tracer lost an unknown number of events here");
                }
                self.session.lose(loss, true);
            }
        }
        Ok(())
    }
}

impl LineFormat for Lines {
    fn line(
        &mut self,
        line: &[u8],
        place: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let mut line = decode_name(line);
        // A thread's name may look like an address, but a frame has no time.
        if let Some(frame) =
            chains::frame_text(&line).filter(|it| !it.contains(": ") || ftrace::head(it).is_none())
        {
            self.chains.add_frame(frame)?;
            return Ok(false);
        }
        if let Some((before, loss)) = babeltrace::loss(&line) {
            if self.interrupted.is_empty() {
                before.clone_into(&mut self.interrupted);
            }
            self.note(Remark::Lost(loss), place, log)?;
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
                    self.note(remark, place, log)?;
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

    fn finish(mut self, log: &mut Log) -> Result<RecordingBuilder> {
        if self.has_cycles {
            let message = "times are clock cycles, read as nanoseconds, which is right for LTTng's own clock. \
                           For any other, run Babeltrace without --clock-cycles";
            log.warn("cycles", Position::Trace, message);
        }
        if self.has_ticks {
            let message = "the trace clock counts ticks, which are read as nanoseconds, so times \
                and rates are out of scale. For real times, record with the clock `local` or `mono`";
            log.warn("cycles", Position::Trace, message);
        }
        if self.mixes_instances {
            let message = "the page events of several instances are added up, so one that two of \
                them recorded counts twice";
            log.warn("instances", Position::Trace, message);
        }
        self.chains.finish(self.session.pages())?;
        self.session.finish(log)
    }
}
