//! Finds the tags of another generator's syntax in a page, and pairs them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::base::limits;
use crate::config::Dialect;
use crate::markdown::code_ranges;

/// The bodies of these are code or notes, in which nothing is called.
const VERBATIM: [&str; 2] = ["highlight", "comment"];

pub enum TagKind<'a> {
    /// With its arguments as written. Some syntax says that a call has no body.
    Call {
        name: &'a str,
        written: &'a str,
        may_have_body: bool,
    },
    /// Zola's has no name.
    End(&'a str),
    /// Liquid's `{{ value }}`.
    Value(&'a str),
    /// A block's attributes, or kramdown's definition of an abbreviation.
    Attributes,
    /// An escaped tag, with what it stands for. It counts in code too.
    Escape(String),
}

pub struct FoundTag<'a> {
    pub range: Range<usize>,
    pub kind: TagKind<'a>,
    /// For a call with a body, the index of its end.
    pub end: Option<usize>,
}

pub fn scan(text: &str, dialect: Dialect) -> Vec<FoundTag<'_>> {
    // No tag holds the start of another, so that a stray one in code takes in nothing.
    static HUGO: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\{[<%](?:[^{]|\{[^{]|\{\{[^<%])*?[>%]\}\}|(?m:^\{[.#][a-z][^{}\n]*\}$)")
            .expect("the pattern is valid")
    });
    static OTHERS: LazyLock<Regex> = LazyLock::new(|| {
        let tag = r"\{%(?:[^{]|\{[^%])*?%\}";
        let quoted = r#"\{\{ *(?:"[^"\n]*"|'[^'\n]*') *\}\}"#;
        let value = r"\{\{(?:[^{]|\{[^{%])*?\}\}";
        let attributes =
            r"(?m:^[*1-]\.? [^\n{]*\n)\{: *toc *\}|\{:[^{}\n]*\}|(?m:^\*\[[^\]\n]+\]:.*$)";
        // A heading's `{#id}` is no note.
        let note = r"\{#(?:[^}]*|[\s-][\s\S]*?)#\}";
        Regex::new(&[tag, quoted, value, attributes, note].join("|")).expect("the pattern is valid")
    });
    let pattern = if dialect == Dialect::Hugo {
        &HUGO
    } else {
        &OTHERS
    };
    let found = pattern.find_iter(text).filter_map(|tag| {
        let kind = match dialect {
            Dialect::Hugo => hugo(tag.as_str()),
            Dialect::Zola => zola(tag.as_str()),
            Dialect::Jekyll => jekyll(tag.as_str()),
        };
        Some(FoundTag {
            range: tag.range(),
            kind: kind?,
            end: None,
        })
    });
    let tags = without_raw(text, found.collect());
    if tags.is_empty() {
        tags
    } else {
        paired(tags, &code_ranges(text))
    }
}

/// What stands between a tag's delimiters, which are `length` bytes each.
fn inside(tag: &str, length: usize) -> &str {
    tag[length..tag.len() - length].trim_matches('-').trim()
}

/// The tag without the `/*` and `*/` that escape it, if it has them.
fn escape(tag: &str, length: usize) -> Option<TagKind<'_>> {
    let (start, end) = (&tag[..length], &tag[tag.len() - length..]);
    let inner = tag[length..tag.len() - length]
        .trim()
        .strip_prefix("/*")?
        .strip_suffix("*/")?;
    Some(TagKind::Escape([start, inner, end].concat()))
}

fn split_name(text: &str) -> Option<(&str, &str)> {
    let is_part = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    let (name, rest) = text.split_at(text.find(|c| !is_part(c)).unwrap_or(text.len()));
    name.starts_with(char::is_alphabetic)
        .then_some((name, rest.trim()))
}

fn call(text: &str, may_have_body: bool) -> Option<TagKind<'_>> {
    let (name, written) = split_name(text)?;
    Some(TagKind::Call {
        name,
        written,
        may_have_body,
    })
}

/// `name a=1`, `name a=1 /` or `/name`.
fn like_html(text: &str) -> Option<TagKind<'_>> {
    if let Some(name) = text.strip_prefix('/') {
        return Some(TagKind::End(name.trim()));
    }
    // A bare path may end in a slash too.
    let last_word = text.rsplit([' ', '"']).next().unwrap_or_default();
    match text
        .strip_suffix('/')
        .filter(|_| last_word.matches('/').count() == 1)
    {
        Some(closed) => call(closed, false),
        None => call(text, true),
    }
}

fn hugo(tag: &str) -> Option<TagKind<'_>> {
    if !tag.starts_with("{{") {
        return Some(TagKind::Attributes);
    }
    escape(tag, 3).or_else(|| like_html(inside(tag, 3)))
}

/// From 0.23 on, a page is a template of Tera.
fn zola(tag: &str) -> Option<TagKind<'_>> {
    if tag.starts_with("{#") {
        return call("comment", false);
    }
    if !tag.starts_with("{{") && !tag.starts_with("{%") {
        return None;
    }
    let text = inside(tag, 2);
    let is_block = tag.starts_with("{%");
    if let Some(component) = text
        .strip_prefix('<')
        .and_then(|text| text.strip_suffix('>'))
    {
        return like_html(component.trim());
    }
    escape(tag, 2).or_else(|| match split_name(text)? {
        ("end", "") if is_block => Some(TagKind::End("")),
        ("raw" | "endraw" | "if" | "endif" | "for" | "endfor" | "set" | "set_global", _)
            if is_block =>
        {
            jekyll(tag)
        }
        (name, rest) => Some(TagKind::Call {
            name,
            written: rest.strip_prefix('(')?.strip_suffix(')')?,
            may_have_body: is_block,
        }),
    })
}

fn jekyll(tag: &str) -> Option<TagKind<'_>> {
    if tag.starts_with("{{") {
        let inner = tag[2..tag.len() - 2].trim();
        let unquoted = |quote| {
            inner
                .strip_prefix(quote)?
                .strip_suffix(quote)
                .filter(|text| !text.contains(quote))
        };
        if let Some(text) = unquoted('"').or(unquoted('\'')) {
            return Some(TagKind::Escape(text.to_owned()));
        }
        // TeX has `{{a}}` too.
        let starts = [" ", "-", "site.", "page.", "\"", "'"];
        let is_value = starts.iter().any(|start| tag[2..].starts_with(start));
        return is_value.then(|| TagKind::Value(inside(tag, 2)));
    }
    match tag {
        _ if tag.starts_with("{#") => None,
        "{::comment}" => call("comment", true),
        "{:/comment}" | "{:/}" => Some(TagKind::End("comment")),
        _ if !tag.starts_with("{%") => Some(TagKind::Attributes),
        _ => match inside(tag, 2) {
            note if note.starts_with('#') => call("comment", false),
            text => text
                .strip_prefix("end")
                .map(TagKind::End)
                .or_else(|| call(text, true)),
        },
    }
}

/// Drops the tags between `raw` and `endraw`, and makes those two stand for nothing.
fn without_raw<'a>(text: &str, tags: Vec<FoundTag<'a>>) -> Vec<FoundTag<'a>> {
    let mut is_raw = false;
    let mut kept = Vec::new();
    for mut tag in tags {
        let is_liquid = text[tag.range.clone()].starts_with("{%");
        let is_edge = match tag.kind {
            TagKind::Call { name: "raw", .. } => is_liquid && !is_raw,
            TagKind::End("raw") => is_raw,
            _ => false,
        };
        if is_edge {
            is_raw = !is_raw;
            tag.kind = TagKind::Escape(String::new());
            let starts_line = tag.range.start == 0 || text[..tag.range.start].ends_with('\n');
            if starts_line && text[tag.range.end..].starts_with('\n') {
                tag.range.end += 1;
            }
        }
        if is_edge || !is_raw {
            kept.push(tag);
        }
    }
    kept
}

/// Drops the tags in code, and gives each call with a body its end.
fn paired<'a>(tags: Vec<FoundTag<'a>>, code: &[(Range<usize>, bool)]) -> Vec<FoundTag<'a>> {
    let last_ends: FxHashMap<&str, usize> = (tags.iter())
        .filter_map(|tag| match tag.kind {
            TagKind::End(name) => Some((name, tag.range.start)),
            _ => None,
        })
        .collect();
    let mut kept: Vec<FoundTag> = Vec::new();
    // The calls that an end may still come for, with their indexes in `kept`.
    let mut open: Vec<(&str, usize)> = Vec::new();
    for tag in tags {
        let start = tag.range.start;
        let verbatim = open
            .last()
            .map(|(name, _)| *name)
            .filter(|name| VERBATIM.contains(name));
        let next_code = code.get(code.partition_point(|(range, _)| range.end <= start));
        // People indent the calls within a body.
        let is_code = next_code.is_some_and(|(range, is_indented)| {
            range.start <= start && (!is_indented || open.is_empty())
        });
        let counts = match (&tag.kind, verbatim) {
            (TagKind::Escape(_), _) => true,
            (TagKind::End(name), Some(wanted)) => *name == wanted || name.is_empty(),
            // What a comment holds was never shown, in code or not.
            (
                TagKind::Call {
                    name: "comment", ..
                },
                None,
            ) => !is_code || last_ends.get("comment").is_some_and(|end| *end > start),
            (_, verbatim) => verbatim.is_none() && !is_code,
        };
        if !counts {
            continue;
        }
        match tag.kind {
            TagKind::Call {
                name,
                may_have_body: true,
                ..
            } => {
                let ends_later = |name| last_ends.get(name).is_some_and(|end| *end > start);
                if ends_later(name) || ends_later("") {
                    open.push((name, kept.len()));
                }
            }
            TagKind::End(name) => {
                let mut nearest = open.iter().rev().take(limits::SHORTCODE_NESTING);
                if let Some(depth) =
                    nearest.position(|(opened, _)| name.is_empty() || *opened == name)
                {
                    let place = open.len() - 1 - depth;
                    kept[open[place].1].end = Some(kept.len());
                    open.truncate(place);
                }
            }
            _ => {}
        }
        kept.push(tag);
    }
    kept
}
