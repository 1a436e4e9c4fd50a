//! Mends the text between tags, where the converter would read it otherwise than people do.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use lol_html::html_content::TextType;
use lol_html::{Settings, doc_text, element, end_tag};
use regex::Regex;

use crate::base::edits::Edits;
use crate::base::text::is_chinese_or_japanese;
use crate::html;

/// The element that is put around TeX, which takes no escapes.
pub const FORMULA: &str = "toolpress-formula";

pub fn mended(html: &str) -> String {
    let texts = texts(html);
    let mut edits = Edits::default();
    for text in &texts {
        mark_formulas(html, text, &mut edits);
        join_lines(html, text, &mut edits);
    }
    for pair in texts.windows(2) {
        if are_apart(html, &pair[0], &pair[1]) {
            edits.replace(pair[0].end..pair[0].end, " ");
        }
    }
    edits.apply(html, &mut [])
}

/// Each stretch of text outside code and MathML.
fn texts(html: &str) -> Vec<Range<usize>> {
    let mut texts: Vec<Range<usize>> = Vec::new();
    let open = Rc::new(Cell::new(0));
    let on_literal = element!("pre, code, kbd, samp, tt, math", |element| {
        if !element.can_have_content() {
            return Ok(());
        }
        open.set(open.get() + 1);
        let open = open.clone();
        element.on_end_tag(end_tag!(move |_| {
            open.set(open.get() - 1);
            Ok(())
        }))
    });
    let on_text = doc_text!(|chunk| {
        let range = chunk.source_location().bytes();
        if open.get() == 0 && chunk.text_type() == TextType::Data && !range.is_empty() {
            let earlier = texts.pop_if(|last| last.end == range.start);
            texts.push(earlier.map_or(range.start, |earlier| earlier.start)..range.end);
        }
        Ok(())
    });
    let settings = Settings::new()
        .append_element_content_handler(on_literal)
        .append_document_content_handler(on_text);
    html::scan(html.as_bytes(), settings, || false);
    texts.retain(|text| html.get(text.clone()).is_some());
    texts
}

fn mark_formulas(html: &str, text: &Range<usize>, edits: &mut Edits) {
    static TEX: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"\$\$[^$]+\$\$|\\\([^$]+?\\\)|\\\[[^$]+?\\\]|\$[^ \t\n$](?:[^$]*[^ \t\n$])?\$|\$ [^$\n]*\\[a-z][^$\n]* \$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let words = &html[text.clone()];
    if !words.contains(['$', '\\']) {
        return;
    }
    for found in TEX.find_iter(words) {
        // As in `$5-$10`.
        if !(found.as_str().ends_with('$')
            && words[found.end()..].starts_with(|c: char| c.is_ascii_digit()))
        {
            let (start, end) = (text.start + found.start(), text.start + found.end());
            edits.replace(start..start, format!("<{FORMULA}>"));
            edits.replace(end..end, format!("</{FORMULA}>"));
        }
    }
}

/// Scripts without spaces wrap their lines anywhere.
fn join_lines(html: &str, text: &Range<usize>, edits: &mut Edits) {
    let words = &html[text.clone()];
    for (offset, _) in words.match_indices('\n') {
        let before = words[..offset].trim_end_matches('\r');
        let after = words[offset + 1..].trim_start_matches([' ', '\t']);
        if before.ends_with(is_chinese_or_japanese) && after.starts_with(is_chinese_or_japanese) {
            edits.replace(text.start + before.len()..text.end - after.len(), "");
        }
    }
}

/// Whether two texts are in elements side by side, which a style sheet sets apart. A single letter
/// is an initial.
fn are_apart(html: &str, first: &Range<usize>, second: &Range<usize>) -> bool {
    static SIDE_BY_SIDE: LazyLock<Regex> = LazyLock::new(|| {
        let name = "(?:a|b|data|em|i|label|small|span|strong|time)";
        Regex::new(&format!("^(?:</{name}>)+(?:<{name}(?: [^>]*)?>)+$"))
            .expect("the pattern is valid")
    });
    let (before, tags) = (&html[first.clone()], &html[first.end..second.start]);
    let is_initial = before.chars().nth(1).is_none() && before.starts_with(char::is_alphabetic);
    let is_emphasis = |tag: &&str| ["/b>", "/em>", "/i>", "/strong>"].contains(tag);
    tags.starts_with("</")
        && !is_initial
        && before.ends_with(|c: char| c.is_alphanumeric() || c == '%')
        && html[second.start..].starts_with(|c: char| c.is_alphanumeric() || "#$€£".contains(c))
        && SIDE_BY_SIDE.is_match(tags)
        && !tags[1..]
            .split('<')
            .take_while(|tag| tag.starts_with('/'))
            .all(|tag| is_emphasis(&tag))
}
