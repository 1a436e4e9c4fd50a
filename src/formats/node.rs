//! A parsed value with its position, and with numbers as they were typed.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Number;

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
    /// With its spelling, which a spreadsheet has in capitals.
    Bool(bool, &'static str),
    Number(Number, Box<str>),
    Text(Box<str>),
    /// Text that shows its whole column to be text: any in CSV, and in YAML a code like `007`.
    ColumnText(Box<str>),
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
    pub fn from_bool(value: bool) -> Self {
        Self::Bool(value, if value { "true" } else { "false" })
    }

    /// A number if that loses nothing that matters: `+1555`, `007`, `0x1F` and `12e45` stay text.
    pub fn from_typed(typed: &str) -> Self {
        let digits = typed.strip_prefix('-').unwrap_or(typed).as_bytes();
        let is_decimal = match digits {
            [b'0', b'0'..=b'9', ..] | [.., b'.'] => false,
            [b'0'..=b'9' | b'.', rest @ ..] => {
                let has_letter = rest.iter().any(u8::is_ascii_alphabetic);
                // An exponent counts beside a point or a sign, as in `1.2e3`.
                !has_letter || digits.iter().any(|byte| b".+-".contains(byte))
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
            .all(|byte| byte.is_ascii_digit() || b"+-".contains(&byte));
        let value = if is_integer {
            let whole = typed.parse::<i64>().ok();
            whole
                .filter(|whole| whole.unsigned_abs() <= EXACT_INTEGERS)
                .map(Number::from)
        } else {
            typed.parse().ok().and_then(number)
        };
        match value {
            Some(value) => Self::Number(value, typed.into()),
            None => Self::Text(typed.into()),
        }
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
            Kind::Bool(_, typed) => Some(typed),
            Kind::Number(_, text) | Kind::Text(text) | Kind::ColumnText(text) => Some(text),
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
            Kind::Bool(..) => "true or false",
            Kind::Number(..) => "a number",
            Kind::Text(_) | Kind::ColumnText(_) => "text",
            Kind::List(_) => "a list",
            Kind::Map(_) => "a mapping",
        }
    }

    /// For a message: a scalar as it was typed, and anything else by its kind.
    pub fn shown(&self) -> String {
        self.text()
            .map_or(self.describe().to_owned(), |text| format!("`{text}`"))
    }
}
