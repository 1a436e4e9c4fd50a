//! Decides the site paths of pages and tags.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::entry::{ALIAS_KEYS, Entry, Role};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Span;
use crate::base::text::{caseless, hash_text};
use crate::base::urls;
use crate::formats::Node;

pub const NOT_FOUND: &str = "404.html";

/// A site path, and what decided it.
pub struct Address {
    pub path: String,
    pub span: Span,
}

/// The path that a page's own `url`, `permalink` or `path` names. The address of another site is the author's data.
pub fn own_path(entry: &Entry) -> Option<(&'static str, &str)> {
    let paths = ["url", "permalink", "path"]
        .into_iter()
        .filter_map(|key| Some((key, entry.text(&[key])?)));
    paths
        .into_iter()
        .find(|(_, path)| !path.contains("://") && !path.starts_with("//") && *path != "false")
}

pub fn slug(entry: &Entry) -> &str {
    entry.text(&["slug"]).unwrap_or(&entry.name)
}

pub fn of_page(entry: &Entry, permalinks: &BTreeMap<String, String>) -> Result<Address> {
    let patterns = permalinks
        .iter()
        .filter(|(section, _)| urls::is_within(entry.section(), section.trim_matches('/')));
    let pattern = patterns.max_by_key(|(section, _)| section.trim_matches('/').len());
    let (key, path) = match own_path(entry) {
        Some((key, path)) => (
            key,
            expand(&urls::decode(path), entry).unwrap_or_else(|| path.to_owned()),
        ),
        None if entry.role == Role::Section => ("", format!("{}/", entry.folder())),
        None if entry.section().is_empty() && slug(entry) == "404" => ("", NOT_FOUND.to_owned()),
        None => (
            "slug",
            pattern
                .and_then(|(_, pattern)| expand(pattern, entry))
                .unwrap_or_else(|| format!("{}/{}/", entry.section(), slug(entry))),
        ),
    };
    let span = entry.front.span_of(key);
    Ok(Address {
        path: checked(&path, &span)?,
        span,
    })
}

/// The site paths that redirect to a page.
pub fn aliases(entry: &Entry) -> impl Iterator<Item = Result<Address>> {
    let nodes = ALIAS_KEYS
        .into_iter()
        .filter_map(|key| entry.front.root.get(key))
        .flat_map(Node::items);
    nodes.filter_map(|node| {
        let (alias, span) = (node.text()?, entry.front.span(node));
        let path = url::Url::parse(alias)
            .ok()
            .filter(url::Url::has_host)
            .map_or(alias.to_owned(), |url| url.path().to_owned());
        Some(
            checked(&urls::decode(urls::without_query(&path)), &span)
                .map(|path| Address { path, span }),
        )
    })
}

fn checked(path: &str, span: &Span) -> Result<String> {
    urls::page_path(&path.nfc().collect::<String>())
        .filter(|path| urls::names_fit(path))
        .ok_or_else(|| {
            let error = Diagnostic::error(format!(
                "`{}` isn't a path within the site",
                path.trim_matches('/')
            ))
            .at(span.clone());
            error.hint(urls::name_hint())
        })
}

/// `None` if the pattern needs a date that the page lacks.
fn expand(pattern: &str, entry: &Entry) -> Option<String> {
    let mut pieces = pattern.split(':');
    let mut path = pieces.next()?.to_owned();
    for piece in pieces {
        let (token, rest) = piece.split_at(
            piece
                .find(|c: char| !c.is_ascii_alphabetic())
                .unwrap_or(piece.len()),
        );
        let dated = |format| {
            entry
                .date
                .as_ref()
                .map(|date| date.strftime(format).to_string())
        };
        path += &match token {
            "year" => dated("%Y")?,
            "month" => dated("%m")?,
            "day" => dated("%d")?,
            "section" => entry.section().split('/').next()?.to_owned(),
            // Jekyll's name for it, in a page's own `permalink`.
            "slug" | "title" => slug(entry).to_owned(),
            _ => format!(":{token}"),
        };
        path += rest;
    }
    Some(path)
}

/// Tags with one slug are one tag. Case and separators make no difference, but `C`, `C#` and `C++` stay apart.
pub fn tag_slug(tag: &str) -> String {
    const LONGEST: usize = 120;
    let mut slug = String::new();
    for c in caseless(tag).chars() {
        match c {
            '.' if slug.is_empty() => slug.push_str("dot-"),
            _ if c.is_alphanumeric()
                || c == '.'
                || c == '_'
                || unicode_normalization::char::is_combining_mark(c) =>
            {
                slug.push(c)
            }
            _ if c.is_whitespace() || c == '-' || c == '/' => slug.push('-'),
            '#' => slug.push_str("-sharp-"),
            '+' => slug.push_str("-plus-"),
            '&' => slug.push_str("-and-"),
            _ => slug.push_str(&format!("-{:x}-", c as u32)),
        }
    }
    let slug = slug
        .split('-')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    let is_awkward = slug.is_empty()
        || slug.len() > LONGEST
        || slug.starts_with('.')
        || slug.ends_with('.')
        || urls::is_html(&slug);
    if is_awkward {
        format!("tag-{:08x}", hash_text(&caseless(tag), 0))
    } else {
        slug
    }
}
