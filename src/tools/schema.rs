//! Output schemas, derived from a table's types.
//!
//! They name types but not values or required fields, so that a client's cached schema still
//! accepts tomorrow's records.

use serde_json::{Map, Value, json};

use crate::records::types::{ColumnType, Scalar};

/// An object with more keys than this is a map of data rather than a record.
const MOST_PROPERTIES: usize = 100;

pub fn of(column: &ColumnType) -> Value {
    match column {
        ColumnType::Unknown | ColumnType::Mixed(_) => json!({}),
        ColumnType::Scalar(scalar) => {
            let name = match scalar {
                Scalar::Number => "number",
                Scalar::Integer => "integer",
                Scalar::Boolean => "boolean",
                _ => "string",
            };
            json!({ "type": name })
        }
        ColumnType::List(item) => json!({ "type": "array", "items": of(item) }),
        ColumnType::Record(fields) if fields.len() > MOST_PROPERTIES => json!({ "type": "object" }),
        ColumnType::Record(fields) => {
            let properties = fields.iter().map(|(name, field)| (name, of(field)));
            json!({ "type": "object", "properties": properties.collect::<Value>() })
        }
    }
}

/// For a record as a whole answer, which is an object even when there is none to learn from.
pub fn of_answer(row: &ColumnType) -> Value {
    match row {
        ColumnType::Unknown => json!({ "type": "object" }),
        _ => of(row),
    }
}

fn described(kind: &str, text: &str) -> Value {
    json!({ "type": kind, "description": text })
}

pub fn list(item: Value) -> Value {
    json!({
        "type": "object",
        "properties": {
            "items": { "type": "array", "items": item },
            "total": described("integer", "Items on all pages."),
            "page": { "type": "integer" },
            "next_page": described("integer", "Absent on the last page."),
            "arguments": described("object", "The query and filters that were applied."),
            "next_href": described("string", "The next page as a file."),
        },
        "required": ["items", "total", "page", "arguments"],
    })
}

/// An item with what a search adds to it. A field of its own stays as it is.
pub fn hit(item: &Value, has_sections: bool) -> Value {
    let text = json!({ "type": "string" });
    let mut added = json!({ "excerpt": text });
    if has_sections {
        added["section"] =
            json!({ "type": "object", "properties": { "title": text, "url": text } });
    }
    either(item, &json!({ "type": "object", "properties": added }))
}

/// For an answer's `unmatched`.
pub fn unmatched(description: &str) -> Value {
    let miss = json!({
        "argument": { "type": "string" },
        "value": {},
        "near": { "type": "array", "items": { "type": "string" } },
        "used": described("string", "Searched for instead."),
        "note": { "type": "string" },
    });
    json!({
        "type": "array",
        "description": description,
        "items": { "type": "object", "properties": miss },
    })
}

pub fn query(item: Value) -> Value {
    let mut schema = list(item);
    schema["properties"]["unmatched"] =
        unmatched("The query's words and the filters' values that no record has.");
    schema
}

pub fn add_skipped(schema: &mut Value) {
    let description = "Records that have a word where the call needs an amount or a date.";
    schema["properties"]["skipped"] = described("integer", description);
}

/// After any counts, which then have them too. A duration, a date or a time is text.
pub fn add_stats(schema: &mut Value) {
    let stats = json!({
        "type": "object",
        "description": "With stats, in place of items. Over the values that there are.",
        "properties": { "count": { "type": "integer" }, "sum": {}, "mean": {}, "min": {}, "max": {} },
    });
    if let Some(count) = schema.pointer_mut("/properties/counts/items/properties") {
        count["stats"] = stats.clone();
    }
    schema["properties"]["stats"] = stats;
    schema["required"] = json!(["total", "page", "arguments"]);
}

/// For a file of counts.
pub fn counts() -> Value {
    let mut schema = list(json!({}));
    add_counts(&mut schema);
    schema
}

pub fn add_counts(schema: &mut Value) {
    let count = json!({
        "value": {},
        "count": { "type": "integer" },
        "href": described("string", "In a file: the items with this value."),
    });
    schema["properties"]["counts"] = json!({
        "type": "array",
        "description": "With count_by, in place of items. Largest first.",
        "items": { "type": "object", "properties": count },
    });
    schema["properties"]["distinct"] = described("integer", "Counted values on all pages.");
    schema["required"] = json!(["total", "page", "arguments"]);
}

/// A schema that accepts whatever either accepts.
pub fn either(a: &Value, b: &Value) -> Value {
    let is_number = |schema: &Value| schema["type"] == "integer" || schema["type"] == "number";
    if a == b {
        a.clone()
    } else if let (Some(ours), Some(theirs)) =
        (a["properties"].as_object(), b["properties"].as_object())
    {
        let properties = merged_properties(ours, theirs);
        if properties.len() > MOST_PROPERTIES {
            return json!({ "type": "object" });
        }
        let mut merged = json!({ "type": "object", "properties": properties });
        if a["required"].is_array() && a["required"] == b["required"] {
            merged["required"] = a["required"].clone();
        }
        merged
    } else if a["type"] == "array" && b["type"] == "array" {
        json!({ "type": "array", "items": either(&a["items"], &b["items"]) })
    } else if a["type"] == b["type"] && a["type"].is_string() {
        json!({ "type": a["type"] })
    } else if is_number(a) && is_number(b) {
        json!({ "type": "number" })
    } else {
        json!({})
    }
}

fn merged_properties(ours: &Map<String, Value>, theirs: &Map<String, Value>) -> Map<String, Value> {
    let mut all = ours.clone();
    for (name, schema) in theirs {
        let merged = match ours.get(name) {
            Some(own) => either(own, schema),
            None => schema.clone(),
        };
        all.insert(name.clone(), merged);
    }
    all
}
