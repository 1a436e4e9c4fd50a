//! The words of a query with the accents that they were typed with. `src/js/runtime/search.js` has
//! the same rule in JavaScript.

use rustc_hash::FxHashMap;

use super::tokens::{accented, tokens};
use crate::base::likeness::unaccented;

/// By how each is spelled.
pub struct TypedWords(FxHashMap<String, String>);

impl TypedWords {
    pub fn new(query: &str) -> Self {
        let query = accented(query);
        Self(
            tokens(&query)
                .map(|word| (unaccented(word), word.to_owned()))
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
}
