//! CTF 2 metadata: JSON fragments, each after a record separator.

use super::schema::{
    Checked, Choice, ClockClass, EventClass, Field, Integer, Interval, Kind, Length, Location,
    Role, Schema, Scope, StreamClass,
};
use crate::base::{Result, refuse};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::rc::Rc;

pub const SEPARATOR: char = '\x1e';

/// In the order of [`Scope::ALL`].
const ORIGINS: [&str; 6] = [
    "packet-header",
    "packet-context",
    "event-record-header",
    "event-record-common-context",
    "event-record-specific-context",
    "event-record-payload",
];

const ROLES: [(&str, Role); 10] = [
    ("packet-magic-number", Role::Magic),
    ("metadata-stream-uuid", Role::Uuid),
    ("data-stream-class-id", Role::StreamClass),
    ("data-stream-id", Role::StreamInstance),
    ("packet-total-length", Role::PacketBits),
    ("packet-content-length", Role::ContentBits),
    ("packet-sequence-number", Role::SequenceNumber),
    ("discarded-event-record-counter-snapshot", Role::Discarded),
    ("default-clock-timestamp", Role::Timestamp),
    ("event-record-class-id", Role::EventClass),
];

pub fn parse(text: &str) -> Result<Schema> {
    let mut parser = Parser::default();
    let mut offset = 0;
    for fragment in text.split(SEPARATOR) {
        let before = &text.as_bytes()[..offset];
        offset += fragment.len() + 1;
        if fragment.trim().is_empty() || parser.schema.faults.len() == Schema::MAX_FAULTS {
            continue;
        }
        let value = serde_json::from_str::<Value>(fragment)
            .map_err(|error| format!("a fragment is no JSON ({error})"));
        if let Ok(preamble) = &value
            && preamble["type"] == "preamble"
        {
            check_preamble(preamble)?;
        }
        if let Err(fault) = value.and_then(|value| parser.fragment(&value)) {
            parser.schema.add_fault(before, fault);
        }
    }
    Ok(parser.schema)
}

fn check_preamble(preamble: &Value) -> Result<()> {
    if preamble["version"] != 2 {
        refuse!("it is CTF version {}, and Highwater reads 1.8 and 2", preamble["version"]);
    }
    match preamble["extensions"].as_object().and_then(|extensions| extensions.keys().next()) {
        Some(name) => refuse!("it needs CTF extensions of {name:?}, and Highwater reads none"),
        None => Ok(()),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn signed(value: &Value) -> Option<i128> {
    value.as_number()?.as_i128()
}

/// With no `default`, the key is required.
fn number(object: &Value, key: &str, default: Option<u64>) -> Checked<u64> {
    object
        .get(key)
        .map_or(default, Value::as_u64)
        .ok_or_else(|| format!("expected a whole number for {key:?}"))
}

fn text(object: &Value, key: &str) -> Checked<String> {
    object[key].as_str().map(str::to_owned).ok_or_else(|| format!("expected text for {key:?}"))
}

fn roles(class: &Value) -> Vec<Role> {
    let has = |name: &str| list(&class["roles"]).iter().any(|role| role == name);
    ROLES.iter().filter(|(name, _)| has(name)).map(|(_, role)| *role).collect()
}

fn intervals(ranges: &Value) -> Checked<Vec<Interval>> {
    let interval = |range: &Value| signed(&range[0]).zip(signed(&range[1]));
    list(ranges)
        .iter()
        .map(|range| interval(range).ok_or_else(|| "a range is not two integers".to_owned()))
        .collect()
}

#[derive(Default)]
struct Parser {
    schema: Schema,
    aliases: FxHashMap<String, Rc<Field>>,
}

impl Parser {
    fn fragment(&mut self, fragment: &Value) -> Checked<()> {
        match text(fragment, "type")?.as_str() {
            "preamble" => {
                let bytes = list(&fragment["uuid"])
                    .iter()
                    .filter_map(|byte| u8::try_from(byte.as_u64()?).ok());
                self.schema.uuid = bytes.collect::<Vec<u8>>().try_into().ok();
            }
            "field-class-alias" => {
                let field = self.field(&fragment["field-class"])?;
                self.aliases.insert(text(fragment, "name")?, field);
            }
            "trace-class" => {
                for (key, value) in fragment["environment"].as_object().into_iter().flatten() {
                    let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                    self.schema.environment.0.insert(key.clone(), value);
                }
                self.schema.packet_header = self.scope(fragment, "packet-header-field-class")?;
            }
            "clock-class" => self.schema.clocks.push(ClockClass {
                name: text(fragment, "id").or_else(|_| text(fragment, "name"))?,
                frequency: number(fragment, "frequency", None)?,
                offset_seconds: fragment["offset-from-origin"]["seconds"].as_i64().unwrap_or(0),
                offset_cycles: number(&fragment["offset-from-origin"], "cycles", Some(0))?.into(),
            }),
            "data-stream-class" => {
                let stream = StreamClass {
                    id: number(fragment, "id", Some(0))?,
                    clock: text(fragment, "default-clock-class-id").ok(),
                    packet_context: self.scope(fragment, "packet-context-field-class")?,
                    event_header: self.scope(fragment, "event-record-header-field-class")?,
                    common_context: self
                        .scope(fragment, "event-record-common-context-field-class")?,
                };
                self.schema.streams.push(stream);
            }
            "event-record-class" => {
                let id = number(fragment, "id", Some(0))?;
                let event = EventClass {
                    id,
                    stream: Some(number(fragment, "data-stream-class-id", Some(0))?),
                    name: text(fragment, "name").unwrap_or_else(|_| format!("event {id}")),
                    context: self.scope(fragment, "specific-context-field-class")?,
                    payload: self.scope(fragment, "payload-field-class")?,
                };
                self.schema.events.push(event);
            }
            other => return Err(format!("{other:?} is no type of fragment")),
        }
        Ok(())
    }

    fn scope(&mut self, fragment: &Value, key: &str) -> Checked<Option<Rc<Field>>> {
        fragment.get(key).map(|class| self.field(class)).transpose()
    }

    /// serde_json's own limit on nesting bounds the recursion.
    fn field(&mut self, class: &Value) -> Checked<Rc<Field>> {
        if let Some(alias) = class.as_str() {
            return self
                .aliases
                .get(alias)
                .cloned()
                .ok_or_else(|| format!("the alias {alias:?} is not declared"));
        }
        let type_name = text(class, "type")?;
        let integer = Integer {
            is_signed: type_name.contains("-signed-"),
            roles: roles(class),
            ..Integer::default()
        };
        let least_alignment = number(class, "minimum-alignment", Some(1))?;
        match type_name.as_str() {
            fixed if fixed.starts_with("fixed-length-") => {
                let is_big_endian = text(class, "byte-order")? == "big-endian";
                let is_reversed = class["bit-order"]
                    == if is_big_endian { "first-to-last" } else { "last-to-first" };
                let integer =
                    Integer { is_big_endian: Some(is_big_endian), is_reversed, ..integer };
                Field::fixed_integer(
                    integer,
                    number(class, "length", None)?,
                    number(class, "alignment", Some(1))?,
                )
            }
            variable if variable.starts_with("variable-length-") => {
                Field::new(Kind::Integer(integer), 8)
            }
            "null-terminated-string" => {
                let unit_bytes = match class["encoding"].as_str() {
                    Some("utf-16be" | "utf-16le") => 2,
                    Some("utf-32be" | "utf-32le") => 4,
                    _ => 1,
                };
                Field::new(Kind::Terminated(unit_bytes), 8)
            }
            "static-length-string"
            | "static-length-blob"
            | "dynamic-length-string"
            | "dynamic-length-blob" => {
                Field::new(Kind::Bytes { length: self.length(class)?, roles: integer.roles }, 8)
            }
            "static-length-array" | "dynamic-length-array" => {
                let element = self.field(&class["element-field-class"])?;
                Field::new(Kind::Array { length: self.length(class)?, element }, least_alignment)
            }
            "structure" => {
                let mut members = Vec::new();
                for member in list(&class["member-classes"]) {
                    members.push((text(member, "name")?, self.field(&member["field-class"])?));
                }
                Field::new(Kind::Structure(members), least_alignment)
            }
            "variant" | "optional" => {
                let is_optional = type_name == "optional";
                let options =
                    if is_optional { std::slice::from_ref(class) } else { list(&class["options"]) };
                let mut choices = Vec::new();
                for option in options {
                    let when_true = vec![(1, u64::MAX.into())];
                    let intervals =
                        option.get("selector-field-ranges").map_or(Ok(when_true), intervals)?;
                    choices.push(Choice {
                        name: None,
                        intervals,
                        field: self.field(&option["field-class"])?,
                    });
                }
                let selector = self.location(&class["selector-field-location"])?;
                Field::new(Kind::Variant { selector, choices, is_optional }, 1)
            }
            other => Err(format!("{other:?} is no type of field class")),
        }
    }

    fn length(&mut self, class: &Value) -> Checked<Length> {
        match class.get("length-field-location") {
            Some(location) => self.location(location).map(Length::Field),
            None => number(class, "length", None).map(Length::Fixed),
        }
    }

    fn location(&mut self, value: &Value) -> Checked<Location> {
        let origin = ORIGINS
            .iter()
            .position(|origin| value["origin"] == *origin)
            .map(|index| Scope::ALL[index]);
        let mut location = Location { origin, ..Location::default() };
        for step in list(&value["path"]) {
            match step.as_str() {
                Some(name) => location.path.push(name.to_owned()),
                None => location.levels_up += usize::from(location.path.pop().is_none()),
            }
        }
        let name = location.path.last().ok_or("a field location has no path")?;
        self.schema.located_names.insert(name.clone());
        Ok(location)
    }
}
