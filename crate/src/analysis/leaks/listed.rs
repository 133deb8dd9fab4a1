//! Gathers what a leak checker listed, by site.

use super::suppress::Suppressions;
use crate::analysis::stacks::StackAnalysis;
use crate::model::{FrameId, LeakCheck, LeakKind, LeakRecord, StackId, Weight};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The records of one kind and one site, or without stacks, of one type.
pub struct Loss {
    pub kind: LeakKind,
    /// The heaviest of their stacks.
    pub stack: StackId,
    pub weight: Weight,
    /// With the count of each.
    pub types: BTreeMap<Rc<str>, i64>,
    pub remark: Option<Rc<str>>,
    /// Where a function took references, if it took more than it dropped.
    pub holders: Vec<StackId>,
}

#[derive(Default)]
pub struct Listed {
    /// The surest kind first, then the heaviest.
    pub losses: Vec<Loss>,
    /// What only these losses point to, and so has no entry among them.
    pub indirect: Weight,
    pub reachable: Weight,
    pub suppressed: Weight,
}

impl Listed {
    pub fn of(check: &LeakCheck, analysis: &StackAnalysis, suppressions: &Suppressions) -> Self {
        let has_direct = check.records.iter().any(|record| record.kind == LeakKind::Definite);
        let is_suppressed = |record: &LeakRecord| {
            suppressions.matches_stack(record.stack)
                || record.type_name.as_ref().is_some_and(|name| suppressions.matches_name(name))
        };
        let (mut listed, mut groups) = (Self::default(), BTreeMap::<_, Vec<&LeakRecord>>::new());
        for record in &check.records {
            match record.kind {
                LeakKind::Reachable => listed.reachable += record.weight,
                _ if is_suppressed(record) => listed.suppressed += record.weight,
                // The blocks of a lost cycle are all indirect, so alone they are the leak.
                LeakKind::Indirect if has_direct => listed.indirect += record.weight,
                kind => {
                    let site = analysis.index.site_id(record.stack);
                    let type_name = record.type_name.as_ref().filter(|_| site.is_none());
                    groups.entry((kind, site, type_name)).or_default().push(record);
                }
            }
        }
        listed.losses = groups.values().map(|records| loss(records, analysis)).collect();
        let size = |weight| analysis.profile.measures.size(weight);
        listed.losses.sort_by_key(|loss| (loss.kind, Reverse(size(loss.weight))));
        listed
    }
}

fn loss(records: &[&LeakRecord], analysis: &StackAnalysis) -> Loss {
    let (mut stacks, mut types) = (BTreeMap::<StackId, Weight>::new(), BTreeMap::new());
    for record in records {
        *stacks.entry(record.stack).or_default() += record.weight;
        if let Some(name) = &record.type_name {
            *types.entry(name.clone()).or_default() += record.weight.count;
        }
    }
    let heaviest = stacks.iter().rev().max_by_key(|it| analysis.profile.measures.size(*it.1));
    Loss {
        kind: records[0].kind,
        stack: heaviest.map_or(StackId::EMPTY, |(stack, _)| *stack),
        weight: stacks.values().copied().sum(),
        types,
        remark: records.iter().find_map(|record| record.remark.clone()),
        holders: holders(records, analysis),
    }
}

fn holders(records: &[&LeakRecord], analysis: &StackAnalysis) -> Vec<StackId> {
    let function_of = |frame: FrameId| analysis.index.function_of(frame);
    let mut balances = BTreeMap::<_, (i64, StackId)>::new();
    for &(stack, change) in records.iter().flat_map(|record| &record.references) {
        let Some(function) = analysis.index.site_of(stack).map(function_of) else { continue };
        let (balance, last_taken) = balances.entry(function).or_default();
        *balance += i64::from(change);
        if change > 0 {
            *last_taken = stack;
        }
    }
    balances.into_values().filter(|(balance, _)| *balance > 0).map(|(_, stack)| stack).collect()
}
