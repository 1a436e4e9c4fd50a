//! What an import ends with: what needs a person, and tools that its data could give.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::text::shell_quote;
use crate::base::urls;
use crate::generators::old_site::OldSite;
use crate::generators::values;
use crate::report::say;

const NAMES_SHOWN: usize = 4;
const TOOLS_SHOWN: usize = 5;

/// `warnings` are those of a build of the new site, in the folder `new`.
pub fn print(site: &OldSite, new: &Path, warnings: &[Diagnostic]) {
    let new_name = shell_quote(&new.to_string_lossy());
    let mut lines = Vec::new();
    for (chore, names) in &site.chores {
        let more = names.len().saturating_sub(NAMES_SHOWN);
        let more = if more > 0 {
            format!(" and {more} more")
        } else {
            String::new()
        };
        lines.push(format!(
            "{chore}: {}{more}.",
            names[..names.len().min(NAMES_SHOWN)].join(", ")
        ));
    }
    let held_back = site.pages.iter().filter(|page| page.is_held_back).count();
    if held_back > 0 {
        lines.push(format!(
            "`toolpress check {new_name}` lists {} held back, each with the reason.",
            counted(held_back, "page")
        ));
    }
    let mut counts = BTreeMap::new();
    for lint in warnings.iter().filter_map(|warning| warning.lint) {
        *counts.entry(lint.name()).or_insert(0) += 1;
    }
    if !counts.is_empty() {
        let counts =
            Vec::from_iter(counts.iter().map(|(name, count)| format!("{count} {name}"))).join(", ");
        lines.push(format!(
            "`toolpress check {new_name}` explains {}: {counts}.",
            counted(warnings.len(), "warning")
        ));
    }
    lines.push(format!(
        "Compare with the old site's URLs: toolpress check {new_name} --urls OLD_OUTPUT_OR_URL"
    ));
    say("\nWhat needs a person:");
    for line in lines {
        say(format_args!("- {line}"));
    }

    let tools: Vec<Value> = site
        .files
        .keys()
        .filter_map(|name| tool_for(new, name))
        .take(TOOLS_SHOWN)
        .collect();
    if !tools.is_empty() {
        say(
            "\nAgents get no data yet. To publish some, check the fields and put these in data/agent_tools.yaml:",
        );
        for tool in tools {
            say(format_args!("- {tool}"));
        }
    }
}

/// A definition for a data file that is a list of records, or has one under its only key.
fn tool_for(new: &Path, name: &str) -> Option<Value> {
    let (path, _) = urls::split_extension(name);
    let stem = urls::last_segment(path);
    if !name.starts_with("data/")
        || ["navigation", "menu", "nav", "agent_tools"].contains(&stem)
        || name.contains("comments/")
    {
        return None;
    }
    let mut from = path.to_owned();
    let mut records = &values::read(new, name)?.ok()?;
    if let Some((key, inner)) = records
        .as_object()
        .filter(|mapping| mapping.len() == 1)
        .and_then(|mapping| mapping.iter().next())
    {
        from = format!("{from}#/{key}");
        records = inner;
    }
    let first = records.as_array()?.first()?.as_object()?;
    let texts = first
        .iter()
        .filter(|(_, value)| value.as_str().is_some_and(|text| !text.contains("://")))
        .map(|(key, _)| key);
    let words = stem
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        .to_lowercase();
    let mut tool = json!({
        "name": format!("find_{words}"),
        "description": format!("Find this site's {} by keyword, or list them all.", words.replace('_', " ")),
        "from": from,
        "fields": Vec::from_iter(first.keys()),
    });
    let searched = Vec::from_iter(texts);
    if !searched.is_empty() {
        tool["search"] = json!(searched);
    }
    Some(tool)
}
