//! Windows. Ctrl-C reaches the command and the recorder alike, and must end only the command.

use super::Ending;
use std::io;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(100);

fn catch_interrupts() -> io::Result<Arc<AtomicBool>> {
    let is_interrupted = Arc::<AtomicBool>::default();
    signal_hook::flag::register(signal_hook::consts::SIGINT, is_interrupted.clone())?;
    Ok(is_interrupted)
}

pub fn stop_on_signals(endings: Sender<Ending>) -> io::Result<()> {
    let is_interrupted = catch_interrupts()?;
    std::thread::spawn(move || {
        while !is_interrupted.load(Ordering::Relaxed) {
            std::thread::sleep(POLL);
        }
        endings.send(0)
    });
    Ok(())
}

pub fn supervise(command: &mut Command, endings: Sender<Ending>) -> io::Result<()> {
    catch_interrupts()?;
    let mut child = command.spawn()?;
    std::thread::spawn(move || {
        let code = child.wait().ok().and_then(|status| status.code());
        endings.send(code.and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX))
    });
    Ok(())
}
