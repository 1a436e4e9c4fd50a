//! The block in each page's head, and where it goes in anyone's HTML.

use std::cell::RefCell;
use std::fmt::Write;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use base64::Engine;
use lol_html::html_content::Element;
use lol_html::{Settings, doc_comments, doctype, element};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::paths::{LLMS_PATH, MANIFEST_PATH, OPENAPI_PATH};
use super::{card, origin_trial};
use crate::base::html::{self, escape};
use crate::base::urls::BaseUrl;
use crate::config::Config;
use crate::tools::placement::Placement;
use crate::tools::{Position, Registration, Tool};

const LOADER: &str = include_str!(concat!(env!("OUT_DIR"), "/loader.js"));
const OPENING: &str = "toolpress";
const CLOSING: &str = "/toolpress";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub fn csp_hash() -> String {
    let digest = base64::engine::general_purpose::STANDARD.encode(Sha256::digest(LOADER));
    format!("sha256-{digest}")
}

/// JSON that can't end its script element, in ASCII, so that it suits a page of any encoding.
fn script_json(value: &Value) -> String {
    let mut out = String::new();
    for c in value.to_string().chars() {
        match c {
            '<' | '\u{7f}'.. => {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    let _ = write!(out, "\\u{unit:04x}");
                }
            }
            _ => out.push(c),
        }
    }
    out
}

/// The opening comment, and the tags that are the same on every page.
fn block_start(config: &Config) -> String {
    let mut start = format!("<!--{OPENING}-->");
    for token in &config.origin_trial_tokens {
        let token = origin_trial::compact(token);
        let content = escape(&token);
        start += &format!(r#"<meta http-equiv="origin-trial" content="{content}">"#);
    }
    let href = config.base.rooted(MANIFEST_PATH);
    start += &format!(r#"<link rel="describedby" type="application/json" href="{href}">"#);
    let href = config.base.rooted(LLMS_PATH);
    start += &format!(r#"<link rel="describedby" type="text/plain" href="{href}">"#);
    let href = config.base.rooted(OPENAPI_PATH);
    start += &format!(r#"<link rel="service-desc" type="application/openapi+json" href="{href}">"#);
    if let Some(catalog) = card::catalog_path(config) {
        let href = config.base.rooted(catalog);
        start += &format!(r#"<link rel="ai-catalog" href="{href}">"#);
    }
    start
}

pub struct Heads<'a> {
    /// Each with its contract, unless that differs by page.
    tools: Vec<(&'a Tool, Option<String>)>,
    placement: Placement<'a>,
    base: &'a BaseUrl,
    start: String,
    /// The scripts of a page that has only the site-wide tools.
    usual_scripts: OnceLock<Arc<str>>,
}

#[derive(Hash)]
pub struct Block {
    pub links: String,
    pub scripts: Arc<str>,
}

impl<'a> Heads<'a> {
    pub fn new(config: &'a Config, tools: &'a [Tool]) -> Self {
        let shared_contract = |tool: &Tool| match tool.registration() {
            Registration::EachPage(_) => None,
            _ => Some(script_json(&tool.contract(tool.input()))),
        };
        Self {
            tools: tools
                .iter()
                .map(|tool| (tool, shared_contract(tool)))
                .collect(),
            placement: Placement::new(tools),
            base: &config.base,
            start: block_start(config),
            usual_scripts: OnceLock::new(),
        }
    }

    pub fn block(&self, page: Position, twin: Option<&str>) -> Block {
        let twin_link = match twin {
            Some(twin) => {
                let href = self.base.rooted(twin);
                format!(r#"<link rel="alternate" type="text/markdown" href="{href}">"#)
            }
            None => String::new(),
        };
        let is_usual = (self.tools_on(page))
            .all(|(tool, _)| matches!(tool.registration(), Registration::Site));
        let scripts = if is_usual {
            self.usual_scripts
                .get_or_init(|| self.scripts(page))
                .clone()
        } else {
            self.scripts(page)
        };
        Block {
            links: [self.start.as_str(), &twin_link].concat(),
            scripts,
        }
    }

    fn tools_on(&self, page: Position) -> impl Iterator<Item = &(&'a Tool, Option<String>)> {
        self.placement
            .on(page)
            .into_iter()
            .map(|index| &self.tools[index])
    }

    fn scripts(&self, page: Position) -> Arc<str> {
        const START_TAG: &str = r#"<script type="application/json" id="toolpress-tools">"#;
        let base = self.base.path();
        let mut block = format!(r#"{START_TAG}{{"base":"{base}agent/","tools":["#);
        let mut separator = "";
        for (tool, shared_contract) in self.tools_on(page) {
            let Some(input) = tool.input_on(page) else {
                continue;
            };
            block.push_str(separator);
            separator = ",";
            match shared_contract {
                Some(contract) => block.push_str(contract),
                None => {
                    let mut contract = tool.contract(input);
                    contract["page_id"] = page.id.into();
                    block.push_str(&script_json(&contract));
                }
            }
        }
        let _ = write!(
            block,
            "]}}</script><script>{LOADER}</script><!--{CLOSING}-->"
        );
        block.into()
    }
}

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

/// The page with this block in its head, instead of the bytes that `block_range` found. No other
/// byte changes.
pub fn insert(page: &[u8], replaced: &Range<usize>, block: &Block) -> Vec<u8> {
    [
        &page[..replaced.start],
        block.links.as_bytes(),
        block.scripts.as_bytes(),
        &page[replaced.end..],
    ]
    .concat()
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
