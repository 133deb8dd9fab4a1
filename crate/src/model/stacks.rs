//! Call stacks, as a prefix tree: a stack is its caller's stack and one more location.
//!
//! A location is one address in the code. It has one frame, or several where calls were inlined.
//! Symbols change only the frames of locations, so a [`StackId`] keeps its meaning.

mod builder;
mod demangle;
mod frame;

pub use builder::StacksBuilder;
pub use frame::{Address, Frame, Module, ModuleId};

use crate::base::Result;
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

/// A caller's id is always less than its callees'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StackId(u32);

impl StackId {
    /// The root, which has no frames. It stands for a stack that is not known.
    pub const EMPTY: Self = Self(0);

    /// From a ledger's site.
    pub fn of_site(site: u32) -> Self {
        Self(site)
    }

    /// What to give a ledger as the site.
    pub fn site(self) -> u32 {
        self.0
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocationId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FrameId(u32);

impl FrameId {
    /// Into [`Stacks::frames`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Call {
    caller: StackId,
    location: LocationId,
}

/// Made by a [`StacksBuilder`].
pub struct Stacks {
    modules: Vec<Module>,
    frames: Vec<Frame>,
    /// Each is a run of `frames`, innermost first. The first is the root's, and empty.
    locations: Vec<Range<u32>>,
    /// By stack.
    calls: Rc<Vec<Call>>,
}

impl Stacks {
    /// With the root, and the stacks that are only the outer part of others.
    pub fn count(&self) -> usize {
        self.calls.len()
    }

    /// Callers come before their callees.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = StackId> + use<> {
        (0..self.calls.len() as u32).map(StackId)
    }

    pub fn caller(&self, stack: StackId) -> Option<StackId> {
        (stack != StackId::EMPTY).then(|| self.calls[stack.index()].caller)
    }

    /// The frames that a stack has and its caller lacks, innermost first.
    pub fn own_frames(&self, stack: StackId) -> impl DoubleEndedIterator<Item = FrameId> + use<> {
        self.locations[self.calls[stack.index()].location.0 as usize].clone().map(FrameId)
    }

    /// All frames of a stack, innermost first.
    pub fn walk(&self, stack: StackId) -> impl Iterator<Item = FrameId> + '_ {
        std::iter::successors(Some(stack), |&stack| self.caller(stack))
            .flat_map(|stack| self.own_frames(stack))
    }

    pub fn frame(&self, frame: FrameId) -> &Frame {
        &self.frames[frame.index()]
    }

    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The frames of each location, innermost first.
    pub fn locations(&self) -> impl Iterator<Item = &[Frame]> {
        self.locations[1..].iter().map(|run| &self.frames[run.start as usize..run.end as usize])
    }

    pub fn modules(&self) -> &[Module] {
        &self.modules
    }

    pub fn module_of(&self, frame: &Frame) -> Option<&Module> {
        frame.module.map(|module| &self.modules[module.index()])
    }

    /// A frame's function, or failing that `MODULE+0xOFFSET`, or its address.
    pub fn name<'a>(&'a self, frame: &'a Frame) -> Cow<'a, str> {
        match (&frame.function, self.module_of(frame), frame.address) {
            (Some(function), ..) => Cow::Borrowed(function),
            (
                _,
                Some(module),
                Some(Address::InModule(offset) | Address::InCode(offset) | Address::InFile(offset)),
            ) => format!("{}+{offset:#x}", module.name()).into(),
            (.., Some(address)) => format!("{:#x}", address.number()).into(),
            (_, Some(module), None) => module.name().into(),
            (None, None, None) => "(unknown)".into(),
        }
    }

    /// The same stacks under the same ids, with other frames. `resolve` is given the frames of
    /// each location, innermost first, and answers with those to take their place, or `None`.
    pub fn with_frames(
        &self,
        mut resolve: impl FnMut(&[Frame]) -> Option<Vec<Frame>>,
    ) -> Result<Self> {
        let mut builder = StacksBuilder::default();
        for known in self.locations() {
            let resolved = resolve(known).filter(|frames| !frames.is_empty());
            builder.new_location(resolved.as_deref().unwrap_or(known))?;
        }
        Ok(Self { modules: self.modules.clone(), calls: self.calls.clone(), ..builder.finish() })
    }
}

#[cfg(test)]
mod tests;
