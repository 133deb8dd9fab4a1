//! The line of code that a finding points to.

use super::StackId;
use crate::base::shorten;
use serde::Serialize;
use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

/// A name in a sentence is cut to this many characters.
const NAME_CHARACTERS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Site {
    pub function: Rc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<Rc<str>>,
    /// The names of the functions, from this one outwards.
    pub stack: Vec<Rc<str>>,
    #[serde(skip)]
    pub stack_id: StackId,
}

impl Site {
    /// Stands for it in another build: its function, or its module where it has only an address.
    pub fn key(&self) -> &str {
        let is_address = self.function.starts_with("0x") || self.function.contains("+0x");
        self.module.as_deref().filter(|_| is_address).map_or(&self.function, base_name)
    }
}

/// `header_new (relay.c:41)`, or with the module where the file is not known.
impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = brief_name(&self.function);
        let [file, module] = [&self.file, &self.module].map(|path| path.as_deref().map(base_name));
        match (file, self.line, module) {
            (Some(file), Some(line), _) => write!(formatter, "{name} ({file}:{line})"),
            (Some(file), None, _) => write!(formatter, "{name} ({file})"),
            (None, _, Some(module)) if !name.starts_with(&format!("{module}+")) => {
                write!(formatter, "{name} ({module})")
            }
            (None, ..) => formatter.write_str(&name),
        }
    }
}

/// A path without its folders.
pub(super) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A function's name for a sentence. A long one loses its parameters and template arguments.
pub fn brief_name(name: &str) -> Cow<'_, str> {
    if name.len() <= NAME_CHARACTERS {
        return name.into();
    }
    let (mut brief, mut depth) = (String::new(), 0_usize);
    for character in name.chars() {
        // Rust's `<Type as Trait>` and Go's `.(*type)` are parts of the name itself.
        let opens =
            depth > 0 || brief.ends_with(|last: char| last.is_alphanumeric() || last == '>');
        match character {
            '<' | '(' if opens => {
                brief.extend((depth == 0).then_some([character, '…']).into_iter().flatten());
                depth += 1;
            }
            '>' | ')' if depth > 0 => {
                depth -= 1;
                brief.extend((depth == 0).then_some(character));
            }
            _ => brief.extend((depth == 0).then_some(character)),
        }
    }
    shorten(&brief, 2 * NAME_CHARACTERS).into_owned().into()
}
