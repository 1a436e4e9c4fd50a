//! TOML.

use std::ops::Range;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::{Kind, Node};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::{Source, Span};

pub fn parse(source: &Arc<Source>, range: Range<usize>) -> Result<Node> {
    let table = DeTable::parse(&source.text[range.clone()]).map_err(|error| {
        let fault = shifted(error.span().unwrap_or(0..0), range.start);
        let hint = if error.message().contains("recurs") {
            "flatten the data: it is nested past the limit"
        } else {
            "write each entry once, as `key = \"text\"` with straight quotes"
        };
        Diagnostic::error(format!("invalid TOML: {}", error.message()))
            .at(Span::new(source, fault))
            .hint(hint)
    })?;
    Ok(node(&DeValue::Table(table.into_inner()), 0..0, range.start))
}

fn shifted(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

fn node(value: &DeValue, range: Range<usize>, offset: usize) -> Node {
    let kind = match value {
        DeValue::String(text) => Kind::Text(text.as_ref().into()),
        DeValue::Integer(integer) => {
            match i128::from_str_radix(integer.as_str(), integer.radix()) {
                Ok(value) => Kind::from_number(&value.to_string()),
                Err(_) => Kind::Text(integer.as_str().into()),
            }
        }
        DeValue::Float(float) => Kind::from_number(float.as_str()),
        DeValue::Boolean(value) => Kind::from_bool(*value),
        DeValue::Datetime(date) => Kind::Text(date.to_string().into()),
        DeValue::Array(items) => Kind::List(
            items
                .iter()
                .map(|item| node(item.get_ref(), item.span(), offset))
                .collect(),
        ),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entries = entries.into_iter().map(|(key, value)| {
                let name = Node::new(
                    Kind::Text(key.get_ref().as_ref().into()),
                    shifted(key.span(), offset),
                );
                (name, node(value.get_ref(), value.span(), offset))
            });
            Kind::Map(entries.collect())
        }
    };
    Node::new(kind, shifted(range, offset))
}
