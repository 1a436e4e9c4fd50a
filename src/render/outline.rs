//! Lists every HTML page of the site, the generated ones included.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::engine::Engine;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::urls;
use crate::config::{Config, MenuItem};
use crate::output::Outputs;
use crate::site::address::NOT_FOUND;
use crate::site::entry::Role;
use crate::site::groups::{Group, TAGS, neighbours, sections, tags};
use crate::site::menu::menu;
use crate::site::page::Page;
use crate::site::wikilinks::backlinks;
use crate::tools::Tool;

pub const FEED: &str = "atom.xml";
pub const SEARCH: &str = "search/";
pub const AGENTS: &str = "agents/";
const LISTING_TEMPLATES: [&str; 3] = ["home.html", "section.html", "tag.html"];

/// One HTML page. Pages are named by their index in the site's list.
#[derive(Clone)]
pub struct HtmlPage {
    pub kind: &'static str,
    pub path: String,
    pub title: String,
    pub template: String,
    /// The authored page that it shows.
    pub page: Option<usize>,
    /// The folder that it lists or stands in.
    pub section: Option<String>,
    pub listing: Option<Listing>,
}

#[derive(Clone, Default, Hash)]
pub struct Listing {
    pub members: Vec<usize>,
    pub number: usize,
    pub count: usize,
    pub total: usize,
    pub previous: Option<String>,
    pub next: Option<String>,
}

impl HtmlPage {
    pub fn is_continuation(&self) -> bool {
        self.listing
            .as_ref()
            .is_some_and(|listing| listing.number > 1)
    }
}

pub struct Outline {
    pub html_pages: Vec<HtmlPage>,
    /// The pages that listings show.
    pub ordinary: Vec<usize>,
    /// By folder.
    pub sections: BTreeMap<String, Group>,
    /// By slug.
    pub tags: BTreeMap<String, Group>,
    /// Each page's older and newer neighbour.
    pub neighbours: Vec<[Option<usize>; 2]>,
    /// For each page, those that link to it. Empty in a site without wikilinks.
    pub backlinks: Vec<Vec<usize>>,
    pub menu: Vec<MenuItem>,
}

struct Planner<'a> {
    config: &'a Config,
    engine: &'a Engine,
    outputs: &'a Outputs,
    /// In lower case.
    taken_paths: FxHashSet<String>,
    html_pages: Vec<HtmlPage>,
}

impl Outline {
    /// `outputs` has the static files, to which generated pages yield.
    pub fn new(
        config: &Config,
        pages: &[Arc<Page>],
        tools: &[Tool],
        engine: &Engine,
        outputs: &Outputs,
        problems: &Problems,
    ) -> Self {
        let ordinary: Vec<usize> = (0..pages.len())
            .filter(|&index| {
                let page = &pages[index];
                page.entry.role != Role::Section
                    && page.path != NOT_FOUND
                    && !page.exposure.is_unlisted()
            })
            .collect();
        let sections = sections(pages, &ordinary);
        let tags = tags(pages, &ordinary);
        let dated: Vec<usize> = ordinary
            .iter()
            .copied()
            .filter(|&index| pages[index].entry.date.is_some())
            .collect();
        let front_page: &[usize] = if dated.is_empty() { &ordinary } else { &dated };

        let mut planner = Planner {
            config,
            engine,
            outputs,
            taken_paths: pages.iter().map(|page| page.path.to_lowercase()).collect(),
            html_pages: Vec::new(),
        };
        for (index, page) in pages.iter().enumerate() {
            let (kind, members) = if page.path.is_empty() {
                ("home", Some(front_page))
            } else if page.path == NOT_FOUND {
                ("404", None)
            } else if page.entry.role == Role::Section {
                let section = sections.get(page.entry.folder());
                let members = section.map_or(&ordinary, |section| &section.members);
                ("section", Some(members.as_slice()))
            } else {
                ("page", None)
            };
            let html_page = planner.authored(kind, index, page, problems);
            planner.add(html_page, members);
        }
        planner.generate("home", "", &config.title, None, Some(front_page));
        for (folder, section) in &sections {
            let members = Some(section.members.as_slice());
            planner.generate(
                "section",
                &section.path,
                &section.title,
                Some(folder),
                members,
            );
        }
        for tag in tags.values() {
            planner.generate("tag", &tag.path, &tag.title, None, Some(&tag.members));
        }
        if !tags.is_empty() {
            planner.generate("tags", TAGS, "Tags", None, None);
        }
        if tools.iter().any(is_page_search) {
            planner.generate("search", SEARCH, "Search", None, None);
        }
        if !tools.is_empty() {
            planner.generate("agents", AGENTS, "For agents", None, None);
        }
        planner.generate("404", NOT_FOUND, "Page not found", None, None);
        Self {
            neighbours: neighbours(pages, &dated, &sections),
            backlinks: if config.markdown.wikilinks {
                backlinks(&config.base, pages)
            } else {
                Vec::new()
            },
            menu: menu(config, pages, &sections),
            html_pages: planner.html_pages,
            ordinary,
            sections,
            tags,
        }
    }

    /// The site path of the generated page of a kind.
    pub fn generated(&self, kind: &str) -> Option<&str> {
        self.html_pages
            .iter()
            .rev()
            .find(|html_page| html_page.template.strip_suffix(".html") == Some(kind))
            .map(|html_page| html_page.path.as_str())
    }
}

fn is_page_search(tool: &Tool) -> bool {
    tool.name() == "search_pages" && tool.input().properties.contains_key("query")
}

impl Planner<'_> {
    fn authored(
        &self,
        kind: &'static str,
        index: usize,
        page: &Page,
        problems: &Problems,
    ) -> HtmlPage {
        let own_template = self.own_template(page, problems);
        // A listing's template, chosen for an ordinary page, finds an empty list rather than none.
        let listing = match own_template.as_deref() {
            Some(name) if LISTING_TEMPLATES.contains(&name) => Some(Listing {
                number: 1,
                count: 1,
                ..Listing::default()
            }),
            _ => None,
        };
        HtmlPage {
            kind,
            path: page.path.clone(),
            title: page.title.clone(),
            template: own_template.unwrap_or_else(|| self.default_template(kind)),
            page: Some(index),
            section: Some(page.section.clone()),
            listing,
        }
    }

    fn default_template(&self, kind: &str) -> String {
        let choices: &[&str] = match kind {
            "home" => &["home.html", "section.html"],
            "section" => &["section.html"],
            _ => &[],
        };
        choices
            .iter()
            .find(|name| self.engine.has(name))
            .unwrap_or(&"page.html")
            .to_string()
    }

    fn own_template(&self, page: &Page, problems: &Problems) -> Option<String> {
        let name = page.entry.text(&["template"])?;
        let found = [name.to_owned(), format!("{name}.html")]
            .into_iter()
            .find(|name| self.engine.has(name));
        if found.is_none() {
            let message = format!("there is no template `{name}`, so the default serves");
            let stem = name.trim_end_matches(".html");
            let of_records = self.config.document().root.get("pages_from");
            let key = of_records.and_then(|all| all.get(&page.section)?.get("template"));
            let span = match key.filter(|_| page.entry.record.is_some()) {
                Some(node) => self.config.document().span(node),
                None => page.entry.front.span_of("template"),
            };
            problems.push(
                Diagnostic::warning(Lint::MissingTemplate, message)
                    .at(span)
                    .hint(format!("add templates/{stem}.html, or remove this line")),
            );
        }
        found
    }

    /// Adds a page that nobody wrote, unless its URL is taken or the theme has no template for it.
    fn generate(
        &mut self,
        kind: &'static str,
        path: &str,
        title: &str,
        section: Option<&String>,
        members: Option<&[usize]>,
    ) {
        let template = if matches!(kind, "home" | "section") {
            self.default_template(kind)
        } else {
            format!("{kind}.html")
        };
        if !self.engine.has(&template) || self.outputs.is_taken(&urls::html_file(path)) {
            return;
        }
        let is_free = self.taken_paths.insert(path.to_lowercase());
        if !is_free {
            return;
        }
        let html_page = HtmlPage {
            kind,
            path: path.to_owned(),
            title: title.to_owned(),
            template,
            page: None,
            section: section.cloned(),
            listing: None,
        };
        self.add(html_page, members);
    }

    /// Adds a page, and as many continuations as it needs to list `members`.
    fn add(&mut self, html_page: HtmlPage, members: Option<&[usize]>) {
        let Some(members) = members else {
            self.html_pages.push(html_page);
            return;
        };
        // A template that ignores the list would only repeat itself.
        let can_continue =
            urls::is_folder(&html_page.path) && self.engine.reads(&html_page.template, "paginator");
        let size = if can_continue {
            self.config.paginate
        } else {
            usize::MAX
        };
        let count = members.len().div_ceil(size).max(1);
        let path = |number: usize| match number {
            1 => html_page.path.clone(),
            _ => format!("{}page/{number}/", html_page.path),
        };
        let mut chunks = members.chunks(size);
        for number in 1..=count {
            let listing = Listing {
                members: chunks.next().unwrap_or_default().to_vec(),
                number,
                count,
                total: members.len(),
                previous: (number > 1).then(|| path(number - 1)),
                next: (number < count).then(|| path(number + 1)),
            };
            self.html_pages.push(HtmlPage {
                path: path(number),
                listing: Some(listing),
                ..html_page.clone()
            });
        }
    }
}
