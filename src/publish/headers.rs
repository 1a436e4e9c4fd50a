//! `_headers` for Cloudflare and Netlify, merged with the author's own.
//!
//! Where two rules set one header for a path, hosts join the values, and `*, *` is no valid origin.
//! So our rules never overlap each other, and we leave out a header that the author sets for any of
//! the same paths.

use std::sync::Arc;

use super::card::{self, ARD_PATH, CARD_PATH};
use super::paths::{INDEXES_FOLDER, LLMS_PATH};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::config::{Config, Host};

pub const FILE: &str = "_headers";
const OPENING: &str = "# toolpress: begin";
const CLOSING: &str = "# toolpress: end";
const CLOUDFLARE_RULES: usize = 100;
const CORS: Header = ("Access-Control-Allow-Origin", "*");

/// A name and a value.
type Header = (&'static str, &'static str);

struct HeaderRule {
    pattern: String,
    headers: Vec<Header>,
}

/// A header that the author's file sets for a path pattern.
struct AuthorHeader<'a> {
    pattern: &'a str,
    name: &'a str,
}

fn rules(config: &Config) -> Vec<HeaderRule> {
    let content_type = |value| ("Content-Type", value);
    let mut rules = Vec::new();
    let mut add = |path: &str, headers: &[Header]| {
        rules.push(HeaderRule {
            pattern: format!("{}{path}", config.base.path()),
            headers: headers.to_vec(),
        });
    };
    add("agent/*", &[CORS]);
    add(
        "agent/runtime.js",
        &[content_type("text/javascript; charset=utf-8")],
    );
    add(
        LLMS_PATH,
        &[CORS, content_type("text/plain; charset=utf-8")],
    );
    add(
        &format!("{INDEXES_FOLDER}*"),
        &[content_type("text/plain; charset=utf-8")],
    );
    if config.twins {
        add(
            "*.md",
            &[CORS, content_type("text/markdown; charset=utf-8")],
        );
    }
    if let Some(catalog) = card::catalog_path(config) {
        add(
            CARD_PATH,
            &[content_type("application/mcp-server-card+json")],
        );
        let catalog_type = content_type("application/ai-catalog+json");
        if catalog.starts_with("agent/") {
            add(catalog, &[catalog_type]);
        } else {
            add(catalog, &[catalog_type, CORS]);
            add(ARD_PATH, &[CORS]);
        }
    }
    rules
}

/// The text before and after a pattern's wildcards, or `None` for an exact path.
fn ends(pattern: &str) -> Option<(&str, &str)> {
    let first = pattern.find(['*', ':'])?;
    let end = pattern.rsplit_once('*').map_or("", |(_, end)| end);
    Some((&pattern[..first], end))
}

/// Whether `outer` matches every path that `inner` does.
fn covers(outer: &str, inner: &str) -> bool {
    match ends(outer) {
        Some((start, end)) => inner.starts_with(start) && inner.ends_with(end),
        None => outer == inner,
    }
}

fn overlap(a: &str, b: &str) -> bool {
    if covers(a, b) || covers(b, a) {
        return true;
    }
    let (Some((a_start, a_end)), Some((b_start, b_end))) = (ends(a), ends(b)) else {
        return false;
    };
    (a_start.starts_with(b_start) || b_start.starts_with(a_start))
        && (a_end.ends_with(b_end) || b_end.ends_with(a_end))
}

/// Whether a header that the author sets for `theirs` keeps us from setting it for `ours`.
fn conflicts(theirs: &str, ours: &str) -> bool {
    if !overlap(theirs, ours) {
        return false;
    }
    // A rule for one of their folders could match a twin, but that is no reason to take the header
    // from all twins.
    if ours.ends_with("*.md") {
        return covers(theirs, ours) || theirs.ends_with(".md");
    }
    true
}

fn author_headers(text: &str) -> Vec<AuthorHeader<'_>> {
    let mut found = Vec::new();
    let mut pattern = "";
    for line in text.lines().map(str::trim) {
        if line.starts_with('#') {
            continue;
        }
        if let Some(url) = line.strip_prefix("https://") {
            pattern = url.find('/').map_or("/", |slash| &url[slash..]);
        } else if line.starts_with('/') {
            pattern = line;
        } else if let Some((name, _)) = line.split_once(':') {
            let name = name.trim();
            found.push(AuthorHeader { pattern, name });
        }
    }
    found
}

fn without_our_rules(text: &str) -> String {
    let (before, rest) = text.split_once(OPENING).unwrap_or((text, ""));
    // Without the closing line, all that follows may be the author's.
    let (_, after) = rest.split_once(CLOSING).unwrap_or(("", rest));
    [before, after.trim_start()].concat()
}

/// The author's file, which may hold our rules from an earlier run, with our current rules at its
/// end.
pub fn merged(config: &Config, source: Option<&Arc<Source>>, problems: &Problems) -> String {
    let author_text = without_our_rules(source.map_or("", |source| &source.text));
    let author_headers = author_headers(&author_text);
    let mut text = author_text.trim_end().to_owned();
    if !text.is_empty() {
        text += "\n\n";
    }
    text += &format!("{OPENING}\n");
    for HeaderRule { pattern, headers } in rules(config) {
        let mut lines = String::new();
        for (name, value) in headers {
            let rivals: Vec<&str> = author_headers
                .iter()
                .filter(|header| header.name.eq_ignore_ascii_case(name))
                .map(|header| header.pattern)
                .filter(|theirs| conflicts(theirs, &pattern))
                .collect();
            if rivals.is_empty() {
                lines += &format!("  {name}: {value}\n");
            } else if !rivals.iter().any(|theirs| covers(theirs, &pattern)) {
                let span = source.map(|source| source.find(rivals[0]));
                problems.push(narrower_rule_warning(name, rivals[0], &pattern).at(span));
            }
        }
        if !lines.is_empty() {
            text += &format!("{pattern}\n{lines}");
        }
    }
    if config.host == Some(Host::Cloudflare) {
        check_rule_count(&text, source, problems);
    }
    text + CLOSING + "\n"
}

fn narrower_rule_warning(name: &str, theirs: &str, ours: &str) -> Diagnostic {
    let message =
        format!("{FILE} sets {name} for `{theirs}`, so toolpress doesn't set it for `{ours}`");
    let hint = format!(
        "hosts join the values of overlapping rules: widen your rule to `{ours}`, or remove it"
    );
    Diagnostic::warning(Lint::HostFile, message).hint(hint)
}

fn check_rule_count(text: &str, source: Option<&Arc<Source>>, problems: &Problems) {
    let count = text
        .lines()
        .filter(|line| line.trim_start().starts_with('/') || line.starts_with("https://"))
        .count();
    if count > CLOUDFLARE_RULES {
        let message = format!("{FILE} has {count} rules, and Cloudflare takes {CLOUDFLARE_RULES}");
        problems.push(
            Diagnostic::warning(Lint::HostLimit, message)
                .at(source.map(|source| Span::file(&source.name)))
                .hint("join some of your rules with `*`"),
        );
    }
}
