//! What agents get of a page: its Markdown with absolute links, and its plain text.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::raw::{Raw, may_have_address};
use super::ruby::Readings;
use super::text::{Markdown, Text, TextSection};
use super::{Heading, Parsed, Spanned, text_of, unseen, until};
use crate::base::html::Edits;
use crate::base::memo::fingerprint;
use crate::base::source::Source;

struct Digest<'a> {
    source: &'a str,
    absolute: &'a mut dyn FnMut(&str) -> Option<String>,
    edits: Edits,
    plain: String,
    readings: Readings,
    /// Each with its start in the source.
    sections: Vec<TextSection>,
}

/// `absolute` gives the URL for a link that needs another. `cut` is source to leave out, such as
/// the title's heading.
pub fn digest(
    parsed: &Parsed,
    events: &[Spanned],
    cut: Range<usize>,
    file: Option<&Arc<Source>>,
    absolute: &mut dyn FnMut(&str) -> Option<String>,
) -> Text {
    let source = parsed.source;
    let mut digest = Digest {
        source,
        absolute,
        edits: Edits::default(),
        plain: String::with_capacity(source.len()),
        readings: Readings::default(),
        sections: Vec::new(),
    };
    digest.edits.replace(cut, "");
    digest.remove_definitions(&unseen::definitions(source, &parsed.events));
    let mut blocks = digest.walk(events);
    blocks.sort_unstable();
    let block_of = |own: &TextSection| blocks.partition_point(|block| *block < own.in_markdown);
    let section_blocks: Vec<usize> = digest.sections.iter().map(block_of).collect();
    let mut edited = digest.edits.apply(source, &mut blocks);
    if edited.contains('\0') {
        edited = edited.replace('\0', " ");
    }
    let start = edited.len() - edited.trim_start_matches('\n').len();
    let markdown = edited[start..].trim_end();
    let mut sections = digest.sections;
    for (section, block) in sections.iter_mut().zip(section_blocks) {
        section.in_markdown = blocks[block].saturating_sub(start).min(markdown.len());
    }
    blocks.retain(|block| *block > start && block - start < markdown.len());
    for block in &mut blocks {
        *block -= start;
    }
    let plain = digest.plain;
    Text {
        fingerprint: fingerprint(&(markdown, &plain)),
        markdown: Markdown::new(markdown, file),
        blocks,
        plain: plain.into(),
        sections,
    }
}

impl Digest<'_> {
    /// Each reference link becomes an inline one, so that it works in a part that lacks the
    /// definitions.
    fn remove_definitions(&mut self, definitions: &[Range<usize>]) {
        for &Range { start, end } in definitions {
            let is_whole_line =
                self.source[..start].ends_with('\n') && self.source[end..].starts_with('\n');
            let end = if is_whole_line { end + 1 } else { end };
            self.edits.replace(start..end, "");
        }
    }

    /// Collects the edits and the plain text, and gives the start of each top-level block's line.
    fn walk(&mut self, events: &[Spanned]) -> Vec<usize> {
        let mut blocks = Vec::new();
        let mut open = Vec::new();
        for (index, (event, range)) in events.iter().enumerate() {
            if open.is_empty() {
                let newline = self.source[..range.start].rfind('\n');
                let start = newline.map_or(0, |newline| newline + 1);
                blocks.push(start);
                self.start_block(&events[index..], start);
            }
            if self.readings.has(event) {
                continue;
            }
            match event {
                Event::Start(tag) => {
                    // The text of a tight list's item has no end before a block in that item.
                    if matches!(
                        tag,
                        Tag::List(_)
                            | Tag::Heading { .. }
                            | Tag::CodeBlock(_)
                            | Tag::BlockQuote(_)
                            | Tag::Table(_)
                    ) {
                        self.end_line();
                    }
                    open.push(index);
                }
                Event::End(_) => {
                    if let Some(start) = open.pop() {
                        self.close(&events[start..=index]);
                    }
                }
                _ => self.leaf(event, range),
            }
        }
        blocks
    }

    /// Takes the events from a top-level block's on, and where its line starts.
    fn start_block(&mut self, events: &[Spanned], start: usize) {
        if self.plain.ends_with('\n') && !self.plain.ends_with("\n\n") {
            self.plain.push('\n');
        }
        if let (Event::Start(Tag::Heading { level, .. }), _) = events[0] {
            let inner = until(TagEnd::Heading(level), events);
            let title = text_of(inner);
            if !title.trim().is_empty() {
                self.sections.push(TextSection {
                    heading: Heading {
                        level: level as usize,
                        id: String::new(),
                        title,
                    },
                    in_markdown: start,
                    in_plain: self.plain.len(),
                });
            }
        }
    }

    fn leaf(&mut self, event: &Event, range: &Range<usize>) {
        match event {
            Event::InlineHtml(html) => self.inline_html(html, range),
            Event::Text(text)
            | Event::Code(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text) => self.plain.push_str(text),
            // Scripts without spaces wrap their lines in the middle of words.
            Event::SoftBreak if self.plain.ends_with(is_chinese_or_japanese) => {}
            Event::SoftBreak | Event::HardBreak => self.plain.push(' '),
            _ => {}
        }
    }

    fn inline_html(&mut self, html: &str, range: &Range<usize>) {
        if html.starts_with("<br") {
            self.plain.push(' ');
        }
        if html.starts_with("<!") || may_have_address(html) {
            self.raw(range.clone());
        }
    }

    /// Takes an element's events, from its start to its end.
    fn close(&mut self, events: &[Spanned]) {
        let [(Event::Start(tag), range), inner @ .., _] = events else {
            return;
        };
        match tag {
            Tag::Link {
                link_type,
                dest_url,
                title,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                ..
            } => {
                let opening = if tag.to_end() == TagEnd::Image {
                    "!["
                } else {
                    "["
                };
                let text_end = match inner.last() {
                    Some((_, last)) => last.end,
                    None => range.start + opening.len(),
                };
                self.link(*link_type, dest_url, title, text_end..range.end);
            }
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough => {}
            _ => {
                if *tag == Tag::HtmlBlock {
                    self.raw(range.clone());
                }
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        if !self.plain.is_empty() && !self.plain.ends_with('\n') {
            self.plain.push('\n');
        }
    }

    /// `tail` is what follows the link's text.
    fn link(&mut self, kind: LinkType, url: &str, title: &str, mut tail: Range<usize>) {
        if matches!(kind, LinkType::Autolink | LinkType::Email) {
            return;
        }
        let changed = (self.absolute)(url);
        if changed.is_none() && kind == LinkType::Inline {
            return;
        }
        // The parser leaves the `[]` of a collapsed link out of its range.
        if kind == LinkType::Collapsed && self.source[tail.end..].starts_with("[]") {
            tail.end += 2;
        }
        let url = changed
            .as_deref()
            .unwrap_or(url)
            .replace(' ', "%20")
            .replace('(', "%28")
            .replace(')', "%29")
            .replace('|', "%7C");
        let title = if title.is_empty() {
            String::new()
        } else {
            format!(" \"{}\"", title.replace('\\', "\\\\").replace('"', "\\\""))
        };
        self.edits.replace(tail, format!("]({url}{title})"));
    }

    fn raw(&mut self, range: Range<usize>) {
        let raw = Raw::read(&self.source[range.clone()]);
        raw.readdress(range.start, &mut self.edits, &mut self.absolute);
        let html = &self.source[range.clone()];
        for comment in raw
            .comments
            .iter()
            .filter(|own| html[(*own).clone()] != *unseen::EMPTY_COMMENT)
        {
            self.edits
                .replace(range.start + comment.start..range.start + comment.end, "");
        }
        self.plain.push_str(&raw.text);
    }
}

fn is_chinese_or_japanese(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{9fff}')
}
