//! Reads nodes into serde types, forgiving what is clear (one value for a list, a number for text)
//! and reporting every unknown key with its span.

use std::fmt::{self, Display};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::{Kind, Node};
use crate::base::diagnostic::{Diagnostic, Problems, suggest};
use crate::base::source::Source;

/// For JSON Schemas: a list of text, or one text.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

pub fn read<T: DeserializeOwned>(
    node: &Node,
    source: &Arc<Source>,
    problems: &Problems,
) -> Option<T> {
    let reader = NodeReader {
        node,
        key: "",
        source,
        problems,
    };
    let read = reader.with_span(T::deserialize(reader));
    problems.keep(read.map_err(|error| error.0))
}

#[derive(Debug)]
pub struct ReadError(Diagnostic);

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for ReadError {}

impl de::Error for ReadError {
    fn custom<T: Display>(message: T) -> Self {
        Self(Diagnostic::error(message.to_string()).hint("correct the value"))
    }
    fn missing_field(field: &'static str) -> Self {
        Self(
            Diagnostic::error(format!("`{field}` is missing"))
                .hint(format!("add `{field}: ...` here")),
        )
    }
    fn unknown_variant(value: &str, known: &'static [&'static str]) -> Self {
        Self(
            Diagnostic::error(format!("unknown value `{value}`"))
                .hint(suggest(value, known.iter().copied())),
        )
    }
}

#[derive(Clone, Copy)]
struct NodeReader<'a> {
    node: &'a Node,
    key: &'a str,
    source: &'a Arc<Source>,
    problems: &'a Problems,
}

impl<'a> NodeReader<'a> {
    fn with_span<T>(self, result: Result<T, ReadError>) -> Result<T, ReadError> {
        result.map_err(|error| {
            if error.0.span.is_some() {
                error
            } else {
                ReadError(error.0.at(self.node.span(self.source)))
            }
        })
    }

    fn expected(self, what: &str, example: &str) -> ReadError {
        let (subject, key) = if self.key.is_empty() {
            ("this".into(), String::new())
        } else {
            (format!("`{}`", self.key), format!("{}: ", self.key))
        };
        let error = Diagnostic::error(format!(
            "{subject} must be {what}, but is {}",
            self.node.shown()
        ));
        ReadError(
            error
                .at(self.node.span(self.source))
                .hint(format!("write it like `{key}{example}`")),
        )
    }

    fn map<'de, V: Visitor<'de>>(
        self,
        visitor: V,
        kept: impl Fn(&(Node, Node)) -> bool,
    ) -> Result<V::Value, ReadError> {
        if !matches!(self.node.kind, Kind::Map(_) | Kind::Null) {
            let example = if self.key == "filters" {
                "{ status: {} }"
            } else {
                "{ key: value }"
            };
            return Err(self.expected("a mapping of keys to values", example));
        }
        let entries = self.node.entries().iter().filter(|entry| kept(entry));
        let readers = entries.map(|(key, node)| {
            (
                Self { node: key, ..self },
                Self {
                    node,
                    key: key.text().unwrap_or_default(),
                    ..self
                },
            )
        });
        self.with_span(visitor.visit_map(MapDeserializer::new(readers)))
    }
}

impl IntoDeserializer<'_, ReadError> for NodeReader<'_> {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for NodeReader<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let read = self.node.to_json().deserialize_any(visitor);
        self.with_span(read.map_err(de::Error::custom))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.node.truth() {
            Some(truth) => visitor.visit_bool(truth),
            None => Err(self.expected("true or false", "true")),
        }
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.node.text().unwrap_or_default().trim().parse() {
            Ok(number @ 1..) => self.with_span(visitor.visit_u64(number)),
            _ => Err(self.expected("a whole number above 0", "10")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.node.text() {
            Some(text) => self.with_span(visitor.visit_str(text)),
            None => Err(self.expected("text", "\"some text\"")),
        }
    }

    /// For a value that is text, or else a mapping.
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.node.kind {
            Kind::Map(_) => self.map(visitor, |_| true),
            _ => self.deserialize_string(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if self.node.is_null() {
            visitor.visit_none()
        } else {
            self.with_span(visitor.visit_some(self))
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let items = self.node.items().iter().filter(|item| !item.is_null());
        visitor.visit_seq(SeqDeserializer::new(
            items.map(|node| Self { node, ..self }),
        ))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.map(visitor, |_| true)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let is_known = |key: &Node| fields.contains(&key.text().unwrap_or_default());
        for (key, _) in self.node.entries().iter().filter(|(key, _)| !is_known(key)) {
            let name = key.text().unwrap_or_default();
            let error =
                Diagnostic::error(format!("unknown key `{name}`")).at(key.span(self.source));
            self.problems
                .push(error.hint(suggest(name, fields.iter().copied())));
        }
        self.map(visitor, |(key, value)| is_known(key) && !value.is_null())
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let text = self
            .node
            .text()
            .ok_or_else(|| self.expected("a name", known.first().unwrap_or(&"name")))?;
        self.with_span(visitor.visit_enum(text.into_deserializer()))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 f64 char bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct identifier ignored_any
    }
}
