//! Finds links within the site that lead nowhere.

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::urls::{self, is_local};
use crate::config::{Config, Mcp};
use crate::formats::Node;
use crate::media::Media;
use crate::output::Outputs;
use crate::publish::paths::{CALL_PATH, MCP_PATH};
use crate::site::links::site_url;
use crate::site::page::Page;

pub fn check(config: &Config, pages: &[Arc<Page>], outputs: &Outputs, problems: &Problems) {
    let check_link = |href: &str, written: &str, span: &dyn Fn() -> Span| {
        if !is_broken(href, config, outputs) {
            return;
        }
        let path = urls::without_query(href);
        let message = format!("the link `{written}` leads to {path}, which the site doesn't have");
        let hint = "correct it, add the file, or give the page that moved an entry in `aliases`";
        let warning = Diagnostic::warning(Lint::BrokenLink, message);
        problems.push(warning.at(span()).hint(hint));
    };
    pages.par_iter().for_each(|page| {
        for link in &page.content.links {
            let target = link.target();
            check_link(&link.href, &target, &|| {
                page.entry.span_in_markdown(link.offset, &target)
            });
        }
        if let Some((href, span)) = &page.image {
            let written = &span.source.text[span.range.clone()];
            check_link(href, written, &|| span.clone());
        }
    });
    let document = config.document();
    let entries = |key| {
        document
            .root
            .get(key)
            .map_or(&[][..], Node::entries)
            .iter()
            .map(|(_, value)| value)
    };
    let menus = [&document.root]
        .into_iter()
        .chain(entries("languages"))
        .filter_map(|keys| keys.get("menu"));
    let in_menus = menus
        .flat_map(Node::items)
        .filter_map(|item| item.get("url"));
    for node in in_menus.chain(entries("redirects")) {
        let written = node.text().unwrap_or_default();
        let href = site_url(&config.base, written);
        // A menu's path may be one below the prefix of a language.
        let below = |prefix: &str| {
            site_url(
                &config.base,
                &[prefix, written.trim_start_matches('/')].concat(),
            )
        };
        if config
            .site_languages
            .iter()
            .all(|language| is_broken(&below(&language.prefix), config, outputs))
        {
            check_link(&href, written, &|| document.span(node));
        }
    }
}

pub fn check_profile(config: &Config, media: &Media, outputs: &Outputs, problems: &Problems) {
    let Some(profile) = &config.profile else {
        return;
    };
    let warn = |written: &str, hint: &str| {
        let warning = Diagnostic::warning(
            Lint::BrokenLink,
            format!("the profile names `{written}`, which the site doesn't have"),
        );
        problems.push(
            warning
                .at(config.document().source.find(written))
                .hint(hint),
        );
    };
    if let Some(image) = &profile.image
        && media.find(image, "").is_none()
    {
        warn(
            image,
            "put the picture into static/, and give its name; the theme loads nothing from other sites",
        );
    }
    for link in &profile.links {
        if is_broken(&site_url(&config.base, &link.url), config, outputs) {
            warn(&link.url, "correct it, or put the file into static/");
        }
    }
}

pub fn is_broken(href: &str, config: &Config, outputs: &Outputs) -> bool {
    if !is_local(href) {
        return false;
    }
    let Some(path) = config.base.site_path(urls::without_query(href)) else {
        return false;
    };
    // Hosts serve `/a` from `a/index.html` or from `a.html`.
    let files = [
        urls::html_file(&path),
        format!("{path}/index.html"),
        format!("{path}.html"),
    ];
    let exists = files.iter().any(|file| outputs.get(file).is_some());
    let is_endpoint =
        config.mcp == Mcp::Edge(true) && (path == MCP_PATH || path.starts_with(CALL_PATH));
    !exists && !is_endpoint
}
