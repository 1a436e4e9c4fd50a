//! What agents get of a page: its Markdown with absolute links, and its plain text.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::escapes::link_target;
use super::events::{Spanned, text_of, until};
use super::headings::Heading;
use super::parse::Parsed;
use super::text::{Markdown, SectionUnits, Text, TextBlock, TextSection};
use super::{code, summary, unread};
use crate::base::edits::Edits;
use crate::base::memo::fingerprint;
use crate::base::source::Source;

/// In the plain text, a table's row is one line.
const CELL_END: &str = " | ";

struct Digest<'a> {
    source: &'a str,
    absolute: &'a mut dyn FnMut(&str) -> Option<String>,
    edits: Edits,
    plain: String,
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
        edits: parsed.rewrites.clone(),
        plain: String::with_capacity(source.len()),
        sections: Vec::new(),
    };
    digest.edits.replace(cut, "");
    digest.remove_definitions(&unread::definitions(source, &parsed.events));
    let mut blocks = digest.walk(events);
    blocks.sort_unstable();
    let block_of =
        |section: &TextSection| blocks.partition_point(|block| *block < section.in_markdown);
    let section_blocks: Vec<usize> = digest.sections.iter().map(block_of).collect();
    let mut edited = digest.edits.apply(source, &mut blocks);
    if let Some(fence) = open_fence(source, events) {
        edited = format!("{}\n{fence}", edited.trim_end());
    }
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
    blocks.dedup();
    for block in &mut blocks {
        *block -= start;
    }
    let plain = digest.plain;
    Text {
        fingerprint: fingerprint(&(markdown, &plain)),
        markdown: Markdown::new(markdown, file),
        blocks: TextBlock::all(markdown, &blocks),
        plain: plain.into(),
        sections,
    }
}

/// The fence of a last block of code that has no closing one, and would take in whatever is added
/// to the text.
fn open_fence<'s>(source: &'s str, events: &[Spanned]) -> Option<&'s str> {
    let (Event::End(TagEnd::CodeBlock), range) = events.last()? else {
        return None;
    };
    let start = events
        .iter()
        .rfind(|(event, _)| matches!(event, Event::Start(_)))?;
    if !matches!(
        start.0,
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
    ) {
        return None;
    }
    let block = source[range.clone()].trim();
    let sign = block.chars().next()?;
    let fence = &block[..block.len() - block.trim_start_matches(sign).len()];
    let last_line = block.lines().skip(1).last().unwrap_or_default().trim();
    let is_closed = last_line.starts_with(fence) && last_line.chars().all(|c| c == sign);
    (!is_closed).then_some(fence)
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
                    if let Tag::CodeBlock(kind) = tag
                        && let Some(caption) = code::caption(kind)
                    {
                        self.plain.extend([caption, "\n"]);
                    }
                    open.push(index);
                }
                Event::End(_) => {
                    if let Some(start) = open.pop() {
                        self.close(&events[start..=index]);
                    }
                }
                _ if summary::is_more(event) => self.remove_line_or_word(range),
                _ => self.leaf(event),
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
                    units: SectionUnits::default(),
                });
            }
        }
    }

    fn remove_line_or_word(&mut self, range: &Range<usize>) {
        let (before, after) = (&self.source[..range.start], &self.source[range.end..]);
        let is_line = self.source[range.clone()].ends_with('\n');
        if is_line && (before.is_empty() || before.ends_with("\n\n")) {
            let end = self.source.len() - after.trim_start_matches('\n').len();
            self.edits.replace(range.start..end, "");
        } else {
            let keeps_blocks_apart = is_line && !after.starts_with('\n');
            self.edits
                .replace(range.clone(), if keeps_blocks_apart { "\n" } else { "" });
        }
    }

    fn leaf(&mut self, event: &Event) {
        match event {
            // What is left of inline HTML was meant as text.
            Event::Text(text)
            | Event::InlineHtml(text)
            | Event::Code(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text) => self.plain.push_str(text),
            Event::SoftBreak => self.plain.push(' '),
            Event::HardBreak => self.plain.push('\n'),
            _ => {}
        }
    }

    /// Takes an element's events, from its start to its end.
    fn close(&mut self, events: &[Spanned]) {
        let [(Event::Start(tag), range), inner @ .., _] = events else {
            return;
        };
        match tag {
            Tag::Link { .. } | Tag::Image { .. } => self.link(tag, range.clone(), inner),
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough => {}
            Tag::TableCell => self.plain.push_str(CELL_END),
            Tag::TableHead | Tag::TableRow => {
                let cells_end = inner.last().map_or(range.end, |(_, cell)| cell.end);
                if let Some(surplus) = unread::surplus(self.source, cells_end..range.end) {
                    self.edits.replace(surplus, "");
                }
                self.plain
                    .truncate(self.plain.trim_end_matches(CELL_END).len());
                self.end_line();
            }
            _ => self.end_line(),
        }
    }

    fn end_line(&mut self) {
        if !self.plain.is_empty() && !self.plain.ends_with('\n') {
            self.plain.push('\n');
        }
    }

    fn link(&mut self, tag: &Tag, mut range: Range<usize>, inner: &[Spanned]) {
        let (Tag::Link {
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
        }) = tag
        else {
            return;
        };
        if matches!(link_type, LinkType::Autolink | LinkType::Email) {
            return;
        }
        let changed = (self.absolute)(dest_url);
        let is_payload = dest_url.starts_with("data:");
        if changed.is_none() && *link_type == LinkType::Inline && !is_payload {
            return;
        }
        // The parser leaves the `[]` of a collapsed link out of its range.
        if *link_type == LinkType::Collapsed && self.source[range.end..].starts_with("[]") {
            range.end += 2;
        }
        let opening = if tag.to_end() == TagEnd::Image {
            "!["
        } else {
            "["
        };
        let mut text_start = range.start + opening.len();
        if let (LinkType::WikiLink { .. }, Some((_, first))) = (link_type, inner.first()) {
            text_start = first.start;
        }
        let text_end = inner.last().map_or(text_start, |(_, last)| last.end);
        let (head, tail) = if is_payload {
            ("", String::new())
        } else {
            let url = changed.as_deref().unwrap_or(dest_url);
            (opening, format!("]({})", link_target(url, title)))
        };
        self.edits.replace(range.start..text_start, head);
        self.edits.replace(text_end..range.end, tail);
    }
}
