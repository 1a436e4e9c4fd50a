//! The Markdown twin of each HTML page that agents get. A listing's has its links.

use std::sync::Arc;

use rayon::prelude::*;

use super::outline::{HtmlPage, Outline};
use super::page_text::{agents_text, main_text_of};
use crate::base::diagnostic::{Problems, counted};
use crate::base::urls;
use crate::config::Config;
use crate::output::Outputs;
use crate::publish::links::link;
use crate::publish::twin::Twin;
use crate::site::page::{Page, Visibility};

pub struct Twins<'a> {
    pub config: &'a Config,
    pub pages: &'a [Arc<Page>],
    pub outline: &'a Outline,
}

impl Twins<'_> {
    pub fn add(&self, outputs: &mut Outputs, problems: &Problems) {
        let base = Arc::new(self.config.base.clone());
        let html_pages = self.outline.html_pages.par_iter();
        let twins: Vec<_> = (html_pages.filter(|html_page| html_page.has_twin))
            .map(|html_page| (html_page, self.twin(html_page, outputs)))
            .collect();
        for (html_page, twin) in twins {
            twin.add(&html_page.path, &base, outputs, problems);
        }
    }

    fn url(&self, path: &str) -> String {
        self.config.base.absolute(&urls::twin_file(path))
    }

    fn members(&self, numbers: &[usize]) -> Vec<Arc<Page>> {
        numbers
            .iter()
            .map(|number| self.pages[*number].clone())
            .collect()
    }

    fn twin(&self, html_page: &HtmlPage, outputs: &Outputs) -> Twin {
        let page = html_page
            .page
            .filter(|_| !html_page.is_continuation())
            .map(|index| &self.pages[index]);
        let mut twin = Twin {
            title: html_page.title.clone(),
            lead: page.and_then(|page| page.entry.plain_text(&["description"])),
            page: page.cloned(),
            ..Twin::default()
        };
        if let Some(listing) = &html_page.listing {
            twin.members = self.members(&listing.members);
            let neighbours = [
                ("Previous page", &listing.previous),
                ("Next page", &listing.next),
            ];
            for (label, path) in neighbours {
                twin.rest.extend(
                    path.as_ref()
                        .map(|path| format!("[{label}]({})\n", self.url(path))),
                );
            }
        }
        let language = html_page.language;
        match html_page.kind {
            "home" => {
                twin.lead = twin
                    .lead
                    .or(self.config.site_languages[language].description.clone())
            }
            "archive" => twin.members = self.members(&self.outline.parts[language].groups.dated),
            "tags" => twin.rest = self.terms(html_page),
            "agents" => twin.rest = self.shown_text(html_page, outputs).unwrap_or_default(),
            _ => {}
        }
        twin
    }

    fn shown_text(&self, html_page: &HtmlPage, outputs: &Outputs) -> Option<String> {
        let html = outputs
            .get(&urls::html_file(&html_page.path))?
            .read()
            .ok()?;
        let shown = main_text_of(&html).ok()?;
        let url = self.config.base.absolute(&html_page.path);
        Some(
            agents_text(&html_page.title, &url, &shown.markdown, &shown.headings)
                .markdown
                .to_string(),
        )
    }

    /// Those that only hidden pages have are left out.
    fn terms(&self, list: &HtmlPage) -> String {
        let taxonomies = &self.outline.parts[list.language].groups.taxonomies;
        let terms = list
            .taxonomy
            .into_iter()
            .flat_map(|index| taxonomies[index].terms.values());
        let is_listed = |number: &&usize| self.pages[**number].visibility == Visibility::Listed;
        let mut lines = String::new();
        for term in terms {
            let count = term.members.iter().filter(is_listed).count();
            if count > 0 {
                lines += &link(&term.title, &self.url(&term.path), &counted(count, "page"));
            }
        }
        lines
    }
}
