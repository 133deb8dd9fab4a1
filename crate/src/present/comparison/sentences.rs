//! One sentence for each change between two runs, without its full stop.

use crate::analysis::Trend;
use crate::analysis::comparison::{Change, Fate, Gap, Leak, Level, Measure, Runs, Topic};
use crate::analysis::summary::{FindingSummary, SeriesSummary};
use crate::base::Unit;
use crate::model::UNFREED;

pub fn of(change: &Change<'_>, runs: &Runs<'_>) -> String {
    match change.topic {
        Topic::Leak { before, after } => leak(before, after, change.fate, runs),
        Topic::Growth { before, after } => growth(before, after, change.fate, runs),
        Topic::Finding(found) => finding(found, change.fate),
        Topic::Level(changed) => level(changed, change.fate),
    }
}

/// Handles have no size.
fn amount(bytes: f64) -> String {
    if bytes > 0.0 { Unit::Bytes.format(bytes) } else { "something".to_owned() }
}

/// A heap that does not leak still ends with live blocks, so this does not say that all was freed.
pub fn all_leaks_gone(runs: &Runs<'_>) -> String {
    let old = amount(runs.before.bytes_of(UNFREED).unwrap_or(0.0));
    format!("Nothing leaks any more; the earlier run left {old} unfreed")
}

fn leak(before: Option<Leak<'_>>, after: Option<Leak<'_>>, fate: Fate, runs: &Runs<'_>) -> String {
    let by = after.or(before).map(Leak::place).unwrap_or_default();
    let [old, new] = [before, after].map(|leak| amount(leak.map_or(0.0, |leak| leak.bytes)));
    match (fate, before) {
        (Fate::Gone, _) => format!("One leak is gone; the earlier run left {old} unfreed{by}"),
        (Fate::Unknown(gap), _) => {
            format!("The earlier run left {old} unfreed{by}, and the later one {}", lack(gap))
        }
        (_, Some(_)) => {
            format!("The later run still leaves {new} unfreed{by}; the earlier one left {old}")
        }
        (_, None) if runs.before.is_incomplete() => {
            format!("The later run leaves {new} unfreed{by}; the earlier one is incomplete")
        }
        (_, None) => format!("The later run leaves {new} unfreed{by}; the earlier one did not"),
    }
}

/// What the later run does or lacks, to follow "the later run".
fn lack(gap: Gap) -> &'static str {
    match gap {
        Gap::NotRecorded => "did not record that",
        Gap::CutOff => "is cut off too early to show that",
        Gap::LostEvents => "lost events",
        Gap::Unfinished => "is incomplete",
        Gap::Ceiling => "ends about as high",
        Gap::StartsOver => "still climbs and starts over",
        Gap::NotJudged => "has nothing that can be judged",
        Gap::FewSamples => "has too few samples of it",
        Gap::TooShort { .. } => "is too short to show that",
        Gap::StillRising => "is still rising at its end",
        Gap::Suspected => "is in doubt",
    }
}

fn growth(
    before: Option<&SeriesSummary>,
    after: Option<&SeriesSummary>,
    fate: Fate,
    runs: &Runs<'_>,
) -> String {
    let Some(series) = after.or(before) else { return String::new() };
    let (subject, falls) = (&series.subject, series.falls());
    let (verb, present, past) =
        if falls { ("fall", "falls", "fell") } else { ("grow", "grows", "grew") };
    let now = || format!("{present} by {}", series.pace(runs.after));
    let news = match fate {
        Fate::Gone => format!("no longer {present}"),
        Fate::New if before.is_some_and(|old| old.is(Trend::TooShort)) => {
            return format!("{subject} {}; the earlier run was too short to tell", now());
        }
        Fate::New => format!("now {}", now()),
        Fate::Smaller if !series.is(Trend::Growing) => {
            format!("may still {verb} by {}", series.pace(runs.after))
        }
        Fate::Smaller | Fate::Unchanged | Fate::Greater => format!("still {}", now()),
        Fate::Unknown(Gap::NotRecorded) => "was not recorded in the later run".to_owned(),
        Fate::Unknown(Gap::LostEvents) if series.rises() => {
            format!("{}, but the later run lost events that could explain it", now())
        }
        Fate::Unknown(Gap::Suspected) => format!("seems to {verb} by {}", series.pace(runs.after)),
        Fate::Unknown(Gap::Ceiling) => {
            let level = series.unit.format(series.judged.map_or(series.max, |it| it.settled));
            format!("stops at {level}, which may be a ceiling")
        }
        Fate::Unknown(Gap::StartsOver) => {
            let peak = series.unit.format(series.peak());
            format!("still reaches {peak} and starts over, as in a restart loop")
        }
        Fate::Unknown(Gap::StillRising) => "has not settled by the end of the later run".to_owned(),
        Fate::Unknown(Gap::FewSamples) => "has too few samples in the later run".to_owned(),
        Fate::Unknown(Gap::TooShort { .. }) => "was not recorded for long enough".to_owned(),
        Fate::Unknown(Gap::CutOff) => {
            "cannot be judged, since the later run is cut off early".to_owned()
        }
        Fate::Unknown(gap) => format!("cannot be judged, since the later run {}", lack(gap)),
    };
    let history = before.filter(|old| old.rises()).map(|old| {
        let did =
            if old.is(Trend::Growing) { past.to_owned() } else { format!("seemed to {verb}") };
        format!("; it {did} by {} before", old.pace(runs.before))
    });
    format!("{subject} {news}{}", history.unwrap_or_default())
}

fn finding(found: &FindingSummary, fate: Fate) -> String {
    let opening = match fate {
        Fate::Gone => "A warning is gone".to_owned(),
        Fate::New => "A warning is new".to_owned(),
        Fate::Unknown(Gap::Suspected) => "The later run is incomplete".to_owned(),
        Fate::Unknown(gap) => {
            format!("The earlier run had a warning, and the later one {}", lack(gap))
        }
        Fate::Smaller | Fate::Unchanged | Fate::Greater => "A warning remains".to_owned(),
    };
    format!("{opening} ({})", found.headline.trim_end_matches('.'))
}

fn level(Level { pair: (_, series), measure, before, after }: Level<'_>, fate: Fate) -> String {
    let verb = if measure == Measure::Peak { "peaks" } else { "settles" };
    let relation = match fate {
        Fate::Greater => "up from",
        Fate::Smaller => "down from",
        _ => "against",
    };
    let [old, new] = [before, after].map(|level| series.unit.format(level));
    let doubt = match fate {
        Fate::Unknown(_) => ", but the later run may have ended before its peak",
        _ => "",
    };
    format!("{} {verb} at {new}, {relation} {old} before{doubt}", series.subject)
}

/// What would settle it: a whole sentence.
pub fn advice(fate: Fate, runs: &Runs<'_>) -> Option<String> {
    let Fate::Unknown(gap) = fate else { return None };
    Some(match gap {
        Gap::TooShort { needed_ns } => {
            format!("Record the later run for {} or more.", runs.before.length(needed_ns))
        }
        Gap::NotRecorded => "Record the later run in the same way as the earlier one.".into(),
        Gap::CutOff | Gap::Unfinished => "Record the later run to its end.".into(),
        Gap::LostEvents => "Record the later run again, with larger buffers.".into(),
        Gap::Ceiling => {
            "A leak that reaches a limit stops rising too. Run it with more room, or log the limit."
                .into()
        }
        Gap::StartsOver => {
            "Run it without restarts, or log the pid to tell its lives apart.".into()
        }
        Gap::NotJudged | Gap::FewSamples => "Record more samples.".into(),
        Gap::StillRising | Gap::Suspected => "Record a longer run.".into(),
    })
}

/// A whole sentence.
pub fn unequal_lengths(runs: &Runs<'_>) -> Option<String> {
    let (old, new) = runs.unequal_lengths()?;
    let caution = if new < old {
        "Slow growth may not show in the shorter one"
    } else {
        "Trust rates more than peaks"
    };
    let (old, new) = (runs.before.length(old), runs.after.length(new));
    Some(format!("The runs differ in length: {old} before, {new} after. {caution}."))
}
