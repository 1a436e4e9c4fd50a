//! Lays out a tool's answer files, as `crate::runtime::spec` describes them.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::base::json::{plain, units};
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::text::{caseless, shortened};
use crate::config::Config;
use crate::output::Body;
use crate::runtime::names::file_name;
use crate::runtime::spec::{self, ENVELOPE_CHARS, Keys, List, Spec};

const KEYS_PER_FILE: usize = 1000;

/// A lookup's key, with an optional label such as `("title", ...)`.
pub type LabelledKey<'a> = (Value, Option<(&'a str, &'a str)>);

/// Items as JSON text, with the room that each takes in a list.
pub struct Items {
    pub json: Vec<String>,
    pub sizes: Vec<usize>,
}

impl Items {
    pub fn new<'a>(values: impl Iterator<Item = &'a Value>) -> Arc<Self> {
        let json: Vec<String> = values
            .map(|value| serde_json::to_string(value).unwrap_or_default())
            .collect();
        Arc::new(Self {
            sizes: json.iter().map(|item| units(item) + 1).collect(),
            json,
        })
    }
}

pub struct Layout {
    pub root: String,
    /// The URL of `agent/`.
    agent_url: String,
    pub budget: usize,
    /// By path below `agent/`.
    pub files: Vec<(String, Body)>,
    pub shared_work: Vec<Arc<dyn Fn() + Send + Sync>>,
}

/// The first twelve hex digits of a fingerprint, for the names of index files.
pub fn stamp(content: Fingerprint) -> String {
    format!("{:012x}", content >> 80)
}

impl Layout {
    pub fn new(root: String, config: &Config) -> Self {
        Self {
            root,
            agent_url: config.base.absolute("agent/"),
            budget: config.max_answer_chars,
            files: Vec::new(),
            shared_work: Vec::new(),
        }
    }

    pub fn add(&mut self, path: String, body: Body) {
        self.files.push((path, body));
    }

    pub fn add_spec(&mut self, spec: Spec) {
        let spec = Spec {
            format: spec.oldest_format(),
            ..spec
        };
        self.add(spec::spec_file(&self.root), Body::json(&spec));
    }

    pub fn href(&self, path: &str) -> String {
        [&self.agent_url, path].concat()
    }

    /// What the items of one page may take.
    pub fn room(&self) -> usize {
        let longest_href = self.href(&spec::page_file(&self.root, u32::MAX.into()));
        self.budget
            .saturating_sub(ENVELOPE_CHARS + longest_href.len())
    }

    /// Writes every page of a list. An empty list has one.
    pub fn add_pages(&mut self, items: &Arc<Items>, page_size: usize) -> List {
        let total = items.json.len();
        let room = self.room();
        let mut start = 0;
        let mut page = 0;
        while page == 0 || start < total {
            let end = spec::page_end(&items.sizes, start, page_size, room);
            page += 1;
            let next_href = (end < total)
                .then(|| Value::from(self.href(&spec::page_file(&self.root, page + 1))));
            let items = items.clone();
            let body = Body::lazy(move || {
                let shown = items.json[start..end].join(",");
                let more = match &next_href {
                    Some(href) => format!(r#","next_page":{},"next_href":{href}"#, page + 1),
                    None => String::new(),
                };
                let answer = format!(
                    r#"{{"items":[{shown}],"total":{total},"page":{page}{more},"arguments":{{}}}}"#
                );
                answer.into()
            });
            self.add(spec::page_file(&self.root, page), body);
            start = end;
        }
        List {
            pages: page,
            total: total as u32,
            index: None,
        }
    }

    /// Writes a lookup's list of keys, and the files that explain a miss.
    pub fn add_keys(&mut self, name: &str, keys: &[LabelledKey], page_size: usize) -> Keys {
        let texts: Vec<String> = keys.iter().map(|(key, _)| plain(key)).collect();
        let entry = |((key, label), text): (&LabelledKey, &String)| {
            let mut entry = json!({ name: key });
            if let Some((field, label)) = label {
                entry[field] = shortened(label, 120).into();
            }
            entry["href"] = self
                .href(&spec::part_file(&spec::key_root(&self.root, text), 1))
                .into();
            entry
        };
        let entries: Vec<Value> = keys.iter().zip(&texts).map(entry).collect();
        self.add_pages(&Items::new(entries.iter()), page_size);
        self.add_key_files(name, &texts)
    }

    /// Writes the keys in sorted blocks, one to a file.
    fn add_key_files(&mut self, name: &str, keys: &[String]) -> Keys {
        let mut sorted: Vec<(String, &String)> = keys
            .iter()
            .map(|key| (file_name(&caseless(key)), key))
            .collect();
        sorted.sort_unstable();
        let stamp = stamp(fingerprint(&sorted));
        // Where each file after the first starts.
        let mut blocks = Vec::new();
        let mut files = Vec::new();
        let mut current = Vec::new();
        // Keys that differ only in case stay in one file.
        for alike in sorted.chunk_by(|(a, _), (b, _)| a == b) {
            if current.len() >= KEYS_PER_FILE {
                let (sort_name, _) = &alike[0];
                blocks.push(sort_name.clone());
                files.push(current);
                current = Vec::new();
            }
            current.extend(alike.iter().map(|(_, key)| *key));
        }
        files.push(current);
        for (number, keys) in files.iter().enumerate() {
            let path = spec::index_file(&self.root, &stamp, format_args!("keys-{number}"));
            self.add(path, Body::json(keys));
        }
        Keys {
            name: name.to_owned(),
            stamp,
            blocks,
            nested: false,
            base_url: None,
        }
    }
}
