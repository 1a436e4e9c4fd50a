//! Keeps a rendered page without what is in memory already: its Markdown's HTML, and the scripts
//! that pages share.
//!
//! Those are most of a page, so a large site needs far less memory. They are put back when the page
//! is written or served.

use std::sync::Arc;

use memchr::memmem;

use crate::markdown::Rendered;
use crate::output::Body;
use crate::publish::head::{self, Block};

/// Where `content` stands in `html`, if a template wrote it unchanged.
fn find(html: &[u8], content: &[u8]) -> Option<usize> {
    const OPENING_BYTES: usize = 32;
    const TRIES: usize = 8;
    memmem::find_iter(html, content.get(..OPENING_BYTES)?)
        .take(TRIES)
        .find(|&offset| html[offset..].starts_with(content))
}

pub fn page(html: &[u8], block: Block, content: Option<&Arc<Rendered>>) -> Body {
    let replaced = head::block_range(html, true);
    let start = html[..replaced.start].to_vec();
    let rest = &html[replaced.end..];
    let mut cut = 0..0;
    let mut cut_content = None;
    if let Some(content) = content
        && let Some(offset) = find(rest, content.html.as_bytes())
    {
        cut = offset..offset + content.html.len();
        cut_content = Some(content.clone());
    }
    let frame = [&rest[..cut.start], &rest[cut.end..]].concat();
    Body::lazy(move || {
        let content = cut_content.as_ref().map_or("", |content| &content.html);
        let (before, after) = frame.split_at(cut.start);
        [
            &start,
            block.links.as_bytes(),
            block.scripts.as_bytes(),
            before,
            content.as_bytes(),
            after,
        ]
        .concat()
    })
}
