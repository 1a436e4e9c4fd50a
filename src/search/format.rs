//! The files in which a search looks up its terms.
//!
//! A *form* is a word as `spelled` gives it, and a *family* is the forms that have one stem. The
//! families are sorted by stem and cut into shards. A call finds a form without knowing its stem:
//! the shard where the form would be sorted either has its family or says where that is.

use serde::{Deserialize, Serialize};

use super::packing::unpack;

/// `vocabulary.json`
#[derive(Default, Serialize, Deserialize)]
pub struct Vocabulary {
    /// Where each shard after the first begins.
    pub starts: Vec<String>,
    /// Forms of the commonest words, each with its family's shard. They count as sorted there,
    /// which spares the largest searches a file.
    #[serde(default)]
    pub moved: Vec<(String, usize)>,
    /// Left out of a query that has other words. They have their accents.
    pub common: Vec<String>,
    /// These add to a hit, but make none. They have their accents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub little: Vec<String>,
    /// Groups of names that find each other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub synonyms: Vec<Vec<Synonym>>,
    /// What stands before the stem in some forms.
    pub prefixes: Vec<String>,
    /// How some forms end, each with what the stem has there instead.
    pub endings: Vec<(String, String)>,
}

/// For each of its words: how the config has it, its stem, and a form of it that records have.
pub type Synonym = Vec<(String, String, String)>;

impl Vocabulary {
    pub fn shard_of(&self, text: &str) -> usize {
        match self.moved.iter().find(|(form, _)| form == text) {
            Some((_, shard)) => *shard,
            None => self.starts.partition_point(|start| **start <= *text),
        }
    }
}

/// `terms-<n>.json`. This and the types in it are written as lists.
#[derive(Deserialize)]
pub struct Shard {
    pub families: Vec<Family>,
    /// The forms that would be sorted here, each with the stem of its family in another shard.
    pub elsewhere: Vec<(String, String)>,
}

#[derive(Clone, Deserialize)]
pub struct Family {
    pub stem: String,
    pub weight: u16,
    pub forms: Vec<WordForm>,
}

impl Family {
    pub fn has(&self, text: &str) -> bool {
        self.forms.iter().any(|form| form.text == text)
    }

    pub fn is_in(&self, record: u32) -> bool {
        let mut postings = self.forms.iter().filter_map(WordForm::postings).flatten();
        postings.any(|posting| posting.record == record)
    }
}

#[derive(Clone, Deserialize)]
pub struct WordForm {
    pub text: String,
    pub weight: u16,
    /// Three packed numbers for each: the gap from the record before, the impact and the sentences.
    pub postings: String,
    /// Empty if that is its text. A form is listed once for each way in which it has accents.
    #[serde(default)]
    accented: String,
}

/// A form in one record.
pub struct Posting {
    pub record: u32,
    pub impact: u16,
    /// As `SENTENCES` describes.
    pub sentences: u16,
}

impl WordForm {
    pub fn accented(&self) -> &str {
        if self.accented.is_empty() {
            &self.text
        } else {
            &self.accented
        }
    }

    /// `None` if they are malformed.
    pub fn postings(&self) -> Option<Vec<Posting>> {
        let numbers = unpack(&self.postings)?;
        let mut record = 0u32;
        let posting = |&[gap, impact, sentences]: &[u32; 3]| {
            record = record.checked_add(gap)?;
            Some(Posting {
                record,
                impact: impact.try_into().ok()?,
                sentences: sentences.try_into().ok()?,
            })
        };
        numbers.as_chunks().0.iter().map(posting).collect()
    }
}

/// `positions-<n>.json`: for each family of a shard and each of its forms, packed numbers. Each
/// posting has the gaps between the form's positions in that record, and then a zero.
pub type Positions = Vec<Vec<String>>;

/// `words-<n>.json` has a text for each family of words, the commonest first: its stem and its
/// forms as they were written, with spaces between. A slip is seldom in the first character, so
/// that decides which of `count` files has a word.
pub fn words_file_of(word: &str, count: u32) -> u32 {
    word.chars().next().map_or(0, u32::from) % count
}
