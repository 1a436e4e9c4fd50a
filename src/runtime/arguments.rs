//! Checks a call's arguments. `src/js/runtime/arguments.js` is the same rule in JavaScript.

use serde_json::{Map, Value};

use super::files::Failure;
use super::names::file_name;
use super::spec::{InputSchema, Property, Type};
use crate::base::json::number;
use crate::base::limits;
use crate::base::text::{caseless, trimmed};
use crate::records::compare::as_date;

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

fn accepted(property: &Property) -> String {
    match property.kind {
        _ if !property.choices.is_empty() => format!("one of {}", quoted_list(&property.choices)),
        _ if property.format.is_some() => "a date like \"2026-03-01\"".into(),
        Type::Integer => property.minimum.map_or("a whole number".into(), |minimum| {
            format!("a whole number from {minimum}")
        }),
        Type::String => format!(
            "text of at most {} characters",
            property.max_length.unwrap_or(limits::ARGUMENT_CHARS)
        ),
        Type::Number => "a number".into(),
        Type::Boolean => "true or false".into(),
    }
}

fn as_number(value: &Value, property: &Property) -> Option<Value> {
    let amount = match value {
        Value::String(text)
            if text.chars().count() < 100
                && trimmed(text)
                    .bytes()
                    .all(|b| b.is_ascii_digit() || b"+-.".contains(&b)) =>
        {
            trimmed(text).parse().ok()?
        }
        _ => value.as_f64()?,
    };
    let is_whole = amount.fract() == 0.0
        && amount.abs() < 2f64.powi(53)
        && property
            .minimum
            .is_none_or(|minimum| amount >= minimum.into());
    number(amount)
        .filter(|_| property.kind == Type::Number || is_whole)
        .map(Value::from)
}

/// An unknown key is the lookup's to report, so a key isn't held to its enum.
fn as_text(value: &Value, property: &Property, is_key: bool) -> Option<String> {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Bool(truth) => truth.to_string(),
        // Outside this range, languages disagree on how a number is written.
        _ => value
            .as_f64()
            .filter(|amount| *amount == 0.0 || (1e-4..1e15).contains(&amount.abs()))
            .map(|amount| (amount + 0.0).to_string())?,
    };
    if text
        .chars()
        .nth(property.max_length.unwrap_or(limits::ARGUMENT_CHARS))
        .is_some()
    {
        return None;
    }
    if !property.choices.is_empty() && !is_key {
        return property
            .choices
            .iter()
            .find(|choice| caseless(choice) == caseless(&text))
            .cloned();
    }
    if property.format.is_some() {
        as_date(&text).map(String::from)
    } else {
        Some(text)
    }
}

/// The value as its type wants it, or `None` if it is no harmless slip.
fn coerce(value: &Value, property: &Property, is_key: bool) -> Option<Value> {
    match property.kind {
        Type::String => as_text(value, property, is_key).map(Value::from),
        Type::Integer | Type::Number => as_number(value, property),
        Type::Boolean => value
            .as_bool()
            .or_else(|| caseless(value.as_str()?).parse().ok())
            .map(Value::from),
    }
}

pub fn invalid(problem: &str, schema: &InputSchema) -> Failure {
    let names: Vec<_> = schema
        .sorted()
        .into_keys()
        .map(|name| {
            format!(
                "{name}{}",
                if schema.requires(name) {
                    " (required)"
                } else {
                    ""
                }
            )
        })
        .collect();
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
    let is_given = |value: &Value| {
        !value.is_null() && value.as_str().is_none_or(|text| !trimmed(text).is_empty())
    };
    match input {
        Value::Null => Ok(Arguments::new()),
        Value::Object(all) => Ok(all
            .iter()
            .filter(|(_, value)| is_given(value))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()),
        _ => Err(invalid("Give the arguments as a JSON object.", schema)),
    }
}

pub fn check(
    given: &Arguments,
    schema: &InputSchema,
    key_name: Option<&str>,
) -> Result<Arguments, Failure> {
    // Engines order an object's keys differently, so the one to report is chosen by a rule.
    let unknown = given
        .keys()
        .filter(|name| !schema.properties.contains_key(*name))
        .min_by_key(|name| file_name(&quoted(name)));
    if let Some(name) = unknown {
        return Err(invalid(
            &format!("Unknown argument {}.", quoted(name)),
            schema,
        ));
    }
    let wanted = schema
        .sorted()
        .into_iter()
        .filter(|(name, _)| given.contains_key(*name) || schema.requires(name));
    wanted
        .map(|(name, property)| {
            let fault = if given.contains_key(name) {
                "must be"
            } else {
                "is missing. It must be"
            };
            let value = given
                .get(name)
                .and_then(|value| coerce(value, property, Some(name) == key_name));
            Ok((
                name.to_owned(),
                value.ok_or_else(|| {
                    invalid(
                        &format!("Argument {} {fault} {}.", quoted(name), accepted(property)),
                        schema,
                    )
                })?,
            ))
        })
        .collect()
}
