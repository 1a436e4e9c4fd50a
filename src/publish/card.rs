//! The MCP server card (SEP-2127), and the catalogs that point to it. Without an endpoint there are
//! none.

use serde_json::{Value, json};

use super::paths::Endpoints;
use crate::base::diagnostic::Problems;
use crate::base::text::shortened;
use crate::config::{Config, Mcp};
use crate::output::{Body, Outputs};
use crate::tools::Tool;

pub const CARD_PATH: &str = "agent/server-card.json";
pub const ARD_PATH: &str = ".well-known/ard.json";
/// Those of `src/js/edge/mcp.js`.
const EDGE_VERSIONS: [&str; 5] = [
    "2026-07-28",
    "2025-11-25",
    "2025-06-18",
    "2025-03-26",
    "2024-11-05",
];
const CARD_TEXT_CHARS: usize = 100;

/// A site under a sub-path can't own `.well-known`, so its catalog is found by the link in each
/// page.
pub fn catalog_path(config: &Config) -> Option<&'static str> {
    if config.mcp == Mcp::Edge(false) {
        None
    } else if config.base.path() == "/" {
        Some(".well-known/ai-catalog.json")
    } else {
        Some("agent/ai-catalog.json")
    }
}

pub fn add(config: &Config, tools: &[Tool], outputs: &mut Outputs, problems: &Problems) {
    let (Some(mcp_url), Some(catalog_path)) = (Endpoints::of(config).mcp_url, catalog_path(config))
    else {
        return;
    };
    outputs.add_default(CARD_PATH, Body::json(&card(config, &mcp_url)), problems);

    let catalog = Body::json(&catalog(config, tools, &mcp_url));
    if config.base.path() == "/" {
        outputs.add_default(ARD_PATH, catalog.clone(), problems);
    }
    outputs.add_default(catalog_path, catalog, problems);
}

fn card(config: &Config, mcp_url: &str) -> Value {
    let mut remote = json!({ "type": "streamable-http", "url": mcp_url });
    if config.mcp == Mcp::Edge(true) {
        remote["supportedProtocolVersions"] = json!(EDGE_VERSIONS);
    }
    let reversed_host = host(config).rsplit('.').collect::<Vec<_>>().join(".");
    json!({
        "$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
        "name": format!("{reversed_host}/{}", slug(config)),
        "version": env!("CARGO_PKG_VERSION"),
        "title": shortened(&config.title, CARD_TEXT_CHARS),
        "description": description(config),
        "websiteUrl": config.base.as_str(),
        "remotes": [remote],
    })
}

fn catalog(config: &Config, tools: &[Tool], mcp_url: &str) -> Value {
    let card_url = if config.mcp == Mcp::Edge(true) {
        format!("{mcp_url}/server-card")
    } else {
        config.base.absolute(CARD_PATH)
    };
    let mut entry = json!({
        "identifier": format!("urn:air:{}:mcp:{}", host(config), slug(config)),
        "displayName": config.title,
        "type": "application/mcp-server-card+json",
        "url": card_url,
        "description": description(config),
        "capabilities": tools.iter().map(Tool::name).collect::<Vec<_>>(),
    });
    // The catalog's schema wants two to five.
    if tools.len() >= 2 {
        entry["representativeQueries"] = tools
            .iter()
            .take(5)
            .map(|tool| tool.definition().description.trim())
            .collect();
    }
    json!({
        "specVersion": "1.0",
        "host": { "displayName": config.title },
        "entries": [entry],
    })
}

fn host(config: &Config) -> &str {
    match config.base.url().host_str() {
        Some(host) if !host.contains(':') => host,
        _ => "localhost",
    }
}

fn slug(config: &Config) -> String {
    let is_forbidden = |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c);
    match config.base.path().trim_matches('/') {
        "" => "site".to_owned(),
        path => path.replace(is_forbidden, "-"),
    }
}

fn description(config: &Config) -> String {
    let text = match &config.description {
        Some(text) if !text.trim().is_empty() => text.clone(),
        _ => format!("Read-only tools of {}.", config.title),
    };
    shortened(&text, CARD_TEXT_CHARS)
}
