//! What symbols say of one trace's addresses. A saved report carries this, and not the binaries.

use crate::base::{Refusal, Result, hex};
use crate::input::Source;
use crate::model::Module;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::BufReader;
use std::rc::Rc;

const NAMES_START: &[u8] = br#"{"highwater_names":"#;

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    /// As the linker has it.
    pub function: Option<Rc<str>>,
    pub file: Option<Rc<str>>,
    pub line: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ModuleNames {
    /// The module's, as the trace has them.
    pub path: Rc<str>,
    pub build_id: Option<String>,
    /// The file that gave the names.
    pub file: String,
    /// A build id or a checksum shows that the file is of the build that ran.
    pub is_proven: bool,
    /// By the address in the trace, less one for a return address. Innermost first.
    pub calls: BTreeMap<u64, Vec<Call>>,
}

impl ModuleNames {
    pub fn is_of(&self, module: &Module) -> bool {
        self.path == module.path && self.build_id == module.build_id.as_deref().map(hex)
    }

    pub fn has_lines(&self) -> bool {
        self.calls.values().flatten().any(|call| call.line.is_some())
    }
}

/// Its one key makes the text begin with [`NAMES_START`].
#[derive(Serialize, Deserialize)]
struct Stored {
    highwater_names: Vec<ModuleNames>,
}

pub fn store(names: Vec<ModuleNames>) -> Result<Source> {
    let text = serde_json::to_vec(&Stored { highwater_names: names }).map_err(Refusal::new)?;
    Ok(Source::from_bytes("names.json", text))
}

pub fn is_stored(source: &Source) -> bool {
    let mut start = [0; NAMES_START.len()];
    source.read_at(0, &mut start).is_ok() && start == NAMES_START
}

pub fn restore(source: &Source) -> Result<Vec<ModuleNames>> {
    let stored = serde_json::from_reader(BufReader::with_capacity(1 << 20, source.reader()));
    let damaged = |error| Refusal::new(format_args!("the saved names are damaged ({error})"));
    stored.map(|stored: Stored| stored.highwater_names).map_err(damaged)
}
