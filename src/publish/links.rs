//! The lines of links that llms.txt and the twins of listings are made of.

use memchr::memchr3;

use crate::base::text::shortened;
use crate::base::urls::{self, BaseUrl};
use crate::site::page::Page;

const SUMMARY_CHARS: usize = 120;
/// Of a title or a note, so that any line fits a file.
const MOST_CHARS: usize = 1000;

/// One short line that can't start markup in Markdown.
pub fn literal(text: &str) -> String {
    let line = shortened(text, MOST_CHARS);
    let is_special = |c: char| matches!(c, '\\' | '[' | ']' | '<' | '*' | '`');
    let bytes = line.as_bytes();
    if memchr3(b'\\', b'[', b']', bytes).is_none() && memchr3(b'<', b'*', b'`', bytes).is_none() {
        return line;
    }
    let mut out = String::with_capacity(line.len());
    for c in line.chars() {
        if is_special(c) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

pub fn link(title: &str, url: &str, note: &str) -> String {
    let separator = if note.is_empty() { "" } else { ": " };
    let [title, note] = [title, note].map(literal);
    ["- [", &title, "](", url, ")", separator, &note, "\n"].concat()
}

pub fn page_link(base: &BaseUrl, has_twins: bool, page: &Page) -> String {
    let url = if has_twins {
        base.absolute(&urls::twin_file(&page.path))
    } else {
        base.absolute(&page.path)
    };
    let summary = shortened(&page.summary, SUMMARY_CHARS);
    let note = match page.day() {
        Some(day) => format!("{day}. {summary}"),
        None => summary,
    };
    link(&page.title, &url, &note)
}
