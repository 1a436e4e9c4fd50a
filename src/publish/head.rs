//! The block in each page's head.

use std::fmt::Write;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use base64::Engine;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::head_scan::{CLOSING, OPENING};
use super::paths::{LLMS_PATH, MANIFEST_PATH, OPENAPI_PATH};
use super::{card, origin_trial};
use crate::base::urls::BaseUrl;
use crate::config::Config;
use crate::html::escape;
use crate::output::record::TOOLS_TAG;
use crate::tools::placement::Placement;
use crate::tools::{Position, Registration, Tool};

pub const LOADER: &str = include_str!(concat!(env!("OUT_DIR"), "/loader.js"));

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

/// The `ToolsBlock` of `src/js/webmcp.d.ts`, up to its first tool.
fn json_start(base: &BaseUrl, tools: &[Tool]) -> String {
    let mut start = format!(r#"{{"base":"{}agent/","#, base.path());
    let common: Vec<&str> = tools
        .iter()
        .filter(|tool| matches!(tool.registration(), Registration::Site))
        .map(Tool::name)
        .collect();
    if common.len() < tools.len() {
        start += &format!(r#""common":{},"#, script_json(&common.into()));
    }
    start + r#""tools":["#
}

pub struct Heads<'a> {
    /// Each with its contract, unless that differs by page.
    tools: Vec<(&'a Tool, Option<String>)>,
    placement: Placement<'a>,
    base: &'a BaseUrl,
    start: Arc<str>,
    json_start: String,
    /// The scripts of a page that has only the site-wide tools.
    usual_scripts: OnceLock<Arc<str>>,
}

#[derive(Hash)]
pub struct Block {
    pub start: Arc<str>,
    /// Those that differ from page to page.
    pub own_tags: String,
    pub scripts: Arc<str>,
}

impl Block {
    pub fn parts(&self) -> [&[u8]; 3] {
        [&self.start, &*self.own_tags, &self.scripts].map(str::as_bytes)
    }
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
            start: block_start(config).into(),
            json_start: json_start(&config.base, tools),
            usual_scripts: OnceLock::new(),
        }
    }

    pub fn block(&self, page: Position, twin: Option<&str>) -> Block {
        let own_tags = match twin {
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
            start: self.start.clone(),
            own_tags,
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
        let mut block = [TOOLS_TAG, &self.json_start].concat();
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

/// The page with this block in its head, instead of the bytes that `head_scan::block_range` found. No other
/// byte changes.
pub fn insert(page: &[u8], replaced: &Range<usize>, block: &Block) -> Vec<u8> {
    let [start, own_tags, scripts] = block.parts();
    [
        &page[..replaced.start],
        start,
        own_tags,
        scripts,
        &page[replaced.end..],
    ]
    .concat()
}
