//! Writes heaptrack files for heaps whose every block a test chooses.

use super::report_of;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Write;

/// How long each run lasts.
pub const RUN_MS: u64 = 100_000;

#[derive(Default)]
pub struct HeapFile {
    tables: String,
    /// By letter: the lines of each table, with their numbers.
    entries: BTreeMap<char, BTreeMap<String, usize>>,
    /// The time, the sign and the class.
    events: Vec<(u64, char, usize)>,
}

impl HeapFile {
    fn entry(&mut self, letter: char, fields: String) -> usize {
        let table = self.entries.entry(letter).or_default();
        let next = table.len() + 1;
        *table.entry(fields).or_insert_with_key(|fields| {
            writeln!(self.tables, "{letter} {fields}").unwrap();
            next
        })
    }

    fn string(&mut self, text: &str) -> usize {
        self.entry('s', format!("{:x} {text}", text.len()))
    }

    /// `stack` is the frames from the outermost in, such as `main;load@12`: a function, and its
    /// line in `app.c`. A block that would be freed after the run never is.
    pub fn block(&mut self, stack: &str, size: u64, born_ms: u64, freed_ms: Option<u64>) {
        let node = stack.split(';').fold(0, |caller, frame| {
            let (function, line) = frame.split_once('@').unwrap_or((frame, "1"));
            let [module, name, file] =
                ["/bin/app", function, "/src/app.c"].map(|it| self.string(it));
            let line: usize = line.parse().unwrap();
            let address = self.entry('i', format!("1 {module:x} {name:x} {file:x} {line:x}"));
            self.entry('t', format!("{address:x} {caller:x}"))
        });
        let class = self.entry('a', format!("{size:x} {node:x}")) - 1;
        self.events.push((born_ms, '+', class));
        self.events.extend(freed_ms.filter(|&ms| ms <= RUN_MS).map(|ms| (ms, '-', class)));
    }

    /// `count` blocks that are never freed, born evenly in a stretch of milliseconds.
    pub fn leak(&mut self, stack: &str, size: u64, count: u64, births: std::ops::Range<u64>) {
        let born = |index| births.start + (births.end - births.start) * index / count;
        (0..count).for_each(|index| self.block(stack, size, born(index), None));
    }

    /// Short-lived blocks all through the run, so that the program is never idle.
    pub fn busy() -> Self {
        let mut heap = Self::default();
        (0..RUN_MS).step_by(250).for_each(|ms| heap.block("main;work", 40, ms, Some(ms)));
        heap
    }

    pub fn text(&self) -> String {
        let mut events = self.events.clone();
        events.sort_by_key(|(ms, ..)| *ms);
        let lines = events.iter().map(|(ms, sign, class)| format!("c {ms:x}\n{sign} {class:x}\n"));
        let (tables, lines) = (&self.tables, lines.collect::<String>());
        format!("v 10400 3\nX /bin/app\n{tables}{lines}c {RUN_MS:x}\n\n# strings: 0\n# ips: 0\n")
    }

    pub fn report(&self, options: &[(&str, &str)]) -> Value {
        report_of(self.text(), options).unwrap()
    }
}
