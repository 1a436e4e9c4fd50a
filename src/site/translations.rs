//! Tells the language of a source by its path, and finds the same page in other languages.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::urls;
use crate::config::Config;

/// The index of the language with this code, in a site that lists `languages`.
pub fn index_of(code: &str, config: &Config) -> Option<usize> {
    let mut languages = config.site_languages.iter();
    languages.position(|language| !config.languages.is_empty() && language.is_named(code))
}

/// The language that a path's first folder names, and the rest of the path.
pub fn split_folder<'a>(relative: &'a str, config: &Config) -> (Option<usize>, &'a str) {
    let (first, rest) = relative.split_once('/').unwrap_or_default();
    match index_of(first, config) {
        Some(language) => (Some(language), rest),
        None => (None, relative),
    }
}

/// The pages that a section like `blog`, `ja/blog` or `ja` stands for.
pub struct SectionScope {
    pub written: String,
    language: Option<usize>,
    folder: String,
}

impl SectionScope {
    pub fn new(written: &str, config: &Config) -> Self {
        let (language, folder) = match index_of(written, config) {
            Some(language) => (Some(language), ""),
            None => split_folder(written, config),
        };
        Self {
            written: written.to_owned(),
            language,
            folder: folder.to_owned(),
        }
    }

    /// Takes a page's folder in any language, and the index of its own.
    pub fn covers(&self, folder: &str, language: usize) -> bool {
        self.language.is_none_or(|wanted| wanted == language)
            && urls::is_in_section(folder, &self.folder)
    }
}

/// The language that a page's path names, by its suffix or its folder, and the path without that.
pub fn split(relative: &str, config: &Config) -> (Option<usize>, String) {
    let (of_folder, rest) = split_folder(relative, config);
    let (stem, extension) = urls::split_extension(rest);
    let (path, suffix) = urls::split_extension(stem);
    match index_of(suffix, config) {
        Some(language) => (Some(language), format!("{path}.{extension}")),
        None => (of_folder, rest.to_owned()),
    }
}

/// Takes what each page shares with its translations, and its language. Gives the indexes of each
/// page's translations: the first in each other language, in the order of those.
pub fn counterparts<K: Hash + Eq>(pages: &[(K, usize)]) -> Vec<Vec<usize>> {
    if pages.iter().all(|(_, language)| *language == 0) {
        return vec![Vec::new(); pages.len()];
    }
    let mut by_key = FxHashMap::<&K, BTreeMap<usize, usize>>::default();
    for (index, (key, language)) in pages.iter().enumerate() {
        by_key
            .entry(key)
            .or_default()
            .entry(*language)
            .or_insert(index);
    }
    let others = |(key, own): &(K, usize)| {
        let all = by_key[key].iter();
        all.filter(|(language, _)| *language != own)
            .map(|(_, index)| *index)
            .collect()
    };
    pages.iter().map(others).collect()
}
