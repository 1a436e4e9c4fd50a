//! The block in each page's head, and where it goes in anyone's HTML.

use std::cell::RefCell;
use std::fmt::Write;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use base64::Engine;
use lol_html::{Settings, doc_comments, doctype, element};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::origin_trial;
use super::paths::{MANIFEST_PATH, OPENAPI_PATH};
use crate::base::html::{self, escape};
use crate::base::urls::BaseUrl;
use crate::config::Config;
use crate::tools::{Position, Registration, Tool};

const LOADER: &str = include_str!(concat!(env!("OUT_DIR"), "/loader.js"));
const OPENING: &str = "toolpress";
const CLOSING: &str = "/toolpress";

pub fn csp_hash() -> String {
    format!(
        "sha256-{}",
        base64::engine::general_purpose::STANDARD.encode(Sha256::digest(LOADER))
    )
}

/// JSON that can't end its script element, in ASCII, so that it suits a page of any encoding.
fn script_json(value: &Value) -> String {
    let mut out = String::new();
    for c in value.to_string().chars() {
        match c {
            '<' | '\u{7f}'.. => c
                .encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(out, "\\u{unit:04x}")),
            _ => out.push(c),
        }
    }
    out
}

pub struct Heads<'a> {
    /// Each with its contract, unless that differs by page.
    tools: Vec<(&'a Tool, Option<String>)>,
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
        let mut start = format!("<!--{OPENING}-->");
        for token in &config.origin_trial_tokens {
            let _ = write!(
                start,
                r#"<meta http-equiv="origin-trial" content="{}">"#,
                escape(&origin_trial::compact(token))
            );
        }
        let (manifest, openapi) = (
            config.base.rooted(MANIFEST_PATH),
            config.base.rooted(OPENAPI_PATH),
        );
        let _ = write!(
            start,
            r#"<link rel="describedby" type="application/json" href="{manifest}"><link rel="service-desc" type="application/openapi+json" href="{openapi}">"#
        );
        if let Some(catalog) = super::card::catalog_path(config) {
            let _ = write!(
                start,
                r#"<link rel="ai-catalog" href="{}">"#,
                config.base.rooted(catalog)
            );
        }
        let shared = |tool: &Tool| {
            (!matches!(tool.registration(), Registration::EachPage(_)))
                .then(|| script_json(&tool.contract(tool.input())))
        };
        Self {
            tools: tools.iter().map(|tool| (tool, shared(tool))).collect(),
            base: &config.base,
            start,
            usual_scripts: OnceLock::new(),
        }
    }

    pub fn block(&self, page: Position, twin: Option<&str>) -> Block {
        let link = |twin| {
            format!(
                r#"<link rel="alternate" type="text/markdown" href="{}">"#,
                self.base.rooted(twin)
            )
        };
        let is_usual = self.tools.iter().all(|(tool, _)| {
            matches!(tool.registration(), Registration::Site) || tool.input_on(page).is_none()
        });
        Block {
            links: [self.start.as_str(), &twin.map(link).unwrap_or_default()].concat(),
            scripts: if is_usual {
                self.usual_scripts
                    .get_or_init(|| self.scripts(page))
                    .clone()
            } else {
                self.scripts(page)
            },
        }
    }

    fn scripts(&self, page: Position) -> Arc<str> {
        let mut block = format!(
            r#"<script type="application/json" id="toolpress-tools">{{"base":"{}agent/","tools":["#,
            self.base.path()
        );
        let mut separator = "";
        for (tool, shared) in &self.tools {
            let Some(input) = tool.input_on(page) else {
                continue;
            };
            block.push_str(std::mem::replace(&mut separator, ","));
            match shared {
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

#[derive(Default)]
struct Search {
    /// After the doctype, `<html>` or `<head>`, whichever is last.
    start: usize,
    charset: Option<usize>,
    opening: Option<usize>,
    earlier: Option<Range<usize>>,
    in_body: bool,
}

/// The page with this block in its head, instead of the bytes that `block_range` found. No other byte changes.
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
/// The block follows the charset, which must stay within the first 1,024 bytes. `is_fresh` says that there can be no earlier block.
pub fn block_range(page: &[u8], is_fresh: bool) -> Range<usize> {
    const IN_HEAD: [&str; 8] = [
        "meta", "title", "link", "script", "style", "base", "noscript", "template",
    ];
    let bom = if page.starts_with(b"\xef\xbb\xbf") {
        3
    } else {
        0
    };
    let search = RefCell::new(Search {
        start: bom,
        ..Search::default()
    });
    let mut has_content = false;
    let on_element = element!("*", |element| {
        let (mut search, end) = (search.borrow_mut(), element.source_location().bytes().end);
        let declares_charset = || {
            element.has_attribute("charset")
                || element
                    .get_attribute("http-equiv")
                    .is_some_and(|name| name.eq_ignore_ascii_case("content-type"))
        };
        match element.tag_name().as_str() {
            _ if search.in_body => {}
            "html" | "head" if !has_content => search.start = end,
            "meta" if declares_charset() => search.charset = search.charset.or(Some(end)),
            name => (has_content, search.in_body) = (true, !IN_HEAD.contains(&name)),
        }
        Ok(())
    });
    let on_comment = doc_comments!(|comment| {
        let (mut search, range) = (search.borrow_mut(), comment.source_location().bytes());
        match comment.text().as_str() {
            _ if search.in_body => {}
            OPENING => search.opening = Some(range.start),
            CLOSING if search.earlier.is_none() => {
                search.earlier = search.opening.map(|start| start..range.end)
            }
            _ => {}
        }
        Ok(())
    });
    let on_doctype = doctype!(|doctype| {
        let (mut search, end) = (search.borrow_mut(), doctype.source_location().bytes().end);
        // A file may be cut off inside its doctype.
        if search.start == bom
            && !search.in_body
            && page.get(..end).is_some_and(|read| read.ends_with(b">"))
        {
            search.start = end;
        }
        Ok(())
    });
    let settings = Settings::new()
        .append_element_content_handler(on_element)
        .append_document_content_handler(on_comment)
        .append_document_content_handler(on_doctype);
    html::scan(page, settings, || {
        let search = search.borrow();
        search.earlier.is_some() || search.in_body || (is_fresh && search.charset.is_some())
    });
    let search = search.into_inner();
    let at = search.charset.unwrap_or(search.start);
    search.earlier.unwrap_or(at..at)
}
