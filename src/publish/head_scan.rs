//! Finds where the head block goes in anyone's HTML.

use std::cell::RefCell;
use std::ops::Range;

use lol_html::html_content::Element;
use lol_html::{Settings, doc_comments, doctype, element};

use crate::html;

/// The texts of the comments around the block.
pub const OPENING: &str = "toolpress";
pub const CLOSING: &str = "/toolpress";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// What a scan of a page's head has found so far. The numbers are byte offsets.
#[derive(Default)]
struct HeadScan {
    /// After the doctype, `<html>` or `<head>`, whichever is last.
    start: usize,
    after_charset: Option<usize>,
    opening_comment: Option<usize>,
    earlier_block: Option<Range<usize>>,
    has_content: bool,
    in_body: bool,
}

impl HeadScan {
    fn see_element(&mut self, element: &Element) {
        const IN_HEAD: [&str; 8] = [
            "meta", "title", "link", "script", "style", "base", "noscript", "template",
        ];
        if self.in_body {
            return;
        }
        let end = element.source_location().bytes().end;
        match element.tag_name().as_str() {
            "html" | "head" if !self.has_content => self.start = end,
            "meta" if declares_charset(element) => {
                self.after_charset.get_or_insert(end);
            }
            name => {
                self.has_content = true;
                self.in_body = !IN_HEAD.contains(&name);
            }
        }
    }

    fn see_comment(&mut self, text: &str, range: Range<usize>) {
        if self.in_body {
            return;
        }
        if text == OPENING {
            self.opening_comment = Some(range.start);
        } else if text == CLOSING && self.earlier_block.is_none() {
            self.earlier_block = self.opening_comment.map(|start| start..range.end);
        }
    }
}

fn declares_charset(meta: &Element) -> bool {
    meta.has_attribute("charset")
        || meta
            .get_attribute("http-equiv")
            .is_some_and(|name| name.eq_ignore_ascii_case("content-type"))
}

/// The bytes that the block replaces: an earlier block, or none.
///
/// The block follows the charset, which must stay within the first 1,024 bytes. `is_fresh` says
/// that there can be no earlier block.
pub fn block_range(page: &[u8], is_fresh: bool) -> Range<usize> {
    let scan = scan_head(page, is_fresh);
    let offset = scan.after_charset.unwrap_or(scan.start);
    scan.earlier_block.unwrap_or(offset..offset)
}

/// Where the tag that declares the charset ends. The bytes before that alone decide it.
pub fn after_charset(page: &[u8]) -> Option<usize> {
    scan_head(page, true).after_charset
}

pub fn has_block(page: &[u8]) -> bool {
    scan_head(page, false).earlier_block.is_some()
}

/// Where the first element of a page's head goes.
pub fn content_start(page: &[u8]) -> usize {
    scan_head(page, true).start
}

fn scan_head(page: &[u8], is_fresh: bool) -> HeadScan {
    let text_start = if page.starts_with(BYTE_ORDER_MARK) {
        BYTE_ORDER_MARK.len()
    } else {
        0
    };
    let scan = RefCell::new(HeadScan {
        start: text_start,
        ..HeadScan::default()
    });
    let on_element = element!("*", |element| {
        scan.borrow_mut().see_element(element);
        Ok(())
    });
    let on_comment = doc_comments!(|comment| {
        let range = comment.source_location().bytes();
        scan.borrow_mut().see_comment(&comment.text(), range);
        Ok(())
    });
    let on_doctype = doctype!(|doctype| {
        let mut scan = scan.borrow_mut();
        let end = doctype.source_location().bytes().end;
        // A file may be cut off inside its doctype.
        let is_whole = page.get(..end).is_some_and(|read| read.ends_with(b">"));
        if scan.start == text_start && !scan.in_body && is_whole {
            scan.start = end;
        }
        Ok(())
    });
    let settings = Settings::new()
        .append_element_content_handler(on_element)
        .append_document_content_handler(on_comment)
        .append_document_content_handler(on_doctype);
    html::scan(page, settings, || {
        let scan = scan.borrow();
        scan.earlier_block.is_some() || scan.in_body || (is_fresh && scan.after_charset.is_some())
    });
    scan.into_inner()
}
