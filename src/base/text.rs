//! Plain text: comparing it, cutting it and quoting it. `src/js/runtime/text.js` folds and hashes
//! in the same way.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// In NFC, so that a letter with an accent has one spelling.
pub fn composed<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let text = text.into();
    if text.is_ascii() {
        text
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// A copy in which `write` has written each stretch that isn't ASCII. Most texts have few.
pub fn map_non_ascii(text: &str, write: impl Fn(&str, &mut String)) -> String {
    let mut out = String::with_capacity(text.len() + 8);
    let mut rest = text;
    while !rest.is_empty() {
        let ascii_length = encoding_rs::Encoding::ascii_valid_up_to(rest.as_bytes());
        let (ascii, tail) = rest.split_at(ascii_length);
        let next_ascii = tail.bytes().position(|byte| byte.is_ascii());
        let (other, tail) = tail.split_at(next_ascii.unwrap_or(tail.len()));
        out.push_str(ascii);
        write(other, &mut out);
        rest = tail;
    }
    out
}

/// Folds case, accents and width.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // ASCII composes only with the accents that are dropped here, so each other stretch can be
    // normalised alone.
    let mut folded = map_non_ascii(text, |other, out| {
        let is_kept = |c: &char| !matches!(c, '\u{300}'..='\u{36f}') && !is_dropped_mark(*c);
        for letter in other
            .nfkd()
            .filter(is_kept)
            .nfc()
            .flat_map(char::to_lowercase)
        {
            match PLAIN_LETTERS.iter().find(|(special, _)| *special == letter) {
                Some((_, plain)) => out.push_str(plain),
                None => out.push(letter),
            }
        }
    });
    folded.make_ascii_lowercase();
    folded
}

/// Variation selectors and the soft hyphen, which change how a word looks and not what it is.
pub fn is_dropped_mark(c: char) -> bool {
    matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{ad}')
}

const PLAIN_LETTERS: [(char, &str); 8] = [
    ('ß', "ss"),
    ('ς', "σ"),
    ('ø', "o"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('ł', "l"),
    ('đ', "d"),
    ('ı', "i"),
];

pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// For comparing keys and names, where accents still count.
pub fn caseless(text: &str) -> String {
    let text = trimmed(text);
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        composed(text.replace('\u{85}', " ")).to_lowercase()
    }
}

/// Only the letters and digits, to compare texts whose markup differs.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// A character of the scripts that have no spaces between words, with their punctuation.
pub fn is_chinese_or_japanese(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{312f}' | '\u{3190}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff9f}')
}

/// Also Korean, whose particles follow a word or a bracket without a space. Each is three bytes
/// long.
pub fn is_east_asian(c: char) -> bool {
    is_chinese_or_japanese(c) || matches!(c, '\u{ac00}'..='\u{d7a3}')
}

/// Each character, as text.
pub fn singles(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices()
        .map(|(start, c)| &text[start..start + c.len_utf8()])
}

/// Each two neighbouring characters.
pub fn pairs(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices()
        .zip(text.char_indices().skip(1))
        .map(|((first, _), (second, c))| &text[first..second + c.len_utf8()])
}

/// 32-bit FNV-1a.
pub fn hash_text(text: &str, seed: u32) -> u32 {
    text.bytes().fold(2_166_136_261 + seed, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(16_777_619)
    })
}

/// The offset at which a line starts, counted from 1.
pub fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n')
        .take(line.saturating_sub(1))
        .map(str::len)
        .sum()
}

/// Whether it has only ASCII with single spaces. Without a branch, so that it is vectorised.
fn is_plainly_one_line(bytes: &[u8]) -> bool {
    let is_printable = |all: bool, byte: &u8| all & (b' '..=b'~').contains(byte);
    let is_single = |all: bool, (a, b): (&u8, &u8)| all & ((*a != b' ') | (*b != b' '));
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    bytes.iter().fold(true, is_printable) && pairs.fold(true, is_single)
}

pub fn one_line(text: &str) -> String {
    if is_plainly_one_line(text.as_bytes()) {
        return text.trim().to_owned();
    }
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}

/// At most `limit` characters on one line, cut between words where there are any.
pub fn shortened(text: &str, limit: usize) -> String {
    let text = one_line(&text[..text.floor_char_boundary(limit * 16)]);
    if text.len() <= limit {
        return text;
    }
    let mut rest = text.chars();
    if limit > 1 {
        rest.nth(limit - 2);
    }
    let end = text.len() - rest.as_str().len();
    if rest.nth(1).is_none() {
        return text;
    }
    let mut head = text;
    head.truncate(end);
    if let Some(space) = head.rfind(' ')
        && space > head.len() * 3 / 4
    {
        head.truncate(space);
    }
    head + "…"
}

/// The lower-case words of a name like `getProduct` or `list_products`, or of a sentence.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for (start, c) in text.char_indices() {
        // `HTMLFragment` and `utf8Decode` have two words, and `URLs` has one.
        let starts_word = || {
            let after = text[start..]
                .chars()
                .skip(1)
                .take_while(|c| c.is_lowercase());
            after.take(2).count() == 2
        };
        if c.is_uppercase() && (previous.is_lowercase() || starts_word()) {
            spaced.push(' ');
        }
        spaced.push(c);
        previous = c;
    }
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Whether a name or a path stands whole in a text. `data/d` isn't in `data/dogs`, `data/d-2` or `data/d/e`.
pub fn has_name(text: &str, name: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(name).any(|(start, _)| {
        let after = text[start + name.len()..].trim_start_matches(['-', '/']);
        !text[..start].ends_with(is_in_name) && !after.starts_with(is_in_name)
    })
}

/// One word for a POSIX shell. A NUL can't be passed at all, so it is dropped.
pub fn shell_quote(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', ""))
        .map(|quoted| quoted.into_owned())
        .unwrap_or_default()
}

pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// What a text sorts by: without case and accents, and with `Room 9` before `Room 10`.
pub fn natural_order(text: &str) -> String {
    let folded = fold(text);
    let mut key = String::with_capacity(folded.len() + 4);
    let mut rest = folded.as_str();
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, tail) = rest.split_at(start);
        let (digits, after) = tail.split_at(tail.bytes().take_while(u8::is_ascii_digit).count());
        let digits = digits.trim_start_matches('0');
        // The longer number is the larger, and either stands where a digit does.
        key.push_str(before);
        key.extend(['0', char::from(digits.len().min(127) as u8)]);
        key.push_str(digits);
        rest = after;
    }
    key + rest
}
