//! Answers a tool call from a site's files, for `call`, `mcp`, `serve` and the build's own
//! examples.
//!
//! `src/js/runtime/` does the same in pages and edge functions. The two must give equal answers,
//! error messages included: change them together, and the differential test will tell.

pub mod arguments;
pub mod client;
mod clock;
mod demands;
pub mod files;
mod filter;
mod format_1;
mod hits;
pub mod http;
mod index_files;
mod lookup;
pub mod names;
pub mod paging;
mod query;
mod search;
mod sections;
pub mod spec;
mod stats;
pub mod target;
mod terms;
mod unmatched;
mod upgrade;
mod weekly;

use indexmap::IndexMap;
use serde_json::Value;

use self::arguments::{Arguments, quoted};
use self::files::{Failure, Files, load, load_if_present};
use self::names::is_tool_name;
use self::spec::Spec;
use crate::base::json::{elements, plain};
use crate::records::time;

pub const MANIFEST: &str = "tools.json";

/// A failure is an error answer.
pub fn answer(files: &dyn Files, name: &str, input: &Value) -> Value {
    try_answer(files, name, input).unwrap_or_else(|failure| failure.to_json())
}

fn try_answer(files: &dyn Files, name: &str, input: &Value) -> Result<Value, Failure> {
    let spec = load_spec(files, name)?;
    let given = arguments::given(input, &spec.input)?;
    answer_by_spec(files, &spec::tool_root(name), &spec, given)
}

/// The root of the files of the key that a tool takes `given` for.
pub fn find_key(files: &dyn Files, name: &str, given: &str) -> Option<String> {
    let keys = load_spec(files, name).ok()?.keys?;
    let (root, _) = lookup::look_up(files, &spec::tool_root(name), &keys, given).ok()?;
    Some(root)
}

/// The arguments in a URL's query. A name that is repeated gives a list.
pub fn query_arguments(query: &str) -> Value {
    let mut all = IndexMap::<_, Vec<Value>>::new();
    for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
        all.entry(name).or_default().push(value.into());
    }
    let one_or_list = |mut values: Vec<Value>| match values.len() {
        1 => values.remove(0),
        _ => values.into(),
    };
    let pairs = all.into_iter();
    (pairs.map(|(name, values)| (name, one_or_list(values)))).collect()
}

/// Whether an example's answer is a list with nothing in it. One that goes by the clock may be
/// so on some days.
pub fn finds_nothing(arguments: &Value, answer: &Value) -> bool {
    let values = arguments.as_object().into_iter().flatten();
    let mut texts = (values.flat_map(|(_, value)| elements(value))).filter_map(Value::as_str);
    let is_empty = |key| answer[key].as_array().is_some_and(Vec::is_empty);
    answer["arguments"].is_object()
        && (is_empty("items") || is_empty("counts") || answer["stats"]["count"] == 0)
        && !texts.any(time::is_relative)
}

/// The code of an error answer.
pub fn error_code(answer: &Value) -> Option<&str> {
    answer.get("error")?.get("code")?.as_str()
}

/// The manifest's entry for each tool.
pub fn tools(files: &dyn Files) -> Result<Vec<Value>, Failure> {
    let mut manifest: Value = load(files, MANIFEST)?;
    if manifest["format"].as_u64() > Some(spec::MANIFEST_FORMAT) {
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
        && let Some(spec) = read_spec(files, &path)?
    {
        return Ok(spec);
    }
    // The manifest tells a wrong name from a lost file, and from a site that is too new.
    let names: Vec<String> = tools(files)?
        .iter()
        .map(|tool| plain(&tool["name"]))
        .collect();
    if names.iter().any(|known| known == name) {
        return Err(Failure::unavailable(&path));
    }
    let suggestion = lookup::suggestion(name, &names);
    Err(Failure::not_found(format!(
        "The site has no tool {}.{suggestion}",
        quoted(name)
    )))
}

/// `None` if it is absent or malformed.
fn read_spec(files: &dyn Files, path: &str) -> Result<Option<Spec>, Failure> {
    let Some(json) = load_if_present::<Value>(files, path)? else {
        return Ok(None);
    };
    if json["format"].as_u64() > Some(spec::FORMAT) {
        return Err(Failure::too_new());
    }
    Ok(serde_json::from_value(upgrade::spec(json)).ok())
}

fn answer_by_spec(
    files: &dyn Files,
    root: &str,
    spec: &Spec,
    mut given: Arguments,
) -> Result<Value, Failure> {
    if let Some(page) = &spec.only_page
        && given.get("page_id").is_some_and(|id| id == page)
    {
        given.shift_remove("page_id");
    }
    if let Some(list) = &spec.list {
        return query::answer_list(files, root, list, arguments::check(&given, spec)?);
    }
    let Some(keys) = &spec.keys else {
        arguments::check(&given, spec)?;
        return load(files, &spec::page_file(root, 1));
    };
    let look_up = |checked: &Arguments| match checked.get(&keys.name) {
        Some(key) => lookup::look_up(files, root, keys, &plain(key)),
        None => Err(Failure::unavailable(&spec::spec_file(root))),
    };

    if keys.nested {
        // The other arguments are for the tool that the key leads to.
        let key: Arguments = given.shift_remove_entry(&keys.name).into_iter().collect();
        let (key_root, _) = look_up(&arguments::check(&key, spec)?)?;
        let path = spec::spec_file(&key_root);
        let inner = read_spec(files, &path)?.ok_or_else(|| Failure::unavailable(&path))?;
        return answer_by_spec(files, &key_root, &inner, given);
    }

    let checked = arguments::check(&given, spec)?;
    let (key_root, first_part) = look_up(&checked)?;
    let part = checked.get("part").and_then(Value::as_u64).unwrap_or(1);
    if keys.name == "part" {
        return Ok(first_part);
    }
    let page = sections::PageParts {
        files,
        spec,
        key_root,
        first_part,
    };
    page.answer(root, &plain(&checked[&keys.name]), part)
}
