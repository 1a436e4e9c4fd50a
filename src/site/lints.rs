//! Front matter and URL patterns that don't do what their author meant.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::entry::{
    ALIAS_KEYS, DATE_KEYS, Entry, SUMMARY_KEYS, SourceName, TOOLS_KEY, UPDATED_KEYS,
    has_other_page_format, terms_node,
};
use crate::base::diagnostic::{Diagnostic, Problems, suggest};
use crate::base::languages::own_name;
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::base::urls::folders_of;
use crate::base::walk::File;
use crate::config::{Config, TAGS};
use crate::formats::data::Data;
use crate::formats::{Kind, Node, date};

pub fn front_matter(entry: &Entry) -> Vec<Diagnostic> {
    let mut warnings = ignored(entry);
    if entry.body == 0 {
        warnings.extend(misplaced(&entry.front.source));
    }
    warnings
}

/// Front matter that isn't at the very top, lacks its opening line, or whose dashes an editor has
/// curled.
fn misplaced(source: &Arc<Source>) -> Option<Diagnostic> {
    let block = misplaced_block(&source.text)?;
    let message = "this looks like front matter, but is published as text";
    let hint = "put it at the top of the file, between two lines of exactly three hyphens, `---`";
    let warning = Diagnostic::warning(Lint::MisplacedFrontMatter, message);
    Some(warning.at(Span::new(source, block)).hint(hint))
}

/// What looks like front matter near the start of a page's text.
pub fn misplaced_block(text: &str) -> Option<Range<usize>> {
    const LINES_SEARCHED: usize = 6;
    let mut rest = text.trim_start();
    while let Some((_, after)) = rest
        .strip_prefix("<!--")
        .and_then(|comment| comment.split_once("-->"))
    {
        rest = after.trim_start();
    }
    // A block ends at a fence, or else at an empty line.
    let block = |start: usize| {
        let lines = || text[start..].split_inclusive('\n');
        let fence = lines().skip(1).take(100).position(is_fence);
        let end = fence.or_else(|| lines().skip(1).position(|line| line.trim().is_empty()));
        let line_count = end.map_or(usize::MAX, |end| end + 1);
        let length: usize = lines().take(line_count).map(str::len).sum();
        start..start + length
    };
    let mut start = text.len() - rest.len();
    if starts_with_key(rest.trim_start_matches(['{', ':', '"', '\n', ' ']))
        || rest.starts_with("#+")
    {
        return Some(block(start));
    }
    for line in rest.split_inclusive('\n').take(LINES_SEARCHED) {
        if line.starts_with("```") || line.starts_with("~~~") {
            return None;
        }
        if is_fence(line) {
            let mut inner = text[start + line.len()..]
                .lines()
                .take_while(|line| !line.trim().is_empty());
            return inner
                .any(|line| starts_with_key(line.trim_start_matches(['-', ' '])))
                .then(|| block(start));
        }
        start += line.len();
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
    [
        "title",
        "date",
        "draft",
        "published",
        "agents",
        "robots",
        "layout",
        "private",
        "agent_tools",
    ]
    .iter()
    .filter_map(|key| line.strip_prefix(key))
    .any(|rest| rest.trim_start_matches([' ', '"']).starts_with([':', '=']))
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
    let tags = terms_node(root, TAGS).map(|node| ("tags", node));
    for (key, list) in aliases.chain(tags) {
        for item in list.items() {
            if has_parts(item) {
                warnings.push(warning(key, item, "text").hint(TEXT_HINT));
            }
        }
    }

    // In a page of our own, such a `date` is an error before this.
    let date_keys = UPDATED_KEYS.into_iter().chain(["date"]).chain(DATE_KEYS);
    for (key, node) in date_keys.filter_map(with_value) {
        if node.text().is_some_and(date::is_failed) {
            warnings.push(warning(key, node, "a date").hint(date::HINT));
        }
    }
    warnings
}

/// Templates for new posts leave `[]` and `{}` behind, and those lose nothing.
fn has_parts(node: &Node) -> bool {
    matches!(&node.kind, Kind::List(items) if !items.is_empty()) || !node.entries().is_empty()
}

/// Other generators make pages of more formats than Markdown. `start` is the file's front matter.
pub fn in_copied_file(file: &File, start: &Arc<Source>) -> Option<Diagnostic> {
    if !has_other_page_format(file) {
        return None;
    }
    let message = "only Markdown files are pages, so this one is published as it is, \
                   front matter included";
    let warning = Diagnostic::warning(Lint::MisplacedFrontMatter, message)
        .at(Span::new(start, 0..3))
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
        .flat_map(|entry| folders_of(&entry.neutral))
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

/// A name like `a.it.md`, unless its page says what it is.
pub fn unlisted_language(entry: &Entry) -> Option<Diagnostic> {
    let code = SourceName::of(&entry.neutral).language?;
    if own_name(code).is_none() || entry.record.is_some() || entry.lang().is_some() {
        return None;
    }
    let message =
        format!("this looks like a translation, but `{code}` isn't among the site's `languages`");
    let hint =
        format!("add `languages: {{{code}: {{}}}}` to toolpress.yaml, or state this page's `lang`");
    let warning = Diagnostic::warning(Lint::UnlistedLanguage, message);
    Some(warning.at(Span::new(&entry.front.source, 0..0)).hint(hint))
}

/// For a site without page sources. One that declares tools may be all data.
pub fn no_pages(config: &Config, data: &Data) -> Option<Diagnostic> {
    let declares_tools = data.paths().any(|path| path.contains(TOOLS_KEY));
    if declares_tools && !config.root().path.join("_posts").exists() {
        return None;
    }
    let hint =
        "put Markdown files in content/; `toolpress import` moves a site from Hugo, Jekyll or Zola";
    Some(Diagnostic::warning(Lint::NoPages, "the site has no pages").hint(hint))
}
