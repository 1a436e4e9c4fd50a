//! Two ways to read HTML. `tree` says what a browser makes of it. `scan` goes by byte positions, so
//! that callers change only the bytes that they mean to.

pub mod main_text;
mod tabs;
pub mod tree;
pub mod unseen;

use std::borrow::Cow;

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
