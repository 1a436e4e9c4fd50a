//! Adds and removes escapes in Markdown that data gave.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;
use url::Url;

use super::EXTENSIONS;
use crate::base::html::Edits;

const SAFE_SCHEMES: [&str; 4] = ["http", "https", "mailto", "tel"];

fn is_html(event: &Event) -> bool {
    matches!(event, Event::Html(_) | Event::InlineHtml(_))
}

pub fn has_html(source: &str) -> bool {
    source.contains('<') && Parser::new_ext(source, EXTENSIONS).any(|event| is_html(&event))
}

/// Where the markup that could run a script starts: each `<` of raw HTML, and the opening of a link
/// to something like `javascript:`.
fn active_markup(source: &str) -> Vec<usize> {
    let mut offsets = Vec::new();
    for (event, range) in Parser::new_ext(source, EXTENSIONS).into_offset_iter() {
        let found = |marks: &'static [char]| {
            let marks = source[range.clone()].match_indices(marks);
            marks.map(|(offset, _)| range.start + offset)
        };
        match &event {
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
pub fn without_html(source: &str) -> String {
    // An escape may lay bare more markup, such as a link within what was an HTML block.
    const ROUNDS: usize = 4;
    let mut source = source.to_owned();
    for _ in 0..ROUNDS {
        let offsets = active_markup(&source);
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
    let paragraphs = escaped.split("\n\n").map(|own| own.replace('\n', "  \n"));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

/// A template writes `R&amp;D` for `R&D`, and a converter `R\&D`. This undoes both where Markdown
/// reads the text alike.
pub fn without_needless_escapes(source: String) -> String {
    if !source.contains('&') {
        return source;
    }
    let mut edits = Edits::default();
    let mut is_in_code = false;
    let mut text_end = 0;
    for (event, range) in Parser::new_ext(&source, EXTENSIONS).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            // The parser starts a text at each entity, and after each escaping backslash.
            Event::Text(text) if !is_in_code => {
                let start = range.start;
                let is_escaped = text_end < start && source[..start].ends_with('\\');
                text_end = range.end;
                let (character, written) = match source[start..].starts_with('&') {
                    true if is_escaped => ("&", start - 1..start + 1),
                    true if *text != source[range.clone()] => (&*text, range),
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
    match character {
        "&" if !after.trim_start_matches(is_in_name).starts_with(';') => Some(character),
        "'" | "\"" => Some(character),
        "<" => Some("\\<"),
        ">" if follows_word() => Some("\\>"),
        _ => None,
    }
}
