//! Where the switcher of languages leads from each page: as near to the reader's place as the other
//! language has anything.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::outline::{HtmlPage, Outline};
use crate::config::Config;
use crate::site::address;
use crate::site::page::Page;

pub struct Switcher<'a> {
    config: &'a Config,
    pages: &'a [Arc<Page>],
    outline: &'a Outline,
    /// The index of each HTML page that the switcher may lead to, by its site path.
    by_path: FxHashMap<&'a str, usize>,
}

impl<'a> Switcher<'a> {
    pub fn new(config: &'a Config, pages: &'a [Arc<Page>], outline: &'a Outline) -> Self {
        let mut by_path = FxHashMap::default();
        if config.site_languages.len() > 1 {
            for (index, html_page) in outline.html_pages.iter().enumerate() {
                if !html_page.key.is_empty() {
                    by_path.insert(html_page.path.as_str(), index);
                }
            }
        }
        Self {
            config,
            pages,
            outline,
            by_path,
        }
    }

    /// Each other language, with the site path that it is reached at from the HTML page of this index.
    pub fn paths(&self, index: usize) -> Vec<(usize, &'a str)> {
        let all = &self.outline.html_pages;
        let number = all[index]
            .listing
            .as_ref()
            .map_or(1, |listing| listing.number);
        // The pages of a listing follow each other.
        let first = index + 1 - number;
        let path_in = |language: usize| {
            let Some(other) = self.counterpart(first, language) else {
                return self.config.site_languages[language].prefix.as_str();
            };
            let count = all[other]
                .listing
                .as_ref()
                .map_or(1, |listing| listing.count);
            &all[other + number.min(count) - 1].path
        };
        let languages = 0..self.config.site_languages.len();
        let others = languages.filter(|language| *language != all[index].language);
        others
            .map(|language| (language, path_in(language)))
            .collect()
    }

    fn counterpart(&self, index: usize, language: usize) -> Option<usize> {
        let html_page = &self.outline.html_pages[index];
        if html_page.kind == "404" {
            return None;
        }
        let translated = self.translation(index, language);
        let Some(taxonomy) = html_page.taxonomy else {
            return translated;
        };
        let list = || {
            let taxonomies = &self.outline.parts[language].groups.taxonomies;
            self.by_path
                .get(taxonomies[taxonomy].all.path.as_str())
                .copied()
        };
        translated
            .or_else(|| self.term_of_translations(html_page, language))
            .or_else(list)
    }

    fn translation(&self, index: usize, language: usize) -> Option<usize> {
        let mut others = self.outline.translations[index].iter().copied();
        others.find(|other| self.outline.html_pages[*other].language == language)
    }

    /// The term that the translations of its pages most often have in its place, as `料理` for
    /// `cooking`.
    fn term_of_translations(&self, term_page: &HtmlPage, language: usize) -> Option<usize> {
        let taxonomy = self.config.taxonomy_names()[term_page.taxonomy?];
        let path_of =
            |term: &str, language| address::of_term(taxonomy, term, language, self.config);
        let in_its_place = |member: &usize| {
            let page = &self.pages[*member];
            let translation = self.translation(*self.by_path.get(page.path.as_str())?, language)?;
            let translation = &self.pages[self.outline.html_pages[translation].page?];
            let (own, others) = (
                page.entry.terms(taxonomy),
                translation.entry.terms(taxonomy),
            );
            let is_it = |term: &String| path_of(term, term_page.language) == term_page.path;
            let place = own
                .iter()
                .position(is_it)
                .filter(|_| own.len() == others.len())?;
            self.by_path.get(path_of(&others[place], language).as_str())
        };
        let mut counts = IndexMap::<usize, usize>::new();
        for other in term_page
            .listing
            .as_ref()?
            .members
            .iter()
            .filter_map(in_its_place)
        {
            *counts.entry(*other).or_default() += 1;
        }
        let (most_often, _) = counts
            .into_iter()
            .min_by_key(|(_, count)| Reverse(*count))?;
        Some(most_often)
    }
}
