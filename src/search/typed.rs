//! The words of a query with the accents that they were typed with. `src/js/runtime/search.js` has
//! the same rule in JavaScript.

use rustc_hash::FxHashMap;

use super::tokens::{accented, spelled, tokens};

/// By how each is spelled.
pub struct TypedWords(FxHashMap<String, String>);

impl TypedWords {
    pub fn new(query: &str) -> Self {
        let query = accented(query);
        Self(
            tokens(&query)
                .map(|word| (spelled(word), word.to_owned()))
                .collect(),
        )
    }

    /// Whoever types no accent at all may mean any.
    pub fn has_accents(&self) -> bool {
        self.0.iter().any(|(spelled, typed)| spelled != typed)
    }

    pub fn get<'a>(&'a self, spelled: &'a str) -> &'a str {
        self.0.get(spelled).map_or(spelled, String::as_str)
    }

    /// Those that were typed as one of `words`, as they are spelled. `thé` isn't `the`.
    pub fn among(&self, words: &[String]) -> Vec<String> {
        let found = self.0.iter().filter(|(_, typed)| words.contains(typed));
        found.map(|(spelled, _)| spelled.clone()).collect()
    }
}
