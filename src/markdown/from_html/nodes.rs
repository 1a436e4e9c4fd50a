//! Questions about the nodes that the converter walks.

use htmd::node::{Node, NodeChildren};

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

pub fn elements<'a>(children: &'a NodeChildren) -> impl Iterator<Item = Node<'a>> {
    children.iter().filter(|child| child.tag_name().is_some())
}

pub fn only_element<'a>(children: &'a NodeChildren) -> Option<Node<'a>> {
    elements(children)
        .next()
        .filter(|_| elements(children).nth(1).is_none())
}

/// All the text in it, as it stands.
pub fn text(node: &Node) -> String {
    match node.text() {
        Some(text) => text.to_string(),
        None => node.children().iter().map(|child| text(&child)).collect(),
    }
}
