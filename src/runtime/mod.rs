//! Answers a tool call from a site's files, for `call`, `mcp`, `serve` and the build's own examples.
//!
//! `src/js/runtime/` does the same in pages and edge functions. The two must give equal answers, error
//! messages included: change them together, and the differential test will tell.

pub mod arguments;
pub mod client;
pub mod files;
mod lookup;
pub mod names;
mod query;

pub mod spec;
pub mod target;

use serde_json::Value;

use self::arguments::{Arguments, quoted};
use self::files::{Failure, Files, load, load_if_present};
use self::names::is_tool_name;
use self::spec::Spec;
use crate::base::json::plain;

pub const MANIFEST: &str = "tools.json";

/// A failure is an error answer.
pub fn answer(files: &dyn Files, name: &str, input: &Value) -> Value {
    let answer = load_spec(files, name).and_then(|spec| {
        by_spec(
            files,
            &spec::tool_root(name),
            &spec,
            arguments::given(input, &spec.input)?,
        )
    });
    answer.unwrap_or_else(|failure| failure.to_json())
}

/// The code of an error answer.
pub fn error_code(answer: &Value) -> Option<&str> {
    answer.get("error")?.get("code")?.as_str()
}

/// The manifest's entry for each tool.
pub fn tools(files: &dyn Files) -> Result<Vec<Value>, Failure> {
    let mut manifest: Value = load(files, MANIFEST)?;
    if manifest["format"].as_u64() > Some(spec::FORMAT) {
        return Err(Failure::too_new());
    }
    match manifest.get_mut("tools").map(Value::take) {
        Some(Value::Array(tools)) => Ok(tools),
        _ => Err(Failure::unavailable(MANIFEST)),
    }
}

fn load_spec(files: &dyn Files, name: &str) -> Result<Spec, Failure> {
    let path = spec::spec_file(&spec::tool_root(name));
    if is_tool_name(name)
        && let Some(spec) = load_if_present::<Value>(files, &path)?
    {
        let is_too_new = spec["format"].as_u64() > Some(spec::FORMAT);
        return if is_too_new {
            Err(Failure::too_new())
        } else {
            serde_json::from_value(spec).map_err(|_| Failure::unavailable(&path))
        };
    }
    let names: Vec<String> = tools(files)?
        .iter()
        .map(|tool| plain(&tool["name"]))
        .collect();
    Err(match names.iter().any(|known| known == name) {
        true => Failure::unavailable(&path),
        false => Failure::not_found(format!(
            "The site has no tool {}.{}",
            quoted(name),
            lookup::suggestion(name, &names)
        )),
    })
}

fn by_spec(
    files: &dyn Files,
    root: &str,
    spec: &Spec,
    mut given: Arguments,
) -> Result<Value, Failure> {
    if spec.only_page.is_some()
        && given.get("page_id").and_then(Value::as_str) == spec.only_page.as_deref()
    {
        given.shift_remove("page_id");
    }
    let own = match spec.keys.as_ref().filter(|keys| keys.nested) {
        Some(keys) => given.shift_remove_entry(&keys.name).into_iter().collect(),
        None => std::mem::take(&mut given),
    };
    let checked = arguments::check(
        &own,
        &spec.input,
        spec.keys.as_ref().map(|keys| keys.name.as_str()),
    )?;
    if let Some(list) = &spec.list {
        return query::answer_list(files, root, list, checked);
    }
    let Some(keys) = &spec.keys else {
        return load(files, &spec::page_file(root, 1));
    };

    let key = checked
        .get(&keys.name)
        .ok_or_else(|| Failure::unavailable(&spec::spec_file(root)))?;
    let (root, answer) = lookup::look_up(files, root, keys, &plain(key))?;
    if keys.nested {
        return by_spec(files, &root, &load(files, &spec::spec_file(&root))?, given);
    }
    let parts = answer["parts"].as_u64().unwrap_or(1);
    match checked
        .get("part")
        .and_then(Value::as_u64)
        .filter(|_| keys.name != "part")
    {
        None | Some(1) => Ok(answer),
        Some(part) if part <= parts => load(files, &spec::part_file(&root, part)),
        Some(_) => Err(arguments::invalid(
            &format!("Argument \"part\" must be at most {parts} for this page."),
            &spec.input,
        )),
    }
}
