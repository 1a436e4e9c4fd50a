//! What readers see of Markdown that has raw HTML, as Markdown without it.
//!
//! An element may reach over many blocks, so they are all rendered into one tree, with a mark after
//! each. A block without raw HTML that stands whole between two marks at the top of the tree stays
//! as it was written. The rest is converted from the tree.

use std::ops::Range;
use std::sync::LazyLock;

use ego_tree::NodeId;
use pulldown_cmark::{Event, Tag, TagEnd};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::events::{Spanned, blocks, is_html, text_of, to_html};
use super::flaws::{self, Flaw};
use super::page_html::Decorator;
use super::parse::Parsed;
use super::syntax::Syntax;
use super::{from_html, notes, summary, unread};
use crate::html::tree::{Tree, attribute, is};
use crate::html::{escape, main_text, unseen};

/// Starts a mark's text. It is a comment that lacks the `-->` which could end an author's.
const MARK: &str = "toolpress ";

/// The attribute of a tag that its author meant as text.
const PLACEHOLDER: &str = "toolpress-placeholder";
const HOLD_ONLY_TEXT: [&str; 7] = [
    "title",
    "textarea",
    "iframe",
    "xmp",
    "plaintext",
    "noembed",
    "noframes",
];

#[derive(Default)]
pub struct Seen {
    /// `None` if the Markdown has no raw HTML.
    source: Option<String>,
    /// The parts of `source` that were written wholly in HTML.
    pub from_html: Vec<Range<usize>>,
    /// The offsets of the footnotes that are defined in hidden elements.
    pub hidden_notes: FxHashSet<usize>,
    pub flaw: Option<Flaw>,
}

/// Blocks that follow each other, and the nodes that they became.
struct Stretch {
    blocks: Range<usize>,
    nodes: Vec<NodeId>,
}

impl Seen {
    pub fn of(parsed: &Parsed) -> Self {
        let tags = Tags::of(&parsed.events);
        let blocks: Vec<&[Spanned]> = blocks(&parsed.events)
            .skip_while(|block| !tags.are_in(block))
            .collect();
        let Some(start) = blocks.first().map(|block| block[0].1.start) else {
            return Self::default();
        };
        let marked = |(number, block): (usize, &&[Spanned])| {
            format!("{}<!{MARK}{number}>", tags.html(block))
        };
        let mut tree =
            match Tree::parse_fragment(&String::from_iter(blocks.iter().enumerate().map(marked))) {
                Ok(tree) => tree,
                Err(cause) => {
                    return Self {
                        source: Some(parsed.source[..start].to_owned()),
                        flaw: Some(flaws::unreadable_html(&cause, start)),
                        ..Self::default()
                    };
                }
            };

        let sizes = Vec::from_iter(
            stretches(&tree, blocks.len())
                .iter()
                .map(|stretch| stretch.size(&tree)),
        );
        unseen::remove(&mut tree);
        let hidden_notes = hidden_notes(&blocks, &tree);
        remove_noise(&mut tree);
        let mut changed = Vec::new();
        for (stretch, size) in stretches(&tree, blocks.len()).into_iter().zip(sizes) {
            let is_plain = matches!(&blocks[stretch.blocks.clone()], [only] if !tags.are_in(only));
            if !is_plain || stretch.size(&tree) != size {
                changed.push(stretch);
            }
        }
        Self {
            hidden_notes,
            ..Self::converted(parsed, &blocks, &changed, &tree)
        }
    }

    fn converted(
        parsed: &Parsed,
        blocks: &[&[Spanned]],
        stretches: &[Stretch],
        tree: &Tree,
    ) -> Self {
        let source = parsed.source;
        let is_all_html = |stretch: &Stretch| {
            let mut blocks = blocks[stretch.blocks.clone()].iter();
            blocks.all(|block| block[0].0 == Event::Start(Tag::HtmlBlock))
        };
        let belong_together = |a: &Stretch, b: &Stretch| {
            a.blocks.end == b.blocks.start && is_all_html(a) == is_all_html(b)
        };
        let definitions = unread::definitions(source, &parsed.events);
        let (mut markdown, mut done, mut from_html) = (String::new(), 0, Vec::new());
        for run in stretches.chunk_by(belong_together) {
            let start = blocks[run[0].blocks.start][0].1.start.max(done);
            let end = blocks[run[run.len() - 1].blocks.end - 1][0].1.end;
            markdown += source[done..start].trim_end_matches([' ', '\t']);
            if !markdown.is_empty() && !markdown.ends_with("\n\n") {
                markdown.push('\n');
            }
            let nodes = run.iter().flat_map(|stretch| &stretch.nodes);
            let converted = from_html::markdown(nodes.filter_map(|id| tree.node(*id)));
            if is_all_html(&run[0]) {
                from_html.push(markdown.len()..markdown.len() + converted.len());
            }
            if !converted.is_empty() {
                markdown.extend([&converted, "\n\n"]);
            }
            // Links in other blocks may need these.
            let first = definitions.partition_point(|definition| definition.start < start);
            for definition in definitions[first..]
                .iter()
                .take_while(|definition| definition.end <= end)
            {
                markdown.extend([&source[definition.clone()], "\n\n"]);
            }
            done = source.len() - source[end..].trim_start_matches(['\r', '\n']).len();
        }
        Self {
            source: Some(markdown + &source[done..]),
            from_html,
            ..Self::default()
        }
    }

    /// `parsed` is what it was made of.
    pub fn read<T>(&self, parsed: &Parsed, read: impl FnOnce(&Parsed) -> T) -> T {
        parsed.after(|_| self.source.clone(), read)
    }
}

impl Stretch {
    /// How many nodes it has in all.
    fn size(&self, tree: &Tree) -> usize {
        let nodes = self.nodes.iter().filter_map(|id| tree.node(*id));
        nodes.map(|node| node.descendants().count()).sum()
    }
}

/// Cuts the top of the tree at the marks that stand there.
fn stretches(tree: &Tree, block_count: usize) -> Vec<Stretch> {
    let (mut stretches, mut start, mut nodes) = (Vec::new(), 0, Vec::new());
    for node in tree.root().children() {
        let mark = node
            .value()
            .as_comment()
            .and_then(|text| text.strip_prefix(MARK)?.parse().ok());
        match mark.filter(|last: &usize| (start..block_count - 1).contains(last)) {
            Some(last) => {
                let nodes = std::mem::take(&mut nodes);
                stretches.push(Stretch {
                    blocks: start..last + 1,
                    nodes,
                });
                start = last + 1;
            }
            None => nodes.push(node.id()),
        }
    }
    stretches.push(Stretch {
        blocks: start..block_count,
        nodes,
    });
    stretches
}

/// The `<s>` of `Parser<S>` strikes nothing out. A table's rows need their table.
fn remove_noise(tree: &mut Tree) {
    const OF_TABLES: [&str; 5] = ["table", "caption", "thead", "tbody", "tfoot"];
    let placeholders = tree
        .elements()
        .filter(|element| attribute(*element, PLACEHOLDER).is_some() && !is(*element, &OF_TABLES));
    for id in Vec::from_iter(placeholders.map(|element| element.id())) {
        tree.rename(id, "span");
    }
    main_text::remove_noise(tree);
}

fn hidden_notes(blocks: &[&[Spanned]], tree: &Tree) -> FxHashSet<usize> {
    let shown: FxHashSet<usize> = tree
        .named("div")
        .filter_map(|note| attribute(note, "data-note")?.parse().ok())
        .collect();
    let notes = blocks
        .iter()
        .copied()
        .flatten()
        .filter(|(event, _)| *event == Event::End(TagEnd::FootnoteDefinition));
    notes
        .map(|(_, range)| range.start)
        .filter(|offset| !shown.contains(offset))
        .collect()
}

/// What readers see of a heading, as plain text.
pub fn words(events: &[Spanned]) -> String {
    if !events.iter().any(|(event, _)| is_html(event)) {
        return text_of(events);
    }
    let Ok(mut tree) = Tree::parse_fragment(&Tags::of(events).html(events)) else {
        return String::new();
    };
    unseen::remove(&mut tree);
    remove_noise(&mut tree);
    let markdown = from_html::markdown(tree.root().children());
    text_of(&Parsed::new(&markdown, Syntax::default()).events)
        .trim()
        .to_owned()
}

/// Tells the raw HTML among some events from what only looks like it.
struct Tags {
    /// The name in each end tag.
    ended: FxHashSet<String>,
}

impl Tags {
    fn of(events: &[Spanned]) -> Self {
        static END_TAG: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("</[A-Za-z][A-Za-z0-9-]*").expect("the pattern is valid"));
        let mut ended = FxHashSet::default();
        for (event, _) in events {
            if let Event::Html(html) | Event::InlineHtml(html) = event {
                ended.extend(
                    END_TAG
                        .find_iter(html)
                        .map(|tag| tag.as_str()[2..].to_ascii_lowercase()),
                );
            }
        }
        Self { ended }
    }

    /// The name in a tag like the `<T>` of `Vec<T>`, which its author meant as text.
    fn placeholder(&self, event: &Event) -> Option<String> {
        const ALWAYS_TAGS: [&str; 17] = [
            "br", "hr", "wbr", "p", "li", "dt", "dd", "tr", "td", "th", "rb", "rp", "rt", "script",
            "style", "template", "noscript",
        ];
        let Event::InlineHtml(tag) = event else {
            return None;
        };
        let name = tag.trim_matches(['<', '>']).to_ascii_lowercase();
        let is_bare = name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        (is_bare && !ALWAYS_TAGS.contains(&name.as_str()) && !self.ended.contains(&name))
            .then_some(name)
    }

    fn are_in(&self, block: &[Spanned]) -> bool {
        block.iter().any(|(event, _)| match event {
            Event::Html(html) if html.trim() == notes::EMPTY_COMMENT => false,
            _ => is_html(event) && !summary::is_more(event) && self.placeholder(event).is_none(),
        })
    }

    /// Footnotes keep their labels, which the rest of the source has too.
    fn html(&self, events: &[Spanned]) -> String {
        let html = |html: String| Event::Html(html.into());
        let prepare = |(event, range): &Spanned<'_>| {
            let event = match (event, self.placeholder(event)) {
                // Browsers take it for a tag all the same, which decides where hidden elements end.
                (Event::InlineHtml(tag), Some(name))
                    if !HOLD_ONLY_TEXT.contains(&name.as_str()) =>
                {
                    html(format!("{}<{name} {PLACEHOLDER}>", escape(tag)))
                }
                (Event::InlineHtml(tag), Some(_)) => Event::Text(tag.to_string().into()),
                (Event::FootnoteReference(label), _) => html(format!(
                    r##"<sup class="footnote-reference"><a href="#">{}</a></sup>"##,
                    escape(label)
                )),
                (Event::Start(Tag::FootnoteDefinition(label)), _) => html(format!(
                    r#"<div class="footnote-definition" data-note="{}"><sup class="footnote-definition-label">{}</sup>"#,
                    range.start,
                    escape(label)
                )),
                (Event::End(TagEnd::FootnoteDefinition), _) => html("</div>".into()),
                // The link to a heading ends any other that is open.
                (Event::End(TagEnd::Heading(level)), _) => html(format!("<a></a></{level}>\n")),
                _ if summary::is_more(event) => html(format!("<{0}></{0}>", from_html::MORE)),
                _ => event.clone().into_static(),
            };
            (event, range.clone())
        };
        let prepared: Vec<Spanned> = events.iter().map(prepare).collect();
        to_html(Decorator::default().decorate(&prepared), 0)
    }
}
