//! A redirect page for each alias.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::html::escape;
use crate::base::lint::Lint;
use crate::base::urls::{self, folders_of};
use crate::config::Config;
use crate::output::{Origin, Outputs};
use crate::site::address::{self, Address};
use crate::site::page::Page;

/// Comes after every other output, since anything else at a path wins. Among aliases, the first source path does.
pub fn add(config: &Config, pages: &[Arc<Page>], outputs: &mut Outputs, problems: &Problems) {
    let mut aliases: Vec<_> = pages
        .iter()
        .flat_map(|page| {
            address::aliases(&page.entry)
                .filter_map(|alias| problems.keep(alias))
                .map(move |alias| (page, alias))
        })
        .collect();
    aliases.sort_by_key(|(page, _)| &page.entry.relative);
    let mut seen = rustc_hash::FxHashSet::default();
    for (page, Address { path, span }) in aliases {
        if path == page.path || !seen.insert((&page.entry.relative, path.clone())) {
            continue;
        }
        let file = urls::html_file(&path);
        if outputs.is_taken(&file) || folders_of(&file).any(|folder| outputs.is_taken(folder)) {
            let warning = Diagnostic::warning(
                Lint::AliasTaken,
                format!("the alias /{path} is taken, so it won't lead to this page"),
            );
            problems.push(
                warning
                    .at(span)
                    .hint("remove it here, or move what has that URL"),
            );
            continue;
        }
        let (url, title) = (config.base.absolute(&page.path), escape(&page.title));
        let html = format!(
            "<!doctype html>\n<html lang=\"{}\"><head><meta charset=\"utf-8\"><title>{title}</title><link rel=\"canonical\" href=\"{url}\">\
             <meta name=\"robots\" content=\"noindex\"><meta http-equiv=\"refresh\" content=\"0; url={url}\"></head>\
             <body><main><h1><a href=\"{url}\">{title}</a></h1></main></body></html>\n",
            escape(&page.lang),
        );
        outputs.add(file, html.into(), Origin::Source(span), problems);
    }
}
