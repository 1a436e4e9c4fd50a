//! The CSS selectors of `inject.selector` and `inject.exclude`.

use rustc_hash::FxHashMap;
use scraper::{ElementRef, Selector};

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::source::Span;
use crate::config::Loaded;
use crate::html::main_text;
use crate::html::tree::Tree;

pub struct Selectors {
    pub chosen: Option<Selector>,
    /// Each with its index in `exclude`, by its `last_name` in lower case. That list may be as long as the
    /// site, so no element tries every entry.
    excluded: FxHashMap<String, Vec<(usize, Selector)>>,
}

impl Selectors {
    pub fn new(loaded: &Loaded, problems: &Problems) -> Self {
        let settings = &loaded.settings.inject;
        let source = loaded.span_of("inject").source;
        let parse = |text: &str| {
            problems.keep(
                Selector::parse(text)
                    .map_err(|_| unusable(text, source.find(text), "it is no CSS selector")),
            )
        };
        let mut excluded = FxHashMap::<_, Vec<_>>::default();
        for (index, text) in settings
            .exclude
            .iter()
            .enumerate()
            .filter(|(_, text)| !is_surely_path(text))
        {
            if let Some(selector) = parse(text) {
                excluded
                    .entry(last_name(text).to_ascii_lowercase())
                    .or_default()
                    .push((index, selector));
            }
        }
        Self {
            chosen: settings.selector.as_deref().and_then(parse),
            excluded,
        }
    }

    /// The indexes of the entries of `exclude` that match an element.
    pub fn excluding<'a>(&'a self, element: ElementRef<'a>) -> impl Iterator<Item = usize> {
        let tag = (!self.excluded.is_empty()).then(|| element.value());
        let names = tag.into_iter().flat_map(|tag| {
            ["", tag.name()]
                .into_iter()
                .chain(tag.id())
                .chain(tag.classes())
        });
        let candidates = names
            .filter_map(|name| self.excluded.get(&name.to_ascii_lowercase()))
            .flatten();
        candidates
            .filter(move |(_, selector)| selector.matches(&element))
            .map(|(index, _)| *index)
    }

    /// Leaves a page's main text, without the excluded elements.
    pub fn narrow(&self, tree: &mut Tree) {
        tree.remove_where(|element| self.excluding(element).next().is_some());
        main_text::narrow(tree, self.chosen.as_ref());
    }
}

/// The tag, class or id that a selector ends in. It is empty for one that may do without.
fn last_name(selector: &str) -> &str {
    let is_simple = !selector.contains([',', ':', '[', '\\', '*', '|']);
    selector
        .trim()
        .rsplit([' ', '.', '#', '>', '+', '~'])
        .next()
        .filter(|_| is_simple)
        .unwrap_or_default()
}

/// Tells a path from a CSS selector, which may have a slash in an attribute's value.
pub fn is_surely_path(text: &str) -> bool {
    text.starts_with('/') || text.contains("/*") || (text.contains('/') && !text.contains('['))
}

pub fn unusable(text: &str, span: Span, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("`{text}` can't be used: {error}"))
        .at(span)
        .hint(
            "give a simple CSS selector like `div.post`, or in `exclude` a path like `/private/*`",
        )
}
