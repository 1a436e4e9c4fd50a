//! A redirect page for each alias.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::html::escape;
use crate::base::lint::Lint;
use crate::base::urls::{self, folders_of};
use crate::config::Config;
use crate::output::{Origin, Outputs};
use crate::site::address::{self, Address};
use crate::site::page::Page;

/// Comes after every other output, since anything else at a path wins. Among aliases, the first
/// source path does.
pub fn add(config: &Config, pages: &[Arc<Page>], outputs: &mut Outputs, problems: &Problems) {
    let mut aliases = Vec::new();
    for page in pages {
        for alias in address::aliases(&page.entry) {
            if let Some(alias) = problems.keep(alias) {
                aliases.push((page, alias));
            }
        }
    }
    aliases.sort_by_key(|(page, _)| &page.entry.relative);
    let mut seen = FxHashSet::default();
    for (page, Address { path, span }) in aliases {
        if path == page.path || !seen.insert((&page.entry.relative, path.clone())) {
            continue;
        }
        let file = urls::html_file(&path);
        if outputs.is_taken(&file) || folders_of(&file).any(|folder| outputs.is_taken(folder)) {
            let message = format!("the alias /{path} is taken, so it won't lead to this page");
            problems.push(
                Diagnostic::warning(Lint::AliasTaken, message)
                    .at(span)
                    .hint("remove it here, or move what has that URL"),
            );
            continue;
        }
        let html = redirect_to(page, config);
        outputs.add(file, html.into(), Origin::Source(span), problems);
    }
}

fn redirect_to(page: &Page, config: &Config) -> String {
    let url = config.base.absolute(&page.path);
    let title = escape(&page.title);
    let lang = escape(&page.lang);
    format!(
        "<!doctype html>\n\
         <html lang=\"{lang}\"><head><meta charset=\"utf-8\"><title>{title}</title>\
         <link rel=\"canonical\" href=\"{url}\">\
         <meta name=\"robots\" content=\"noindex\">\
         <meta http-equiv=\"refresh\" content=\"0; url={url}\"></head>\
         <body><main><h1><a href=\"{url}\">{title}</a></h1></main></body></html>\n"
    )
}
