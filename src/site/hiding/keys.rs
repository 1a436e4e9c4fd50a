//! The names of front-matter keys, however they are spelled.

use crate::formats::Node;

/// Hugo ignores the case of keys, and `expiry_date` can only mean `expiryDate`.
pub fn plain_key(key: &Node) -> String {
    let mut name = key.text().unwrap_or_default().trim().to_lowercase();
    name.retain(|c| c != '_' && c != '-');
    name
}

pub(super) const START_KEYS: [&str; 3] = ["publishdate", "pubdate", "published"];

pub(super) const END_KEYS: [&str; 2] = ["expirydate", "unpublishdate"];

/// `name` is a `plain_key`.
pub(super) fn is_schedule_key(name: &str) -> bool {
    START_KEYS.contains(&name) || END_KEYS.contains(&name)
}

/// The value of a key, however that is spelled. `name` is a `plain_key`.
pub fn value_of<'a>(mapping: &'a Node, name: &str) -> Option<&'a Node> {
    let mut entries = mapping.entries().iter();
    let (_, value) = entries.find(|(key, _)| plain_key(key) == name)?;
    Some(value)
}
