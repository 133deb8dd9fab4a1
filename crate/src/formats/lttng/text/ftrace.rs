//! The lines of ftrace, `trace-cmd report` and `perf script`:
//!
//! ```text
//! pool worker:1-217 (215) [001] ..... 29.018536: mm_page_alloc: page=00000000ea2bb6e5 pfn=0x9281 order=0
//! pool-215 1d..2. 28.975904: sched_switch: pool:215 [120] S ==> swapper/1:0 [120]
//! perf-exec 226 [000] 44.515798: kmem:mm_page_free: page=0x5d5b5 pfn=0x5d5b5 order=0
//! pool-215 [001]-0x0 28.975904: (+12) mm_page_free: pfn=0x5d8cd order=0
//! pool-215 1d..2. 1204us+: mm_page_free: page=000000005b2c1f0e pfn=0x5d8cd order=0
//! ```
//!
//! A thread's name can hold blanks, dashes and colons, so a line is read leftwards from its time.

use super::super::ctf::Loss;
use super::super::events::{Kind, Slot};
use super::line::{Values, digits, integer, number_after, seconds};
use super::{Head, Remark, Stamp};
use crate::base::limits;

/// The time lies within this many bytes of the start, so a long line is never searched over and
/// over.
const HEAD_BYTES: usize = 256;

/// The kernel keeps this much of a thread's name, and the latency format prints this much.
const NAME_BYTES: usize = 15;
const SHORT_NAME_BYTES: usize = 8;

pub struct Task<'a> {
    name: &'a str,
    tid: i64,
    pub cpu: i64,
    /// The buffer or file that `trace-cmd report` took it from, where there are several.
    pub instance: &'a str,
}

fn last_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_end();
    text.split_at(text.bytes().rposition(|byte| byte.is_ascii_whitespace()).map_or(0, |at| at + 1))
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_start();
    text.split_at(text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len()))
}

/// The task, the time, and what follows the time.
fn stamped(line: &str) -> Option<(Task<'_>, (i64, Stamp), &str)> {
    let indent = line.len() - line.trim_ascii_start().len();
    let colons =
        memchr::memchr_iter(b':', line.as_bytes()).take_while(|&at| at < indent + HEAD_BYTES);
    colons.filter(|_| !line.starts_with('#')).find_map(|at| {
        let (before, word) = last_word(&line[..at]);
        let plain = time(word).and_then(|time| Some((task(before)?, time)));
        let (task, time) = plain.or_else(|| verbose(before, word))?;
        Some((task, time, &line[at + 1..]))
    })
}

/// Seconds; the latency format's microseconds, with their mark for a delay; or the ticks of a
/// clock such as `x86-tsc` or `counter`.
fn time(word: &str) -> Option<(i64, Stamp)> {
    if let Some(time) = seconds(word) {
        return Some((time, Stamp::Running));
    }
    let (time, stamp) =
        match word.trim_end_matches(['+', '!', '#', '*', '@', '$']).strip_suffix("us") {
            Some(microseconds) => (digits(microseconds)?.checked_mul(1000)?, Stamp::Running),
            None => (digits(word)?, Stamp::Ticks),
        };
    (time < limits::MAGNITUDE).then_some((time, stamp))
}

/// The latency format with the option `verbose`: name, tid, CPU, flags, preemption, index, raw
/// time, time and delay, as in `app 77 1 0 00000000 0000002a [00989680] 1.204ms (+0.012ms)`.
fn verbose<'a>(before: &'a str, delay: &str) -> Option<(Task<'a>, (i64, Stamp))> {
    delay.strip_prefix("(+")?;
    let (mut name, mut words) = (before, [""; 7]);
    words.iter_mut().rev().for_each(|word| (name, *word) = last_word(name));
    let [tid, cpu, _, _, _, raw, since] = words;
    raw.strip_prefix('[')?;
    let time = match since.strip_suffix("ms") {
        Some(milliseconds) => (seconds(milliseconds)? / 1000, Stamp::Running),
        None => time(since)?,
    };
    Some((
        Task { name: name.trim_ascii(), tid: digits(tid)?, cpu: digits(cpu)?, instance: "" },
        time,
    ))
}

/// `trace-cmd report -R` puts the flags after the CPU as a number: `[001]-0x0`, or `1-0x0` with `-l`.
fn without_raw_flags(word: &str) -> Option<&str> {
    word.rsplit_once("-0x").map(|(cpu, _)| cpu)
}

fn task(text: &str) -> Option<Task<'_>> {
    let bracketed = |word: &str| digits(word.strip_prefix('[')?.strip_suffix(']')?);
    let (before_last, last) = last_word(text);
    let (before_flags, second_last) = last_word(before_last);
    let raw = without_raw_flags(last);
    let (rest, cpu, name_bytes) = match (bracketed(raw.unwrap_or(last)), bracketed(second_last)) {
        (Some(cpu), _) => (before_last, cpu, NAME_BYTES),
        (None, Some(cpu)) => (before_flags, cpu, NAME_BYTES),
        // The latency format joins the CPU and its four or five flags.
        (None, None) => {
            let (cpu, flags) = last.split_at(last.bytes().take_while(u8::is_ascii_digit).count());
            let has_flags = (4..=5).contains(&flags.len()) && !flags.starts_with([':', '-', '/']);
            (before_last, digits(raw.or(has_flags.then_some(cpu))?)?, SHORT_NAME_BYTES)
        }
    };
    let rest = rest.trim_ascii_end();
    let rest = if rest.ends_with(')') { rest.rsplit_once('(')?.0.trim_ascii_end() } else { rest };
    let name = rest.trim_end_matches(|last: char| last.is_ascii_digit());
    let tid = digits(&rest[name.len()..])?;
    // perf may print `pid/tid`, and gives -1 for a thread that has exited.
    let (name, tid) = match (name.strip_suffix('/'), name.strip_suffix('-')) {
        (Some(with_pid), _) => (last_word(with_pid).0, tid),
        (_, Some(name)) if tid == 1 && name.trim_ascii_start().starts_with(":-1 ") => ("<...>", -1),
        (_, Some(name)) => (name, tid),
        _ => (name.strip_suffix([' ', '\t'])?, tid),
    };
    // Names are padded, so with an instance before it the text is longer than any name.
    let name = name.trim_ascii();
    let (instance, name) =
        split_instance(name).filter(|_| name.len() > name_bytes).unwrap_or(("", name));
    Some(Task { name, tid, cpu, instance })
}

fn split_instance(text: &str) -> Option<(&str, &str)> {
    let (instance, rest) = text.split_once(": ")?;
    (!instance.contains(' ')).then(|| (instance, rest.trim_ascii_start()))
}

pub fn head(line: &str) -> Option<(Head<'_>, Task<'_>)> {
    let (task, (time, stamp), rest) = stamped(line)?;
    let (word, after) = first_word(rest);
    // perf may print the sample's period first, and `trace-cmd report --ts-diff` the delay.
    let is_extra = digits(word).is_some() || word.starts_with("(+");
    let (word, rest) = if is_extra { first_word(after) } else { (word, after) };
    let is_name = |name: &&str| {
        !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_:-".contains(&byte))
    };
    let name = word.strip_suffix(':').filter(is_name)?;
    Some((Head { time, stamp, name, rest }, task))
}

pub fn fields(task: &Task<'_>, kind: Kind, text: &str, values: &mut Values) -> Option<()> {
    values.set(Slot::Cpu, task.cpu as u64);
    values.set(Slot::Tid, task.tid as u64);
    if task.name != "<...>" {
        values.set_text(Slot::Procname, task.name);
    }
    if kind == Kind::Switch {
        // Raw fields have no arrow.
        let raw = || text.rfind(" next_comm=").map(|at| text.split_at(at));
        let (previous, next) = text.split_once(" ==> ").or_else(raw)?;
        for (text, prefixes, name_slot, tid_slot) in [
            (previous, ("prev_comm=", " prev_pid="), Slot::PrevComm, Slot::PrevTid),
            (next, ("next_comm=", " next_pid="), Slot::NextComm, Slot::NextTid),
        ] {
            let (name, tid) = match text.trim_ascii_start().strip_prefix(prefixes.0) {
                Some(rest) => rest.rsplit_once(prefixes.1)?,
                None => text.trim_ascii_start().rsplit_once(" [")?.0.rsplit_once(':')?,
            };
            values.set_text(name_slot, name);
            values.set(tid_slot, integer(first_word(tid).0)?);
        }
        return Some(());
    }
    let mut page = "";
    for (name, value) in text.split_ascii_whitespace().filter_map(|word| word.split_once('=')) {
        match name {
            "pfn" => values.set(Slot::Pfn, integer(value)?),
            "order" => values.set(Slot::Order, integer(value)?),
            "page" => page = value,
            _ => {}
        }
    }
    // ftrace hashes every `page` but the null one, which a failed allocation prints beside a `pfn`
    // of 0.
    if values.slots[Slot::Pfn as usize] == 0
        && (matches!(page, "(nil)" | "(null)") || integer(page) == Some(0))
    {
        values.set(Slot::Page, 0);
    }
    Some(())
}

/// `CPU:1 [LOST 31 EVENTS]`, `CPU:1 [31 EVENTS DROPPED]`, or perf's `PERF_RECORD_LOST lost 31`.
fn loss(line: &str) -> Option<Loss> {
    let count = match line.strip_prefix("CPU:") {
        Some(rest) if rest.contains("EVENTS") => {
            number_after(rest, "[LOST").or_else(|| number_after(rest, "["))
        }
        _ => Some(number_after(line, "PERF_RECORD_LOST lost")?),
    };
    Some(count.map_or(Loss::Damage, |(count, _)| Loss::Events(count)))
}

/// Understands a line that is no event.
pub fn remark(line: &str) -> Option<Remark> {
    let text = line.trim_ascii();
    let text = split_instance(text)
        .filter(|(_, rest)| rest.starts_with(['c', 'C']))
        .map_or(text, |(_, rest)| rest);
    if let Some(loss) = loss(text) {
        return Some(Remark::Lost(loss));
    }
    if let Some((kept, rest)) = number_after(text, "# entries-in-buffer/entries-written:")
        && number_after(rest, "/").is_some_and(|(written, _)| written > kept)
    {
        return Some(Remark::Warning(
            "the buffer was full and the oldest events were overwritten, so CPUs start at different times. \
             Raise buffer_size_kb",
        ));
    }
    let is_header = ["#", "cpus=", "version ="].iter().any(|start| text.starts_with(start))
        || text.starts_with("CPU ") && text.ends_with("is empty");
    if is_header {
        return Some(Remark::Nothing);
    }
    // Function calls, system calls and stack headings have a time but no event's name.
    let (task, _, rest) = stamped(line).filter(|_| !text.contains("pfn="))?;
    Some(Remark::Unnamed {
        cpu: task.cpu,
        heads_stack: rest.trim_ascii_end().ends_with("stack trace>"),
    })
}
