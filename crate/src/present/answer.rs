//! Words a run's answer, where no finding does.

use super::Presentation;
use crate::analysis::{Answer, Trend};
use crate::model::Statement;

/// The answer's id, and what it means.
pub fn answer_words(answer: Answer) -> String {
    let meaning = match answer {
        Answer::Leak => "something was never freed",
        Answer::Growth => "something keeps rising",
        Answer::Suspect => "there is a sign of trouble, and no proof of a leak",
        Answer::Unknown => "nothing judged",
        Answer::Clean => "no sign of a leak",
    };
    format!("{} ({meaning})", answer.id())
}

pub fn clean(presentation: &Presentation) -> Statement {
    let verdicts = presentation.assessment.verdicts.values();
    match verdicts.filter(|verdict| verdict.trend != Trend::TooShort).count() {
        0 => Statement::new("No leak found.").adding("Nothing suspect was left at the end."),
        1 => Statement::new("No growth found.")
            .adding("The one series that was judged does not keep rising."),
        judged => Statement::new("No growth found.")
            .adding(&format!("None of the {judged} series that were judged keeps rising.")),
    }
}

pub fn unknown(presentation: &Presentation) -> Statement {
    let judged = || presentation.lines().filter(|line| presentation.verdict(&line.id).is_some());
    let (headline, detail) = if presentation.recording.completeness.has_overflowed {
        (
            "The trace buffer filled up.",
            "The rest of the run is missing. Record it with a larger buffer.",
        )
    } else if judged().next().is_none() {
        ("No verdict on growth.", "This trace has no memory or resource series to judge.")
    } else if judged().all(|line| line.extremes() == (0.0, 0.0)) {
        ("No verdict on growth.", "Every value is zero. Check that the right thing was measured.")
    } else {
        ("Too short to tell.", "Record a longer run to learn whether anything grows.")
    };
    Statement::new(headline).adding(detail)
}
