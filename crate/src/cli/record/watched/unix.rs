//! Stands between the user's signals and the command as if it were not there.

use super::Ending;
use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, c_int, pid_t};
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use signal_hook::iterator::{Signals, SignalsInfo};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::Sender;

/// A shell gives this plus the signal for a command that a signal ended.
const SIGNALLED: c_int = 128;

/// Leaves out those that `nohup` or a shell's `&` has turned off.
fn heeded(signals: &[c_int]) -> Vec<c_int> {
    let is_ignored = |signal: c_int| {
        // SAFETY: with no new action this only reads, into a struct that may be all zeros.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    };
    signals.iter().copied().filter(|signal| !is_ignored(*signal)).collect()
}

pub fn stop_on_signals(endings: Sender<Ending>) -> io::Result<()> {
    let mut signals = Signals::new(heeded(&[SIGINT, SIGTERM, SIGHUP]))?;
    std::thread::spawn(move || signals.forever().try_for_each(|_| endings.send(0)));
    Ok(())
}

/// Starts the command, passes signals on to it, and sends its status when it ends.
pub fn supervise(command: &mut Command, endings: Sender<Ending>) -> io::Result<()> {
    // A handler, unlike an ignored signal, is not inherited.
    let passed_on = heeded(&[SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2]);
    let mut signals = SignalsInfo::<WithRawSiginfo>::new(passed_on)?;
    adopt_orphans();
    let pid = command.spawn()?.id() as pid_t;
    let passing_on = signals.handle();
    std::thread::spawn(move || {
        for info in signals.forever() {
            // SAFETY: these signals all carry a sender, and `kill` touches no memory.
            unsafe {
                // With no sender it came from the terminal, which has told the command too.
                if info.si_pid() != 0 && info.si_pid() != pid {
                    libc::kill(pid, info.si_signo);
                }
            }
        }
    });
    std::thread::spawn(move || {
        let status = reap_until(pid);
        passing_on.close();
        let code = status.and_then(|it| it.code().or(it.signal().map(|signal| SIGNALLED + signal)));
        endings.send(code.map_or(u8::MAX, |code| code as u8))
    });
    Ok(())
}

/// A daemon leaves its parent at once. It then becomes this process's child, and so stays in view.
fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: it sets a flag of this process.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
}

/// Adopted orphans that end meanwhile are reaped too.
fn reap_until(pid: pid_t) -> Option<ExitStatus> {
    loop {
        let mut status = 0;
        // SAFETY: it writes only to `status`.
        match unsafe { libc::wait(&mut status) } {
            ended if ended == pid => return Some(ExitStatus::from_raw(status)),
            -1 if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted => return None,
            _ => {}
        }
    }
}
