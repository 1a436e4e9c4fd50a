//! A redirect page for each alias, and for each old path that the config names.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::outline::Outline;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::urls::{self, folders_of};
use crate::config::Config;
use crate::formats::Node;
use crate::html::escape;
use crate::output::{Origin, Outputs};
use crate::site::address::{self, Address};
use crate::site::links::absolute_url;
use crate::site::page::Page;

/// Comes after every other output, since anything else at a path wins. Among aliases, the first
/// source path does.
pub fn add(
    config: &Config,
    pages: &[Arc<Page>],
    outline: &Outline,
    outputs: &mut Outputs,
    problems: &Problems,
) {
    let mut aliases = Vec::new();
    for page in pages {
        for alias in address::aliases(&page.entry, &page.path) {
            if let Some(alias) = problems.keep(alias) {
                aliases.push((page, alias));
            }
        }
    }
    aliases.sort_by_key(|(page, _)| &page.entry.relative);
    let mut seen = FxHashSet::default();
    for (page, alias) in aliases {
        if alias.path != page.path && seen.insert((&page.entry.relative, alias.path.clone())) {
            let html = redirect_to(&config.base.absolute(&page.path), &page.title, &page.lang);
            add_alias(alias, html, outputs, problems);
        }
    }
    add_listed(config, outputs, problems);

    let mut add_if_free = |from: &str, to: &str, title: &str, language: usize| {
        let html = redirect_to(
            &config.base.absolute(to),
            title,
            &config.site_languages[language].code,
        );
        let file = urls::html_file(from);
        if is_free(&file, outputs) {
            outputs.add_default(&file, html.into(), problems);
        }
    };
    let default = &config.site_languages[0];
    add_if_free("", &default.prefix, &default.title, 0);
    for listing in outline
        .html_pages
        .iter()
        .filter(|_| config.pagination.redirect_first)
    {
        let is_list = listing.listing.is_some() || listing.kind == "tags";
        if is_list && !listing.is_continuation() && urls::is_folder(&listing.path) {
            add_if_free(
                &config.pagination.path(&listing.path, 1),
                &listing.path,
                &listing.title,
                listing.language,
            );
        }
    }
}

/// The config's `redirects`.
fn add_listed(config: &Config, outputs: &mut Outputs, problems: &Problems) {
    let document = config.document();
    for (from, to) in document
        .root
        .get("redirects")
        .map_or(&[][..], Node::entries)
    {
        let url = absolute_url(&config.base, to.text().unwrap_or_default());
        if !urls::is_web_url(&url) {
            let error = Diagnostic::error(format!("a redirect can't lead to {}", to.shown()));
            problems.push(
                error
                    .at(document.span(to))
                    .hint("give a path within the site, or a web address"),
            );
        } else if let Some(alias) = problems.keep(address::of_alias(
            from.text().unwrap_or_default(),
            document.span(from),
        )) {
            add_alias(
                alias,
                redirect_to(&url, &url, &config.language),
                outputs,
                problems,
            );
        }
    }
}

fn is_free(file: &str, outputs: &Outputs) -> bool {
    !outputs.is_taken(file) && !folders_of(file).any(|folder| outputs.is_taken(folder))
}

fn add_alias(
    Address { path, span }: Address,
    html: String,
    outputs: &mut Outputs,
    problems: &Problems,
) {
    let file = urls::html_file(&path);
    if is_free(&file, outputs) {
        return outputs.add(file, html.into(), Origin::Source(span), problems);
    }
    let message = format!("the alias /{path} is taken, so it won't lead to this page");
    problems.push(
        Diagnostic::warning(Lint::AliasTaken, message)
            .at(span)
            .hint("remove it here, or move what has that URL"),
    );
}

fn redirect_to(url: &str, title: &str, lang: &str) -> String {
    let (url, title, lang) = (escape(url), escape(title), escape(lang));
    format!(
        "<!doctype html>\n\
         <html lang=\"{lang}\"><head><meta charset=\"utf-8\"><title>{title}</title>\
         <link rel=\"canonical\" href=\"{url}\">\
         <meta name=\"robots\" content=\"noindex\">\
         <meta http-equiv=\"refresh\" content=\"0; url={url}\"></head>\
         <body><main><h1><a href=\"{url}\">{title}</a></h1></main></body></html>\n"
    )
}
