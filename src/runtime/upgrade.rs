//! Reads the specs that earlier releases published. Only `call`, `mcp` and the library meet them:
//! a published site's pages and worker have a runtime of their own.

use serde_json::Value;

use crate::base::likeness::one_kana;
use crate::search::matches::Lookup;

/// The spec in today's format.
pub fn spec(mut spec: Value) -> Value {
    if spec["format"].as_u64() >= Some(3) {
        return spec;
    }
    // `sort`, `limit` and `count_by` stood apart from the other arguments.
    if let Some(Value::Object(added)) = spec.get_mut("added").map(Value::take)
        && let Some(Value::Object(arguments)) = spec.pointer_mut("/input/properties")
    {
        arguments.extend(added);
    }
    if let Some(Value::Object(index)) = spec.pointer_mut("/list/index") {
        index.insert("has_katakana".into(), true.into());
    }
    if let Some(Value::Array(filters)) = spec.pointer_mut("/list/index/filters") {
        for filter in filters.iter_mut().filter_map(Value::as_object_mut) {
            let has_dates = filter.get("dates") == Some(&Value::Bool(true));
            filter
                .entry("type")
                .or_insert(if has_dates { "date" } else { "text" }.into());
        }
    }
    spec
}

/// Spells what an index with `has_katakana` gave as today's does, so that excerpts find it.
pub fn fold_kana(terms: &mut [Lookup]) {
    for found in terms.iter_mut().flat_map(|term| &mut term.matches) {
        found.form = one_kana(&found.form);
        for form in &mut found.family.forms {
            form.text = one_kana(&form.text);
        }
    }
}
