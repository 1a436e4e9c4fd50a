//! Decides the site paths of pages and tags.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use url::Url;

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

/// The path that a page's own `url`, `permalink` or `path` names. The address of another site is
/// the author's data.
pub fn own_path(entry: &Entry) -> Option<(&'static str, &str)> {
    ["url", "permalink", "path"]
        .into_iter()
        .filter_map(|key| Some((key, entry.text(&[key])?)))
        .find(|(_, path)| !path.contains("://") && !path.starts_with("//") && *path != "false")
}

pub fn slug(entry: &Entry) -> &str {
    entry.text(&["slug"]).unwrap_or(&entry.name)
}

pub fn of_page(entry: &Entry, permalinks: &BTreeMap<String, String>) -> Result<Address> {
    let (key, path) = if let Some((key, path)) = own_path(entry) {
        let expanded = expand(&urls::decode(path), entry);
        (key, expanded.unwrap_or_else(|| path.to_owned()))
    } else if entry.role == Role::Section {
        ("", format!("{}/", entry.folder()))
    } else if entry.section().is_empty() && slug(entry) == "404" {
        ("", NOT_FOUND.to_owned())
    } else {
        let path = nearest_pattern(entry.section(), permalinks)
            .and_then(|pattern| expand(pattern, entry))
            .unwrap_or_else(|| format!("{}/{}/", entry.section(), slug(entry)));
        ("slug", path)
    };
    let span = entry.front.span_of(key);
    Ok(Address {
        path: checked(&path, &span)?,
        span,
    })
}

/// The pattern of the deepest folder that holds `section`.
fn nearest_pattern<'a>(section: &str, permalinks: &'a BTreeMap<String, String>) -> Option<&'a str> {
    permalinks
        .iter()
        .map(|(folder, pattern)| (folder.trim_matches('/'), pattern.as_str()))
        .filter(|(folder, _)| urls::is_within(section, folder))
        .max_by_key(|(folder, _)| folder.len())
        .map(|(_, pattern)| pattern)
}

/// The site paths that redirect to a page.
pub fn aliases(entry: &Entry) -> impl Iterator<Item = Result<Address>> {
    let nodes = ALIAS_KEYS
        .into_iter()
        .filter_map(|key| entry.front.root.get(key))
        .flat_map(Node::items);
    nodes.filter_map(|node| Some(of_alias(node.text()?, entry.front.span(node))))
}

fn of_alias(alias: &str, span: Span) -> Result<Address> {
    let full_url = Url::parse(alias).ok().filter(Url::has_host);
    let written = full_url.as_ref().map_or(alias, Url::path);
    let path = checked(&urls::decode(urls::without_query(written)), &span)?;
    Ok(Address { path, span })
}

fn checked(path: &str, span: &Span) -> Result<String> {
    let composed: String = path.nfc().collect();
    if let Some(page_path) = urls::page_path(&composed)
        && urls::names_fit(&page_path)
    {
        return Ok(page_path);
    }
    let message = format!("`{}` isn't a path within the site", path.trim_matches('/'));
    Err(Diagnostic::error(message)
        .at(span.clone())
        .hint(urls::name_hint()))
}

/// `None` if the pattern needs a date that the page lacks.
fn expand(pattern: &str, entry: &Entry) -> Option<String> {
    let dated = |format| Some(entry.date.as_ref()?.strftime(format).to_string());
    let mut pieces = pattern.split(':');
    let mut path = pieces.next()?.to_owned();
    for piece in pieces {
        let token_end = piece.find(|c: char| !c.is_ascii_alphabetic());
        let (token, rest) = piece.split_at(token_end.unwrap_or(piece.len()));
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

/// Tags with one slug are one tag. Case and separators make no difference, but `C`, `C#` and
/// `C++` stay apart.
pub fn tag_slug(tag: &str) -> String {
    const LONGEST: usize = 120;
    let mut slug = String::new();
    for c in caseless(tag).chars() {
        match c {
            '.' if slug.is_empty() => slug.push_str("dot-"),
            '.' | '_' => slug.push(c),
            '-' | '/' => slug.push('-'),
            '#' => slug.push_str("-sharp-"),
            '+' => slug.push_str("-plus-"),
            '&' => slug.push_str("-and-"),
            _ if c.is_alphanumeric() || is_combining_mark(c) => slug.push(c),
            _ if c.is_whitespace() => slug.push('-'),
            _ => slug.push_str(&format!("-{:x}-", c as u32)),
        }
    }
    let words: Vec<&str> = slug.split('-').filter(|word| !word.is_empty()).collect();
    let slug = words.join("-");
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
