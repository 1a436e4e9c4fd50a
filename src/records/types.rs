//! What a column is compared as, and the forms that its values have in JSON.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::config::selection::FieldType;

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
    Duration,
    Weekday,
}

impl Scalar {
    /// Its form in JSON. `None` for null, a list or a record.
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(_) => Some(Self::Boolean),
            Value::Number(_) => Some(Self::Number),
            Value::String(_) => Some(Self::Text),
            _ => None,
        }
    }

    /// `None` for a list, which leaves the type of its elements open.
    pub fn of_declared(declared: FieldType) -> Option<Self> {
        match declared {
            FieldType::String | FieldType::Html => Some(Self::Text),
            FieldType::Integer => Some(Self::Integer),
            FieldType::Number | FieldType::NumberComma => Some(Self::Number),
            FieldType::Boolean => Some(Self::Boolean),
            FieldType::Date | FieldType::DateDmy | FieldType::DateMdy => Some(Self::Date),
            FieldType::Datetime => Some(Self::Instant),
            FieldType::Time => Some(Self::Time),
            FieldType::Duration => Some(Self::Duration),
            FieldType::Weekday => Some(Self::Weekday),
            FieldType::List => None,
        }
    }

    /// Whether `gte` and `lte` make sense for it.
    pub fn has_order(self) -> bool {
        !matches!(self, Self::Text | Self::Boolean | Self::Weekday)
    }

    pub fn is_temporal(self) -> bool {
        matches!(
            self,
            Self::Date | Self::Instant | Self::Time | Self::Duration | Self::Weekday
        )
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
            Self::Duration => "a duration like 1:48:30",
            Self::Weekday => "a weekday like Monday",
        }
    }
}

#[derive(Clone, Default)]
pub enum ColumnType {
    /// No record has a value.
    #[default]
    Unknown,
    Scalar(Scalar),
    List(Box<ColumnType>),
    Record(IndexMap<String, ColumnType, FxBuildHasher>),
    /// Values in several of JSON's forms, like `3` beside `"many"` or `a` beside `[a, b]`, with a
    /// type for each form.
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
            if *scalar == Scalar::Integer {
                row.declare_whole(Some(field));
            }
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
            (Self::Scalar(own), _) => return Scalar::of(value) == Some(*own),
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

    /// Makes the numbers at a path whole ones, or with `None` these values themselves.
    fn declare_whole(&mut self, path: Option<&str>) {
        match (self, path) {
            (Self::Scalar(own @ Scalar::Number), None) => *own = Scalar::Integer,
            (Self::List(item_type), _) => item_type.declare_whole(path),
            (Self::Mixed(forms), _) => {
                for form in forms {
                    form.declare_whole(path);
                }
            }
            (Self::Record(columns), Some(path)) => {
                if let Some(column) = columns.get_mut(path) {
                    column.declare_whole(None);
                }
                if let Some((key, rest)) = path.split_once('.')
                    && let Some(inner) = columns.get_mut(key)
                {
                    inner.declare_whole(Some(rest));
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
