//! The edge function for Cloudflare and Netlify, with its routes.

use std::path::Path;

use serde_json::json;

use super::paths::{CALL_PATH, MCP_PATH};
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::config::{Config, Host, Mcp};
use crate::output::{Body, Origin, Outputs};

/// Below the site's folder, since Netlify keeps functions outside the published one.
const NETLIFY_FUNCTION: &str = "netlify/edge-functions/toolpress.js";
const BANNER: &str = "// Written by toolpress, which replaces this file at each build.\n";
const CLOUDFLARE_CODE: &str = include_str!(concat!(env!("OUT_DIR"), "/cloudflare.js"));
const NETLIFY_CODE: &str = include_str!(concat!(env!("OUT_DIR"), "/netlify.js"));

pub const WRANGLER_FILES: [&str; 3] = ["wrangler.jsonc", "wrangler.json", "wrangler.toml"];

pub fn is_wanted(config: &Config, host: Host) -> bool {
    config.host == Some(host) && (config.mcp == Mcp::Edge(true) || config.negotiates())
}

/// The only paths that reach the function. All others are served as static files, at no cost.
fn routes(config: &Config) -> Vec<String> {
    let base = config.base.path();
    let mut routes = Vec::new();
    if config.mcp == Mcp::Edge(true) {
        routes.push(format!("{base}{MCP_PATH}"));
        routes.push(format!("{base}{MCP_PATH}/server-card"));
        routes.push(format!("{base}{CALL_PATH}*"));
    }
    if config.negotiates() {
        routes.extend(["", "*/", "*.html"].map(|page| format!("{base}{page}")));
    }
    routes
}

fn function(config: &Config, code: &str) -> String {
    let site = json!({
        "basePath": config.base.path(),
        "origin": config.base.origin(),
        "version": env!("CARGO_PKG_VERSION"),
        "hasMcp": config.mcp == Mcp::Edge(true),
        "negotiates": config.negotiates(),
    });
    format!("{BANNER}const SITE = {site};\n{code}")
}

pub fn add_worker(config: &Config, outputs: &mut Outputs, problems: &Problems) {
    if !is_wanted(config, Host::Cloudflare) {
        return;
    }
    let base = config.base.path();
    let worker = function(config, CLOUDFLARE_CODE);
    // Cloudflare refuses two routes of which one covers the other.
    let routes = if config.negotiates() {
        problems.extend(unrouted_pages(config).as_slice());
        json!({ "version": 1, "include": [format!("{base}*")], "exclude": [format!("{base}agent/tools/*")] })
    } else {
        json!({ "version": 1, "include": routes(config), "exclude": [] })
    };
    for (path, body) in [
        ("_worker.js", worker.into()),
        // For Cloudflare Pages. On Workers, `run_worker_first` in wrangler.jsonc does this job.
        ("_routes.json", Body::json(&routes)),
    ] {
        let origin = Origin::Generated("the edge function");
        outputs.add(path.to_owned(), body, origin, problems);
    }
}

/// The deploy file is the author's, and decides which requests reach the worker.
fn unrouted_pages(config: &Config) -> Option<Diagnostic> {
    let read = |name: &str| read_source(&config.root().path.join(name), name).ok();
    let wrangler = WRANGLER_FILES.into_iter().find_map(read)?;
    let base = config.base.path();
    let squeezed = wrangler
        .text
        .replace([' ', '"', '\''], "")
        .replace('=', ":");
    if wrangler.text.contains(&format!("\"{base}*\"")) || squeezed.contains("run_worker_first:true")
    {
        return None;
    }
    let message = "pages don't reach the worker, so `negotiate: true` does nothing";
    let hint = format!("set `run_worker_first` to `[\"{base}*\", \"!{base}agent/tools/*\"]`");
    Some(
        Diagnostic::warning(Lint::HostFile, message)
            .at(wrangler.find("run_worker_first"))
            .hint(hint),
    )
}

/// Writes Netlify's function, or removes the one from an earlier run if it is no longer wanted.
pub fn write_netlify_function(config: &Config) -> Result<()> {
    let path = config.root().path.join(NETLIFY_FUNCTION);
    let earlier = std::fs::read_to_string(&path).ok();
    let is_ours = earlier
        .as_ref()
        .is_some_and(|code| code.starts_with(BANNER.trim_end()));
    if !is_wanted(config, Host::Netlify) {
        if is_ours {
            std::fs::remove_file(&path).map_err(|error| Diagnostic::io("delete", &path, error))?;
        }
        return Ok(());
    }
    if path.exists() && !is_ours {
        return Err(
            Diagnostic::error(format!("{NETLIFY_FUNCTION} wasn't written by toolpress"))
                .hint("rename it, so that toolpress can write its function there"),
        );
    }
    let settings = json!({ "path": routes(config) });
    let code = function(config, NETLIFY_CODE) + &format!("export const config = {settings};\n");
    if earlier.as_ref() == Some(&code) {
        return Ok(());
    }
    write_atomically(&path, &code).map_err(|error| Diagnostic::io("write", &path, error))
}

fn write_atomically(path: &Path, text: &str) -> std::io::Result<()> {
    let draft = path.with_file_name(".toolpress.draft");
    std::fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
    std::fs::write(&draft, text)?;
    std::fs::rename(&draft, path)
}
