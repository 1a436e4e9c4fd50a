//! The pages that `inject.exclude` hides. That list may be as long as the site, so no page tries every entry.

use aho_corasick::AhoCorasick;
use globset::{GlobBuilder, GlobMatcher};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::built::BuiltPage;
use super::near_paths::near_paths;
use super::selectors::{is_surely_path, unusable};
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::exposure::{Effect, Mark};
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::urls::{self, folders_of};
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::Node;

/// For each page, why `exclude` hides it. Reports each entry that matches neither an element nor
/// one of `files`.
pub fn causes(
    config: &Config,
    files: &[File],
    pages: &[BuiltPage],
    problems: &Problems,
) -> Vec<Option<Mark>> {
    let document = config.document();
    let nodes = document
        .root
        .get("inject")
        .and_then(|inject| inject.get("exclude"))
        .map_or(&[][..], Node::items);
    // `aside` is an element and `private` is a path, and only the site tells which.
    let of_elements: FxHashSet<&usize> = pages
        .iter()
        .flat_map(|page| &page.content)
        .flat_map(|content| &content.matched_excludes)
        .collect();
    let entries = nodes
        .iter()
        .enumerate()
        .filter(|(index, _)| !of_elements.contains(index));
    let entries: Vec<(&str, Span)> = entries
        .filter_map(|(_, node)| Some((node.text()?, document.span(node))))
        .collect();
    let compile = |(text, span): &(&str, Span)| match PathPattern::new(text, span) {
        Err(error) if is_surely_path(text) => problems.keep(Err(error)),
        result => result.ok(),
    };
    let patterns: Vec<Option<PathPattern>> = entries.par_iter().map(compile).collect();

    let covering = covering(&patterns, files);
    let used: FxHashSet<&usize> = covering.values().flatten().collect();
    let unused: Vec<_> = (0..entries.len())
        .filter(|index| !used.contains(index))
        .map(|index| &entries[index])
        .collect();
    let wanted = unused.iter().map(|(text, _)| {
        if text.starts_with(['.', '#']) && !is_surely_path(text) {
            ""
        } else {
            text
        }
    });
    let mut guesses = FxHashMap::default();
    for ((text, span), near) in unused.iter().zip(near_paths(wanted, pages)) {
        if !config.allow.contains(&Lint::UnmatchedExclude) {
            problems.push(unmatched(text, &near).at(span.clone()));
        }
        // `allow` lets the run go on, and publishes nothing.
        let reason = format!("`{text}` in `inject.exclude` may mean it");
        let mark = Mark::new(Effect::Hidden, reason, span.clone()).guessed(Lint::UnmatchedExclude);
        guesses.extend(near.into_iter().map(|path| (path, mark.clone())));
    }

    let cause = |page: &BuiltPage| match covering
        .get(page.file.relative.as_str())
        .and_then(|entries| entries.iter().min())
    {
        Some(&index) => {
            let (text, span) = &entries[index];
            Some(Mark::new(
                Effect::Hidden,
                format!("`{text}` in `inject.exclude`"),
                span.clone(),
            ))
        }
        None if config.public.covers(&page.file.name) => None,
        None => urls::path_and_folders(page.id())
            .find_map(|path| guesses.get(path))
            .cloned(),
    };
    pages.iter().map(cause).collect()
}

struct PathPattern {
    /// `None` if it has no wildcard.
    glob: Option<GlobMatcher>,
    /// The longest text that each match has, in lower case.
    literal: String,
}

impl PathPattern {
    /// Generators change the case of names, so it doesn't count.
    fn new(text: &str, span: &Span) -> Result<Self> {
        let pattern = format!("/{}", urls::decode(text.trim_matches('/'))).to_lowercase();
        let plain = pattern.split(['[', '{', '\\']).next().unwrap_or_default();
        let literal = plain
            .split(['*', '?'])
            .map(|part| part.trim_end_matches('/'))
            .max_by_key(|part| part.len())
            .unwrap_or_default();
        let mut glob = None;
        if literal != pattern {
            let built = GlobBuilder::new(&pattern)
                .build()
                .map_err(|error| unusable(text, span.clone(), error.kind()))?;
            glob = Some(built.compile_matcher());
        }
        Ok(Self {
            glob,
            literal: literal.to_owned(),
        })
    }

    fn fits(&self, path: &str) -> bool {
        self.glob
            .as_ref()
            .map_or(path == self.literal, |glob| glob.is_match(path))
    }
}

/// The indexes of the patterns that cover each file, by its path. A folder stands for all below it.
fn covering<'a>(
    patterns: &[Option<PathPattern>],
    files: &'a [File],
) -> FxHashMap<&'a str, Vec<usize>> {
    let usable: Vec<(usize, &PathPattern)> = patterns
        .iter()
        .enumerate()
        .filter_map(|(index, pattern)| Some((index, pattern.as_ref()?)))
        .collect();
    let finder = AhoCorasick::new(usable.iter().map(|(_, pattern)| &pattern.literal))
        .expect("a config is too small to exceed its limits");
    let of_file = |file: &'a File| {
        let name = format!("/{}", file.relative.to_lowercase());
        let page = format!("/{}", urls::page_path(&name).unwrap_or_default());
        let names = || {
            [name.as_str(), &page]
                .into_iter()
                .chain(folders_of(&name).filter(|folder| !folder.is_empty()))
        };
        let found: FxHashSet<usize> = finder
            .find_overlapping_iter(&name)
            .map(|found| found.pattern().as_usize())
            .collect();
        let fitting = found
            .into_iter()
            .map(|found| usable[found])
            .filter(|(_, pattern)| names().any(|name| pattern.fits(name)));
        (
            file.relative.as_str(),
            fitting.map(|(index, _)| index).collect(),
        )
    };
    files
        .iter()
        .filter(|_| !usable.is_empty())
        .map(of_file)
        .collect()
}

/// A slip would publish what the entry is meant for.
fn unmatched(text: &str, near: &[&str]) -> Diagnostic {
    const NAMED: usize = 5;
    let message = format!("`{text}` in `inject.exclude` matches no path and no element");
    let quoted = Vec::from_iter(near.iter().take(NAMED).map(|path| format!("`/{path}`")));
    let advice = if near.is_empty() {
        "correct it or remove it; a path looks like `/private`.".to_owned()
    } else {
        format!("did you mean {}?", quoted.join(" or "))
    };
    Diagnostic::error(message).hint(format!(
        "{advice} If its pages are yet to come, add `allow: [unmatched-exclude]`"
    ))
}
