//! The one way from HTML to Markdown: for `inject`, raw HTML in Markdown, the `html` type and the
//! text that templates write.

mod blocks;
mod code;
mod formulas;
mod inline;
mod nodes;
mod prose;
mod table;
pub mod tidy;

use std::sync::LazyLock;

use ego_tree::NodeRef;
use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, HandlerResult, Handlers};
use htmd::options::{BulletListMarker, Options};
use scraper::{ElementRef, Node};

pub use self::prose::MORE;
use super::escapes::without_needless_escapes;
use super::headings::Heading;
use crate::html::tree::{Tree, attribute, heading_level, is};
use crate::html::{main_text, unseen};

/// Gives an element's Markdown, or `None` to leave it to the converter's own rule.
type Rule = fn(&dyn Handlers, &Element) -> Option<String>;

const RULES: [(&[&str], Rule); 20] = [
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
    (&[MORE], |_, _| Some("\n\n<!--more-->\n\n".into())),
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

impl MainText {
    /// Takes a tree that has nothing left but what agents get.
    pub fn of(tree: &Tree) -> Self {
        Self {
            markdown: markdown(tree.root().children()),
            headings: tree.elements().filter_map(heading).collect(),
        }
    }
}

/// The Markdown of HTML that is no whole page, or why it can't be read.
pub fn fragment(html: &str) -> Result<String, String> {
    let mut tree = Tree::parse_fragment(html)?;
    unseen::remove(&mut tree);
    main_text::remove_noise(&mut tree);
    Ok(markdown(tree.root().children()))
}

/// Takes nodes that stand side by side.
pub fn markdown<'a>(nodes: impl Iterator<Item = NodeRef<'a, Node>>) -> String {
    // Only reading can fail, and these nodes are read already.
    let markdown = CONVERTER.convert(prose::mended(nodes)).unwrap_or_default();
    tidy::evenly_spaced(without_needless_escapes(markdown))
        .trim()
        .to_owned()
}

/// The id is empty for one that no link can lead to.
fn heading(element: ElementRef) -> Option<Heading> {
    fn id_of(element: ElementRef<'_>) -> Option<&str> {
        ["id", "name"]
            .into_iter()
            .find_map(|name| attribute(element, name).filter(|id| !id.is_empty()))
    }
    let level = heading_level(element)?;
    // Sphinx and Pandoc give the id to a `<section>` that the heading opens.
    let of_section = || {
        let section =
            ElementRef::wrap(element.parent()?).filter(|parent| is(*parent, &["section"]))?;
        let first = section
            .child_elements()
            .find(|child| heading_level(*child) == Some(level))?;
        id_of(section).filter(|_| first.id() == element.id())
    };
    let id = element
        .descendent_elements()
        .find_map(id_of)
        .or_else(of_section);
    Some(Heading {
        level,
        id: id.unwrap_or_default().to_owned(),
        title: element.text().collect(),
    })
}
