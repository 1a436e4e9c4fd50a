//! How text becomes search terms and file names. `src/js/runtime/text.js` is the same rule in JavaScript.

use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Folds case, accents and width.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len() + 8);
    let mut rest = text;
    // ASCII composes only with the accents that are dropped here, so each other stretch can be normalised alone.
    while !rest.is_empty() {
        let (ascii, tail) = rest.split_at(encoding_rs::Encoding::ascii_valid_up_to(rest.as_bytes()));
        let (other, tail) = tail.split_at(tail.bytes().position(|byte| byte.is_ascii()).unwrap_or(tail.len()));
        folded.push_str(ascii);
        let bare = other.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' | '\u{ad}'));
        for letter in bare.nfc().flat_map(char::to_lowercase) {
            match PLAIN_LETTERS.iter().find(|(special, _)| *special == letter) {
                Some((_, plain)) => folded.push_str(plain),
                None => folded.push(letter),
            }
        }
        rest = tail;
    }
    folded.make_ascii_lowercase();
    folded
}

const PLAIN_LETTERS: [(char, &str); 8] =
    [('ß', "ss"), ('ς', "σ"), ('ø', "o"), ('æ', "ae"), ('œ', "oe"), ('ł', "l"), ('đ', "d"), ('ı', "i")];

pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// For comparing whole values, where accents still count.
pub fn caseless(text: &str) -> String {
    let text = trimmed(text);
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.replace('\u{85}', " ").nfc().collect::<String>().to_lowercase()
    }
}

/// Whether a character's script is written without spaces, and so matches by substring.
fn is_unspaced_char(c: char) -> bool {
    matches!(c as u32, 0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3005 | 0x3041..=0x3096 | 0x30a1..=0x30fa | 0x30fc
        | 0x3400..=0x9fff | 0xac00..=0xd7a3 | 0xf900..=0xfaff | 0x20000..=0x3ffff)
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

/// The words, emoji and runs of unspaced script in folded text. `c++` and `c#` are words.
pub fn tokens(folded: &str) -> impl Iterator<Item = &str> {
    let mut rest = folded;
    std::iter::from_fn(move || {
        // Most words are ASCII and end at a space or a stop. This finds those without decoding characters.
        let bytes = rest.as_bytes();
        let start = bytes.iter().position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())?;
        let end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        if !matches!(bytes.get(end), Some(b'+' | b'#' | 0x80..)) {
            let token = &rest[start..end];
            rest = &rest[end..];
            return Some(token);
        }
        rest = rest.trim_start_matches(|c| !(is_in_word(c) || (!c.is_ascii() && (is_unspaced_char(c) || is_emoji(c)))));
        let first = rest.chars().next()?;
        let length = match rest.as_bytes() {
            [b'a'..=b'z', b'+', b'+', ..] => 3,
            [b'a'..=b'z', b'#', ..] => 2,
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ if is_emoji(first) => first.len_utf8(),
            _ => rest.find(|c| !is_unspaced_char(c)).unwrap_or(rest.len()),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

/// Each character, as text.
pub fn singles(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices().map(|(at, c)| &text[at..at + c.len_utf8()])
}

/// Each two neighbouring characters.
pub fn pairs(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices().zip(text.char_indices().skip(1)).map(|((start, _), (at, c))| &text[start..at + c.len_utf8()])
}

/// Drops the first of the endings that leaves enough of the word, a vowel included.
fn without_ending<'a>(word: &'a str, endings: &[&str], shortest: usize) -> &'a str {
    let mut rests = endings.iter().filter_map(|ending| word.strip_suffix(ending));
    rests.find(|rest| rest.len() >= shortest && rest.contains(['a', 'e', 'i', 'o', 'u', 'y'])).unwrap_or(word)
}

/// What the forms of an English word have in common. It is small because every browser has to load it too.
pub fn stem(token: &str) -> String {
    if token.len() < 3 || !token.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return token.to_owned();
    }
    let with_y = token
        .strip_suffix("ies")
        .or(token.strip_suffix("ied"))
        .filter(|rest| rest.len() >= 2)
        .map(|rest| format!("{rest}y"));
    let word = with_y.as_deref().unwrap_or(token);
    let word =
        if ["ss", "us", "is"].iter().any(|end| word.ends_with(end)) { word } else { without_ending(word, &["s"], 3) };
    let word = without_ending(word, &["ly"], 4);
    let word = if word.ends_with("eed") { word } else { without_ending(word, &["ing", "ed"], 2) };
    let word = without_ending(word, &["e"], 2);
    let word = without_ending(word, &["ation", "ator", "at", "ion", "ment", "ness", "er"], 4);
    match word.as_bytes() {
        [_, _, .., b'y'] => format!("{}i", &word[..word.len() - 1]),
        [_, _, .., a, b] if a == b && !b"aeiou".contains(b) => word[..word.len() - 1].to_owned(),
        _ => word.to_owned(),
    }
}

/// 32-bit FNV-1a.
pub fn hash_text(text: &str, seed: u32) -> u32 {
    text.bytes().fold(2_166_136_261 + seed, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619))
}

/// A name for any key that is safe on every host and file system: lower-case ASCII, with `_xx` for other bytes.
pub fn file_name(key: &str) -> String {
    let key: std::borrow::Cow<str> = if key.is_ascii() { key.into() } else { key.nfc().collect::<String>().into() };
    let mut name = String::with_capacity(key.len() + 8);
    for byte in key.bytes() {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' => name.push(byte.into()),
            _ => _ = write!(name, "_{byte:02x}"),
        }
    }
    match name.as_bytes() {
        long if long.len() > 120 => format!("{}__{:08x}{:08x}", &name[..80], hash_text(&name, 0), hash_text(&name, 1)),
        // Windows reserves these for devices.
        b"" | b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9'] => {
            name + "_"
        }
        _ => name,
    }
}

/// Sums a cost of at most 7 for each byte. The compiler vectorises sums that fit in a byte.
pub fn cost_of(bytes: &[u8], cost: impl Fn(u8) -> u8) -> usize {
    let (blocks, rest) = bytes.as_chunks::<32>();
    let sum = |block: &[u8]| usize::from(block.iter().map(|byte| cost(*byte)).sum::<u8>());
    blocks.iter().map(|block| sum(block)).sum::<usize>() + sum(rest)
}

/// A character counts at its first byte, and twice if UTF-16 needs a pair for it.
pub fn byte_units(byte: u8) -> u8 {
    u8::from(!(0x80..0xc0).contains(&byte)) + u8::from(byte >= 0xf0)
}

/// A text's length as JavaScript counts it, which is how answer sizes are measured.
pub fn units(text: &str) -> usize {
    cost_of(text.as_bytes(), byte_units)
}

/// A text's length once it is escaped in a JSON string.
pub fn json_units(text: &str) -> usize {
    cost_of(text.as_bytes(), |byte| {
        let is_escaped = (byte < 32) | (byte == b'"') | (byte == b'\\');
        // All but \b, \t, \n, \f and \r take the form \u0000.
        let is_long = (byte < 8) | (byte == 11) | (14..32).contains(&byte);
        byte_units(byte) + u8::from(is_escaped) + 4 * u8::from(is_long)
    })
}
