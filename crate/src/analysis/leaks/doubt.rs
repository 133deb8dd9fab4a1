//! What stands between a live block and the claim that it leaked.

use super::MIN_SUSPECT_BLOCKS;
use super::lifetimes::Shape;
use crate::model::{Account, Completeness, Losses};

/// Why what is live need not be leaked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    CutOff,
    StartsMidRun,
    DamagedRecords,
    LostEvents(Losses),
    /// Pointers were allocated again while they seemed live.
    MissedFrees,
    /// With the producer's sign of that.
    StillRunning(&'static str),
    /// The process became another program, which frees nothing and keeps nothing.
    Exec,
    /// The blocks began to pile up shortly before the end.
    Recent,
    /// They ceased to pile up well before the end.
    Stopped,
}

/// Where everything should be freed at the end, any sign that the end is missing is a doubt.
pub fn doubt_of_ending(completeness: &Completeness) -> Option<Doubt> {
    if completeness.is_cut || completeness.ends_in_damage {
        Some(Doubt::CutOff)
    } else if completeness.starts_mid_run {
        Some(Doubt::StartsMidRun)
    } else if completeness.lacks_records {
        Some(Doubt::DamagedRecords)
    } else {
        completeness.sign_of_life.map(Doubt::StillRunning)
    }
}

/// A known number of lost events explains about that many live blocks, and no more.
pub fn doubt_of_pile(
    blocks: i64,
    shape: Shape,
    account: &Account,
    completeness: &Completeness,
) -> Option<Doubt> {
    let could_explain = |lost: u64| {
        lost > 0 && lost.saturating_mul(2).saturating_add(MIN_SUSPECT_BLOCKS as u64) > blocks as u64
    };
    let losses = completeness.losses;
    match shape {
        _ if completeness.is_cut => Some(Doubt::CutOff),
        _ if !losses.is_countable() || could_explain(losses.events) => {
            Some(Doubt::LostEvents(losses))
        }
        _ if could_explain(account.replaced as u64) => Some(Doubt::MissedFrees),
        _ if completeness.starts_mid_run => Some(Doubt::StartsMidRun),
        Shape::Recent => Some(Doubt::Recent),
        Shape::Stopped => Some(Doubt::Stopped),
        Shape::Lasting => None,
    }
}
