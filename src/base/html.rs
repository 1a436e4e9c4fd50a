//! Reads HTML with a streaming parser, by byte positions, so that callers change only the bytes
//! that they mean to.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use lol_html::html_content::Element;
use lol_html::{HtmlRewriter, Settings};

/// Runs the handlers over the HTML until `done`. Gives `false` if the parser gave up.
pub fn scan(html: &[u8], settings: Settings, done: impl Fn() -> bool) -> bool {
    const FIRST_STEP: usize = 128;
    let mut parser = HtmlRewriter::new(settings.with_strict(false), |_: &[u8]| {});
    let mut rest = html;
    let mut step = FIRST_STEP;
    loop {
        let (chunk, tail) = rest.split_at(step.min(rest.len()));
        if parser.write(chunk).is_err() {
            return false;
        }
        if tail.is_empty() {
            return parser.end().is_ok();
        }
        if done() {
            return true;
        }
        rest = tail;
        // Steps double, so an early end is cheap and a long token isn't read again and again.
        step = step.saturating_mul(2);
    }
}

/// An attribute's value with its character references decoded.
pub fn attribute(element: &Element, name: &str) -> Option<String> {
    element
        .get_attribute(name)
        .map(|value| unescape(&value).into_owned())
}

pub fn unescape(text: &str) -> Cow<'_, str> {
    html_escape::decode_html_entities(text)
}

/// For text and for quoted attributes.
pub fn escape(text: &str) -> Cow<'_, str> {
    html_escape::encode_quoted_attribute(text)
}

/// Whether one of the ranges has this offset. They are in order, and don't overlap.
pub fn is_within(ranges: &[Range<usize>], offset: usize) -> bool {
    let index = ranges.partition_point(|range| range.end <= offset);
    (ranges.get(index)).is_some_and(|range| range.contains(&offset))
}

/// Replacements of byte ranges in a text.
#[derive(Clone, Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, with: impl Into<String>) {
        self.0.push((range, with.into()));
    }

    /// The edited text, and `marks` moved to where they then stand. Of two overlapping edits, the
    /// first wins, but all that a deletion covers goes.
    pub fn apply(mut self, text: &str, marks: &mut [usize]) -> String {
        let edits = &mut self.0;
        edits.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        let added: usize = edits.iter().map(|(_, with)| with.len()).sum();
        let mut out = String::with_capacity(text.len() + added);
        let mut marks = marks.iter_mut().peekable();
        let mut done = 0;
        // An empty edit at the end copies the rest of the text, and moves the marks there.
        let last = (text.len()..text.len(), String::new());
        for (range, with) in edits.iter().chain([&last]) {
            if !text.is_char_boundary(range.end) {
                continue;
            }
            let Some(kept) = text.get(done..range.start) else {
                if with.is_empty() && range.start < done {
                    done = done.max(range.end);
                }
                continue;
            };
            while let Some(mark) = marks.next_if(|mark| **mark <= range.start) {
                *mark = out.len() + mark.saturating_sub(done);
            }
            out.push_str(kept);
            out.push_str(with);
            done = range.end;
        }
        out
    }
}
