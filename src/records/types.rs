//! The type of a column. This is the one place that infers a type from values.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::time::{self, WrittenTime};
use crate::config::selection::FieldType;
use crate::formats::date::iso_day;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scalar {
    Text,
    Number,
    /// Only ever declared: today's whole prices say nothing of tomorrow's.
    Integer,
    Boolean,
    Date,
    /// A day with a time. Some of the column's values may be days alone.
    Instant,
    /// A time of day.
    Time,
}

impl Scalar {
    /// `None` for null, a list or a record.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(_) => Some(Self::Boolean),
            Value::Number(_) => Some(Self::Number),
            Value::String(text) => Some(Self::of_text(text)),
            _ => None,
        }
    }

    /// `None` for a list, which leaves the type of its elements open.
    pub fn of_declared(declared: FieldType) -> Option<Self> {
        match declared {
            FieldType::String | FieldType::Html => Some(Self::Text),
            FieldType::Integer => Some(Self::Integer),
            FieldType::Number => Some(Self::Number),
            FieldType::Boolean => Some(Self::Boolean),
            FieldType::Date => Some(Self::Date),
            FieldType::Datetime => Some(Self::Instant),
            FieldType::Time => Some(Self::Time),
            FieldType::List => None,
        }
    }

    fn of_text(text: &str) -> Self {
        // Most text ends here, which spares it the patterns.
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            Self::Text
        } else if iso_day(text).is_some() {
            Self::Date
        } else if !text.contains(':') {
            Self::Text
        } else if WrittenTime::of_cell(text).is_some() {
            Self::Instant
        } else if time::clock(text).is_some() {
            Self::Time
        } else {
            Self::Text
        }
    }

    /// The type that has the values of both.
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Date | Self::Instant, Self::Date | Self::Instant) => Self::Instant,
            (Self::Number | Self::Integer, Self::Number | Self::Integer) => Self::Number,
            _ => Self::Text,
        }
    }

    /// An author's word holds among the types that are written alike.
    pub fn declared_as(self, declared: Self) -> Self {
        if self.json_type() == declared.json_type() {
            declared
        } else {
            self
        }
    }

    fn json_type(self) -> &'static str {
        match self {
            Self::Number | Self::Integer => "number",
            Self::Boolean => "boolean",
            Self::Text | Self::Date | Self::Instant | Self::Time => "string",
        }
    }

    /// Whether `gte` and `lte` make sense for it.
    pub fn has_order(self) -> bool {
        !matches!(self, Self::Text | Self::Boolean)
    }

    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Date | Self::Instant | Self::Time)
    }

    /// For a message.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "a number like 1234.5",
            Self::Integer => "a whole number like 1234",
            Self::Boolean => "true or false",
            Self::Date => "a date like 2026-03-01",
            Self::Instant => "a date or a time like 2026-03-01T14:10",
            Self::Time => "a time of day like 14:10",
        }
    }
}

/// Whether it is a day, with or without a time.
pub fn is_dated(value: &Value) -> bool {
    matches!(Scalar::of(value), Some(Scalar::Date | Scalar::Instant))
}

#[derive(Default)]
pub enum ColumnType {
    /// No record has a value.
    #[default]
    Unknown,
    Scalar(Scalar),
    List(Box<ColumnType>),
    Record(IndexMap<String, ColumnType, FxBuildHasher>),
    /// Values in several of JSON's forms, like `3` beside `"many"` or `a` beside `[a, b]`, with a
    /// type for each form. They are published as written, and compared as one scalar type.
    Mixed(Vec<ColumnType>),
}

impl ColumnType {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut found = Self::Unknown;
        for value in values {
            found.add(value);
        }
        found
    }

    /// Of records, some of whose fields have a declared type.
    pub fn declared<'a>(
        records: impl IntoIterator<Item = &'a Value>,
        declared: &FxHashMap<String, Scalar>,
    ) -> Self {
        let mut row = Self::of(records);
        for (field, scalar) in declared {
            row.declare(Some(field), *scalar);
        }
        row
    }

    fn add(&mut self, value: &Value) {
        if value.is_null() || self.absorb(value) {
            return;
        }
        let mut form = match Scalar::of(value) {
            Some(scalar) => Self::Scalar(scalar),
            None if value.is_array() => Self::List(Box::default()),
            None => Self::Record(IndexMap::default()),
        };
        form.absorb(value);
        match self {
            Self::Unknown => *self = form,
            Self::Mixed(forms) => forms.push(form),
            _ => *self = Self::Mixed(vec![std::mem::take(self), form]),
        }
    }

    /// Widens this type to a value that has its form, and tells whether the value has.
    fn absorb(&mut self, value: &Value) -> bool {
        match (self, value) {
            (Self::Scalar(Scalar::Text), Value::String(_)) => {}
            (Self::Scalar(own), _) => match Scalar::of(value) {
                Some(other) if other.json_type() == own.json_type() => *own = own.with(other),
                _ => return false,
            },
            (Self::List(item_type), Value::Array(items)) => {
                for item in items {
                    item_type.add(item);
                }
            }
            (Self::Record(columns), Value::Object(fields)) => {
                for (name, field) in fields {
                    match columns.get_mut(name) {
                        Some(column) => column.add(field),
                        None => columns.entry(name.clone()).or_default().add(field),
                    }
                }
            }
            (Self::Mixed(forms), _) => return forms.iter_mut().any(|form| form.absorb(value)),
            _ => return false,
        }
        true
    }

    /// The types that a value of this type may have once its lists are flattened.
    fn forms(&self) -> Vec<&Self> {
        match self {
            Self::List(item_type) => item_type.forms(),
            Self::Mixed(forms) => forms.iter().flat_map(Self::forms).collect(),
            _ => vec![self],
        }
    }

    /// What its values, or their elements, are compared as. A record among them counts as text.
    pub fn scalar(&self) -> Option<Scalar> {
        let scalars = self.forms().into_iter().filter_map(|form| match form {
            Self::Scalar(scalar) => Some(*scalar),
            Self::Record(_) => Some(Scalar::Text),
            _ => None,
        });
        scalars.reduce(Scalar::with)
    }

    /// As `scalar`, for the field at a path.
    pub fn scalar_at(&self, path: &str) -> Option<Scalar> {
        let mut scalars = Vec::new();
        for form in self.forms() {
            let Self::Record(columns) = form else {
                continue;
            };
            // `a.b` may be a key of its own in one record, and lie within `a` in another.
            scalars.extend(columns.get(path).and_then(Self::scalar));
            if let Some((key, rest)) = path.split_once('.') {
                scalars.extend(columns.get(key).and_then(|inner| inner.scalar_at(rest)));
            }
        }
        scalars.into_iter().reduce(Scalar::with)
    }

    /// Applies a declared type to the field at a path, or with `None` to these values themselves.
    fn declare(&mut self, path: Option<&str>, declared: Scalar) {
        match (self, path) {
            (Self::Scalar(own), None) => *own = own.declared_as(declared),
            (Self::List(item_type), _) => item_type.declare(path, declared),
            (Self::Mixed(forms), _) => {
                for form in forms {
                    form.declare(path, declared);
                }
            }
            (Self::Record(columns), Some(path)) => {
                if let Some(column) = columns.get_mut(path) {
                    column.declare(None, declared);
                }
                if let Some((key, rest)) = path.split_once('.')
                    && let Some(inner) = columns.get_mut(key)
                {
                    inner.declare(Some(rest), declared);
                }
            }
            _ => {}
        }
    }

    /// The top-level fields of its records.
    pub fn field_names(&self) -> Vec<String> {
        match self {
            Self::Record(columns) => columns.keys().cloned().collect(),
            Self::Mixed(forms) => forms.iter().flat_map(Self::field_names).collect(),
            _ => Vec::new(),
        }
    }
}
