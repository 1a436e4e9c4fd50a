//! Splits a page into its front matter and its body.

use std::ops::Range;
use std::sync::Arc;

use super::{Document, Format, Kind};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::{Source, Span};

pub const MARKDOWN_EXTENSIONS: [&str; 4] = ["md", "markdown", "mdown", "mkd"];

#[derive(Debug, PartialEq)]
pub enum Split {
    Absent,
    /// The fence at this range has no partner.
    Unclosed(Range<usize>),
    Found {
        format: Format,
        matter: Range<usize>,
        body: usize,
    },
}

pub fn split(text: &str) -> Split {
    let rest = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let start = text.len() - rest.len();
    if let Some(inside) = rest.strip_prefix('{') {
        // Hugo's JSON front matter. Anything else that starts with a brace, such as a shortcode, is
        // text.
        let mut values =
            serde_json::Deserializer::from_str(rest).into_iter::<serde::de::IgnoredAny>();
        let end = match values.next() {
            Some(Ok(_)) => start + values.byte_offset(),
            // It may say `draft`, so its fault is for the parser to report.
            _ if starts_with_quoted_key(inside) => text.len(),
            _ => return Split::Absent,
        };
        return Split::Found {
            format: Format::Json,
            matter: start..end,
            body: end,
        };
    }
    let mut lines = rest.split_inclusive('\n');
    let opening = lines.next().unwrap_or_default();
    let (format, closers): (_, &[&str]) = match opening.trim_end() {
        // Eleventy's may name their language. A plain object of JavaScript is YAML too.
        "---" | "---yaml" | "---js" => (Format::Yaml, &["---", "..."]),
        "---json" => (Format::Json, &["---"]),
        "---toml" => (Format::Toml, &["---"]),
        "+++" => (Format::Toml, &["+++"]),
        _ => return Split::Absent,
    };
    let matter_start = start + opening.len();
    let mut line_start = matter_start;
    for line in lines {
        if closers.contains(&line.trim_end()) {
            return Split::Found {
                format,
                matter: matter_start..line_start,
                body: line_start + line.len(),
            };
        }
        line_start += line.len();
    }
    if starts_with_key(&text[matter_start..]) {
        Split::Unclosed(start..start + 3)
    } else {
        Split::Absent
    }
}

/// Whether the text starts like `title: ...`, rather than like prose after a rule.
pub fn starts_with_key(text: &str) -> bool {
    let line = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .unwrap_or_default();
    let key = line
        .split_once([':', '=', '：'])
        .map_or("", |(key, _)| key.trim_end());
    !key.is_empty()
        && key
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

fn starts_with_quoted_key(text: &str) -> bool {
    let quoted = text.trim_start().strip_prefix('"');
    let split = quoted.and_then(|rest| rest.split_once('"'));
    split.is_some_and(|(_, after)| after.trim_start().starts_with(':'))
}

/// The front matter, which is empty if there is none, and the offset of the body.
pub fn parse(source: &Arc<Source>) -> Result<(Document, usize)> {
    let empty = || Document::empty(source.clone());
    match split(&source.text) {
        Split::Absent => Ok((empty(), 0)),
        Split::Unclosed(fence) => {
            let hint = format!(
                "end it with a line that has only `{}`",
                &source.text[fence.clone()]
            );
            Err(Diagnostic::error("the front matter never ends")
                .at(Span::new(source, fence))
                .hint(hint))
        }
        Split::Found {
            format,
            matter,
            body,
        } => {
            let document = Document::parse(source, matter.clone(), format)?;
            if matches!(document.root.kind, Kind::Map(_) | Kind::Null) {
                return Ok((document, body));
            }
            if !starts_with_key(&source.text[matter.clone()]) {
                return Ok((empty(), 0));
            }
            let error = Diagnostic::error("the front matter isn't a list of keys and values")
                .at(Span::new(source, matter))
                .hint("write `key: value`, with a plain colon and a plain space after it");
            Err(error)
        }
    }
}
