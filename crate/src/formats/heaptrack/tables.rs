//! The strings, addresses and stack nodes that later lines refer to by number.

use crate::base::{Result, decode_name, limits, refuse};
use crate::model::{Address, Frame, LocationId, Module, StackId, Stacks, StacksBuilder};
use std::rc::Rc;

/// Each list counts from 1, and 0 stands for none.
#[derive(Default)]
pub struct Tables {
    strings: Vec<Rc<str>>,
    locations: Vec<LocationId>,
    nodes: Vec<StackId>,
    stacks: StacksBuilder,
}

/// A line can refer only to earlier lines, which also rules out cycles.
fn look_up<T: Clone>(list: &[T], number: u64, what: &str) -> Result<Option<T>> {
    let Some(index) = number.checked_sub(1) else { return Ok(None) };
    match usize::try_from(index).ok().and_then(|index| list.get(index)) {
        Some(entry) => Ok(Some(entry.clone())),
        None => refuse!(
            "it refers to {what} {number}, but only {} came before, so the file is damaged",
            list.len()
        ),
    }
}

impl Tables {
    pub fn add_string(&mut self, text: &[u8]) -> Result<()> {
        limits::check_count(self.strings.len() + 1, limits::FRAMES, "names", "Record less")?;
        self.strings.push(decode_name(text).into());
        limits::check_memory()
    }

    fn string(&self, number: u64) -> Result<Option<Rc<str>>> {
        Ok(look_up(&self.strings, number, "string")?.filter(|text| !text.is_empty()))
    }

    /// `names` is empty, a function alone, or a function, file and line for each inlined frame and
    /// then for their host.
    pub fn add_address(&mut self, address: u64, module: u64, names: &[u64]) -> Result<()> {
        let module = self.string(module)?.map(|path| self.stacks.module(Module::at_path(&path)));
        let address = Some(Address::Absolute(address));
        let bare = Frame { module: module.transpose()?, address, ..Frame::default() };
        let named = |numbers: &[u64]| {
            let number = |index: usize| numbers.get(index).copied().unwrap_or(0);
            let (function, file) = (self.string(number(0))?, self.string(number(1))?);
            let line = u32::try_from(number(2)).ok().filter(|&line| line > 0);
            Ok(Frame { function, file, line, ..bare.clone() })
        };
        let frames = match names {
            [] => vec![bare.clone()],
            _ => names.chunks(3).map(named).collect::<Result<_>>()?,
        };
        self.locations.push(self.stacks.new_location(&frames)?);
        Ok(())
    }

    pub fn add_node(&mut self, address: u64, caller: u64) -> Result<()> {
        let caller = self.stack(caller)?;
        let stack = match look_up(&self.locations, address, "address")? {
            Some(location) => self.stacks.new_call(caller, location)?,
            None => caller,
        };
        self.nodes.push(stack);
        limits::check_memory()
    }

    pub fn stack(&self, node: u64) -> Result<StackId> {
        Ok(look_up(&self.nodes, node, "stack node")?.unwrap_or(StackId::EMPTY))
    }

    pub fn finish(self) -> Stacks {
        self.stacks.finish()
    }
}
