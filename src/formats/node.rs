//! A parsed value with its position, and with numbers as they were typed.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::{Number, Value};

use super::Format;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json::{EXACT_INTEGERS, number};
use crate::base::source::{Source, Span};

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub kind: Kind,
    /// Empty at 0 where the parser gave no position.
    pub range: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub enum Kind {
    #[default]
    Null,
    Bool(bool),
    Number(Number, Box<str>),
    Text(Box<str>),
    List(Vec<Node>),
    /// Keys are `Text` nodes.
    Map(Vec<(Node, Node)>),
}

/// `true` or `false`, also in the spellings of YAML 1.1 and of spreadsheets.
pub fn truth_of(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

impl Kind {
    /// A number if reading it as one loses nothing that matters: `+1555`, `007`, `0x1F` and `12e45` stay text.
    pub fn from_typed(typed: &str) -> Self {
        let digits = typed.strip_prefix('-').unwrap_or(typed).as_bytes();
        let is_decimal = match digits {
            [b'0', b'0'..=b'9', ..] | [.., b'.'] => false,
            [b'0'..=b'9' | b'.', rest @ ..] => {
                !rest.iter().any(u8::is_ascii_alphabetic)
                    || digits.iter().any(|b| b".+-".contains(b))
            }
            _ => false,
        };
        if is_decimal {
            Self::from_number(typed)
        } else {
            Self::Text(typed.into())
        }
    }

    /// A number that a typed format declared as one, unless a browser would round it.
    pub fn from_number(typed: &str) -> Self {
        let is_integer = typed
            .bytes()
            .all(|b| b.is_ascii_digit() || b == b'-' || b == b'+');
        let value = match is_integer {
            true => typed
                .parse::<i64>()
                .ok()
                .filter(|n| n.unsigned_abs() <= EXACT_INTEGERS)
                .map(Number::from),
            false => typed.parse().ok().and_then(number),
        };
        value.map_or_else(
            || Self::Text(typed.into()),
            |value| Self::Number(value, typed.into()),
        )
    }
}

impl Node {
    pub fn new(kind: Kind, range: Range<usize>) -> Self {
        Self {
            kind,
            range: range.start as u32..range.end as u32,
        }
    }

    pub fn span(&self, source: &Arc<Source>) -> Span {
        Span::new(source, self.range.start as usize..self.range.end as usize)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    /// A scalar as it was typed.
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Bool(value) => Some(if *value { "true" } else { "false" }),
            Kind::Number(_, text) | Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        truth_of(self.text()?)
    }

    /// The elements of a list; any other value is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::Null => &[],
            Kind::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> &[(Node, Node)] {
        if let Kind::Map(entries) = &self.kind {
            entries
        } else {
            &[]
        }
    }

    pub fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.entries()
            .iter()
            .find(|(name, _)| name.text() == Some(key))
    }

    /// A key's value, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key)
            .map(|(_, value)| value)
            .filter(|value| !value.is_null())
    }

    pub fn describe(&self) -> &'static str {
        match self.kind {
            Kind::Null => "nothing",
            Kind::Bool(_) => "true or false",
            Kind::Number(..) => "a number",
            Kind::Text(_) => "text",
            Kind::List(_) => "a list",
            Kind::Map(_) => "a mapping",
        }
    }

    /// For a message: a scalar as it was typed, and anything else by its kind.
    pub fn shown(&self) -> String {
        self.text()
            .map_or(self.describe().to_owned(), |text| format!("`{text}`"))
    }

    /// The value for templates, nulls included.
    pub fn to_json(&self) -> Value {
        self.convert(true)
    }

    /// The value for answers, which leave nulls out.
    pub fn published(&self) -> Value {
        self.convert(false)
    }

    fn convert(&self, nulls: bool) -> Value {
        let kept = |node: &&Node| nulls || !node.is_null();
        match &self.kind {
            Kind::Null => Value::Null,
            Kind::Bool(value) => (*value).into(),
            Kind::Number(value, _) => value.clone().into(),
            Kind::Text(text) => (**text).into(),
            Kind::List(items) => items
                .iter()
                .filter(kept)
                .map(|item| item.convert(nulls))
                .collect(),
            Kind::Map(entries) => {
                let entries = entries.iter().filter(|(_, value)| kept(&value));
                entries
                    .map(|(key, value)| (key.text().unwrap_or_default(), value.convert(nulls)))
                    .collect()
            }
        }
    }

    /// Finishes a parsed tree: refuses repeated keys, applies merges, fills in positions and settles which numbers are text.
    pub(super) fn settle(&mut self, source: &Arc<Source>, format: Format, key: &str) -> Result<()> {
        let untyped = matches!(format, Format::Yaml | Format::Csv);
        let near = self.range.clone();
        match &mut self.kind {
            Kind::Number(value, typed)
                if untyped && is_label(key) && value.to_string() != **typed =>
            {
                self.kind = Kind::Text(typed.clone())
            }
            Kind::List(items) => {
                for item in items.iter_mut() {
                    item.position_at(&near);
                    item.settle(source, format, key)?;
                }
                if untyped {
                    unify_columns(items, format);
                }
            }
            Kind::Map(entries) => {
                for (name, value) in entries.iter_mut() {
                    name.position_at(&near);
                    value.position_at(&name.range);
                    value.settle(source, format, name.text().unwrap_or_default())?;
                }
                refuse_repeats(entries, source)?;
                if format == Format::Yaml {
                    merge(entries, source)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn position_at(&mut self, near: &Range<u32>) {
        if self.range.end == 0 {
            self.range = near.clone();
        }
    }
}

/// Under these keys `1.10` is a name, and not the amount 1.1.
pub fn is_label(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    let mut words = key.split(|c: char| !c.is_ascii_alphabetic());
    key.contains("version")
        || words.any(|word| {
            [
                "id", "title", "name", "tag", "tags", "release", "code", "sku", "slug",
            ]
            .contains(&word)
        })
}

/// Whether a text is a code made of digits, like `007` or `+1 555-0100`.
pub fn is_like_number(text: &str) -> bool {
    text.bytes().any(|b| b.is_ascii_digit())
        && text
            .bytes()
            .all(|b| b.is_ascii_digit() || b"+-. ".contains(&b))
}

/// Makes a column text throughout when some of it must be: beside `007`, `123` is `"123"`.
fn unify_columns(records: &mut [Node], format: Format) {
    let cells = records.iter().flat_map(Node::entries);
    let text_cells = cells
        .filter(|(_, cell)| matches!(&cell.kind, Kind::Text(text) if format == Format::Csv || is_like_number(text)));
    let columns: FxHashSet<&str> = text_cells.filter_map(|(key, _)| key.text()).collect();
    let columns: FxHashSet<String> = columns.into_iter().map(String::from).collect();
    for record in records {
        let Kind::Map(entries) = &mut record.kind else {
            continue;
        };
        for (key, cell) in entries {
            if !matches!(cell.kind, Kind::Text(_))
                && key.text().is_some_and(|key| columns.contains(key))
                && let Some(text) = cell.text()
            {
                cell.kind = Kind::Text(text.into());
            }
        }
    }
}

fn refuse_repeats(entries: &[(Node, Node)], source: &Arc<Source>) -> Result<()> {
    let mut seen = FxHashSet::default();
    let Some((key, _)) = entries.iter().find(|(key, _)| !seen.insert(key.text())) else {
        return Ok(());
    };
    let first = entries
        .iter()
        .find(|(other, _)| other.text() == key.text())
        .map_or(key, |(first, _)| first);
    let error = Diagnostic::error(format!(
        "the key `{}` is given twice",
        key.text().unwrap_or_default()
    ))
    .at(key.span(source));
    Err(error.hint(format!(
        "it is also at {}: remove one, or start a new list item with `- `",
        first.span(source)
    )))
}

/// Applies `<<`: a mapping's own keys win, then those of earlier mappings.
fn merge(entries: &mut Vec<(Node, Node)>, source: &Arc<Source>) -> Result<()> {
    let Some(index) = entries.iter().position(|(key, _)| key.text() == Some("<<")) else {
        return Ok(());
    };
    let (key, others) = entries.remove(index);
    if !others
        .items()
        .iter()
        .all(|other| matches!(other.kind, Kind::Map(_)))
    {
        return Err(Diagnostic::error("`<<` can merge only mappings")
            .at(key.span(source))
            .hint("write `<<: *anchor`"));
    }
    let mut seen: FxHashSet<_> = entries.iter().map(|(key, _)| key.text()).collect();
    let added: Vec<_> = others
        .items()
        .iter()
        .flat_map(Node::entries)
        .filter(|(key, _)| seen.insert(key.text()))
        .cloned()
        .collect();
    entries.splice(index..index, added);
    Ok(())
}
