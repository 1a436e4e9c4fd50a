//! HTML as Markdown. Highlighters wrap code in many ways, and each comes out as one plain fenced block.

use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, HandlerResult, Handlers};
use htmd::node::Node;
use htmd::options::{BulletListMarker, Options};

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
        .build()
}

fn is(node: &Node, tag: &str) -> bool {
    node.tag_name() == Some(tag)
}

/// The code in a table of two cells whose first has only line numbers.
fn beside_gutter<'a>(table: &Node<'a>) -> Option<Node<'a>> {
    let gutter = table.find(|node| is(node, "td"))?;
    let cell = std::iter::successors(gutter.next_sibling(), Node::next_sibling)
        .find(|node| is(node, "td"))?;
    let has_one_row = std::iter::successors(gutter.parent()?.next_sibling(), Node::next_sibling)
        .all(|row| !is(&row, "tr"));
    let mut numbers = String::new();
    push_text(&gutter, &mut numbers);
    let is_gutter = has_one_row
        && numbers
            .chars()
            .all(|c| c.is_ascii_digit() || c.is_whitespace());
    cell.find(|node| is(node, "pre")).filter(|_| is_gutter)
}

fn push_text(node: &Node, out: &mut String) {
    if is(node, "table")
        && let Some(code) = beside_gutter(node)
    {
        return push_text(&code, out);
    }
    out.extend(node.text().as_deref());
    node.children()
        .iter()
        .for_each(|child| push_text(&child, out));
    if is(node, "br") || ((is(node, "div") || is(node, "tr")) && !out.ends_with('\n')) {
        out.push('\n');
    }
}

/// From the block's `code`, itself, or a wrapper close around it.
fn language(pre: &Node) -> Option<String> {
    const WRAPPERS: usize = 7;
    let named = |node: Node| {
        let classes = node.attr("class");
        let class = classes
            .as_deref()
            .unwrap_or_default()
            .split_ascii_whitespace()
            .find_map(|class| class.strip_prefix("language-"));
        let stated = node
            .attr("data-lang")
            .or_else(|| node.attr("data-language"));
        class.or(stated.as_deref()).map(String::from)
    };
    let around = std::iter::successors(Some(pre.clone()), Node::parent).take(WRAPPERS);
    let name = pre
        .find(|node| is(node, "code"))
        .into_iter()
        .chain(around)
        .find_map(named)?;
    (name != "plaintext" && !name.contains(|c: char| c == '`' || c.is_whitespace())).then_some(name)
}

fn fenced(pre: &Node) -> HandlerResult {
    let mut code = String::new();
    push_text(pre, &mut code);
    let fence = "`".repeat(
        code.split(|c| c != '`')
            .map(|run| run.len() + 1)
            .fold(3, usize::max),
    );
    format!(
        "\n\n{fence}{}\n{}\n{fence}\n\n",
        language(pre).unwrap_or_default(),
        code.trim_end_matches('\n')
    )
    .into()
}
