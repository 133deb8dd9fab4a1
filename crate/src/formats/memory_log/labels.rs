//! Works out, once for each template, what each of its numbers stands for.

use super::figure::Scale;
use super::phrase::{Phrase, clauses, is_known};
use super::quantity::{Origin, Quantity, Slot};
use super::template::{DURATION, MARKERS, PERCENT, PLAIN, SIZE};
use crate::base::tail;
use crate::parse::name::Name;
use crate::parse::vocabulary::{LEAKING_RESOURCES, Meaning};

/// A line with more is a table or a dump, and its later numbers are skipped.
const MAX_NUMBERS: usize = 64;
/// Of the text before a number, only so many last bytes are looked at.
const MAX_GAP: usize = 200;

type Place = Result<Quantity, Slot>;

/// What the line has said so far about the numbers that follow: `MiB Mem :`, or `[memory]`.
struct Heading<'a> {
    phrase: Phrase<'a>,
    /// It stood by itself, and was no number's label.
    stands_alone: bool,
    /// A figure with a noun has come since, so an unknown label is now about something else.
    is_spent: bool,
}

/// One number, with the text around it.
struct Setting<'a> {
    marker: char,
    own: Phrase<'a>,
    /// A `:` or `=` stands before it.
    is_assigned: bool,
    /// The label that follows it, as in `12 MB used`.
    suffix: &'a str,
    /// The text after it, up to the next number.
    after: &'a str,
}

/// One place for each marker in `template`, up to a limit.
pub fn of(template: &str) -> Vec<Place> {
    let markers: Vec<char> =
        template.chars().filter(|it| MARKERS.contains(it)).take(MAX_NUMBERS).collect();
    let gaps: Vec<&str> = template.split(MARKERS).take(markers.len() + 1).collect();
    let suffixes = suffixes(&markers, &gaps);
    let is_like_memory = reads_like_memory(&gaps);
    let (mut places, mut heading) = (Vec::<Place>::new(), None::<Heading>);
    for (index, &marker) in markers.iter().enumerate() {
        let before = &gaps[index][index.checked_sub(1).map_or(0, |last| suffixes[last].len())..];
        let before = tail(before, MAX_GAP);
        if let Some(place) = continued(places.last_mut(), before.trim(), marker) {
            places.push(place);
            continue;
        }
        let label = before
            .trim_end_matches([' ', ':', '=', '(', '[', '"', '\'', '~', '≈', '*', '>', '-', '|']);
        let mut phrases: Vec<Phrase> = clauses(label).into_iter().map(Phrase::new).collect();
        let own = phrases.pop().unwrap_or_else(|| Phrase::new(""));
        for phrase in phrases {
            if phrase.has_noun() {
                heading = Some(Heading { phrase, stands_alone: true, is_spent: false });
            } else if phrase.name.meaning() == Meaning::NotMemory && phrase.is_all_known() {
                heading = None;
            }
        }
        let is_assigned = before[label.len()..].contains([':', '=', '|']);
        let setting =
            Setting { marker, own, is_assigned, suffix: suffixes[index], after: gaps[index + 1] };
        // In a folded stack, the last frame stands before a weight.
        let is_frame = marker == PLAIN
            && label.rsplit(' ').next().is_some_and(|it| it.contains(';'))
            && !is_assigned;
        let mut place = if is_frame {
            Err(Slot::Skipped)
        } else {
            setting.place(heading.as_ref(), is_like_memory)
        };
        if let Ok(quantity) = &mut place {
            quantity.place =
                places.iter().flatten().filter(|earlier| earlier.core == quantity.core).count();
        }
        let is_figure = marker != PERCENT && place.as_ref().is_ok_and(|it| it.is_memory);
        if setting.own.has_noun() || (is_figure && setting.own.name.says("gpu cuda")) {
            let stands_alone = !setting.suffix.is_empty() && is_assigned;
            heading = Some(Heading { phrase: setting.own, stands_alone, is_spent: is_figure });
        } else if let Some(heading) =
            heading.as_mut().filter(|heading| is_figure && !heading.stands_alone)
        {
            heading.is_spent = true;
        }
        places.push(place);
    }
    places
}

/// The second number of `A / B`, which is a limit, or of `A -> B`, which is the level in A's place.
fn continued(previous: Option<&mut Place>, between: &str, marker: char) -> Option<Place> {
    let previous = previous.filter(|_| marker == SIZE || marker == PLAIN)?;
    let quantity = previous.as_ref().ok().filter(|quantity| quantity.is_memory)?;
    match between {
        "/" | "of" | "out of" | "(of" => Some(Ok(quantity.limit())),
        "->" | "=>" | "→" => Some(std::mem::replace(previous, Err(Slot::Skipped))),
        _ => None,
    }
}

/// `used` and `current` name no memory, but beside `free` or `peak` they mean it.
fn reads_like_memory(gaps: &[&str]) -> bool {
    let line = Name::new(
        &gaps.iter().flat_map(|gap| gap.chars().take(MAX_GAP).chain([' '])).collect::<String>(),
    );
    line.says("used current allocated")
        && line.says("free avail available peak max committed reserved")
        && !line.says("disk filesystem storage volume quota space drive partition")
}

/// For each number, the start of the text after it if that is its label. `12 MB used 30 MB free`
/// shows only by its end which way it is written, so this goes from right to left.
fn suffixes<'a>(markers: &[char], gaps: &[&'a str]) -> Vec<&'a str> {
    let mut suffixes = vec![""; markers.len()];
    for index in (0..markers.len()).rev().filter(|&index| markers[index] != DURATION) {
        let gap = gaps[index + 1];
        let clause = gap.split([',', ';', '|', ')', '(', ']']).next().unwrap_or_default();
        let clause = clause.split(". ").next().unwrap_or_default().trim_end_matches('.');
        let run = leading_label(clause);
        let rest = clause[run.len()..].trim();
        let is_closed = index + 1 == markers.len()
            || (clause.len() < gap.len() && !gap.trim_end().ends_with([':', '='])
                || gap[clause.len()..].starts_with([',', ';', '|']));
        let goes_on_alike =
            rest.is_empty() && suffixes.get(index + 1).is_some_and(|next| !next.is_empty());
        let is_labelled = gaps[index].trim_end().ends_with([':', '=']);
        let is_its_own = !clause.contains([':', '='])
            && (goes_on_alike
                || matches!(rest, "of" | "out of" | "/")
                || (is_closed && (rest.is_empty() || !is_labelled)));
        suffixes[index] = if is_its_own { run } else { "" };
    }
    suffixes
}

/// ` of memory in use`, up to its last known word.
fn leading_label(clause: &str) -> &str {
    let (mut end, mut at) = (0, 0);
    for token in clause.split_inclusive(' ').take(6) {
        let word = token.trim();
        let is_count = || matches!(Name::new(word).meaning(), Meaning::Tally | Meaning::Resource);
        if is_known(word) && !is_count() {
            end = at + word.len();
        } else if !matches!(word, "" | "of" | "in") {
            break;
        }
        at += token.len();
    }
    &clause[..end]
}

impl Setting<'_> {
    fn place(&self, heading: Option<&Heading>, is_like_memory: bool) -> Place {
        let Self { marker, own, suffix, .. } = self;
        let last = Name::new(own.last_token());
        if last.is_time()
            && matches!(*marker, PLAIN | DURATION)
            && last.says("t ts time timestamp elapsed uptime")
        {
            return Err(Slot::time(&last));
        }
        if *marker == DURATION {
            return Err(Slot::Skipped);
        }
        let trailing = Phrase::new(suffix);
        let title =
            |phrase: &Phrase| if phrase.is_empty() { String::new() } else { phrase.title() };
        let (name, core) = match suffix.is_empty() {
            true => (title(own), own.core()),
            false => (joined(&own.core(), &trailing.core()), joined(&own.core(), &trailing.core())),
        };
        let whole = Name::new(&joined(&own.name.header, suffix));
        let scale = own
            .scale()
            .or(heading.filter(|it| it.stands_alone).map_or(Scale::Plain, |it| it.phrase.scale()));
        let core = if core.is_empty() { name.clone() } else { core };
        let mut quantity = Quantity { name, core, scale, ..Quantity::named(&whole, Origin::Text) };
        let is_sized = *marker == SIZE || (*marker == PLAIN && scale.is_size());
        if !(if is_sized { self.labels_size(&whole) } else { self.labels_plain_number(&whole) }) {
            return Ok(quantity.unknown());
        }
        let is_device = is_sized && whole.says("gpu cuda");
        let is_allocated = self.is_assigned && is_sized && whole.says("alloc allocated");
        if is_device && quantity.meaning == Meaning::Unknown {
            quantity.meaning = Meaning::Level;
        }
        quantity.is_memory |= is_device || is_allocated;
        let is_machine = |phrase: &Phrase| {
            phrase.name.header.ends_with("iB Mem") || phrase.name.header.ends_with("iB Swap")
        };
        if is_machine(own) || heading.is_some_and(|it| is_machine(&it.phrase)) {
            quantity.origin = Origin::Machine;
        }
        Ok(match heading {
            _ if quantity.meaning == Meaning::Resource => quantity,
            Some(heading) if quantity.is_memory => under_heading_of_its_own(quantity, heading),
            Some(heading) => self.under_heading(quantity, heading, is_sized),
            None if quantity.is_memory => quantity,
            None if is_like_memory && is_sized && quantity.is_drawn() => {
                Quantity { is_memory: true, ..quantity }
            }
            None if matches!(quantity.meaning, Meaning::Part | Meaning::Cache) => quantity,
            None => quantity.unknown(),
        })
    }

    /// In `memory-service flushed 5 MB`, the size is of something else.
    fn labels_size(&self, whole: &Name) -> bool {
        let has_noun_before = self.own.has_noun() && self.suffix.is_empty();
        let is_event = !self.is_assigned
            && whole.says("allocated")
            && whole.words().first().is_some_and(|it| it == "allocated")
            && !self.suffix.is_empty();
        let is_counted = self.marker == PLAIN
            && !self.is_assigned
            && self.suffix.is_empty()
            && !self.own.ends_in_label();
        !is_event
            && !is_counted
            && (!has_noun_before
                || self.is_assigned
                || self.own.ends_in_label()
                || self.own.tells_when())
    }

    /// Most numbers near the word `memory` count something, so one with no unit must be plainly
    /// labelled.
    fn labels_plain_number(&self, whole: &Name) -> bool {
        let next_word = self
            .after
            .split_whitespace()
            .next()
            .filter(|word| word.starts_with(char::is_alphabetic));
        let counts_something = !self.is_assigned && next_word.is_some_and(|word| !is_known(word));
        let is_labelled = self.own.ends_in_label() || (self.own.tells_when() && self.is_assigned);
        match whole.meaning() {
            Meaning::Resource => {
                self.marker == PLAIN
                    && (self.is_assigned || self.own.last_token().contains('_'))
                    && whole.says(LEAKING_RESOURCES)
            }
            Meaning::Part => self.marker == PLAIN && whole.says("external buffers"),
            Meaning::Cache | Meaning::Unknown => false,
            // A lower-case `res` is mostly a result or a response.
            _ if self.own.last_token() == "res" => false,
            _ if self.marker == PERCENT && !self.suffix.is_empty() => whole.sense().names_memory,
            _ => is_labelled && !counts_something && (self.is_assigned || self.own.has_noun()),
        }
    }

    /// For a label that has no noun of its own.
    fn under_heading(&self, quantity: Quantity, heading: &Heading, is_sized: bool) -> Quantity {
        let Heading { phrase, is_spent, .. } = heading;
        let (name, core) = (&quantity.name, &quantity.core);
        let (name, core, meaning) = match quantity.meaning {
            Meaning::Unknown if *is_spent || !is_sized => return quantity,
            Meaning::Unknown if self.own.is_empty() => {
                (phrase.title(), phrase.core(), phrase.name.meaning())
            }
            Meaning::Unknown if self.is_assigned => {
                (joined(&phrase.core(), name), phrase.core(), phrase.name.meaning())
            }
            Meaning::Unknown | Meaning::Part => return quantity,
            _ if !quantity.is_drawn() => return quantity,
            Meaning::Reserved if *is_spent => (name.clone(), core.clone(), Meaning::Reserved),
            meaning => (joined(&phrase.nouns(), name), joined(&phrase.nouns(), core), meaning),
        };
        under_heading_of_its_own(
            Quantity { name, core, meaning, is_memory: true, ..quantity },
            heading,
        )
    }
}

/// Under `Peak memory:`, every level is a peak.
fn under_heading_of_its_own(
    quantity: Quantity,
    Heading { phrase, stands_alone, .. }: &Heading,
) -> Quantity {
    use Meaning::*;
    match (phrase.name.meaning(), quantity.meaning) {
        (meaning @ (Peak | Limit | Change | Cumulative), Level | Used)
            if *stands_alone && phrase.is_all_known() =>
        {
            let (name, core) =
                (joined(&phrase.core(), &quantity.name), joined(&phrase.core(), &quantity.core));
            Quantity { name, core, meaning, ..quantity }
        }
        _ => quantity,
    }
}

fn joined(first: &str, second: &str) -> String {
    format!("{first} {}", second.trim()).trim().to_owned()
}
