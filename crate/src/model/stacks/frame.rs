//! What is known of one call, and of the binary that holds it.

use crate::model::site::base_name;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(pub(super) u32);

impl ModuleId {
    /// Into [`Stacks::modules`](super::Stacks::modules).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A program or a shared library.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Module {
    pub path: Rc<str>,
    pub build_id: Option<Rc<[u8]>>,
    /// The name and the CRC-32 of its debug file.
    pub debug_link: Option<(Rc<str>, u32)>,
    pub load_address: Option<u64>,
}

impl Module {
    /// As perf names it.
    pub const KERNEL: &str = "[kernel.kallsyms]";

    pub fn at_path(path: &str) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Without its folders.
    pub fn name(&self) -> &str {
        base_name(&self.path)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// In the process. Without the module's load address, symbols cannot resolve it.
    Absolute(u64),
    /// As the module's own symbols count.
    InModule(u64),
    /// From the start of the module's executable mapping, as ftrace counts.
    InCode(u64),
    /// From the start of the module's file, as perf counts.
    InFile(u64),
}

impl Address {
    pub fn number(self) -> u64 {
        let (Self::Absolute(number)
        | Self::InModule(number)
        | Self::InCode(number)
        | Self::InFile(number)) = self;
        number
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The builder demangles it.
    pub function: Option<Rc<str>>,
    pub file: Option<Rc<str>>,
    /// From 1.
    pub line: Option<u32>,
    pub module: Option<ModuleId>,
    pub address: Option<Address>,
    /// The address is the one after the call, so its symbol is looked up one byte earlier.
    pub is_return_address: bool,
    /// The producer knows it as a part of the language's runtime or standard library.
    pub is_built_in: bool,
}

impl Frame {
    /// An empty name is none.
    pub fn named(function: &str) -> Self {
        Self { function: (!function.is_empty()).then(|| function.into()), ..Self::default() }
    }

    /// An empty file is none, and so is line 0.
    pub fn at(self, file: &str, line: u32) -> Self {
        let file = (!file.is_empty()).then(|| file.into());
        Self { file, line: (line > 0).then_some(line), ..self }
    }

    /// Its file without the folders.
    pub fn file_name(&self) -> Option<&str> {
        self.file.as_deref().map(base_name)
    }
}
