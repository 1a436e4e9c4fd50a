//! Output schemas, derived from what is published.
//!
//! They name types but not values or required fields, so that a client's cached schema still accepts tomorrow's records.

use indexmap::IndexMap;
use serde_json::{Value, json};

/// An object with more keys than this is a map of data rather than a record.
const MOST_PROPERTIES: usize = 100;

/// What a set of values have in common.
#[derive(Default)]
pub struct Shape {
    kind: Option<&'static str>,
    is_mixed: bool,
    properties: IndexMap<String, Shape>,
    items: Option<Box<Shape>>,
}

impl Shape {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut shape = Self::default();
        values.into_iter().for_each(|value| shape.add(value));
        shape
    }

    fn add(&mut self, value: &Value) {
        let kind = match value {
            Value::Null => return,
            Value::Bool(_) => "boolean",
            Value::Number(number) if number.is_f64() => "number",
            Value::Number(_) => "integer",
            Value::String(_) => "string",
            Value::Array(items) => {
                items
                    .iter()
                    .for_each(|item| self.items.get_or_insert_default().add(item));
                "array"
            }
            Value::Object(map) => {
                for (key, value) in map {
                    let has_room = self.properties.len() <= MOST_PROPERTIES;
                    match self.properties.get_mut(key) {
                        Some(shape) => shape.add(value),
                        None if has_room => {
                            drop(self.properties.insert(key.clone(), Self::of([value])))
                        }
                        None => {}
                    }
                }
                "object"
            }
        };
        match (self.kind.replace(kind), kind) {
            (Some("number"), "integer") | (Some("integer"), "number") => self.kind = Some("number"),
            (earlier, _) => self.is_mixed |= earlier.is_some_and(|earlier| earlier != kind),
        }
    }

    pub fn field_names(&self) -> Vec<String> {
        self.properties.keys().cloned().collect()
    }

    pub fn schema(&self) -> Value {
        match self.kind.filter(|_| !self.is_mixed) {
            None => json!({}),
            Some("array") => {
                json!({ "type": "array", "items": self.items.as_ref().map_or(json!({}), |items| items.schema()) })
            }
            Some("object") if self.properties.len() <= MOST_PROPERTIES => {
                json!({ "type": "object", "properties": self.properties.iter().map(|(key, shape)| (key, shape.schema())).collect::<Value>() })
            }
            Some(kind) => json!({ "type": kind }),
        }
    }

    /// For an answer, whose root is an object even when there are no records to learn from.
    pub fn object_schema(&self) -> Value {
        if self.kind.is_none() {
            json!({ "type": "object" })
        } else {
            self.schema()
        }
    }
}

pub fn list(item: Value) -> Value {
    json!({
        "type": "object",
        "properties": {
            "items": { "type": "array", "items": item },
            "total": { "type": "integer", "description": "Items on all pages." },
            "page": { "type": "integer" },
            "next_page": { "type": "integer", "description": "Absent on the last page." },
            "arguments": { "type": "object", "description": "The query and filters that were applied." },
            "next_href": { "type": "string", "description": "The next page as a file." },
        },
        "required": ["items", "total", "page", "arguments"],
    })
}

/// A schema that accepts whatever either accepts.
pub fn either(a: &Value, b: &Value) -> Value {
    let is_number = |schema: &Value| schema["type"] == "integer" || schema["type"] == "number";
    match (a["properties"].as_object(), b["properties"].as_object()) {
        _ if a == b => a.clone(),
        (Some(ours), Some(theirs)) => {
            let mut all = ours.clone();
            for (key, schema) in theirs {
                all.insert(
                    key.clone(),
                    ours.get(key)
                        .map_or_else(|| schema.clone(), |own| either(own, schema)),
                );
            }
            let mut merged = json!({ "type": "object", "properties": all });
            if a["required"].is_array() && a["required"] == b["required"] {
                merged["required"] = a["required"].clone();
            }
            merged
        }
        _ if a["type"] == "array" && b["type"] == "array" => {
            json!({ "type": "array", "items": either(&a["items"], &b["items"]) })
        }
        _ if a["type"] == b["type"] && a["type"].is_string() => json!({ "type": a["type"] }),
        _ if is_number(a) && is_number(b) => json!({ "type": "number" }),
        _ => json!({}),
    }
}
