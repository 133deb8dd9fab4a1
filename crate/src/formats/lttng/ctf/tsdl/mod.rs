//! CTF 1.8 metadata, in the Trace Stream Description Language: its top-level blocks.

mod tokens;
mod types;

use super::schema::{ClockClass, EventClass, Field, Role, Schema, Scope, StreamClass};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use tokens::{Fault, Parsed, accept, blanks, comes_next, optional_word, path, require, value};

pub fn parse(text: &str) -> Schema {
    let schema = Schema { is_tsdl: true, ..Schema::default() };
    let mut parser = Parser { schema, type_names: vec![FxHashMap::default()], depth: 0 };
    let mut input = text;
    loop {
        blanks(&mut input);
        if input.is_empty() || parser.schema.faults.len() == Schema::MAX_FAULTS {
            return parser.schema;
        }
        let start = input;
        if let Err(Fault(fault)) = parser.top_level(&mut input) {
            parser.schema.add_fault(&text.as_bytes()[..text.len() - input.len()], fault);
            parser.type_names.truncate(1);
            // Only events stand alone: without any other declaration, what follows would be
            // misread.
            let next_event = start.find("\nevent").filter(|_| start.starts_with("event"));
            input = next_event.map_or("", |next| &start[next..]);
        }
    }
}

/// TSDL gives fields their meaning by name. `is_member` is false inside a nested type.
pub fn role_of(scope: Scope, name: &str, is_member: bool, maps_clock: bool) -> Option<Role> {
    match (scope, name) {
        (Scope::EventHeader, "id") => Some(Role::EventClass),
        (Scope::EventHeader, _) if maps_clock || name == "timestamp" => Some(Role::Timestamp),
        _ if !is_member => None,
        (Scope::PacketHeader, "magic") => Some(Role::Magic),
        (Scope::PacketHeader, "stream_id") => Some(Role::StreamClass),
        (Scope::PacketHeader, "stream_instance_id") => Some(Role::StreamInstance),
        (Scope::PacketContext, "packet_size") => Some(Role::PacketBits),
        (Scope::PacketContext, "content_size") => Some(Role::ContentBits),
        (Scope::PacketContext, "packet_seq_num") => Some(Role::SequenceNumber),
        (Scope::PacketContext, "events_discarded") => Some(Role::Discarded),
        (Scope::PacketContext, "timestamp_begin") => Some(Role::Timestamp),
        _ => None,
    }
}

/// What stands between the braces of a block or of a basic type.
#[derive(Default)]
struct Attributes {
    values: FxHashMap<String, String>,
    types: FxHashMap<String, Rc<Field>>,
}

impl Attributes {
    fn text(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str)
    }

    fn number<T: TryFrom<i128>>(&self, key: &str) -> Parsed<Option<T>> {
        let parse =
            |text: &str| text.parse::<i128>().ok().and_then(|number| T::try_from(number).ok());
        self.text(key)
            .map(|text| parse(text).ok_or_else(|| Fault(format!("`{key}` cannot be {text:?}"))))
            .transpose()
    }

    /// `None` for the trace's own order.
    fn is_big_endian(&self) -> Parsed<Option<bool>> {
        match self.text("byte_order") {
            None | Some("native") => Ok(None),
            Some("le") => Ok(Some(false)),
            Some("be" | "network") => Ok(Some(true)),
            Some(other) => Err(Fault(format!("{other:?} is no byte order"))),
        }
    }
}

struct Parser {
    schema: Schema,
    /// For each open block, outermost first. Tagged types are under `struct NAME` and the like.
    type_names: Vec<FxHashMap<String, Rc<Field>>>,
    depth: usize,
}

impl Parser {
    fn top_level(&mut self, input: &mut &str) -> Parsed<()> {
        let mut ahead = *input;
        let Some(block @ ("trace" | "env" | "clock" | "stream" | "event" | "callsite")) =
            optional_word(&mut ahead)
        else {
            return self.declaration(input).map(drop);
        };
        *input = ahead;
        let mut attributes = self.attributes(input)?;
        require(input, ";")?;
        let id = if matches!(block, "stream" | "event") {
            attributes.number("id")?.unwrap_or(0)
        } else {
            0
        };
        match block {
            "trace" => {
                self.schema.is_big_endian = attributes.is_big_endian()? == Some(true);
                let uuid = attributes
                    .text("uuid")
                    .and_then(|uuid| u128::from_str_radix(&uuid.replace('-', ""), 16).ok());
                self.schema.uuid = uuid.map(u128::to_be_bytes);
                self.schema.packet_header = attributes.types.remove("packet.header");
            }
            "env" => self.schema.environment.0.extend(attributes.values),
            "clock" => self.schema.clocks.push(ClockClass {
                name: attributes.text("name").unwrap_or_default().to_owned(),
                frequency: attributes.number("freq")?.unwrap_or(1_000_000_000),
                offset_seconds: attributes.number("offset_s")?.unwrap_or(0),
                offset_cycles: attributes.number("offset")?.unwrap_or(0),
            }),
            "stream" => self.schema.streams.push(StreamClass {
                id,
                clock: None,
                packet_context: attributes.types.remove("packet.context"),
                event_header: attributes.types.remove("event.header"),
                common_context: attributes.types.remove("event.context"),
            }),
            "event" => self.schema.events.push(EventClass {
                id,
                stream: attributes.number("stream_id")?,
                name: attributes.values.remove("name").unwrap_or_else(|| format!("event {id}")),
                context: attributes.types.remove("context"),
                payload: attributes.types.remove("fields"),
            }),
            _ => {}
        }
        Ok(())
    }

    /// `{ name = value; name := type; typedef ...; }`
    fn attributes(&mut self, input: &mut &str) -> Parsed<Attributes> {
        let mut attributes = Attributes::default();
        require(input, "{")?;
        self.type_names.push(FxHashMap::default());
        while !accept(input, "}") {
            let mut ahead = *input;
            let key = path(&mut ahead)?.to_owned();
            if matches!(key.as_str(), "typealias" | "typedef" | "struct" | "variant" | "enum") {
                self.declaration(input)?;
                continue;
            }
            *input = ahead;
            if accept(input, ":=") {
                attributes.types.insert(key, self.specifier(input, false)?);
            } else {
                require(input, "=")?;
                attributes.values.insert(key, value(input)?);
            }
            if !comes_next(input, "}") {
                require(input, ";")?;
            }
        }
        self.type_names.pop();
        Ok(attributes)
    }
}
