//! Interns modules, locations and stacks.

use super::demangle::demangle;
use super::{Call, Frame, LocationId, Module, ModuleId, StackId, Stacks};
use crate::base::{Result, limits};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::rc::Rc;

const REMEDY: &str = "Record a shorter run, or shallower stacks";

pub struct StacksBuilder {
    modules: Vec<Module>,
    frames: Vec<Frame>,
    locations: Vec<Range<u32>>,
    calls: Vec<Call>,
    /// By stack, in frames.
    depths: Vec<u16>,
    module_ids: FxHashMap<Module, ModuleId>,
    location_ids: FxHashMap<Box<[Frame]>, LocationId>,
    stack_ids: FxHashMap<Call, StackId>,
    demangled: FxHashMap<Rc<str>, Rc<str>>,
    files: FxHashSet<Rc<str>>,
}

impl Default for StacksBuilder {
    fn default() -> Self {
        Self {
            modules: Vec::new(),
            frames: Vec::new(),
            locations: vec![Range::default()],
            calls: vec![Call { caller: StackId::EMPTY, location: LocationId(0) }],
            depths: vec![0],
            module_ids: FxHashMap::default(),
            location_ids: FxHashMap::default(),
            stack_ids: FxHashMap::default(),
            demangled: FxHashMap::default(),
            files: FxHashSet::default(),
        }
    }
}

impl StacksBuilder {
    pub fn module(&mut self, module: Module) -> Result<ModuleId> {
        if let Some(&known) = self.module_ids.get(&module) {
            return Ok(known);
        }
        limits::check_count(self.modules.len() + 1, limits::MODULES, "modules", REMEDY)?;
        let id = ModuleId(self.modules.len() as u32);
        self.modules.push(module.clone());
        self.module_ids.insert(module, id);
        Ok(id)
    }

    /// The frames of one address: what was inlined there, innermost first, and then its host.
    pub fn location(&mut self, frames: &[Frame]) -> Result<LocationId> {
        if let Some(&known) = self.location_ids.get(frames) {
            return Ok(known);
        }
        let id = self.new_location(frames)?;
        self.location_ids.insert(frames.into(), id);
        Ok(id)
    }

    /// As [`StacksBuilder::location`], for a file that lists each location once.
    pub fn new_location(&mut self, frames: &[Frame]) -> Result<LocationId> {
        let start = self.frames.len();
        limits::check_count(start + frames.len(), limits::FRAMES, "different frames", REMEDY)?;
        limits::check_memory()?;
        for frame in frames {
            let function = frame.function.as_ref().map(|name| self.demangled(name));
            let file = frame.file.as_ref().map(|path| self.shared_file(path));
            self.frames.push(Frame { function, file, ..*frame });
        }
        self.locations.push(start as u32..self.frames.len() as u32);
        Ok(LocationId(self.locations.len() as u32 - 1))
    }

    fn demangled(&mut self, name: &Rc<str>) -> Rc<str> {
        let tidy = || demangle(name).map_or_else(|| name.clone(), Rc::from);
        self.demangled.entry(name.clone()).or_insert_with(tidy).clone()
    }

    fn shared_file(&mut self, path: &Rc<str>) -> Rc<str> {
        self.files.get(path).cloned().unwrap_or_else(|| {
            self.files.insert(path.clone());
            path.clone()
        })
    }

    /// The stack in which `caller` has called `location`.
    pub fn call(&mut self, caller: StackId, location: LocationId) -> Result<StackId> {
        let next = StackId(self.calls.len() as u32);
        match self.stack_ids.entry(Call { caller, location }) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(room) => {
                room.insert(next);
                self.new_call(caller, location)
            }
        }
    }

    /// As [`StacksBuilder::call`], for a file that lists each stack once.
    pub fn new_call(&mut self, caller: StackId, location: LocationId) -> Result<StackId> {
        let frames = self.locations[location.0 as usize].len();
        let depth = usize::from(self.depths[caller.index()]) + frames.max(1);
        limits::check_count(depth, limits::STACK_DEPTH, "frames in one stack", REMEDY)?;
        limits::check_count(self.calls.len(), limits::STACKS, "different stacks", REMEDY)?;
        self.depths.push(depth as u16);
        self.calls.push(Call { caller, location });
        Ok(StackId(self.calls.len() as u32 - 1))
    }

    /// A whole stack, innermost frame first, with a location for each frame.
    pub fn stack(&mut self, frames: &[Frame]) -> Result<StackId> {
        frames.iter().rev().try_fold(StackId::EMPTY, |caller, frame| {
            let location = self.location(std::slice::from_ref(frame))?;
            self.call(caller, location)
        })
    }

    pub fn finish(self) -> Stacks {
        let Self { modules, frames, locations, calls, .. } = self;
        Stacks { modules, frames, locations, calls: Rc::new(calls) }
    }
}
