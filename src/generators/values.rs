//! Reads another generator's settings, whose shapes nothing checks.

use std::path::Path;

use serde_json::Value;

use crate::base::diagnostic::Result;
use crate::base::json::{elements, plain};
use crate::formats::grid::FileKeys;
use crate::formats::{Document, Format, truth_of};

/// `None` if `name` is no file in a data format.
pub fn document(folder: &Path, name: &str) -> Option<Result<Document>> {
    let format = Format::of_file(name)?;
    let path = folder.join(name);
    path.is_file()
        .then(|| Document::read(&path, name, format, &FileKeys::default()))
}

pub fn read(folder: &Path, name: &str) -> Option<Result<Value>> {
    Some(document(folder, name)?.map(|document| document.root.to_json()))
}

/// Each takes keys between dots, and gives nothing for one that is absent.
pub trait Loose {
    fn at(&self, keys: &str) -> &Value;

    /// Unless it is blank.
    fn text_at(&self, keys: &str) -> Option<String> {
        let value = self.at(keys);
        let is_scalar = !(value.is_null() || value.is_array() || value.is_object());
        is_scalar
            .then(|| plain(value).trim().to_owned())
            .filter(|text| !text.is_empty())
    }

    fn first_text(&self, choices: &[&str]) -> Option<String> {
        choices.iter().find_map(|keys| self.text_at(keys))
    }

    /// One text is a list of one.
    fn texts_at(&self, keys: &str) -> Vec<String> {
        items(self.at(keys))
            .iter()
            .filter_map(|item| item.text_at(""))
            .collect()
    }

    fn is_on(&self, keys: &str) -> bool {
        self.text_at(keys)
            .is_some_and(|text| truth_of(&text) == Some(true))
    }

    fn entries_at(&self, keys: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.at(keys).as_object().into_iter().flatten()
    }
}

impl Loose for Value {
    fn at(&self, keys: &str) -> &Value {
        keys.split('.')
            .filter(|key| !key.is_empty())
            .fold(self, |value, key| &value[key])
    }
}

/// One value is a list of one, and nothing an empty one.
pub fn items(value: &Value) -> &[Value] {
    if value.is_null() {
        &[]
    } else {
        elements(value)
    }
}

/// Adds the keys of `later`, also within mappings.
pub fn merge(into: &mut Value, later: Value) {
    match (into, later) {
        (Value::Object(own), Value::Object(later)) => {
            for (key, value) in later {
                merge(own.entry(key).or_insert(Value::Null), value);
            }
        }
        (_, Value::Null) => {}
        (into, later) => *into = later,
    }
}

pub fn with_lower_keys(value: Value) -> Value {
    match value {
        Value::Object(entries) => entries
            .into_iter()
            .map(|(key, value)| (key.to_lowercase(), with_lower_keys(value)))
            .collect(),
        Value::Array(items) => items.into_iter().map(with_lower_keys).collect(),
        other => other,
    }
}

/// A pattern with each `:token` replaced, or `None` if `value_of` doesn't know one.
pub fn filled(pattern: &str, value_of: impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut pieces = pattern.split(':');
    let mut path = pieces.next()?.to_owned();
    for piece in pieces {
        let length = piece
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(piece.len());
        let token = piece[..length].trim_end_matches('_');
        path.extend([&value_of(token)?, &piece[token.len()..]]);
    }
    Some(path)
}
