//! Front matter and URL patterns that don't do what their author meant.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use jiff::tz::TimeZone;

use super::entry::{ALIAS_KEYS, DATE_KEYS, Entry, SUMMARY_KEYS, UPDATED_KEYS, tags_node};
use crate::base::diagnostic::{Diagnostic, Problems, suggest};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::source::{Source, Span};
use crate::base::urls::folders_of;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::front_matter::{Split, split};
use crate::formats::{Kind, Node, date};

pub fn front_matter(entry: &Entry) -> Vec<Diagnostic> {
    let slip = if entry.body == 0 {
        misplaced(&entry.front.source)
    } else {
        misspelled(entry)
    };
    slip.into_iter().chain(ignored(entry)).collect()
}

/// Front matter that isn't at the very top, lacks its opening line, or whose dashes an editor has
/// curled.
fn misplaced(source: &Arc<Source>) -> Option<Diagnostic> {
    let opening = misplaced_opening(&source.text)?;
    let message = "this looks like front matter, but is published as text";
    let hint = "put it at the top of the file, between two lines of exactly three hyphens, `---`";
    let warning = Diagnostic::warning(Lint::MisplacedFrontMatter, message);
    Some(warning.at(Span::new(source, opening)).hint(hint))
}

/// The first line of what looks like front matter.
fn misplaced_opening(text: &str) -> Option<Range<usize>> {
    const LINES_SEARCHED: usize = 6;
    let trimmed = text.trim_start();
    let first_line = trimmed.lines().next()?;
    if starts_with_key(first_line) {
        let start = text.len() - trimmed.len();
        return Some(start..start + first_line.len());
    }
    let mut start = 0;
    for line in text.split_inclusive('\n').take(LINES_SEARCHED) {
        if line.starts_with("```") || line.starts_with("~~~") {
            return None;
        }
        let end = start + line.len();
        if is_fence(line) {
            let mut block = text[end..]
                .lines()
                .take_while(|line| !line.trim().is_empty());
            return block.any(starts_with_key).then_some(start..end);
        }
        start = end;
    }
    None
}

fn is_fence(line: &str) -> bool {
    matches!(
        line.trim(),
        "---" | "----" | "+++" | "—" | "–" | "—-" | "–-"
    )
}

fn starts_with_key(line: &str) -> bool {
    ["title", "date", "draft", "layout", "agent_tools"]
        .iter()
        .filter_map(|key| line.strip_prefix(key))
        .any(|rest| rest.trim_start().starts_with([':', '=']))
}

/// Unknown keys are the author's own, so a slip in one that hides a page would otherwise have no
/// symptom.
fn misspelled(entry: &Entry) -> Option<Diagnostic> {
    for (key, value) in entry.front.root.entries() {
        if let Kind::Bool(truth) = value.kind
            && let Some(name) = key.text()
            && let Some(meant) = meant_to_hide(entry, name, truth)
        {
            let message = format!("`{name}: {truth}` doesn't hide this page");
            let warning = Diagnostic::warning(Lint::MisspelledKey, message)
                .at(entry.front.span(key))
                .hint(format!("did you mean `{meant}`?"));
            return Some(warning);
        }
    }
    None
}

/// The line that would hide the page, if `name: truth` looks like an attempt at it.
fn meant_to_hide(entry: &Entry, name: &str, truth: bool) -> Option<String> {
    const HIDING: [(&str, bool); 3] = [("draft", true), ("agents", false), ("published", false)];
    if name == "publish" && !truth {
        return Some("published: false".to_owned());
    }
    if name == "noindex" && truth && !entry.hides_from_agents() {
        return Some("robots: noindex".to_owned());
    }
    let is_near = |known: &str| {
        name.len() <= known.len() + 1
            && strsim::damerau_levenshtein(name, known) == 1
            && entry.front.root.entry(known).is_none()
    };
    HIDING
        .into_iter()
        .find(|&(known, hides)| hides == truth && is_near(known))
        .map(|(known, _)| format!("{known}: {truth}"))
}

/// Values that can't be read, under keys that some sites use for data of their own, so they are no
/// errors.
fn ignored(entry: &Entry) -> Vec<Diagnostic> {
    const TEXT_HINT: &str = "put it in quotes if it has a colon, or starts with `[`, `{` or `- `";
    let root = &entry.front.root;
    let with_value = |key: &'static str| Some((key, root.get(key)?));
    let warning = |key: &str, node: &Node, wanted: &str| {
        let message = format!(
            "{} in `{key}` isn't {wanted}, so it is ignored",
            node.shown()
        );
        Diagnostic::warning(Lint::IgnoredValue, message).at(entry.front.span(node))
    };
    let mut warnings = Vec::new();

    let text_keys = SUMMARY_KEYS.into_iter().chain(["slug", "lang", "template"]);
    for (key, node) in text_keys.filter_map(with_value) {
        if has_parts(node) {
            warnings.push(warning(key, node, "text").hint(TEXT_HINT));
        }
    }

    let aliases = ALIAS_KEYS.into_iter().filter_map(with_value);
    let tags = tags_node(root).map(|node| ("tags", node));
    for (key, list) in aliases.chain(tags) {
        for item in list.items() {
            if has_parts(item) {
                warnings.push(warning(key, item, "text").hint(TEXT_HINT));
            }
        }
    }

    let date_keys = DATE_KEYS.into_iter().chain(UPDATED_KEYS);
    for (key, node) in date_keys.filter_map(with_value) {
        if node.text().is_some_and(is_failed_date) {
            warnings.push(warning(key, node, "a date").hint(date::HINT));
        }
    }
    warnings
}

/// Templates for new posts leave `[]` and `{}` behind, and those lose nothing.
fn has_parts(node: &Node) -> bool {
    matches!(&node.kind, Kind::List(items) if !items.is_empty()) || !node.entries().is_empty()
}

fn is_failed_date(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && date::parse(text, &TimeZone::UTC).is_none()
}

/// Other generators make pages of more formats than Markdown.
pub fn in_copied_file(file: &File) -> Option<Diagnostic> {
    const PAGE_FORMATS: [&str; 7] = ["html", "htm", "mdx", "njk", "liquid", "adoc", "textile"];
    let (_, extension) = file.split_extension();
    if !PAGE_FORMATS.contains(&extension) {
        return None;
    }
    let source = read_source(&file.path, &file.name).ok()?;
    if !matches!(split(&source.text), Split::Found { .. }) {
        return None;
    }
    let message = "only Markdown files are pages, so this one is published as it is, \
                   front matter included";
    let warning = Diagnostic::warning(Lint::MisplacedFrontMatter, message)
        .at(Span::new(&source, 0..3))
        .hint("rename it to end in .md, which may hold HTML too, or move it out of content/");
    Some(warning)
}

/// A pattern for a folder that doesn't exist leaves a moved blog without its old URLs. `entries`
/// include drafts.
pub fn unused_permalinks(config: &Config, entries: &[Arc<Entry>], problems: &Problems) {
    let document = config.document();
    let Some(patterns) = document.root.get("permalinks") else {
        return;
    };
    let folders: BTreeSet<&str> = entries
        .iter()
        .flat_map(|entry| folders_of(&entry.relative))
        .collect();
    for (key, _) in patterns.entries() {
        let folder = key.text().unwrap_or_default().trim_matches('/');
        if !folder.is_empty() && !folders.contains(folder) {
            let warning = Diagnostic::warning(
                Lint::UnusedPermalink,
                format!("no page is in content/{folder}, so its pattern applies to none"),
            );
            let hint = suggest(
                folder.trim_start_matches("content/"),
                folders.iter().copied().chain(["/"]),
            );
            problems.push(warning.at(document.span(key)).hint(hint));
        }
    }
}
