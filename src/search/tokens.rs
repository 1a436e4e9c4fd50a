//! How folded text becomes search terms. `src/js/runtime/text.js` is the same rule in JavaScript.

use unicode_normalization::char::is_combining_mark;

/// Whether a character's script is written without spaces, and so matches by substring.
fn is_unspaced_char(c: char) -> bool {
    matches!(
        c as u32,
        0xe00..=0xeff // Thai and Lao
            | 0x1000..=0x109f // Myanmar
            | 0x1780..=0x17ff // Khmer
            | 0x3005 // 々
            | 0x3041..=0x3096 // Hiragana
            | 0x30a1..=0x30fa // Katakana
            | 0x30fc // ー
            | 0x3400..=0x9fff // Han
            | 0xac00..=0xd7a3 // Hangul
            | 0xf900..=0xfaff // Han, compatibility forms
            | 0x20000..=0x3ffff // Han, extensions
    )
}

pub fn is_unspaced(token: &str) -> bool {
    token.starts_with(is_unspaced_char)
}

fn is_emoji(c: char) -> bool {
    matches!(c as u32, 0x2600..=0x27bf | 0x1f300..=0x1faff)
}

fn is_in_word(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric()
    } else {
        !is_unspaced_char(c) && !is_emoji(c) && (c.is_alphanumeric() || is_combining_mark(c))
    }
}

fn starts_token(c: char) -> bool {
    is_in_word(c) || (!c.is_ascii() && (is_unspaced_char(c) || is_emoji(c)))
}

/// The bytes in the token that `text` starts with. `None` if the text is empty.
fn token_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    match text.as_bytes() {
        [b'a'..=b'z', b'+', b'+', ..] => return Some(3),
        [b'a'..=b'z', b'#', ..] => return Some(2),
        _ => {}
    }
    let end = if is_in_word(first) {
        text.find(|c| !is_in_word(c))
    } else if is_emoji(first) {
        Some(first.len_utf8())
    } else {
        text.find(|c| !is_unspaced_char(c))
    };
    Some(end.unwrap_or(text.len()))
}

/// The words, emoji and runs of unspaced script in folded text. `c++` and `c#` are words.
pub fn tokens(folded: &str) -> impl Iterator<Item = &str> {
    let mut rest = folded;
    std::iter::from_fn(move || {
        // Most words are ASCII and end at a space or a stop. This finds those without decoding
        // characters.
        let bytes = rest.as_bytes();
        let start = bytes
            .iter()
            .position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())?;
        let length = bytes[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count();
        let end = start + length;
        if !matches!(bytes.get(end), Some(b'+' | b'#' | 0x80..)) {
            let token = &rest[start..end];
            rest = &rest[end..];
            return Some(token);
        }
        rest = rest.trim_start_matches(|c| !starts_token(c));
        let (token, tail) = rest.split_at(token_length(rest)?);
        rest = tail;
        Some(token)
    })
}

/// Drops the first of the endings that leaves enough of the word, a vowel included.
fn without_ending<'a>(word: &'a str, endings: &[&str], shortest: usize) -> &'a str {
    let mut rests = endings
        .iter()
        .filter_map(|ending| word.strip_suffix(ending));
    rests
        .find(|rest| rest.len() >= shortest && rest.contains(['a', 'e', 'i', 'o', 'u', 'y']))
        .unwrap_or(word)
}

/// What the forms of an English word have in common. It is small because every browser has to load
/// it too.
pub fn stem(token: &str) -> String {
    if token.len() < 3 || !token.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return token.to_owned();
    }
    let with_y = token
        .strip_suffix("ies")
        .or(token.strip_suffix("ied"))
        .filter(|rest| rest.len() >= 2)
        .map(|rest| format!("{rest}y"));
    let mut word = with_y.as_deref().unwrap_or(token);
    if !["ss", "us", "is"].iter().any(|end| word.ends_with(end)) {
        word = without_ending(word, &["s"], 3);
    }
    word = without_ending(word, &["ly"], 4);
    if !word.ends_with("eed") {
        word = without_ending(word, &["ing", "ed"], 2);
    }
    word = without_ending(word, &["e"], 2);
    let suffixes = ["ation", "ator", "at", "ion", "ment", "ness", "er"];
    word = without_ending(word, &suffixes, 4);
    match word.as_bytes() {
        [_, _, .., b'y'] => format!("{}i", &word[..word.len() - 1]),
        [_, _, .., a, b] if a == b && !b"aeiou".contains(b) => word[..word.len() - 1].to_owned(),
        _ => word.to_owned(),
    }
}
