//! Finds links within the site that lead nowhere.

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::urls;
use crate::config::Config;
use crate::formats::Node;
use crate::markdown::Link;
use crate::output::Outputs;
use crate::publish::paths::{CALL_PATH, MCP_PATH};
use crate::site::links::{is_local, site_url};
use crate::site::page::Page;

pub fn check(config: &Config, pages: &[Arc<Page>], outputs: &Outputs, problems: &Problems) {
    // Hosts serve `/a` from `a/index.html` or from `a.html`.
    let exists = |path: &str| {
        [
            urls::html_file(path),
            format!("{path}/index.html"),
            format!("{path}.html"),
        ]
        .iter()
        .any(|file| outputs.get(file).is_some())
    };
    let is_endpoint = |path: &str| {
        config.mcp == crate::config::Mcp::Edge(true)
            && (path == MCP_PATH || path.starts_with(CALL_PATH))
    };
    let check_one = |href: &str, written: &str, span: &dyn Fn() -> Span| {
        let path = urls::without_query(href);
        let site_path = config.base.site_path(path).filter(|_| is_local(href));
        if site_path.is_some_and(|path| !exists(&path) && !is_endpoint(&path)) {
            let message =
                format!("the link `{written}` leads to {path}, which the site doesn't have");
            problems.push(
                Diagnostic::warning(Lint::BrokenLink, message)
                    .at(span())
                    .hint("correct it, add the file, or give the page that moved an entry in `aliases`"),
            );
        }
    };
    pages.par_iter().for_each(|page| {
        page.content
            .links
            .iter()
            .for_each(|link| check_one(&link.href, &link.written, &|| span_of(link, page)));
        if let Some((href, span)) = &page.image {
            check_one(href, &span.source.text[span.range.clone()], &|| {
                span.clone()
            });
        }
    });
    let document = config.document();
    for node in document
        .root
        .get("menu")
        .into_iter()
        .flat_map(Node::items)
        .filter_map(|item| item.get("url"))
    {
        let written = node.text().unwrap_or_default();
        check_one(&site_url(&config.base, written), written, &|| {
            document.span(node)
        });
    }
}

fn span_of(link: &Link, page: &Page) -> Span {
    let source = &page.entry.front.source;
    let from = source.text.floor_char_boundary(
        page.entry.body
            + if page.entry.is_templated {
                0
            } else {
                link.offset
            },
    );
    let found = source.text[from..].find(&link.written);
    Span::new(
        source,
        found.map_or(from..from, |start| {
            from + start..from + start + link.written.len()
        }),
    )
}
