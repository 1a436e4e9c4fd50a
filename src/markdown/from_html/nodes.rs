//! Questions about the nodes of parsed HTML.

use htmd::node::Node;

use crate::base::limits;

pub fn is(node: &Node, tag: &str) -> bool {
    node.tag_name() == Some(tag)
}

pub fn attribute(node: &Node, name: &str) -> Option<String> {
    let value = node.attr(name)?.trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// The rest of its first class that starts with `prefix`.
pub fn class_after(node: &Node, prefix: &str) -> Option<String> {
    let classes = node.attr("class")?;
    let mut classes = classes.split_ascii_whitespace();
    classes
        .find_map(|class| class.strip_prefix(prefix))
        .map(String::from)
}

pub fn has_class(node: &Node, name: &str) -> bool {
    (node.attr("class"))
        .is_some_and(|classes| classes.split_ascii_whitespace().any(|class| class == name))
}

pub fn children<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    std::iter::successors(node.first_child(), Node::next_sibling)
}

pub fn elements<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    children(node).filter(|child| child.tag_name().is_some())
}

/// All the text in it, as it stands.
pub fn text(node: &Node) -> String {
    match node.text() {
        Some(text) => text.to_string(),
        None => children(node).map(|child| text(&child)).collect(),
    }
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
