//! Turns field classes into the steps of a plan.

use super::plan::{Branch, Count, FIRST_FREE_REGISTER, Read, Run, Step, TIMESTAMP_BITS, align_up};
use super::schema::{
    Checked, Choice, Field, Integer, Interval, Kind, Length, Location, ROLES, Role, Schema, Scope,
};
use super::{Consumer, Event, tsdl};
use std::cell::Cell;
use std::rc::Rc;

/// Aliases let a short text declare a vast type, so the fields of one metadata file are counted as
/// they unfold.
const MAX_FIELDS: usize = 2_000_000;
/// Keeps offsets within a run far from overflow.
const LONGEST_RUN_BITS: u64 = 1 << 32;

/// An integer that a later field may take as its length or selector.
#[derive(Clone)]
struct Kept<'a> {
    scope: Scope,
    path: Rc<[&'a str]>,
    integer: &'a Integer,
}

/// A clone goes on from the scopes compiled so far.
#[derive(Clone)]
pub struct Compiler<'a> {
    schema: &'a Schema,
    budget: &'a Cell<usize>,
    /// In order of register.
    kept: Vec<Kept<'a>>,
    scope: Scope,
    /// The member names from the scope down to the field in hand.
    path: Vec<&'a str>,
    /// The consumer's slots that the plans fill.
    pub filled: u32,
    pub role_bits: [u8; ROLES],
    /// The clock that a timestamp names.
    pub clock: Option<&'a str>,
}

/// Makes room for `bits` in the last run, or in a new one. Gives the run and the offset in it.
fn reserve(steps: &mut Vec<Step>, alignment: u64, bits: u64) -> Checked<(&mut Run, u64)> {
    match steps.last_mut() {
        Some(Step::Run(run)) if run.alignment >= alignment => {}
        Some(Step::Run(run)) if run.bits == 0 && run.reads_nothing() => *run = Run::new(alignment),
        _ => steps.push(Step::Run(Run::new(alignment))),
    }
    let Some(Step::Run(run)) = steps.last_mut() else {
        unreachable!("a run was just made the last step")
    };
    let offset = align_up(run.bits, alignment);
    run.bits = offset.saturating_add(bits);
    if run.bits > LONGEST_RUN_BITS {
        Err("its fields take more than 512 MiB".to_owned())
    } else {
        Ok((run, offset))
    }
}

fn align(steps: &mut Vec<Step>, alignment: u64) -> Checked<()> {
    if alignment > 1 { reserve(steps, alignment, 0).map(drop) } else { Ok(()) }
}

impl<'a> Compiler<'a> {
    pub fn full_budget() -> Cell<usize> {
        Cell::new(MAX_FIELDS)
    }

    pub fn new(schema: &'a Schema, budget: &'a Cell<usize>) -> Self {
        let (kept, path, scope) = (Vec::new(), Vec::new(), Scope::PacketHeader);
        Self { schema, budget, kept, scope, path, filled: 0, role_bits: [0; ROLES], clock: None }
    }

    /// One plan for scopes that follow each other. With no `consumer`, it reads only what decoding
    /// needs.
    pub fn scopes(
        &mut self,
        scopes: &[(Scope, &'a Option<Rc<Field>>)],
        consumer: Option<&dyn Consumer>,
    ) -> Checked<Vec<Step>> {
        let mut steps = Vec::new();
        for (scope, field) in scopes {
            self.scope = *scope;
            if let Some(field) = field {
                self.field(field, &mut steps, consumer)?;
            }
        }
        Ok(steps)
    }

    fn spend(&self, fields: usize) -> Checked<()> {
        let left = self.budget.get().checked_sub(fields);
        self.budget.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(|| {
            "the types unfold to more than 2,000,000 fields, which is the limit".to_owned()
        })
    }

    fn name(&self) -> &'a str {
        let name = self.path.last().copied().unwrap_or_default();
        name.strip_prefix('_').filter(|_| self.schema.is_tsdl).unwrap_or(name)
    }

    fn slot(&mut self, consumer: Option<&dyn Consumer>, is_text: bool) -> Option<u8> {
        // A packet's text would be gone from the buffer before its last event.
        let is_offered = self.path.len() == 1 && !(is_text && self.scope == Scope::PacketContext);
        let slot = consumer.filter(|_| is_offered)?.slot(self.scope, self.name(), is_text)?;
        self.filled |= 1 << slot;
        Some(slot)
    }

    fn field(
        &mut self,
        field: &'a Field,
        steps: &mut Vec<Step>,
        consumer: Option<&dyn Consumer>,
    ) -> Checked<()> {
        self.spend(1)?;
        align(steps, field.alignment)?;
        match &field.kind {
            Kind::Integer(integer) => self.integer(integer, steps, consumer)?,
            Kind::Opaque(bits) => _ = reserve(steps, 1, *bits)?,
            Kind::Terminated(unit_bytes) => {
                let register = self.slot(consumer.filter(|_| *unit_bytes == 1), true);
                steps.push(Step::Terminated { unit_bytes: *unit_bytes, register });
            }
            Kind::Bytes { length, roles } => {
                let register = if roles.contains(&Role::Uuid) {
                    self.uuid()
                } else {
                    self.slot(consumer, true)
                };
                self.bytes(length, register, steps)?;
            }
            Kind::Structure(members) => {
                for (name, member) in members {
                    self.path.push(name);
                    self.field(member, steps, consumer)?;
                    self.path.pop();
                }
            }
            Kind::Array { length: length @ Length::Fixed(16), element }
                if self.schema.is_tsdl
                    && (self.scope, &self.path[..], element.alignment)
                        == (Scope::PacketHeader, &["uuid"], 8)
                    && matches!(element.kind, Kind::Integer(Integer { bits: Some(8), .. })) =>
            {
                let register = self.uuid();
                self.bytes(length, register, steps)?;
            }
            Kind::Array { length, element } => {
                let is_byte = matches!(element.kind, Kind::Integer(Integer { bits: Some(8), .. }));
                match self.slot(consumer.filter(|_| is_byte && element.alignment == 8), true) {
                    Some(register) => self.bytes(length, Some(register), steps)?,
                    None => self.array(length, element, steps)?,
                }
            }
            Kind::Variant { selector, choices, is_optional } => {
                let (register, selector) = self.find(selector)?;
                let branches = choices
                    .iter()
                    .map(|choice| self.branch(choice, selector))
                    .collect::<Checked<_>>()?;
                steps.push(Step::Select { register, branches, is_optional: *is_optional });
            }
        }
        Ok(())
    }

    fn uuid(&mut self) -> Option<u8> {
        (self.scope == Scope::PacketHeader).then(|| {
            self.role_bits[Role::Uuid as usize] = 128;
            Role::Uuid.register()
        })
    }

    fn integer(
        &mut self,
        integer: &'a Integer,
        steps: &mut Vec<Step>,
        consumer: Option<&dyn Consumer>,
    ) -> Checked<()> {
        let named =
            tsdl::role_of(self.scope, self.name(), self.path.len() == 1, integer.clock.is_some());
        let roles = integer.roles.iter().copied().chain(named.filter(|_| self.schema.is_tsdl));
        let roles: Vec<Role> = roles.filter(|_| self.scope <= Scope::EventHeader).collect();
        let mut registers: Vec<u8> = roles.iter().map(|role| role.register()).collect();
        registers.extend(self.slot(consumer, false));
        if self.path.last().is_some_and(|name| self.schema.located_names.contains(*name)) {
            registers.push(self.keep(integer)?);
        }
        if let Some(bits) = integer.bits {
            let (run, offset_bits) = reserve(steps, 1, bits.into())?;
            let Integer { is_signed, is_reversed, .. } = *integer;
            let is_big_endian = integer.is_big_endian.unwrap_or(self.schema.is_big_endian);
            for register in registers {
                run.add(Read {
                    offset_bits,
                    bits,
                    is_signed,
                    is_big_endian,
                    is_reversed,
                    register,
                });
            }
        } else {
            steps.push(Step::Leb128 { is_signed: integer.is_signed, registers });
        }
        let bits = integer.bits.unwrap_or(64);
        roles.iter().for_each(|role| self.role_bits[*role as usize] = bits);
        if roles.contains(&Role::Timestamp) {
            self.clock = integer.clock.as_deref().or(self.clock);
            steps.push(Step::Set(TIMESTAMP_BITS, bits.into()));
        }
        Ok(())
    }

    /// In CTF 2, the choices of a variant can hold integers of one path. They share a register.
    fn keep(&mut self, integer: &'a Integer) -> Checked<u8> {
        let index = self.position(self.scope, &self.path, &[]).unwrap_or_else(|| {
            self.kept.push(Kept { scope: self.scope, path: self.path[..].into(), integer });
            self.kept.len() - 1
        });
        u8::try_from(index + usize::from(FIRST_FREE_REGISTER)).map_err(|_| {
            format!(
                "it has more than {} lengths and selectors, which is the limit",
                u8::MAX - TIMESTAMP_BITS
            )
        })
    }

    fn position(&self, scope: Scope, prefix: &[&str], rest: &[String]) -> Option<usize> {
        let path = || prefix.iter().copied().chain(rest.iter().map(String::as_str));
        self.kept
            .iter()
            .position(|kept| kept.scope == scope && kept.path.iter().copied().eq(path()))
    }

    fn find(&self, Location { origin, levels_up, path }: &Location) -> Checked<(u8, &'a Integer)> {
        let index = match origin {
            Some(scope) => self.position(*scope, &[], path),
            None => (0..self.path.len().saturating_sub(*levels_up))
                .rev()
                .find_map(|depth| self.position(self.scope, &self.path[..depth], path))
                .or_else(|| {
                    Scope::ALL.into_iter().rev().find_map(|scope| self.position(scope, &[], path))
                }),
        };
        let index = index.ok_or_else(|| {
            format!("`{}` needs `{}`, which is no earlier integer", self.name(), path.join("."))
        })?;
        Ok((FIRST_FREE_REGISTER + index as u8, self.kept[index].integer))
    }

    fn count(&self, length: &Length) -> Checked<Count> {
        match length {
            Length::Fixed(count) => Ok(Count::Fixed(*count)),
            Length::Field(location) => {
                self.find(location).map(|(register, _)| Count::Register(register))
            }
        }
    }

    fn bytes(
        &mut self,
        length: &Length,
        register: Option<u8>,
        steps: &mut Vec<Step>,
    ) -> Checked<()> {
        match self.count(length)? {
            Count::Fixed(bytes) => {
                let (run, offset) = reserve(steps, 8, bytes.saturating_mul(8))?;
                run.texts.extend(register.map(|register| {
                    (register, Event::text_value((offset / 8) as usize, bytes as usize))
                }));
            }
            count => steps.push(Step::Skip { count, element_bits: 8, stride_bits: 8, register }),
        }
        Ok(())
    }

    fn array(&mut self, length: &Length, element: &'a Field, steps: &mut Vec<Step>) -> Checked<()> {
        let (count, mut each) = (self.count(length)?, Vec::new());
        self.field(element, &mut each, None)?;
        match (&each[..], count) {
            ([Step::Run(run)], _) if run.reads_nothing() && run.alignment <= element.alignment => {
                let (element_bits, stride_bits) = (run.bits, align_up(run.bits, run.alignment));
                match count {
                    Count::Fixed(0) => {}
                    Count::Fixed(count) => {
                        reserve(
                            steps,
                            1,
                            (count - 1).saturating_mul(stride_bits).saturating_add(element_bits),
                        )?;
                    }
                    Count::Register(_) => {
                        steps.push(Step::Skip { count, element_bits, stride_bits, register: None })
                    }
                }
            }
            _ => steps.push(Step::Repeat { count, steps: each }),
        }
        Ok(())
    }

    fn branch(&mut self, choice: &'a Choice, selector: &Integer) -> Checked<Branch> {
        self.spend(selector.labels.len() / 16 + choice.intervals.len())?;
        let labelled = |name: &str| -> Vec<Interval> {
            selector
                .labels
                .iter()
                .filter(|(label, _)| label == name)
                .map(|(_, interval)| *interval)
                .collect()
        };
        let intervals = match choice.name.as_deref().map(|name| (name, labelled(name))) {
            None => choice.intervals.clone(),
            Some((name, exact)) if exact.is_empty() => {
                name.strip_prefix('_').map(labelled).unwrap_or_default()
            }
            Some((_, exact)) => exact,
        };
        let intervals = intervals.into_iter().filter(|(low, high)| low <= high);
        let intervals = intervals
            .map(|(low, high)| (low as u64, (high - low).try_into().unwrap_or(u64::MAX)))
            .collect();
        let (depth, mut steps) = (self.path.len(), Vec::new());
        self.path.extend(choice.name.as_deref());
        self.field(&choice.field, &mut steps, None)?;
        self.path.truncate(depth);
        Ok(Branch { intervals, steps })
    }
}
