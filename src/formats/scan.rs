//! Builds nodes from a serde parser, which reports neither positions nor how a number was typed.
//!
//! Positions come from the addresses of borrowed strings. Typed numbers come from a second pass,
//! which knows the shape from the first and asks for each number as raw text.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};
use serde_json::value::RawValue;

use super::{Format, Kind, Node};
use crate::base::limits;

const NODE_COST: usize = 16;

pub struct Scan<'s> {
    /// The whole file, of which the parser reads a slice.
    file: &'s str,
    format: Format,
    budget: Cell<usize>,
    pub saw_number: Cell<bool>,
}

impl<'s> Scan<'s> {
    pub fn new(file: &'s str, parsed_bytes: usize, format: Format) -> Self {
        Self {
            file,
            format,
            budget: Cell::new(parsed_bytes * NODE_COST + limits::ALIAS_BYTES),
            saw_number: Cell::new(false),
        }
    }

    pub fn shape<'de, D: Deserializer<'de>>(&self, parser: D) -> Result<Node, D::Error> {
        ShapeSeed {
            scan: self,
            depth: 0,
            as_text: false,
        }
        .deserialize(parser)
    }

    pub fn numbers<'de, D: Deserializer<'de>>(
        &self,
        parser: D,
        node: &mut Node,
    ) -> Result<(), D::Error> {
        Numbers { scan: self, node }.deserialize(parser)
    }

    /// Where `text` stands in the file, or `0..0` if it isn't a slice of it.
    fn range(&self, text: &str) -> Range<usize> {
        match (text.as_ptr() as usize).checked_sub(self.file.as_ptr() as usize) {
            Some(start) if start + text.len() <= self.file.len() => start..start + text.len(),
            _ => 0..0,
        }
    }
}

#[derive(Clone, Copy)]
struct ShapeSeed<'a> {
    scan: &'a Scan<'a>,
    depth: usize,
    as_text: bool,
}

impl ShapeSeed<'_> {
    fn node<E: de::Error>(self, kind: Kind, range: Range<usize>) -> Result<Node, E> {
        let cost = match &kind {
            Kind::Text(text) => NODE_COST + text.len(),
            _ => NODE_COST,
        };
        let Some(left) = self.scan.budget.get().checked_sub(cost) else {
            return Err(E::custom(format!(
                "aliases expand past the limit of {} MiB",
                limits::ALIAS_BYTES >> 20
            )));
        };
        self.scan.budget.set(left);
        Ok(Node::new(kind, range))
    }

    fn number<E: de::Error>(self) -> Result<Node, E> {
        self.scan.saw_number.set(true);
        self.node(Kind::Number(0.into(), "".into()), 0..0)
    }

    fn inner<E: de::Error>(self) -> Result<Self, E> {
        if self.depth >= limits::NESTING {
            return Err(E::custom(too_deep()));
        }
        Ok(Self {
            depth: self.depth + 1,
            ..self
        })
    }
}

impl<'de> DeserializeSeed<'de> for ShapeSeed<'_> {
    type Value = Node;
    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        if self.as_text {
            parser.deserialize_str(self)
        } else {
            parser.deserialize_any(self)
        }
    }
}

macro_rules! visit_numbers {
    ($($method:ident $type:ty),*) => {$(
        fn $method<E: de::Error>(self, _: $type) -> Result<Node, E> { self.number() }
    )*};
}

impl<'de> Visitor<'de> for ShapeSeed<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("plain text")
    }

    visit_numbers!(visit_i64 i64, visit_u64 u64, visit_i128 i128, visit_u128 u128, visit_f64 f64);

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.node(Kind::Null, 0..0)
    }
    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }
    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.node(Kind::from_bool(value), 0..0)
    }
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.node(Kind::Text(text.into()), self.scan.range(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let inner = self.inner()?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(inner)? {
            items.push(item);
        }
        self.node(Kind::List(items), 0..0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let value_seed = self.inner()?;
        let key_seed = Self {
            as_text: true,
            ..value_seed
        };
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry_seed(key_seed, value_seed)? {
            entries.push(entry);
        }
        let range = entries.first().map_or(0..0, |(key, _)| {
            key.range.start as usize..key.range.end as usize
        });
        self.node(Kind::Map(entries), range)
    }

    /// A YAML tag means nothing here: the value under it counts.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Node, A::Error> {
        let (_tag, value) = tagged.variant::<IgnoredAny>()?;
        value.newtype_variant_seed(self)
    }
}

struct Numbers<'a> {
    scan: &'a Scan<'a>,
    node: &'a mut Node,
}

impl<'de> DeserializeSeed<'de> for Numbers<'_> {
    type Value = ();
    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        match self.node.kind {
            Kind::List(_) => parser.deserialize_seq(self),
            Kind::Map(_) => parser.deserialize_map(self),
            Kind::Number(..) if self.scan.format == Format::Yaml => parser.deserialize_str(self),
            Kind::Number(..) => {
                let typed = <&RawValue>::deserialize(parser)?.get();
                *self.node = Node::new(Kind::from_number(typed), self.scan.range(typed));
                Ok(())
            }
            _ => parser.deserialize_ignored_any(IgnoredAny).map(|_| ()),
        }
    }
}

impl<'de> Visitor<'de> for Numbers<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.node.describe())
    }

    fn visit_str<E: de::Error>(self, typed: &str) -> Result<(), E> {
        *self.node = Node::new(Kind::from_typed(typed), self.scan.range(typed));
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let Kind::List(items) = &mut self.node.kind {
            for node in items {
                list.next_element_seed(Numbers {
                    scan: self.scan,
                    node,
                })?;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let Kind::Map(entries) = &mut self.node.kind {
            for (_, node) in entries {
                let value_seed = Numbers {
                    scan: self.scan,
                    node,
                };
                map.next_entry_seed(PhantomData::<IgnoredAny>, value_seed)?;
            }
        }
        Ok(())
    }
}

/// The message for data that is past the limit of nesting.
pub fn too_deep() -> String {
    format!(
        "values are nested deeper than the limit of {}",
        limits::NESTING
    )
}

/// A parser's message without its own "at line 3 column 7", which counts from the start of the
/// parsed slice.
pub fn without_position(message: &str) -> &str {
    message
        .split(" at line ")
        .next()
        .and_then(|rest| rest.split(" at position ").next())
        .unwrap_or(message)
}
