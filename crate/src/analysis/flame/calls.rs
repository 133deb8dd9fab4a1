//! The weighed stacks as a tree with one node for each frame that is shown.

use super::Shape;
use crate::analysis::stacks::{StackAnalysis, Weighed};
use crate::model::{FrameId, StackId, Weight};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Run {
    pub analysis: Rc<StackAnalysis>,
    pub weighed: Rc<Weighed>,
}

pub struct Name {
    pub text: Rc<str>,
    /// Stands for the text in links.
    pub key: u32,
    /// Of one of the function's frames.
    pub file: Option<Rc<str>>,
}

impl Name {
    /// FNV-1a. Links hold it, so it must not change as a library's hash may.
    pub fn key_of(text: &str) -> u32 {
        text.bytes()
            .fold(0x811c_9dc5, |key, byte| (key ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    }
}

/// A run's root has the run's index, so no callee has this one.
const NO_CALL: u32 = 0;

pub struct Call {
    pub caller: u32,
    pub run: u8,
    /// `None` for a run's root.
    pub frame: Option<FrameId>,
    pub name: u32,
    pub is_library: bool,
    pub hides_frames: bool,
    first_callee: u32,
    next_sibling: u32,
    /// With its callees.
    width: f64,
    weight: Weight,
}

/// A share of the graph that passes through one call.
#[derive(Clone, Copy)]
pub struct Part {
    pub call: u32,
    pub width: f64,
    pub weight: Weight,
}

/// Folding shows a run of library frames as its first, which the user's code called. The run that
/// starts a thread is dropped, unless the stack has nothing else.
#[derive(Clone, Copy, Default, PartialEq)]
enum Folding {
    #[default]
    BeforeOwnCode,
    InOwnCode,
    InLibrary,
}

enum Step {
    Show,
    ShowAsOutermost,
    Hide,
}

impl Folding {
    fn step(&mut self, is_folded: bool) -> Step {
        let step;
        (*self, step) = match (*self, is_folded) {
            (Self::BeforeOwnCode, true) => (Self::BeforeOwnCode, Step::Show),
            (Self::BeforeOwnCode, false) => (Self::InOwnCode, Step::ShowAsOutermost),
            (Self::InOwnCode, true) => (Self::InLibrary, Step::Show),
            (Self::InLibrary, true) => (Self::InLibrary, Step::Hide),
            (_, false) => (Self::InOwnCode, Step::Show),
        };
        step
    }

    /// From the bottom up, a folded graph starts at the sites and not at the allocators.
    fn drops_innermost(self, shape: Shape) -> bool {
        shape.is_bottom_up && self == Self::InLibrary
    }
}

/// The frames of one stack as the graph shows them, from its first row on.
pub fn shown_frames(analysis: &StackAnalysis, stack: StackId, shape: Shape) -> Vec<FrameId> {
    let frames: Vec<FrameId> = analysis.stacks().walk(stack).collect();
    let (mut shown, mut folding) = (Vec::new(), Folding::default());
    for &frame in frames.iter().rev() {
        match folding.step(shape.folds_libraries && analysis.index.is_library(frame)) {
            Step::Show => shown.push(frame),
            Step::ShowAsOutermost => shown = vec![frame],
            Step::Hide => {}
        }
    }
    shown.pop_if(|_| folding.drops_innermost(shape));
    if shape.is_bottom_up {
        shown.reverse();
    }
    shown
}

/// Callers come before their callees.
#[derive(Default)]
pub struct Calls {
    pub all: Vec<Call>,
    /// Each stack's weight, at its innermost call.
    pub ends: Vec<Part>,
    pub names: Vec<Name>,
    run_count: u32,
}

impl Calls {
    pub fn of(runs: &[Run], shape: Shape) -> Self {
        let mut calls = Self { run_count: runs.len() as u32, ..Self::default() };
        for root in 0..calls.run_count {
            calls.push(root, root as u8, None, 0, false);
        }
        let mut name_ids = FxHashMap::default();
        for (root, run) in (0..).zip(runs) {
            calls.add_run(root, run, shape, &mut name_ids);
        }
        calls.sum_up();
        calls
    }

    fn push(&mut self, caller: u32, run: u8, frame: Option<FrameId>, name: u32, is_library: bool) {
        self.all.push(Call {
            caller,
            run,
            frame,
            name,
            is_library,
            hides_frames: false,
            first_callee: NO_CALL,
            next_sibling: NO_CALL,
            width: 0.0,
            weight: Weight::default(),
        });
    }

    fn add_run(&mut self, root: u32, run: &Run, shape: Shape, ids: &mut FxHashMap<Rc<str>, u32>) {
        let (stacks, index) = (run.analysis.stacks(), &run.analysis.index);
        let is_needed = leading_to_weight(run);
        let mut names = vec![None; index.function_count()];
        let mut reached = vec![(root, Folding::default()); stacks.count()];
        for stack in stacks.ids().filter(|stack| is_needed[stack.index()]) {
            let Some(caller) = stacks.caller(stack) else { continue };
            let (mut call, mut folding) = reached[caller.index()];
            for frame in stacks.own_frames(stack).rev() {
                let is_library = index.is_library(frame);
                let caller = match folding.step(shape.folds_libraries && is_library) {
                    Step::Show => call,
                    Step::ShowAsOutermost => root,
                    Step::Hide => {
                        self.all[call as usize].hides_frames = true;
                        continue;
                    }
                };
                let name = *names[index.function_of(frame).index()]
                    .get_or_insert_with(|| self.name_id(&run.analysis, frame, ids));
                call = self.all.len() as u32;
                self.push(caller, root as u8, Some(frame), name, is_library);
            }
            reached[stack.index()] = (call, folding);
        }
        for &(stack, weight) in &run.weighed.by_stack {
            let (call, folding) = reached[stack.index()];
            let call = if folding.drops_innermost(shape) { self.get(call).caller } else { call };
            let width = run.analysis.profile.measures.size(weight).unsigned_abs() as f64;
            self.ends.extend((width > 0.0).then_some(Part { call, width, weight }));
        }
    }

    fn name_id(
        &mut self,
        analysis: &StackAnalysis,
        frame: FrameId,
        ids: &mut FxHashMap<Rc<str>, u32>,
    ) -> u32 {
        let text = analysis.index.frame_name(frame);
        *ids.entry(text.clone()).or_insert_with(|| {
            let file = analysis.stacks().frame(frame).file.clone();
            self.names.push(Name { text: text.clone(), key: Name::key_of(text), file });
            self.names.len() as u32 - 1
        })
    }

    /// Also links each call that holds something to its caller.
    fn sum_up(&mut self) {
        for end in &self.ends {
            let call = &mut self.all[end.call as usize];
            call.width += end.width;
            call.weight += end.weight;
        }
        for id in (self.run_count..self.all.len() as u32).rev() {
            let Call { caller, width, weight, .. } = *self.get(id);
            if width > 0.0 {
                let caller = &mut self.all[caller as usize];
                caller.width += width;
                caller.weight += weight;
                self.all[id as usize].next_sibling =
                    std::mem::replace(&mut caller.first_callee, id);
            }
        }
    }

    pub fn get(&self, call: u32) -> &Call {
        &self.all[call as usize]
    }

    pub fn is_root(&self, call: u32) -> bool {
        call < self.run_count
    }

    fn whole(&self, call: u32) -> Part {
        Part { call, width: self.get(call).width, weight: self.get(call).weight }
    }

    pub fn roots(&self) -> impl Iterator<Item = Part> {
        (0..self.run_count).map(|root| self.whole(root))
    }

    pub fn callees(&self, call: u32) -> impl Iterator<Item = Part> {
        let linked = |call: u32| (call != NO_CALL).then_some(call);
        let next = move |callee: &u32| linked(self.get(*callee).next_sibling);
        std::iter::successors(linked(self.get(call).first_callee), next).map(|it| self.whole(it))
    }

    /// The same share, one call further out.
    pub fn at_caller(&self, part: &Part) -> Option<Part> {
        let call = self.get(part.call).caller;
        (!self.is_root(call)).then_some(Part { call, ..*part })
    }
}

/// By stack: it has a weight, or is the outer part of one that has.
fn leading_to_weight(run: &Run) -> Vec<bool> {
    let stacks = run.analysis.stacks();
    let mut is_needed = vec![false; stacks.count()];
    for &(stack, _) in &run.weighed.by_stack {
        for outer in std::iter::successors(Some(stack), |&inner| stacks.caller(inner)) {
            if std::mem::replace(&mut is_needed[outer.index()], true) {
                break;
            }
        }
    }
    is_needed
}
