//! Plain text from the TeX that the BibTeX parser leaves.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use crate::base::text::one_line;

/// A command whose first argument isn't text; or any other, and whether an argument follows.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\\(?:href|textcolor|color)\{[^}]*\}|\\([a-zA-Z]+|[ ,;/@!])(\{\}|\{)?";
    Regex::new(pattern).expect("the pattern is valid")
});
/// What the parser makes of an accent on `\i` or `\j`.
static DOTLESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\(\p{M})([ij])|ı(\p{M})").expect("the pattern is valid"));
/// Commands that only switch the font.
const FONTS: [&str; 16] = [
    "em",
    "it",
    "bf",
    "sc",
    "tt",
    "sl",
    "rm",
    "sf",
    "itshape",
    "bfseries",
    "scshape",
    "ttfamily",
    "normalfont",
    "small",
    "relax",
    "protect",
];
/// In the order of Unicode, from α.
const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi \
                     omicron pi rho varsigma sigma tau upsilon phi chi psi omega";

fn greek_letter(name: &str) -> Option<char> {
    let position = (GREEK.split(' ')).position(|letter| letter.eq_ignore_ascii_case(name))?;
    let is_capital = name.starts_with(char::is_uppercase);
    let first = if is_capital { 'Α' } else { 'α' };
    (first..).nth(position)
}

/// Whether it has no braces, and no command but Greek letters.
pub fn is_plain_formula(formula: &str) -> bool {
    let is_greek = |found: Captures| {
        found
            .get(1)
            .and_then(|name| greek_letter(name.as_str()))
            .is_some()
    };
    !formula.contains('{') && COMMAND.captures_iter(formula).all(is_greek)
}

/// Of `\emph{word}` the argument stays, and of a symbol like `\infty` the name.
pub fn without_markup(text: &str) -> String {
    let dotted = DOTLESS.replace_all(text, |found: &Captures| match found.get(3) {
        Some(accent) => format!("i{}", accent.as_str()),
        None => [&found[2], &found[1]].concat(),
    });
    let bare = COMMAND.replace_all(&dotted, |found: &Captures| {
        let name = found.get(1).map_or("", |name| name.as_str());
        let has_argument = found.get(2).is_some_and(|brace| brace.as_str() == "{");
        if matches!(name, " " | "," | ";") {
            " ".to_owned()
        } else if has_argument || FONTS.contains(&name) || matches!(name, "/" | "@" | "!") {
            String::new()
        } else {
            greek_letter(name).map_or_else(|| name.to_owned(), String::from)
        }
    });
    let mut bare: String = bare.replace(['{', '}'], "").nfc().collect();
    if !bare.contains("://") {
        bare = bare.replace('~', " ");
    }
    one_line(&bare.replace("``", "“").replace("''", "”"))
}
