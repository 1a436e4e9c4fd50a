//! The one way from HTML to Markdown: for `inject`, raw HTML in Markdown, the `html` type and the
//! text that templates write.

mod blocks;
mod code;
mod formulas;
mod inline;
pub mod main_text;
mod nodes;
mod prose;
mod table;
mod tabs;
pub mod tidy;

use std::sync::LazyLock;

use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, HandlerResult, Handlers};
use htmd::node::Node;
use htmd::options::{BulletListMarker, Options};

use self::nodes::{attribute, children, is};
use super::escapes::without_needless_escapes;
use super::headings::Heading;
use crate::base::limits;

/// Gives an element's Markdown, or `None` to leave it to the converter's own rule.
type Rule = fn(&dyn Handlers, &Element) -> Option<String>;

const RULES: [(&[&str], Rule); 19] = [
    (&["pre"], |_, pre| Some(code::fenced(pre.node))),
    (&["table"], table::convert),
    (&["dt", "summary"], blocks::term),
    (&["dd"], blocks::description),
    (&["p"], blocks::alert_title),
    (&["div"], blocks::footnote),
    (&["ol"], blocks::footnote_list),
    (&["a"], inline::link),
    (&["img"], inline::image),
    (&["iframe", "video", "audio", "embed"], inline::embedded),
    (&["sup"], inline::superscript),
    (&["sub"], inline::subscript),
    (&["s", "del", "strike"], inline::struck),
    (&["q"], inline::quoted),
    (&["kbd", "samp", "tt"], inline::typed),
    (&["input"], inline::checkbox),
    (&["math"], formulas::mathml),
    (&["script"], formulas::script),
    (&[prose::FORMULA], formulas::as_typed),
];

static CONVERTER: LazyLock<HtmlToMarkdown> = LazyLock::new(|| {
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let mut builder = HtmlToMarkdown::builder().options(options);
    for (tags, rule) in RULES {
        let handler = move |handlers: &dyn Handlers, element: &Element| {
            let own = rule(handlers, element).map(HandlerResult::from);
            own.or_else(|| handlers.fallback(element))
        };
        builder = builder.add_handler(tags.to_vec(), handler);
    }
    builder.build()
});

#[derive(Default)]
pub struct MainText {
    pub markdown: String,
    pub headings: Vec<Heading>,
}

fn too_deep() -> String {
    format!(
        "its elements are nested deeper than the limit of {}",
        limits::HTML_NESTING
    )
}

/// Takes HTML that has nothing left but what readers get. Fails with the reason.
fn convert(html: &str) -> Result<MainText, String> {
    let tree = CONVERTER.html_to_tree(&prose::mended(html));
    let tree = tree.map_err(|error| error.to_string())?;
    if nodes::is_too_deep(tree.root()) {
        return Err(too_deep());
    }
    let markdown = CONVERTER
        .convert(&tree)
        .map_err(|error| error.to_string())?;
    Ok(MainText {
        markdown: without_needless_escapes(markdown),
        headings: headings(&tree.root()),
    })
}

/// In order. The id is empty for one that no link can lead to.
fn headings(node: &Node) -> Vec<Heading> {
    let level = node
        .tag_name()
        .and_then(|name| name.strip_prefix('h')?.parse().ok());
    let Some(level) = level else {
        return children(node).flat_map(|child| headings(&child)).collect();
    };
    let id_of = |node: &Node| attribute(node, "id").or_else(|| attribute(node, "name"));
    let inner = || id_of(&node.find(|inner| id_of(inner).is_some())?);
    // Sphinx and Pandoc give the id to a `<section>` that the heading opens.
    let opened = || {
        let section = node.parent().filter(|parent| is(parent, "section"))?;
        let first = section.find(|own| own.tag_name() == node.tag_name())?;
        id_of(&section).filter(|_| first == *node)
    };
    let id = id_of(node)
        .or_else(inner)
        .or_else(opened)
        .unwrap_or_default();
    let title = nodes::text(node);
    vec![Heading { level, id, title }]
}
