//! Tells when digits name something, and don't measure it. In `version: 1.10` beside `price: 1.10`,
//! nothing but the key does.

use crate::base::text::words;

/// Whether a key names its values rather than measures them, so that `1.10` under it isn't 1.1.
///
/// `code_postal` is a label, but `code_coverage` ends in a measure.
pub fn is_label(key: &str) -> bool {
    const LABELS: [&str; 9] = [
        "id", "title", "name", "tag", "tags", "release", "code", "sku", "slug",
    ];
    if is_measure(key) {
        return false;
    }
    // A label stands apart: `priceTag` is a price.
    let lower_case = key.to_ascii_lowercase();
    let mut parts = lower_case.split(|c: char| !c.is_ascii_alphabetic());
    parts.any(|part| LABELS.contains(&part)) || words(key).iter().any(|word| is_version(word))
}

pub fn is_measure(key: &str) -> bool {
    const MEASURES: [&str; 12] = [
        "amount", "cost", "coverage", "fee", "percent", "price", "rate", "rating", "ratio",
        "score", "share", "weight",
    ];
    words(key)
        .last()
        .is_some_and(|last| MEASURES.contains(&last.as_str()))
}

/// Keys often join it to another word, as in `minversion`.
fn is_version(word: &str) -> bool {
    const OTHER_WORDS: [&str; 8] = [
        "aversion",
        "conversion",
        "diversion",
        "extraversion",
        "extroversion",
        "introversion",
        "inversion",
        "reversion",
    ];
    word.contains("version") && !OTHER_WORDS.iter().any(|other| word.starts_with(other))
}

/// Whether a text is a code made of digits, like `007` or `+1 555-0100`.
pub fn is_like_number(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_digit() || b"+-. ".contains(&byte);
    text.bytes().all(is_allowed) && text.bytes().any(|byte| byte.is_ascii_digit())
}
