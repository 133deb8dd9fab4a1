//! Settles which series are judged. That depends on their neighbours: `free` is the best figure
//! that some logs have, and a false alarm in those that also say what is available.

use super::quantity::{Origin, Overrules, Quantity};
use super::values::{Assumptions, Measured};
use super::writers::Strand;
use crate::base::{Log, MIB, Position, Unit, shorten};
use crate::model::Harm;
use crate::parse::choices::Judging;
use crate::parse::name::min_change;
use crate::parse::vocabulary::Meaning::{self, *};
use rustc_hash::{FxHashMap, FxHashSet};

/// With more processes than this, a log is about the whole machine.
const MAX_WATCHED_PROCESSES: usize = 20;
/// A microcontroller's whole heap is less than the change that counts elsewhere.
const SMALL_SYSTEM_BYTES: f64 = 16.0 * MIB;

impl Measured {
    fn quantity(&self) -> &Quantity {
        &self.strand.quantity
    }

    /// Series of one group describe one memory.
    fn group(&self) -> (&str, bool) {
        let subject = self.strand.subject.as_ref().map_or("", |subject| &subject.id);
        (subject, self.quantity().origin == Origin::Machine)
    }

    fn max(&self) -> f64 {
        self.values.iter().copied().fold(0.0, f64::max)
    }

    pub fn moves(&self) -> bool {
        self.values.iter().any(|value| *value != self.values[0])
    }

    /// How good a figure it is. A series is judged only if its group has none of a lower rank.
    fn rank(&self) -> Option<u8> {
        let rank = match self.quantity().meaning {
            Level | Used | Available | Part | Resource => 0,
            Free => 1,
            Total if self.moves() => 1,
            _ => return None,
        };
        Some(rank + 2 * u8::from(self.measure.unit == Unit::Percent))
    }
}

/// Where a system says what is free and what is cached but not what is available, adds their sum.
/// Its `used` then includes the cache, and is no level.
pub fn add_available(all: &mut Vec<Measured>, assumed: &mut Assumptions) {
    let is_system = |each: &Measured, meaning: Meaning| {
        each.strand.subject.is_none()
            && each.quantity().meaning == meaning
            && each.measure.unit == Unit::Bytes
            && !each.quantity().is_swap()
    };
    let Some(free) = all.iter().find(|each| is_system(each, Free)) else { return };
    let is_cache = |each: &&Measured| {
        let name = each.quantity().name.to_lowercase();
        is_system(each, Cache)
            && (name.contains("buf") || name.contains("cache"))
            && each.values.len() + 1 >= free.values.len()
    };
    let caches: Vec<&Measured> = all.iter().filter(is_cache).collect();
    let is_new_top = caches.iter().any(|cache| cache.quantity().name.contains("buff/cache"));
    if caches.is_empty() || is_new_top || all.iter().any(|each| is_system(each, Available)) {
        return;
    }
    let parts = || [free].into_iter().chain(caches.iter().copied());
    let count = parts().map(|part| part.values.len()).min().unwrap_or(0);
    let name = parts().map(|part| &*part.quantity().name).collect::<Vec<_>>().join(" + ");
    assumed.notes.push(format!(
        "Free memory falls in health as the cache fills, so {} is judged in its place.",
        shorten(&name, 100)
    ));
    let Strand { quantity, kind, samples, examples, .. } = &free.strand;
    let quantity = Quantity { name, meaning: Available, ..quantity.clone() };
    let strand = Strand {
        quantity,
        subject: None,
        kind: *kind,
        samples: samples[..count].to_vec(),
        examples: examples.clone(),
    };
    let values = (0..count).map(|index| parts().map(|part| part.values[index]).sum()).collect();
    let sum = Measured { strand, measure: free.measure, values };
    let origin = sum.quantity().origin;
    for used in
        all.iter_mut().filter(|each| is_system(each, Used) && each.quantity().origin == origin)
    {
        used.strand.quantity.meaning = Reserved;
    }
    all.push(sum);
}

/// One for each series.
pub fn harms(
    all: &[Measured],
    overrules: &Overrules,
    assumed: &mut Assumptions,
    log: &mut Log,
) -> Vec<Harm> {
    let mut best = FxHashMap::default();
    let is_telling = |each: &&Measured| {
        each.quantity().is_memory && !each.quantity().is_swap() && each.max() > 0.0
    };
    for (each, rank) in all.iter().filter(is_telling).filter_map(|each| Some((each, each.rank()?)))
    {
        best.entry(each.group())
            .and_modify(|best: &mut u8| *best = rank.min(*best))
            .or_insert(rank);
    }
    let pids: FxHashSet<i64> =
        all.iter().filter_map(|each| each.strand.subject.as_ref()?.pid).collect();
    let has_machine = all.iter().any(|each| each.quantity().origin == Origin::Machine);
    let spares_machine = has_machine && (1..=MAX_WATCHED_PROCESSES).contains(&pids.len());
    if spares_machine {
        assumed.notes.push("The log watches a few processes, so the whole machine's figures are drawn but not judged; --judge changes that.".into());
    }
    let way = |each: &Measured| match (each.rank(), each.quantity().meaning) {
        _ if each.max() == 0.0 || (spares_machine && each.quantity().origin == Origin::Machine) => {
            Judging::No
        }
        (None, _) => Judging::No,
        (Some(rank), _) if best.get(&each.group()).is_some_and(|best| rank > *best) => Judging::No,
        (_, Available | Free) => Judging::Falling,
        _ => Judging::Rising,
    };
    let ways: Vec<Judging> = all
        .iter()
        .map(|each| overrules.judging_of(&each.quantity().name).unwrap_or_else(|| way(each)))
        .collect();
    warn_of_still_figures(all, &ways, log);
    if ways.iter().all(|way| *way == Judging::No) {
        assumed.notes.push("No figure is a level of memory in use, so none is judged for growth; --judge names one.".into());
    }
    let sizes = all
        .iter()
        .zip(&ways)
        .filter(|(each, way)| each.measure.unit == Unit::Bytes && **way != Judging::No);
    let largest = sizes.map(|(each, _)| each.max()).fold(0.0, f64::max);
    let harm = |(each, way): (&Measured, Judging)| {
        let usual = min_change(each.measure.unit, each.quantity().meaning);
        way.harm(if each.measure.unit == Unit::Bytes && largest < SMALL_SYSTEM_BYTES {
            usual.min(largest / 32.0)
        } else {
            usual
        })
    };
    all.iter().zip(ways).map(harm).collect()
}

/// A figure that was never measured must not pass for a healthy one.
fn warn_of_still_figures(all: &[Measured], ways: &[Judging], log: &mut Log) {
    let is_judged =
        || all.iter().zip(ways).filter(|(_, way)| **way != Judging::No).map(|(each, _)| each);
    let has_judged = is_judged().next().is_some();
    let title = |each: &Measured| match each.group().0 {
        "" => shorten(&each.quantity().name, 60).into_owned(),
        subject => format!("{} of {}", shorten(&each.quantity().name, 60), shorten(subject, 60)),
    };
    for each in all
        .iter()
        .filter(|each| each.max() == 0.0 && matches!(each.quantity().meaning, Level | Used))
    {
        // Kernel threads and unused swap are rightly 0, but a container never is.
        let is_container = each.quantity().is_decimal && each.measure.unit == Unit::Bytes;
        if is_container || !has_judged {
            log.warn(
                "zeros",
                Position::Trace,
                format_args!(
                    "{} is always 0, so it was not measured and is not judged",
                    title(each)
                ),
            );
        }
    }
    let machine = || {
        is_judged()
            .filter(|each| each.quantity().origin == Origin::Machine && !each.quantity().is_swap())
    };
    if let Some(first) = machine().next().filter(|_| !machine().any(Measured::moves)) {
        let message = format!(
            "{} never changes. The tool may repeat its first figures, or round them too coarsely",
            title(first)
        );
        log.warn("still", Position::Trace, message);
    }
}
