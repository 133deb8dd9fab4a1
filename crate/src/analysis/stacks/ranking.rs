//! Sums the weights of stacks by site and by function.

use super::{SiteId, StackAnalysis, Weighed};
use crate::model::{FrameId, StackId, Weight};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub struct SiteWeight {
    /// `None` for what has no frames.
    pub site: Option<SiteId>,
    pub weight: Weight,
    pub heaviest_stack: StackId,
}

#[derive(Clone, Copy)]
pub struct FunctionWeight {
    /// One of the function's frames.
    pub frame: FrameId,
    /// Of the stacks whose innermost frame it is.
    pub own: Weight,
    /// Of the stacks that it is in, each counted once.
    pub total: Weight,
}

enum Visit {
    Enter(StackId),
    Leave(StackId),
}

impl StackAnalysis {
    /// The heaviest first.
    pub fn sites(&self, weighed: &Weighed) -> Vec<SiteWeight> {
        let size = |weight| self.profile.measures.size(weight);
        let mut sites = FxHashMap::<Option<SiteId>, (SiteWeight, i64)>::default();
        for &(stack, weight) in &weighed.by_stack {
            let site = self.index.site_id(stack);
            let empty = SiteWeight { site, weight: Weight::default(), heaviest_stack: stack };
            let (sum, heaviest) = sites.entry(site).or_insert((empty, i64::MIN));
            sum.weight += weight;
            if size(weight) > *heaviest {
                (sum.heaviest_stack, *heaviest) = (stack, size(weight));
            }
        }
        let mut sites: Vec<SiteWeight> = sites.into_values().map(|(sum, _)| sum).collect();
        sites.retain(|sum| sum.weight != Weight::default());
        sites.sort_unstable_by_key(|sum| (Reverse(size(sum.weight)), sum.site));
        sites
    }

    /// The greatest total first. It takes one walk of the tree, however deep the stacks are.
    pub fn functions(&self, weighed: &Weighed) -> Vec<FunctionWeight> {
        let (stacks, index) = (self.stacks(), &self.index);
        let tree = Subtrees::of(self, weighed);
        let mut sums = vec![None::<FunctionWeight>; index.function_count()];
        let mut times_on_path = vec![0_u32; index.function_count()];
        let mut visits = vec![Visit::Enter(StackId::EMPTY)];
        while let Some(visit) = visits.pop() {
            let (Visit::Enter(stack) | Visit::Leave(stack)) = visit;
            let functions = stacks.own_frames(stack).map(|it| (it, index.function_of(it).index()));
            if let Visit::Leave(_) = visit {
                functions.for_each(|(_, function)| times_on_path[function] -= 1);
                continue;
            }
            for (frame, function) in functions {
                let (own, total) = Default::default();
                let sum = sums[function].get_or_insert(FunctionWeight { frame, own, total });
                if times_on_path[function] == 0 {
                    sum.total += tree.weights[stack.index()];
                }
                times_on_path[function] += 1;
            }
            visits.push(Visit::Leave(stack));
            visits.extend(tree.callees(stack).map(Visit::Enter));
        }
        for &(stack, weight) in &weighed.by_stack {
            let innermost = stacks.walk(stack).next().map(|frame| index.function_of(frame));
            if let Some(sum) = innermost.and_then(|function| sums[function.index()].as_mut()) {
                sum.own += weight;
            }
        }
        let size = |weight| self.profile.measures.size(weight);
        let mut sums: Vec<FunctionWeight> = sums.into_iter().flatten().collect();
        sums.retain(|sum| [sum.own, sum.total] != [Weight::default(); 2]);
        sums.sort_by_key(|sum| Reverse((size(sum.total), size(sum.own))));
        sums
    }
}

/// The stacks that lead to some weight, each with all that lies under it. All three are by stack.
struct Subtrees {
    weights: Vec<Weight>,
    first_callees: Vec<Option<StackId>>,
    next_siblings: Vec<Option<StackId>>,
}

impl Subtrees {
    fn of(analysis: &StackAnalysis, weighed: &Weighed) -> Self {
        let stacks = analysis.stacks();
        let mut weights = vec![Weight::default(); stacks.count()];
        weighed.by_stack.iter().for_each(|&(stack, weight)| weights[stack.index()] = weight);
        let [mut first_callees, mut next_siblings] = [(); 2].map(|()| vec![None; stacks.count()]);
        for stack in stacks.ids().rev() {
            let weight = weights[stack.index()];
            if let Some(caller) = stacks.caller(stack)
                && (weight != Weight::default() || first_callees[stack.index()].is_some())
            {
                weights[caller.index()] += weight;
                next_siblings[stack.index()] = first_callees[caller.index()].replace(stack);
            }
        }
        Self { weights, first_callees, next_siblings }
    }

    fn callees(&self, stack: StackId) -> impl Iterator<Item = StackId> + '_ {
        let first = self.first_callees[stack.index()];
        std::iter::successors(first, |callee| self.next_siblings[callee.index()])
    }
}
