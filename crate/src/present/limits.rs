//! Words how a series stands to its limit.

use super::Line;
use crate::analysis::{Assessment, Trend, UnusedLimit, Verdict};
use crate::base::{Clock, TimeRange, Unit};
use crate::model::{Finding, LIMIT_PASSED, LIMIT_REACHED, Severity, Statement};

/// When a series that climbs will reach its limit.
pub fn forecast(line: &Line, verdict: &Verdict, clock: Clock) -> Option<String> {
    let (limit, until_ns) = (line.unit().format(verdict.limit?), verdict.until_limit_ns()?);
    let whose = if verdict.is_limit_typed { "" } else { "its limit of " };
    Some(if until_ns == 0.0 {
        format!("It is already past the limit of {limit}.")
    } else if clock.is_counter() {
        format!("The file has no clock, so it cannot say when this reaches {whose}{limit}.")
    } else {
        format!("At this rate it reaches {whose}{limit} in another {}.", Unit::Ns.format(until_ns))
    })
}

/// Why a limit gives no forecast.
pub fn unused(UnusedLimit { text, unit }: &UnusedLimit) -> String {
    let (lack, remedy) = match unit {
        Unit::Percent => {
            ("is a percentage or has a limit in the file", "Give a size, such as 512MiB")
        }
        _ => (
            "is known to be a size",
            "Give a percentage or a plain number, or say what a column holds with --unit",
        ),
    };
    format!("The limit {text} gives no forecast: no judged series {lack}. {remedy}.")
}

/// On limits that give no forecast and no finding.
pub fn notes(assessment: &Assessment) -> impl Iterator<Item = String> {
    let limited = || assessment.verdicts.values().filter(|verdict| verdict.is_limit_typed);
    let is_calm = |verdict: &Verdict| !verdict.climbs() && verdict.trend != Trend::Leaking;
    let reason = if limited().next().is_none() || !limited().all(is_calm) {
        None
    } else if limited().all(|verdict| verdict.trend == Trend::TooShort) {
        Some("The limit gives no forecast: the run is too short to tell a rate.")
    } else {
        Some("The limit gives no forecast: nothing that it applies to keeps moving towards it.")
    };
    assessment.unused_limits.iter().map(unused).chain(reason.map(str::to_owned))
}

/// `warns`: its growth is a warning already. The user's limit never makes one where there was none.
pub fn finding(line: &Line, verdict: &Verdict, warns: bool) -> Option<Finding> {
    let (limit, falls) = (verdict.limit?, line.harm().is_falling());
    let [limit_words, level] = [limit, verdict.settled].map(|level| line.unit().format(level));
    let is_beyond = if falls { verdict.settled < limit } else { verdict.settled > limit };
    let finding = if verdict.has_reached_limit && (warns || !verdict.is_limit_typed) {
        let verb = if falls { "sank" } else { "climbed" };
        let sequel = if verdict.climbing_lives > 0 {
            "The process was then started again, probably after being killed there."
        } else if verdict.climbs() {
            "Expect failed allocations, or a kill."
        } else {
            "It is level because it can go no further, which may hide a leak. Run with a higher \
             limit to see whether it stops by itself."
        };
        let headline = format!("{} {verb} to its limit of {limit_words}.", line.phrase);
        Finding::new(LIMIT_REACHED, Severity::Warning, Statement::new(headline).adding(sequel))
    } else if verdict.is_limit_typed && is_beyond && verdict.until_limit_ns().is_none() {
        let side = if falls { "below" } else { "above" };
        let headline = format!("{} is at {level}, {side} the limit of {limit_words}.", line.phrase);
        Finding::new(LIMIT_PASSED, Severity::Info, Statement::new(headline))
    } else {
        return None;
    };
    Some(Finding {
        series: Some(line.id.clone()),
        pid: line.pid(),
        evidence: verdict
            .climbs()
            .then_some(TimeRange { begin: verdict.from.0, end: verdict.to.0 }),
        ..finding
    })
}
