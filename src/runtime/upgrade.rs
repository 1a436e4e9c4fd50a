//! Reads the specs that earlier releases published. Only `call`, `mcp` and the library meet them:
//! a published site's pages and worker have a runtime of their own.

use serde_json::Value;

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
