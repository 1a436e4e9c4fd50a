//! Hugo's config, as toolpress's settings.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::base::diagnostic::{Problems, Result};
use crate::base::languages::own_name;
use crate::base::urls;
use crate::base::walk::Root;
use crate::formats::{Document, Node};
use crate::generators::old_site::{self, OldSite};
use crate::generators::values::{self, Loose, items, merge, with_lower_keys};
use crate::site::hiding::keys::value_of;

pub struct HugoConfig {
    /// Each with the keys that its content stands under. A later one wins.
    files: Vec<(Vec<String>, Document)>,
    /// All its files as one, with keys in lower case.
    pub values: Value,
}

impl HugoConfig {
    pub fn read(folder: &Path) -> Result<Self> {
        let extensions = ["toml", "yaml", "yml", "json"];
        let tops = ["hugo", "config"]
            .into_iter()
            .flat_map(|stem| extensions.map(|extension| format!("{stem}.{extension}")));
        let mut names: Vec<String> = tops
            .filter(|name| folder.join(name).is_file())
            .take(1)
            .collect();
        let root = Root {
            path: folder.to_owned(),
            follow_outside: true,
        };
        for environment in ["config/_default", "config/production"] {
            names.extend(
                root.list(environment, &Problems::default())
                    .into_iter()
                    .map(|file| file.name),
            );
        }
        let mut config = Self {
            files: Vec::new(),
            values: json!({}),
        };
        for document in names
            .iter()
            .filter_map(|name| values::document(folder, name))
        {
            let document = document?;
            let keys = keys_above(&document);
            let content = with_lower_keys(document.root.to_json());
            merge(
                &mut config.values,
                keys.iter()
                    .rfold(content, |inner, key| json!({ key: inner })),
            );
            config.files.push((keys, document));
        }
        Ok(config)
    }

    /// What each file has under these keys. The first wins.
    pub fn nodes_at(&self, keys: &[&str]) -> Vec<(&Node, &Document)> {
        let mut found = Vec::new();
        for (above, document) in self.files.iter().rev() {
            if let Some((start, rest)) = keys.split_at_checked(above.len())
                && start == above
                && let Some(node) = rest.iter().try_fold(&document.root, |node, key| {
                    value_of(node, &key.replace(['-', '_'], ""))
                })
            {
                found.push((node, document));
            }
        }
        found
    }

    /// The default one comes first.
    pub fn languages(&self) -> Vec<HugoLanguage> {
        languages(&self.values)
    }
}

/// A file like `menus.fr.toml` holds one key of one language.
fn keys_above(document: &Document) -> Vec<String> {
    let stem = urls::split_extension(urls::last_segment(&document.source.name))
        .0
        .to_lowercase();
    let (key, language) = urls::split_extension(&stem);
    let mut keys = if language.is_empty() {
        Vec::new()
    } else {
        vec!["languages", language]
    };
    let names_itself =
        document.root.entries().len() == 1 && value_of(&document.root, key).is_some();
    if !matches!(key, "hugo" | "config") && !names_itself && !keys.contains(&key) {
        keys.push(key);
    }
    keys.into_iter().map(String::from).collect()
}

pub struct HugoLanguage {
    /// As Hugo's file names and paths have it.
    pub key: String,
    /// As the new site has it.
    pub code: String,
    /// The site path of its home page.
    pub prefix: String,
    pub is_disabled: bool,
    /// The whole config, with this language's keys over it.
    pub config: Value,
}

fn languages(config: &Value) -> Vec<HugoLanguage> {
    let mut keys: Vec<String> = config
        .entries_at("languages")
        .map(|(key, _)| key.clone())
        .collect();
    keys.sort_by_key(|key| {
        config["languages"][key]["weight"]
            .as_i64()
            .unwrap_or(i64::MAX)
    });
    let usual = keys
        .first()
        .filter(|_| !keys.iter().any(|key| key == "en"))
        .map_or("en", String::as_str);
    let default = config
        .text_at("defaultcontentlanguage")
        .unwrap_or(usual.to_owned())
        .to_lowercase();
    keys.retain(|key| *key != default);
    let is_alone = keys.is_empty();
    let language = |key: String| {
        let own = &config["languages"][&key];
        let mut merged = config.clone();
        for menus in ["menu", "menus"]
            .iter()
            .filter(|_| !own["menu"].is_null() || !own["menus"].is_null())
        {
            merged[menus] = Value::Null;
        }
        merge(&mut merged, own.clone());
        let stated = if is_alone { &merged } else { own }.first_text(&["locale", "languagecode"]);
        let has_prefix = key != default || config.is_on("defaultcontentlanguageinsubdir");
        HugoLanguage {
            code: stated
                .filter(|_| is_alone || own_name(&key).is_none())
                .unwrap_or(key.clone()),
            prefix: if has_prefix {
                format!("{key}/")
            } else {
                String::new()
            },
            is_disabled: own.is_on("disabled")
                || config.texts_at("disablelanguages").contains(&key),
            config: merged,
            key,
        }
    };
    [default.clone()]
        .into_iter()
        .chain(keys)
        .map(language)
        .collect()
}

/// Whether a list has a name, in any case.
fn lists(list: &Value, name: &str) -> bool {
    let names = list.texts_at("");
    names.iter().any(|listed| listed.eq_ignore_ascii_case(name))
}

pub fn is_disabled(config: &Value, kind: &str) -> bool {
    lists(&config["disablekinds"], kind)
}

/// Whether `outputs` are stated, and lack a format.
pub fn lacks_format(outputs: &Value, format: &str) -> bool {
    outputs.is_array() && !lists(outputs, format)
}

pub fn taxonomies(languages: &[HugoLanguage]) -> Vec<String> {
    let mut names = IndexSet::new();
    for language in languages {
        match &language.config["taxonomies"] {
            Value::Null => names.extend(["tags", "categories"].map(String::from)),
            own => names.extend(
                own.entries_at("")
                    .filter_map(|(_, plural)| plural.text_at("")),
            ),
        }
    }
    names.into_iter().collect()
}

pub fn read_settings(site: &mut OldSite, languages: &[HugoLanguage]) {
    let config = &languages[0].config;
    let description = |config: &Value| {
        config.first_text(&["params.description", "description", "params.subtitle"])
    };
    let has_feed =
        |kind: &str| !is_disabled(config, "rss") && !lacks_format(&config["outputs"][kind], "rss");
    let subjects = [("home", "site"), ("section", "sections"), ("term", "terms")];
    let subjects = subjects
        .into_iter()
        .filter(|(kind, _)| has_feed(kind))
        .map(|(_, subject)| subject);
    let pages = config.first_text(&["pagination.path", "paginatepath"]);
    site.settings = json!({
        "title": config.text_at("title"),
        "description": description(config),
        "author": config.first_text(&["params.author", "params.author.name", "author.name"]),
        "language": languages[0].code,
        "schedule": !config.is_on("buildfuture"),
        "markdown": {
            "shortcodes": "hugo",
            "autolink": *config.at("markup.goldmark.extensions.linkify") != false,
            "emoji": config.is_on("enableemoji"),
        },
        "taxonomies": if is_disabled(config, "term") { Vec::new() } else { taxonomies(languages) },
        "feeds": { "names": feed_names(config), "for": Vec::from_iter(subjects) },
        "paginate": config.at("pagination.pagersize").as_u64().or(config["paginate"].as_u64()),
        "pagination": {
            "path": pages.map(|folder| format!("{folder}/:number/")),
            "redirect_first": !config.is_on("pagination.disablealiases"),
        },
    });
    site.set_base_url(config.text_at("baseurl"));
    let is_multilingual = languages.len() > 1 || !languages[0].prefix.is_empty();
    for language in languages
        .iter()
        .filter(|language| is_multilingual && !language.is_disabled)
    {
        let own = &language.config;
        let is_default = language.key == languages[0].key;
        let unless_usual = |text: Option<String>, usual: &Value| text.filter(|text| usual != text);
        let is_usual_prefix = if is_default {
            language.prefix.is_empty()
        } else {
            language.key == language.code
        };
        site.settings["languages"][&language.code] = json!({
            "name": own.first_text(&["label", "languagename"]),
            "title": unless_usual(own.text_at("title"), &site.settings["title"]),
            "description": unless_usual(description(own), &site.settings["description"]),
            "prefix": (!is_usual_prefix).then_some(&language.key),
        });
        if own["baseurl"] != config["baseurl"] {
            site.chore(
                "These languages had hosts of their own, and are folders now",
                &language.key,
            );
        }
    }
    if is_multilingual && languages[0].prefix.is_empty() {
        site.settings["redirects"][format!("/{}/", languages[0].key)] = "/".into();
    }
}

/// RSS's, and those of the home page's own formats that are feeds.
fn feed_names(config: &Value) -> Vec<String> {
    let rss = config
        .text_at("outputformats.rss.basename")
        .unwrap_or("index".into());
    let mut names = vec![format!("{rss}.xml")];
    for (name, format) in config
        .entries_at("outputformats")
        .filter(|(name, _)| *name != "rss")
    {
        let media_type = format.text_at("mediatype").unwrap_or_default();
        let is_used = lists(config.at("outputs.home"), name);
        if is_used && (media_type.contains("atom") || media_type.contains("rss")) {
            let suffix = config["mediatypes"][&media_type]
                .texts_at("suffixes")
                .into_iter()
                .next();
            names.push(format!(
                "{}.{}",
                format.text_at("basename").unwrap_or("index".into()),
                suffix.unwrap_or("xml".into())
            ));
        }
    }
    names.dedup();
    names
}

/// The main menu, on one level. `of_pages` are the entries that front matter adds.
pub fn menu(config: &Value, of_pages: Vec<Value>) -> Option<Value> {
    let stated = ["menu.main", "menus.main"]
        .into_iter()
        .flat_map(|keys| items(config.at(keys)));
    let mut entries: Vec<Value> = stated
        .cloned()
        .chain(of_pages)
        .filter(Value::is_object)
        .collect();
    for entry in entries.iter_mut().filter(|entry| entry["url"] == "") {
        entry["url"] = "/".into();
    }
    entries.sort_by_key(|entry| {
        entry["weight"]
            .as_i64()
            .filter(|weight| *weight != 0)
            .unwrap_or(i64::MAX)
    });
    old_site::menu(&entries, &["url", "pageref"])
}
