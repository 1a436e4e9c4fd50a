//! OpenAPI 3.1 for what a GET can fetch.

use serde_json::{Map, Value, json};

use super::paths::{CALL_PATH, Endpoints, MANIFEST_PATH};
use crate::config::Config;
use crate::tools::{Registration, Tool, ToolKind, schema};

const KEY_ESCAPES: &str = "The key in UTF-8, with `_` and two hex digits for each byte outside a-z, 0-9 and `-`. The list of keys has each one's href.";

fn response(description: &str, schema: &Value) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schema } } })
}

fn operation(id: String, summary: &str, parameters: Vec<Value>, schema: &Value) -> Value {
    json!({ "get": { "operationId": id, "description": summary, "parameters": parameters, "responses": { "200": response("The answer.", schema) } } })
}

fn in_path(name: &str, description: &str, schema: Value) -> Vec<Value> {
    vec![
        json!({ "name": name, "in": "path", "required": true, "description": description, "schema": schema }),
    ]
}

pub fn document(config: &Config, tools: &[Tool], endpoints: &Endpoints) -> Value {
    let mut paths = Map::new();
    paths.insert(
        format!("/{MANIFEST_PATH}"),
        operation(
            "toolpress-manifest".into(),
            "List this site's tools.",
            Vec::new(),
            &json!({ "type": "object" }),
        ),
    );
    for tool in tools {
        add_files(tool, &mut paths);
        if endpoints.call_url.is_some() {
            paths.insert(format!("/{CALL_PATH}{}", tool.name()), call(tool));
        }
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": config.title, "version": crate::runtime::spec::FORMAT.to_string(), "description": config.description.as_deref().unwrap_or("Read-only tools.") },
        "servers": [{ "url": config.base.as_str().trim_end_matches('/') }],
        "security": [],
        "paths": paths,
    })
}

fn add_files(tool: &Tool, paths: &mut Map<String, Value>) {
    let (name, description) = (tool.name(), tool.definition().description.trim());
    let (root, is_per_page) = (
        format!("/agent/tools/{name}"),
        matches!(tool.registration(), Registration::EachPage(_)),
    );
    let keys = schema::list(
        json!({ "type": "object", "properties": { "href": { "type": "string" } }, "required": ["href"] }),
    );
    let (summary, first) = match tool.kind() {
        kind if is_per_page || kind == ToolKind::Lookup => (
            format!("List the keys of {name}, each with the href of its answer."),
            &keys,
        ),
        ToolKind::Query => (
            format!("List every item of {name}, without query or filters. {description}"),
            tool.output(),
        ),
        _ => (description.to_owned(), tool.output()),
    };
    paths.insert(
        format!("{root}.json"),
        operation(format!("{name}-file"), &summary, Vec::new(), first),
    );
    if is_per_page || tool.kind() != ToolKind::Value {
        let page = in_path(
            "page",
            "The next_page of an earlier answer.",
            json!({ "type": "integer", "minimum": 2 }),
        );
        paths.insert(
            format!("{root}/page/{{page}}.json"),
            operation(format!("{name}-page"), &summary, page, first),
        );
    }
    if is_per_page || tool.kind() == ToolKind::Lookup {
        let answer = if is_per_page && tool.kind() == ToolKind::Lookup {
            &keys
        } else {
            tool.output()
        };
        paths.insert(
            format!("{root}/key/{{key}}.json"),
            operation(
                format!("{name}-key"),
                description,
                in_path("key", KEY_ESCAPES, json!({ "type": "string" })),
                answer,
            ),
        );
    }
}

fn call(tool: &Tool) -> Value {
    let input = tool.input();
    let parameter = |(name, property): (&String, &crate::runtime::spec::Property)| json!({ "name": name, "in": "query", "required": input.requires(name), "description": property.description, "schema": property });
    let mut call = operation(
        format!("{}-call", tool.name()),
        tool.definition().description.trim(),
        input.properties.iter().map(parameter).collect(),
        tool.output(),
    );
    let text = json!({ "type": "string" });
    let error = json!({ "type": "object", "properties": { "error": { "type": "object", "properties": { "code": text, "message": text } } } });
    call["get"]["responses"]["default"] = response(
        "An error answer, whose message says how to correct the call.",
        &error,
    );
    call
}
