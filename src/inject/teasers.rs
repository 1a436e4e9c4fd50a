//! Takes a hidden page's teaser out of a page on which the generator lists it.
//!
//! A teaser is the largest element around the link or the title that holds no other item of the
//! list and nothing of the page's own, with what follows it up to the next of those.

use ego_tree::{NodeId, NodeRef};
use rustc_hash::{FxHashMap, FxHashSet};
use scraper::{ElementRef, Node};

use super::listings::{self, Mention};
use super::wording::Wording;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::html::tree::{Tree, around, attribute, block_around, heading_level, is};

/// Fewer could be a date or a tag that the page's source has by chance.
const WORDS_OF_A_SOURCE: usize = 4;

/// `source` has the words of the page's own source, which stay.
pub fn remove(tree: &mut Tree, source: &Wording, is_hidden: impl Fn(&Mention) -> bool) {
    let mentions: Vec<_> = listings::mentions(tree).collect();
    let hidden: FxHashSet<NodeId> = mentions
        .iter()
        .filter(|(_, mention)| is_hidden(mention))
        .map(|(element, _)| element.id())
        .collect();
    let own = own_parts(tree, source, &hidden);

    let mut alike = FxHashMap::<Fingerprint, Vec<&(ElementRef, Mention)>>::default();
    for mention in &mentions {
        alike.entry(shape(mention.0)).or_default().push(mention);
    }
    let mut teasers = Vec::new();
    for elements in alike.values().filter(|elements| {
        elements
            .iter()
            .any(|(element, _)| hidden.contains(&element.id()))
    }) {
        // A teaser may link to its page twice.
        let items: Vec<_> = elements
            .chunk_by(|(_, a), (_, b)| a.href == b.href && (a.href.is_some() || a.text == b.text))
            .collect();
        // For each node, the number of the one item that it holds, unless it holds several.
        let mut holders = FxHashMap::<NodeId, Option<usize>>::default();
        for (number, item) in items.iter().enumerate() {
            for node in item
                .iter()
                .flat_map(|(element, _)| element.ancestors().chain([**element]))
            {
                let held = holders.entry(node.id()).or_insert(Some(number));
                *held = held.filter(|other| *other == number);
            }
        }
        let list = List {
            holders,
            own: &own,
            source,
        };
        for (element, _) in elements
            .iter()
            .filter(|(element, _)| hidden.contains(&element.id()))
        {
            teasers.extend(list.teaser(*element));
        }
    }
    tree.remove(teasers);
}

/// Items of one list stand within the same kinds of element. A link within a sentence is unlike one
/// that stands alone.
fn shape(element: ElementRef) -> Fingerprint {
    let names = Vec::from_iter(
        around(*element)
            .chain([element])
            .map(|outer| outer.value().name()),
    );
    let is_in_sentence = element
        .prev_sibling()
        .and_then(words)
        .and(element.next_sibling().and_then(words))
        .is_some();
    fingerprint(&(names, attribute(element, "class"), is_in_sentence))
}

/// The nodes that hold the page's title or a block of its source, and those that hold all its text.
fn own_parts(tree: &Tree, source: &Wording, hidden: &FxHashSet<NodeId>) -> FxHashSet<NodeId> {
    let mut blocks = FxHashMap::<NodeId, (ElementRef, Vec<NodeRef<Node>>)>::default();
    for node in tree
        .root()
        .descendants()
        .filter(|node| words(*node).is_some())
    {
        if let Some(block) = block_around(node) {
            blocks
                .entry(block.id())
                .or_insert((block, Vec::new()))
                .1
                .push(node);
        }
    }
    let mut own: FxHashSet<NodeId> = tree
        .root()
        .children()
        .chain([*tree.root()])
        .map(|node| node.id())
        .collect();
    for (block, mut texts) in blocks.into_values() {
        let text: String = texts.iter().filter_map(|node| words(*node)).collect();
        if is(block, &["h1"]) || source.has(&text, WORDS_OF_A_SOURCE) {
            texts.retain(|node| !node.ancestors().any(|outer| hidden.contains(&outer.id())));
            own.extend(
                texts
                    .iter()
                    .flat_map(|node| node.ancestors().chain([*node]))
                    .map(|node| node.id()),
            );
        }
    }
    own
}

/// Its text, if it is one that isn't blank.
fn words(node: NodeRef<'_, Node>) -> Option<&str> {
    node.value()
        .as_text()
        .map(|text| &**text)
        .filter(|text| !text.trim().is_empty())
}

struct List<'a> {
    holders: FxHashMap<NodeId, Option<usize>>,
    own: &'a FxHashSet<NodeId>,
    source: &'a Wording,
}

impl List<'_> {
    fn teaser(&self, mention: ElementRef) -> Vec<NodeId> {
        let mut item = mention;
        for outer in around(*mention) {
            let has_others = self.holders.get(&outer.id()) == Some(&None);
            // The cells before a link say what its row is about, which may be anything.
            if has_others || self.own.contains(&outer.id()) || is(item, &["td", "th"]) {
                break;
            }
            item = outer;
        }
        let is_heading = heading_level(item).is_some() || is(item, &["dt"]);
        let mut teaser = Vec::new();
        if !self.is_authored(item) {
            teaser.push(item.id());
        }
        if is_heading || !(teaser.is_empty() || is(item, &["li", "article"])) {
            let rest = item
                .next_siblings()
                .take_while(|next| !self.ends(item, *next));
            teaser.extend(rest.map(|node| node.id()));
            teaser.extend(
                self.headed_start(item)
                    .filter(|_| !is_heading)
                    .unwrap_or_default(),
            );
        }
        teaser
    }

    fn is_authored(&self, element: ElementRef) -> bool {
        self.source.has(&String::from_iter(element.text()), 1)
    }

    /// What stands before a link like "Read on", from a generated heading on that links to nothing.
    fn headed_start(&self, item: ElementRef) -> Option<Vec<NodeId>> {
        let mut start = Vec::new();
        for node in item
            .prev_siblings()
            .take_while(|node| !self.is_taken(*node))
        {
            start.push(node.id());
            if let Some(heading) =
                ElementRef::wrap(node).filter(|element| heading_level(*element).is_some())
            {
                let has_link = heading.descendent_elements().any(|inner| is(inner, &["a"]));
                return (!has_link && !self.is_authored(heading)).then_some(start);
            }
        }
        None
    }

    fn is_taken(&self, node: NodeRef<Node>) -> bool {
        self.holders.contains_key(&node.id()) || self.own.contains(&node.id())
    }

    /// Whether a later sibling is no part of an item any more.
    fn ends(&self, item: ElementRef, next: NodeRef<Node>) -> bool {
        let starts_next = ElementRef::wrap(next).is_some_and(|next| match heading_level(next) {
            Some(level) => heading_level(item).is_none_or(|above| level <= above),
            None => is(next, &["dt"]),
        });
        starts_next || self.is_taken(next)
    }
}
