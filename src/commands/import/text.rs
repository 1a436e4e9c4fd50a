//! The few changes to a page's text, where it would otherwise read differently.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::html::is_within;
use crate::markdown::code_ranges;

/// HTML without the indentation that Markdown takes for code.
pub fn unindented(html: &str) -> String {
    static INDENTATION: LazyLock<Regex> = LazyLock::new(|| {
        let kept =
            r"<pre[\s\S]*?</pre>|<textarea[\s\S]*?</textarea>|\{% *highlight[\s\S]*?endhighlight";
        Regex::new(&format!(r"({kept})|(?m:^[ \t]+)")).expect("the pattern is valid")
    });
    INDENTATION.replace_all(html, "$1").into_owned()
}

/// Formulas that were written for MathJax behind a Markdown parser: `\\(a\_1\\)` is `\(a_1\)`.
/// With kramdown, `$$a$$` within a line is no displayed formula.
pub fn with_plain_formulas(markdown: &str, is_kramdown: bool) -> String {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\\\\(.+?\\\\\)|\\\\\[[^\n]*(?:\n[^\n]+)*?\\\\\]|\$\$([^$\n]+)\$\$")
            .expect("the pattern is valid")
    });
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\([\\_*])").expect("the pattern is valid"));
    if !markdown.contains(r"\\") && !markdown.contains("$$") {
        return markdown.to_owned();
    }
    let code: Vec<_> = code_ranges(markdown)
        .into_iter()
        .map(|(range, _)| range)
        .collect();
    let plain = |found: &Captures| {
        let whole = found.get_match();
        let has_own_line = || {
            let before = markdown[..whole.start()].trim_end_matches([' ', '>']);
            let after = markdown[whole.end()..].trim_start_matches([' ', '.', ',']);
            (before.is_empty() || before.ends_with('\n'))
                && (after.is_empty() || after.starts_with('\n'))
        };
        match found.get(1) {
            _ if is_within(&code, whole.start()) => whole.as_str().to_owned(),
            None => ESCAPE.replace_all(whole.as_str(), "$1").into_owned(),
            Some(tex) if is_kramdown && !has_own_line() => format!("\\({}\\)", tex.as_str()),
            Some(_) => whole.as_str().to_owned(),
        }
    };
    FORMULA.replace_all(markdown, plain).into_owned()
}
