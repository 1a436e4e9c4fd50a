//! A page's summary: what its front matter states, what comes before `<!--more-->`, or else its first paragraph with text.

use std::ops::Range;

use jiff::tz::TimeZone;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::events::{Spanned, blocks, element, to_html};
use super::parse::Parsed;
use super::syntax::Syntax;
use crate::base::edits::{Edits, is_in_ranges};
use crate::formats::date;

pub fn is_more(event: &Event) -> bool {
    matches!(event, Event::Html(html) | Event::InlineHtml(html) if is_more_comment(html))
}

pub fn is_more_comment(html: &str) -> bool {
    html.trim()
        .strip_prefix("<!--")
        .and_then(|rest| rest.strip_suffix("-->"))
        .is_some_and(|word| word.trim().eq_ignore_ascii_case("more"))
}

/// Like `March 1, 2026 · 4 min read`, which themes put above a post.
fn is_dateline(text: &str) -> bool {
    const LONGEST: usize = 80;
    let parts = || text.split(['·', '•', '|']).map(str::trim);
    let is_sentence =
        |part: &str| part.ends_with(['.', '!', '?', '。']) || part.split_whitespace().count() > 5;
    text.len() <= LONGEST
        && !parts().any(is_sentence)
        && parts().any(|part| date::parse(part, &TimeZone::UTC).is_some())
}

/// Whether it has words, and is neither another generator's shortcode nor a dateline.
fn is_prose(text: &str) -> bool {
    let is_shortcode = ["{{", "{%", ":::"]
        .iter()
        .any(|opening| text.starts_with(opening));
    !is_shortcode && text.contains(char::is_alphanumeric) && !is_dateline(text)
}

/// The events of the summary. What was written wholly in HTML, such as a figure or a notice, is no
/// first paragraph.
pub fn find<'e>(events: &[Spanned<'e>], from_html: &[Range<usize>]) -> Vec<Spanned<'e>> {
    let is_note =
        |block: &&[Spanned]| matches!(block[0].0, Event::Start(Tag::FootnoteDefinition(_)));
    let chosen: Vec<&[Spanned]> = match events.iter().position(|(event, _)| is_more(event)) {
        Some(more) => blocks(&events[..more])
            .filter(|block| !is_note(block))
            .collect(),
        None => blocks(events)
            .filter(|block| !is_in_ranges(from_html, block[0].1.start) && has_prose(block))
            .take(1)
            .collect(),
    };
    // What is left of inline HTML was meant as text.
    let as_text = |(event, range): Spanned<'e>| match event {
        Event::InlineHtml(tag) => (Event::Text(tag), range),
        _ => (event, range),
    };
    chosen.into_iter().flatten().cloned().map(as_text).collect()
}

/// Whether it is a paragraph with words that stand directly in it, unlike an image's.
fn has_prose(block: &[Spanned]) -> bool {
    block[0].0 == Event::Start(Tag::Paragraph)
        && blocks(&block[1..]).any(|part| matches!(&part[0].0, Event::Text(text) if is_prose(text)))
}

/// HTML that is safe in a listing of many: closed, and without ids, footnotes or raw tags.
pub fn html(events: Vec<Event>) -> String {
    let mut kept = Vec::new();
    let mut open = Vec::new();
    for event in events {
        let event = match event {
            Event::Start(Tag::Heading { .. }) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::Heading(_)) => Event::End(TagEnd::Paragraph),
            Event::Html(_) | Event::InlineHtml(_) | Event::FootnoteReference(_) => continue,
            other => other,
        };
        match &event {
            Event::Start(tag) => open.push(tag.to_end()),
            Event::End(_) => {
                open.pop();
            }
            _ => {}
        }
        kept.push(event);
    }
    let closing = open.into_iter().rev().map(Event::End);
    to_html(kept.into_iter().chain(closing), 0)
}

/// A summary from front matter, without its emphasis, code marks and link targets. Many are written
/// as plain text, so the rest stays as typed: `Vec<T>`, `1. Mai`, `2*3*4` and `__init__`.
pub fn stated(written: &str) -> String {
    if !written.contains(['*', '_', '`', '[']) {
        return written.to_owned();
    }
    let events = Parsed::new(written, Syntax::default()).events;
    let mut edits = Edits::default();
    for (index, (event, range)) in events.iter().enumerate() {
        let is_in_word = written[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric());
        match event {
            Event::Code(code) => edits.replace(range.clone(), &**code),
            Event::Start(Tag::Emphasis | Tag::Strong)
                if is_in_word || written[range.clone()].starts_with("__") => {}
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {
                if let [_, inner @ .., _] = element(&events[index..]) {
                    let start = inner.first().map_or(range.end, |(_, first)| first.start);
                    let end = inner.last().map_or(range.end, |(_, last)| last.end);
                    edits.replace(range.start..start, "");
                    edits.replace(end..range.end, "");
                }
            }
            _ => {}
        }
    }
    edits.apply(written, &mut [])
}
