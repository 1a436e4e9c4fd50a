//! Finds a site's tool definitions: in data files, in front matter, and built in.

use std::sync::Arc;

use super::definition::{DeclaringPage, Definition};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::base::urls;
use crate::config::{Builtin, Config};
use crate::formats::data::Data;
use crate::formats::{Document, Format, Kind};
use crate::site::entry::TOOLS_KEY;
use crate::site::page::{Page, Visibility};

/// Every definition of the site: those in data files, then those in front matter, then the built-in ones.
pub fn definitions(
    config: &Config,
    data: &Data,
    pages: &[Arc<Page>],
    problems: &Problems,
) -> Vec<Definition> {
    let mut found = Vec::new();
    for document in data.file(TOOLS_KEY).into_iter().chain(
        data.folder(TOOLS_KEY)
            .into_iter()
            .map(|(_, document)| document),
    ) {
        let Some(document) = problems.keep(document) else {
            continue;
        };
        // TOML has no top-level list, so the list may stand under a key.
        let list = match document.root.entries() {
            [(key, list)]
                if matches!(key.text(), Some(TOOLS_KEY | "tools" | "tool"))
                    || list.items().iter().any(|item| item.get("name").is_some())
                        && matches!(list.kind, Kind::List(_)) =>
            {
                list
            }
            _ => &document.root,
        };
        found.extend(
            list.items()
                .iter()
                .filter_map(|node| Definition::read(node, &document.source, None, problems)),
        );
    }
    for (number, page) in pages.iter().enumerate() {
        problems.extend(misspelled_key(&page.entry.front).as_slice());
        let Some(list) = page.entry.front.root.get(TOOLS_KEY) else {
            continue;
        };
        if page.visibility == Visibility::Hidden {
            let warning = Diagnostic::warning(
                Lint::HiddenPageTools,
                "this page is hidden from agents, so its tools aren't published",
            );
            problems.push(
                warning
                    .at(page.entry.front.span(list))
                    .hint("remove `agents: false` or `noindex`, or move the tools to another page"),
            );
            continue;
        }
        for node in list.items() {
            let declaring = DeclaringPage {
                number,
                id: page.id().to_owned(),
            };
            found.extend(Definition::read(
                node,
                &page.entry.front.source,
                Some(declaring),
                problems,
            ));
        }
    }
    if let Some(path) = data
        .paths()
        .find(|path| is_slip_for_key(path) && !urls::is_within(path, TOOLS_KEY))
    {
        let warning = Diagnostic::warning(
            Lint::MisspelledTools,
            format!("the data file `{path}` declares no tools under that name"),
        );
        problems.push(warning.at(data.name(path).map(Span::file)).hint(format!(
            "if it holds tool definitions, name it `{TOOLS_KEY}`"
        )));
    }
    for builtin in &config.builtin_tools {
        let definition = built_in(*builtin, pages, problems);
        let is_replaced = found.iter().any(|own| {
            definition
                .as_ref()
                .is_some_and(|definition| own.name == definition.name)
        });
        found.extend(definition.filter(|_| !is_replaced));
    }
    found
}

fn is_slip_for_key(name: &str) -> bool {
    name != TOOLS_KEY
        && name.len().abs_diff(TOOLS_KEY.len()) <= 2
        && strsim::damerau_levenshtein(&name.to_lowercase(), TOOLS_KEY) <= 2
}

/// Unknown front-matter keys are the author's own, so a slip in ours would otherwise have no symptom.
fn misspelled_key(front: &Document) -> Option<Diagnostic> {
    let (key, _) = front
        .root
        .entries()
        .iter()
        .find(|(key, _)| key.text().is_some_and(is_slip_for_key))?;
    let warning = Diagnostic::warning(
        Lint::MisspelledTools,
        format!("`{}` declares no tools", key.text()?),
    );
    Some(
        warning
            .at(front.span(key))
            .hint(format!("did you mean `{TOOLS_KEY}`?")),
    )
}

const SEARCH_PAGES: &str = "\
name: search_pages
description: Search the full text of this site's pages, best match first. Without a query, list them newest first. Read one with get_page.
from: pages
search: [title, tags, summary, text]
filters:
  tag: { field: tags, description: Only pages with this tag. }
";
const LANG_FILTER: &str = "  lang: { description: Only pages in this language. }\n";
const GET_PAGE: &str = "\
name: get_page
description: Return one page of this site as Markdown, by its id, path or URL. A long page comes in parts.
from: pages
";

fn built_in(builtin: Builtin, pages: &[Arc<Page>], problems: &Problems) -> Option<Definition> {
    let mut languages = pages
        .iter()
        .filter(|page| page.visibility == Visibility::Listed)
        .map(|page| &page.lang);
    let has_several = languages
        .next()
        .is_some_and(|first| languages.any(|other| !other.eq_ignore_ascii_case(first)));
    let text = match builtin {
        Builtin::SearchPages => [SEARCH_PAGES, if has_several { LANG_FILTER } else { "" }].concat(),
        Builtin::GetPage => GET_PAGE.to_owned(),
    };
    let document = problems.keep(Document::whole(
        &Source::new("built-in", text),
        Format::Yaml,
    ))?;
    let mut definition = Definition::read(&document.root, &document.source, None, problems)?;
    definition.builtin = Some(builtin);
    Some(definition)
}

/// Definitions at the top of the site, or in another generator's data folder.
pub fn report_misplaced_files(config: &Config, problems: &Problems) {
    for folder in ["", "_data/", "src/_data/", "src/data/"] {
        let names = ["yaml", "yml", "json", "toml"]
            .map(|extension| format!("{folder}{TOOLS_KEY}.{extension}"));
        for name in names
            .iter()
            .filter(|name| config.root().path.join(name).is_file())
        {
            let warning = Diagnostic::warning(
                Lint::MisspelledTools,
                format!("{name} declares no tools in that folder"),
            );
            problems.push(warning.at(Span::file(name)).hint(
                "move it to data/; if another generator builds this site, `toolpress inject` reads and checks it",
            ));
        }
    }
}
