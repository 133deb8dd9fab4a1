//! Words the suspect blocks of a ledger.

use super::{MAX_SITES, at_site, doubt_words, more_sites, still_live};
use crate::analysis::leaks::{Doubt, Leak};
use crate::analysis::stacks::StackAnalysis;
use crate::base::{Unit, counted, shorten};
use crate::model::{Allocations, Finding, Losses, Site, Teardown};
use crate::present::heap;

/// The leaks of one owner, and what is needed to word them.
pub struct OwnersLeaks<'a> {
    /// The heaviest first. Never empty.
    pub leaks: &'a [Leak],
    pub allocations: &'a Allocations,
    pub stacks: Option<&'a StackAnalysis>,
    pub losses: Losses,
}

impl OwnersLeaks<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let owner_id = self.leaks[0].owner as usize;
        let (owner, title) =
            (&self.allocations.owners[owner_id], &self.allocations.ledger.accounts[owner_id].name);
        let (named, rest) = self.leaks.split_at(self.leaks.len().min(MAX_SITES));
        let word = |leak: &Leak| {
            let finding = match &self.allocations.teardown {
                Some(teardown) => after_teardown(leak, &shorten(title, 60), teardown),
                None => self.in_heap(leak, &shorten(title, 60)),
            };
            Finding { bytes: leak.bytes(), evidence: Some(leak.evidence), ..finding }
        };
        let mut findings: Vec<Finding> = named.iter().map(word).collect();
        let weigh = |it: &Leak| (it.weight(), it.doubt.is_none());
        findings.extend(more_sites(rest.iter().map(weigh)));

        // Each function gets a card. The main one's also tells of the owner's growth.
        let main = findings.iter().min_by_key(|it| it.severity).and_then(|it| it.cause.clone());
        for finding in &mut findings {
            finding.cause = Some(match finding.cause.take() {
                cause if cause == main => title.to_string(),
                function => format!("{title}: {}", function.unwrap_or_default()),
            });
            (finding.series, finding.pid) = (Some(owner.series.clone()), owner.pid);
        }
        findings
    }

    fn in_heap(&self, leak: &Leak, process: &str) -> Finding {
        let blocks = counted(leak.count(), "block");
        let located = self.stacks.and_then(|stacks| Some((stacks.site(leak.stack?)?, stacks)));
        let mut finding = match &located {
            Some((site, _)) if self.allocations.owners.len() == 1 => from_site(leak, &blocks, site),
            Some((site, _)) => from_site(leak, &format!("In {process}, {blocks}"), site),
            None => by_size(leak, &format!("In {process}, {blocks}"), HEAP_CUT_OFF),
        };
        let [first, last] = [leak.births().begin, leak.births().end].map(moment);
        let period = match first == last {
            true => "through the run".to_owned(),
            false => format!("from {first} to {last}"),
        };
        match leak.doubt {
            None => finding = finding.adding(&format!("They piled up {period}, as a leak does.")),
            Some(Doubt::Recent | Doubt::Stopped) => {
                finding =
                    finding.adding(&format!("They piled up {period}. A longer run would tell."));
            }
            Some(_) => {}
        }
        if let Some(words) = self.losses.words().filter(|_| leak.doubt.is_none()) {
            finding =
                finding.adding(&format!("Although {words}, that is too few to explain them."));
        }
        match located {
            Some((site, stacks)) => at_site(finding, site, stacks),
            None => Finding { table: Some(heap::UNFREED_TABLE), ..finding },
        }
    }
}

const HEAP_CUT_OFF: &str = "the trace is cut off";

fn moment(time: i64) -> String {
    if time == 0 { "0 s".to_owned() } else { Unit::Ns.format(time as f64) }
}

fn size(bytes: i64) -> String {
    Unit::Bytes.format(bytes as f64)
}

fn from_site(leak: &Leak, blocks: &str, site: &Site) -> Finding {
    let what = format!("{blocks}, {}, from {site}", size(leak.bytes()));
    let doubt = leak.doubt.map(|doubt| doubt_words(doubt, HEAP_CUT_OFF));
    let [least, most] = [leak.sizes.least, leak.sizes.most].map(size);
    let sizes = if least == most { least } else { format!("{least} to {most}") };
    still_live(&what, leak.count(), doubt).adding(&format!("Each is {sizes}."))
}

/// `blocks` words their number: "35 fd blocks".
fn by_size(leak: &Leak, blocks: &str, cut_off: &str) -> Finding {
    let (count, (each, largest)) = (leak.count(), leak.sizes.largest_part);
    let [each, total, part] = [each, leak.bytes(), each * largest].map(size);
    let doubt = leak.doubt.map(|doubt| doubt_words(doubt, cut_off));
    match (leak.sizes.least == leak.sizes.most, count) {
        (true, 1) => still_live(&format!("{blocks} of {each}"), count, doubt),
        (true, _) => still_live(&format!("{blocks} of {each}, {total},"), count, doubt),
        _ => {
            let largest = counted(largest, "block");
            still_live(&format!("{blocks}, {total},"), count, doubt)
                .adding(&format!("The largest part, {part}, is {largest} of {each}."))
        }
    }
}

fn after_teardown(leak: &Leak, type_name: &str, teardown: &Teardown) -> Finding {
    let blocks = counted(leak.count(), &format!("{type_name} block"));
    let cut_off = format!("the file is cut off before {} shut down", teardown.whole);
    let mut finding = by_size(leak, &blocks, &cut_off);
    if let Some(remark) = &teardown.remark {
        finding = finding.adding(remark);
    }
    if leak.doubt.is_none() {
        finding = finding.adding(&format!("That is a leak, unless {}.", teardown.caveat));
    }
    Finding { table: Some(teardown.table), ..finding }
}
