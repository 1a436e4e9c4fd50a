//! Tells whether a page's elements are nested too deeply to convert, which recurses.

use htmd::node::Node;

use crate::base::limits;

/// Elements whose end tag minifiers leave out.
pub const OPEN_ENDED: [&str; 12] = [
    "p", "li", "dt", "dd", "tr", "td", "th", "option", "thead", "tbody", "html", "head",
];

/// An estimate from the tags alone. It spares the parser a page that would take it minutes.
#[derive(Default)]
pub struct OpenElements(Vec<String>);

impl OpenElements {
    /// Gives the element's depth, for `close`.
    pub fn open(&mut self, name: String) -> usize {
        while self.0.last().is_some_and(|open| is_ended_by(open, &name)) {
            self.0.pop();
        }
        self.0.push(name);
        self.0.len() - 1
    }

    pub fn close(&mut self, depth: usize) {
        self.0.truncate(depth);
    }
}

/// Whether a start tag ends the innermost open element.
fn is_ended_by(open: &str, name: &str) -> bool {
    match open {
        "p" => OPEN_ENDED.contains(&name),
        "dt" | "dd" => matches!(name, "dt" | "dd"),
        "td" | "th" => matches!(name, "td" | "th" | "tr" | "tbody"),
        "tr" | "thead" => name == open || name == "tbody",
        _ => name == open && OPEN_ENDED.contains(&open),
    }
}

/// The parser mends stray tags in ways that nest deeper than any estimate.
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
