//! Words the growth rule's verdicts.

use super::{Line, Presentation};
use crate::analysis::{Assessment, Trend, Verdict};
use crate::base::{Cell, TimeRange, Unit, descending, row, sorted_by};
use crate::model::{
    Finding, GROWTH, Heading, LIVE_AT_END, Recording, Severity, Statement, Table, UNFREED,
};
use rustc_hash::FxHashSet;

/// Only for ranking findings, so the commonest page size will do.
const PAGE_BYTES: f64 = 4096.0;

/// What is judged when falling does not grow.
pub fn trend_words(trend: Trend, falls: bool) -> &'static str {
    match trend {
        Trend::Growing if falls => "falling",
        Trend::Growing => "growing",
        Trend::PossiblyGrowing if falls => "possibly falling",
        Trend::PossiblyGrowing => "possibly growing",
        Trend::Leaking => "leaking",
        Trend::LevelledOff => "levelled off",
        Trend::SteppedUp if falls => "stepped down",
        Trend::SteppedUp => "stepped up",
        Trend::Flat => "flat",
        Trend::TooShort => "too short to tell",
    }
}

/// `2.1 MiB/s`, for a sentence whose verb gives the direction.
pub fn pace(unit: Unit, rate_per_s: f64) -> String {
    unit.format_rate(rate_per_s.abs()).replacen('+', "", 1)
}

/// What else is known of a growing series.
struct Context {
    /// The recording pairs allocations with frees, so that it can tell a backlog from a leak.
    is_paired: bool,
    /// A part of it was never freed, so it is no backlog, whatever else was given back.
    leaks: bool,
    /// A clause on lost events that could fake its growth.
    losses: Option<String>,
}

/// One for each growing line. `earlier` are the findings about leaks.
pub fn findings(
    recording: &Recording,
    assessment: &Assessment,
    lines: &[&Line],
    earlier: &[Finding],
) -> Vec<Finding> {
    let leaks = || earlier.iter().filter(|finding| finding.kind == UNFREED);
    let leaking_series: FxHashSet<_> = leaks().filter_map(|leak| leak.series.as_ref()).collect();
    let leaking_causes: FxHashSet<_> = leaks().filter_map(|leak| leak.cause.as_ref()).collect();
    let owners = recording.allocations.iter().flat_map(|allocations| &allocations.owners);
    let paired_series: FxHashSet<_> = owners.map(|owner| &owner.series).collect();
    let findings = lines.iter().filter_map(|line| {
        let verdict = assessment.verdicts.get(&line.id).filter(|it| it.trend == Trend::Growing)?;
        let context = Context {
            is_paired: recording.allocations.is_some(),
            leaks: leaking_series.contains(&line.id)
                || line.cause.as_ref().is_some_and(|cause| leaking_causes.contains(cause)),
            losses: recording
                .completeness
                .losses
                .words()
                .filter(|_| paired_series.contains(&line.id)),
        };
        Some(finding(line, verdict, &context))
    });
    findings.collect()
}

fn finding(line: &Line, verdict: &Verdict, context: &Context) -> Finding {
    let doubt = context
        .losses
        .as_ref()
        .map(|losses| format!("That need not be real: {losses}, and lost frees look like growth."));
    let (kind, severity) = match doubt {
        Some(_) if !context.leaks => (LIVE_AT_END, Severity::Info),
        _ => (GROWTH, Severity::Warning),
    };
    let further =
        [release(verdict, context), forecast(line.unit(), verdict), line.hint.clone(), doubt];
    let statement =
        further.iter().flatten().fold(rise(line, verdict), |all, next| all.adding(next));
    let bytes_each = match line.unit() {
        Unit::Bytes => 1.0,
        Unit::Pages => PAGE_BYTES,
        _ => 0.0,
    };
    Finding {
        series: Some(line.id.clone()),
        pid: line.pid(),
        bytes: ((verdict.to.1 - verdict.from.1).abs() * bytes_each) as i64,
        is_growth: true,
        evidence: Some(TimeRange { begin: verdict.from.0, end: verdict.to.0 }),
        ..Finding::new(kind, severity, statement)
    }
}

fn rise(line: &Line, verdict: &Verdict) -> Statement {
    let (&Verdict { rate_per_s, from, to, released, .. }, unit) = (verdict, line.unit());
    let (verb, edge) =
        if rate_per_s < 0.0 { ("falls", "ceiling sank") } else { ("grows", "floor rose") };
    let until = if released { " until shutdown" } else { "" };
    let moment =
        |time: i64| if time == 0 { "0 s".to_owned() } else { Unit::Ns.format(time as f64) };
    let level = |fitted: f64| {
        let is_whole = matches!(unit, Unit::Bytes | Unit::Count | Unit::Pages);
        // A fitted line can start below a level that is never negative.
        unit.format(if is_whole { fitted.round() } else { fitted }.max(line.extremes().0))
    };
    let (first, last, begin, end) = (level(from.1), level(to.1), moment(from.0), moment(to.0));
    Statement::new(format!("{} {verb} by {}{until}.", line.phrase, pace(unit, rate_per_s)))
        .adding(&format!("Its {edge} from {first} to {last} between {begin} and {end}."))
}

fn release(verdict: &Verdict, context: &Context) -> Option<String> {
    let sentence = if context.is_paired {
        "It was freed at the end, so it is a backlog: it comes in faster than it is used."
    } else {
        "It was given back at the end, as a backlog is, or as everything is when a program exits."
    };
    (verdict.released && !context.leaks).then(|| sentence.to_owned())
}

fn forecast(unit: Unit, verdict: &Verdict) -> Option<String> {
    let (limit, until_ns) = (unit.format(verdict.limit?), verdict.until_limit_ns()?);
    Some(if until_ns > 0.0 {
        format!("At this rate it reaches {limit} in another {}.", Unit::Ns.format(until_ns))
    } else {
        format!("It is already past the limit of {limit}.")
    })
}

/// Every judged series, those that grow first.
pub fn table(presentation: &Presentation) -> Table {
    let judged =
        presentation.lines().filter_map(|line| Some((line, presentation.verdict(&line.id)?)));
    let judged = sorted_by(judged.collect(), |(line, verdict): &(&Line, &Verdict)| {
        let size =
            if verdict.trend == Trend::Growing { verdict.rate_per_s } else { verdict.settled };
        [verdict.trend as i64, (line.unit() != Unit::Bytes).into(), descending(size.abs())]
    });
    let rows = judged.iter().map(|(line, verdict)| {
        let (unit, is_told) = (line.unit(), verdict.trend != Trend::TooShort);
        // A flat series may have a slope, but one too small to count.
        let has_moved = is_told && verdict.trend != Trend::Flat;
        row![
            line.phrase.as_str(),
            trend_words(verdict.trend, line.harm().is_falling()),
            has_moved
                .then(|| Cell::worded(verdict.rate_per_s, unit.format_rate(verdict.rate_per_s))),
            has_moved.then_some(verdict.from.0),
            is_told.then(|| Cell::worded(verdict.settled, unit.format(verdict.settled))),
            verdict.until_limit_ns(),
        ]
    });
    let mut headings = vec![
        Heading("series", "Series", Unit::Text),
        Heading("verdict", "Verdict", Unit::Text),
        Heading("rate_per_s", "Rate", Unit::Number),
        Heading("from_ns", "Since", Unit::Time),
        Heading("settled", "Floor at the end", Unit::Number),
    ];
    if judged.iter().any(|(_, verdict)| verdict.limit.is_some()) {
        headings.push(Heading("until_limit_ns", "Limit reached in", Unit::Ns));
    }
    Table::new("verdicts", "Growth verdicts", &headings, rows.collect::<Vec<_>>()).about(
        "Growth is judged on the floor: the level that a series comes back down to between its \
         peaks.",
    )
}
