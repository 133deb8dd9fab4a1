//! Turns the addresses in a recording's stacks into functions and lines, with the user's binaries.

mod binary;
mod debug_info;
mod library;
mod lookup;
mod matching;
mod names;
mod paged;
mod symbol_table;
#[cfg(test)]
mod tests;

use crate::base::{Position, Result};
use crate::input::{Source, Spool};
use crate::model::{Coverage, Frame, Module, Recording, Stacks, SymbolState};
use library::{Library, Outcome, is_placed};
use names::{Call, ModuleNames};
use std::collections::BTreeSet;
use std::rc::Rc;

const NO_MODULES: &str = "the symbols cannot be used, since the trace does not say where its \
    modules were loaded. With LTTng, also enable `lttng_ust_statedump:*`";

/// Names what `files` can name, and says in the recording what they cannot. Afterwards `files`
/// holds only the names that were found, which give the same frames without the binaries.
pub fn resolve(recording: &mut Recording, files: &mut Vec<Source>, spool: Spool) -> Result<()> {
    let given = std::mem::take(files);
    let Some(profile) = &mut recording.profile else { return Ok(()) };
    let stacks = profile.stacks.clone();
    let wanted = frames_by_module(&stacks);
    if wanted.iter().all(Vec::is_empty) {
        let is_bare = |frame: &Frame| {
            frame.address.is_some() && frame.function.is_none() && frame.module.is_none()
        };
        if !given.is_empty() && stacks.frames().iter().any(is_bare) {
            recording.log.warn("symbols", Position::Trace, NO_MODULES);
        }
        return Ok(());
    }

    let library = Library::open(&given, spool, &mut recording.log);
    let modules = || stacks.modules().iter().zip(&wanted);
    let outcomes =
        modules().map(|(module, frames)| library.name(module, frames, &mut recording.log));
    let outcomes: Vec<Outcome> = outcomes.collect();
    let found: Vec<ModuleNames> = outcomes.iter().filter_map(Outcome::names).cloned().collect();
    if !found.is_empty() {
        profile.stacks = Rc::new(stacks.with_frames(|frames| {
            let [frame] = frames else { return None };
            let names = outcomes[frame.module.filter(|_| can_gain(frame))?.index()].names()?;
            Some(expanded(frame, names.calls.get(&lookup::key(frame)?)?))
        })?);
        files.push(names::store(found)?);
    }
    let all = modules().zip(&outcomes).map(|((module, frames), it)| coverage(module, frames, it));
    recording.coverage = all.filter(|it| it.unnamed_addresses > 0 || it.file.is_some()).collect();
    Ok(())
}

fn coverage(module: &Module, frames: &[&Frame], outcome: &Outcome) -> Coverage {
    let (state, file) = match outcome {
        Outcome::Named(names) if names.has_lines() => (SymbolState::Lines, Some(&names.file)),
        Outcome::Named(names) if names.calls.is_empty() => {
            (SymbolState::Stripped, Some(&names.file))
        }
        Outcome::Named(names) => (SymbolState::FunctionsOnly, Some(&names.file)),
        Outcome::Refused { file, cause } => (*cause, Some(file)),
        Outcome::Missing => (SymbolState::Missing, None),
    };
    let unnamed = frames.iter().filter(|it| it.function.is_none() && is_placed(it, module));
    let is_found = |key: &u64| outcome.names().is_some_and(|names| names.calls.contains_key(key));
    let keys = unnamed.filter_map(|frame| lookup::key(frame)).filter(|key| !is_found(key));
    Coverage {
        module: module.clone(),
        state,
        file: file.cloned(),
        is_proven: outcome.names().is_some_and(|names| names.is_proven),
        unnamed_addresses: keys.collect::<BTreeSet<u64>>().len(),
    }
}

fn can_gain(frame: &Frame) -> bool {
    frame.address.is_some() && frame.line.is_none()
}

/// For each module, the frames that symbols could say more of. Where the producer found inlined
/// calls at an address, it has had the symbols already.
fn frames_by_module(stacks: &Stacks) -> Vec<Vec<&Frame>> {
    let mut by_module = vec![Vec::new(); stacks.modules().len()];
    for location in stacks.locations() {
        if let [frame] = location
            && let Some(module) = frame.module.filter(|_| can_gain(frame))
        {
            by_module[module.index()].push(frame);
        }
    }
    by_module
}

/// A frame for each call. The last keeps any name that the trace gave it, if symbols have none.
fn expanded(frame: &Frame, calls: &[Call]) -> Vec<Frame> {
    let with_call = |Call { function, file, line }: Call| Frame { function, file, line, ..*frame };
    let mut frames: Vec<Frame> = calls.iter().cloned().map(with_call).collect();
    if let Some(host) = frames.last_mut().filter(|host| host.function.is_none()) {
        host.function.clone_from(&frame.function);
    }
    frames
}
