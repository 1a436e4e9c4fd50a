//! `inject.exclude`: the elements that are dropped from each page's text, and the pages that are
//! hidden.

use globset::{GlobBuilder, GlobMatcher};
use lol_html::Selector;

use super::built::BuiltPage;
use super::matching::loose;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::exposure::{Effect, Mark};
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::urls::{self, folders_of, path_and_folders};
use crate::base::walk::File;
use crate::config::{Config, Loaded};
use crate::markdown::from_html::main_text::Selectors;

/// `inject.selector`, and the entries of `exclude` that may be selectors.
pub fn selectors(loaded: &Loaded, problems: &Problems) -> Selectors {
    let settings = &loaded.settings.inject;
    let source = loaded.span_of("inject").source;
    let parse = |text: &str| {
        let parsed = text.parse::<Selector>();
        problems.keep(parsed.map_err(|error| unusable(text, source.find(text), error)))
    };
    let excluded = (settings.exclude.iter().enumerate())
        .filter(|(_, text)| !is_surely_path(text))
        .filter_map(|(index, text)| Some((index, parse(text)?)))
        .collect();
    Selectors::new(settings.selector.as_deref().and_then(parse), excluded)
}

/// Tells a path from a CSS selector, which may have a slash in an attribute's value.
fn is_surely_path(text: &str) -> bool {
    text.starts_with('/') || text.contains("/*") || (text.contains('/') && !text.contains('['))
}

fn unusable(text: &str, span: Span, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("`{text}` can't be used: {error}"))
        .at(span)
        .hint(
            "give a simple CSS selector like `div.post`, or in `exclude` a path like `/private/*`",
        )
}

/// The entries of `exclude` that are paths.
pub struct ExcludedPaths(Vec<(GlobMatcher, Mark)>);

impl ExcludedPaths {
    /// Reports each entry that matches neither an element nor one of `files`.
    pub fn new(config: &Config, files: &[File], pages: &[BuiltPage], problems: &Problems) -> Self {
        let mut paths = Vec::new();
        for (index, text) in config.inject.exclude.iter().enumerate() {
            // `aside` is an element and `private` is a path, and only the site tells which.
            let mut contents = pages.iter().flat_map(|page| &page.content);
            if contents.any(|content| content.matched_excludes.contains(&index)) {
                continue;
            }
            let span = config.document().source.find(text);
            let pattern = match path_pattern(text, &span) {
                Ok(pattern) => Some(pattern),
                Err(error) if is_surely_path(text) => {
                    problems.push(error);
                    continue;
                }
                Err(_) => None,
            };
            let is_used = |pattern: &GlobMatcher| files.iter().any(|file| covers(pattern, file));
            match pattern.filter(is_used) {
                Some(pattern) => {
                    let reason = format!("`{text}` in `inject.exclude`");
                    paths.push((pattern, Mark::new(Effect::Hidden, reason, span)));
                }
                None => {
                    let near = near_paths(text, pages);
                    if !config.allow.contains(&Lint::UnmatchedExclude) {
                        problems.push(unmatched(text, &near).at(span.clone()));
                    }
                    // `allow` lets the run go on, and publishes nothing.
                    let reason = format!("`{text}` in `inject.exclude` may mean it");
                    let mark = Mark::new(Effect::Hidden, reason, span.clone())
                        .guessed(Lint::UnmatchedExclude);
                    let patterns = near
                        .iter()
                        .flat_map(|path| path_pattern(&globset::escape(path), &span));
                    paths.extend(patterns.map(|pattern| (pattern, mark.clone())));
                }
            }
        }
        Self(paths)
    }

    pub fn cause(&self, page: &BuiltPage, config: &Config) -> Option<&Mark> {
        let mut entries = self
            .0
            .iter()
            .filter(|(_, mark)| mark.guess.is_none() || !config.public.covers(&page.file.name));
        let (_, mark) = entries.find(|(pattern, _)| covers(pattern, &page.file))?;
        Some(mark)
    }
}

/// Generators change the case of names, so it doesn't count.
fn path_pattern(text: &str, span: &Span) -> Result<GlobMatcher> {
    let pattern = format!("/{}", urls::decode(text.trim_matches('/')));
    match GlobBuilder::new(&pattern).case_insensitive(true).build() {
        Ok(glob) => Ok(glob.compile_matcher()),
        Err(error) => Err(unusable(text, span.clone(), error.kind())),
    }
}

/// A folder stands for all below it.
fn covers(pattern: &GlobMatcher, file: &File) -> bool {
    let path = urls::page_path(&file.relative).unwrap_or_default();
    let names = [file.relative.as_str(), &path];
    (names.into_iter().chain(folders_of(&file.relative)))
        .any(|name| pattern.is_match(format!("/{name}")))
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

fn near_paths<'a>(text: &str, pages: &'a [BuiltPage]) -> Vec<&'a str> {
    let wanted = loose(text.trim_end_matches(".html"));
    let is_selector = text.starts_with(['.', '#']) && !is_surely_path(text);
    let mut near: Vec<&str> = pages
        .iter()
        .flat_map(|page| path_and_folders(page.id()))
        .filter(|path| !is_selector && is_near(wanted.trim_matches('/'), path))
        .collect();
    near.sort_unstable_by_key(|path| (path.len(), *path));
    near.dedup();
    near
}

/// Whether they differ by a slip, or by the folders in front.
fn is_near(wanted: &str, path: &str) -> bool {
    let path = loose(path.trim_end_matches(".html"));
    let ends_like = |long: &str, short: &str| long.ends_with(&format!("/{short}"));
    let slips = (wanted.len() / 4).min(2);
    !path.is_empty()
        && (ends_like(&path, wanted)
            || ends_like(wanted, &path)
            || strsim::damerau_levenshtein(wanted, &path) <= slips)
}
