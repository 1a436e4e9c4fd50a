//! Checks a call's arguments. `src/js/runtime/arguments.js` is the same rule in JavaScript.

use serde_json::{Map, Value};

use super::clock;
use super::files::Failure;
use super::names::file_name;
use super::spec::{Filter, InputSchema, Property, Spec, Type};
use super::unmatched::{self, listed_in};
use super::weekly;
use crate::base::json::{EXACT_INTEGERS, elements, number};
use crate::base::likeness::likeness;
use crate::base::limits;
use crate::base::text::trimmed;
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
    /// Of one value.
    property: &'a Property,
    takes_list: bool,
    filter: Option<&'a Filter>,
    /// An unknown key is the lookup's to report, so a key isn't held to its enum.
    is_key: bool,
    /// Of the column that it filters.
    scalar: Scalar,
    /// For `now` and `today`.
    zone: Option<&'a str>,
}

impl<'a> ArgumentRule<'a> {
    fn new(name: &str, property: &'a Property, spec: &'a Spec) -> Self {
        let filter = spec.filters().iter().find(|filter| filter.name == name);
        Self {
            property: property.of_one(),
            takes_list: property.items.is_some(),
            filter,
            zone: spec.index().and_then(|index| index.zone.as_deref()),
            is_key: spec.keys.as_ref().is_some_and(|keys| keys.name == name),
            scalar: filter.map_or(Scalar::Text, |filter| filter.scalar),
        }
    }

    fn longest_text(&self) -> usize {
        self.property.max_length.unwrap_or(limits::ARGUMENT_CHARS)
    }

    /// The end of a message that refuses a value.
    fn advice(&self, value: &Value) -> String {
        let one = self.accepted();
        if self.takes_list {
            let most = limits::ARGUMENT_VALUES;
            format!("a list of at most {most} values, each {one}.")
        } else if self.filter.is_some() && unmatched::looks_like_several(value) {
            format!("{one}. {}", unmatched::TAKES_ONE)
        } else {
            format!("{one}.")
        }
    }

    fn accepted(&self) -> String {
        let or_word = |word| match self.zone {
            Some(_) => format!(r#", or "{word}""#),
            None => String::new(),
        };
        if !self.property.choices.is_empty() {
            return format!("one of {}", quoted_list(&self.property.choices));
        }
        if self.filter.is_some_and(Filter::is_weekly) {
            return r#"a weekday, a date or a time, like "Sat", "Tue 17:30", "2026-03-01" or "now""#.into();
        }
        match (self.property.kind, self.scalar) {
            (_, Scalar::Date) => format!(r#"a date like "2026-03-01"{}"#, or_word("today")),
            (_, Scalar::Instant) => format!(
                r#"a date like "2026-03-01", or a time like "2026-03-01T14:10+01:00"{}"#,
                or_word("now")
            ),
            (_, Scalar::Time) => format!(r#"a time of day like "14:10"{}"#, or_word("now")),
            (_, Scalar::Duration) => {
                r#"a duration like "1:30:00", or like "45:00" in minutes and seconds"#.into()
            }
            (Type::Integer, _) => match (self.property.minimum, self.property.maximum) {
                (Some(least), Some(most)) => format!("a whole number from {least} to {most}"),
                (Some(least), None) => format!("a whole number from {least}"),
                (None, _) => "a whole number".into(),
            },
            (Type::String | Type::Array, _) => {
                format!("text of at most {} characters", self.longest_text())
            }
            (Type::Number, _) => "a number".into(),
            (Type::Boolean, _) => "true or false".into(),
        }
    }

    /// The value as its type wants it, or `None` if it is no harmless slip.
    fn coerce(&self, value: &Value) -> Option<Value> {
        if !self.takes_list {
            return self.coerce_one(value);
        }
        let each = |values: &[Value]| {
            let filled: Vec<&Value> = values.iter().filter(|value| !is_absent(value)).collect();
            if filled.len() > limits::ARGUMENT_VALUES {
                return None;
            }
            let coerced = Vec::from_iter(filled.iter().map(|value| self.coerce_one(value)));
            // Beside one of the choices, other text is for the filter to report.
            let is_lenient = self.filter.is_some()
                && !self.property.choices.is_empty()
                && coerced.iter().any(Option::is_some);
            let or_as_given = |(coerced, given): (Option<Value>, &Value)| {
                coerced.or_else(|| {
                    self.plain_text(given)
                        .filter(|_| is_lenient)
                        .map(Value::from)
                })
            };
            coerced.into_iter().zip(filled).map(or_as_given).collect()
        };
        let values = elements(value);
        each(values).or_else(|| {
            let [Value::String(text)] = values else {
                return None;
            };
            each(&listed_in(text)).filter(|list| *list != Value::Array(Vec::new()))
        })
    }

    fn coerce_one(&self, value: &Value) -> Option<Value> {
        if let Some(filter) = self.filter.filter(|filter| filter.is_weekly()) {
            return weekly::standard_text(&self.plain_text(value)?, filter, self.zone?)
                .map(Value::from);
        }
        let from_clock = value
            .as_str()
            .zip(self.zone)
            .and_then(|(text, zone)| clock::read(text, self.scalar, zone));
        let from_clock = from_clock.map(Value::from);
        let value = from_clock.as_ref().unwrap_or(value);
        let spelled = value
            .as_str()
            .zip(self.filter)
            .and_then(|(text, filter)| filter.spellings.get(&likeness(text)));
        if let Some(meant) = spelled {
            return Some(meant.clone());
        }
        match self.property.kind {
            Type::String | Type::Array => self.as_text(value).map(Value::from),
            Type::Integer | Type::Number => self.as_number(value),
            Type::Boolean if value.is_boolean() => Some(value.clone()),
            Type::Boolean => match likeness(value.as_str()?).as_str() {
                "true" | "yes" => Some(true.into()),
                "false" | "no" => Some(false.into()),
                _ => None,
            },
        }
    }

    fn as_number(&self, value: &Value) -> Option<Value> {
        let amount: f64 = match value.as_str() {
            Some(text) if is_numeral(text) => trimmed(text).parse().ok()?,
            _ => value.as_f64()?,
        };
        let is_whole = amount.fract() == 0.0 && amount.abs() < EXACT_INTEGERS as f64;
        let Property {
            minimum, maximum, ..
        } = *self.property;
        let is_in_range = minimum.is_none_or(|least| amount >= least.into())
            && maximum.is_none_or(|most| amount <= most.into());
        if self.property.kind == Type::Integer && !(is_whole && is_in_range) {
            return None;
        }
        number(amount).map(Value::from)
    }

    fn plain_text(&self, value: &Value) -> Option<String> {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Bool(truth) => truth.to_string(),
            _ => plain_numeral(value.as_f64()?)?,
        };
        text.chars()
            .nth(self.longest_text())
            .is_none()
            .then_some(text)
    }

    fn as_text(&self, value: &Value) -> Option<String> {
        let text = self.plain_text(value)?;
        let text = match self.filter {
            Some(filter) if self.scalar.has_order() => filter.standard_text(&text)?,
            _ => text,
        };
        let choices = &self.property.choices;
        if choices.is_empty() || self.is_key || choices.contains(&text) {
            return Some(text);
        }
        let is_meant = |choice: &&String| match self.scalar {
            Scalar::Time => time::clock(choice) == time::clock(&text),
            _ => likeness(choice) == likeness(&text),
        };
        choices.iter().find(is_meant).cloned()
    }
}

fn is_numeral(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_digit() || b"+-.".contains(&byte);
    text.chars().count() < 100 && trimmed(text).bytes().all(is_allowed)
}

/// `None` outside the range in which languages agree on how a number is written.
pub(super) fn plain_numeral(amount: f64) -> Option<String> {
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
    given.retain(|_, value| !is_absent(value));
    Ok(given)
}

fn is_absent(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| trimmed(text).is_empty())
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
        let refuse = |fault: &str, value| {
            let problem = format!("Argument {} {fault} {}", quoted(name), rule.advice(value));
            invalid(&problem, schema)
        };
        if let Some(value) = given.get(name) {
            let value = rule.coerce(value).ok_or_else(|| refuse("must be", value))?;
            // An empty list asks for nothing.
            if !value.as_array().is_some_and(Vec::is_empty) {
                checked.insert(name.to_owned(), value);
            }
        } else if schema.requires(name) {
            return Err(refuse("is missing. It must be", &Value::Null));
        }
    }
    Ok(checked)
}
