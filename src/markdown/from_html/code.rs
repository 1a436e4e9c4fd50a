//! Highlighters wrap code in many ways, and each comes out as one plain fenced block.

use htmd::node::Node;

use super::formulas;
use super::nodes::{attribute, class_after, is};
use crate::markdown::escapes::fence_for;

fn later_siblings<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> {
    std::iter::successors(node.next_sibling(), Node::next_sibling)
}

/// The code in a table of two cells whose first has only line numbers.
pub fn beside_gutter<'a>(table: &Node<'a>) -> Option<Node<'a>> {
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
    if is(node, "math") {
        return out.extend(["$", &formulas::tex(node), "$"]);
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
    class_after(node, "language-")
        .or_else(|| attribute(node, "data-lang"))
        .or_else(|| attribute(node, "data-language"))
}

pub fn fenced(pre: &Node) -> String {
    let mut code = String::new();
    push_text(pre, &mut code);
    let fence = fence_for(&code);
    let language = language(pre).unwrap_or_default();
    let code = code.trim_end_matches('\n');
    format!("\n\n{fence}{language}\n{code}\n{fence}\n\n")
}
