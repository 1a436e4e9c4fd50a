//! Checks a call's arguments. `src/js/runtime/arguments.js` is the same rule in JavaScript.

use serde_json::{Map, Value};

use super::files::Failure;
use super::names::file_name;
use super::spec::{Filter, InputSchema, Property, Spec, Type};
use crate::base::json::{EXACT_INTEGERS, number};
use crate::base::limits;
use crate::base::text::{caseless, trimmed};
use crate::records::compare::{Comparison, Op};
use crate::records::time;
use crate::records::types::Scalar;

pub type Arguments = Map<String, Value>;

/// Text for a message: quoted, and short.
pub fn quoted(text: &str) -> String {
    Value::from(text.chars().take(200).collect::<String>()).to_string()
}

pub fn quoted_list<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    texts
        .into_iter()
        .map(|text| quoted(text))
        .collect::<Vec<_>>()
        .join(", ")
}

/// What one argument must be.
struct ArgumentRule<'a> {
    property: &'a Property,
    /// An unknown key is the lookup's to report, so a key isn't held to its enum.
    is_key: bool,
    /// Of the column that it filters.
    scalar: Scalar,
}

impl<'a> ArgumentRule<'a> {
    fn new(name: &str, property: &'a Property, spec: &Spec) -> Self {
        let filter = spec.filters().iter().find(|filter| filter.name == name);
        Self {
            property,
            is_key: spec.keys.as_ref().is_some_and(|keys| keys.name == name),
            scalar: filter.map_or(Scalar::Text, Filter::scalar),
        }
    }

    fn longest_text(&self) -> usize {
        self.property.max_length.unwrap_or(limits::ARGUMENT_CHARS)
    }

    fn accepted(&self) -> String {
        if !self.property.choices.is_empty() {
            return format!("one of {}", quoted_list(&self.property.choices));
        }
        match (self.property.kind, self.scalar) {
            (_, Scalar::Date) => r#"a date like "2026-03-01""#.into(),
            (_, Scalar::Instant) => {
                r#"a date like "2026-03-01", or a time like "2026-03-01T14:10+01:00""#.into()
            }
            (_, Scalar::Time) => r#"a time of day like "14:10""#.into(),
            (Type::Integer, _) => match self.property.minimum {
                Some(minimum) => format!("a whole number from {minimum}"),
                None => "a whole number".into(),
            },
            (Type::String, _) => format!("text of at most {} characters", self.longest_text()),
            (Type::Number, _) => "a number".into(),
            (Type::Boolean, _) => "true or false".into(),
        }
    }

    /// The value as its type wants it, or `None` if it is no harmless slip.
    fn coerce(&self, value: &Value) -> Option<Value> {
        match self.property.kind {
            Type::String => self.as_text(value).map(Value::from),
            Type::Integer | Type::Number => self.as_number(value),
            Type::Boolean if value.is_boolean() => Some(value.clone()),
            Type::Boolean => caseless(value.as_str()?)
                .parse::<bool>()
                .ok()
                .map(Value::from),
        }
    }

    fn as_number(&self, value: &Value) -> Option<Value> {
        let amount: f64 = match value.as_str() {
            Some(text) if is_numeral(text) => trimmed(text).parse().ok()?,
            _ => value.as_f64()?,
        };
        let is_whole = amount.fract() == 0.0 && amount.abs() < EXACT_INTEGERS as f64;
        let is_enough = self
            .property
            .minimum
            .is_none_or(|minimum| amount >= minimum.into());
        if self.property.kind == Type::Integer && !(is_whole && is_enough) {
            return None;
        }
        number(amount).map(Value::from)
    }

    fn as_text(&self, value: &Value) -> Option<String> {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Bool(truth) => truth.to_string(),
            _ => plain_numeral(value.as_f64()?)?,
        };
        if text.chars().nth(self.longest_text()).is_some() {
            return None;
        }
        let choices = &self.property.choices;
        if !choices.is_empty() && !self.is_key {
            let is_meant = |choice: &&String| match self.scalar {
                Scalar::Time => time::clock(choice) == time::clock(trimmed(&text)),
                _ => caseless(choice) == caseless(&text),
            };
            return choices.iter().find(is_meant).cloned();
        }
        match self.scalar {
            Scalar::Date => time::period(&text).map(String::from),
            Scalar::Instant | Scalar::Time => {
                let is_valid = Comparison::new(Op::Eq, self.scalar, &text, None).is_some();
                is_valid.then(|| trimmed(&text).to_owned())
            }
            _ => Some(text),
        }
    }
}

fn is_numeral(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_digit() || b"+-.".contains(&byte);
    text.chars().count() < 100 && trimmed(text).bytes().all(is_allowed)
}

/// `None` outside the range in which languages agree on how a number is written.
fn plain_numeral(amount: f64) -> Option<String> {
    if amount == 0.0 {
        return Some("0".into());
    }
    (1e-4..1e15)
        .contains(&amount.abs())
        .then(|| amount.to_string())
}

pub fn invalid(problem: &str, schema: &InputSchema) -> Failure {
    let mut names = Vec::new();
    for name in schema.sorted().into_keys() {
        let note = if schema.requires(name) {
            " (required)"
        } else {
            ""
        };
        names.push(format!("{name}{note}"));
    }
    let usage = if names.is_empty() {
        "This tool takes no arguments.".into()
    } else {
        format!("Arguments: {}.", names.join(", "))
    };
    Failure {
        code: "invalid_arguments",
        message: format!("{problem} {usage}"),
    }
}

/// The arguments that were really given: null and blank text mean absent.
pub fn given(input: &Value, schema: &InputSchema) -> Result<Arguments, Failure> {
    let mut given = match input {
        Value::Null => Arguments::new(),
        Value::Object(all) => all.clone(),
        _ => return Err(invalid("Give the arguments as a JSON object.", schema)),
    };
    given.retain(|_, value| match value {
        Value::Null => false,
        Value::String(text) => !trimmed(text).is_empty(),
        _ => true,
    });
    Ok(given)
}

pub fn check(given: &Arguments, spec: &Spec) -> Result<Arguments, Failure> {
    let schema = &spec.input;
    let unknown = given
        .keys()
        .filter(|name| !schema.properties.contains_key(*name));
    // Engines order an object's keys differently, so the one to report is chosen by a rule.
    if let Some(name) = unknown.min_by_key(|name| file_name(&quoted(name))) {
        return Err(invalid(
            &format!("Unknown argument {}.", quoted(name)),
            schema,
        ));
    }
    let mut checked = Arguments::new();
    for (name, property) in schema.sorted() {
        let rule = ArgumentRule::new(name, property, spec);
        let refuse = |fault: &str| {
            let problem = format!("Argument {} {fault} {}.", quoted(name), rule.accepted());
            invalid(&problem, schema)
        };
        if let Some(value) = given.get(name) {
            let value = rule.coerce(value).ok_or_else(|| refuse("must be"))?;
            checked.insert(name.to_owned(), value);
        } else if schema.requires(name) {
            return Err(refuse("is missing. It must be"));
        }
    }
    Ok(checked)
}
