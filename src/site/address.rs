//! Decides the site paths of pages and tags.

use std::collections::BTreeMap;

use unicode_normalization::char::is_combining_mark;
use url::Url;

use super::entry::{ALIAS_KEYS, Entry, PATH_KEYS, Role};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Span;
use crate::base::text::{caseless, composed, hash_text};
use crate::base::urls;
use crate::config::Config;
use crate::config::paths::{PERMALINK_TOKENS, split_token, unknown_token};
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
    PATH_KEYS
        .into_iter()
        .filter_map(|key| Some((key, entry.text(&[key])?)))
        .find(|(_, path)| !path.contains("://") && !path.starts_with("//") && *path != "false")
}

pub fn slug(entry: &Entry) -> &str {
    entry.text(&["slug"]).unwrap_or(&entry.name)
}

pub fn is_named_not_found(entry: &Entry) -> bool {
    entry.section().is_empty() && slug(entry) == "404"
}

/// `prefix` is that of its language.
pub fn of_page(
    entry: &Entry,
    permalinks: &BTreeMap<String, String>,
    prefix: &str,
) -> Result<Address> {
    if let Some((key, written)) = own_path(entry) {
        return of_own_path(entry, written, entry.front.span_of(key));
    }
    let (key, path) = if entry.role == Role::Section {
        ("", format!("{prefix}{}/", entry.neutral_folder()))
    } else if is_named_not_found(entry) {
        ("", not_found_path(entry.language, prefix))
    } else {
        let path = nearest_pattern(entry.section(), permalinks)
            .and_then(|pattern| expand(pattern, entry))
            .unwrap_or_else(|| format!("{}/{}/", entry.section(), slug(entry)));
        ("slug", [prefix, &path].concat())
    };
    let span = entry.front.span_of(key);
    Ok(Address {
        path: checked(&path, &span)?,
        span,
    })
}

fn of_own_path(entry: &Entry, written: &str, span: Span) -> Result<Address> {
    let pattern = urls::decode(written);
    for (colon, _) in pattern.match_indices(':') {
        let (token, _) = split_token(&pattern[colon + 1..]);
        // As in `/wiki/File:Photo`.
        let is_within_word = pattern[..colon].ends_with(char::is_alphanumeric);
        if !is_within_word
            && !token.is_empty()
            && token != "title"
            && !PERMALINK_TOKENS.contains(&token)
        {
            return Err(unknown_token(&pattern[colon + 1..]).at(span));
        }
    }
    let Some(expanded) = expand(&pattern, entry) else {
        let error = Diagnostic::error("this path needs a date, and the page has none");
        return Err(error.at(span).hint("add `date`, or write the path out"));
    };
    let mut path = checked(&expanded, &span)?;
    if urls::is_plain_file(&expanded) {
        path.pop();
    }
    Ok(Address { path, span })
}

/// Hosts look for the site's own error page at the top.
pub fn not_found_path(language: usize, prefix: &str) -> String {
    [if language == 0 { "" } else { prefix }, NOT_FOUND].concat()
}

/// The site path of a generated page that is usually at `usual`, in the language of this index.
pub fn generated(usual: &str, language: usize, config: &Config) -> String {
    let moved =
        |(from, to): (&String, &String)| match from.trim_start_matches('/').strip_suffix('*') {
            Some(start) => {
                let rest = usual.strip_prefix(start).filter(|rest| !rest.is_empty())?;
                Some(to.replace('*', rest.trim_end_matches('/')))
            }
            None => (from.trim_matches('/') == usual.trim_matches('/')).then(|| to.clone()),
        };
    // An exact path wins over a pattern.
    let entries = || config.generated_urls.iter();
    let exact = entries().filter(|(from, _)| !from.ends_with('*'));
    let own = exact
        .chain(entries())
        .find_map(moved)
        .and_then(|path| urls::page_path(&urls::decode(&path)));
    [
        &config.site_languages[language].prefix,
        own.as_deref().unwrap_or(usual),
    ]
    .concat()
}

pub fn of_term(taxonomy: &str, term: &str, language: usize, config: &Config) -> String {
    generated(&format!("{taxonomy}/{}/", tag_slug(term)), language, config)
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
pub fn aliases<'a>(entry: &'a Entry, path: &'a str) -> impl Iterator<Item = Result<Address>> {
    let nodes = ALIAS_KEYS
        .into_iter()
        .filter_map(|key| entry.front.root.get(key))
        .flat_map(Node::items);
    nodes.filter_map(move |node| {
        let alias = node.text()?;
        // As in Hugo, dots count from the folder that the page stands in, and stop at the top.
        let folder = urls::parent(path.trim_end_matches('/'));
        let alias = if alias.starts_with("./") || alias.starts_with("../") {
            urls::resolved(folder, alias)
                .unwrap_or_else(|| alias.trim_start_matches(['.', '/']).to_owned())
        } else {
            alias.to_owned()
        };
        Some(of_alias(&alias, entry.front.span(node)))
    })
}

pub fn of_alias(alias: &str, span: Span) -> Result<Address> {
    let full_url = Url::parse(alias).ok().filter(Url::has_host);
    let written = full_url.as_ref().map_or(alias, Url::path);
    let path = checked(&urls::decode(urls::without_query(written)), &span)?;
    Ok(Address { path, span })
}

fn checked(path: &str, span: &Span) -> Result<String> {
    if let Some(page_path) = urls::page_path(&composed(path))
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
        let (token, rest) = split_token(piece);
        path += &match token {
            "year" => dated("%Y")?,
            "month" => dated("%m")?,
            "day" => dated("%d")?,
            "i_month" => dated("%-m")?,
            "i_day" => dated("%-d")?,
            "categories" => {
                Vec::from_iter(entry.terms(token).iter().map(|term| tag_slug(term))).join("/")
            }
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
