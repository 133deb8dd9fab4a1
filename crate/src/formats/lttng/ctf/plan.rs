//! Decode plans, and how to run one. Neighbouring fields of fixed size are one step, with one
//! bounds check.

use super::schema::{ROLES, Role};
use super::{Event, Registers, SLOTS};
use crate::base::word_at;

/// Registers hold the consumer's slots, then the roles, the timestamp's width, and then lengths and
/// selectors.
pub const TIMESTAMP_BITS: u8 = SLOTS + ROLES as u8;
pub const FIRST_FREE_REGISTER: u8 = TIMESTAMP_BITS + 1;

impl Role {
    #[inline(always)]
    pub fn register(self) -> u8 {
        SLOTS + self as u8
    }
}

#[inline(always)]
pub fn align_up(position: u64, alignment: u64) -> u64 {
    (position + (alignment - 1)) & !(alignment - 1)
}

/// `bits` is 1 to 64.
#[inline(always)]
pub fn low_mask(bits: u64) -> u64 {
    u64::MAX.wrapping_shr(64_u32.wrapping_sub(bits as u32))
}

/// Any integer of fixed size.
#[derive(Clone, Copy)]
pub struct Read {
    pub offset_bits: u64,
    pub bits: u8,
    pub is_signed: bool,
    pub is_big_endian: bool,
    pub is_reversed: bool,
    pub register: u8,
}

impl Read {
    #[inline(never)]
    fn value(&self, bytes: &[u8], index: usize, first_bit: u32) -> u64 {
        let wide = u128::from(word_at(bytes, index))
            | u128::from(word_at(bytes, index.wrapping_add(8))) << 64;
        let spare = 64 - u32::from(self.bits);
        let at_top = match self.is_big_endian {
            true => (wide.swap_bytes() << first_bit >> 64) as u64,
            false => ((wide >> first_bit) as u64) << spare,
        };
        let at_top = if self.is_reversed { (at_top >> spare).reverse_bits() } else { at_top };
        if self.is_signed { (at_top as i64 >> spare) as u64 } else { at_top >> spare }
    }

    /// The quick twin, if there is one, for a run that starts on a byte.
    pub fn quick(&self) -> Option<QuickRead> {
        let (first_bit, spare) = ((self.offset_bits % 8) as u8, 64 - self.bits);
        Some(QuickRead {
            mask: if self.is_signed { u64::MAX } else { low_mask(self.bits.into()) },
            byte: u32::try_from(self.offset_bits / 8)
                .ok()
                .filter(|_| !self.is_big_endian && !self.is_reversed)?,
            left: spare.checked_sub(first_bit)?,
            right: spare,
            register: self.register,
        })
    }
}

/// A little-endian integer within one word, at a known place.
#[derive(Clone, Copy)]
pub struct QuickRead {
    pub mask: u64,
    byte: u32,
    left: u8,
    right: u8,
    register: u8,
}

impl QuickRead {
    #[inline(always)]
    pub fn value(&self, bytes: &[u8], run_start: usize) -> u64 {
        let word = word_at(bytes, run_start.wrapping_add(self.byte as usize));
        (word.wrapping_shl(self.left.into()) as i64).wrapping_shr(self.right.into()) as u64
            & self.mask
    }
}

/// Fields at fixed offsets from an aligned start.
#[derive(Clone, Default)]
pub struct Run {
    pub alignment: u64,
    pub bits: u64,
    pub reads: Vec<Read>,
    /// The same reads in their quick form, if each has one.
    pub quick_reads: Option<Vec<QuickRead>>,
    /// A register, and a text value that counts from the start of the run.
    pub texts: Vec<(u8, u64)>,
}

impl Run {
    pub fn new(alignment: u64) -> Self {
        Self { alignment, quick_reads: (alignment >= 8).then(Vec::new), ..Self::default() }
    }

    pub fn add(&mut self, read: Read) {
        self.reads.push(read);
        match (&mut self.quick_reads, read.quick()) {
            (Some(quick_reads), Some(quick)) => quick_reads.push(quick),
            _ => self.quick_reads = None,
        }
    }

    pub fn reads_nothing(&self) -> bool {
        self.reads.is_empty() && self.texts.is_empty()
    }
}

#[derive(Clone, Copy)]
pub enum Count {
    Fixed(u64),
    Register(u8),
}

#[derive(Clone)]
pub struct Branch {
    /// The selector's values, as the lowest and how far above it they reach. That serves signed
    /// ones too.
    pub intervals: Vec<(u64, u64)>,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub enum Step {
    Run(Run),
    Set(u8, u64),
    Leb128 {
        is_signed: bool,
        registers: Vec<u8>,
    },
    Terminated {
        unit_bytes: u8,
        register: Option<u8>,
    },
    /// Elements of one size, of which none is read; or bytes, kept as text.
    Skip {
        count: Count,
        element_bits: u64,
        stride_bits: u64,
        register: Option<u8>,
    },
    Repeat {
        count: Count,
        steps: Vec<Step>,
    },
    Select {
        register: u8,
        branches: Vec<Branch>,
        is_optional: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    OutOfBytes,
    NoSuchChoice,
}

/// A place in a packet, of which `bytes` holds a part. They go on for 16 bytes past `limit`.
pub struct Decoder<'a> {
    pub bytes: &'a [u8],
    /// Added, wrapping, to a byte offset in the packet, this gives an index into `bytes`.
    pub bias: usize,
    /// In bits from the start of the packet.
    pub position: u64,
    pub limit: u64,
    pub registers: &'a mut Registers,
}

impl<'a> Decoder<'a> {
    #[inline(always)]
    pub fn index(&self, position: u64) -> usize {
        ((position / 8) as usize).wrapping_add(self.bias)
    }

    #[inline(always)]
    pub fn run(&mut self, run: &Run) -> Result<(), Stop> {
        let start = align_up(self.position, run.alignment);
        if start + run.bits > self.limit {
            return Err(Stop::OutOfBytes);
        }
        self.position = start + run.bits;
        let index = self.index(start);
        for &(register, text) in &run.texts {
            self.registers[usize::from(register)] = text.wrapping_add(Event::text_value(index, 0));
        }
        let Some(quick_reads) = &run.quick_reads else {
            for read in &run.reads {
                let position = start + read.offset_bits;
                let value = read.value(self.bytes, self.index(position), position as u32 % 8);
                self.registers[usize::from(read.register)] = value;
            }
            return Ok(());
        };
        for read in quick_reads {
            self.registers[usize::from(read.register)] = read.value(self.bytes, index);
        }
        Ok(())
    }

    #[inline(never)]
    pub fn follow(&mut self, steps: &[Step]) -> Result<(), Stop> {
        for step in steps {
            match step {
                Step::Run(run) => self.run(run)?,
                Step::Set(register, value) => self.registers[usize::from(*register)] = *value,
                Step::Leb128 { is_signed, registers } => {
                    let value = self.leb128(*is_signed)?;
                    registers
                        .iter()
                        .for_each(|register| self.registers[usize::from(*register)] = value);
                }
                Step::Terminated { unit_bytes, register } => {
                    let (rest, unit) = (self.rest(), usize::from(*unit_bytes));
                    let units = match unit {
                        1 => memchr::memchr(0, rest),
                        _ => rest
                            .chunks_exact(unit)
                            .position(|unit| unit.iter().all(|&byte| byte == 0)),
                    };
                    self.take(
                        (units.ok_or(Stop::OutOfBytes)? as u64 + 1) * unit as u64 * 8,
                        *register,
                    )?;
                }
                Step::Skip { count, element_bits, stride_bits, register } => {
                    let bits = |others: u64| {
                        others.saturating_mul(*stride_bits).saturating_add(*element_bits)
                    };
                    self.take(self.count(*count).checked_sub(1).map_or(0, bits), *register)?;
                }
                Step::Repeat { count, steps } => {
                    for _ in 0..self.count(*count) {
                        let before = self.position;
                        self.follow(steps)?;
                        // The other elements are empty too, however many there are said to be.
                        if self.position == before {
                            break;
                        }
                    }
                }
                Step::Select { register, branches, is_optional } => {
                    let value = self.registers[usize::from(*register)];
                    let holds = |&(low, reach): &(u64, u64)| value.wrapping_sub(low) <= reach;
                    match branches.iter().find(|branch| branch.intervals.iter().any(holds)) {
                        Some(branch) => self.follow(&branch.steps)?,
                        None if *is_optional => {}
                        None => return Err(Stop::NoSuchChoice),
                    }
                }
            }
        }
        Ok(())
    }

    fn count(&self, count: Count) -> u64 {
        match count {
            Count::Fixed(count) => count,
            Count::Register(register) => self.registers[usize::from(register)],
        }
    }

    fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.index(self.position)..self.index(self.limit)).unwrap_or_default()
    }

    fn take(&mut self, bits: u64, text_register: Option<u8>) -> Result<(), Stop> {
        if bits > self.limit.saturating_sub(self.position) {
            return Err(Stop::OutOfBytes);
        }
        if let Some(register) = text_register {
            self.registers[usize::from(register)] =
                Event::text_value(self.index(self.position), (bits / 8) as usize);
        }
        self.position += bits;
        Ok(())
    }

    /// Bits past the 64th are dropped.
    fn leb128(&mut self, is_signed: bool) -> Result<u64, Stop> {
        let rest = self.rest();
        let last = rest.iter().position(|byte| byte & 0x80 == 0).ok_or(Stop::OutOfBytes)?;
        self.take((last as u64 + 1) * 8, None)?;
        let sign = if is_signed && rest[last] & 0x40 != 0 { u64::MAX } else { 0 };
        Ok(rest[..=last].iter().rev().fold(sign, |value, byte| value << 7 | u64::from(byte & 0x7f)))
    }
}
