//! Loads what an index has for the terms of a query. `src/js/runtime/terms.js` is the same rule in
//! JavaScript.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::files::Failure;
use super::index_files::IndexFiles;
use crate::base::limits;
use crate::search::format::{Positions, Shard, Vocabulary, words_file_of};
use crate::search::guesses::{self, Guess, Unsure};
use crate::search::matches::{Lookup, Match};

/// The files that terms may take before any has led to another.
const FIRST_FILES: usize = 24;
/// The shards that the guesses at one word may come from.
const GUESSED_SHARDS: usize = 2;

/// Loads in rounds, each side by side, and no more than `QUERY_FILES` in all.
pub struct TermLoader<'a> {
    files: &'a IndexFiles<'a>,
    pub vocabulary: Vocabulary,
    /// The kind and number of each file that the limit has let through.
    admitted: BTreeSet<(&'static str, u32)>,
    shards: BTreeMap<u32, Shard>,
}

/// A word that no record has.
pub struct Guessed {
    /// Those that stand in for it, the likeliest first.
    pub guesses: Vec<Guess>,
    /// One for each guess.
    pub matches: Vec<Match>,
    /// From the files of words that it was compared with.
    pub lines: Vec<String>,
}

impl<'a> TermLoader<'a> {
    pub fn new(files: &'a IndexFiles<'a>) -> Result<Self, Failure> {
        Ok(Self {
            files,
            vocabulary: files.load("vocabulary")?,
            admitted: BTreeSet::new(),
            shards: BTreeMap::new(),
        })
    }

    /// With the vocabulary.
    pub fn files_loaded(&self) -> usize {
        self.admitted.len() + 1
    }

    fn shard_of(&self, text: &str) -> u32 {
        self.vocabulary.shard_of(text) as u32
    }

    /// Those of the files that are within the limit.
    fn admit(&mut self, kind: &'static str, mut numbers: Vec<u32>, limit: usize) -> Vec<u32> {
        numbers.retain(|number| {
            if self.admitted.len() < limit {
                self.admitted.insert((kind, *number));
            }
            self.admitted.contains(&(kind, *number))
        });
        numbers
    }

    fn load_shards(&mut self, texts: &[String], limit: usize) -> Result<(), Failure> {
        let numbers = texts.iter().map(|text| self.shard_of(text)).collect();
        let numbers = self.admit("terms", numbers, limit).into_iter();
        let new = numbers.filter(|number| !self.shards.contains_key(number));
        let loaded = self.files.load_numbered("terms", new)?;
        self.shards.extend(loaded);
        Ok(())
    }

    /// The stems of the families that have a form. `None` if its shard isn't loaded.
    fn stems_of(&self, form: &str) -> Option<Vec<String>> {
        let shard = self.shards.get(&self.shard_of(form))?;
        let here = shard.families.iter().filter(|family| family.has(form));
        let elsewhere = shard.elsewhere.iter().filter(|(listed, _)| listed == form);
        let stems = (here.map(|family| &family.stem)).chain(elsewhere.map(|(_, stem)| stem));
        Some(stems.cloned().collect())
    }

    /// `None` if the family's shard isn't loaded.
    fn match_of(&self, stem: &str, form: &str) -> Option<Match> {
        let families = &self.shards.get(&self.shard_of(stem))?.families;
        Some(Match {
            family: families.iter().find(|family| family.stem == stem)?.clone(),
            form: form.to_owned(),
            positions: None,
        })
    }

    pub fn look_up(&mut self, terms: &[String]) -> Result<Vec<Lookup>, Failure> {
        self.load_shards(terms, FIRST_FILES)?;
        let stems: Vec<_> = terms.iter().map(|term| self.stems_of(term)).collect();
        let all: Vec<String> = stems.iter().flatten().flatten().cloned().collect();
        self.load_shards(&all, limits::QUERY_FILES)?;
        let lookup = |(term, stems): (&String, &Option<Vec<String>>)| {
            let own = stems.iter().flatten();
            let matches: Vec<_> = own.filter_map(|stem| self.match_of(stem, term)).collect();
            Lookup {
                is_ignored: stems.as_ref().is_none_or(|all| all.len() > matches.len()),
                matches,
                ..Lookup::default()
            }
        };
        Ok(terms.iter().zip(&stems).map(lookup).collect())
    }

    pub fn add_positions(&mut self, matches: Vec<&mut Match>) -> Result<(), Failure> {
        let numbers: Vec<u32> = (matches.iter())
            .map(|found| self.shard_of(&found.family.stem))
            .collect();
        let admitted = self.admit("positions", numbers.clone(), limits::QUERY_FILES);
        let files: BTreeMap<u32, Positions> = self
            .files
            .load_numbered("positions", admitted.into_iter())?;
        for (found, number) in matches.into_iter().zip(numbers) {
            let Some(file) = files.get(&number) else {
                continue;
            };
            let mut families = self.shards[&number].families.iter().zip(file);
            let of_family = families.find(|(family, _)| family.stem == found.family.stem);
            found.positions = Some(of_family.ok_or_else(|| self.files.malformed())?.1.clone());
        }
        Ok(())
    }

    /// Guesses at each word.
    pub fn guess(&mut self, missing: &[Unsure]) -> Result<Vec<Guessed>, Failure> {
        // Never 0: an index without files of words is read as format 1.
        let count = self.files.index.words;
        let mut numbers = Vec::new();
        for Unsure { word, .. } in missing {
            let bases = guesses::bases(word, &self.vocabulary).into_iter();
            let own: IndexSet<u32> = bases.map(|base| words_file_of(base, count)).collect();
            numbers.push(self.admit("words", Vec::from_iter(own), limits::QUERY_FILES));
        }
        let files: BTreeMap<u32, Vec<String>> =
            (self.files).load_numbered("words", numbers.iter().flatten().copied())?;
        if files.values().any(Vec::is_empty) {
            return Err(self.files.malformed());
        }

        let mut all = Vec::new();
        for (unsure, numbers) in missing.iter().zip(numbers) {
            let lines = Vec::from_iter(numbers.iter().flat_map(|number| files[number].clone()));
            let mut guesses = guesses::guesses(*unsure, &lines, &self.vocabulary);
            let mut shards = BTreeSet::new();
            guesses.retain(|guess| {
                let number = self.shard_of(&guess.stem);
                if shards.len() < GUESSED_SHARDS {
                    shards.insert(number);
                }
                shards.contains(&number)
            });
            all.push(Guessed {
                guesses,
                matches: Vec::new(),
                lines,
            });
        }
        let stems =
            (all.iter().flat_map(|guessed| &guessed.guesses)).map(|guess| guess.stem.clone());
        self.load_shards(&Vec::from_iter(stems), limits::QUERY_FILES)?;
        for guessed in &mut all {
            for guess in std::mem::take(&mut guessed.guesses) {
                if let Some(found) = self.match_of(&guess.stem, &guess.form) {
                    guessed.guesses.push(guess);
                    guessed.matches.push(found);
                }
            }
        }
        Ok(all)
    }
}
