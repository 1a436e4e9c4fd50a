//! What agents get of a page: its Markdown with absolute links and without comments, and its plain text.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::raw::{Raw, may_have_address};
use super::text::{Markdown, Text};
use super::{Parsed, Spanned};
use crate::base::html::Edits;
use crate::base::memo::fingerprint;
use crate::base::source::Source;

struct Digest<'a> {
    source: &'a str,
    absolute: &'a mut dyn FnMut(&str) -> Option<String>,
    edits: Edits,
    plain: String,
    /// The end of a comment that outlasts its HTML block.
    hidden_until: usize,
    in_script: bool,
}

/// `absolute` gives the URL for a link that needs another. `cut` is source to leave out, such as the title's heading.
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
        hidden_until: 0,
        in_script: false,
    };
    digest.edits.replace(cut, "");
    // Each reference link becomes an inline one, so that it works in a part that lacks the definitions.
    for definition in &parsed.definitions {
        let is_whole_line = source[..definition.start].ends_with('\n')
            && source[definition.end..].starts_with('\n');
        digest.edits.replace(
            definition.start..definition.end + usize::from(is_whole_line),
            "",
        );
    }
    let (mut blocks, mut open) = (Vec::new(), Vec::new());
    for (at, (event, range)) in events.iter().enumerate() {
        if open.is_empty() {
            blocks.push(
                source[..range.start]
                    .rfind('\n')
                    .map_or(0, |newline| newline + 1),
            );
        }
        match event {
            Event::Start(_) => open.push(at),
            Event::End(_) => {
                if let Some(start) = open.pop() {
                    digest.close(&events[start..=at]);
                }
            }
            _ => digest.leaf(event, range),
        }
    }
    blocks.sort_unstable();
    let edited = digest.edits.apply(source, &mut blocks);
    let edited = if edited.contains('\0') {
        edited.replace('\0', " ")
    } else {
        edited
    };
    let start = edited.len() - edited.trim_start_matches('\n').len();
    let markdown = edited[start..].trim_end();
    blocks.retain(|block| *block > start && block - start < markdown.len());
    blocks.iter_mut().for_each(|block| *block -= start);
    let plain = digest.plain;
    Text {
        fingerprint: fingerprint(&(markdown, &plain)),
        markdown: Markdown::new(markdown, file),
        blocks,
        plain: plain.into(),
    }
}

impl Digest<'_> {
    fn leaf(&mut self, event: &Event, range: &Range<usize>) {
        match event {
            _ if range.start < self.hidden_until => {}
            Event::InlineHtml(html) => {
                self.in_script = html.starts_with("<script") || html.starts_with("<style");
                self.plain
                    .push_str(if html.starts_with("<br") { " " } else { "" });
                if html.starts_with("<!") || may_have_address(html) {
                    self.raw(range.clone());
                }
            }
            _ if self.in_script => {}
            Event::Text(text)
            | Event::Code(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text) => self.plain.push_str(text),
            // Scripts without spaces wrap their lines in the middle of words.
            Event::SoftBreak
                if self
                    .plain
                    .chars()
                    .next_back()
                    .is_some_and(|c| matches!(c, '\u{3000}'..='\u{9fff}')) => {}
            Event::SoftBreak | Event::HardBreak => self.plain.push(' '),
            _ => {}
        }
    }

    /// Takes an element's events, from its start to its end.
    fn close(&mut self, events: &[Spanned]) {
        let [(Event::Start(tag), range), inner @ .., _] = events else {
            return;
        };
        match tag {
            _ if range.end <= self.hidden_until => {}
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
                let opening = range.start + if tag.to_end() == TagEnd::Image { 2 } else { 1 };
                self.link(
                    *link_type,
                    dest_url,
                    title,
                    inner.last().map_or(opening, |(_, last)| last.end)..range.end,
                );
            }
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough => {}
            _ => {
                if *tag == Tag::HtmlBlock {
                    self.raw(range.start.max(self.hidden_until)..range.end);
                }
                self.in_script = false;
                self.plain
                    .push_str(if self.plain.is_empty() || self.plain.ends_with('\n') {
                        ""
                    } else {
                        "\n"
                    });
            }
        }
    }

    /// `tail` is what follows the link's text.
    fn link(&mut self, kind: LinkType, url: &str, title: &str, mut tail: Range<usize>) {
        let changed = if matches!(kind, LinkType::Autolink | LinkType::Email) {
            return;
        } else {
            (self.absolute)(url)
        };
        if changed.is_none() && kind == LinkType::Inline {
            return;
        }
        // The parser leaves the `[]` of a collapsed link out of its range.
        tail.end += if kind == LinkType::Collapsed && self.source[tail.end..].starts_with("[]") {
            2
        } else {
            0
        };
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
        for comment in &raw.comments {
            let (start, mut end) = (range.start + comment.start, range.start + comment.end);
            if self.source[start..end].starts_with("<!--")
                && !self.source[start..end].ends_with("-->")
            {
                end = self.source[start..]
                    .find("-->")
                    .map_or(self.source.len(), |close| start + close + 3);
                self.hidden_until = end;
            }
            self.edits.replace(start..end, "");
        }
        self.plain.push_str(&raw.text);
    }
}
