//! Adds and removes escapes in Markdown that no author wrote as such.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};
use regex::Regex;
use url::Url;

use super::events::{is_html, text_of};
use super::parse::Parsed;
use super::syntax::Syntax;
use crate::base::edits::Edits;
use crate::base::urls::is_web_url;

/// As far as a paragraph is read for what an escape in it guards against.
const PARAGRAPH_BYTES: usize = 4000;
const SAFE_SCHEMES: [&str; 4] = ["http", "https", "mailto", "tel"];

pub fn has_html(source: &str) -> bool {
    let events = || Parsed::new(source, Syntax::default()).events;
    source.contains('<') && events().iter().any(|(event, _)| is_html(event))
}

/// Where the markup that could run a script starts: each `<` of raw HTML, and the opening of a link
/// to something like `javascript:`.
fn active_markup(source: &str, syntax: Syntax) -> Vec<usize> {
    let mut offsets = Vec::new();
    for (event, range) in Parsed::new(source, syntax).events {
        let found = |marks: &'static [char]| {
            let marks = source[range.clone()].match_indices(marks);
            marks.map(|(offset, _)| range.start + offset)
        };
        match &event {
            // An address that a setting made a link is a web address, and has no opening.
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                dest_url,
                ..
            }) if is_web_url(dest_url) => {}
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                if Url::parse(dest_url).is_ok_and(|url| !SAFE_SCHEMES.contains(&url.scheme()))
                    || is_malformed_with_scheme(dest_url) =>
            {
                offsets.extend(found(&['[', '<']).next());
            }
            _ if is_html(&event) => offsets.extend(found(&['<'])),
            _ => {}
        }
    }
    offsets
}

fn is_malformed_with_scheme(url: &str) -> bool {
    Url::parse(url).is_err_and(|error| error != url::ParseError::RelativeUrlWithoutBase)
}

/// The Markdown with its raw HTML and its unsafe links as text.
pub fn without_html(source: &str, syntax: Syntax) -> String {
    // An escape may lay bare more markup, such as a link within what was an HTML block.
    const ROUNDS: usize = 4;
    let mut source = source.to_owned();
    for _ in 0..ROUNDS {
        let offsets = active_markup(&source, syntax);
        if offsets.is_empty() {
            return source;
        }
        let mut edits = Edits::default();
        for offset in offsets {
            edits.replace(offset..offset, "\\");
        }
        source = edits.apply(&source, &mut []);
    }
    source.replace('<', "&lt;").replace('[', "&#91;")
}

/// Markdown that shows a plain text as it is, with its line breaks.
pub fn as_markdown(text: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)([\\`*_\[<|~$]|&#?\w+;)|^(\d*)([-+=#>.)])").expect("the pattern is valid")
    });
    let escaped = MARKUP.replace_all(text, r"$2\$1$3");
    let paragraphs = escaped
        .split("\n\n")
        .map(|paragraph| paragraph.replace('\n', "  \n"));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

/// A title as the text of a heading.
pub fn heading_text(title: &str) -> String {
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\\`*_\[\]<~$#&]").expect("the pattern is valid"));
    let is_read_as_typed = || {
        let heading = ["# ", title].concat();
        text_of(&Parsed::new(&heading, Syntax::default()).events).trim() == title
    };
    // Half a link becomes a whole one where an agent quotes the heading.
    if !MARKUP.is_match(title) || (!title.contains("](") && is_read_as_typed()) {
        return title.to_owned();
    }
    MARKUP.replace_all(title, r"\$0").into_owned()
}

/// What stands between the brackets after a link's text.
pub fn link_target(url: &str, title: &str) -> String {
    let mut target = String::with_capacity(url.len());
    for c in url.chars() {
        match c {
            ' ' | '(' | ')' | '|' | '<' | '\n' => {
                target.push_str(&format!("%{:02X}", u32::from(c)))
            }
            _ => target.push(c),
        }
    }
    if !title.is_empty() {
        target.extend([
            " \"",
            &title.replace('\\', "\\\\").replace('"', "\\\""),
            "\"",
        ]);
    }
    target
}

/// A template writes `R&amp;D` for `R&D`, and a converter `R\&D`, `\$5` and `a\_b`. This undoes them
/// where Markdown reads the text alike.
pub fn without_needless_escapes(source: String) -> String {
    if !source.contains(['&', '\\']) {
        return source;
    }
    let mut edits = Edits::default();
    let mut is_in_code = false;
    let mut text_end = 0;
    let parser = Parser::new_ext(&source, Syntax::default().options);
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            // The parser starts a text at each entity, and after each escaping backslash.
            Event::Text(text) if !is_in_code => {
                let start = range.start;
                let is_escaped = text_end < start && source[..start].ends_with('\\');
                text_end = range.end;
                let (character, written) = match source.get(start..=start) {
                    Some(first @ ("&" | "$" | "_")) if is_escaped => (first, start - 1..start + 1),
                    Some("&") if *text != source[range.clone()] => (&*text, range),
                    _ => continue,
                };
                if let Some(plain) = plainly(character, &source, &written) {
                    edits.replace(written, plain);
                }
            }
            _ => {}
        }
    }
    edits.apply(&source, &mut [])
}

/// How to write the character that the escape at `range` stands for.
fn plainly<'a>(character: &'a str, source: &str, range: &Range<usize>) -> Option<&'a str> {
    let (before, after) = (&source[..range.start], &source[range.end..]);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '#';
    let follows_word = || (before.trim_end_matches(' ')).ends_with(char::is_alphanumeric);
    // Only a later dollar sign that no digit follows could make a formula of a price.
    let is_price = || {
        let paragraph = after[..after.floor_char_boundary(PARAGRAPH_BYTES)]
            .split("\n\n")
            .next();
        let mut after_signs = paragraph.unwrap_or_default().split('$');
        after_signs.all(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    match character {
        "&" if !after.trim_start_matches(is_in_name).starts_with(';') => Some(character),
        "_" if before.ends_with(char::is_alphanumeric)
            && after.starts_with(char::is_alphanumeric) =>
        {
            Some(character)
        }
        "$" if is_price() => Some(character),
        "'" | "\"" => Some(character),
        "<" => Some("\\<"),
        ">" if follows_word() => Some("\\>"),
        _ => None,
    }
}

/// A fence that nothing in the code can close.
pub fn fence_for(code: &str) -> String {
    let most_backticks = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat((most_backticks + 1).max(3))
}
