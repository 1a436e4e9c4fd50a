//! What every reader of the parser's events needs.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

pub type Spanned<'a> = (Event<'a>, Range<usize>);

pub fn to_html<'a>(events: impl IntoIterator<Item = Event<'a>>, source_length: usize) -> String {
    let mut html = String::with_capacity(source_length * 2);
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    // A strict CSP blocks the inline style with which pulldown-cmark aligns a column.
    if html.contains("<th style=\"text-align: ") {
        html = html
            .replace("<th style=\"text-align: ", "<th align=\"")
            .replace("<td style=\"text-align: ", "<td align=\"");
    }
    if html.contains('\0') {
        html.replace('\0', "\u{fffd}")
    } else {
        html
    }
}

pub fn is_html(event: &Event) -> bool {
    matches!(event, Event::Html(_) | Event::InlineHtml(_))
}

/// The events before the first `end`.
pub fn until<'a, 'e>(end: TagEnd, events: &'a [Spanned<'e>]) -> &'a [Spanned<'e>] {
    let length = events
        .iter()
        .position(|(event, _)| *event == Event::End(end));
    &events[..length.unwrap_or(0)]
}

/// The element that the first event starts, through its end. Any other event stands alone.
pub fn element<'a, 'e>(events: &'a [Spanned<'e>]) -> &'a [Spanned<'e>] {
    let mut depth = 0;
    let last = events.iter().position(|(event, _)| {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        depth <= 0
    });
    &events[..last.map_or(events.len(), |last| last + 1)]
}

/// The events of each top-level block.
pub fn blocks<'a, 'e>(mut events: &'a [Spanned<'e>]) -> impl Iterator<Item = &'a [Spanned<'e>]> {
    std::iter::from_fn(move || {
        let block = element(events);
        events = &events[block.len()..];
        (!block.is_empty()).then_some(block)
    })
}

/// The words of some events, without those of images.
pub fn text_of(events: &[Spanned]) -> String {
    let mut text = String::new();
    let mut in_image = false;
    for (event, _) in events {
        match event {
            Event::Start(Tag::Image { .. }) => in_image = true,
            Event::End(TagEnd::Image) => in_image = false,
            _ if in_image => {}
            Event::Text(words) | Event::Code(words) => text.push_str(words),
            Event::InlineMath(maths) | Event::DisplayMath(maths) => text.extend(["$", maths, "$"]),
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableCell,
            ) => text.push(' '),
            _ => {}
        }
    }
    text
}
