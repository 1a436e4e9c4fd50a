//! Takes out of converted Markdown what says nothing: links without words, and the page's title.
//!
//! It is a step of its own, since `inject` first needs those links to find teasers of hidden pages.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Tag};

use crate::base::edits::Edits;
use crate::base::text::{fold, letters};
use crate::markdown::events::{Spanned, blocks, element, text_of};
use crate::markdown::parse::Parsed;
use crate::markdown::syntax::Syntax;

pub fn tidied(markdown: &str, title: Option<&str>) -> String {
    let events = Parsed::new(markdown, Syntax::default()).events;
    let mut title = title.map(|title| letters(&fold(title)));
    let mut edits = Edits::default();
    for (index, (event, range)) in events.iter().enumerate() {
        let own = || element(&events[index..]);
        let says_nothing = match event {
            Event::Start(Tag::Link { .. }) => is_icon(own()),
            Event::Start(Tag::Heading { level, .. }) if may_be_title(*level, own()) => title
                .take_if(|title| *title == letters(&fold(&text_of(own()))))
                .is_some(),
            Event::Start(Tag::Paragraph | Tag::Item | Tag::List(_)) => has_only_icons(own()),
            _ => false,
        };
        if says_nothing {
            edits.replace(with_its_space(markdown, range.clone()), "");
        }
    }
    evenly_spaced(edits.apply(markdown, &mut []))
}

/// Some themes keep the `h1` for the site, and link a page's title to that page.
fn may_be_title(level: HeadingLevel, heading: &[Spanned]) -> bool {
    let is_link = matches!(heading.get(1), Some((Event::Start(Tag::Link { .. }), _)));
    level == HeadingLevel::H1 || (level == HeadingLevel::H2 && is_link)
}

/// With one empty line between blocks, whatever spaces the HTML had between its elements.
fn evenly_spaced(markdown: String) -> String {
    if !markdown.contains("\n\n ") && !markdown.contains(" \n\n") {
        return markdown;
    }
    let events = Parsed::new(&markdown, Syntax::default()).events;
    let mut edits = Edits::default();
    for block in blocks(&events).skip(1) {
        let start = block[0].1.start;
        let gap = markdown[..start].trim_end_matches([' ', '\n']).len()..start;
        if markdown[gap.clone()].contains("\n\n") {
            edits.replace(gap, "\n\n");
        }
    }
    edits.apply(&markdown, &mut [])
}

/// Whether a link has no text, or only the sign of a link to a heading.
fn is_icon(link: &[Spanned]) -> bool {
    let [(Event::Start(Tag::Link { dest_url, .. }), _), inner @ .., _] = link else {
        return false;
    };
    let is_sign = |c: char| {
        c.is_whitespace() || c == '\u{200b}' || (dest_url.contains('#') && "#¶§🔗".contains(c))
    };
    inner
        .iter()
        .all(|(event, _)| matches!(event, Event::Text(text) if text.chars().all(is_sign)))
}

/// Whether a block has nothing else, which an empty one doesn't either.
fn has_only_icons(mut events: &[Spanned]) -> bool {
    while let Some((event, _)) = events.first() {
        let length = match event {
            Event::Start(Tag::Link { .. }) if is_icon(element(events)) => element(events).len(),
            Event::Start(Tag::Paragraph | Tag::Item | Tag::List(_))
            | Event::End(_)
            | Event::SoftBreak => 1,
            Event::Text(text) if text.trim().is_empty() => 1,
            _ => return false,
        };
        events = &events[length..];
    }
    true
}

/// With the empty line after a block that stands alone, or the space before a line's last link.
fn with_its_space(markdown: &str, range: Range<usize>) -> Range<usize> {
    let (before, after) = (&markdown[..range.start], &markdown[range.end..]);
    let is_block = markdown[range.clone()].ends_with('\n');
    if is_block && (before.is_empty() || before.ends_with("\n\n")) {
        range.start..markdown.len() - after.trim_start_matches('\n').len()
    } else if after.is_empty() || after.starts_with('\n') {
        before.trim_end_matches(' ').len()..range.end
    } else {
        range
    }
}
