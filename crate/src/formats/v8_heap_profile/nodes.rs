//! Flattens the JSON tree as it is parsed, so that a file that is cut off keeps its first nodes.

use crate::base::{self, refuse};
use serde::Deserialize;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess,
    Visitor,
};
use serde_json::Value;
use serde_json::value::RawValue;
use std::fmt;

/// The parser recurses. V8 records 128 frames at most by default.
const MAX_DEPTH: usize = 256;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CallFrame {
    pub function_name: Option<String>,
    pub script_id: Value,
    pub url: Option<String>,
    pub line_number: Value,
}

/// V8's own versions differ in which numbers they quote.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|it: &f64| it.is_finite())
}

pub struct Node {
    /// The index of an earlier node; `None` for the root.
    pub caller: Option<usize>,
    pub call: Option<CallFrame>,
    pub self_bytes: i64,
}

/// The nodes up to the first fault, if there is one.
pub fn read(text: &[u8]) -> base::Result<(Vec<Node>, serde_json::Result<()>)> {
    let mut found = Found::default();
    let mut parser = serde_json::Deserializer::from_slice(text);
    parser.disable_recursion_limit();
    let outcome = Reading { found: &mut found, node: None, depth: 0 }.deserialize(&mut parser);
    if found.is_too_deep {
        refuse!(Limit: "a stack has more than {MAX_DEPTH} frames, which is the limit");
    }
    Ok((found.nodes, outcome))
}

#[derive(Default)]
struct Found {
    nodes: Vec<Node>,
    is_too_deep: bool,
}

/// The next value, through a parser that has its limit on nesting.
fn flat<'de, A: MapAccess<'de>, T: DeserializeOwned>(fields: &mut A) -> Result<T, A::Error> {
    serde_json::from_str(fields.next_value::<&RawValue>()?.get()).map_err(A::Error::custom)
}

/// Of a node, of a list of its children, or of an object around the tree.
struct Reading<'a> {
    found: &'a mut Found,
    /// `None` outside the tree.
    node: Option<usize>,
    depth: usize,
}

impl Reading<'_> {
    fn inside(&mut self, node: Option<usize>) -> Reading<'_> {
        Reading { found: self.found, node, depth: self.depth + 1 }
    }

    fn new_node(&mut self) -> Reading<'_> {
        self.found.nodes.push(Node { caller: self.node, call: None, self_bytes: 0 });
        self.inside(Some(self.found.nodes.len() - 1))
    }
}

impl<'de> DeserializeSeed<'de> for Reading<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        // A node and its list of children are a level each.
        if self.depth > 2 * (MAX_DEPTH + 1) {
            self.found.is_too_deep = true;
            return Err(D::Error::custom("too deep"));
        }
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reading<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a node of a heap profile")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            match (key.as_str(), self.node) {
                // The inspector's answer wraps the profile.
                ("result" | "profile", None) => fields.next_value_seed(self.inside(None))?,
                ("head", None) => fields.next_value_seed(self.new_node())?,
                ("children", Some(_)) => fields.next_value_seed(self.inside(self.node))?,
                ("callFrame", Some(node)) => self.found.nodes[node].call = Some(flat(&mut fields)?),
                ("selfSize", Some(node)) => {
                    let bytes = number(&flat(&mut fields)?);
                    let bytes = bytes.ok_or_else(|| A::Error::custom("a selfSize is no number"))?;
                    self.found.nodes[node].self_bytes = bytes.round() as i64;
                }
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut children: A) -> Result<(), A::Error> {
        while children.next_element_seed(self.new_node())?.is_some() {}
        // The list ended where this one would have been.
        self.found.nodes.pop();
        Ok(())
    }
}
