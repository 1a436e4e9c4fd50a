//! What each static host needs: its marker files and rules, and a look at
//! its limits.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edge;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::source::{Source, Span};
use crate::base::urls;
use crate::base::walk::File;
use crate::config::{Config, Host, Mcp};
use crate::output::{Body, Outputs};
use crate::site::address::NOT_FOUND;

pub const IGNORE_FILE: &str = ".assetsignore";
pub const REDIRECTS_FILE: &str = "_redirects";
const CLOUDFLARE_FILES: usize = 20_000;
const CLOUDFLARE_FILE_BYTES: u64 = 25 << 20;
const NETLIFY_FILES_IN_FOLDER: usize = 54_000;

pub fn reads_headers(config: &Config) -> bool {
    matches!(config.host, Some(Host::Cloudflare | Host::Netlify))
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
    edge::add_worker(config, outputs, problems);
}

/// Cloudflare would send `/a.html` on to `/a`, away from the page's canonical URL.
pub fn needs_redirects<'a>(config: &Config, mut paths: impl Iterator<Item = &'a String>) -> bool {
    let is_page_file = |path: &String| {
        path.ends_with(".html") && !["index.html", NOT_FOUND].contains(&urls::last_segment(path))
    };
    config.host == Some(Host::Cloudflare) && paths.any(is_page_file)
}

/// The author's rules, then ours, since the first that matches counts.
pub fn redirects(config: &Config, own: Option<&Source>) -> String {
    let base = config.base.path();
    let ours = format!("{base}*.html {base}:splat 200");
    let own_lines = own.into_iter().flat_map(|source| source.text.lines());
    let lines = own_lines.filter(|line| *line != ours).chain([&*ours]);
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Netlify refuses a whole deploy over one such name.
pub fn check_names(
    config: &Config,
    outputs: &Outputs,
    foreign_files: &[File],
    problems: &Problems,
) {
    if config.host != Some(Host::Netlify) {
        return;
    }
    let ours = outputs.iter().map(|output| (&output.path, output.source()));
    let foreign = foreign_files
        .iter()
        .map(|file| (&file.relative, Some(&*file.name)));
    let mut reported = FxHashSet::default();
    for (path, source) in foreign
        .chain(ours)
        .filter(|(path, _)| path.contains(['#', '?']))
    {
        if reported.insert(source.unwrap_or(path)) {
            let error =
                Diagnostic::error(format!("Netlify refuses a deploy with the file `{path}`"));
            let hint = "take `#` and `?` out of its name, or give the page a `slug` without them";
            problems.push(error.at(source.map(Span::file)).hint(hint));
        }
    }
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
