//! A block of code as HTML.

use std::sync::{Arc, LazyLock};

use pulldown_cmark::CodeBlockKind;
use regex::Regex;

use super::highlight::highlight;
use crate::base::memo::{Memo, fingerprint};
use crate::html::escape;

pub type CodeMemo = Memo<Option<Arc<str>>>;

fn info<'a>(kind: &'a CodeBlockKind) -> &'a str {
    match kind {
        CodeBlockKind::Fenced(info) => info,
        CodeBlockKind::Indented => "",
    }
}

/// The file's name in `rust:main.rs` or `rust title="main.rs"`.
pub fn caption<'a>(kind: &'a CodeBlockKind) -> Option<&'a str> {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        let after_colon = r"^[^ \t,{:]*(?: [a-z]+)?:([^{]+)";
        let as_option = r#"[ ,{](?:title|name|filename)=(?:"([^"]+)"|'([^']+)'|([^ ,}]+))"#;
        Regex::new(&[as_option, after_colon].join("|")).expect("the pattern is valid")
    });
    let info = Some(info(kind)).filter(|info| info.contains([':', '=']))?;
    let name = NAMED
        .captures(info)?
        .iter()
        .skip(1)
        .flatten()
        .next()?
        .as_str();
    // A comment is no caption, and VitePress has an option in that place.
    let name = name.split("<!--").next()?.trim();
    (!name.is_empty() && !name.contains("line-numbers")).then_some(name)
}

/// `memo` is present when code is highlighted.
pub fn html(kind: &CodeBlockKind, code: &str, memo: Option<&CodeMemo>) -> String {
    // Other generators add options after the language: `js{1,3}`, `rust,linenos`.
    let mut words = info(kind).split([' ', '\t', ',', '{', ':']);
    let language = words.next().unwrap_or_default();
    let highlighted = memo.and_then(|memo| {
        memo.get(fingerprint(&(language, code)), || {
            highlight(language, code).map(Arc::from)
        })
    });
    let class = if language.is_empty() {
        String::new()
    } else {
        format!(r#" class="language-{}""#, escape(language))
    };
    let html = match highlighted.as_deref() {
        Some(html) => html.into(),
        None => html_escape::encode_text(code),
    };
    let block = format!("<pre tabindex=\"0\"><code{class}>{html}</code></pre>\n");
    match caption(kind).map(escape) {
        Some(name) => {
            format!("<figure class=\"code\"><figcaption>{name}</figcaption>{block}</figure>\n")
        }
        None => block,
    }
}
