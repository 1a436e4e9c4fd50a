//! Front matter and URL patterns that don't do what their author meant.

use std::collections::BTreeSet;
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

/// Front matter that isn't at the very top, lacks its opening line, or whose dashes an editor has curled.
fn misplaced(source: &Arc<Source>) -> Option<Diagnostic> {
    let text = source.text.as_str();
    let is_fence = |line: &str| {
        matches!(
            line.trim(),
            "---" | "----" | "+++" | "—" | "–" | "—-" | "–-"
        )
    };
    let is_key = |line: &str| {
        ["title", "date", "draft", "layout", "agent_tools"]
            .iter()
            .any(|key| {
                line.strip_prefix(key)
                    .is_some_and(|rest| rest.trim_start().starts_with([':', '=']))
            })
    };
    let offset = |line: &str| line.as_ptr() as usize - text.as_ptr() as usize;
    let opens_keys = |line: &&str| {
        let mut next = text[offset(line) + line.len()..]
            .lines()
            .take_while(|line| !line.trim().is_empty());
        is_fence(line) && next.any(is_key)
    };
    let mut lines = text.split_inclusive('\n').take(6);
    let opening = text
        .trim_start()
        .lines()
        .next()
        .filter(|line| is_key(line))
        .or_else(|| {
            lines
                .find(|line| is_fence(line) || line.starts_with("```") || line.starts_with("~~~"))
                .filter(opens_keys)
        })?;
    let warning = Diagnostic::warning(
        Lint::MisplacedFrontMatter,
        "this looks like front matter, but is published as text",
    );
    Some(
        warning
            .at(Span::new(
                source,
                offset(opening)..offset(opening) + opening.len(),
            ))
            .hint(
                "put it at the top of the file, between two lines of exactly three hyphens, `---`",
            ),
    )
}

/// Unknown keys are the author's own, so a slip in one that hides a page would otherwise have no symptom.
fn misspelled(entry: &Entry) -> Option<Diagnostic> {
    const HIDING: [(&str, bool); 3] = [("draft", true), ("agents", false), ("published", false)];
    entry.front.root.entries().iter().find_map(|(key, value)| {
        let (Kind::Bool(truth), Some(name)) = (&value.kind, key.text()) else {
            return None;
        };
        let is_near = |own: &str| {
            name.len() <= own.len() + 1
                && strsim::damerau_levenshtein(name, own) == 1
                && entry.front.root.entry(own).is_none()
        };
        let meant = match (name, truth) {
            ("publish", false) => "published: false".to_owned(),
            ("noindex", true) if entry.is_for_agents && !entry.is_noindex => {
                "robots: noindex".to_owned()
            }
            _ => HIDING
                .iter()
                .find(|(own, hides)| hides == truth && is_near(own))
                .map(|(own, _)| format!("{own}: {truth}"))?,
        };
        let warning = Diagnostic::warning(
            Lint::MisspelledKey,
            format!("`{name}: {truth}` doesn't hide this page"),
        );
        Some(
            warning
                .at(entry.front.span(key))
                .hint(format!("did you mean `{meant}`?")),
        )
    })
}

/// Values that can't be read, under keys that some sites use for data of their own, so they are no errors.
fn ignored(entry: &Entry) -> impl Iterator<Item = Diagnostic> {
    let root = &entry.front.root;
    let value = |key: &'static str| Some((key, root.get(key)?));
    let warn = |key: &str, node: &Node, wanted: &str| {
        let message = format!(
            "{} in `{key}` isn't {wanted}, so it is ignored",
            node.shown()
        );
        Diagnostic::warning(Lint::IgnoredValue, message).at(entry.front.span(node))
    };
    let lists = ALIAS_KEYS
        .into_iter()
        .filter_map(value)
        .chain(tags_node(root).map(|node| ("tags", node)));
    let items = lists.flat_map(|(key, node)| node.items().iter().map(move |item| (key, item)));
    let texts = SUMMARY_KEYS
        .into_iter()
        .chain(["slug", "lang", "template"])
        .filter_map(value)
        .chain(items);
    // Templates for new posts leave `[]` and `{}` behind, and those lose nothing.
    let has_parts = |node: &Node| {
        matches!(&node.kind, Kind::List(items) if !items.is_empty()) || !node.entries().is_empty()
    };
    let not_texts = texts
        .filter(move |(_, node)| has_parts(node))
        .map(move |(key, node)| {
            warn(key, node, "text")
                .hint("put it in quotes if it has a colon, or starts with `[`, `{` or `- `")
        });
    let is_failed_date = |text: &str| {
        text.contains(|c: char| c.is_ascii_digit()) && date::parse(text, &TimeZone::UTC).is_none()
    };
    let dates = DATE_KEYS.into_iter().chain(UPDATED_KEYS).filter_map(value);
    let not_dates = dates.filter(move |(_, node)| node.text().is_some_and(is_failed_date));
    not_texts.chain(not_dates.map(move |(key, node)| warn(key, node, "a date").hint(date::HINT)))
}

/// Other generators make pages of more formats than Markdown.
pub fn in_copied_file(file: &File) -> Option<Diagnostic> {
    const PAGE_FORMATS: [&str; 7] = ["html", "htm", "mdx", "njk", "liquid", "adoc", "textile"];
    let is_page_format = PAGE_FORMATS.contains(&file.split_extension().1);
    let source = is_page_format
        .then(|| read_source(&file.path, &file.name))?
        .ok()?;
    matches!(split(&source.text), Split::Found { .. }).then(|| {
        let message = "only Markdown files are pages, so this one is published as it is, front matter included";
        Diagnostic::warning(Lint::MisplacedFrontMatter, message)
            .at(Span::new(&source, 0..3))
            .hint("rename it to end in .md, which may hold HTML too, or move it out of content/")
    })
}

/// A pattern for a folder that doesn't exist leaves a moved blog without its old URLs. `entries` include drafts.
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
