//! Tells where a word is an article, a pronoun or the like. One language's may mean much in
//! another, so each record goes by its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::languages::Language;
use super::packing::unpack;
use super::postings::{Searched, Term};

pub struct LittleWords<'a> {
    records: &'a [Searched],
    lists: FxHashMap<Language, FxHashSet<String>>,
}

impl<'a> LittleWords<'a> {
    pub fn new(records: &'a [Searched]) -> Self {
        let languages = FxHashSet::from_iter(records.iter().map(|record| record.language));
        let lists = languages
            .into_iter()
            .map(|language| (language, language.little_words()));
        Self {
            records,
            lists: lists.collect(),
        }
    }

    /// Those of the language of most records.
    pub fn of_main_language(&self) -> FxHashSet<String> {
        let is_main = |language: &Language| {
            let own = self
                .records
                .iter()
                .filter(|record| record.language == *language);
            2 * own.count() > self.records.len()
        };
        let main = self.lists.iter().find(|(language, _)| is_main(language));
        main.map(|(_, words)| words.clone()).unwrap_or_default()
    }

    /// In how many of its records a term is one.
    pub fn uses_of(&self, term: &Term) -> usize {
        let word = term.with_accents();
        if !self.lists.values().any(|list| list.contains(word)) {
            return 0;
        }
        let postings = unpack(&term.uses.postings).unwrap_or_default();
        let gaps = [&0].into_iter().chain(postings.iter().skip(2).step_by(3));
        let mut record = term.uses.first_record;
        let is_little = |gap: &&u32| {
            record += **gap;
            self.lists[&self.records[record as usize].language].contains(word)
        };
        gaps.filter(is_little).count()
    }
}
