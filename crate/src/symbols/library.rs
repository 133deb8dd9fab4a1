//! All that the user gave: binaries, debug files, and the names that a saved report kept.

use super::binary::Binary;
use super::lookup::{self, Build};
use super::matching::{self, Match};
use super::names::{self, ModuleNames};
use crate::base::{Log, Position, hex};
use crate::input::{Source, Spool};
use crate::model::{Address, Frame, Module, SymbolState};

const SHOWN_ID_BYTES: usize = 4;

pub enum Outcome {
    Named(ModuleNames),
    /// A file was meant for the module, and a warning says why it is not used.
    Refused {
        file: String,
        cause: SymbolState,
    },
    Missing,
}

impl Outcome {
    pub fn names(&self) -> Option<&ModuleNames> {
        if let Self::Named(names) = self { Some(names) } else { None }
    }
}

pub struct Library {
    binaries: Vec<Binary>,
    saved: Vec<ModuleNames>,
    spool: Spool,
}

/// Whether the trace says where in its module the frame lies.
pub fn is_placed(frame: &Frame, module: &Module) -> bool {
    !matches!(frame.address, Some(Address::Absolute(_))) || module.load_address.is_some()
}

fn warn(log: &mut Log, message: String) {
    log.warn("symbols", Position::Trace, message);
}

fn refused(file: &Binary, cause: SymbolState, why: String, log: &mut Log) -> Outcome {
    warn(log, format!("{} is not used for symbols: {why}", file.path()));
    Outcome::Refused { file: file.path().to_owned(), cause }
}

impl Library {
    /// Reads only the headers of each binary.
    pub fn open(files: &[Source], spool: Spool, log: &mut Log) -> Self {
        let (mut binaries, mut saved) = (Vec::new(), Vec::new());
        for file in files {
            let opened = match names::is_stored(file) {
                true => names::restore(file).map(|names| saved.extend(names)),
                false => Binary::open(file).map(|binary| binaries.push(binary)),
            };
            if let Err(cause) = opened {
                warn(log, format!("{} is not used for symbols: {cause}", file.name));
            }
        }
        Self { binaries, saved, spool }
    }

    /// Saved names give way only to a binary that says at least as much.
    pub fn name(&self, module: &Module, frames: &[&Frame], log: &mut Log) -> Outcome {
        if frames.is_empty() {
            return Outcome::Missing;
        }
        let saved = self.saved.iter().find(|names| names.is_of(module));
        match (self.look_up(module, frames, log), saved) {
            (Outcome::Named(new), Some(old)) if new.has_lines() || !old.has_lines() => {
                Outcome::Named(new)
            }
            (_, Some(old)) => Outcome::Named(old.clone()),
            (outcome, None) => outcome,
        }
    }

    fn look_up(&self, module: &Module, frames: &[&Frame], log: &mut Log) -> Outcome {
        match matching::find(module, &self.binaries) {
            Match::Nothing => Outcome::Missing,
            Match::Build { files, is_proven } => self.read(&files, is_proven, module, frames, log),
            Match::OtherBuild(file) => {
                let why = format!("it is another build than the one that ran{}", ids(file, module));
                refused(file, SymbolState::OtherBuild, why, log)
            }
            Match::Ambiguous([file, rival]) => {
                let why = format!(
                    "{} is a different build of the same name, and the trace has no build ids. \
                     Give only the one that ran",
                    rival.path()
                );
                refused(file, SymbolState::SeveralBuilds, why, log)
            }
        }
    }

    fn read(
        &self,
        files: &[&Binary],
        is_proven: bool,
        module: &Module,
        frames: &[&Frame],
        log: &mut Log,
    ) -> Outcome {
        let mut build = match Build::open(files, &self.binaries, self.spool) {
            Ok(build) => build,
            Err(cause) => return refused(files[0], SymbolState::Damaged, cause.to_string(), log),
        };
        let file = build.richest;
        if !file.is_fixed && !frames.iter().any(|frame| is_placed(frame, module)) {
            let why = "the trace does not say where it was loaded".to_owned();
            return refused(file, SymbolState::NoLoadAddress, why, log);
        }
        if !is_proven && let Some(frame) = build.contradiction(frames, module) {
            let address = lookup::key(frame).unwrap_or_default();
            let stated = frame.function.as_deref().unwrap_or("code");
            let why = format!("it is another build: the trace has {stated} at {address:#x}");
            return refused(file, SymbolState::OtherBuild, why, log);
        }
        let calls = build.name(frames, module);
        if let Some(damage) = &build.damage {
            let path = file.path();
            warn(
                log,
                format!(
                    "the debug information in {path} is damaged ({damage}), so lines are missing"
                ),
            );
            if calls.is_empty() {
                return Outcome::Refused { file: path.to_owned(), cause: SymbolState::Damaged };
            }
        }
        Outcome::Named(ModuleNames {
            path: module.path.clone(),
            build_id: module.build_id.as_deref().map(hex),
            file: file.path().to_owned(),
            is_proven,
            calls,
        })
    }
}

/// A further sentence, if the trace has a build id.
fn ids(file: &Binary, module: &Module) -> String {
    let start = |id: &[u8]| hex(&id[..id.len().min(SHOWN_ID_BYTES)]);
    let Some(wanted) = module.build_id.as_deref().map(start) else { return String::new() };
    match file.build_id.as_deref().map(start) {
        Some(found) => format!(". Its build id starts with {found}, and the trace's with {wanted}"),
        None => format!(". It has no build id, and the trace's starts with {wanted}"),
    }
}
