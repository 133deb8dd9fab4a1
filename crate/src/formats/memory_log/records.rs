//! Labelled numbers in objects, where a path such as `mem.rss` is the label.

use super::figure::{Figure, Scale};
use super::labelled::Labelled;
use super::objects::{Field, Record};
use super::phrase::Phrase;
use super::quantity::{Origin, Quantity, Slot};
use super::samples::{MAX_TEXTS, PID, Samples, Voice};
use super::source::Line;
use super::template::{MASK, OWNER_WORDS};
use super::{sieve, stamps};
use crate::base::{Result, shorten};
use crate::parse::name::Name;
use crate::parse::vocabulary::{LEAKING_RESOURCES, Meaning, is_listed};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const WRITER_KEYS: &str =
    "host hostname pod pod_name container container_name instance service app";
/// These say what a record is about.
const TOPIC_KEYS: &str = "msg message event metric name type measurement __name__";

#[derive(Default)]
pub struct Records {
    /// By a record's topic and the paths of its numbers.
    known: FxHashMap<String, Rc<[Slot]>>,
    /// Whether a key names the time, and if so, whether it is surely no duration.
    time_keys: FxHashMap<String, Option<bool>>,
}

impl Records {
    pub fn read(
        &mut self,
        record: &Record,
        labelled: &mut Labelled,
        samples: &mut Samples,
    ) -> Result<()> {
        if record.is_array {
            return read_pair(record, samples);
        }
        let fields = || record.own.iter().chain(record.outer.iter().rev());
        let mut numbers: Vec<(&Field, Figure)> = Vec::new();
        let mut sentences: Vec<&Field> = Vec::new();
        for field in record.own {
            match Figure::of(field.value.text()) {
                Some(figure) => numbers.push((field, figure)),
                None if field.value.text().contains(|it: char| it.is_ascii_digit()) => {
                    sentences.push(field)
                }
                None => {}
            }
        }
        let is_topic = |field: &&Field| {
            is_listed(field.key(), TOPIC_KEYS) && sieve::may_tell_of_memory(field.value.text())
        };
        let topic = fields().find(is_topic).map_or("".into(), |field| masked(field.value.text()));
        let slots = self.slots(&topic, &numbers, samples);
        sentences.retain(|field| {
            sieve::may_tell_of_memory(field.value.text())
                || samples.overrules.names_any_in(field.value.text())
        });
        if sentences.is_empty() && !slots.iter().any(|slot| matches!(slot, Slot::Value(_))) {
            return Ok(());
        }
        let is_chosen = |slot: &Slot| matches!(slot, Slot::Time { is_chosen: true, .. });
        if let Some((Slot::Time { each_ns, .. }, (field, figure))) =
            slots.iter().zip(&numbers).find(|(slot, _)| is_chosen(slot))
        {
            samples.set_labelled_time(figure.number, *each_ns, true, field.value.clone())?;
        }
        let time = self.time_field(&mut fields());
        time.map_or(Ok(()), |field| set_time(field, samples))?;
        let voice = voice(
            fields().filter(|field| time.is_none_or(|time| time.path != field.path)),
            samples,
        );
        for (slot, (field, figure)) in slots.iter().zip(&numbers) {
            if let Slot::Value(quantity) = slot {
                samples.push(None, quantity, voice, *figure, field.value.clone())?;
            }
        }
        sentences
            .into_iter()
            .try_for_each(|field| read_sentence(field, voice.writer, labelled, samples))
    }

    fn slots(
        &mut self,
        topic: &str,
        numbers: &[(&Field, Figure)],
        samples: &mut Samples,
    ) -> Rc<[Slot]> {
        let shape =
            numbers.iter().fold(topic.to_owned(), |shape, (field, _)| shape + "\n" + &field.path);
        if self.known.len() == MAX_TEXTS {
            self.known.clear();
        }
        let work_out = || {
            samples
                .slots(
                    numbers
                        .iter()
                        .map(|(field, figure)| Ok(quantity(field, *figure, topic)))
                        .collect(),
                )
                .into()
        };
        self.known.entry(shape).or_insert_with(work_out).clone()
    }

    fn time_field<'a>(&mut self, fields: &mut dyn Iterator<Item = &'a Field>) -> Option<&'a Field> {
        if self.time_keys.len() >= MAX_TEXTS {
            self.time_keys.clear();
        }
        let mut rank = |field: &Field| {
            if !self.time_keys.contains_key(field.key()) {
                let name = Name::new(field.key());
                let is_time = name.is_time()
                    && name.says("t ts time timestamp datetime date elapsed uptime epoch asctime");
                self.time_keys
                    .insert(field.key().to_owned(), is_time.then(|| !name.says("elapsed uptime")));
            }
            let is_sure = (*self.time_keys.get(field.key())?)?;
            let lacks_stamp = stamps::find(field.value.text()).is_none();
            // A small `epoch` is a round of training.
            (!lacks_stamp || field.key() != "epoch").then_some((lacks_stamp, !is_sure))
        };
        fields
            .filter_map(|field| Some((rank(field)?, field)))
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, field)| field)
    }
}

fn set_time(Field { path, value }: &Field, samples: &mut Samples) -> Result<()> {
    match (stamps::find(value.text()), Figure::of(value.text())) {
        (Some(found), _) => samples.set_time(found.stamp, Some(value.clone())),
        (None, Some(figure)) => samples.set_labelled_time(
            figure.number,
            Name::new(path).time_unit_ns(),
            false,
            value.clone(),
        ),
        (None, None) => Ok(()),
    }
}

/// `topic` is what the record says it is about, if that may be memory.
fn quantity(field: &Field, figure: Figure, topic: &str) -> Quantity {
    let (key, topic) = (Phrase::new(field.key()), Phrase::new(topic));
    let quantity = Quantity::named(&Name::new(&field.path), Origin::Text);
    let is_sized = figure.scale.or(quantity.scale).is_size();
    let is_value = key.is_empty() || key.ends_in_label();
    match quantity.meaning {
        Meaning::Resource if key.name.says(LEAKING_RESOURCES) => quantity,
        Meaning::Part if is_sized || key.name.says("external buffers") => quantity,
        Meaning::Resource | Meaning::Part => quantity.unknown(),
        // Loggers put a response under `res`.
        _ if field.path.split('.').any(|key| key == "res") => quantity.unknown(),
        _ if quantity.is_memory && (is_value || is_sized) => quantity,
        Meaning::Unknown if key.is_empty() && topic.has_noun() => Quantity {
            scale: quantity.scale.or(topic.scale()),
            ..Quantity::named(&topic.name, Origin::Text)
        },
        _ if topic.has_noun() && is_value && quantity.is_drawn() => {
            Quantity { is_memory: true, ..quantity }
        }
        Meaning::Used if is_sized && key.name.says("alloc allocated") => {
            Quantity { is_memory: true, ..quantity }
        }
        _ => quantity.unknown(),
    }
}

/// Short, and with every run of digits as one mark.
fn masked(text: &str) -> String {
    let mut masked = String::new();
    for next in text.chars().take(80) {
        let next = if next.is_ascii_digit() { MASK } else { next };
        masked.extend(Some(next).filter(|_| next != MASK || !masked.ends_with(MASK)));
    }
    masked
}

fn voice<'a>(fields: impl Iterator<Item = &'a Field>, samples: &mut Samples) -> Voice {
    let (mut writer, mut pid, mut wording) = (Vec::new(), None, String::new());
    for field in fields {
        let (key, text) = (field.key(), field.value.text());
        let is_owner = is_listed(key.trim_end_matches("_id").trim_end_matches("Id"), OWNER_WORDS)
            || key == "name";
        match key {
            "pid" => pid = pid.or(Some(text)),
            _ if is_listed(key, WRITER_KEYS) => writer.push(shorten(text, 60)),
            _ if is_owner && Figure::of(text).is_some() => {
                wording += &format!("{key}={} ", shorten(text, 60))
            }
            _ if is_owner => wording += &format!("{} ", shorten(text, 60)),
            "level" | "severity" => {}
            _ if text.starts_with(char::is_alphabetic) && wording.len() < 400 => {
                wording += &(masked(text) + " ")
            }
            _ => {}
        }
    }
    let writer =
        writer.join(",") + &pid.map_or(String::new(), |pid| format!("{PID}{}", shorten(pid, 20)));
    Voice { writer: samples.writers.id(&writer), wording: samples.wordings.id(&wording) }
}

/// A string may hold a print line, as a logger's `msg` and Docker's `log` do.
fn read_sentence(
    Field { value, .. }: &Field,
    writer: u16,
    labelled: &mut Labelled,
    samples: &mut Samples,
) -> Result<()> {
    let quoted = format!("\"{}\"", value.text());
    let text: String = serde_json::from_str(&quoted).unwrap_or_else(|_| value.text().to_owned());
    for text in text.lines() {
        let text = super::source::clean(text.as_bytes()).into_owned();
        let line = Rc::new(Line { number: value.line.number, text, is_unended: false });
        labelled.read(
            &line,
            0..line.text.len(),
            stamps::find(&line.text).as_ref(),
            writer,
            samples,
        )?;
    }
    Ok(())
}

/// `[1772618400, "210264064"]` in the answer to a Prometheus range query.
fn read_pair(record: &Record, samples: &mut Samples) -> Result<()> {
    let [time, value] = record.own else { return Ok(()) };
    let (Some(stamp), Some(figure)) =
        (stamps::epoch(time.value.text()), Figure::of(value.value.text()))
    else {
        return Ok(());
    };
    if value.key() != "values" {
        return Ok(());
    }
    let labels =
        || record.outer.iter().filter(|field| field.path.rsplit('.').nth(1) == Some("metric"));
    let quantity = match labels().find(|field| field.key() == "__name__") {
        Some(name) => Quantity::named(&Name::new(name.value.text()), Origin::Row),
        None => {
            samples.note("The query's result does not name its metric, so it was judged as memory in use; --judge changes that.");
            Quantity::new("value", Meaning::Level, Origin::Row)
        }
    };
    let is_its_point = quantity.scale.is_size() || quantity.meaning == Meaning::Resource;
    let meaning = if is_its_point && quantity.meaning == Meaning::Unknown {
        Meaning::Level
    } else {
        quantity.meaning
    };
    let is_memory = quantity.is_memory || is_its_point;
    let Slot::Value(quantity) = samples.overrules.slot(Quantity { meaning, is_memory, ..quantity })
    else {
        return Ok(());
    };
    let labels = labels().filter(|field| field.key() != "__name__");
    let writer: Vec<String> = labels
        .map(|field| format!("{}={}", field.key(), shorten(field.value.text(), 100)))
        .collect();
    let voice = Voice { writer: samples.writers.id(&writer.join(",")), wording: 0 };
    samples.set_time(stamps::Stamp::Epoch(stamp), Some(time.value.clone()))?;
    samples.push(
        None,
        &quantity,
        voice,
        Figure { scale: Scale::Plain, ..figure },
        value.value.clone(),
    )
}
