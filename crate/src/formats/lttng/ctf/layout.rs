//! The plans of one trace: for its packets, and for each of its event classes.

use super::compile::Compiler;
use super::plan::{Branch, QuickRead, Read, Step, TIMESTAMP_BITS, align_up};
use super::schema::{Checked, ClockClass, EventClass, ROLES, Role, Schema, Scope, StreamClass};
use super::{Consumer, NO_TIME};
use crate::base::{Log, Position, Refusal, Result, limits};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

const NS_PER_SECOND: i128 = 1_000_000_000;

pub struct Layout {
    pub uuid: Option<[u8; 16]>,
    pub packet_header: Vec<Step>,
    /// The width in bits of each role's field in the packet header; 0 if there is none.
    pub role_bits: [u8; ROLES],
    pub streams: BTreeMap<u64, Rc<StreamLayout>>,
    /// The consumer's numbers for its event classes.
    pub classes: Range<u32>,
}

#[derive(Default)]
pub struct StreamLayout {
    pub packet_context: Vec<Step>,
    /// As [`Layout::role_bits`], for the packet header and context.
    pub role_bits: [u8; ROLES],
    pub event_header: Vec<Step>,
    pub short_header: Option<ShortHeader>,
    pub clock: Timebase,
    /// By ascending id.
    events: Vec<EventLayout>,
    /// The consumer's numbers for them.
    pub classes: Range<u32>,
}

pub struct EventLayout {
    id: u64,
    pub class: u32,
    /// Everything after the header.
    pub steps: Vec<Step>,
}

impl StreamLayout {
    #[inline(always)]
    pub fn event(&self, id: u64) -> Option<&EventLayout> {
        match self.events.get(id as usize) {
            Some(event) if event.id == id => Some(event),
            _ => self
                .events
                .binary_search_by_key(&id, |event| event.id)
                .ok()
                .map(|index| &self.events[index]),
        }
    }

    /// A header with no id means the only class, whatever its id.
    pub fn default_event_id(&self) -> u64 {
        if let [only] = &self.events[..] { only.id } else { 0 }
    }
}

#[derive(Default)]
pub enum Timebase {
    #[default]
    None,
    Nanoseconds(i64),
    Cycles(ClockClass),
}

impl Timebase {
    fn of(clock: Option<&ClockClass>) -> Checked<Self> {
        let Some(clock) = clock else { return Ok(Self::Nanoseconds(0)) };
        match Self::convert(clock, 0) {
            None => {
                Err(format!("the clock `{}` has an impossible frequency or offset", clock.name))
            }
            Some(offset) if i128::from(clock.frequency) == NS_PER_SECOND => {
                Ok(Self::Nanoseconds(offset))
            }
            Some(_) => Ok(Self::Cycles(clock.clone())),
        }
    }

    #[inline(never)]
    fn convert(clock: &ClockClass, cycles: u64) -> Option<i64> {
        let part = ((clock.offset_cycles + i128::from(cycles)) * NS_PER_SECOND)
            .checked_div(clock.frequency.into())?;
        (i128::from(clock.offset_seconds) * NS_PER_SECOND + part).try_into().ok()
    }

    /// `None` for a time that no real clock shows.
    #[inline(always)]
    pub fn time(&self, cycles: u64) -> Option<i64> {
        let time = match self {
            Self::Nanoseconds(offset) => offset.checked_add_unsigned(cycles),
            Self::Cycles(clock) => Self::convert(clock, cycles),
            Self::None => return Some(NO_TIME),
        };
        time.filter(|time| (1 - limits::MAGNITUDE..limits::MAGNITUDE).contains(time))
    }
}

/// The header that LTTng gives most events: a small id, then the low bits of the clock.
pub struct ShortHeader {
    pub alignment: u64,
    pub bits: u64,
    pub id: QuickRead,
    /// Ids from 0 to this have the short form.
    pub last_id: u64,
    pub timestamp: QuickRead,
}

impl ShortHeader {
    /// Recognises the shape in a header's steps, so that the names in the metadata do not matter.
    fn of(steps: &[Step]) -> Option<Self> {
        let [Step::Run(first), Step::Select { register, branches, .. }] = steps else {
            return None;
        };
        let Branch { intervals, steps } = branches.first()?;
        let [Step::Run(second), Step::Set(TIMESTAMP_BITS, _)] = &steps[..] else { return None };
        let ([id, selector], [timestamp], [(0, last_id)]) =
            (&first.reads[..], &second.reads[..], &intervals[..])
        else {
            return None;
        };
        let fits = (id.register, id.offset_bits, *register)
            == (Role::EventClass.register(), selector.offset_bits, selector.register)
            && first.alignment >= second.alignment.max(8)
            && !timestamp.is_signed;
        let start = align_up(first.bits, second.alignment);
        Some(Self {
            alignment: first.alignment,
            bits: start + second.bits,
            id: id.quick().filter(|_| fits)?,
            last_id: *last_id,
            timestamp: Read { offset_bits: start + timestamp.offset_bits, ..*timestamp }.quick()?,
        })
    }
}

impl Layout {
    /// Declares each event class to `consumer`, numbering them from `next_class`.
    pub fn new(
        schema: &Schema,
        consumer: &mut dyn Consumer,
        next_class: &mut u32,
        log: &mut Log,
    ) -> Result<Self> {
        let budget = Compiler::full_budget();
        let mut compiler = Compiler::new(schema, &budget);
        let packet_header = compiler
            .scopes(&[(Scope::PacketHeader, &schema.packet_header)], None)
            .map_err(Refusal::new)?;
        let implied = [StreamClass::default()];
        let declared = if schema.streams.is_empty() { &implied[..] } else { &schema.streams };
        let events: BTreeMap<(u64, u64), &EventClass> = schema
            .events
            .iter()
            .map(|event| ((event.stream.unwrap_or(declared[0].id), event.id), event))
            .collect();
        let (mut streams, first_of_trace) = (BTreeMap::new(), *next_class);
        for stream in declared {
            if streams.contains_key(&stream.id) {
                return Err(Refusal::new(format_args!("it declares stream {} twice", stream.id)));
            }
            let mut compiler = compiler.clone();
            let mut layout =
                stream_layout(schema, stream, &mut compiler, consumer).map_err(Refusal::new)?;
            let first_class = *next_class;
            for event in
                events.range((stream.id, 0)..=(stream.id, u64::MAX)).map(|(_, event)| event)
            {
                let mut compiler = compiler.clone();
                let scopes = [
                    (Scope::CommonContext, &stream.common_context),
                    (Scope::SpecificContext, &event.context),
                    (Scope::Payload, &event.payload),
                ];
                match compiler.scopes(&scopes, consumer.wants(&event.name).then_some(&*consumer)) {
                    Ok(steps) => {
                        consumer.declare(&event.name, compiler.filled, &schema.environment)?;
                        layout.events.push(EventLayout { id: event.id, class: *next_class, steps });
                        *next_class += 1;
                    }
                    Err(fault) => log.warn(
                        "metadata",
                        Position::Byte(0),
                        format_args!("event `{}` is left out: {fault}", event.name),
                    ),
                }
            }
            streams.insert(
                stream.id,
                Rc::new(StreamLayout { classes: first_class..*next_class, ..layout }),
            );
        }
        Ok(Self {
            uuid: schema.uuid,
            packet_header,
            role_bits: compiler.role_bits,
            streams,
            classes: first_of_trace..*next_class,
        })
    }
}

fn stream_layout<'a>(
    schema: &Schema,
    stream: &'a StreamClass,
    compiler: &mut Compiler<'a>,
    consumer: &dyn Consumer,
) -> Checked<StreamLayout> {
    let packet_context =
        compiler.scopes(&[(Scope::PacketContext, &stream.packet_context)], Some(consumer))?;
    let role_bits = compiler.role_bits;
    let event_header = compiler.scopes(&[(Scope::EventHeader, &stream.event_header)], None)?;
    let clock = match stream.clock.as_deref().or(compiler.clock) {
        _ if compiler.role_bits[Role::Timestamp as usize] == 0 => Timebase::None,
        Some(name) => Timebase::of(schema.clocks.iter().find(|clock| clock.name == name))?,
        None => Timebase::of(schema.clocks.first())?,
    };
    let short_header = ShortHeader::of(&event_header);
    Ok(StreamLayout {
        packet_context,
        role_bits,
        event_header,
        short_header,
        clock,
        ..StreamLayout::default()
    })
}
