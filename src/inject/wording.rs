//! Tells whether one text has another's words, whatever their markup and typography.

use rustc_hash::FxHashSet;

use crate::base::text::{fold, hash_text, singles};
use crate::search::tokens::{is_unspaced, tokens};

/// Each word, and each two that follow each other.
pub struct Wording {
    phrases: FxHashSet<(u32, Option<u32>)>,
    length: usize,
}

fn words(text: &str) -> Vec<u32> {
    let mut words = Vec::new();
    for token in tokens(&fold(text)) {
        if is_unspaced(token) {
            words.extend(singles(token).map(|character| hash_text(character, 0)));
        } else {
            words.push(hash_text(token, 0));
        }
    }
    words
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let words = words(text);
        let pairs = words.windows(2).map(|pair| (pair[0], Some(pair[1])));
        Self {
            phrases: pairs
                .chain(words.iter().map(|word| (*word, None)))
                .collect(),
            length: words.len(),
        }
    }

    /// Whether most of a text stands here, and that text has at least so many words, or all of these.
    pub fn has(&self, text: &str, fewest_words: usize) -> bool {
        match words(text)[..] {
            ref words if words.len() < fewest_words.min(self.length).max(1) => false,
            [only] => self.phrases.contains(&(only, None)),
            ref words => {
                let shared = words
                    .windows(2)
                    .filter(|pair| self.phrases.contains(&(pair[0], Some(pair[1]))));
                2 * shared.count() >= words.len()
            }
        }
    }
}
