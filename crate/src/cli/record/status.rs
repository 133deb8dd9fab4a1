//! One live line on a terminal.

use super::tree::Tick;
use crate::base::{Unit, shorten};
use std::io::{IsTerminal, Write, stderr};
use std::time::Duration;
use terminal_size::{Height, Width, terminal_size_of};

const SAVE_CURSOR: &str = "\x1b7";
const RESTORE_CURSOR: &str = "\x1b8";
const CLEAR_TO_END: &str = "\x1b[K";
/// Scrolls by a line if the cursor is on the last row.
const MAKE_ROOM: &str = "\x1bD\x1b[A";
const SCROLL_ALL_ROWS: &str = "\x1b[r";

pub struct StatusLine {
    is_shown: bool,
    /// The command writes to the terminal too. The line then keeps the last row to itself, and
    /// only the rows above it scroll.
    is_shared: bool,
    own_row: Option<u16>,
    first_bytes: Option<u64>,
}

impl StatusLine {
    pub fn new(is_wanted: bool, is_shared: bool) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let is_shown = is_wanted && stderr().is_terminal() && !is_dumb;
        Self { is_shown, is_shared, own_row: None, first_bytes: None }
    }

    pub fn show(&mut self, elapsed: Duration, tick: &Tick) {
        if !self.is_shown {
            return;
        }
        let size = terminal_size_of(stderr()).map(|(Width(width), Height(rows))| (width, rows));
        let text = self.words(elapsed, tick);
        let text = shorten(&text, size.map_or(80, |(width, _)| width).saturating_sub(1).into());
        match size.filter(|(_, rows)| self.is_shared && *rows > 2) {
            None => draw(&format!("\r{text}{CLEAR_TO_END}")),
            Some((_, row)) => {
                let room = if self.own_row.replace(row) == Some(row) { "" } else { MAKE_ROOM };
                let place = format!("\x1b[1;{}r\x1b[{row};1H", row - 1);
                draw(&format!("{room}{SAVE_CURSOR}{place}{text}{CLEAR_TO_END}{RESTORE_CURSOR}"));
            }
        }
    }

    fn words(&mut self, elapsed: Duration, tick: &Tick) -> String {
        let figures = tick.total.or(tick.rows.first().map(|row| row.figures)).unwrap_or_default();
        let bytes = figures.pss.or(figures.rss).unwrap_or(0);
        let first = *self.first_bytes.get_or_insert(bytes);
        let [now, first] = [bytes, first].map(|bytes| Unit::Bytes.format(bytes as f64));
        let (seconds, count) = (elapsed.as_secs(), tick.process_count);
        format!(
            "Recording {}:{:02}:{:02}  {now} (at first {first})  {count} process{}  CPU {:.0}%",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            if count == 1 { "" } else { "es" },
            figures.cpu_percent,
        )
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        match self.own_row {
            Some(row) => draw(&format!(
                "{SAVE_CURSOR}{SCROLL_ALL_ROWS}\x1b[{row};1H{CLEAR_TO_END}{RESTORE_CURSOR}"
            )),
            None if self.first_bytes.is_some() => draw(&format!("\r{CLEAR_TO_END}")),
            None => {}
        }
    }
}

/// In one write, so that the command's output cannot land inside it. A terminal that has gone
/// must not end the recording.
fn draw(text: &str) {
    let _ = stderr().write_all(text.as_bytes());
}
