//! TSDL's types and declarations.

use super::super::schema::{Choice, Field, Integer, Kind, Length, Location, Scope, check_nesting};
use super::Parser;
use super::tokens::{
    Fault, Parsed, accept, comes_next, expected, integer, optional_word, path, quoted, require,
    word,
};
use rustc_hash::FxHashMap;
use std::rc::Rc;

type Members = Vec<(String, Rc<Field>)>;

/// In the order of [`Scope::ALL`].
const ORIGINS: [&str; 6] = [
    "trace.packet.header.",
    "stream.packet.context.",
    "stream.event.header.",
    "stream.event.context.",
    "event.context.",
    "event.fields.",
];

/// A type's name, such as `unsigned long`. Before a declarator, the last word is left for it.
fn type_name(input: &mut &str, before_declarator: bool) -> Parsed<String> {
    let (mut words, mut before_last) = (Vec::new(), *input);
    loop {
        let before = *input;
        let Some(word) = optional_word(input).or_else(|| accept(input, "*").then_some("*")) else {
            break;
        };
        words.extend(Some(word).filter(|word| *word != "const"));
        before_last = before;
    }
    if before_declarator && words.len() > 1 {
        words.pop();
        *input = before_last;
    }
    if words.is_empty() { Err(expected("a type", input)) } else { Ok(words.join(" ")) }
}

fn unsigned(input: &mut &str) -> Parsed<u64> {
    u64::try_from(integer(input)?)
        .map_err(|_| Fault("a length or alignment is negative".to_owned()))
}

fn default_alignment(bits: u64) -> u64 {
    if bits.is_multiple_of(8) { 8 } else { 1 }
}

impl Parser {
    /// One statement through its `;`. Gives the members that it declares.
    pub(super) fn declaration(&mut self, input: &mut &str) -> Parsed<Members> {
        let mut ahead = *input;
        let keyword =
            optional_word(&mut ahead).filter(|word| matches!(*word, "typealias" | "typedef"));
        if keyword.is_some() {
            *input = ahead;
        }
        let field = self.specifier(input, keyword != Some("typealias"))?;
        let mut members = Vec::new();
        if keyword == Some("typealias") {
            let field = self.dimensions(input, field)?;
            require(input, ":=")?;
            members.push((type_name(input, false)?, field));
        } else {
            while !comes_next(input, ";") && (members.is_empty() || accept(input, ",")) {
                members.push((word(input)?.to_owned(), self.dimensions(input, field.clone())?));
            }
        }
        require(input, ";")?;
        if keyword.is_some() {
            members.drain(..).for_each(|(name, field)| self.define(name, field));
        }
        Ok(members)
    }

    fn define(&mut self, name: String, field: Rc<Field>) {
        if let Some(innermost) = self.type_names.last_mut() {
            innermost.insert(name, field);
        }
    }

    fn look_up(&self, name: &str) -> Parsed<Rc<Field>> {
        let found = self.type_names.iter().rev().find_map(|names| names.get(name));
        found.cloned().ok_or_else(|| {
            Fault(format!("the type `{}` is not declared", crate::base::shorten(name, 60)))
        })
    }

    /// Any `[16][length]` after a name.
    fn dimensions(&mut self, input: &mut &str, mut field: Rc<Field>) -> Parsed<Rc<Field>> {
        let mut lengths = Vec::new();
        while accept(input, "[") {
            lengths.push(match path(input) {
                Err(_) => Length::Fixed(unsigned(input)?),
                Ok(name) => {
                    match name.strip_prefix("env.").and_then(|key| self.schema.environment.get(key))
                    {
                        Some(value) => Length::Fixed(unsigned(&mut &*value)?),
                        None => Length::Field(self.location(name)),
                    }
                }
            });
            require(input, "]")?;
        }
        for length in lengths.into_iter().rev() {
            field = match &field.kind {
                Kind::Integer(Integer { bits: Some(8), is_character: true, .. })
                    if field.alignment == 8 =>
                {
                    Field::new(Kind::Bytes { length, roles: Vec::new() }, 8)?
                }
                _ => Field::new(Kind::Array { length, element: field }, 1)?,
            };
        }
        Ok(field)
    }

    fn location(&mut self, dotted: &str) -> Location {
        let absolute = ORIGINS
            .iter()
            .zip(Scope::ALL)
            .find_map(|(origin, scope)| Some((scope, dotted.strip_prefix(origin)?)));
        let path: Vec<String> =
            absolute.map_or(dotted, |(_, rest)| rest).split('.').map(str::to_owned).collect();
        self.schema.located_names.extend(path.last().cloned());
        Location { origin: absolute.map(|(scope, _)| scope), levels_up: 0, path }
    }

    pub(super) fn specifier(
        &mut self,
        input: &mut &str,
        before_declarator: bool,
    ) -> Parsed<Rc<Field>> {
        check_nesting(self.depth + 1)?;
        self.depth += 1;
        let start = *input;
        let field = match optional_word(input) {
            Some("const") => self.specifier(input, before_declarator),
            Some("integer") => self.integer_type(input),
            Some("floating_point") => self.float_type(input),
            Some("string") => self.string_type(input),
            Some(keyword @ ("struct" | "variant" | "enum")) => self.tagged_type(input, keyword),
            _ => {
                *input = start;
                type_name(input, before_declarator).and_then(|name| self.look_up(&name))
            }
        };
        self.depth -= 1;
        field
    }

    fn integer_type(&mut self, input: &mut &str) -> Parsed<Rc<Field>> {
        let attributes = self.attributes(input)?;
        let bits = attributes.number("size")?.unwrap_or(0);
        let integer = Integer {
            is_signed: matches!(attributes.text("signed"), Some("true" | "TRUE" | "1")),
            is_big_endian: attributes.is_big_endian()?,
            is_character: attributes
                .text("encoding")
                .is_some_and(|encoding| !encoding.eq_ignore_ascii_case("none")),
            clock: attributes.text("map").and_then(|map| map.split('.').nth(1)).map(str::to_owned),
            ..Integer::default()
        };
        Ok(Field::fixed_integer(
            integer,
            bits,
            attributes.number("align")?.unwrap_or(default_alignment(bits)),
        )?)
    }

    fn float_type(&mut self, input: &mut &str) -> Parsed<Rc<Field>> {
        let attributes = self.attributes(input)?;
        let digits = |key| attributes.number(key).map(|digits: Option<u64>| digits.unwrap_or(0));
        let bits = digits("exp_dig")?.saturating_add(digits("mant_dig")?);
        Ok(Field::new(
            Kind::Opaque(bits),
            attributes.number("align")?.unwrap_or(default_alignment(bits)),
        )?)
    }

    fn string_type(&mut self, input: &mut &str) -> Parsed<Rc<Field>> {
        if comes_next(input, "{") {
            self.attributes(input)?;
        }
        Ok(Field::new(Kind::Terminated(1), 8)?)
    }

    /// A `struct`, `variant` or `enum`: its definition, or a use of its name.
    fn tagged_type(&mut self, input: &mut &str, keyword: &str) -> Parsed<Rc<Field>> {
        let name = optional_word(input).map(|name| format!("{keyword} {name}"));
        let mut selector = Location::default();
        if keyword == "variant" && accept(input, "<") {
            selector = self.location(path(input)?);
            require(input, ">")?;
        }
        let has_body = comes_next(input, "{") || comes_next(input, ":") && !comes_next(input, ":=");
        let field = match (keyword, &name) {
            (_, Some(name)) if !has_body => {
                let known = self.look_up(name)?;
                return match &known.kind {
                    Kind::Variant { choices, .. } if !selector.path.is_empty() => Ok(Field::new(
                        Kind::Variant { selector, choices: choices.clone(), is_optional: false },
                        1,
                    )?),
                    _ => Ok(known),
                };
            }
            ("struct", _) => self.structure(input)?,
            ("variant", _) => {
                let choice =
                    |(name, field)| Choice { name: Some(name), intervals: Vec::new(), field };
                let choices = self.members(input)?.into_iter().map(choice).collect();
                Field::new(Kind::Variant { selector, choices, is_optional: false }, 1)?
            }
            _ => self.enumeration(input)?,
        };
        if let Some(name) = name {
            self.define(name, field.clone());
        }
        Ok(field)
    }

    fn members(&mut self, input: &mut &str) -> Parsed<Members> {
        let mut members = Vec::new();
        require(input, "{")?;
        self.type_names.push(FxHashMap::default());
        while !accept(input, "}") {
            members.extend(self.declaration(input)?);
        }
        self.type_names.pop();
        Ok(members)
    }

    fn structure(&mut self, input: &mut &str) -> Parsed<Rc<Field>> {
        let members = self.members(input)?;
        let (mut ahead, mut alignment) = (*input, 1);
        if accept(&mut ahead, "align") && accept(&mut ahead, "(") {
            *input = ahead;
            alignment = unsigned(input)?;
            require(input, ")")?;
        }
        Ok(Field::new(Kind::Structure(members), alignment)?)
    }

    fn enumeration(&mut self, input: &mut &str) -> Parsed<Rc<Field>> {
        let base =
            if accept(input, ":") { self.specifier(input, false)? } else { self.look_up("int")? };
        let Kind::Integer(base_integer) = &base.kind else {
            return Err(Fault("an enum must be based on an integer of up to 64 bits".to_owned()));
        };
        let (mut labels, mut next) = (Vec::new(), 0);
        require(input, "{")?;
        while !accept(input, "}") {
            let label =
                if comes_next(input, "\"") { quoted(input)? } else { word(input)?.to_owned() };
            let low = if accept(input, "=") { integer(input)? } else { next };
            let high = if accept(input, "...") { integer(input)? } else { low };
            labels.push((label, (low, high)));
            next = high + 1;
            if !comes_next(input, "}") {
                require(input, ",")?;
            }
        }
        Ok(Field::new(
            Kind::Integer(Integer { labels: labels.into(), ..base_integer.clone() }),
            base.alignment,
        )?)
    }
}
