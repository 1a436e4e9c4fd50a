//! `agent/tools.json`, and what an earlier run's says.

use std::path::Path;

use serde_json::{Value, json};

use super::head;
use super::paths::{Endpoints, MANIFEST_PATH, OPENAPI_PATH};
use crate::base::diagnostic::Diagnostic;
use crate::base::lint::Lint;
use crate::config::Config;
use crate::output::Outputs;
use crate::output::record::earlier_csp_hash;
use crate::runtime::files::load;
use crate::runtime::spec;
use crate::tools::Tool;

/// Of an answer's JSON rather than its bytes, which a host may reformat.
pub fn digest(answer: &Value) -> String {
    let hash = xxhash_rust::xxh3::xxh3_64(answer.to_string().as_bytes());
    format!("{hash:016x}")
}

pub fn document(
    config: &Config,
    tools: &[Tool],
    endpoints: &Endpoints,
    outputs: &Outputs,
) -> Value {
    let mut site = json!({
        "title": config.title,
        "url": config.base.as_str(),
        "language": config.language,
    });
    if let Some(description) = &config.description {
        site["description"] = description.as_str().into();
    }
    let usage = if endpoints.call_url.is_some() {
        "GET call_url + a tool's name + ?argument=value answers any call. \
         A tool's all_url has all its records, and its url its first answer. Its counts are files too."
    } else {
        "These are static files, which can't search. \
         A tool's all_url has all its records, and its url its first answer. Follow next_href and href to the rest. \
         A tool's counts are files too, where an href lists the records with that value."
    };
    let mut manifest = json!({
        "format": spec::MANIFEST_FORMAT,
        "site": site,
        "usage": usage,
        "openapi": config.base.absolute(OPENAPI_PATH),
        "csp_hash": head::csp_hash(),
    });
    if let Some(url) = &endpoints.call_url {
        manifest["call_url"] = url.as_str().into();
    }
    if let Some(url) = &endpoints.mcp_url {
        manifest["mcp_url"] = url.as_str().into();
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

/// A CSP that names the earlier build's loader would silently block this one.
pub fn loader_changed(out: &Path) -> Option<Diagnostic> {
    let earlier = earlier_csp_hash(out)?;
    let current = head::csp_hash();
    if earlier == current {
        return None;
    }
    let message = format!("the loader's hash has changed from '{earlier}'");
    let hint = format!(
        "if your Content-Security-Policy names it, replace it with '{current}'; \
         under --strict, delete {MANIFEST_PATH} to go on"
    );
    Some(Diagnostic::warning(Lint::LoaderChanged, message).hint(hint))
}
