//! HTML as the tree that a browser makes of it.

use ego_tree::iter::Edge;
use ego_tree::{NodeId, NodeRef};
use html5ever::tendril::TendrilSink;
use html5ever::{LocalName, ParseOpts, QualName, ns};
use scraper::node::Element;
use scraper::{ElementRef, Html, HtmlTreeSink, Node, Selector};

use crate::base::limits;

/// The parser adds the document, `html` and `body`, and text is a level of its own.
const DEEPEST: usize = limits::HTML_NESTING + 4;

pub struct Tree {
    html: Html,
    root: NodeId,
}

impl Tree {
    /// Fails with the reason.
    pub fn parse(source: &str) -> Result<Self, String> {
        // Each tag takes the parser as long as the tree is deep, so it is stopped on its way down.
        const STEP: usize = 4096;
        let too_deep = || {
            format!(
                "its elements are nested deeper than the limit of {}",
                limits::HTML_NESTING
            )
        };
        let sink = HtmlTreeSink::new(Html::new_document());
        let mut parser = html5ever::parse_document(sink, ParseOpts::default());
        let mut rest = source;
        while !rest.is_empty() {
            let (step, tail) = rest.split_at(rest.floor_char_boundary(STEP));
            parser.process(step.into());
            rest = tail;
            let so_far = parser.tokenizer.sink.sink.0.borrow();
            let newest = so_far.tree.nodes().next_back();
            if newest.is_some_and(|node| node.ancestors().count() > DEEPEST) {
                return Err(too_deep());
            }
        }
        let html = parser.finish();
        if depth(html.tree.root()) > DEEPEST {
            return Err(too_deep());
        }
        let root = html.root_element().id();
        Ok(Self { html, root })
    }

    /// For HTML that stands within a page. Its root is the body.
    pub fn parse_fragment(source: &str) -> Result<Self, String> {
        let mut tree = Self::parse(&["<!doctype html><body>", source].concat())?;
        let body = tree
            .root()
            .child_elements()
            .find(|element| is(*element, &["body"]));
        tree.root = body.map_or(tree.root, |body| body.id());
        Ok(tree)
    }

    pub fn root(&self) -> ElementRef<'_> {
        let root = self.node(self.root).and_then(ElementRef::wrap);
        root.expect("the root is an element")
    }

    pub fn node(&self, id: NodeId) -> Option<NodeRef<'_, Node>> {
        self.html.tree.get(id)
    }

    /// Those below the root, in order.
    pub fn elements(&self) -> impl Iterator<Item = ElementRef<'_>> {
        self.root().descendent_elements().skip(1)
    }

    /// Those below the root, in the order of the source. Looking through all that was parsed is
    /// faster than walking the tree.
    pub fn named(&self, name: &str) -> impl Iterator<Item = ElementRef<'_>> {
        let name = LocalName::from(name);
        let parsed = self.html.tree.nodes().filter_map(ElementRef::wrap);
        parsed
            .filter(move |element| element.value().name.local == name)
            .filter(|element| element.ancestors().any(|outer| outer.id() == self.root))
    }

    /// The elements that pass the test and stand in no other that does, in order.
    pub fn outermost(&self, mut test: impl FnMut(ElementRef) -> bool) -> Vec<NodeId> {
        let mut found = Vec::new();
        let mut waiting = vec![self.root().first_child()];
        while let Some(next) = waiting.pop() {
            let Some(node) = next else { continue };
            waiting.push(node.next_sibling());
            if ElementRef::wrap(node).is_some_and(&mut test) {
                found.push(node.id());
            } else {
                waiting.push(node.first_child());
            }
        }
        found
    }

    pub fn remove(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        for id in nodes {
            if let Some(mut node) = self.html.tree.get_mut(id) {
                node.detach();
            }
        }
    }

    pub fn remove_where(&mut self, test: impl FnMut(ElementRef) -> bool) {
        self.remove(self.outermost(test));
    }

    /// Makes these nodes all that the root holds.
    pub fn narrow_to(&mut self, nodes: Vec<NodeId>) {
        let mut root = self.html.tree.orphan(new_element("div"));
        for id in nodes {
            root.append_id(id);
        }
        self.root = root.id();
    }

    /// The element loses its attributes too.
    pub fn rename(&mut self, element: NodeId, name: &str) {
        if let Some(mut node) = self.html.tree.get_mut(element) {
            *node.value() = new_element(name);
        }
    }

    pub(super) fn move_to_start(&mut self, node: NodeId, into: NodeId) {
        if let Some(mut parent) = self.html.tree.get_mut(into) {
            parent.prepend_id(node);
        }
    }
}

fn new_element(name: &str) -> Node {
    Node::Element(Element::new(
        QualName::new(None, ns!(html), name.into()),
        Vec::new(),
    ))
}

fn depth(root: NodeRef<Node>) -> usize {
    let (mut depth, mut deepest) = (0, 0);
    for edge in root.traverse() {
        match edge {
            Edge::Open(_) => depth += 1,
            Edge::Close(_) => depth -= 1,
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// For one that is written in this program.
pub fn selector(text: &str) -> Selector {
    Selector::parse(text).expect("the selector is valid")
}

pub fn is(element: ElementRef, names: &[&str]) -> bool {
    names.contains(&element.value().name())
}

/// Unlike `ElementRef::attr`, this doesn't intern the name at each call.
pub fn attribute<'a>(element: ElementRef<'a>, name: &str) -> Option<&'a str> {
    let (_, value) = element.value().attrs().find(|(key, _)| *key == name)?;
    Some(value.trim())
}

pub fn has_role(element: ElementRef, role: &str) -> bool {
    attribute(element, "role") == Some(role)
}

/// A node's text, if it is one that isn't blank.
pub fn words(node: NodeRef<'_, Node>) -> Option<&str> {
    node.value()
        .as_text()
        .map(|text| &**text)
        .filter(|text| !text.trim().is_empty())
}

/// The elements around a node, nearest first.
pub fn around<'a>(node: NodeRef<'a, Node>) -> impl Iterator<Item = ElementRef<'a>> {
    node.ancestors().filter_map(ElementRef::wrap)
}

/// 1 for `h1`.
pub fn heading_level(element: ElementRef) -> Option<usize> {
    element.value().name().strip_prefix('h')?.parse().ok()
}

/// Whether an element of this name starts a line of its own.
pub fn is_block(name: &str) -> bool {
    const BLOCKS: [&str; 30] = [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "figcaption",
        "figure",
        "footer",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "li",
        "main",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "table",
        "tr",
        "ul",
    ];
    BLOCKS.contains(&name)
}

/// The nearest block around a node.
pub fn block_around(node: NodeRef<'_, Node>) -> Option<ElementRef<'_>> {
    around(node).find(|element| is_block(element.value().name()))
}
