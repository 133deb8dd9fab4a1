//! Lines and inlined calls, from DWARF.

use super::binary::Binary;
use super::names::Call;
use super::paged::PagedReader;
use crate::base::{Refusal, Result, limits};
use crate::input::Spool;
use gimli::{Dwarf, SectionId};
use std::collections::BTreeSet;
use std::sync::Arc;

/// They describe variables, macros and types, which no look-up needs, and are large to unpack.
const UNUSED: [SectionId; 6] = [
    SectionId::DebugLoc,
    SectionId::DebugLocLists,
    SectionId::DebugMacinfo,
    SectionId::DebugMacro,
    SectionId::DebugNames,
    SectionId::DebugTypes,
];
/// Real code nests a few dozen inlined calls at one address.
const MAX_INLINED_CALLS: usize = 200;

impl From<gimli::Error> for Refusal {
    fn from(error: gimli::Error) -> Self {
        Self::new(error)
    }
}

pub struct DebugInfo {
    sections: Arc<Dwarf<PagedReader>>,
    context: addr2line::Context<PagedReader>,
}

fn sections(binary: &Binary, spool: Spool) -> Result<Dwarf<PagedReader>> {
    Dwarf::load(|id| binary.paged(if UNUSED.contains(&id) { "(none)" } else { id.name() }, spool))
}

impl DebugInfo {
    #[expect(clippy::arc_with_non_send_sync, reason = "addr2line takes an Arc")]
    pub fn open(binary: &Binary, supplement: Option<&Binary>, spool: Spool) -> Result<Self> {
        let mut dwarf = sections(binary, spool)?;
        if let Some(supplement) = supplement {
            dwarf.set_sup(sections(supplement, spool)?);
        }
        let sections = Arc::new(dwarf);
        Ok(Self { context: addr2line::Context::from_arc_dwarf(sections.clone())?, sections })
    }

    /// Innermost first. The line of each but the first is that of its call to the one before.
    pub fn calls_at(&self, address: u64) -> Result<Vec<Call>> {
        limits::check_memory()?;
        let mut frames = self.context.find_frames(address).skip_all_loads()?;
        let mut calls = Vec::new();
        while let Some(addr2line::Frame { function, location, .. }) = frames.next()? {
            let function = function.as_ref().map(|name| name.raw_name()).transpose()?;
            calls.push(Call {
                function: function.map(Into::into),
                file: location.as_ref().and_then(|location| location.file).map(Into::into),
                line: location.and_then(|location| location.line).filter(|line| *line > 0),
            });
            let remedy = "Build it again";
            limits::check_count(calls.len(), MAX_INLINED_CALLS, "inlined calls in a row", remedy)?;
        }
        Ok(calls)
    }

    /// addr2line passes over a unit that it cannot read, as if it covered no address. This reads
    /// those that should cover `addresses`, or all if the file has no index of them.
    pub fn check_units(&self, addresses: &BTreeSet<u64>) -> Result<()> {
        let sections = &self.sections;
        let (mut index, mut has_index) = (sections.debug_aranges.headers(), false);
        while let Some(set) = index.next()? {
            has_index = true;
            let mut entries = set.entries();
            let mut ranges = std::iter::from_fn(|| entries.next().ok()?.map(|entry| entry.range()));
            if ranges.any(|it| addresses.range(it.begin..).next().is_some_and(|at| *at < it.end)) {
                sections.unit(sections.debug_info.header_from_offset(set.debug_info_offset())?)?;
            }
        }
        let mut headers = sections.units();
        while !has_index && let Some(header) = headers.next()? {
            sections.unit(header)?;
        }
        Ok(())
    }
}
