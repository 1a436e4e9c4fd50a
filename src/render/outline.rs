//! Lists every HTML page of the site, the generated ones included.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::engine::Engine;
use super::generated::{self, Generated};
use super::labels::Labels;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::urls;
use crate::config::listings::FeedSubject;
use crate::config::{Config, MenuItem};
use crate::output::Outputs;
use crate::site::backlinks::backlinks;
use crate::site::entry::Role;
use crate::site::groups::Groups;
use crate::site::menu::menu;
use crate::site::page::{Page, Visibility};
use crate::site::translations::counterparts;
use crate::tools::Tool;

/// An authored page that names no template gets that of one of these.
pub const AUTHORED_KINDS: [&str; 6] = ["page", "section", "home", "tag", "tags", "archive"];
const LISTING_TEMPLATES: [&str; 3] = ["home.html", "section.html", "tag.html"];

/// One HTML page. Pages are named by their index in the site's list.
#[derive(Clone, Default)]
pub struct HtmlPage {
    pub kind: &'static str,
    pub path: String,
    pub title: String,
    pub template: String,
    /// The index of its language.
    pub language: usize,
    /// What it shares with its translations. It is empty for one that is to have none.
    pub key: String,
    /// The authored page that it shows.
    pub page: Option<usize>,
    /// The folder that it lists or stands in.
    pub section: Option<String>,
    /// The index of the taxonomy whose terms, or one of them, it lists.
    pub taxonomy: Option<usize>,
    pub listing: Option<Listing>,
    /// The site paths of its feeds.
    pub feeds: Vec<String>,
    pub has_twin: bool,
}

#[derive(Clone, Default)]
pub struct Listing {
    pub members: Vec<usize>,
    pub number: usize,
    pub count: usize,
    pub total: usize,
    pub previous: Option<String>,
    pub next: Option<String>,
}

impl HtmlPage {
    /// `page` is the authored page that it shows.
    pub fn is_noindex(&self, page: Option<&Page>) -> bool {
        matches!(self.kind, "404" | "search")
            || page
                .is_some_and(|page| page.exposure.is_noindex() || page.exposure.previewed.is_some())
    }

    /// The site path of its twin.
    pub fn twin(&self) -> Option<String> {
        self.has_twin.then(|| urls::twin_file(&self.path))
    }

    pub fn is_continuation(&self) -> bool {
        self.listing
            .as_ref()
            .is_some_and(|listing| listing.number > 1)
    }
}

/// What one language of the site has.
pub struct LanguagePart {
    pub groups: Groups,
    pub labels: Labels,
    pub menu: Vec<MenuItem>,
    /// Its generated pages, whether or not another page or a file has taken their paths.
    pub generated: Vec<Generated>,
}

pub struct Outline {
    pub html_pages: Vec<HtmlPage>,
    /// For each HTML page, the indexes of those that are its translations.
    pub translations: Vec<Vec<usize>>,
    /// For each language.
    pub parts: Vec<LanguagePart>,
    /// Each page's older and newer neighbour.
    pub neighbours: Vec<[Option<usize>; 2]>,
    /// For each page, those that link to it. Empty in a site without wikilinks.
    pub backlinks: Vec<Vec<usize>>,
}

struct Planner<'a> {
    config: &'a Config,
    pages: &'a [Arc<Page>],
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
        let mut planner = Planner {
            config,
            pages,
            engine,
            outputs,
            taken_paths: pages.iter().map(|page| page.path.to_lowercase()).collect(),
            html_pages: Vec::new(),
        };
        let mut neighbours = vec![[None; 2]; pages.len()];
        let mut parts = Vec::new();
        for (index, language) in config.site_languages.iter().enumerate() {
            let groups = Groups::new(config, pages, index);
            let labels = Labels::of(language);
            let generated = generated::pages(config, &groups, &labels, tools);
            groups.link_neighbours(pages, &mut neighbours);
            planner.add_authored(&groups, &generated, problems);
            for page in &generated {
                planner.add_generated(page, index);
            }
            let has_page = |path: &str| planner.taken_paths.contains(&path.to_lowercase());
            let menu = menu(config, pages, &groups, has_page);
            parts.push(LanguagePart {
                groups,
                labels,
                menu,
                generated,
            });
        }
        let html_pages = planner.html_pages;
        Self {
            translations: translations(&html_pages),
            html_pages,
            parts,
            neighbours,
            backlinks: if config.markdown.wikilinks {
                backlinks(&config.base, pages)
            } else {
                Vec::new()
            },
        }
    }

    /// The site path of a language's page of a kind, like `search`. For `tags`, it is that of the
    /// taxonomy with this index.
    pub fn generated(&self, kind: &str, language: usize, taxonomy: Option<usize>) -> Option<&str> {
        let is_it = |html_page: &&HtmlPage| {
            html_page.language == language
                && html_page
                    .taxonomy
                    .is_none_or(|index| Some(index) == taxonomy)
                && html_page.template.strip_suffix(".html") == Some(kind)
        };
        Some(&self.html_pages.iter().rfind(is_it)?.path)
    }
}

fn translations(html_pages: &[HtmlPage]) -> Vec<Vec<usize>> {
    // One without a key shares its index with no other.
    let keys = html_pages.iter().enumerate().map(|(index, html_page)| {
        let own = html_page.key.is_empty().then_some(index);
        ((&html_page.key, own), html_page.language)
    });
    counterparts(&Vec::from_iter(keys))
}

impl Planner<'_> {
    fn add_authored(&mut self, groups: &Groups, generated: &[Generated], problems: &Problems) {
        let config = self.config;
        let by_path: FxHashMap<&str, &Generated> = (generated.iter().rev())
            .filter(|page| page.takes_authored && self.template_for(page.kind).is_some())
            .map(|page| (page.path.as_str(), page))
            .collect();
        let authored = |(index, page): (usize, &Arc<Page>)| {
            let mut html_page = HtmlPage {
                kind: "page",
                path: page.path.clone(),
                title: page.title.clone(),
                language: groups.language,
                key: if page.is_shown() {
                    format!("/{}", page.entry.translation_key())
                } else {
                    String::new()
                },
                page: Some(index),
                section: Some(page.section.clone()),
                has_twin: config.twins && page.visibility != Visibility::Hidden,
                ..HtmlPage::default()
            };
            let mut members = None;
            if let Some(own) = by_path.get(page.path.as_str()) {
                (html_page.kind, html_page.taxonomy) = (own.kind, own.taxonomy);
                if own.taxonomy.is_none() || page.entry.own_translation_key().is_none() {
                    html_page.key.clone_from(&own.key);
                }
                html_page.feeds = own.feeds(config);
                members = own.listed();
            } else if page.is_not_found() {
                html_page.kind = "404";
            } else if page.entry.role == Role::Section {
                let folder = page.entry.neutral_folder();
                let section = groups.sections.get(folder);
                html_page.kind = "section";
                html_page.feeds = section.map_or_else(Vec::new, |section| {
                    config.feed_paths(FeedSubject::Sections, &section.path)
                });
                let of_none = if folder.is_empty() {
                    &groups.ordinary[..]
                } else {
                    &[]
                };
                members = Some(section.map_or(of_none, |section| &section.members));
            }
            if page.entry.records().is_some() {
                members = members.map(|_| &[][..]);
            }
            let own_template = self.own_template(page, problems);
            // A listing's template, chosen for an ordinary page, finds an empty list rather than none.
            if own_template
                .as_deref()
                .is_some_and(|name| LISTING_TEMPLATES.contains(&name))
            {
                html_page.listing = Some(Listing {
                    number: 1,
                    count: 1,
                    ..Listing::default()
                });
            }
            let usual = || {
                self.template_for(html_page.kind)
                    .filter(|_| html_page.kind != "404")
            };
            html_page.template = own_template
                .or_else(usual)
                .unwrap_or_else(|| "page.html".into());
            (html_page, members)
        };
        let own = (self.pages.par_iter().enumerate())
            .filter(|(_, page)| page.entry.language == groups.language);
        for (html_page, members) in own.map(authored).collect::<Vec<_>>() {
            self.add(html_page, members);
        }
    }

    fn template_for(&self, kind: &str) -> Option<String> {
        let choices = match kind {
            "home" => &["home", "section", "page"][..],
            "section" => &["section", "page"],
            _ => &[kind],
        };
        choices
            .iter()
            .map(|name| format!("{name}.html"))
            .find(|name| self.engine.has(name))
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
            let key = of_records.and_then(|all| all.get(page.entry.folder())?.get("template"));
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
    fn add_generated(&mut self, page: &Generated, language: usize) {
        let Some(template) = self.template_for(page.kind) else {
            return;
        };
        if self.outputs.is_taken(&urls::html_file(&page.path))
            || !self.taken_paths.insert(page.path.to_lowercase())
        {
            return;
        }
        let html_page = HtmlPage {
            kind: page.kind,
            path: page.path.clone(),
            title: page.title.clone(),
            template,
            language,
            key: page.key.clone(),
            page: None,
            section: page.section.clone(),
            taxonomy: page.taxonomy,
            listing: None,
            feeds: page.feeds(self.config),
            has_twin: self.config.twins && self.is_for_agents(page),
        };
        self.add(html_page, page.listed());
    }

    /// A section or a term that only hidden pages have would give its name away.
    fn is_for_agents(&self, page: &Generated) -> bool {
        let is_listed = |index: &usize| self.pages[*index].visibility == Visibility::Listed;
        matches!(page.kind, "home" | "archive" | "agents") || page.members.iter().any(is_listed)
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
            _ => self.config.pagination.path(&html_page.path, number),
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
                key: if number == 1 {
                    html_page.key.clone()
                } else {
                    String::new()
                },
                ..html_page.clone()
            });
        }
    }
}
