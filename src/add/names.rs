//! Names for tools and arguments that model APIs accept.

use crate::base::text::{is_east_asian, words};
use crate::records::topics::ascii_name;
use crate::tools::wording::NAME_CHARS;

/// Lower-case ASCII words, joined by `_`. `fallback` serves for a script whose sounds a
/// transliteration would only guess.
pub fn ascii(name: &str, fallback: &str) -> String {
    let latin = Vec::from_iter(
        words(name)
            .into_iter()
            .filter(|word| !word.contains(is_east_asian)),
    );
    let spelled = slug::slugify(latin.join(" ")).replace('-', "_");
    let known = ascii_name(name).filter(|ascii| !ascii.is_empty());
    match known {
        Some(known) if name.contains(is_east_asian) => known.into(),
        _ if spelled.contains(|c: char| c.is_ascii_alphabetic()) => spelled,
        _ => fallback.into(),
    }
}

/// The name, cut to length, and numbered if it is among `taken`, to which it is added.
pub fn unique(name: &str, taken: &mut Vec<String>) -> String {
    let stem = name[..name.len().min(NAME_CHARS - 3)].trim_end_matches('_');
    let mut candidates = [stem.to_owned()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem}_{number}")));
    let free = candidates
        .find(|name| !taken.contains(name))
        .unwrap_or_default();
    taken.push(free.clone());
    free
}
