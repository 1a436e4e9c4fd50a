//! Takes out of converted Markdown what says nothing: the page's title, and spaces between blocks.

use pulldown_cmark::{Event, HeadingLevel, Tag};

use crate::base::edits::Edits;
use crate::base::text::{fold, letters};
use crate::markdown::events::{Spanned, blocks, text_of};
use crate::markdown::parse::Parsed;
use crate::markdown::syntax::Syntax;

/// The source without the heading that has the title, if one does.
pub fn without_title(parsed: &Parsed, title: &str) -> Option<String> {
    let title = letters(&fold(title));
    let heading = blocks(&parsed.events)
        .find(|block| may_be_title(block) && letters(&fold(&text_of(block))) == title)?;
    let (before, after) = (
        &parsed.source[..heading[0].1.start],
        &parsed.source[heading[0].1.end..],
    );
    Some([before, after.trim_start_matches('\n')].concat())
}

/// Some themes keep the `h1` for the site, and link a page's title to that page.
fn may_be_title(block: &[Spanned]) -> bool {
    let [
        (Event::Start(Tag::Heading { level, .. }), _),
        (first, _),
        ..,
    ] = block
    else {
        return false;
    };
    *level == HeadingLevel::H1
        || (*level == HeadingLevel::H2 && matches!(first, Event::Start(Tag::Link { .. })))
}

/// With one empty line between blocks, whatever spaces the HTML had between its elements.
pub fn evenly_spaced(markdown: String) -> String {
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
