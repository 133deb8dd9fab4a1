//! Sorts frames into functions and sites, and finds the site of each stack.

use super::library;
use crate::model::{Frame, FrameId, StackId, Stacks};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// One for each name and module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(u32);

impl FunctionId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One for each function, file and line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SiteId(u32);

impl SiteId {
    /// From 1, which leaves 0 for a site that is not known.
    pub fn number(self) -> u32 {
        self.0 + 1
    }
}

#[derive(Clone, Copy)]
struct FrameFacts {
    function: FunctionId,
    site: SiteId,
    is_library: bool,
}

struct Function {
    name: Rc<str>,
    is_library: bool,
}

#[derive(Default)]
pub struct FrameIndex {
    frames: Vec<FrameFacts>,
    functions: Vec<Function>,
    /// By stack.
    site_frames: Vec<Option<FrameId>>,
}

impl FrameIndex {
    pub fn of(stacks: &Stacks) -> Self {
        let mut index = Self::default();
        index.sort_frames(stacks);
        for stack in stacks.ids() {
            let outer = stacks.caller(stack).and_then(|caller| index.site_of(caller));
            let mut candidates = stacks.own_frames(stack).chain(outer);
            let users = candidates.find(|&frame| !index.is_library(frame));
            index.site_frames.push(users.or(stacks.own_frames(stack).next()).or(outer));
        }
        index
    }

    fn sort_frames(&mut self, stacks: &Stacks) {
        let (mut functions, mut sites) = (FxHashMap::default(), FxHashMap::default());
        let mut library_files = FxHashMap::<&str, bool>::default();
        for frame in stacks.frames() {
            // By path: each process has its own copy of a module, at its own address.
            let module = stacks.module_of(frame).map(|module| &*module.path);
            let function = *functions
                .entry((stacks.name(frame), module))
                .or_insert_with(|| self.add_function(stacks, frame));
            let next_site = SiteId(sites.len() as u32);
            let file = frame.file.as_deref();
            let site = *sites.entry((function, file, frame.line)).or_insert(next_site);
            let is_in_library_file = file.is_some_and(|file| {
                *library_files.entry(file).or_insert_with(|| library::is_library_file(file))
            });
            let is_library = frame.is_built_in
                || is_in_library_file
                || self.functions[function.index()].is_library;
            self.frames.push(FrameFacts { function, site, is_library });
        }
    }

    fn add_function(&mut self, stacks: &Stacks, frame: &Frame) -> FunctionId {
        let is_library = frame.function.as_deref().is_some_and(library::is_library_function)
            || stacks.module_of(frame).is_some_and(library::is_library_module);
        let name = frame.function.clone().unwrap_or_else(|| stacks.name(frame).into());
        self.functions.push(Function { name, is_library });
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// It belongs to an allocator, a language's runtime or a standard library.
    pub fn is_library(&self, frame: FrameId) -> bool {
        self.frames[frame.index()].is_library
    }

    /// The innermost frame of the user's own code, or failing that the innermost of all.
    pub fn site_of(&self, stack: StackId) -> Option<FrameId> {
        self.site_frames[stack.index()]
    }

    /// The same for all stacks whose site is one line of one function.
    pub fn site_id(&self, stack: StackId) -> Option<SiteId> {
        self.site_of(stack).map(|frame| self.frames[frame.index()].site)
    }

    pub fn function_of(&self, frame: FrameId) -> FunctionId {
        self.frames[frame.index()].function
    }

    pub fn function_name(&self, function: FunctionId) -> &Rc<str> {
        &self.functions[function.index()].name
    }

    pub fn frame_name(&self, frame: FrameId) -> &Rc<str> {
        self.function_name(self.function_of(frame))
    }

    pub fn function_count(&self) -> usize {
        self.functions.len()
    }
}
