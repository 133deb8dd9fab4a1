//! Looks the addresses of one module up in the files of its build.

use super::binary::{Binary, CodeSegment};
use super::debug_info::DebugInfo;
use super::matching;
use super::names::Call;
use super::symbol_table::SymbolTable;
use crate::base::{Refusal, Result};
use crate::input::Spool;
use crate::model::{Address, Frame, Module};
use std::collections::{BTreeMap, BTreeSet};

/// A mapping starts on a page. Larger pages cannot be told from the file.
const PAGE_BYTES: u64 = 4096;

pub struct Build<'a> {
    /// The file that says most.
    pub richest: &'a Binary,
    /// The first fault in its debug information.
    pub damage: Option<Refusal>,
    /// From the binary itself, if that is among the files.
    code: &'a [CodeSegment],
    table: SymbolTable,
    debug_info: Option<DebugInfo>,
}

/// The key of a frame in [`super::names::ModuleNames::calls`].
pub fn key(frame: &Frame) -> Option<u64> {
    frame.address?.number().checked_sub(frame.is_return_address.into())
}

/// The symbol's name, if DWARF has none or only the last part, as for C++ in an anonymous namespace.
pub fn fuller_name(symbol: String, known: Option<&str>) -> Option<String> {
    let Some(known) = known else { return Some(symbol) };
    let last_part = known.trim_start_matches('~').split('<').next()?;
    let is_fuller =
        symbol.starts_with("_Z") && !known.starts_with("_Z") && symbol.contains(last_part);
    // Without a suffix such as `.cold`.
    is_fuller.then(|| symbol.split('.').take(1).collect())
}

impl<'a> Build<'a> {
    /// `files` are of one build, and `all` may hold what `dwz` moved out of them.
    pub fn open(files: &[&'a Binary], all: &[Binary], spool: Spool) -> Result<Self> {
        let first_with = |section| files.iter().copied().find(|file| file.has(section));
        let with_table = first_with(".symtab").or(first_with(".dynsym")).unwrap_or(files[0]);
        let richest = files.iter().copied().find(|file| file.has_lines()).unwrap_or(with_table);
        let supplement = richest.supplement_id().and_then(|id| matching::with_id(&id, all).next());
        let opened = richest.has_lines().then(|| DebugInfo::open(richest, supplement, spool));
        let (debug_info, damage) = match opened.transpose() {
            Ok(debug_info) => (debug_info, None),
            Err(damage) => (None, Some(damage)),
        };
        let code = &first_with(".text").unwrap_or(richest).code;
        Ok(Self { richest, damage, code, table: SymbolTable::of(with_table, spool)?, debug_info })
    }

    /// As the file's own symbols count. `None` where the trace does not say enough.
    fn address_of(&self, frame: &Frame, module: &Module) -> Option<u64> {
        let number = key(frame)?;
        match frame.address? {
            Address::InModule(_) => Some(number),
            Address::Absolute(_) if self.richest.is_fixed => Some(number),
            Address::Absolute(_) => number.checked_sub(module.load_address?),
            Address::InCode(_) => {
                number.checked_add(self.code.first()?.address & !(PAGE_BYTES - 1))
            }
            Address::InFile(_) => {
                let offset_in = |segment: &CodeSegment| number.checked_sub(segment.file_offset?);
                let holds = |it: &&CodeSegment| offset_in(it).is_some_and(|at| at < it.bytes);
                let segment = self.code.iter().find(holds).or(self.code.last())?;
                segment.address.checked_add(offset_in(segment)?)
            }
        }
    }

    /// A frame that this build cannot have made: its address is not in the code, or the trace
    /// names another function there.
    pub fn contradiction<'f>(&self, frames: &[&'f Frame], module: &Module) -> Option<&'f Frame> {
        frames.iter().copied().find(|frame| {
            let Some(address) = self.address_of(frame, module) else { return false };
            let holds = |it: &CodeSegment| address.wrapping_sub(it.address) < it.bytes;
            !self.code.iter().any(holds) || self.has_other_name(address, frame)
        })
    }

    /// Only C names are compared, since tools spell demangled ones differently.
    fn has_other_name(&self, address: u64, frame: &Frame) -> bool {
        let is_plain = |name: &str| {
            !name.starts_with('_')
                && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
        };
        let Some(stated) = frame.function.as_deref().filter(|name| is_plain(name)) else {
            return false;
        };
        let names: Vec<String> = self.table.names_at(address).collect();
        !names.is_empty() && names.iter().all(|name| is_plain(name) && name != stated)
    }

    /// By [`key`]. An address of which nothing is known is left out.
    pub fn name(&mut self, frames: &[&Frame], module: &Module) -> BTreeMap<u64, Vec<Call>> {
        let addresses = frames.iter().filter_map(|it| key(it).zip(self.address_of(it, module)));
        // In order, so that neighbours find their pages still held.
        let addresses: BTreeMap<u64, u64> = addresses.collect();
        let named = addresses.iter().map(|(&key, &address)| (key, self.calls_at(address)));
        let mut named: BTreeMap<u64, Vec<Call>> = named.collect();
        let lineless = named.iter().filter(|(_, calls)| calls.iter().all(|it| it.line.is_none()));
        let lineless: BTreeSet<u64> = lineless.map(|(key, _)| addresses[key]).collect();
        if self.damage.is_none() && !lineless.is_empty() {
            self.damage =
                self.debug_info.as_ref().and_then(|info| info.check_units(&lineless).err());
        }
        named.retain(|_, calls| !calls.is_empty());
        named
    }

    fn calls_at(&mut self, address: u64) -> Vec<Call> {
        let found = self.debug_info.as_ref().map_or(Ok(Vec::new()), |info| info.calls_at(address));
        let mut calls = found.unwrap_or_else(|damage| {
            self.damage.get_or_insert(damage);
            Vec::new()
        });
        let known = calls.last().and_then(|host| host.function.as_deref());
        if let Some(name) = self.table.names_at(address).find_map(|it| fuller_name(it, known)) {
            let host = calls.pop().unwrap_or(Call { function: None, file: None, line: None });
            calls.push(Call { function: Some(name.into()), ..host });
        }
        calls
    }
}
