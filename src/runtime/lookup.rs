//! Finds the answer file of a key. `src/js/runtime/lookup.js` is the same rule in JavaScript.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::arguments::{quoted, quoted_list};
use super::files::{Failure, Files, load, load_if_present};
use super::names::file_name;
use super::spec::{Keys, index_file, key_root, part_file};
use crate::base::text::{caseless, fold, pairs, trimmed};
use crate::base::urls;

/// Decodes all escapes or none, as `decodeURIComponent` does.
fn percent_decoded(text: &str) -> String {
    let is_sound = text.split('%').skip(1).all(|rest| {
        rest.get(..2)
            .is_some_and(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()))
    });
    let decoded = percent_encoding::percent_decode_str(text)
        .decode_utf8()
        .ok()
        .filter(|_| is_sound);
    decoded.as_deref().unwrap_or(text).nfc().collect()
}

fn host_and_path(url: &str) -> (Option<&str>, &str) {
    let url = urls::without_query(url);
    let Some(rest) = url.strip_prefix("https://").or(url.strip_prefix("http://")) else {
        return (None, url);
    };
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    (Some(host), path)
}

/// The page ids that an id, a path or a URL may mean, likeliest first.
fn page_ids(given: &str, base_url: &str) -> IndexSet<String> {
    let ((base_host, base_path), (host, path)) =
        (host_and_path(base_url), host_and_path(trimmed(given)));
    let is_foreign = |host: String| {
        Some(&*host) != base_host
            && !matches!(host.split(':').next(), Some("localhost" | "127.0.0.1"))
    };
    if host.map(str::to_lowercase).is_some_and(is_foreign) {
        return [given.to_owned()].into();
    }
    let (path, base_path) = (percent_decoded(path), percent_decoded(base_path));
    let rooted = format!("/{}/", path.trim_start_matches('/'));
    let to_id = |text: &str| {
        let page = text
            .strip_suffix("/index.html/")
            .or(text.strip_suffix("/index.md/"));
        let page = page
            .or(text
                .strip_suffix(".md/")
                .filter(|file| crate::base::urls::is_html(file)))
            .unwrap_or(text);
        crate::base::urls::page_id(page.trim_matches('/')).to_owned()
    };
    let inside = rooted
        .strip_prefix(&base_path)
        .map(|rest| to_id(&format!("/{rest}")));
    match host.is_none() && !path.starts_with('/') {
        true => [given.to_owned(), to_id(&rooted)]
            .into_iter()
            .chain(inside)
            .collect(),
        false => inside.into_iter().chain([to_id(&rooted)]).collect(),
    }
}

/// Up to three keys that share the most pairs of characters with the wanted one.
fn near_keys<'a>(wanted: &str, keys: &'a [String]) -> Vec<&'a String> {
    let padded = |text| format!(" {} ", fold(text));
    let wanted = padded(wanted);
    let own: FxHashSet<&str> = pairs(&wanted).collect();
    let score = |key| {
        let key = padded(key);
        let other: FxHashSet<&str> = pairs(&key).collect();
        200 * own.intersection(&other).count() / (own.len() + other.len())
    };
    let mut near: Vec<_> = keys
        .iter()
        .map(|key| (score(key), key))
        .filter(|(score, _)| *score >= 30)
        .collect();
    near.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    near.into_iter().take(3).map(|(_, key)| key).collect()
}

pub fn suggestion(wanted: &str, keys: &[String]) -> String {
    match near_keys(wanted, keys) {
        _ if keys.is_empty() => String::new(),
        near if near.is_empty() => {
            format!(" Some that exist: {}.", quoted_list(keys.iter().take(5)))
        }
        near => format!(" Near matches: {}.", quoted_list(near)),
    }
}

/// The root of a key's files, and its answer.
pub fn look_up(
    files: &dyn Files,
    root: &str,
    keys: &Keys,
    given: &str,
) -> Result<(String, Value), Failure> {
    let candidates = keys.base_url.as_ref().map_or_else(
        || [given.to_owned()].into(),
        |base_url| page_ids(given, base_url),
    );
    for candidate in &candidates {
        let found = key_root(root, candidate);
        if let Some(answer) = load_if_present(files, &part_file(&found, 1))? {
            return Ok((found, answer));
        }
    }
    // Only the list of keys can tell a wrong key from a file that failed to arrive.
    let wanted = &candidates[0];
    let folded = caseless(wanted);
    let order = file_name(&folded);
    let block = keys.blocks.iter().filter(|first| **first <= order).count();
    let known: Vec<String> = load(
        files,
        &index_file(root, &keys.stamp, format_args!("keys-{block}")),
    )?;
    let alike: Vec<&String> = known.iter().filter(|key| caseless(key) == folded).collect();
    match candidates
        .iter()
        .find(|key| known.contains(key))
        .or(alike.first().copied().filter(|_| alike.len() == 1))
    {
        Some(meant) => load(files, &part_file(&key_root(root, meant), 1))
            .map(|answer| (key_root(root, meant), answer)),
        None => Err(Failure::not_found(format!(
            "Nothing has the {} {}.{}",
            keys.name,
            quoted(given),
            suggestion(wanted, &known)
        ))),
    }
}
