//! Finds links within the site that lead nowhere.

use rayon::prelude::*;

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Place, Problems};
use crate::lint::Lint;
use crate::output::Outputs;
use crate::publish::{CALL_PATH, MCP_PATH};
use crate::site::Page;
use crate::urls;

pub fn check(config: &Config, pages: &[Page], outputs: &Outputs, problems: &Problems) {
    // Hosts serve `/a` from `a/index.html` or from `a.html`.
    let exists = |path: &str| {
        [urls::html_file(path), format!("{path}/index.html"), format!("{path}.html")]
            .iter()
            .any(|file| outputs.get(file).is_some())
    };
    let is_endpoint =
        |path: &str| config.mcp == crate::config::Mcp::Edge(true) && (path == MCP_PATH || path.starts_with(CALL_PATH));
    pages.par_iter().for_each(|page| {
        for link in &page.rendered.links {
            let path = link.href.split(['?', '#']).next().unwrap_or_default();
            if config.base.site_path(path).is_none_or(|path| exists(&path) || is_endpoint(&path)) {
                continue;
            }
            let source = &page.entry.front.source;
            let from = source
                .text
                .floor_char_boundary(page.entry.body + if page.entry.is_templated { 0 } else { link.offset });
            let range = source.text[from..]
                .find(&link.written)
                .map_or(from..from, |start| from + start..from + start + link.written.len());
            let warning = Diagnostic::warning(
                Lint::BrokenLink,
                format!("the link `{}` leads to {path}, which the site doesn't have", link.written),
            );
            problems.push(
                warning
                    .at(Place::new(source, range))
                    .hint("correct it, add the file, or give the page that moved an entry in `aliases`"),
            );
        }
    });
}
