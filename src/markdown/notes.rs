//! Takes out of Markdown what its author wrote for nobody: comments, and `%%notes%%` in a site with
//! wikilinks.

use std::ops::Range;

use lol_html::{Settings, doc_comments};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use rustc_hash::FxHashSet;

use super::events::{Spanned, is_html};
use super::flaws::Flaw;
use super::parse::Parsed;
use super::summary;
use crate::base::diagnostic::Diagnostic;
use crate::base::edits::{Edits, is_in_ranges};
use crate::html;

/// Keeps two lists apart.
pub const EMPTY_COMMENT: &str = "<!-- -->";

/// The source without its notes, if it has any.
pub fn removed(parsed: &Parsed) -> Option<String> {
    let source = parsed.source;
    let mut ranges = Vec::new();
    if source.contains("<!--") {
        ranges = comments(parsed);
    }
    if parsed.syntax.settings.wikilinks && source.contains("%%") {
        ranges.extend(
            percent_signs(parsed)
                .chunks_exact(2)
                .map(|pair| pair[0]..pair[1] + 2),
        );
    }
    without(parsed, ranges)
}

/// The source without these ranges, and with its blocks as they were.
fn without(parsed: &Parsed, mut ranges: Vec<Range<usize>>) -> Option<String> {
    let (source, events) = (parsed.source, &parsed.events);
    if ranges.is_empty() {
        return None;
    }
    let ends_list = |index: &usize| matches!(events[*index].0, Event::End(TagEnd::List(_)));
    let separators: FxHashSet<usize> = (0..events.len())
        .filter(ends_list)
        .filter_map(|index| separator(&events[index + 1..]))
        .collect();
    let mut edits = Edits::default();
    ranges.sort_by_key(|range| range.start);
    // Where the last range ended that had only others before it on its line.
    let mut blank_end = 0;
    for mut range in ranges {
        let is_separator = separators.contains(&range.start);
        let starts_line = range.start == blank_end || source[..range.start].ends_with('\n');
        // The spaces that are left at the start of a line could make code of it.
        if starts_line && !is_separator {
            range.end = source.len() - source[range.end..].trim_start_matches([' ', '\t']).len();
            blank_end = range.end;
        }
        edits.replace(range, if is_separator { EMPTY_COMMENT } else { "" });
    }
    Some(edits.apply(source, &mut []))
}

/// Where a comment starts that keeps the list before it from taking in a list or code after it.
fn separator(after_list: &[Spanned]) -> Option<usize> {
    let [
        (Event::Start(Tag::HtmlBlock), comment),
        (Event::Html(html), _),
        rest @ ..,
    ] = after_list
    else {
        return None;
    };
    let (next, _) = rest
        .iter()
        .find(|(event, _)| matches!(event, Event::Start(_)))?;
    let would_join = matches!(
        next,
        Event::Start(Tag::List(_) | Tag::CodeBlock(CodeBlockKind::Indented))
    );
    (would_join && html.starts_with("<!--") && !summary::is_more_comment(html))
        .then_some(comment.start)
}

/// `<!--more-->` ends the summary, and servers and browsers act on the others.
fn is_instruction(comment: &str) -> bool {
    const STARTS: [&str; 6] = [
        "<!--#include",
        "<!--#echo",
        "<!--[if ",
        "<!--<![endif",
        "<!--email_off",
        "<!--/email_off",
    ];
    summary::is_more_comment(comment) || STARTS.iter().any(|start| comment.starts_with(start))
}

fn comments(parsed: &Parsed) -> Vec<Range<usize>> {
    let source = parsed.source;
    let mut ranges = Vec::new();
    let mut html = skeleton(parsed).unwrap_or_else(|| " ".repeat(source.len()));
    // Markdown escapes the end of a comment that outlasts its block, but the author meant it.
    let code = verbatim(parsed);
    for (start, end) in source.match_indices("-->") {
        html.replace_range(start..start + end.len(), end);
    }
    let last_end = source
        .rmatch_indices("-->")
        .map(|(end, _)| end)
        .find(|end| !is_in_ranges(&code, *end))
        .unwrap_or(0);
    for (event, range) in &parsed.events {
        // It also escapes the start of one that outlasts its paragraph.
        if matches!(event, Event::Text(text) if text.contains("<!--"))
            && !is_in_ranges(&code, range.start)
        {
            let starts = source[range.clone()]
                .match_indices("<!--")
                .map(|(offset, _)| range.start + offset);
            for start in
                starts.filter(|start| *start < last_end && !source[..*start].ends_with('\\'))
            {
                html.replace_range(start..start + "<!--".len(), "<!--");
            }
        }
        if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if info.contains("<!--"))
        {
            let line = source[range.clone()].lines().next().unwrap_or_default();
            let comment = line.find("<!--").unwrap_or(line.len());
            ranges.push(range.start + comment..range.start + line.len());
        }
    }
    let on_comment = doc_comments!(|comment| {
        let range = comment.source_location().bytes();
        if html[range.clone()].starts_with("<!--") && !is_instruction(&html[range.clone()]) {
            ranges.push(with_its_line(&html, range));
        }
        Ok(())
    });
    html::scan(
        html.as_bytes(),
        Settings::new().append_document_content_handler(on_comment),
        || false,
    );
    ranges
}

/// Where the marks of Obsidian's comments stand.
fn percent_signs(parsed: &Parsed) -> Vec<usize> {
    let code = verbatim(parsed);
    let offsets = parsed.source.match_indices("%%").map(|(offset, _)| offset);
    offsets
        .filter(|offset| !is_in_ranges(&code, *offset))
        .collect()
}

/// A `%%` without a partner hides the rest of a page in Obsidian, and is text elsewhere. After a
/// digit, it is a slip for `%`.
pub fn unclosed(parsed: &Parsed) -> Option<Flaw> {
    if !parsed.syntax.settings.wikilinks || !parsed.source.contains("%%") {
        return None;
    }
    let offset = *percent_signs(parsed).chunks_exact(2).remainder().first()?;
    let error = Diagnostic::error("this `%%` starts a note that never ends")
        .hint("end it with `%%`; or to show it, put it in backticks");
    let is_slip = parsed.source[..offset].ends_with(|c: char| c.is_ascii_digit());
    (!is_slip).then(|| Flaw {
        problem: error,
        offset,
        written: "%%".into(),
    })
}

/// Where code and formulas stand.
fn verbatim(parsed: &Parsed) -> Vec<Range<usize>> {
    let is_verbatim = |event: &Event| {
        matches!(
            event,
            Event::Start(Tag::CodeBlock(_))
                | Event::Code(_)
                | Event::InlineMath(_)
                | Event::DisplayMath(_)
        )
    };
    parsed
        .events
        .iter()
        .filter(|(event, _)| is_verbatim(event))
        .map(|(_, range)| range.clone())
        .collect()
}

/// An empty line would end an HTML block, so there a line that has nothing else goes whole.
fn with_its_line(html: &str, range: Range<usize>) -> Range<usize> {
    let before = html[..range.start].trim_end_matches([' ', '\t']);
    let has_own_line = html[range.end..].starts_with("\n") && before.ends_with(">\n");
    let is_followed_by_html = || {
        html[range.end + 1..]
            .trim_start_matches([' ', '\t'])
            .starts_with('<')
    };
    if has_own_line && is_followed_by_html() {
        before.len()..range.end + 1
    } else {
        range
    }
}

/// The source with all but its raw HTML blanked, byte for byte, since an element or a comment may
/// reach over many blocks. `None` if it has no raw HTML.
pub fn skeleton(parsed: &Parsed) -> Option<String> {
    let source = parsed.source;
    let mut pieces = parsed
        .events
        .iter()
        .filter(|(event, _)| is_html(event))
        .peekable();
    pieces.peek()?;
    let blank = |byte| if byte == b'\n' { byte } else { b' ' };
    let mut bytes: Vec<u8> = source.bytes().map(blank).collect();
    let mut keep = |start: usize, text: &str| {
        bytes[start..start + text.len()].copy_from_slice(text.as_bytes());
    };
    for (event, range) in pieces {
        let written = &source[range.clone()];
        let has_markers = matches!(event, Event::InlineHtml(html) if html.len() < written.len());
        let mut start = range.start;
        for line in written.split_inclusive('\n') {
            // In a quotation, the later lines of a tag start with `>`.
            let own = if has_markers {
                line.trim_start_matches([' ', '>'])
            } else {
                line
            };
            keep(start + line.len() - own.len(), own);
            start += line.len();
        }
    }
    String::from_utf8(bytes).ok()
}
