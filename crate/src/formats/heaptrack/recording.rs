//! Gathers the facts of one run, and states them.

use super::tables::Tables;
use crate::base::{Clock, Log, Position, Result, TimeRange, refuse, shorten};
use crate::model::metrics::{HEAP_BLOCKS, HEAP_IN_USE, RESIDENT};
use crate::model::{
    Allocations, ClassedLedgerBuilder, Family, Frame, Harm, Ledger, Measures, Module, Owner,
    Profile, RecordingBuilder, Series, Stacks, Weighing,
};
use crate::store::{Points, PointsBuilder};
use std::rc::Rc;

/// heaptrack writes the time this often, and no event has one of its own.
const TICK_NS: i64 = 10_000_000;
const SIZES_NOTE: &str = "Sizes are those asked for, without the allocator's overhead. Times are \
    exact to 10 ms. Memory from mmap or from an allocator of the program's own is not recorded.";
const NAMES_NOTE: &str = "The program's frames have no lines of code. Build it with -g, do not \
    strip it, and record again: heaptrack looks names up while it records.";
const SUPPRESSIONS_NOTE: &str = "The program has suppressions built in, which are not applied. \
    Give those that you want with --suppress.";

pub struct Run {
    pub tables: Tables,
    pub ledger: ClassedLedgerBuilder,
    pub resident: PointsBuilder,
    pub command: String,
    pub page_bytes: i64,
    /// Of the last stamp.
    pub time: i64,
    pub is_attached: bool,
    pub has_suppressions: bool,
    /// The comments that end the file were there.
    pub is_closed: bool,
    pub is_damaged: bool,
}

impl Default for Run {
    fn default() -> Self {
        Self {
            tables: Tables::default(),
            ledger: ClassedLedgerBuilder::default(),
            resident: PointsBuilder::default(),
            command: String::new(),
            page_bytes: 4096,
            time: 0,
            is_attached: false,
            has_suppressions: false,
            is_closed: false,
            is_damaged: false,
        }
    }
}

impl Run {
    pub fn record(&mut self, is_alloc: bool, class: u64) -> Result<()> {
        let known = self.ledger.class_count();
        if class >= known as u64 {
            refuse!(
                "it refers to allocation info {class}, but only {known} came before, so the file \
                 is damaged"
            );
        }
        if self.ledger.is_full() {
            self.ledger.flush()?;
        }
        self.ledger.record(is_alloc, class as u32);
        Ok(())
    }

    /// Two threads can write their stamps out of order.
    pub fn set_time(&mut self, time: i64) -> Result<()> {
        self.time = self.time.max(time);
        self.ledger.set_time(self.time)
    }

    fn program(&self) -> Rc<str> {
        let path = self.command.split(' ').find(|word| !word.is_empty());
        path.map_or("the program".into(), |path| Module::at_path(path).name().into())
    }

    pub fn describe(self, log: &mut Log) -> Result<RecordingBuilder> {
        let mut recording = RecordingBuilder::default();
        if !self.is_closed && !std::mem::replace(&mut log.is_cut, true) {
            let message = "the closing comments are missing, so the file was cut off or is \
                still being written";
            log.warn("cut", Position::Trace, message);
        }
        recording.completeness().starts_mid_run = self.is_attached;
        recording.completeness().losses.is_damaged = self.is_damaged;
        recording.set_time(Clock::Unknown, Some(self.time));
        if !self.command.is_empty() {
            recording.note(format!("Command: {}", shorten(&self.command, 400)));
        }
        recording.note(SIZES_NOTE);
        if self.has_suppressions {
            recording.note(SUPPRESSIONS_NOTE);
        }

        let name = self.program();
        let ledger = Rc::new(self.ledger.finish(name.clone(), TICK_NS)?);
        let all_series = series(&ledger, self.resident.finish(0), &name);
        let series = all_series[0].id.clone();
        recording.add_series(all_series);
        let stacks = self.tables.finish();
        if lacks_lines(&stacks) {
            recording.note(NAMES_NOTE);
        }
        let profile = Profile::new(stacks, Weighing::Ledger, Measures::BLOCKS)?;
        recording.set_profile(Profile { series: Some(series.clone()), ..profile });
        let life = TimeRange { begin: 0, end: self.time };
        recording.set_allocations(Allocations {
            ledger,
            owners: vec![Owner { name, pid: None, life, series, replaced_at: None }],
            teardown: None,
            callers: Vec::new(),
            failed: None,
        });
        Ok(recording)
    }
}

/// No frame of the program itself, as against its shared libraries, has a line.
fn lacks_lines(stacks: &Stacks) -> bool {
    let is_own =
        |frame: &&Frame| stacks.module_of(frame).is_some_and(|it| !it.name().contains(".so"));
    let mut own = stacks.frames().iter().filter(is_own).peekable();
    own.peek().is_some() && own.all(|frame| frame.line.is_none())
}

/// The live bytes come first. No id holds the program's name, so that a renamed build still pairs.
fn series(ledger: &Ledger, resident: Points, program: &str) -> [Series; 3] {
    let metric = HEAP_BLOCKS.named("live").labelled("Live").phrased("The number of live blocks");
    let family = metric.family.clone().secondary_if(true);
    let blocks = Series::new(metric.in_family(family), ledger.total.blocks.clone());
    let bytes = Series {
        count: Some((blocks.id.clone(), "block")),
        cause: Some(program.to_owned()),
        ..Series::new(HEAP_IN_USE.named("live").labelled("Live"), ledger.total.bytes.clone())
    };
    // It holds heaptrack's own tables too, so it is not judged.
    let family = Family::primary("memory", "Resident memory").secondary_if(true);
    [bytes, blocks, Series::new(RESIDENT.in_family(family).harmful(Harm::None), resident)]
}
