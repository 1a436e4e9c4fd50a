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
use crate::tools::Tool;

pub const FEED: &str = "atom.xml";
pub const SEARCH: &str = "search/";
pub const AGENTS: &str = "agents/";

/// One HTML page. Pages are named by their position in the site's list.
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
    pub menu: Vec<MenuItem>,
}

struct Planner<'a> {
    config: &'a Config,
    engine: &'a Engine,
    outputs: &'a Outputs,
    taken: FxHashSet<String>,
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
            .filter(|at| pages[*at].entry.role != Role::Section && pages[*at].path != NOT_FOUND)
            .collect();
        let (sections, tags) = (sections(pages, &ordinary), tags(pages, &ordinary));
        let dated: Vec<usize> = ordinary
            .iter()
            .copied()
            .filter(|at| pages[*at].entry.date.is_some())
            .collect();
        let front_page = if dated.is_empty() { &ordinary } else { &dated };

        let taken = pages.iter().map(|page| page.path.to_lowercase()).collect();
        let mut planner = Planner {
            config,
            engine,
            outputs,
            taken,
            html_pages: Vec::new(),
        };
        for (at, page) in pages.iter().enumerate() {
            let (kind, members) = match page.path.as_str() {
                "" => ("home", Some(front_page)),
                NOT_FOUND => ("404", None),
                _ if page.entry.role == Role::Section => (
                    "section",
                    Some(
                        sections
                            .get(page.entry.folder())
                            .map_or(&ordinary, |section| &section.members),
                    ),
                ),
                _ => ("page", None),
            };
            let own = planner.own_template(page, problems);
            let html_page = HtmlPage {
                kind,
                path: page.path.clone(),
                title: page.title.clone(),
                page: Some(at),
                section: Some(page.section.clone()),
                // A listing's template, chosen for an ordinary page, finds an empty list rather than none.
                listing: own
                    .as_ref()
                    .filter(|name| {
                        ["home.html", "section.html", "tag.html"].contains(&name.as_str())
                    })
                    .map(|_| Listing {
                        number: 1,
                        count: 1,
                        ..Listing::default()
                    }),
                template: own.unwrap_or_else(|| planner.template(kind)),
            };
            planner.add(html_page, members);
        }
        planner.generate("home", "", &config.title, None, Some(front_page));
        for (folder, section) in &sections {
            planner.generate(
                "section",
                &section.path,
                &section.title,
                Some(folder),
                Some(&section.members),
            );
        }
        for tag in tags.values() {
            planner.generate("tag", &tag.path, &tag.title, None, Some(&tag.members));
        }
        let can_search = tools.iter().any(|tool| {
            tool.name() == "search_pages" && tool.input().properties.contains_key("query")
        });
        let fixed = [
            ("tags", TAGS, "Tags", !tags.is_empty()),
            ("search", SEARCH, "Search", can_search),
            ("agents", AGENTS, "For agents", !tools.is_empty()),
            ("404", NOT_FOUND, "Page not found", true),
        ];
        for (kind, path, title, _) in fixed.into_iter().filter(|(.., is_wanted)| *is_wanted) {
            planner.generate(kind, path, title, None, None);
        }
        Self {
            neighbours: neighbours(pages, &dated, &sections),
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

impl Planner<'_> {
    fn template(&self, kind: &str) -> String {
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
            let warning = Diagnostic::warning(
                Lint::MissingTemplate,
                format!("there is no template `{name}`, so the default serves"),
            );
            problems.push(
                warning
                    .at(page.entry.front.span_of("template"))
                    .hint(format!(
                        "add templates/{}.html, or remove this line",
                        name.trim_end_matches(".html")
                    )),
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
        members: Option<&Vec<usize>>,
    ) {
        let template = if matches!(kind, "home" | "section") {
            self.template(kind)
        } else {
            format!("{kind}.html")
        };
        if self.engine.has(&template)
            && !self.outputs.is_taken(&urls::html_file(path))
            && self.taken.insert(path.to_lowercase())
        {
            self.add(
                HtmlPage {
                    kind,
                    path: path.to_owned(),
                    title: title.to_owned(),
                    template,
                    page: None,
                    section: section.cloned(),
                    listing: None,
                },
                members,
            );
        }
    }

    fn add(&mut self, html_page: HtmlPage, members: Option<&Vec<usize>>) {
        let Some(members) = members else {
            return self.html_pages.push(html_page);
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
        let path = |number: usize| {
            (1..=count).contains(&number).then(|| {
                if number == 1 {
                    html_page.path.clone()
                } else {
                    format!("{}page/{number}/", html_page.path)
                }
            })
        };
        let mut chunks = members.chunks(size);
        for number in 1..=count {
            let listing = Listing {
                members: chunks.next().unwrap_or_default().to_vec(),
                number,
                count,
                total: members.len(),
                previous: path(number - 1),
                next: path(number + 1),
            };
            self.html_pages.push(HtmlPage {
                path: path(number).unwrap_or_default(),
                listing: Some(listing),
                ..html_page.clone()
            });
        }
    }
}
