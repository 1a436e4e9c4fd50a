//! What a page's main text says of other pages.

use ego_tree::NodeRef;
use scraper::{ElementRef, Node};

use crate::html::tree::{
    Tree, around, attribute, block_around, heading_level, is, is_block, words,
};

/// A link, or a block that is short enough to be a title.
pub struct Mention {
    pub href: Option<String>,
    /// Empty for a link whose text is too long for that.
    pub text: String,
}

pub fn mentions(tree: &Tree) -> impl Iterator<Item = (ElementRef<'_>, Mention)> {
    const TITLE_BYTES: usize = 300;
    tree.elements().filter_map(|element| {
        let href = href(element);
        let name = element.value().name();
        let may_be_title = matches!(name, "td" | "th") || (is_block(name) && name != "pre");
        if href.is_none() && !may_be_title {
            return None;
        }
        let mut text = String::new();
        // A heading may go on with a date.
        let is_aside = |node: &NodeRef<Node>| {
            around(*node)
                .take_while(|outer| outer.id() != element.id())
                .any(|outer| is(outer, &["small", "time"]))
        };
        for part in element
            .descendants()
            .filter(|node| node.value().is_text() && !is_aside(node))
            .filter_map(|node| node.value().as_text())
        {
            if text.len() + part.trim().len() > TITLE_BYTES {
                text.clear();
                break;
            }
            text.push_str(part.trim());
        }
        let href = href.map(String::from);
        (href.is_some() || !text.is_empty()).then_some((element, Mention { href, text }))
    })
}

fn href(element: ElementRef<'_>) -> Option<&str> {
    attribute(element, "href").filter(|_| is(element, &["a"]))
}

/// The links that head a part of the page, or that cover an article.
pub fn teasers(tree: &Tree) -> impl Iterator<Item = ElementRef<'_>> {
    let is_subheading = |element: ElementRef| heading_level(element).is_some_and(|level| level > 1);
    tree.named("a").filter(move |link| {
        href(*link).is_some_and(|href| !href.contains('#'))
            && (block_around(**link)
                .is_some_and(|block| is_subheading(block) || is(block, &["article"]))
                || link.descendent_elements().any(is_subheading))
    })
}

/// Whether it has several linked headings, or half of its lines are links.
pub fn is_mostly_links(tree: &Tree) -> bool {
    let (mut lines, mut links) = (0, 0);
    let (mut last_block, mut is_counted) = (None, false);
    for node in tree.root().descendants() {
        let Some(text) = words(node) else {
            continue;
        };
        let Some(block) = block_around(node).filter(|block| !is(*block, &["h1"])) else {
            continue;
        };
        let starts_line = last_block.replace(block.id()) != Some(block.id());
        if starts_line {
            lines += 1;
            is_counted = false;
        }
        if is(block, &["pre"]) {
            lines += text.matches('\n').count();
        }
        let is_item = (starts_line && !is(block, &["tr"]))
            || is(block, &["li"])
            || heading_level(block).is_some();
        if is_item
            && !is_counted
            && around(node).any(|outer| href(outer).is_some_and(|href| !href.starts_with('#')))
        {
            links += 1;
            is_counted = true;
        }
    }
    let mut headings = teasers(tree)
        .filter(|link| !block_around(**link).is_some_and(|block| is(block, &["article"])));
    2 * links >= lines || headings.nth(1).is_some()
}
