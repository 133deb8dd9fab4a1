//! Turns figures into values, now that the whole log can say what their marks and units are.

use super::figure::{Scale, Spelling};
use super::quantity::{Origin, Overrules};
use super::writers::Strand;
use crate::base::{Log, Position, Unit, counted, shorten};
use crate::model::Guess;
use crate::parse::choices::{DECIMAL, MARKS};
use crate::parse::name::Name;
use crate::parse::numbers::Mark;
use crate::parse::sizes::Measure;
use crate::parse::vocabulary::{IN_BYTES, IN_KIB, Meaning};

/// A whole number of at least this, beside a label that is known to count bytes, is bytes.
const MIN_BYTES: f64 = 100_000.0;

pub struct Measured {
    pub strand: Strand,
    /// That of its first sample.
    pub measure: Measure,
    /// One for each sample.
    pub values: Vec<f64>,
}

/// What was assumed.
#[derive(Default)]
pub struct Assumptions {
    pub notes: Vec<String>,
    pub guesses: Vec<Guess>,
}

pub fn measure(
    strands: Vec<Strand>,
    overrules: &Overrules,
    assumed: &mut Assumptions,
    log: &mut Log,
) -> Vec<Measured> {
    let mark = decimal_mark(&strands, overrules, assumed);
    let is_plain =
        |strand: &&Strand| strand.quantity.scale.or(strand.samples[0].figure.scale) == Scale::Plain;
    let counts_bytes = strands.iter().filter(is_plain).any(|strand| {
        let is_large = strand
            .samples
            .iter()
            .all(|it| it.figure.number >= MIN_BYTES && it.figure.number.fract() == 0.0);
        is_large && ends_in(&strand.quantity.name, IN_BYTES)
    });
    let all: Vec<Measured> = strands
        .into_iter()
        .map(|strand| measured(strand, mark, counts_bytes, overrules, log))
        .collect();
    let guessed =
        || all.iter().filter(|each| overrules.unit_of(&each.strand.quantity.name).is_none());
    // The kernel's kB, beyond doubt, is 1,024 bytes.
    let is_loose = |each: &Measured| {
        let Strand { quantity, samples, .. } = &each.strand;
        matches!(
            samples[0].figure.scale.or(quantity.scale),
            Scale::Size { is_loose: true, power: 2.. }
        )
    };
    if let Some(each) = guessed().find(|each| is_loose(each)) {
        let base = if each.measure.is_decimal() {
            "1,000, as this tool means"
        } else {
            "1,024, as memory tools mean"
        };
        assumed
            .notes
            .push(format!("MB and GB were read as powers of {base} them; --unit changes that."));
    }
    let lacks_unit = |each: &&Measured| {
        each.measure == Measure::NUMBER
            && each.strand.quantity.is_memory
            && each.strand.quantity.is_drawn()
    };
    if let Some(each) = guessed().find(lacks_unit) {
        let name = shorten(&each.strand.quantity.name, 60);
        assumed.notes.push(format!("{name} has no unit, so it is shown as a plain number; --unit '{name}=KiB' makes it a size."));
    }
    all
}

/// Whether a label's last words, run together, are in a list.
fn ends_in(label: &str, list: &str) -> bool {
    let words = Name::new(label).words().concat();
    list.split(' ').any(|end| words.ends_with(end))
}

fn shown_mark(strand: &Strand) -> Option<Mark> {
    strand.samples.iter().find_map(|sample| match sample.figure.spelling {
        Spelling::Shows(mark) => Some(mark),
        _ => None,
    })
}

/// For the series whose own numbers do not show theirs.
fn decimal_mark(strands: &[Strand], overrules: &Overrules, assumed: &mut Assumptions) -> Mark {
    let known = overrules.mark.or_else(|| strands.iter().find_map(shown_mark));
    let mark = known.unwrap_or(Mark::Point);
    let mut undecided = strands
        .iter()
        .filter(|strand| shown_mark(strand).is_none())
        .flat_map(|strand| &strand.samples);
    // Three decimals are common for megabytes, but not for less.
    let doubtful = undecided.find(|sample| match (sample.figure.spelling, sample.figure.scale) {
        (Spelling::Open(Mark::Point), Scale::Size { power, .. }) => power < 2,
        (spelling, _) => spelling == Spelling::Open(Mark::Comma),
    });
    if let Some(sample) = doubtful {
        assumed.guesses.push(Guess::of(&DECIMAL, MARKS[mark as usize].0, &MARKS));
        assumed.notes.extend(known.is_none().then(|| {
            format!("A number may have decimals or a thousands separator; it was read as {}. --decimal changes that.", sample.figure.number)
        }));
    }
    mark
}

fn measured(
    mut strand: Strand,
    mark: Mark,
    counts_bytes: bool,
    overrules: &Overrules,
    log: &mut Log,
) -> Measured {
    let (mark, quantity) = (shown_mark(&strand).unwrap_or(mark), &strand.quantity);
    let typed = overrules.unit_of(&quantity.name);
    let is_whole = || strand.samples.iter().all(|sample| sample.figure.number.fract() == 0.0);
    let is_size = quantity.is_drawn()
        && quantity.meaning != Meaning::Resource
        && quantity.origin != Origin::Bare;
    let implied = quantity.scale.or(match is_size {
        true if ends_in(&quantity.name, IN_KIB) => Scale::KIB,
        true if counts_bytes && is_whole() => Scale::BYTES,
        _ => Scale::Plain,
    });
    let is_decimal = typed.map_or(quantity.is_decimal, Measure::is_decimal);
    let measure_of = |written: Scale| match typed {
        Some(typed) if written == Scale::Plain || typed.unit != Unit::Bytes => typed,
        _ => written.or(implied).measure(is_decimal),
    };
    // A plain number among sizes is on an unknown scale.
    let sizes = strand
        .samples
        .iter()
        .filter(|sample| measure_of(sample.figure.scale).unit == Unit::Bytes)
        .count();
    let (count, is_sized) = (strand.samples.len(), 2 * sizes >= strand.samples.len());
    strand.samples.retain(|sample| {
        (measure_of(sample.figure.scale).unit == Unit::Bytes) == is_sized
            || (is_sized && sample.figure.number == 0.0)
    });
    if strand.samples.len() < count {
        let (name, left_out) =
            (shorten(&quantity.name, 60), counted(count - strand.samples.len(), "sample"));
        log.warn(
            "unit",
            Position::Trace,
            format_args!("only some figures of {name} have a unit; left out {left_out}"),
        );
    }
    let measures = || strand.samples.iter().map(|sample| measure_of(sample.figure.scale));
    let measure = measures()
        .find(|measure| (measure.unit == Unit::Bytes) == is_sized)
        .unwrap_or(Measure::NUMBER);
    let values = strand.samples.iter().zip(measures()).map(|(sample, measure)| {
        let value = sample.figure.number_with(mark) * measure.factor;
        if is_sized { value.round() } else { value }
    });
    Measured {
        values: values.collect(),
        measure: typed.filter(|it| it.unit == measure.unit).unwrap_or(measure),
        strand,
    }
}
