//! What symbols have said of each module in a recording's stacks.

use super::Module;

#[derive(Clone)]
pub struct Coverage {
    pub module: Module,
    pub state: SymbolState,
    /// The file that was meant for the module, whether or not it could be used.
    pub file: Option<String>,
    /// A build id or a checksum shows that the file is of the build that ran.
    pub is_proven: bool,
    /// Those that the right file could still name.
    pub unnamed_addresses: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolState {
    Lines,
    FunctionsOnly,
    /// The file is of the right build, and names none of the addresses.
    Stripped,
    Missing,
    OtherBuild,
    /// They have the module's name, and the trace cannot tell which ran.
    SeveralBuilds,
    Damaged,
    NoLoadAddress,
}

impl SymbolState {
    pub fn has_names(self) -> bool {
        matches!(self, Self::Lines | Self::FunctionsOnly)
    }
}
