//! Tells agents and hosts about the tools: the manifest, OpenAPI, llms.txt, twins, each page's head, and hosts' own files.

mod card;
pub mod head;
pub mod headers;
pub mod hosts;
mod llms;
mod openapi;

use std::path::Path;
use std::sync::Arc;

pub use card::CARD_PATH;

use serde_json::{Value, json};

use crate::answer::files::load;
use crate::answer::spec;
use crate::config::{Config, Mcp};
use crate::diagnostic::Problems;
use crate::output::{Body, Origin, Outputs};
use crate::tools::Tool;
use crate::tools::page::{Page, Standing};
use crate::urls::{self, BaseUrl};

const RUNTIME: &str = include_str!(concat!(env!("OUT_DIR"), "/runtime.js"));
pub const MANIFEST_PATH: &str = "agent/tools.json";
pub const OPENAPI_PATH: &str = "agent/openapi.json";
pub const LLMS_PATH: &str = "llms.txt";
pub const CALL_PATH: &str = "agent/call/";
pub const MCP_PATH: &str = "mcp";

/// Where a server answers, if one does.
#[derive(Default)]
pub struct Endpoints {
    pub call_url: Option<String>,
    pub mcp_url: Option<String>,
}

impl Endpoints {
    /// Those of `serve` or of an edge function.
    pub fn own(base: &BaseUrl) -> Self {
        Self { call_url: Some(base.absolute(CALL_PATH)), mcp_url: Some(base.absolute(MCP_PATH)) }
    }

    /// Those of the published site.
    pub fn of(config: &Config) -> Self {
        match &config.mcp {
            Mcp::Edge(true) => Self::own(&config.base),
            Mcp::Edge(false) => Self::default(),
            Mcp::Url(url) => Self { call_url: None, mcp_url: Some(url.clone()) },
        }
    }
}

pub fn twin_path(config: &Config, page: &Page) -> Option<String> {
    (config.twins && page.standing == Standing::Listed).then(|| urls::twin_file(&page.path))
}

/// Adds every file that describes the tools. The manifest and OpenAPI name `endpoints`, which differ under `serve`.
pub fn add(
    config: &Config,
    tools: &[Tool],
    pages: &[Arc<Page>],
    endpoints: &Endpoints,
    outputs: &mut Outputs,
    problems: &Problems,
) {
    let manifest = manifest(config, tools, endpoints, outputs);
    let mut add =
        |path: &str, body| outputs.add(path.to_owned(), body, Origin::Generated("a file for agents"), problems);
    add(MANIFEST_PATH, Body::json(&manifest));
    add(OPENAPI_PATH, Body::json(&openapi::document(config, tools, endpoints)));
    add("agent/runtime.js", RUNTIME.into());
    for page in pages {
        if let Some(path) = twin_path(config, page) {
            let (origin, page) = (Origin::Source(page.place()), page.clone());
            outputs.add(path, Body::lazy(move || page.twin().into()), origin, problems);
        }
    }
    outputs.add_default(LLMS_PATH, llms::guide(config, tools, pages), problems);
    card::add(config, tools, outputs, problems);
}

/// Of an answer's JSON rather than its bytes, which a host may reformat.
pub fn digest(answer: &Value) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(answer.to_string().as_bytes()))
}

/// The loader's hash in the manifest that an earlier run left in a folder.
pub fn earlier_csp_hash(folder: &Path) -> Option<String> {
    let manifest: Value = serde_json::from_slice(&std::fs::read(folder.join(MANIFEST_PATH)).ok()?).ok()?;
    manifest["csp_hash"].as_str().map(String::from)
}

fn manifest(config: &Config, tools: &[Tool], endpoints: &Endpoints, outputs: &Outputs) -> Value {
    let mut site = json!({ "title": config.title, "url": config.base.as_str(), "language": config.language });
    if let Some(description) = &config.description {
        site["description"] = description.as_str().into();
    }
    let usage = match endpoints.call_url {
        Some(_) => {
            "GET call_url + a tool's name + ?argument=value answers any call. Each tool's url is its first answer as a file."
        }
        None => {
            "These are static files, which can't filter or search. GET a tool's url, then follow next_href and href to every record."
        }
    };
    let mut manifest = json!({ "format": spec::FORMAT, "site": site, "usage": usage, "openapi": config.base.absolute(OPENAPI_PATH), "csp_hash": head::csp_hash() });
    for (key, url) in [("call_url", &endpoints.call_url), ("mcp_url", &endpoints.mcp_url)] {
        if let Some(url) = url {
            manifest[key] = url.as_str().into();
        }
    }
    let entry = |tool: &Tool| {
        let mut entry = tool.manifest_entry(&config.base);
        if let Ok(first) = load(outputs, &spec::page_file(&spec::tool_root(tool.name()), 1)) {
            entry["digest"] = digest(&first).into();
        }
        entry
    };
    manifest["tools"] = tools.iter().map(entry).collect();
    manifest
}
