//! What Hugo's pages inherit. A cascade stays within the language that states it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::config::{HugoConfig, HugoLanguage};
use crate::base::diagnostic::Problems;
use crate::base::urls;
use crate::config::Config;
use crate::generators::old_site::{OldPage, OldSite};
use crate::generators::values::{Loose, items};
use crate::site::entry::SourceName;
use crate::site::hiding::cascade::{self, Inherited};
use crate::site::hiding::statements::StatementReader;

/// Those of the config, for the paths that `files::content` gives.
pub fn inherited(hugo: &HugoConfig, config: &Config, problems: &Problems) -> Vec<Inherited> {
    let read = |keys: &[&str]| {
        let nodes = hugo.nodes_at(keys).into_iter();
        Vec::from_iter(nodes.flat_map(|(node, document)| {
            let source = &document.source;
            cascade::read(
                node,
                "",
                &StatementReader {
                    source,
                    config,
                    problems,
                },
            )
        }))
    };
    let languages = hugo.languages();
    let codes: Vec<String> = languages
        .iter()
        .map(|language| language.code.clone())
        .collect();
    let mut found = Vec::new();
    for (index, language) in languages.iter().enumerate() {
        for mut rule in read(&["languages", &language.key, "cascade"]) {
            let (codes, is_target) = (codes.clone(), rule.applies_to);
            rule.applies_to = Box::new(move |relative| {
                let names = [
                    SourceName::of(relative).language,
                    relative.split('/').next(),
                ];
                let mut named = names
                    .into_iter()
                    .flatten()
                    .filter_map(|name| codes.iter().position(|code| code == name));
                named.next().unwrap_or(0) == index && is_target(relative)
            });
            found.push(rule);
        }
    }
    found.extend(read(&["cascade"]));
    found
}

/// The rules of a cascade, each for this language unless it names others.
pub fn in_language(cascade: &Value, language: &HugoLanguage) -> Vec<Value> {
    let mut rules = items(cascade).to_vec();
    for rule in rules.iter_mut().filter(|rule| rule.is_object()) {
        let key = if rule["_target"].is_object() {
            "_target"
        } else {
            "target"
        };
        if !rule[key].is_object() {
            rule[key] = json!({});
        }
        if rule[key]["lang"].is_null() && rule[key]["sites"].is_null() {
            rule[key]["lang"] = language.code.as_str().into();
        }
    }
    rules
}

/// The config's `cascade` may hold pages back. The top `_index.md` passes it on now.
pub fn pass_on(site: &mut OldSite, whole: &Value, languages: &[HugoLanguage]) {
    let of_language = |language: &HugoLanguage| {
        in_language(whole["languages"][&language.key].at("cascade"), language)
    };
    let mut rules: Vec<Value> = languages
        .iter()
        .filter(|language| !language.is_disabled)
        .flat_map(of_language)
        .collect();
    rules.extend(items(&whole["cascade"]).iter().cloned());
    if rules.is_empty() {
        return;
    }
    let top_of = |page: &OldPage| {
        let first = page.relative.split('/').next().unwrap_or_default();
        site.settings["languages"]
            .get(first)
            .map_or(String::new(), |_| format!("{first}/"))
    };
    let tops: BTreeSet<String> = site.pages.iter().map(top_of).collect();
    for top in tops {
        let relative = format!("{top}_index.md");
        if !site.pages.iter().any(|page| page.relative == relative) {
            site.pages.push(OldPage::blank(relative));
        }
        let is_home = |page: &&mut OldPage| {
            page.is_section() && urls::parent(&page.relative) == top.trim_end_matches('/')
        };
        for page in site.pages.iter_mut().filter(is_home) {
            let own = page
                .changes
                .get("cascade")
                .unwrap_or(&page.front["cascade"]);
            page.set("cascade", [items(own), &rules].concat());
        }
    }
}
