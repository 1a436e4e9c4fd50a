//! The few changes to a page's text, where it would otherwise read differently.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::edits::is_in_ranges;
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

/// Whether HTML is a whole page that needs no layout and no Liquid.
pub fn is_plain_document(html: &str) -> bool {
    let start = html
        .trim_start()
        .get(..5)
        .unwrap_or_default()
        .to_ascii_lowercase();
    matches!(start.as_str(), "<!doc" | "<html") && !html.contains("{{") && !html.contains("{%")
}

/// What a whole page has in its body. Other HTML stays as it is.
pub fn within_body(html: &str) -> &str {
    let inner = || {
        Some(
            html.split_once("<body")?
                .1
                .split_once('>')?
                .1
                .rsplit_once("</body>")?
                .0,
        )
    };
    inner().unwrap_or(html)
}

/// Kramdown reads Markdown in an element with `markdown="1"`, and CommonMark after an empty line.
pub fn with_markdown_in_html(markdown: &str) -> String {
    static MARKED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^(<[a-z]+ [^<>\n]*markdown=["']?(?:1|block)[^<>\n]*>(?:\n?<summary.*</summary>)?) *\n([^\n])"#).expect("the pattern is valid")
    });
    outside_code(markdown, &MARKED, |found| {
        format!("{}\n\n{}", &found[1], &found[2])
    })
}

/// Kramdown goes on with Markdown right after an element's end, and CommonMark after an empty line.
pub fn with_blocks_ended(markdown: &str) -> String {
    static ENDED: LazyLock<Regex> = LazyLock::new(|| {
        let names = "h[1-6]|p|div|table|ul|ol|dl|figure|blockquote|details|section|iframe|center";
        let line = format!(r"(?:<(?:{names})\b[^\n]*)?</(?:{names})>|<hr[^<>\n]*>");
        Regex::new(&format!(r"(?m)^({line}) *\n([^\s<])")).expect("the pattern is valid")
    });
    outside_code(markdown, &ENDED, |found| {
        format!("{}\n\n{}", &found[1], &found[2])
    })
}

/// Some themes put a page's own folder before the path of each of its images.
pub fn with_images_below(markdown: &str, folder: &str) -> String {
    static IMAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(!\[[^\]]*\]\()/?([^:)\s]+[)\s])").expect("the pattern is valid")
    });
    let start = if folder.contains("://") { "" } else { "/" };
    outside_code(markdown, &IMAGE, |found| {
        format!(
            "{}{start}{}/{}",
            &found[1],
            folder.trim_matches('/'),
            &found[2]
        )
    })
}

fn outside_code(markdown: &str, pattern: &Regex, change: impl Fn(&Captures) -> String) -> String {
    let code =
        LazyLock::new(|| Vec::from_iter(code_ranges(markdown).into_iter().map(|(range, _)| range)));
    let changed = |found: &Captures| {
        if is_in_ranges(&code, found.get_match().start()) {
            found[0].to_owned()
        } else {
            change(found)
        }
    };
    pattern.replace_all(markdown, changed).into_owned()
}

/// Whether it has TeX, and not just prices like `$$`.
pub fn has_formulas(markdown: &str) -> bool {
    static TEX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$\$[^$]{0,200}[\\^_=][^$]*\$\$|\\\\\(").expect("the pattern is valid")
    });
    outside_code(markdown, &TEX, |_| String::new()) != markdown
}

/// What a generator's Markdown makes of TeX between dollar signs.
#[derive(Clone, Copy, PartialEq)]
pub enum FormulaSyntax {
    /// It reads escapes there, as anywhere.
    Escaped,
    Verbatim,
    /// `$$a$$` is verbatim, and within a line it is no displayed formula.
    Kramdown,
}

/// Formulas that were written for MathJax behind a Markdown parser: `\\(a\_1\\)` is `\(a_1\)`.
pub fn with_plain_formulas(markdown: &str, syntax: FormulaSyntax) -> String {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
        let in_brackets = r"\\\\\(.+?\\\\\)|\\\\\[[^\n]*(?:\n[^\n]+)*?\\\\\]";
        let in_dollars = r"\$\$((?:[^$\n]|\n[^$\n])+\n?)\$\$|\$([^$\s](?:[^$\n]*[^$\s])?)\$";
        Regex::new(&[in_brackets, in_dollars].join("|")).expect("the pattern is valid")
    });
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\([\\_*])").expect("the pattern is valid"));
    let plain = |found: &Captures| {
        let whole = found.get_match();
        let has_own_line = || {
            let before = markdown[..whole.start()].trim_end_matches([' ', '>']);
            let after = markdown[whole.end()..].trim_start_matches([' ', '.', ',']);
            (before.is_empty() || before.ends_with('\n'))
                && (after.is_empty() || after.starts_with('\n'))
        };
        let written = whole.as_str();
        let has_escapes = [r"\_", r"\*", r"\\\\"]
            .iter()
            .any(|escape| written.contains(escape));
        match (found.get(1), syntax) {
            (Some(tex), FormulaSyntax::Kramdown) if !has_own_line() && !written.contains('\n') => {
                format!("\\({}\\)", tex.as_str())
            }
            (Some(_), FormulaSyntax::Kramdown) => written.to_owned(),
            _ if written.starts_with('$')
                && (syntax == FormulaSyntax::Verbatim || !has_escapes) =>
            {
                written.to_owned()
            }
            _ => ESCAPE.replace_all(written, "$1").into_owned(),
        }
    };
    outside_code(markdown, &FORMULA, plain)
}
