//! OpenAPI 3.1 for what a GET can fetch.

use serde_json::{Map, Value, json};

use super::paths::{CALL_PATH, Endpoints, MANIFEST_PATH};
use crate::config::Config;
use crate::runtime::names::file_name;
use crate::runtime::spec;
use crate::tools::{Registration, Tool, ToolKind, schema};

const KEY_ESCAPES: &str = "The key in UTF-8, with `_` and two hex digits for each byte outside \
                           a-z, 0-9 and `-`. The list of keys has each one's href.";
const VALUE_ESCAPES: &str = "The value in lower case and UTF-8, with `_` and two hex digits for \
                             each byte outside a-z, 0-9 and `-`. The counts have each one's href.";

fn response(description: &str, schema: &Value) -> Value {
    json!({
        "description": description,
        "content": { "application/json": { "schema": schema } },
    })
}

fn operation(id: String, description: &str, parameters: Vec<Value>, schema: &Value) -> Value {
    json!({
        "get": {
            "operationId": id,
            "description": description,
            "parameters": parameters,
            "responses": { "200": response("The answer.", schema) },
        },
    })
}

fn path_parameter(name: &str, description: &str, schema: Value) -> Value {
    json!({
        "name": name,
        "in": "path",
        "required": true,
        "description": description,
        "schema": schema,
    })
}

pub fn document(config: &Config, tools: &[Tool], endpoints: &Endpoints) -> Value {
    let mut paths = Map::new();
    let manifest = operation(
        "toolpress-manifest".into(),
        "List this site's tools.",
        Vec::new(),
        &json!({ "type": "object" }),
    );
    paths.insert(format!("/{MANIFEST_PATH}"), manifest);
    for tool in tools {
        add_all(config, tool, &mut paths);
        add_files(tool, &mut paths);
        add_counts_and_values(tool, &mut paths);
        if endpoints.call_url.is_some() {
            paths.insert(format!("/{CALL_PATH}{}", tool.name()), call(tool));
        }
    }
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": config.title,
            "version": spec::MANIFEST_FORMAT.to_string(),
            "description": config.description.as_deref().unwrap_or("Read-only tools."),
        },
        "servers": [{ "url": config.base.as_str().trim_end_matches('/') }],
        "security": [],
        "paths": paths,
    })
}

fn add_all(config: &Config, tool: &Tool, paths: &mut Map<String, Value>) {
    if tool.all_url(&config.base).is_none() {
        return;
    }
    let name = tool.name();
    let root = format!("/agent/{}", spec::all_root(&spec::tool_root(name)));
    let summary = format!("List every record of {name} in full. A long list goes on at next_href.");
    let answer = schema::list(json!({}));
    paths.insert(
        spec::page_file(&root, 1),
        operation(format!("{name}-all"), &summary, Vec::new(), &answer),
    );
}

fn add_files(tool: &Tool, paths: &mut Map<String, Value>) {
    let name = tool.name();
    let description = tool.definition().description.trim();
    let root = format!("/agent/{}", spec::tool_root(name));
    let is_per_page = matches!(tool.registration(), Registration::EachPage(_));
    let is_lookup = tool.kind() == ToolKind::Lookup;
    let has_keys = is_per_page || is_lookup;
    let key_list = schema::list(json!({
        "type": "object",
        "properties": { "href": { "type": "string" } },
        "required": ["href"],
    }));

    let summary = if has_keys {
        format!("List the keys of {name}, each with the href of its answer.")
    } else if tool.kind() == ToolKind::Query {
        format!("List every item of {name}, without query or filters. {description}")
    } else {
        description.to_owned()
    };
    let first_answer = if has_keys { &key_list } else { tool.output() };
    paths.insert(
        format!("{root}.json"),
        operation(format!("{name}-file"), &summary, Vec::new(), first_answer),
    );
    if is_per_page || tool.kind() != ToolKind::Value {
        let schema = json!({ "type": "integer", "minimum": 2 });
        let page = path_parameter("page", "The next_page of an earlier answer.", schema);
        paths.insert(
            format!("{root}/page/{{page}}.json"),
            operation(format!("{name}-page"), &summary, vec![page], first_answer),
        );
    }
    if has_keys {
        let key = path_parameter("key", KEY_ESCAPES, json!({ "type": "string" }));
        let answer = if is_per_page && is_lookup {
            &key_list
        } else {
            tool.output()
        };
        paths.insert(
            format!("{root}/key/{{key}}.json"),
            operation(format!("{name}-key"), description, vec![key], answer),
        );
    }
}

fn add_counts_and_values(tool: &Tool, paths: &mut Map<String, Value>) {
    let name = tool.name();
    let root = format!("/agent/{}", spec::tool_root(name));
    for field in tool.counted_fields() {
        let id = format!("{name}-counts-{}", file_name(field));
        let summary = format!("Count the items of {name} by {field}, largest first.");
        paths.insert(
            spec::page_file(&spec::counts_root(&root, field), 1),
            operation(id, &summary, Vec::new(), &schema::counts()),
        );
    }
    for (filter, keys) in &tool.definition().filters {
        if !keys.is_static {
            continue;
        }
        let value = path_parameter("value", VALUE_ESCAPES, json!({ "type": "string" }));
        let id = format!("{name}-by-{filter}");
        let summary = format!("List the items of {name} with one {filter}.");
        paths.insert(
            format!("{}/{{value}}.json", spec::filter_folder(&root, filter)),
            operation(id, &summary, vec![value], tool.output()),
        );
    }
}

fn call(tool: &Tool) -> Value {
    let input = tool.input();
    let parameters = input.properties.iter().map(|(name, property)| {
        json!({
            "name": name,
            "in": "query",
            "required": input.requires(name),
            "description": property.description,
            "schema": property,
        })
    });
    let mut call = operation(
        format!("{}-call", tool.name()),
        tool.definition().description.trim(),
        parameters.collect(),
        tool.output(),
    );
    let error = json!({
        "type": "object",
        "properties": {
            "error": {
                "type": "object",
                "properties": {
                    "code": { "type": "string" },
                    "message": { "type": "string" },
                },
            },
        },
    });
    call["get"]["responses"]["default"] = response(
        "An error answer, whose message says how to correct the call.",
        &error,
    );
    call
}
