//! What an import ends with: what needs a person, and the data that could give tools.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::add;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::text::shell_quote;
use crate::base::urls;
use crate::generators::old_site::OldSite;
use crate::report::say;

const NAMES_SHOWN: usize = 4;
const COMMANDS_SHOWN: usize = 5;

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
}

/// Prints the `add` command for some of the data files that nothing selects from.
pub fn suggest_tools(unused_data: &[String], new: &Path) {
    let mut stems = FxHashSet::default();
    let commands: Vec<String> = unused_data
        .iter()
        .filter(|name| !is_for_theme(name) && add::drafts_list(Path::new(name), new))
        // `add` names a definition after its file, and replaces none.
        .filter(|name| stems.insert(stem(name)))
        .take(COMMANDS_SHOWN)
        .map(|name| add::command(name, new))
        .collect();
    if !commands.is_empty() {
        say("\nNo tool reads these data files. To draft one for agents, run:");
        for command in commands {
            say(format_args!("  {command}"));
        }
    }
}

fn is_for_theme(name: &str) -> bool {
    ["navigation", "menu", "nav"].contains(&stem(name)) || name.contains("comments/")
}

fn stem(name: &str) -> &str {
    urls::last_segment(urls::split_extension(name).0)
}
