//! Takes a hidden page's teaser out of a page on which the generator lists it.
//!
//! A teaser is the element around the link or the title: the item of a list, or else the largest one
//! that holds no other teaser and nothing of the page's own, with what follows it. Any other link,
//! such as one to the terms of sale, takes only its own line along.

use ego_tree::{NodeId, NodeRef};
use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};
use scraper::{ElementRef, Node};

use super::listings::{self, Mention};
use super::wording::Wording;
use crate::formats::date;
use crate::html::tree::{Tree, around, block_around, heading_level, is, words};

/// Fewer could be a date or a tag that the page's source has by chance.
const WORDS_OF_A_SOURCE: usize = 4;

/// What a link or a short block stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// By its very title.
    HiddenTitle,
    Hidden,
    /// A public page that is no listing.
    Public,
}

/// `source` has the words of the page's own source, which stay.
pub fn remove(tree: &mut Tree, source: &Wording, target_of: impl Fn(&Mention) -> Option<Target>) {
    let mentions = listings::mentions(tree)
        .filter_map(|(element, mention)| Some((element, target_of(&mention)?)));
    let (public, hidden): (Vec<_>, Vec<_>) =
        mentions.partition(|(_, target)| *target == Target::Public);
    let others = || {
        public
            .iter()
            .map(|(link, _)| *link)
            .filter(|link| !is_in_sentence(*link))
    };
    let headings = others().filter(|link| is_heading_link(*link));
    let page = Listing {
        source,
        own: own_parts(tree, source, &hidden),
        with_public: holders(others().map(|link| *link)),
        with_public_heading: holders(headings.map(|link| *link)),
        with_hidden: holders(hidden.iter().map(|(element, _)| **element)),
    };
    let teasers: Vec<NodeId> = hidden
        .iter()
        .flat_map(|(element, target)| page.teaser(*element, *target))
        .collect();
    tree.remove(teasers);
}

/// These nodes, and all that stand around them.
fn holders<'a>(nodes: impl Iterator<Item = NodeRef<'a, Node>>) -> FxHashSet<NodeId> {
    nodes
        .flat_map(|node| node.ancestors().chain([node]))
        .map(|node| node.id())
        .collect()
}

fn is_in_sentence(link: ElementRef) -> bool {
    link.prev_sibling().and_then(words).is_some() && link.next_sibling().and_then(words).is_some()
}

fn is_heading(element: ElementRef) -> bool {
    heading_level(element).is_some() || is(element, &["dt"])
}

fn is_heading_link(link: ElementRef) -> bool {
    block_around(*link).is_some_and(is_heading) || link.descendent_elements().any(is_heading)
}

/// The nodes that hold the page's title or a block of its source, and those that hold all its text.
fn own_parts(tree: &Tree, source: &Wording, hidden: &[(ElementRef, Target)]) -> FxHashSet<NodeId> {
    let hidden: FxHashSet<NodeId> = hidden.iter().map(|(element, _)| element.id()).collect();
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
            own.extend(holders(texts.into_iter()));
        }
    }
    own
}

/// Each set has the nodes that hold such a thing.
struct Listing<'a> {
    source: &'a Wording,
    own: FxHashSet<NodeId>,
    with_public: FxHashSet<NodeId>,
    with_public_heading: FxHashSet<NodeId>,
    with_hidden: FxHashSet<NodeId>,
}

impl Listing<'_> {
    fn teaser(&self, mention: ElementRef, target: Target) -> Vec<NodeId> {
        let unless_authored = |element: ElementRef| {
            Vec::from_iter((!self.is_authored(element)).then(|| element.id()))
        };
        if let Some(item) = self.list_item(mention) {
            return unless_authored(item);
        }
        // A heading is unlike the links to an author or a series in its card.
        let has_heading = is_heading_link(mention);
        let others = if has_heading && !self.with_public_heading.is_empty() {
            &self.with_public_heading
        } else {
            &self.with_public
        };
        let is_free =
            |outer: &ElementRef| !others.contains(&outer.id()) && !self.own.contains(&outer.id());
        let line = around(*mention)
            .take_while(is_free)
            .find(|outer| is(*outer, &["p", "td", "th"]))
            .unwrap_or(mention);
        let item = around(*mention)
            .take_while(is_free)
            .last()
            .unwrap_or(mention);

        let has_label = [mention.prev_sibling(), mention.next_sibling()]
            .into_iter()
            .flatten()
            .filter_map(words)
            .any(|text| text.contains(char::is_alphabetic));
        let is_picture = mention.text().all(|text| text.trim().is_empty());
        let stands_for_page =
            has_heading || is_picture || (target == Target::HiddenTitle && !has_label);
        if is(line, &["td", "th"]) || !(stands_for_page || self.is_like_a_neighbour(item)) {
            return unless_authored(line);
        }
        let mut teaser = unless_authored(item);
        if is_heading(item) || !teaser.is_empty() {
            teaser.extend(self.rest(item, others));
            teaser.extend(
                item.prev_siblings()
                    .find_map(ElementRef::wrap)
                    .filter(|date| is(*date, &["time"]))
                    .map(|date| date.id()),
            );
        }
        teaser
    }

    /// A row counts where its table lists pages, and doesn't only link to one.
    fn list_item<'t>(&self, mention: ElementRef<'t>) -> Option<ElementRef<'t>> {
        let item = [mention]
            .into_iter()
            .chain(around(*mention))
            .find(|outer| is(*outer, &["li", "article", "tr"]))?;
        let is_whole =
            !self.own.contains(&item.id()) && !self.with_public_heading.contains(&item.id());
        let is_in_list = !is(item, &["tr"])
            || item
                .parent()
                .is_some_and(|rows| self.with_public.contains(&rows.id()))
            || self.fills_row(item);
        (is_whole && is_in_list).then_some(item)
    }

    /// Whether the row starts with the hidden page, or with a date.
    fn fills_row(&self, row: ElementRef) -> bool {
        let mut before = row
            .child_elements()
            .take_while(|cell| !self.with_hidden.contains(&cell.id()));
        let is_date = |cell: ElementRef| {
            date::parse(&String::from_iter(cell.text()), &TimeZone::UTC).is_some()
        };
        before.all(|cell| {
            is_date(cell) || !cell.text().any(|text| text.contains(char::is_alphabetic))
        })
    }

    /// Whether an element of its kind beside it is a public page's teaser.
    fn is_like_a_neighbour(&self, item: ElementRef) -> bool {
        const NEAR: usize = 8;
        let mut near = item
            .prev_siblings()
            .take(NEAR)
            .chain(item.next_siblings().take(NEAR))
            .filter_map(ElementRef::wrap);
        near.any(|other| {
            other.value().name == item.value().name
                && self.with_public.contains(&other.id())
                && !self.own.contains(&other.id())
        })
    }

    fn is_authored(&self, element: ElementRef) -> bool {
        self.source.has(&String::from_iter(element.text()), 1)
    }

    /// What follows an item up to the next. An excerpt may have headings too, but a heading or a date
    /// right before the next item belongs to that.
    fn rest(&self, item: ElementRef, others: &FxHashSet<NodeId>) -> Vec<NodeId> {
        let is_taken = |node: NodeRef<Node>| {
            [others, &self.own, &self.with_hidden]
                .iter()
                .any(|set| set.contains(&node.id()))
        };
        let ends = |next: ElementRef| {
            let leads = heading_level(next).is_some() || is(next, &["time"]);
            is(next, &["dt", "section", "article"])
                || self.is_authored(next)
                || (leads
                    && next
                        .next_siblings()
                        .find_map(ElementRef::wrap)
                        .is_some_and(|after| others.contains(&after.id())))
        };
        let rest = item
            .next_siblings()
            .take_while(|next| !is_taken(*next) && !ElementRef::wrap(*next).is_some_and(ends));
        rest.map(|node| node.id()).collect()
    }
}
