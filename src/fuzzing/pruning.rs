//! Plants a hidden text in arbitrary HTML and Markdown, and looks for it in what agents get.

use crate::html::tree::{Tree, around, is};
use crate::markdown::{self, Parsed, Syntax};
use crate::render::page_text::main_text_of;

const MARK: &str = "zqxmarkxqz";

/// The hidden text takes the place of the first form feed.
pub fn pruning(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if text.contains("zqx") {
        return;
    }
    let planted = text.replacen('\u{c}', &format!("<data hidden>{MARK}</data>"), 1);
    if let Ok(shown) = main_text_of(planted.as_bytes()) {
        let is_leaked = shown.markdown.contains(MARK) && is_hidden(Tree::parse(&planted));
        assert!(!is_leaked, "{planted:?} gives {:?}", shown.markdown);
    }

    let context = markdown::Context {
        file: None,
        title: "",
        page_url: "https://example.org/",
        origin: "https://example.org",
        resolve: &|_| None,
    };
    let page = Parsed::new(&planted, Syntax::default()).render(&context, None);
    let for_agents = [&*page.text.markdown, &page.text.plain, &page.summary].concat();
    let is_leaked = for_agents.contains(MARK) && is_hidden(Tree::parse_fragment(&page.html));
    assert!(!is_leaked, "{planted:?} gives {for_agents:?}");
}

/// What stands before it may have made it plain text, or a part of a tag.
fn is_hidden(tree: Result<Tree, String>) -> bool {
    let Ok(tree) = tree else { return false };
    let mut nodes = tree.root().descendants();
    let marked = nodes.find(|node| node.value().as_text().is_some_and(|text| &**text == MARK));
    let parent = marked.and_then(|node| around(node).next());
    parent.is_some_and(|parent| is(parent, &["data"]) && parent.attr("hidden").is_some())
}
