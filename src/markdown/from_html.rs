//! HTML as Markdown. Highlighters wrap code in many ways, and each comes out as one plain fenced
//! block.

use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, HandlerResult, Handlers};
use htmd::node::Node;
use htmd::options::{BulletListMarker, Options};

use super::Heading;
use crate::base::limits;

pub fn converter() -> HtmlToMarkdown {
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    HtmlToMarkdown::builder()
        .options(options)
        .add_handler(vec!["pre"], |_: &dyn Handlers, pre: &Element| {
            Some(fenced(pre.node))
        })
        .add_handler(vec!["table"], |handlers: &dyn Handlers, table: &Element| {
            beside_gutter(table.node)
                .map(|code| fenced(&code))
                .or_else(|| handlers.fallback(table))
        })
        .add_handler(vec!["dt"], |handlers: &dyn Handlers, term: &Element| {
            let text = handlers.walk_children(term.node, term.context).content;
            Some(format!("\n\n**{}**\n", text.trim()).into())
        })
        .add_handler(vec!["dd"], |handlers: &dyn Handlers, value: &Element| {
            let text = handlers.walk_children(value.node, value.context).content;
            Some(format!("\n{}\n", text.trim()).into())
        })
        .build()
}

fn is(node: &Node, tag: &str) -> bool {
    node.tag_name() == Some(tag)
}

fn later_siblings<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> {
    std::iter::successors(node.next_sibling(), Node::next_sibling)
}

/// The code in a table of two cells whose first has only line numbers.
fn beside_gutter<'a>(table: &Node<'a>) -> Option<Node<'a>> {
    let gutter = table.find(|node| is(node, "td"))?;
    let cell = later_siblings(&gutter).find(|node| is(node, "td"))?;
    let has_more_rows = later_siblings(&gutter.parent()?).any(|row| is(&row, "tr"));
    let mut numbers = String::new();
    push_text(&gutter, &mut numbers);
    let has_only_numbers = numbers
        .chars()
        .all(|c| c.is_ascii_digit() || c.is_whitespace());
    if has_more_rows || !has_only_numbers {
        return None;
    }
    cell.find(|node| is(node, "pre"))
}

fn push_text(node: &Node, out: &mut String) {
    if is(node, "table")
        && let Some(code) = beside_gutter(node)
    {
        return push_text(&code, out);
    }
    if let Some(text) = node.text() {
        out.push_str(&text);
    }
    for child in node.children().iter() {
        push_text(&child, out);
    }
    if is(node, "br") || ((is(node, "div") || is(node, "tr")) && !out.ends_with('\n')) {
        out.push('\n');
    }
}

/// From the block's `code`, itself, or a wrapper close around it.
fn language(pre: &Node) -> Option<String> {
    const WRAPPERS: usize = 7;
    let code = pre.find(|node| is(node, "code"));
    let around = std::iter::successors(Some(pre.clone()), Node::parent).take(WRAPPERS);
    let name = code
        .into_iter()
        .chain(around)
        .find_map(|node| stated_language(&node))?;
    let breaks_the_fence = name.contains(|c: char| c == '`' || c.is_whitespace());
    (name != "plaintext" && !breaks_the_fence).then_some(name)
}

fn stated_language(node: &Node) -> Option<String> {
    let classes = node.attr("class");
    let class = classes
        .as_deref()
        .unwrap_or_default()
        .split_ascii_whitespace()
        .find_map(|class| class.strip_prefix("language-"));
    let attribute = node
        .attr("data-lang")
        .or_else(|| node.attr("data-language"));
    class.or(attribute.as_deref()).map(String::from)
}

fn fenced(pre: &Node) -> HandlerResult {
    let mut code = String::new();
    push_text(pre, &mut code);
    let most_backticks = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((most_backticks + 1).max(3));
    let language = language(pre).unwrap_or_default();
    let code = code.trim_end_matches('\n');
    format!("\n\n{fence}{language}\n{code}\n{fence}\n\n").into()
}

/// In order. The id is empty for one that no link can lead to.
pub fn headings(node: &Node) -> Vec<Heading> {
    let level = node
        .tag_name()
        .and_then(|name| name.strip_prefix('h')?.parse().ok());
    let Some(level) = level else {
        return node
            .children()
            .iter()
            .flat_map(|child| headings(&child))
            .collect();
    };
    let id_of = |node: &Node| {
        node.attr("id")
            .or_else(|| node.attr("name"))
            .as_deref()
            .map(String::from)
    };
    let inner = || id_of(&node.find(|inner| id_of(inner).is_some())?);
    // Sphinx and Pandoc give the id to a `<section>` that the heading opens.
    let opened = || {
        let section = node.parent().filter(|parent| is(parent, "section"))?;
        let first = section.find(|own| own.tag_name() == node.tag_name())?;
        id_of(&section).filter(|_| first == *node)
    };
    let mut title = String::new();
    push_text(node, &mut title);
    let id = id_of(node)
        .or_else(inner)
        .or_else(opened)
        .unwrap_or_default();
    vec![Heading { level, id, title }]
}

/// Converting recurses, and the parser mends stray tags in ways that nest deeper than their count.
pub fn is_too_deep(root: Node) -> bool {
    // It adds the document, `html` and `body`, and text is a level of its own.
    const ADDED: usize = 4;
    let mut waiting = vec![(root, 0)];
    while let Some((node, depth)) = waiting.pop() {
        if depth > limits::HTML_NESTING + ADDED {
            return true;
        }
        waiting.extend(node.next_sibling().map(|next| (next, depth)));
        waiting.extend(node.first_child().map(|child| (child, depth + 1)));
    }
    false
}
