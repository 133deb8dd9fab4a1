//! Memcheck's leak check: a loss record for each stack and kind, and then a summary.

mod lines;
mod process;
#[cfg(test)]
mod tests;

use super::frames;
use crate::base::{Log, Position, Result, Unit, counted};
use crate::formats::{Format, Input, Signature};
use crate::model::{
    LIVE_AT_END, LeakCheck, LeakKind, Measures, Profile, RecordingBuilder, StacksBuilder, Total,
    UNFREED, Weighing, Weight,
};
use crate::parse::{IsRecord, LineFault, LineFormat, LineReader, plain_line};
use lines::Line;
use process::Process;
use std::collections::BTreeMap;

pub static FORMAT: Format = Format {
    id: "memcheck",
    name: "Valgrind memcheck",
    recording: (
        "Build with -g, run the program under Valgrind until it exits, and open the log.",
        "valgrind --leak-check=full --show-leak-kinds=all --log-file=leaks.txt ./program",
    ),
    example: ("relay.txt", "Three lines of a C server lose their blocks"),
    options: &[],
    finds: &[UNFREED, LIVE_AT_END],
    input: Input::Stream {
        signature: Signature::Line(|line, _| lines::is_memcheck(line)),
        open: |_| Ok(LineReader::boxed(Memcheck::default())),
        parts: None,
    },
};

const ADVICE: &str =
    "Run it to its end under valgrind --leak-check=full to learn where blocks were lost.";

#[derive(Default)]
struct Memcheck {
    /// By pid. A program's children write to the same log.
    processes: BTreeMap<Option<u32>, Process>,
    /// Those whose pid a later run has taken, as in a container.
    earlier: Vec<(Option<u32>, Process)>,
    stacks: StacksBuilder,
}

/// The summary counts what the records may leave out.
fn summary(processes: &[(Option<u32>, Process)]) -> impl Iterator<Item = Total> {
    let kinds = [
        (LeakKind::Definite, "definitely_lost_bytes", "Definitely lost"),
        (LeakKind::Indirect, "indirectly_lost_bytes", "Indirectly lost"),
        (LeakKind::Possible, "possibly_lost_bytes", "Possibly lost"),
        (LeakKind::Reachable, "still_reachable_bytes", "Still reachable"),
    ];
    kinds.into_iter().filter_map(|(kind, id, label)| {
        let mut lines = processes.iter().filter_map(|(_, process)| process.summed(kind)).peekable();
        lines.peek()?;
        let Weight { bytes, count } = lines.sum();
        Some(Total::new(id, label, Unit::Bytes, bytes).key(counted(count, "block")))
    })
}

impl LineFormat for Memcheck {
    // The summary shows whether the log is whole.
    const KEEPS_UNENDED_LINE: bool = true;

    fn line(
        &mut self,
        line: &[u8],
        _: Position,
        log: &mut Log,
    ) -> std::result::Result<IsRecord, LineFault> {
        let text = plain_line(line);
        let (pid, message) = lines::without_prefix(&text);
        let line = lines::parse(message).inspect_err(|_| log.has_losses = true);
        if matches!(line, Ok(Line::Other | Line::Frame(_))) && !self.processes.contains_key(&pid) {
            return Ok(false);
        }
        let process = self.processes.entry(pid).or_default();
        if let Ok(Line::Frame(text)) = line {
            if process.takes_frames() {
                process.add_frame(frames::parse(text, &mut self.stacks)?);
            }
            return Ok(false);
        }
        process.end_stack(&mut self.stacks)?;
        let line = line?;
        let is_record = matches!(line, Line::Banner | Line::Exit | Line::Loss(_) | Line::Summary);
        if matches!(line, Line::Banner) && process.has_checked() {
            self.earlier.push((pid, std::mem::take(process)));
        }
        process.note(line);
        Ok(is_record)
    }

    fn finish(mut self, log: &mut Log) -> Result<RecordingBuilder> {
        let mut check =
            LeakCheck { records: Vec::new(), is_final: true, unlisted: None, advice: Some(ADVICE) };
        let mut builder = RecordingBuilder::default();
        let processes: Vec<_> = self.earlier.into_iter().chain(self.processes).collect();
        let has_checked = processes.iter().any(|(_, process)| process.has_checked());
        builder.add_totals(summary(&processes));
        let mut unlisted = Weight::default();
        for (pid, mut process) in processes {
            process.end_stack(&mut self.stacks)?;
            let whose = pid.map_or("the program".to_owned(), |pid| format!("process {pid}"));
            if let Some(fault) = process.fault() {
                log.is_cut = true;
                log.warn(
                    "leak check",
                    Position::Trace,
                    format!("the leak check of {whose} {fault}"),
                );
            }
            check.is_final &= !process.is_running();
            unlisted += process.unlisted();
            check.records.extend(process.into_records());
        }
        check.is_final &= has_checked;
        check.unlisted = (unlisted.bytes > 0 || unlisted.count > 0).then_some(unlisted);
        let weighing = Weighing::LeakCheck(check);
        builder.set_profile(Profile::new(self.stacks.finish(), weighing, Measures::BLOCKS)?);
        Ok(builder)
    }
}
