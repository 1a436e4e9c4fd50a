//! Keeps a rendered page without what is in memory already: its Markdown's HTML, and the scripts
//! that pages share.
//!
//! Those are most of a page, so a large site needs far less memory. They are put back when the page
//! is written or served.

use std::sync::{Arc, OnceLock};

use memchr::memmem;

use crate::markdown::Rendered;
use crate::output::Body;
use crate::publish::head::Block;
use crate::publish::head_scan;

/// Where `content` stands in `html`, if a template wrote it unchanged.
fn find(html: &[u8], content: &[u8]) -> Option<usize> {
    const OPENING_BYTES: usize = 32;
    const TRIES: usize = 8;
    memmem::find_iter(html, content.get(..OPENING_BYTES)?)
        .take(TRIES)
        .find(|&offset| html[offset..].starts_with(content))
}

#[derive(Default)]
pub struct Assembler {
    /// Most pages start alike up to their charset, so one scan serves them all.
    usual_start: OnceLock<Option<Arc<[u8]>>>,
}

impl Assembler {
    /// What stands before the head block, and what after it.
    fn split<'h>(&self, html: &'h [u8]) -> (Arc<[u8]>, &'h [u8]) {
        let own_start = || Some(html[..head_scan::after_charset(html)?].into());
        if let Some(start) = self.usual_start.get_or_init(own_start)
            && let Some(rest) = html.strip_prefix(&**start)
        {
            return (start.clone(), rest);
        }
        let replaced = head_scan::block_range(html, true);
        (html[..replaced.start].into(), &html[replaced.end..])
    }

    pub fn page(&self, html: &[u8], block: Block, content: Option<&Arc<Rendered>>) -> Body {
        let (start, rest) = self.split(html);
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
            let [links, own_tags, scripts] = block.parts();
            let (before, after) = frame.split_at(cut.start);
            [
                &start[..],
                links,
                own_tags,
                scripts,
                before,
                content.as_bytes(),
                after,
            ]
            .concat()
        })
    }
}
