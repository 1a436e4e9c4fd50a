//! The one rule for when two texts are equal, in search, filters, enums, counts and `where`.
//! `src/js/runtime/text.js` is the same rule in JavaScript.

use super::text::fold;

/// A shorter word of katakana needs its long mark: `コピー` isn't `コピ`.
const SHORTEST_BEFORE_LONG_MARK: usize = 3;

/// The zero of each script that has digits of its own.
const ZEROS: [u32; 16] = [
    0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0,
    0xf20, 0x1040, 0x17e0,
];

/// ASCII for a digit or a hyphen.
pub fn plain_sign(c: char) -> char {
    let code = c as u32;
    if c == '\u{2010}' {
        return '-';
    }
    if !(ZEROS[0]..ZEROS[15] + 10).contains(&code) {
        return c;
    }
    let digit = |zero: &u32| char::from_digit(code.checked_sub(*zero)?, 10);
    ZEROS.iter().find_map(digit).unwrap_or(c)
}

/// Writers of Arabic, Persian and Hebrew mostly leave out the marks, and mix up some letters.
pub fn plain_letter(c: char) -> Option<char> {
    match c {
        '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c7}' => None,
        '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}' => None,
        'آ' | 'أ' | 'إ' | 'ٱ' => Some('ا'),
        'ى' | 'ی' => Some('ي'),
        'ک' => Some('ك'),
        'ة' => Some('ه'),
        _ => Some(plain_sign(c)),
    }
}

/// With hiragana for katakana.
pub fn one_kana(text: &str) -> String {
    let hiragana = |c: char| match c {
        'ァ'..='ヶ' => char::from_u32(u32::from(c) - 0x60).unwrap_or(c),
        _ => c,
    };
    text.chars().map(hiragana).collect()
}

/// As `spelled`, but katakana stays, which shows where the words of a sentence are.
pub fn unaccented(text: &str) -> String {
    let folded = fold(text);
    if folded.is_ascii() {
        return folded;
    }
    folded.chars().filter_map(plain_letter).collect()
}

/// Folds case, accents, width, kana, and the digits and marks of other scripts.
pub fn spelled(text: &str) -> String {
    let plain = unaccented(text);
    if plain.is_ascii() {
        plain
    } else {
        one_kana(&plain)
    }
}

/// Also folds the kind and number of spaces.
pub fn folded_part(text: &str) -> String {
    let mut part = String::with_capacity(text.len());
    for c in spelled(text).chars() {
        if !c.is_whitespace() && c != '\u{feff}' {
            part.push(c);
        } else if !part.ends_with(' ') {
            part.push(' ');
        }
    }
    part
}

/// `リンカ` for `リンカー`, as many write it.
pub fn without_long_mark(word: &str) -> &str {
    let shorter = word.strip_suffix('ー');
    shorter
        .filter(|rest| rest.chars().count() >= SHORTEST_BEFORE_LONG_MARK)
        .unwrap_or(word)
}

/// Two values are equal if this is. It also ignores a stop after the last letter.
pub fn likeness(text: &str) -> String {
    let folded = folded_part(text);
    let bare = without_long_mark(folded.trim());
    let unstopped = bare
        .strip_suffix('.')
        .filter(|rest| rest.ends_with(|c: char| c.is_ascii_alphabetic()));
    unstopped.unwrap_or(bare).to_owned()
}
