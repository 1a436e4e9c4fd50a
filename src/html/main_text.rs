//! Finds a page's own text among all that its theme puts around it.

use std::sync::LazyLock;

use scraper::{ElementRef, Selector};

use super::tree::{Tree, around, attribute, has_role, is, selector};

/// What is never a page's own text: navigation, the readings of ruby, and the lists of contents,
/// gutters, anchors and links back from footnotes that generators add.
///
/// Each selector stands with an attribute that it needs, since trying all on every element is slow.
const NOISE: [(Option<&str>, &str); 6] = [
    (
        None,
        "nav, svg, button:not([role=tab]), select, dialog, rt, rp, title, .footnotes > hr",
    ),
    (
        Some("role"),
        "[role=navigation], [role=contentinfo], [role=banner], [role=search], [role=doc-backlink], \
        [role=doc-toc]",
    ),
    (
        Some("class"),
        ".lnt, .ln, .lineno, .linenos, .giallo-ln, .headerlink, .header-anchor, .zola-anchor, \
        .sl-anchor-link, .MathJax_Preview, .footnote-backref, .reversefootnote, .footnotes-sep, \
        div.toc, details.toc, .article-toc, [class*=language-] > span.lang",
    ),
    (Some("style"), "pre [style*='user-select:none']"),
    (
        Some("aria-hidden"),
        "[aria-hidden=true]:not([role=tabpanel])",
    ),
    (Some("data-footnote-backref"), "[data-footnote-backref]"),
];

fn is_listed_noise(element: ElementRef) -> bool {
    static SELECTORS: LazyLock<[(Option<&str>, Selector); NOISE.len()]> =
        LazyLock::new(|| NOISE.map(|(needed, text)| (needed, selector(text))));
    SELECTORS.iter().any(|(needed, selector)| {
        needed.is_none_or(|name| attribute(element, name).is_some()) && selector.matches(&element)
    })
}

/// Leaves only what `chosen` matches, or else `<main>`, the only article, or the body.
pub fn narrow(tree: &mut Tree, chosen: Option<&Selector>) {
    let mut regions = chosen.map_or_else(Vec::new, |chosen| {
        tree.outermost(|element| chosen.matches(&element))
    });
    if regions.is_empty() {
        regions = tree.outermost(|element| is(element, &["main"]) || has_role(element, "main"));
    }
    if regions.is_empty() {
        let has_one_article = tree.named("article").count() == 1;
        let name = if has_one_article { "article" } else { "body" };
        regions = tree.outermost(|element| is(element, &[name]));
    }
    tree.narrow_to(regions);
}

/// Takes a fragment, or a page that is narrowed.
pub fn remove_noise(tree: &mut Tree) {
    let is_fragment = is(tree.root(), &["body"]);
    let is_whole_body = tree
        .root()
        .child_elements()
        .any(|region| is(region, &["body"]));
    let mut follows_article = false;
    tree.remove_where(|element| {
        let is_within = |names: &[&str]| around(*element).any(|outer| is(outer, names));
        // A sidebar with articles, after the page's own.
        let has_teasers = || {
            follows_article
                && element
                    .descendent_elements()
                    .any(|inner| is(inner, &["article"]))
        };
        let is_noise = match element.value().name() {
            // These have the source of a quotation, or the foot of a card.
            "footer" => !is_within(&["blockquote", "figure", "a"]),
            "header" => is_whole_body && !is_within(&["article"]),
            "aside" => (is_whole_body || has_teasers()) && !is_within(&["article"]),
            _ => false,
        };
        follows_article |= is(element, &["article"]);
        (is_noise || is_listed_noise(element)) && (is_fragment || !is_region(element))
    });
}

fn is_region(element: ElementRef) -> bool {
    element.ancestors().nth(1).is_none()
}
