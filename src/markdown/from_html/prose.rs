//! Hands a tree's nodes to the converter, and mends what it would read otherwise than people do.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use ego_tree::NodeRef;
use html5ever::{Attribute, QualName, ns};
use markup5ever_rcdom::{self as rcdom, Handle, NodeData};
use regex::Regex;
use scraper::{ElementRef, Node};

use crate::base::edits::Edits;
use crate::base::text::is_chinese_or_japanese;
use crate::html::tree::{attribute, is};

/// The element that is put around TeX, which takes no escapes.
pub const FORMULA: &str = "toolpress-formula";
/// The element that stands for the comment which ends a summary.
pub const MORE: &str = "toolpress-more";
/// The attribute of raised or lowered text that a word goes on after.
pub const IN_WORD: &str = "toolpress-in-word";

const LITERAL: [&str; 9] = [
    "pre", "code", "kbd", "samp", "tt", "math", "script", "textarea", "xmp",
];

pub fn mended<'a>(nodes: impl Iterator<Item = NodeRef<'a, Node>>) -> Handle {
    let document = rcdom::Node::new(NodeData::Document);
    add_nodes(&document, nodes, false);
    document
}

fn add_nodes<'a>(
    parent: &Handle,
    nodes: impl Iterator<Item = NodeRef<'a, Node>>,
    is_literal: bool,
) {
    let add_words = if is_literal { add_text } else { add_prose };
    // What was removed may have parted a text.
    let mut text = String::new();
    let mut previous = None;
    for node in nodes {
        if let Some(words) = node.value().as_text() {
            text.push_str(words);
        }
        let Some(element) = ElementRef::wrap(node) else {
            continue;
        };
        // An empty block still parts what stands around it.
        let is_empty = !is_literal && says_nothing(element);
        if is_empty && is(element, &["a", "li"]) {
            continue;
        }
        if !is_literal
            && text.is_empty()
            && previous.is_some_and(|previous| are_apart(previous, element))
        {
            text.push(' ');
        }
        add_words(parent, &std::mem::take(&mut text));
        let copy = add_element(parent, element.value().name.clone(), attributes(element));
        if !is_empty {
            add_nodes(&copy, node.children(), is_literal || is(element, &LITERAL));
        }
        previous = Some(element);
    }
    add_words(parent, &text);
}

fn attributes(element: ElementRef) -> Vec<Attribute> {
    let mut all = element.value().attrs.clone();
    let is_in_word = || {
        let mut after = element.next_sibling()?.descendants();
        let text = after.find_map(|node| node.value().as_text())?;
        Some(text.starts_with(|c: char| c.is_ascii_alphanumeric()))
    };
    if is(element, &["sup", "sub"]) && is_in_word() == Some(true) {
        all.push((QualName::new(None, ns!(), IN_WORD.into()), "".into()));
    }
    all.into_iter()
        .map(|(name, value)| Attribute { name, value })
        .collect()
}

fn add(parent: &Handle, data: NodeData) -> Handle {
    let child = rcdom::Node::new(data);
    child.parent.set(Some(Rc::downgrade(parent)));
    parent.children.borrow_mut().push(child.clone());
    child
}

fn add_element(parent: &Handle, name: QualName, attributes: Vec<Attribute>) -> Handle {
    let element = NodeData::Element {
        name,
        attrs: RefCell::new(attributes),
        template_contents: RefCell::default(),
        mathml_annotation_xml_integration_point: false,
    };
    add(parent, element)
}

fn add_text(parent: &Handle, text: &str) {
    if !text.is_empty() {
        let contents = RefCell::new(text.into());
        add(parent, NodeData::Text { contents });
    }
}

fn add_prose(parent: &Handle, text: &str) {
    static TEX: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"\$\$[^$]+\$\$|\\\([^$]+?\\\)|\\\[[^$]+?\\\]|\$[^ \t\n$](?:[^$]*[^ \t\n$])?\$|\$ [^$\n]*\\[a-z][^$\n]* \$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let text = with_lines_joined(text);
    let mut done = 0;
    for found in TEX.find_iter(&text) {
        // As in `$5-$10`.
        if found.as_str().ends_with('$')
            && text[found.end()..].starts_with(|c: char| c.is_ascii_digit())
        {
            continue;
        }
        add_text(parent, &text[done..found.start()]);
        let formula = add_element(
            parent,
            QualName::new(None, ns!(html), FORMULA.into()),
            Vec::new(),
        );
        add_text(&formula, found.as_str());
        done = found.end();
    }
    add_text(parent, &text[done..]);
}

/// Scripts without spaces wrap their lines anywhere.
fn with_lines_joined(text: &str) -> String {
    let mut edits = Edits::default();
    for (offset, _) in text.match_indices('\n') {
        let after = text[offset + 1..].trim_start_matches([' ', '\t']);
        if text[..offset].ends_with(is_chinese_or_japanese)
            && after.starts_with(is_chinese_or_japanese)
        {
            edits.replace(offset..text.len() - after.len(), "");
        }
    }
    edits.apply(text, &mut [])
}

/// A link or a block without words or pictures. The sign of a link to a heading is no word.
fn says_nothing(element: ElementRef) -> bool {
    let signs = match (element.value().name(), attribute(element, "href")) {
        ("a", Some(href)) if href.contains('#') => "\u{200b}#¶§🔗",
        ("a", Some(_)) | ("li" | "p" | "div", _) => "\u{200b}",
        _ => return false,
    };
    element.descendants().all(|node| match node.value() {
        Node::Text(text) => text.chars().all(|c| c.is_whitespace() || signs.contains(c)),
        Node::Element(inner) => match inner.name() {
            "img" => {
                let mut telling = inner.attrs().filter(|(key, _)| {
                    *key == "alt" || key.contains("src") || key.starts_with("data-")
                });
                telling.all(|(_, value)| value.is_empty() || value.starts_with("data:"))
            }
            name => !["iframe", "video", "audio", "embed", "input", "hr", MORE].contains(&name),
        },
        _ => true,
    })
}

/// Whether a style sheet is likely to set two elements apart that have no space between them. A
/// single letter is an initial.
fn are_apart(first: ElementRef, second: ElementRef) -> bool {
    if is(first, &["kbd", "samp", "tt"]) {
        return first.value().name == second.value().name;
    }
    let (Some((before, is_only_emphasis)), Some((after, _))) = (
        edge_text(first, NodeRef::last_child),
        edge_text(second, NodeRef::first_child),
    ) else {
        return false;
    };
    let is_initial = before.chars().nth(1).is_none() && before.starts_with(char::is_alphabetic);
    !is_initial
        && !is_only_emphasis
        && before.ends_with(|c: char| c.is_alphanumeric() || c == '%')
        && after.starts_with(|c: char| c.is_alphanumeric() || "#$€£".contains(c))
}

/// The text at one end of an element within a line, and whether only emphasis stands around it.
fn edge_text<'a>(
    element: ElementRef<'a>,
    inner: fn(&NodeRef<'a, Node>) -> Option<NodeRef<'a, Node>>,
) -> Option<(&'a str, bool)> {
    let (mut node, mut is_only_emphasis) = (*element, true);
    while let Some(element) = node.value().as_element() {
        match element.name() {
            "b" | "em" | "i" | "strong" => {}
            "a" | "data" | "label" | "small" | "span" | "time" => is_only_emphasis = false,
            _ => return None,
        }
        node = inner(&node)?;
    }
    Some((node.value().as_text()?, is_only_emphasis))
}
