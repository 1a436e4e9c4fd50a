//! The front matter that the `defaults` of Jekyll's config give to files.

use std::sync::Arc;

use globset::GlobMatcher;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::config::JekyllConfig;
use crate::base::diagnostic::Problems;
use crate::base::urls::path_and_folders;
use crate::config::Config;
use crate::formats::Node;
use crate::generators::values::merge;
use crate::site::entry::Entry;
use crate::site::hiding::cascade::{Inherited, glob};
use crate::site::hiding::statements::StatementReader;

struct Rule<'a> {
    path: String,
    pattern: Option<GlobMatcher>,
    /// A pattern is looked up on disk, so it has to name the `collections_dir`.
    reaches_collections: bool,
    /// A collection, or `pages`.
    kind: Option<&'a str>,
    values: &'a Node,
}

/// From the weakest rule to the strongest.
pub struct Defaults<'a>(Vec<Rule<'a>>);

impl<'a> Defaults<'a> {
    pub fn of(config: &'a JekyllConfig) -> Self {
        let rule = |rule: &'a Node| {
            let stated = |key: &str| rule.get("scope")?.get(key)?.text();
            let path = stated("path")
                .unwrap_or_default()
                .trim_start_matches("./")
                .trim_start_matches('/');
            let below = config.below_collections(path);
            let path = below.unwrap_or(path);
            Some(Rule {
                path: if path == "." { "" } else { path }.to_owned(),
                pattern: glob(path.trim_end_matches('/')).filter(|_| path.contains('*')),
                reaches_collections: below.is_some() || !path.contains('*'),
                kind: stated("type"),
                values: rule.get("values")?,
            })
        };
        let stated = config
            .document
            .as_ref()
            .and_then(|document| document.root.get("defaults"));
        let mut rules: Vec<Rule> = stated
            .into_iter()
            .flat_map(Node::items)
            .filter_map(rule)
            .collect();
        rules.sort_by_key(|rule| (rule.path.len(), rule.kind.is_some()));
        Self(rules)
    }

    /// `kind` is the file's collection, `pages`, or empty for a static file.
    pub fn values(&self, path: &str, kind: &str) -> Value {
        let mut values = json!({});
        for rule in self
            .0
            .iter()
            .filter(|rule| rule.covers(path, kind) && !rule.values.entries().is_empty())
        {
            merge(&mut values, rule.values.to_json());
        }
        values
    }
}

impl Rule<'_> {
    /// A path is the start of a text, so `_posts/2024` covers `_posts/2024-01-01-a.md`. Jekyll also
    /// takes `post` for `posts`.
    fn covers(&self, path: &str, kind: &str) -> bool {
        let fits =
            |pattern: &GlobMatcher| path_and_folders(path).any(|path| pattern.is_match(path));
        (path.starts_with(&self.path) || self.pattern.as_ref().is_some_and(fits))
            && (self.reaches_collections || matches!(kind, "" | "pages"))
            && self
                .kind
                .is_none_or(|stated| stated == kind || kind.strip_suffix('s') == Some(stated))
    }
}

/// The `type` by which a rule names a page of this collection, which may be none.
pub fn kind_of_page(collection: &str) -> &str {
    if collection.is_empty() {
        "pages"
    } else {
        collection
    }
}

/// The rules that are about some page. Others may be for images.
pub fn inherited(
    jekyll: &JekyllConfig,
    entries: &[Arc<Entry>],
    config: &Config,
    problems: &Problems,
) -> Vec<Inherited> {
    let Some(document) = &jekyll.document else {
        return Vec::new();
    };
    let reader = StatementReader {
        source: &document.source,
        config,
        problems,
    };
    let mut found = Vec::new();
    for rule in Defaults::of(jekyll).0.iter().rev() {
        let is_covered = |relative: &&String| {
            let path = jekyll.below_collections(relative).unwrap_or(relative);
            let (collection, ..) = jekyll.split_collection(path);
            rule.covers(path, kind_of_page(collection))
        };
        let covered: FxHashSet<String> = entries
            .iter()
            .map(|entry| &entry.relative)
            .filter(is_covered)
            .cloned()
            .collect();
        if !covered.is_empty() {
            found.push(Inherited {
                applies_to: Box::new(move |relative| covered.contains(relative)),
                ..Inherited::by_all("", reader.read(rule.values))
            });
        }
    }
    found
}
