//! Words the growth rule's verdicts.

use super::{Line, Presentation, limits};
use crate::analysis::{Assessment, Doubt, Trend, UnusedLimit, Verdict};
use crate::base::{Cell, Clock, TimeRange, Unit, counted, descending, row, sorted_by};
use crate::model::{
    Finding, GROWTH, Heading, LIVE_AT_END, POSSIBLE_GROWTH, Recording, Severity, Statement, Table,
    UNFREED,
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

/// What else is known of a series that climbs.
struct Context<'a> {
    clock: Clock,
    /// The recording pairs allocations with frees, so that it can tell a backlog from a leak.
    is_paired: bool,
    /// A part of it was never freed, so it is no backlog, whatever else was given back.
    leaks: bool,
    /// A clause on lost events that could fake its growth.
    losses: Option<String>,
    unused_limit: Option<&'a UnusedLimit>,
}

/// Those on growth and on limits, for each line. `earlier` are the findings about leaks.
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
    let judged = lines.iter().filter_map(|line| Some((line, assessment.verdicts.get(&line.id)?)));
    let findings = judged.flat_map(|(line, verdict)| {
        let losses = recording.completeness.losses;
        let context = || Context {
            clock: recording.clock,
            is_paired: recording.allocations.is_some(),
            leaks: leaking_series.contains(&line.id)
                || line.cause.as_ref().is_some_and(|cause| leaking_causes.contains(cause)),
            losses: losses.words().filter(|_| paired_series.contains(&line.id)),
            unused_limit: assessment.unused_limits.first().filter(|_| verdict.limit.is_none()),
        };
        let growth = verdict.climbs().then(|| finding(line, verdict, &context()));
        let warns = growth.as_ref().is_some_and(|finding| finding.kind == GROWTH);
        [growth, limits::finding(line, verdict, warns)]
    });
    findings.flatten().collect()
}

fn finding(line: &Line, verdict: &Verdict, context: &Context<'_>) -> Finding {
    let losses = context
        .losses
        .as_ref()
        .map(|losses| format!("That need not be real: {losses}, and lost frees look like growth."));
    let (kind, severity) = match losses {
        _ if verdict.trend == Trend::PossiblyGrowing => (POSSIBLE_GROWTH, Severity::Info),
        Some(_) if !context.leaks => (LIVE_AT_END, Severity::Info),
        _ => (GROWTH, Severity::Warning),
    };
    let further = [
        lives(verdict),
        verdict.doubt.map(|doubt| doubt_words(doubt).to_owned()),
        remedy(verdict, context.clock),
        release(verdict, context),
        limits::forecast(line, verdict, context.clock),
        context.unused_limit.map(limits::unused),
        line.hint.clone(),
        losses,
    ];
    let rise = rise(line, verdict, context.clock);
    let statement = further.iter().flatten().fold(rise, |all, next| all.adding(next));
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

fn rise(line: &Line, verdict: &Verdict, clock: Clock) -> Statement {
    let (&Verdict { rate_per_s, from, to, .. }, unit) = (verdict, line.unit());
    let (verb, edge) = match (line.harm().is_falling(), verdict.trend == Trend::Growing) {
        (false, true) => ("grows", "floor rose"),
        (false, false) => ("may be growing,", "floor rose"),
        (true, true) => ("falls", "ceiling sank"),
        (true, false) => ("may be falling,", "ceiling sank"),
    };
    let until = match verdict {
        Verdict { climbing_lives: 1.., .. } => " between restarts",
        Verdict { released: true, .. } => " until shutdown",
        _ => "",
    };
    let rounded = |fitted: f64| {
        let is_whole = matches!(unit, Unit::Bytes | Unit::Count | Unit::Pages);
        if is_whole { fitted.round() } else { fitted }
    };
    // A fitted line can start below a level that is never negative.
    let [first, last] = [from.1, to.1].map(|fitted| rounded(fitted).max(line.extremes().0));
    let speed = match clock.is_counter() {
        true => format!("{} over the run", unit.format((last - first).abs())),
        false => pace(unit, rate_per_s),
    };
    let [first, last] = [first, last].map(|level| unit.format(level));
    let [begin, end] = [from.0, to.0].map(|time| clock.words(time));
    Statement::new(format!("{} {verb} by {speed}{until}.", line.phrase))
        .adding(&format!("Its {edge} from {first} to {last} between {begin} and {end}."))
}

fn lives(verdict: &Verdict) -> Option<String> {
    let all = verdict.restarts + 1;
    let lives = match verdict.climbing_lives {
        0 => return None,
        climbing if climbing == all => "each of its lives".to_owned(),
        climbing => format!("{climbing} of its {all} lives"),
    };
    let restarts = counted(verdict.restarts, "time");
    Some(format!("The process restarted {restarts}, and {lives} went that way to the end."))
}

fn doubt_words(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Late => "Nothing earlier was like it, but it began too late to tell from a burst.",
        Doubt::JustStopped => "It has been level since, but too briefly to trust.",
        Doubt::Slowing => {
            "It is slowing, as a cache does that nears its size, but has not stopped."
        }
        Doubt::Scattered => "The samples are too few or too scattered to be sure.",
        Doubt::Small => "That is steady, but too little to be sure.",
        Doubt::FewTeeth => "It then fell and went on as before: after a collection, or a restart.",
        Doubt::SomeLives => "The other lives did not.",
        Doubt::Ceiling => {
            "It stopped at the limit, which may hide a leak. Run with a higher limit to settle it."
        }
    }
}

/// What would settle a doubt.
fn remedy(verdict: &Verdict, clock: Clock) -> Option<String> {
    let more_ns = verdict.more_needed_ns()?;
    Some(if clock.is_counter() {
        let percent = (100.0 * more_ns as f64 / verdict.judged_ns.max(1) as f64).round();
        format!("Record a run that is {percent}% longer to settle it.")
    } else {
        format!("Record for {} more to settle it.", rough_duration(more_ns as f64))
    })
}

/// Rounded up to whole units, as it is only a guide.
fn rough_duration(ns: f64) -> String {
    let scale = Unit::Ns.scale(ns);
    Unit::Ns.format_scaled((ns / scale.0).ceil() * scale.0, scale, 0)
}

fn release(verdict: &Verdict, context: &Context<'_>) -> Option<String> {
    let sentence = if context.is_paired {
        "It was freed at the end, so it is a backlog: it comes in faster than it is used."
    } else {
        "It was given back at the end, as a backlog is, or as everything is when a program exits."
    };
    (verdict.released && !context.leaks).then(|| sentence.to_owned())
}

/// Every judged series, those that grow first.
pub fn table(presentation: &Presentation) -> Table {
    let judged =
        presentation.lines().filter_map(|line| Some((line, presentation.verdict(&line.id)?)));
    let judged = sorted_by(judged.collect(), |(line, verdict): &(&Line, &Verdict)| {
        let size = if verdict.climbs() { verdict.rate_per_s } else { verdict.settled };
        [verdict.trend as i64, (line.unit() != Unit::Bytes).into(), descending(size.abs())]
    });
    let has_time = !presentation.recording.clock.is_counter();
    let rows = judged.iter().map(|(line, verdict)| {
        let (unit, is_told) = (line.unit(), verdict.trend != Trend::TooShort);
        // A flat series may have a slope, but one too small to count.
        let has_moved = has_time && is_told && verdict.trend != Trend::Flat;
        row![
            line.phrase.as_str(),
            match verdict.has_reached_limit && !verdict.climbs() {
                true => "at its limit",
                false => trend_words(verdict.trend, line.harm().is_falling()),
            },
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
    if judged.iter().any(|(_, verdict)| verdict.until_limit_ns().is_some()) {
        headings.push(Heading("until_limit_ns", "Limit reached in", Unit::Ns));
    }
    Table::new("verdicts", "Growth verdicts", &headings, rows.collect::<Vec<_>>()).about(
        "Growth is judged on the floor: the level that a series comes back down to between its \
         peaks.",
    )
}
