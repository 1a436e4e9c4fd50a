//! Tells when digits may not mean the number that they spell: in a label, in a code, or in one
//! region's spelling.

use crate::base::text::words;

/// Whether a key names its values rather than measures them, so that `1.10` under it isn't 1.1.
///
/// `code_postal` is a label, but `code_coverage` ends in a measure.
pub fn is_label(key: &str) -> bool {
    const LABELS: [&str; 9] = [
        "id", "title", "name", "tag", "tags", "release", "code", "sku", "slug",
    ];
    const MEASURES: [&str; 12] = [
        "amount", "cost", "coverage", "fee", "percent", "price", "rate", "rating", "ratio",
        "score", "share", "weight",
    ];
    let all = words(key);
    if all
        .last()
        .is_some_and(|last| MEASURES.contains(&last.as_str()))
    {
        return false;
    }
    // A label stands apart: `priceTag` is a price.
    let lower_case = key.to_ascii_lowercase();
    let mut parts = lower_case.split(|c: char| !c.is_ascii_alphabetic());
    parts.any(|part| LABELS.contains(&part)) || all.iter().any(|word| is_version(word))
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

/// Like `1.234`, which is over a thousand where the comma is the decimal mark.
pub fn has_thousands_points(cell: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches('-')
        .split_once('.')
        .is_some_and(|(first, rest)| {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && is_digits(first)
                && rest
                    .split('.')
                    .all(|group| group.len() == 3 && is_digits(group))
        })
}
