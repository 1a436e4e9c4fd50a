//! The blocks that the converter has no rule for: terms, alerts and footnotes.

use htmd::element_handler::{Context, Element, Handlers};
use htmd::node::Node;

use super::nodes::{self, class_after, elements, has_class, is};

/// The Markdown of what a node holds, on one line.
pub fn on_one_line(handlers: &dyn Handlers, node: &Node) -> String {
    let markdown = handlers.walk_children_content(node, Context::BLOCK);
    let mut line = String::with_capacity(markdown.len());
    let mut separator = "";
    for own in markdown.lines().filter(|line| !line.trim().is_empty()) {
        let words = own.trim();
        let heading = words.trim_start_matches('#').strip_prefix(' ');
        line.extend([
            separator,
            heading.or(words.strip_prefix("- ")).unwrap_or(words),
        ]);
        // Two spaces end a line within a block.
        separator = if own.ends_with("  ") { " " } else { " · " };
    }
    line
}

pub fn term(handlers: &dyn Handlers, term: &Element) -> Option<String> {
    let text = on_one_line(handlers, term.node);
    let marks = if text.is_empty() || text.contains("**") {
        ""
    } else {
        "**"
    };
    let end = if term.tag == "dt" { "\n" } else { "\n\n" };
    Some(["\n\n", marks, &text, marks, end].concat())
}

pub fn description(handlers: &dyn Handlers, value: &Element) -> Option<String> {
    let text = handlers.walk_children_content(value.node, value.context);
    Some(format!("\n{}\n", text.trim()))
}

/// `[!NOTE]` for the title of an alert, where it only names the kind.
pub fn alert_title(_: &dyn Handlers, title: &Element) -> Option<String> {
    let alert = title
        .node
        .parent()
        .filter(|parent| is(parent, "blockquote"))?;
    let kind = class_after(&alert, "markdown-alert-")?;
    let is_title = nodes::text(title.node).trim().eq_ignore_ascii_case(&kind);
    is_title.then(|| format!("\n\n[!{}]\n\n", kind.to_uppercase()))
}

fn definition(label: &str, markdown: &str) -> String {
    let lines: Vec<&str> = markdown.trim().lines().collect();
    let indented = lines.join("\n    ").replace("\n    \n", "\n\n");
    format!("\n\n[^{label}]: {indented}\n\n")
}

/// A note that has its own label, as toolpress and Zola write it.
pub fn footnote(handlers: &dyn Handlers, note: &Element) -> Option<String> {
    if !has_class(note.node, "footnote-definition") {
        return None;
    }
    let label = nodes::text(&elements(&note.node.children()).find(is_footnote_label)?);
    Some(definition(
        label.trim(),
        &handlers.walk_children_content(note.node, Context::BLOCK),
    ))
}

pub fn is_footnote_label(node: &Node) -> bool {
    has_class(node, "footnote-definition-label")
}

/// Other generators write all notes as one numbered list.
pub fn footnote_list(handlers: &dyn Handlers, list: &Element) -> Option<String> {
    let holds_notes = |node: &Node| has_class(node, "footnotes") || has_class(node, "footnote");
    if !holds_notes(list.node) && !holds_notes(&list.node.parent()?) {
        return None;
    }
    let mut markdown = String::new();
    for (number, note) in (1..).zip(elements(&list.node.children())) {
        let text = handlers.walk_children_content(&note, Context::BLOCK);
        markdown.truncate(markdown.trim_end().len());
        markdown.push_str(&definition(&number.to_string(), &text));
    }
    Some(markdown)
}
