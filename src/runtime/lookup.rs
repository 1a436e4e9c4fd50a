//! Finds the answer file of a key. `src/js/runtime/lookup.js` is the same rule in JavaScript.

use indexmap::IndexSet;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::arguments::{quoted, quoted_list};
use super::files::{Failure, Files, load, load_if_present};
use super::names::file_name;
use super::spec::{Keys, index_file, key_root, part_file};
use super::unmatched::{self, NEAR_VALUE};
use crate::base::text::{caseless, trimmed};
use crate::base::urls;

/// Decodes all escapes or none, as `decodeURIComponent` does.
pub fn percent_decoded(text: &str) -> String {
    let starts_with_hex = |rest: &str| {
        rest.get(..2)
            .is_some_and(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    if text.split('%').skip(1).all(starts_with_hex)
        && let Ok(decoded) = percent_encoding::percent_decode_str(text).decode_utf8()
    {
        return decoded.nfc().collect();
    }
    text.nfc().collect()
}

fn host_and_path(url: &str) -> (Option<&str>, &str) {
    let url = urls::without_query(url);
    let Some(rest) = url.strip_prefix("https://").or(url.strip_prefix("http://")) else {
        return (None, url);
    };
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    (Some(host), path)
}

fn is_foreign(host: &str, base_host: Option<&str>) -> bool {
    let host = host.to_lowercase();
    let is_local = matches!(host.split(':').next(), Some("localhost" | "127.0.0.1"));
    Some(host.as_str()) != base_host && !is_local
}

/// The id of the page at a path, which may be that of its HTML file or its twin. The path has a
/// slash added at each end.
fn id_of_path(path: &str) -> String {
    let folder = path
        .strip_suffix("/index.html/")
        .or(path.strip_suffix("/index.md/"));
    let html_file = path.strip_suffix(".md/").filter(|file| urls::is_html(file));
    let page = folder.or(html_file).unwrap_or(path);
    urls::page_id(page.trim_matches('/')).to_owned()
}

/// The page ids that an id, a path or a URL may mean, likeliest first.
fn page_ids(given: &str, base_url: &str) -> IndexSet<String> {
    let (base_host, base_path) = host_and_path(base_url);
    let (host, path) = host_and_path(trimmed(given));
    if host.is_some_and(|host| is_foreign(host, base_host)) {
        return [given.to_owned()].into();
    }
    let path = percent_decoded(path);
    let rooted = format!("/{}/", path.trim_start_matches('/'));
    let is_relative = host.is_none() && !path.starts_with('/');

    let mut ids = IndexSet::new();
    if is_relative {
        ids.insert(given.to_owned());
        ids.insert(id_of_path(&rooted));
    }
    if let Some(below_base) = rooted.strip_prefix(&percent_decoded(base_path)) {
        ids.insert(id_of_path(&format!("/{below_base}")));
    }
    if !is_relative {
        ids.insert(id_of_path(&rooted));
    }
    // Some hosts show `/old.html` as `/old`.
    let files = ids.iter().filter(|id| !urls::is_html(id));
    let files: Vec<String> = files.map(|id| format!("{id}.html")).collect();
    ids.extend(files);
    ids
}

pub fn suggestion(wanted: &str, keys: &[String]) -> String {
    if keys.is_empty() {
        return String::new();
    }
    let near = unmatched::near(wanted, keys.iter().map(String::as_str), NEAR_VALUE);
    if near.is_empty() {
        format!(" Some that exist: {}.", quoted_list(keys.iter().take(5)))
    } else {
        format!(" Near matches: {}.", quoted_list(&near))
    }
}

/// The key that equals `folded` but for case, if there is just one.
fn only_caseless_match<'a>(folded: &str, keys: &'a [String]) -> Option<&'a String> {
    let alike: Vec<&String> = keys.iter().filter(|key| caseless(key) == folded).collect();
    match alike[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The root of a key's files, and its answer.
pub fn look_up(
    files: &dyn Files,
    root: &str,
    keys: &Keys,
    given: &str,
) -> Result<(String, Value), Failure> {
    let candidates = match &keys.base_url {
        Some(base_url) => page_ids(given, base_url),
        None => [given.to_owned()].into(),
    };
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
    let block_file = index_file(root, &keys.stamp, format_args!("keys-{block}"));
    let known: Vec<String> = load(files, &block_file)?;
    let exact = candidates.iter().find(|key| known.contains(key));
    let Some(meant) = exact.or_else(|| only_caseless_match(&folded, &known)) else {
        return Err(Failure::not_found(format!(
            "Nothing has the {} {}.{}",
            keys.name,
            quoted(given),
            suggestion(wanted, &known)
        )));
    };
    let found = key_root(root, meant);
    let answer = load(files, &part_file(&found, 1))?;
    Ok((found, answer))
}
