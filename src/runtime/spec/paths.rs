//! Where a tool's files lie.
//!
//! A tool's *root* is `tools/<name>` below `agent/`. `<root>.json` is its first answer, and
//! `<root>/spec.json` says how to find the others. What a query needs lies in
//! `<root>/index/<stamp>/`, where the stamp is a hash of the content: files of two builds never
//! share a path.

use crate::base::text::caseless;
use crate::runtime::names::file_name;

pub fn tool_root(name: &str) -> String {
    format!("tools/{name}")
}

pub fn key_root(root: &str, key: &str) -> String {
    format!("{root}/key/{}", file_name(key))
}

pub fn spec_file(root: &str) -> String {
    format!("{root}/spec.json")
}

pub fn page_file(root: &str, page: u64) -> String {
    if page > 1 {
        format!("{root}/page/{page}.json")
    } else {
        format!("{root}.json")
    }
}

pub fn part_file(key_root: &str, part: u64) -> String {
    if part > 1 {
        format!("{key_root}.{part}.json")
    } else {
        format!("{key_root}.json")
    }
}

/// The first page of the answer for one value of a `static` filter, without `.json`.
pub fn value_root(root: &str, filter: &str, value: &str) -> String {
    let name = file_name(&caseless(value));
    format!("{}/{name}", filter_folder(root, filter))
}

/// A filter's name is safe in a path, as a tool's is.
pub fn filter_folder(root: &str, filter: &str) -> String {
    format!("{root}/by/{filter}")
}

/// The first file of every record, without `.json`.
pub fn all_root(root: &str) -> String {
    format!("{root}/all")
}

/// The first page of a field's counts, without `.json`.
pub fn counts_root(root: &str, field: &str) -> String {
    format!("{root}/counts/{}", file_name(field))
}

pub fn index_folder(root: &str, stamp: &str) -> String {
    format!("{root}/index/{stamp}")
}

pub fn index_file(root: &str, stamp: &str, name: impl std::fmt::Display) -> String {
    format!("{}/{name}.json", index_folder(root, stamp))
}
