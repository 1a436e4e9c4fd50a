//! What each static host needs: its marker files, the edge function with its routes, and a look at
//! its limits.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::paths::{CALL_PATH, MCP_PATH};
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::source::Source;
use crate::base::urls;
use crate::config::{Config, Host, Mcp};
use crate::output::{Body, Origin, Outputs};

pub const IGNORE_FILE: &str = ".assetsignore";
/// Below the site's folder, since Netlify keeps functions outside the published one.
const NETLIFY_FUNCTION: &str = "netlify/edge-functions/toolpress.js";
const BANNER: &str = "// Written by toolpress, which replaces this file at each build.\n";
const CLOUDFLARE_CODE: &str = include_str!(concat!(env!("OUT_DIR"), "/cloudflare.js"));
const NETLIFY_CODE: &str = include_str!(concat!(env!("OUT_DIR"), "/netlify.js"));
const CLOUDFLARE_FILES: usize = 20_000;
const CLOUDFLARE_FILE_BYTES: u64 = 25 << 20;
const NETLIFY_FILES_IN_FOLDER: usize = 54_000;

pub fn reads_headers(config: &Config) -> bool {
    matches!(config.host, Some(Host::Cloudflare | Host::Netlify))
}

/// The only paths that reach the function. All others are served as static files, at no cost.
fn routes(config: &Config) -> [String; 3] {
    let mcp = config.base.rooted(MCP_PATH);
    [
        mcp.clone(),
        mcp + "/server-card",
        config.base.rooted(CALL_PATH) + "*",
    ]
}

fn function(config: &Config, code: &str) -> String {
    let site = json!({
        "basePath": config.base.path(),
        "origin": config.base.origin(),
        "version": env!("CARGO_PKG_VERSION"),
    });
    format!("{BANNER}const SITE = {site};\n{code}")
}

pub fn add(config: &Config, outputs: &mut Outputs, problems: &Problems) {
    match config.host {
        Some(Host::GithubPages) => outputs.add_default(".nojekyll", "".into(), problems),
        Some(Host::Cloudflare) => add_cloudflare_files(config, outputs, problems),
        Some(Host::Netlify) | None => {}
    }
}

/// Takes out the author's static file at a path, so that it can be merged with ours.
pub fn take_authors_file(
    path: &str,
    outputs: &mut Outputs,
    problems: &Problems,
) -> Option<Arc<Source>> {
    match outputs.remove(path)? {
        Body::File(file) => problems.keep(read_source(&file, &format!("static/{path}"))),
        other => Some(Source::new(
            path,
            String::from_utf8_lossy(&other.read().ok()?),
        )),
    }
}

/// The author's lines, then ours, since the last line that matches a file counts. Wrangler refuses
/// to upload `_worker.js` as a static file only while there is no such list at all.
pub fn ignore_list(own: Option<&Source>) -> String {
    const OURS: [&str; 3] = ["_worker.js", "_routes.json", ".toolpress"];
    let own_lines = own.into_iter().flat_map(|source| source.text.lines());
    let lines = own_lines.filter(|line| !OURS.contains(line)).chain(OURS);
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn add_cloudflare_files(config: &Config, outputs: &mut Outputs, problems: &Problems) {
    let own = take_authors_file(IGNORE_FILE, outputs, problems);
    let ignored = ignore_list(own.as_deref());
    outputs.add_default(IGNORE_FILE, ignored.into(), problems);
    if config.mcp != Mcp::Edge(true) {
        return;
    }
    let worker = function(config, CLOUDFLARE_CODE);
    let routes = Body::json(&json!({ "version": 1, "include": routes(config), "exclude": [] }));
    for (path, body) in [("_worker.js", worker.into()), ("_routes.json", routes)] {
        let origin = Origin::Generated("the edge function");
        outputs.add(path.to_owned(), body, origin, problems);
    }
}

/// Writes Netlify's function, or removes the one from an earlier run if it is no longer wanted.
pub fn write_netlify_function(config: &Config) -> Result<()> {
    let path = config.root().path.join(NETLIFY_FUNCTION);
    let earlier = std::fs::read_to_string(&path).ok();
    let is_ours = earlier
        .as_ref()
        .is_some_and(|code| code.starts_with(BANNER.trim_end()));
    if config.host != Some(Host::Netlify) || config.mcp != Mcp::Edge(true) {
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

fn is_too_large_for_cloudflare(file: &Path) -> bool {
    file.metadata()
        .is_ok_and(|metadata| metadata.len() > CLOUDFLARE_FILE_BYTES)
}

/// Warns where the site is past its host's limits. Each file comes with its path on disk, if it is
/// there already.
pub fn check_limits<'a>(
    config: &Config,
    files: impl Iterator<Item = (&'a str, Option<&'a Path>)>,
    problems: &Problems,
) {
    if !reads_headers(config) {
        return;
    }
    let warn = |message: String, hint: &str| {
        problems.push(
            Diagnostic::warning(Lint::HostLimit, message)
                .at(config.document().span_of("host"))
                .hint(hint),
        )
    };
    let is_cloudflare = config.host == Some(Host::Cloudflare);
    let mut files_by_folder = FxHashMap::<&str, usize>::default();
    for (path, on_disk) in files {
        *files_by_folder.entry(urls::parent(path)).or_default() += 1;
        if is_cloudflare && on_disk.is_some_and(is_too_large_for_cloudflare) {
            let mebibytes = CLOUDFLARE_FILE_BYTES >> 20;
            warn(
                format!("{path} is larger than Cloudflare's {mebibytes} MiB"),
                "host that file elsewhere",
            );
        }
        if config.mcp == Mcp::Edge(true) && ["mcp", "mcp.html", "mcp/index.html"].contains(&path) {
            warn(
                format!("{path} has the address of the MCP endpoint, and can shadow it"),
                "give that page another `slug`",
            );
        }
    }
    let total: usize = files_by_folder.values().sum();
    if is_cloudflare && total > CLOUDFLARE_FILES {
        warn(
            format!(
                "the site has {total} files, and Cloudflare's free plan takes {CLOUDFLARE_FILES}"
            ),
            "set `twins: false`, drop a lookup tool such as get_page, or use a paid plan",
        );
    }
    for (folder, count) in files_by_folder {
        if !is_cloudflare && count > NETLIFY_FILES_IN_FOLDER {
            warn(
                format!(
                    "/{folder} has {count} files, \
                     and Netlify takes {NETLIFY_FILES_IN_FOLDER} in a folder"
                ),
                "split the tool with `where`, or use a query tool instead of a lookup",
            );
        }
    }
}
