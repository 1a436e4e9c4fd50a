//! Lays out a tool's answer files, as `crate::runtime::spec` describes them.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::base::json::units;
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
        self.add(
            spec::spec_file(&self.root),
            Body::json(&Spec {
                format: spec::FORMAT,
                ..spec
            }),
        );
    }

    pub fn href(&self, path: &str) -> String {
        [&self.agent_url, path].concat()
    }

    /// What the items of one page may take.
    pub fn room(&self) -> usize {
        self.budget.saturating_sub(
            ENVELOPE_CHARS
                + self
                    .href(&spec::page_file(&self.root, u32::MAX.into()))
                    .len(),
        )
    }

    /// Writes every page of a list. An empty list has one.
    pub fn add_pages(&mut self, items: &Arc<Items>, page_size: usize) -> List {
        let (total, room) = (items.json.len(), self.room());
        let (mut start, mut page) = (0, 0);
        while page == 0 || start < total {
            let end = spec::page_end(&items.sizes, start, page_size, room);
            page += 1;
            let next = (end < total)
                .then(|| Value::from(self.href(&spec::page_file(&self.root, page + 1))));
            let items = items.clone();
            let body = Body::lazy(move || {
                let more = next
                    .as_ref()
                    .map(|href| format!(",\"next_page\":{},\"next_href\":{href}", page + 1))
                    .unwrap_or_default();
                format!(
                    "{{\"items\":[{}],\"total\":{total},\"page\":{page}{more},\"arguments\":{{}}}}",
                    items.json[start..end].join(",")
                )
                .into()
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
        let texts: Vec<String> = keys
            .iter()
            .map(|(key, _)| crate::base::json::plain(key))
            .collect();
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

        let mut sorted: Vec<(String, &String)> = texts
            .iter()
            .map(|key| (file_name(&caseless(key)), key))
            .collect();
        sorted.sort_unstable();
        let stamp = stamp(fingerprint(&sorted));
        // Keys that differ only in case stay in one file.
        let (mut blocks, mut files) = (Vec::new(), vec![Vec::new()]);
        for alike in sorted.chunk_by(|a, b| a.0 == b.0) {
            if files[blocks.len()].len() >= KEYS_PER_FILE {
                blocks.push(alike[0].0.clone());
                files.push(Vec::new());
            }
            files[blocks.len()].extend(alike.iter().map(|(_, key)| *key));
        }
        for (number, keys) in files.iter().enumerate() {
            self.add(
                spec::index_file(&self.root, &stamp, format_args!("keys-{number}")),
                Body::json(keys),
            );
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
