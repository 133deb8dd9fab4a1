//! The last leak check of one process. A program can ask for others while it runs.

use super::lines::{Line, Loss};
use crate::base::Result;
use crate::model::{Frame, LeakKind, LeakRecord, StackId, StacksBuilder, Weight};

#[derive(Default)]
pub struct Process {
    /// Without `--quiet`, a whole log goes on from the banner to the summaries.
    has_banner: bool,
    has_exited: bool,
    check: Check,
    /// Of the last loss record, while its stack is being read.
    frames: Option<Vec<Frame>>,
}

#[derive(Default)]
struct Check {
    losses: Vec<(Loss, StackId)>,
    /// The summary's lines, once it has begun.
    summary: Option<Vec<(LeakKind, Weight)>>,
}

impl Check {
    fn is_over_before(&self, next: &Loss) -> bool {
        let last_number = self.losses.last().and_then(|(loss, _)| loss.number);
        self.summary.is_some() || next.number.is_some_and(|number| Some(number) <= last_number)
    }

    fn summed(&self, kind: LeakKind) -> Option<Weight> {
        self.summary.iter().flatten().find(|line| line.0 == kind).map(|line| line.1)
    }

    fn lists(&self, kind: LeakKind) -> bool {
        self.losses.iter().any(|(loss, _)| loss.kind == kind)
    }
}

impl Process {
    pub fn note(&mut self, line: Line<'_>) {
        match line {
            Line::Banner => *self = Self { has_banner: true, ..Self::default() },
            Line::Exit => (self.has_exited, self.check) = (true, Check::default()),
            Line::Loss(loss) => {
                if self.check.is_over_before(&loss) {
                    self.check = Check::default();
                }
                self.check.losses.push((loss, StackId::EMPTY));
                self.frames = Some(Vec::new());
            }
            Line::Summary => self.check.summary = Some(Vec::new()),
            Line::Summed(kind, weight) => {
                self.check.summary.get_or_insert_default().push((kind, weight));
            }
            Line::AllFreed => {
                let summary = Some(vec![(LeakKind::Definite, Weight::default())]);
                self.check = Check { losses: Vec::new(), summary };
            }
            Line::Frame(_) | Line::Other => {}
        }
    }

    /// Other errors have stacks too.
    pub fn takes_frames(&self) -> bool {
        self.frames.is_some()
    }

    pub fn add_frame(&mut self, frame: Frame) {
        self.frames.get_or_insert_default().push(frame);
    }

    pub fn end_stack(&mut self, stacks: &mut StacksBuilder) -> Result<()> {
        if let (Some(frames), Some((_, stack))) = (self.frames.take(), self.check.losses.last_mut())
        {
            *stack = stacks.stack(&frames)?;
        }
        Ok(())
    }

    /// The line of its summary for one kind.
    pub fn summed(&self, kind: LeakKind) -> Option<Weight> {
        self.check.summed(kind)
    }

    fn has_summary(&self) -> bool {
        self.check.summed(LeakKind::Definite).is_some()
    }

    pub fn has_checked(&self) -> bool {
        self.has_summary() || !self.check.losses.is_empty()
    }

    /// Its last check is one that the program asked for.
    pub fn is_running(&self) -> bool {
        let has_changes = self.check.losses.iter().any(|(loss, _)| loss.has_changes);
        self.has_checked() && !self.has_exited && (self.has_banner || has_changes)
    }

    /// What is wrong with its leak check, as the end of a sentence.
    pub fn fault(&self) -> Option<&'static str> {
        if self.has_summary() || !(self.has_banner || self.has_exited) {
            None
        } else if self.has_checked() {
            Some("is cut off before its summary, so the largest losses may be missing")
        } else if self.has_exited {
            Some("is missing: the log is cut off, or Valgrind ran with --leak-check=no")
        } else {
            Some("is missing: the log ends before the process did")
        }
    }

    /// What the summary calls definitely lost and no record lists.
    pub fn unlisted(&self) -> Weight {
        let mut missing = self.check.summed(LeakKind::Definite).unwrap_or_default();
        let definite = self.check.losses.iter().filter(|(loss, _)| loss.kind == LeakKind::Definite);
        definite.for_each(|(loss, _)| missing += -loss.direct);
        if missing.count > 0 && missing.bytes >= 0 { missing } else { Weight::default() }
    }

    pub fn into_records(self) -> impl Iterator<Item = LeakRecord> {
        // Where indirect blocks have records of their own, they must not count twice.
        let adds_indirect = !self.check.lists(LeakKind::Indirect);
        // A summary alone must not pass for a clean run if it has only doubtful losses.
        let is_silent = self.check.losses.is_empty() && self.unlisted().count == 0;
        let doubtful = self.summed(LeakKind::Possible).filter(|it| is_silent && it.count > 0);
        let doubtful = doubtful.map(|it| LeakRecord::new(StackId::EMPTY, it, LeakKind::Possible));
        let listed = self.check.losses.into_iter().map(move |(loss, stack)| {
            let bytes = loss.direct.bytes + if adds_indirect { loss.indirect_bytes } else { 0 };
            LeakRecord::new(stack, Weight { bytes, ..loss.direct }, loss.kind)
        });
        listed.chain(doubtful)
    }
}
