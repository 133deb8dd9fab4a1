//! What metadata declares, whichever language it was written in.

use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Of structures, arrays and variants in one another.
pub const NESTING: usize = 64;
const LARGEST_ALIGNMENT: u64 = 1 << 24;

pub type Checked<T> = Result<T, String>;
/// Both ends included.
pub type Interval = (i128, i128);

/// The parts of a packet and of an event, in the order in which they are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    PacketHeader,
    PacketContext,
    EventHeader,
    CommonContext,
    SpecificContext,
    Payload,
}

impl Scope {
    pub const ALL: [Self; 6] = [
        Self::PacketHeader,
        Self::PacketContext,
        Self::EventHeader,
        Self::CommonContext,
        Self::SpecificContext,
        Self::Payload,
    ];
}

/// What a field means to the reader itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Magic,
    Uuid,
    StreamClass,
    StreamInstance,
    PacketBits,
    ContentBits,
    SequenceNumber,
    Discarded,
    Timestamp,
    EventClass,
}

pub const ROLES: usize = Role::EventClass as usize + 1;

/// Names an earlier integer.
#[derive(Clone, Default)]
pub struct Location {
    /// With none, the search starts `levels_up` above the enclosing structure and goes outward.
    pub origin: Option<Scope>,
    pub levels_up: usize,
    pub path: Vec<String>,
}

#[derive(Clone)]
pub enum Length {
    Fixed(u64),
    Field(Location),
}

#[derive(Clone, Default)]
pub struct Integer {
    /// `None` for LEB128.
    pub bits: Option<u8>,
    pub is_signed: bool,
    /// `None` for the trace's own order.
    pub is_big_endian: Option<bool>,
    /// Its bits run against the usual order for its byte order.
    pub is_reversed: bool,
    /// An array of these is text.
    pub is_character: bool,
    pub roles: Vec<Role>,
    pub clock: Option<String>,
    pub labels: Rc<[(String, Interval)]>,
}

#[derive(Clone)]
pub struct Choice {
    /// TSDL chooses by the selector's label; CTF 2 has no name here, and gives intervals.
    pub name: Option<String>,
    pub intervals: Vec<Interval>,
    pub field: Rc<Field>,
}

#[derive(Clone)]
pub enum Kind {
    Integer(Integer),
    /// Bits that are only stepped over, such as a float.
    Opaque(u64),
    /// Ends with a zero code unit of this many bytes.
    Terminated(u8),
    Bytes {
        length: Length,
        roles: Vec<Role>,
    },
    Structure(Vec<(String, Rc<Field>)>),
    Array {
        length: Length,
        element: Rc<Field>,
    },
    Variant {
        selector: Location,
        choices: Vec<Choice>,
        is_optional: bool,
    },
}

pub struct Field {
    pub kind: Kind,
    /// In bits; a power of two.
    pub alignment: u64,
    depth: usize,
}

impl Field {
    /// Structures and arrays take on the alignment of what they hold, where that is larger.
    pub fn new(kind: Kind, alignment: u64) -> Checked<Rc<Self>> {
        if !alignment.is_power_of_two() || alignment > LARGEST_ALIGNMENT {
            return Err(format!(
                "an alignment of {alignment} bits is not a power of two up to 2^24"
            ));
        }
        let parts: Vec<&Rc<Self>> = match &kind {
            Kind::Structure(members) => members.iter().map(|(_, member)| member).collect(),
            Kind::Array { element, .. } => vec![element],
            Kind::Variant { choices, .. } => choices.iter().map(|choice| &choice.field).collect(),
            _ => Vec::new(),
        };
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
        check_nesting(depth)?;
        let inherited = parts
            .iter()
            .map(|part| part.alignment)
            .filter(|_| !matches!(kind, Kind::Variant { .. }));
        Ok(Rc::new(Self { alignment: inherited.fold(alignment, u64::max), kind, depth }))
    }

    /// One that is wider than 64 bits can only be stepped over.
    pub fn fixed_integer(integer: Integer, bits: u64, alignment: u64) -> Checked<Rc<Self>> {
        match bits {
            0 => Err("an integer has no size".to_owned()),
            1..=64 => {
                Self::new(Kind::Integer(Integer { bits: Some(bits as u8), ..integer }), alignment)
            }
            _ => Self::new(Kind::Opaque(bits), alignment),
        }
    }
}

pub fn check_nesting(depth: usize) -> Checked<()> {
    if depth > NESTING {
        Err(format!("types nest more than {NESTING} deep, which is the limit"))
    } else {
        Ok(())
    }
}

#[derive(Clone)]
pub struct ClockClass {
    pub name: String,
    pub frequency: u64,
    pub offset_seconds: i64,
    pub offset_cycles: i128,
}

#[derive(Default)]
pub struct StreamClass {
    pub id: u64,
    pub clock: Option<String>,
    pub packet_context: Option<Rc<Field>>,
    pub event_header: Option<Rc<Field>>,
    pub common_context: Option<Rc<Field>>,
}

pub struct EventClass {
    pub id: u64,
    /// `None` for the trace's only stream class.
    pub stream: Option<u64>,
    pub name: String,
    pub context: Option<Rc<Field>>,
    pub payload: Option<Rc<Field>>,
}

/// What the tracer noted about the trace, with numbers in decimal.
#[derive(Default)]
pub struct Environment(pub(super) rustc_hash::FxHashMap<String, String>);

impl Environment {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }
}

#[derive(Default)]
pub struct Schema {
    /// In TSDL, roles come from names, and a name loses one leading underscore.
    pub is_tsdl: bool,
    pub is_big_endian: bool,
    pub uuid: Option<[u8; 16]>,
    pub environment: Environment,
    pub packet_header: Option<Rc<Field>>,
    pub clocks: Vec<ClockClass>,
    pub streams: Vec<StreamClass>,
    pub events: Vec<EventClass>,
    /// The last name of every [`Location`]: only integers with such a name need to be kept while
    /// decoding.
    pub located_names: FxHashSet<String>,
    /// Declarations that were left out, by line of the metadata's text.
    pub faults: Vec<(u64, String)>,
}

impl Schema {
    /// Past this many faults the rest of the text is not worth trying.
    pub const MAX_FAULTS: usize = 100;

    pub fn add_fault(&mut self, text_before: &[u8], fault: String) {
        self.faults.push((memchr::memchr_iter(b'\n', text_before).count() as u64 + 1, fault));
    }
}
