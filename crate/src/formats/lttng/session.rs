//! Takes the events of a tracing session in time order, from either reader, and makes the recording.

use super::ctf::{Consumer, Environment, Event, EventFault, Loss, NO_TIME, Scope};
use super::events::{Class, Fields, Kind, Slot};
use super::heap::Heap;
use super::losses::{self, SessionLosses};
use super::pages::Pages;
use super::{PAGE_OPTIONS, REFRESH};
use crate::base::options::Options;
use crate::base::{Clock, Log, Position, Result, Unit, counted, refuse, row};
use crate::model::{Heading, RecordingBuilder, Table, Total};
use crate::store::Names;
use std::ops::Range;

const MAX_EVENT_NAMES: usize = 100_000;
const MAX_WINDOWS: usize = 100_000;
/// Tools that sort by time still print neighbours from two CPUs this far out of order.
const HARMLESS_DISORDER_NS: i64 = 1_000_000;

const NO_MEMORY_EVENTS_NOTE: &str = "The trace has no memory events. For the heap, enable \
    `lttng_ust_libc:*` and preload liblttng-ust-libc-wrapper.so. For kernel pages, enable \
    `kmem_mm_page_alloc`, `kmem_mm_page_free` and `sched_switch`; where LTTng lacks the first two, \
    record them with trace-cmd or perf.";
const NO_PAGES_NOTE: &str =
    "Windows and filters by thread, name and CPU apply to kernel pages, and this trace has none.";

/// Time from the first record, which never runs backwards, and the windows of `--refresh`.
struct Timeline {
    origin: Option<i64>,
    now: i64,
    late_events: u64,
    window_ns: Option<i64>,
    window_starts: Vec<i64>,
    window_closes: i64,
}

impl Timeline {
    #[inline(always)]
    fn advance(&mut self, time: i64) -> Result<()> {
        if time == NO_TIME {
            return Ok(());
        }
        let elapsed = time - *self.origin.get_or_insert(time);
        if elapsed >= self.now {
            self.now = elapsed;
        } else if elapsed < self.now - HARMLESS_DISORDER_NS {
            self.late_events += 1;
        }
        if self.now >= self.window_closes { self.open_window() } else { Ok(()) }
    }

    #[cold]
    fn open_window(&mut self) -> Result<()> {
        if self.window_starts.len() == MAX_WINDOWS {
            refuse!(
                Limit: "--refresh gives more than 100,000 windows, which is the limit"; "Choose longer ones"
            );
        }
        self.window_starts.push(self.now);
        self.window_closes = self.now.saturating_add(self.window_ns.unwrap_or(i64::MAX));
        Ok(())
    }
}

pub struct Session {
    names: Names,
    classes: Vec<Class>,
    analyses: Analyses,
    losses: SessionLosses,
    has_page_options: bool,
}

struct Analyses {
    timeline: Timeline,
    pages: Pages,
    heap: Heap,
    /// Of events, by name.
    counts: Vec<u64>,
}

impl Analyses {
    #[inline(always)]
    fn add(&mut self, class: &Class, event: &Event<'_>) -> std::result::Result<(), EventFault> {
        self.timeline.advance(event.time)?;
        let (fields, now) = (Fields { filled: class.filled, event }, self.timeline.now);
        match class.kind {
            Kind::Other => Ok(()),
            Kind::Switch => self.pages.switch(fields),
            Kind::PageAlloc | Kind::PageFree => {
                self.pages.add(now, class.kind == Kind::PageAlloc, fields)
            }
            Kind::Malloc | Kind::Calloc | Kind::Realloc | Kind::Free => self
                .heap
                .add(now, class, fields)
                .inspect_err(|_| self.heap.losses.is_damaged = true),
            _ => self.heap.follow_modules(now, class, fields),
        }?;
        self.counts[class.name as usize] += 1;
        Ok(())
    }
}

impl Session {
    pub fn new(options: &Options) -> Result<Self> {
        let window_ns = options.duration_ns(&REFRESH)?.filter(|ns| *ns > 0);
        let timeline = Timeline {
            origin: None,
            now: 0,
            late_events: 0,
            window_ns,
            window_starts: window_ns.map(|_| 0).into_iter().collect(),
            window_closes: window_ns.unwrap_or(i64::MAX),
        };
        Ok(Self {
            names: Names::new("kinds of event", MAX_EVENT_NAMES),
            classes: Vec::new(),
            analyses: Analyses {
                timeline,
                pages: Pages::new(options)?,
                heap: Heap::new(),
                counts: Vec::new(),
            },
            losses: SessionLosses::default(),
            has_page_options: PAGE_OPTIONS
                .iter()
                .any(|option| options.list(option).next().is_some()),
        })
    }

    /// A class that fills no slots yet.
    pub fn class(&mut self, event_name: &[u8]) -> Result<Class> {
        let name = self.names.intern(event_name)?;
        self.analyses.counts.resize(self.names.all().len(), 0);
        Ok(Class {
            name,
            kind: Kind::of(&self.names.all()[name as usize]),
            filled: 0,
            process: None,
        })
    }

    pub fn add(&mut self, class: &Class, event: &Event<'_>) -> std::result::Result<(), EventFault> {
        self.analyses.add(class, event)
    }

    pub fn pages(&mut self) -> &mut Pages {
        &mut self.analyses.pages
    }

    pub fn lose(&mut self, loss: Loss, may_be_heap: bool) {
        self.losses.add(loss, self.analyses.timeline.now);
        if may_be_heap {
            losses::count(&mut self.analyses.heap.losses, loss);
        }
    }

    pub fn finish(self, log: &mut Log) -> Result<RecordingBuilder> {
        let Analyses { timeline, pages, heap, counts } = self.analyses;
        let mut recording = RecordingBuilder::default();
        let clock = timeline.origin.and_then(Clock::dated).unwrap_or_default();
        recording.set_time(clock, timeline.origin.map(|_| timeline.now));
        if timeline.late_events > 0 {
            let events = counted(timeline.late_events, "event");
            log.warn(
                "order",
                Position::Trace,
                format_args!("time runs backwards at {events}, which keep their place in the file"),
            );
        }
        let has_heap = heap.describe(&mut recording, log)?;
        let (windows, end) = (&timeline.window_starts, timeline.now);
        let has_pages = pages.describe(windows, end, self.losses.counts, &mut recording)?;
        if !has_heap && !has_pages {
            let events = Total::new("events", "Events", Unit::Count, log.records);
            recording.add_totals([events.key("none about memory")]);
            recording.note(NO_MEMORY_EVENTS_NOTE);
        } else if !has_pages && self.has_page_options {
            recording.note(NO_PAGES_NOTE);
        }
        self.losses.describe(&mut recording, log);

        let counts = self.names.all().iter().zip(counts).filter(|(_, count)| *count > 0);
        let rows =
            Table::rank(counts.map(|(name, count)| row![name.clone(), count]).collect(), 1, &[0]);
        let headings =
            [Heading("name", "Event", Unit::Text), Heading("count", "Count", Unit::Count)];
        recording.add_tables([Table::new("event_counts", "Events by name", &headings, rows)]);
        Ok(recording)
    }
}

impl Consumer for Session {
    fn wants(&self, event_name: &str) -> bool {
        Kind::of(event_name) != Kind::Other
    }

    fn slot(&self, scope: Scope, field_name: &str, is_text: bool) -> Option<u8> {
        Slot::of(field_name.as_bytes(), scope == Scope::Payload, is_text).map(|slot| slot as u8)
    }

    fn declare(&mut self, event_name: &str, filled: u32, environment: &Environment) -> Result<()> {
        let pid = environment.get("vpid").and_then(|pid| pid.parse().ok());
        let process = pid.map(|pid| (pid, environment.get("procname").unwrap_or("unknown").into()));
        let class = Class { filled, process, ..self.class(event_name.as_bytes())? };
        self.classes.push(class);
        Ok(())
    }

    #[inline(always)]
    fn event(&mut self, class: u32, event: &Event<'_>) -> std::result::Result<(), EventFault> {
        self.analyses.add(&self.classes[class as usize], event)
    }

    fn loss(&mut self, loss: Loss, classes: Range<u32>) {
        let mut concerned =
            self.classes.iter().take(classes.end as usize).skip(classes.start as usize);
        let may_be_heap = concerned.any(|class| class.kind.is_heap());
        self.lose(loss, may_be_heap);
    }
}
