//! Finds a site's tool definitions: in data files, in front matter, and built in.

use std::sync::Arc;

use super::definition::{DeclaringPage, Definition};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::base::urls;
use crate::config::{Builtin, Config};
use crate::formats::data::Data;
use crate::formats::{Document, Format, Kind, Node};
use crate::site::entry::TOOLS_KEY;
use crate::site::page::{Page, Visibility};

/// Every definition of the site: those in data files, then those in front matter, then the built-in
/// ones.
pub fn definitions(
    config: &Config,
    data: &Data,
    pages: &[Arc<Page>],
    problems: &Problems,
) -> Vec<Definition> {
    let mut found = in_data_files(data, problems);
    for (number, page) in pages.iter().enumerate() {
        found.extend(in_front_matter(number, page, problems));
    }
    report_misspelled_file(data, problems);
    for builtin in &config.builtin_tools {
        let Some(definition) = built_in(*builtin, pages, problems) else {
            continue;
        };
        let is_replaced = found
            .iter()
            .any(|declared| declared.name == definition.name);
        if !is_replaced {
            found.push(definition);
        }
    }
    found
}

fn in_data_files(data: &Data, problems: &Problems) -> Vec<Definition> {
    let single_file = data.file(TOOLS_KEY);
    let in_folder = data
        .folder(TOOLS_KEY)
        .into_iter()
        .map(|(_, document)| document);
    let mut found = Vec::new();
    for document in single_file.into_iter().chain(in_folder) {
        let Some(document) = problems.keep(document) else {
            continue;
        };
        let nodes = tool_list(&document.root).items().iter();
        found.extend(
            nodes.filter_map(|node| Definition::read(node, &document.source, None, problems)),
        );
    }
    found
}

/// TOML has no top-level list, so the list may stand under a key.
fn tool_list(root: &Node) -> &Node {
    let [(key, value)] = root.entries() else {
        return root;
    };
    let is_known_key = matches!(key.text(), Some(TOOLS_KEY | "tools" | "tool"));
    let looks_like_tools = matches!(value.kind, Kind::List(_))
        && value.items().iter().any(|item| item.get("name").is_some());
    if is_known_key || looks_like_tools {
        value
    } else {
        root
    }
}

fn in_front_matter(number: usize, page: &Page, problems: &Problems) -> Vec<Definition> {
    let front = &page.entry.front;
    if let Some(warning) = misspelled_key(front) {
        problems.push(warning);
    }
    let Some(list) = front.root.get(TOOLS_KEY) else {
        return Vec::new();
    };
    if page.visibility == Visibility::Hidden {
        let message = "this page is hidden from agents, so its tools aren't published";
        problems.push(
            Diagnostic::warning(Lint::HiddenPageTools, message)
                .at(front.span(list))
                .hint(
                    "move the tools to another page; `toolpress check` says why this one is hidden",
                ),
        );
        return Vec::new();
    }
    let read = |node| {
        let id = page.id().to_owned();
        let declaring = DeclaringPage { number, id };
        Definition::read(node, &front.source, Some(declaring), problems)
    };
    list.items().iter().filter_map(read).collect()
}

fn report_misspelled_file(data: &Data, problems: &Problems) {
    let misspelled = data
        .paths()
        .find(|path| is_slip_for_key(path) && !urls::is_within(path, TOOLS_KEY));
    if let Some(path) = misspelled {
        let message = format!("the data file `{path}` declares no tools under that name");
        let hint = format!("if it holds tool definitions, name it `{TOOLS_KEY}`");
        let warning = Diagnostic::warning(Lint::MisspelledTools, message);
        problems.push(warning.at(data.name(path).map(Span::file)).hint(hint));
    }
}

fn is_slip_for_key(name: &str) -> bool {
    name != TOOLS_KEY
        && name.len().abs_diff(TOOLS_KEY.len()) <= 2
        && strsim::damerau_levenshtein(&name.to_lowercase(), TOOLS_KEY) <= 2
}

/// Unknown front-matter keys are the author's own, so a slip in ours would otherwise have no
/// symptom.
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
description: Search this site's pages, best match first, or newest first without a query. \
    Read one with get_page.
from: pages
fields: [id, title, url, date, tags, summary, lang, section, { year: date.year }]
show: [id, title, url, date, tags, summary, lang]
search: [title, tags, summary, text]
sorts: [date]
filters:
  tag: { field: tags, static: true, description: Only this tag. }
  after: { field: date, op: gte, description: 'From, like 2026-03-01 or today.' }
  before: { field: date, op: lte, description: 'Through, like 2026-03.' }
";
const LANG_FILTER: &str = "  lang: { description: Only this language. }\n";
const GET_PAGE: &str = "\
name: get_page
description: Return one page of this site as Markdown. A long page comes in parts.
from: pages
";

/// Whether the pages that agents get have several values, apart from the empty one.
fn have_several(pages: &[Arc<Page>], value_of: fn(&Page) -> &str) -> bool {
    let mut values = pages
        .iter()
        .filter(|page| page.visibility == Visibility::Listed)
        .map(|page| value_of(page))
        .filter(|value| !value.is_empty());
    let Some(first) = values.next() else {
        return false;
    };
    values.any(|other| !other.eq_ignore_ascii_case(first))
}

fn search_pages(pages: &[Arc<Page>]) -> String {
    let mut text = SEARCH_PAGES.to_owned();
    let mut counted = vec!["tags", "year"];
    if have_several(pages, Page::listing_section) {
        counted.push("section");
    }
    if have_several(pages, |page| &page.lang) {
        counted.push("lang");
        text += LANG_FILTER;
    }
    format!("{text}count_by: [{}]\n", counted.join(", "))
}

fn built_in(builtin: Builtin, pages: &[Arc<Page>], problems: &Problems) -> Option<Definition> {
    let text = match builtin {
        Builtin::SearchPages => search_pages(pages),
        Builtin::GetPage => GET_PAGE.to_owned(),
    };
    let source = Source::new("built-in", text);
    let document = problems.keep(Document::whole(&source, Format::Yaml))?;
    let mut definition = Definition::read(&document.root, &document.source, None, problems)?;
    definition.builtin = Some(builtin);
    Some(definition)
}

/// Definitions at the top of the site, or in another generator's data folder.
pub fn report_misplaced_files(config: &Config, problems: &Problems) {
    for folder in ["", "_data/", "src/_data/", "src/data/"] {
        for extension in ["yaml", "yml", "json", "toml"] {
            let name = format!("{folder}{TOOLS_KEY}.{extension}");
            if !config.root().path.join(&name).is_file() {
                continue;
            }
            let message = format!("{name} declares no tools in that folder");
            let hint = "move it to data/; if another generator builds this site, \
                        `toolpress inject` reads and checks it";
            let warning = Diagnostic::warning(Lint::MisspelledTools, message);
            problems.push(warning.at(Span::file(&name)).hint(hint));
        }
    }
}
