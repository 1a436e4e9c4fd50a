//! The settings that keep Hugo from publishing something in ways that toolpress doesn't follow.

use regex::Regex;
use serde_json::Value;

use super::config::{HugoLanguage, lacks_format};
use super::mounts;
use crate::generators::values::{Loose, items};

pub fn in_config(config: &Value, languages: &[HugoLanguage]) -> Vec<&'static str> {
    let is_odd = |mount: &Value| {
        let named = mounts::languages_of(mount);
        let narrows_otherwise = mount
            .entries_at("sites.matrix")
            .any(|(key, _)| key != "languages");
        narrows_otherwise
            || named.len() > 1
            || named
                .iter()
                .any(|key| languages.iter().all(|language| language.key != *key))
    };
    let has = |key: &str| !items(&config[key]).is_empty();
    let lacks_html = ["home", "section", "page"]
        .iter()
        .any(|kind| lacks_format(&config["outputs"][kind], "html"));
    let sources = ["date", "publishdate", "expirydate"]
        .map(|kind| config["frontmatter"].texts_at(kind))
        .concat();
    let settings = [
        ("renderSegments", has("rendersegments")),
        ("roles", has("roles")),
        ("versions", has("versions")),
        ("contentTypes", has("contenttypes")),
        ("configDir", has("configdir")),
        ("outputs", lacks_html),
        ("module.mounts", mounts::stated(config).iter().any(is_odd)),
        (
            "ignoreFiles",
            config
                .texts_at("ignorefiles")
                .iter()
                .any(|pattern| Regex::new(pattern).is_err()),
        ),
        ("cascade", is_in_cascade(&config["cascade"], &sources)),
    ];
    settings
        .into_iter()
        .filter_map(|(key, is_set)| is_set.then_some(key))
        .collect()
}

pub fn in_page(front: &Value) -> Option<&'static str> {
    if !front["sites"].is_null() {
        Some("sites")
    } else if lacks_format(&front["outputs"], "html") {
        Some("outputs")
    } else {
        let names_language =
            |rule: &Value| !rule.at("target.sites").is_null() || !rule.at("target.lang").is_null();
        (is_in_cascade(&front["cascade"], &[])
            || items(&front["cascade"]).iter().any(names_language))
        .then_some("cascade")
    }
}

/// `date_keys` are those that the config takes a page's dates from.
fn is_in_cascade(cascade: &Value, date_keys: &[String]) -> bool {
    items(cascade).iter().any(|rule| {
        let mut keys = date_keys
            .iter()
            .map(|key| key.to_lowercase())
            .chain(["date".into(), "sites".into()]);
        lacks_format(&rule["outputs"], "html") || keys.any(|key| !rule[key].is_null())
    })
}
