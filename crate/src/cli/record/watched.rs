//! What is recorded, as far as its life goes: a command that is started here, or a process that
//! runs already. Signals are handled here too.

#[cfg_attr(unix, path = "watched/unix.rs")]
#[cfg_attr(not(unix), path = "watched/other.rs")]
mod system;

use crate::base::{ErrorKind, Refusal, Result};
use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

/// The command's status as a shell gives it, or 0 from a user who stops the recording.
type Ending = u8;

pub struct Target {
    endings: Receiver<Ending>,
    /// Keeps the channel open where nothing else would send.
    _sender: Sender<Ending>,
    ending: Option<Ending>,
    is_command: bool,
}

impl Target {
    pub fn attach() -> Result<Self> {
        let (sender, endings) = mpsc::channel();
        system::stop_on_signals(sender.clone())?;
        Ok(Self { endings, _sender: sender, ending: None, is_command: false })
    }

    /// The command gets this process's input, output and signal dispositions.
    pub fn start(words: &[OsString]) -> Result<Self> {
        let (sender, endings) = mpsc::channel();
        let (program, arguments) =
            words.split_first().ok_or_else(|| Refusal::internal("no command"))?;
        system::supervise(Command::new(program).args(arguments), sender.clone())
            .map_err(|error| cannot_start(program, &error))?;
        Ok(Self { endings, _sender: sender, ending: None, is_command: true })
    }

    /// Waits this long, or gives `false` as soon as the recording should end.
    pub fn lasts_for(&mut self, time: Duration) -> bool {
        if self.ending.is_none() {
            self.ending = match self.endings.recv_timeout(time) {
                Err(RecvTimeoutError::Timeout) => None,
                outcome => Some(outcome.unwrap_or(0)),
            };
        }
        self.ending.is_none()
    }

    pub fn is_command_running(&mut self) -> bool {
        self.is_command && self.lasts_for(Duration::ZERO)
    }

    /// Waits for the command, and gives its status.
    pub fn finish(mut self) -> u8 {
        while self.is_command && self.lasts_for(Duration::MAX) {}
        self.ending.unwrap_or(0)
    }
}

fn cannot_start(program: &OsString, error: &io::Error) -> Refusal {
    let name = program.to_string_lossy();
    let refusal = |cause: &dyn std::fmt::Display| {
        Refusal::of(ErrorKind::Usage, format_args!("cannot start {name}: {cause}"))
    };
    if error.kind() != io::ErrorKind::NotFound {
        return refusal(error);
    }
    let missing = refusal(&"there is no such command");
    match &*name {
        _ if name.contains(' ') => {
            missing.with_remedy("For a line of shell, use `-- sh -c 'LINE'`")
        }
        _ if name.parse::<u32>().is_ok() => {
            missing.with_remedy(format_args!("For a running process, use --pid {name}"))
        }
        _ => missing,
    }
}
