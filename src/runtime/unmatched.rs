//! Says what a call named that no record has. `src/js/runtime/unmatched.js` is the same rule in
//! JavaScript.

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use crate::base::text::{fold, pairs, trimmed};

/// The percentage of their pairs of characters that near texts share. A word has few, so that
/// chance alone gives it some.
pub const NEAR_VALUE: usize = 30;
pub const NEAR_WORD: usize = 50;
/// Of one argument's misses, only the first few get near matches, since each compares with all.
pub const EXPLAINED: usize = 3;
/// Longer texts are no suggestion.
pub const NEAR_CHARS: usize = 200;
const SEPARATORS: [char; 5] = [',', ';', '|', '、', '，'];

pub const TAKES_ONE: &str = "It takes one value, so make one call for each.";
pub const TAKES_LIST: &str = "Give several values as a list.";

/// One entry of an answer's `unmatched`.
#[derive(Default, Serialize)]
pub struct Unmatched {
    pub argument: String,
    pub value: Value,
    pub near: Vec<String>,
    /// The word that a search took instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// Up to three candidates that share the most pairs of characters with the wanted text, and at
/// least `percentage`.
pub fn near<'a>(
    wanted: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    percentage: usize,
) -> Vec<String> {
    let padded = |text| format!(" {} ", fold(text));
    let wanted = padded(wanted);
    let own: FxHashSet<&str> = pairs(&wanted).collect();
    let score = |candidate| {
        let candidate = padded(candidate);
        let other: FxHashSet<&str> = pairs(&candidate).collect();
        200 * own.intersection(&other).count() / (own.len() + other.len())
    };
    let mut near: Vec<_> = (candidates.into_iter())
        .map(|candidate| (score(candidate), candidate))
        .filter(|(score, _)| *score >= percentage)
        .collect();
    near.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    near.iter()
        .take(3)
        .map(|(_, text)| (*text).into())
        .collect()
}

/// The values in a text like `a, b` or `["a", "b"]`.
pub fn listed_in(text: &str) -> Vec<Value> {
    let pieces = text.split(SEPARATORS);
    let bare = pieces.map(|piece| trimmed(trimmed(piece).trim_matches(['[', ']', '"', '\''])));
    let filled = bare.filter(|piece| !piece.is_empty());
    filled.map(Value::from).collect()
}

pub fn looks_like_several(value: &Value) -> bool {
    let Some(text) = value.as_str() else {
        return value.is_array();
    };
    let has_word = |word| text.to_ascii_lowercase().contains(word);
    listed_in(text).len() > 1 || has_word(" and ") || has_word(" or ")
}
