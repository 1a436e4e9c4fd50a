//! `_headers` for Cloudflare and Netlify, merged with the author's own.
//!
//! Where two rules set one header for a path, hosts join the values, and `*, *` is no valid origin.
//! So our rules never overlap each other, and we leave out a header that the author sets for any of the same paths.

use std::sync::Arc;

use super::card::{self, ARD_PATH, CARD_PATH};
use super::paths::LLMS_PATH;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::config::{Config, Host};

pub const FILE: &str = "_headers";
const OPENING: &str = "# toolpress: begin";
const CLOSING: &str = "# toolpress: end";
const CLOUDFLARE_RULES: usize = 100;
const CORS: (&str, &str) = ("Access-Control-Allow-Origin", "*");

fn rules(config: &Config) -> Vec<(String, Vec<(&'static str, &'static str)>)> {
    let typed = |kind| ("Content-Type", kind);
    let mut rules = vec![
        ("agent/*", vec![CORS]),
        (
            "agent/runtime.js",
            vec![typed("text/javascript; charset=utf-8")],
        ),
    ];
    rules.push((LLMS_PATH, vec![CORS, typed("text/plain; charset=utf-8")]));
    if config.twins {
        rules.push(("*.md", vec![CORS, typed("text/markdown; charset=utf-8")]));
    }
    if let Some(catalog) = card::catalog_path(config) {
        rules.push((CARD_PATH, vec![typed("application/mcp-server-card+json")]));
        rules.push((catalog, vec![typed("application/ai-catalog+json")]));
        if !catalog.starts_with("agent/") {
            rules.extend([(ARD_PATH, vec![CORS])]);
            rules
                .iter_mut()
                .filter(|(path, _)| *path == catalog)
                .for_each(|(_, headers)| headers.push(CORS));
        }
    }
    rules
        .into_iter()
        .map(|(path, headers)| (format!("{}{path}", config.base.path()), headers))
        .collect()
}

/// The text before and after a pattern's wildcards, or `None` for an exact path.
fn ends(pattern: &str) -> Option<(&str, &str)> {
    let first = pattern.find(['*', ':'])?;
    Some((
        &pattern[..first],
        pattern.rsplit_once('*').map_or("", |(_, end)| end),
    ))
}

/// Whether `outer` matches every path that `inner` does.
fn covers(outer: &str, inner: &str) -> bool {
    ends(outer).map_or(outer == inner, |(start, end)| {
        inner.starts_with(start) && inner.ends_with(end)
    })
}

fn overlap(a: &str, b: &str) -> bool {
    let both_wild = ends(a).zip(ends(b));
    covers(a, b)
        || covers(b, a)
        || both_wild.is_some_and(|(a, b)| {
            (a.0.starts_with(b.0) || b.0.starts_with(a.0))
                && (a.1.ends_with(b.1) || b.1.ends_with(a.1))
        })
}

/// Each path pattern of the file with each header that it sets.
fn settings(text: &str) -> Vec<(&str, &str)> {
    let (mut pattern, mut found) = ("", Vec::new());
    for line in text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with('#'))
    {
        match line.strip_prefix("https://") {
            Some(url) => pattern = url.find('/').map_or("/", |slash| &url[slash..]),
            None if line.starts_with('/') => pattern = line,
            None => found.extend(line.split_once(':').map(|(name, _)| (pattern, name.trim()))),
        }
    }
    found
}

/// The author's file, which may hold our rules from an earlier run, with our current rules at its end.
pub fn merged(config: &Config, source: Option<&Arc<Source>>, problems: &Problems) -> String {
    let existing = source.map_or("", |source| &source.text);
    let (before, rest) = existing.split_once(OPENING).unwrap_or((existing, ""));
    let own = [
        before,
        rest.split_once(CLOSING)
            .map_or("", |(_, after)| after.trim_start()),
    ]
    .concat();
    let set = settings(&own);
    let mut text = format!(
        "{}{}{OPENING}\n",
        own.trim_end(),
        if own.trim().is_empty() { "" } else { "\n\n" }
    );
    for (pattern, mut headers) in rules(config) {
        headers.retain(|(name, _)| {
            let rivals: Vec<&str> = set
                .iter()
                .filter(|(theirs, header)| header.eq_ignore_ascii_case(name) && overlap(theirs, &pattern))
                .map(|(theirs, _)| *theirs)
                .collect();
            // A rule for one of their folders could match a twin, but that is no reason to take the header from all twins.
            let rivals: Vec<&str> = rivals
                .into_iter()
                .filter(|theirs| !pattern.ends_with("*.md") || covers(theirs, &pattern) || theirs.ends_with(".md"))
                .collect();
            if !rivals.is_empty() && !rivals.iter().any(|theirs| covers(theirs, &pattern)) {
                let warning = Diagnostic::warning(
                    Lint::HostFile,
                    format!("{FILE} sets {name} for `{}`, so toolpress doesn't set it for `{pattern}`", rivals[0]),
                );
                problems.push(warning.at(source.map(|source| source.find(rivals[0]))).hint(format!(
                    "hosts join the values of overlapping rules: widen your rule to `{pattern}`, or remove it"
                )));
            }
            rivals.is_empty()
        });
        if !headers.is_empty() {
            text.extend(
                [pattern + "\n"].into_iter().chain(
                    headers
                        .iter()
                        .map(|(name, value)| format!("  {name}: {value}\n")),
                ),
            );
        }
    }
    let count = text
        .lines()
        .filter(|line| line.trim_start().starts_with('/') || line.starts_with("https://"))
        .count();
    if config.host == Some(Host::Cloudflare) && count > CLOUDFLARE_RULES {
        let warning = Diagnostic::warning(
            Lint::HostLimit,
            format!("{FILE} has {count} rules, and Cloudflare takes {CLOUDFLARE_RULES}"),
        );
        problems.push(
            warning
                .at(source.map(|source| Span::file(&source.name)))
                .hint("join some of your rules with `*`"),
        );
    }
    text + CLOSING + "\n"
}
