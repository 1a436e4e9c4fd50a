//! The folders that Hugo takes its content, static files and data from.

use regex::Regex;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::config::HugoLanguage;
use crate::base::diagnostic::Problems;
use crate::base::urls::{self, path_and_folders};
use crate::base::walk::{File, Root};
use crate::generators::values::{Loose, items};
use crate::site::entry::{Role, SourceName};
use crate::site::hiding::cascade::glob;

pub struct Mount {
    /// A folder of the site.
    pub source: String,
    /// Where its files stand within the component.
    below: String,
    /// The index of its language.
    pub language: usize,
    /// Its entry in the config, or null.
    keys: Value,
}

pub fn stated(config: &Value) -> &[Value] {
    items(config.at("module.mounts"))
}

pub fn languages_of(mount: &Value) -> Vec<String> {
    let codes = [
        mount.texts_at("lang"),
        mount.texts_at("sites.matrix.languages"),
    ]
    .concat();
    codes.iter().map(|code| code.to_lowercase()).collect()
}

/// Those of `content`, `static`, `data` or `assets`. Of two files at one path, the first wins.
pub fn of(component: &str, languages: &[HugoLanguage]) -> Vec<Mount> {
    let config = &languages[0].config;
    let mount = |source: &str, below: &str, language, keys: &Value| Mount {
        source: urls::resolved("", source).unwrap_or(source.to_owned()),
        below: below.trim_matches('/').to_owned(),
        language,
        keys: keys.clone(),
    };
    let mut mounts = Vec::new();
    for keys in stated(config) {
        let target = keys.text_at("target").unwrap_or_default();
        let target = target.trim_start_matches('/');
        if urls::is_within(target, component) {
            let named = languages_of(keys);
            let language = languages
                .iter()
                .position(|language| named.contains(&language.key));
            let source = keys.text_at("source").unwrap_or_default();
            mounts.push(mount(
                &source,
                &target[component.len()..],
                language.unwrap_or(0),
                keys,
            ));
        }
    }
    if !mounts.is_empty() {
        return mounts;
    }
    let key = format!("{}dir", component.trim_end_matches('s'));
    for (index, language) in languages.iter().enumerate() {
        let mut folders = language.config.texts_at(&key);
        if folders.is_empty() {
            folders.push(component.to_owned());
        }
        for folder in folders.iter().rev() {
            let own = mount(folder, "", index, &Value::Null);
            if !mounts
                .iter()
                .any(|earlier: &Mount| earlier.source == own.source)
            {
                mounts.push(own);
            }
        }
    }
    mounts
}

impl Mount {
    /// With their paths in the component, but for those that it or the config leaves out.
    pub fn files(&self, root: &Root, config: &Value, problems: &Problems) -> Vec<File> {
        let ignored: Vec<Regex> = config
            .texts_at("ignorefiles")
            .iter()
            .filter_map(|pattern| Regex::new(pattern).ok())
            .collect();
        let is_ignored = |path: &str| {
            ignored
                .iter()
                .any(|pattern| pattern.is_match(&format!("/{path}")))
        };
        let (mut excluded, mut included) = (
            self.keys.texts_at("excludefiles"),
            self.keys.texts_at("includefiles"),
        );
        for pattern in self.keys.texts_at("files") {
            match pattern.strip_prefix('!') {
                Some(rest) => excluded.push(rest.to_owned()),
                None => included.push(pattern),
            }
        }
        let compiled = |patterns: &[String]| {
            Vec::from_iter(
                patterns
                    .iter()
                    .filter_map(|pattern| glob(pattern.trim().trim_start_matches('/'))),
            )
        };
        let (takes_all, excluded, included) = (
            included.is_empty(),
            compiled(&excluded),
            compiled(&included),
        );

        let mut files = root.list(&self.source, problems);
        // A bundle's other files go with its page.
        let indexes = files.iter().filter(|file| {
            SourceName::of(&file.name).role == Role::Bundle && is_ignored(&file.name)
        });
        let ignored_bundles: FxHashSet<String> = indexes
            .map(|file| urls::parent(&file.name).to_owned())
            .collect();
        let is_ignored = |path: &str| {
            is_ignored(path)
                || urls::last_segment(path).starts_with('#')
                || ignored_bundles.contains(path)
        };
        files.retain(|file| {
            let fits = |pattern: &globset::GlobMatcher| {
                path_and_folders(&file.relative)
                    .any(|path| pattern.is_match(path) || pattern.is_match(format!("/{path}")))
            };
            !path_and_folders(&file.name).any(is_ignored)
                && !excluded.iter().any(fits)
                && (takes_all || included.iter().any(fits))
        });
        for file in files.iter_mut().filter(|_| !self.below.is_empty()) {
            file.relative = format!("{}/{}", self.below, file.relative);
        }
        files
    }
}
