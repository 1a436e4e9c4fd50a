//! Finds a page's own text among all that its theme puts around it.

use std::sync::LazyLock;

use scraper::{ElementRef, Selector};

use super::tree::{Tree, around, has_role, is, selector};

/// What is never a page's own text: navigation, the readings of ruby, and the lists of contents,
/// gutters, anchors and links back from footnotes that generators add.
static NOISE: LazyLock<Selector> = LazyLock::new(|| {
    selector(
        "nav, svg, button:not([role=tab]), select, dialog, rt, rp, title, \
        [aria-hidden=true]:not([role=tabpanel]), [role=navigation], [role=contentinfo], [role=banner], \
        [role=search], .lnt, .ln, .lineno, .linenos, .giallo-ln, pre [style*='user-select:none'], \
        .headerlink, .header-anchor, .zola-anchor, .sl-anchor-link, .MathJax_Preview, [role=doc-backlink], \
        .footnote-backref, .reversefootnote, [data-footnote-backref], .footnotes > hr, .footnotes-sep, \
        [role=doc-toc], div.toc, details.toc, .article-toc, [class*=language-] > span.lang",
    )
});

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
        (is_noise || NOISE.matches(&element)) && (is_fragment || !is_region(element))
    });
}

fn is_region(element: ElementRef) -> bool {
    element.ancestors().nth(1).is_none()
}
