//! Where HTML elements end when their end tags are left out.

/// Elements whose end tag minifiers leave out.
const OPEN_ENDED: [&str; 12] = [
    "p", "li", "dt", "dd", "tr", "td", "th", "option", "thead", "tbody", "html", "head",
];

const ENDS_A_PARAGRAPH: [&str; 22] = [
    "p",
    "div",
    "ul",
    "ol",
    "dl",
    "pre",
    "table",
    "blockquote",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "section",
    "article",
    "nav",
    "footer",
    "figure",
    "aside",
    "details",
];

/// The elements that are open, as far as their tags alone tell.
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

/// Whether a start tag ends an open element that has no end tag.
fn is_ended_by(open: &str, name: &str) -> bool {
    match open {
        "p" => OPEN_ENDED.contains(&name) || ENDS_A_PARAGRAPH.contains(&name),
        "dt" | "dd" => matches!(name, "dt" | "dd"),
        "td" | "th" => matches!(name, "td" | "th" | "tr" | "tbody"),
        "tr" | "thead" => name == open || name == "tbody",
        _ => name == open && OPEN_ENDED.contains(&open),
    }
}
