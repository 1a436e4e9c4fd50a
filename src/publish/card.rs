//! The MCP server card (SEP-2127), and the catalogs that point to it. Without an endpoint there are none.

use serde_json::json;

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

/// A site under a sub-path can't own `.well-known`, so its catalog is found by the link in each page.
pub fn catalog_path(config: &Config) -> Option<&'static str> {
    (config.mcp != Mcp::Edge(false)).then_some(if config.base.path() == "/" {
        ".well-known/ai-catalog.json"
    } else {
        "agent/ai-catalog.json"
    })
}

pub fn add(config: &Config, tools: &[Tool], outputs: &mut Outputs, problems: &Problems) {
    let (Some(mcp_url), Some(catalog_path)) = (Endpoints::of(config).mcp_url, catalog_path(config))
    else {
        return;
    };
    let host = config
        .base
        .url()
        .host_str()
        .filter(|host| !host.contains(':'))
        .unwrap_or("localhost");
    let slug = match config.base.path().trim_matches('/') {
        "" => "site".to_owned(),
        path => path.replace(
            |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c),
            "-",
        ),
    };
    let own_description = config
        .description
        .clone()
        .filter(|text| !text.trim().is_empty());
    let description = shortened(
        &own_description.unwrap_or_else(|| format!("Read-only tools of {}.", config.title)),
        CARD_TEXT_CHARS,
    );
    let (mut remote, mut card_url) = (
        json!({ "type": "streamable-http", "url": mcp_url }),
        config.base.absolute(CARD_PATH),
    );
    if config.mcp == Mcp::Edge(true) {
        remote["supportedProtocolVersions"] = json!(EDGE_VERSIONS);
        card_url = format!("{mcp_url}/server-card");
    }
    let card = json!({
        "$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
        "name": format!("{}/{slug}", host.rsplit('.').collect::<Vec<_>>().join(".")),
        "version": env!("CARGO_PKG_VERSION"),
        "title": shortened(&config.title, CARD_TEXT_CHARS),
        "description": description,
        "websiteUrl": config.base.as_str(),
        "remotes": [remote],
    });
    outputs.add_default(CARD_PATH, Body::json(&card), problems);

    let mut entry = json!({
        "identifier": format!("urn:air:{host}:mcp:{slug}"),
        "displayName": config.title,
        "type": "application/mcp-server-card+json",
        "url": card_url,
        "description": description,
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
    let catalog = Body::json(
        &json!({ "specVersion": "1.0", "host": { "displayName": config.title }, "entries": [entry] }),
    );
    if config.base.path() == "/" {
        outputs.add_default(ARD_PATH, catalog.clone(), problems);
    }
    outputs.add_default(catalog_path, catalog, problems);
}
