//! Lays out a tool's answer files, as `crate::runtime::spec` describes them.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::base::json::{plain, units};
use crate::base::limits;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::text::{caseless, shortened};
use crate::config::Config;
use crate::output::{Body, SharedWork};
use crate::runtime::names::file_name;
use crate::runtime::paging::{self, Paging};
use crate::runtime::spec::{self, Keys, List, Spec};
use crate::search::languages::Language;

const KEYS_PER_FILE: usize = 1000;

/// A lookup's key, with an optional label such as `("title", ...)`.
pub type LabelledKey<'a> = (Value, Option<(&'a str, &'a str)>);

/// Items as JSON text, with the room that each takes in a list.
pub struct Items {
    pub json: Vec<String>,
    pub sizes: Vec<usize>,
}

impl Items {
    pub fn new(values: impl ParallelIterator<Item: Serialize>) -> Arc<Self> {
        let json: Vec<String> = values
            .map(|value| serde_json::to_string(&value).unwrap_or_default())
            .collect();
        Arc::new(Self {
            sizes: json.iter().map(|item| units(item) + 1).collect(),
            json,
        })
    }
}

/// An answer that is a list, to be written as files.
pub struct PagedAnswer<'a> {
    /// `items` or `counts`.
    pub key: &'static str,
    pub entries: &'a Arc<Items>,
    /// The numbers of the entries that it has, in order.
    pub chosen: &'a [u32],
    /// The JSON members that follow the list.
    pub totals: String,
    pub arguments: Value,
    pub paging: Paging,
}

impl<'a> PagedAnswer<'a> {
    /// The answer to no arguments. `all` has the number of each item.
    fn whole(items: &'a Arc<Items>, all: &'a [u32], paging: Paging) -> Self {
        Self {
            key: "items",
            entries: items,
            chosen: all,
            totals: format!(r#""total":{}"#, all.len()),
            arguments: json!({}),
            paging,
        }
    }
}

pub struct Layout {
    pub root: String,
    /// The URL of `agent/`.
    agent_url: String,
    pub budget: usize,
    /// Of the records that name none. English stands in for one that Snowball lacks.
    pub language: Language,
    pub synonyms: Vec<Vec<String>>,
    /// By path below `agent/`.
    pub files: Vec<(String, Body)>,
    pub shared_work: Vec<SharedWork>,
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
            language: Language::of(&config.language).unwrap_or(Language::ENGLISH),
            synonyms: config.synonyms.clone(),
            files: Vec::new(),
            shared_work: Vec::new(),
        }
    }

    pub fn add(&mut self, path: String, body: Body) {
        self.files.push((path, body));
    }

    pub fn add_spec(&mut self, mut spec: Spec) {
        spec.format = spec::FORMAT;
        self.add(spec::spec_file(&self.root), Body::json(&spec));
    }

    pub fn href(&self, path: &str) -> String {
        [&self.agent_url, path].concat()
    }

    /// What the link to the next page may take, in an answer whose first page is at `root`.
    pub fn next_href_room(&self, root: &str) -> usize {
        self.href(&spec::page_file(root, u32::MAX.into())).len()
    }

    /// What the items of one page of the whole list may take.
    pub fn room(&self) -> usize {
        paging::room(self.budget, self.next_href_room(&self.root), &json!({}))
    }

    /// Writes every page of the whole list.
    pub fn add_pages(&mut self, items: &Arc<Items>, page_size: usize) -> List {
        let total = items.json.len() as u32;
        let all = Vec::from_iter(0..total);
        let answer = PagedAnswer::whole(items, &all, Paging::new(page_size, self.room()));
        List {
            pages: self.add_answer(&self.root.clone(), &answer),
            total,
            index: None,
        }
    }

    /// Writes `all.json`, and the files that it goes on in.
    pub fn add_all(&mut self, records: &Arc<Items>) {
        let root = spec::all_root(&self.root);
        let total = records.json.len() as u32;
        let room = paging::room(limits::ALL_BYTES, self.next_href_room(&root), &json!({}));
        let all = Vec::from_iter(0..total);
        let answer = PagedAnswer::whole(records, &all, Paging::new(usize::MAX, room));
        let bytes = Vec::from_iter(records.json.iter().map(|record| record.len() + 1));
        self.add_sized_answer(&root, &answer, &bytes);
    }

    /// Writes every page of an answer, and gives their number. An empty answer has one.
    pub fn add_answer(&mut self, root: &str, answer: &PagedAnswer) -> u64 {
        let size_of = |number: &u32| answer.entries.sizes[*number as usize];
        self.add_sized_answer(
            root,
            answer,
            &Vec::from_iter(answer.chosen.iter().map(size_of)),
        )
    }

    fn add_sized_answer(&mut self, root: &str, answer: &PagedAnswer, sizes: &[usize]) -> u64 {
        let PagedAnswer {
            key,
            totals,
            arguments,
            ..
        } = answer;
        let mut ranges = Vec::from_iter(answer.paging.pages(sizes));
        if ranges.is_empty() {
            ranges.push(0..0);
        }
        let count = ranges.len() as u64;
        for (page, range) in (1..).zip(ranges) {
            let mut more = String::new();
            if page < count {
                let href = Value::from(self.href(&spec::page_file(root, page + 1)));
                more = format!(r#","next_page":{},"next_href":{href}"#, page + 1);
            }
            let end = format!(r#"{totals},"page":{page}{more},"arguments":{arguments}"#);
            let (key, entries) = (*key, answer.entries.clone());
            let chosen = answer.chosen[range].to_vec();
            let body = Body::lazy(move || {
                let shown = chosen.iter().map(|number| &*entries.json[*number as usize]);
                let shown = Vec::from_iter(shown).join(",");
                format!(r#"{{"{key}":[{shown}],{end}}}"#).into()
            });
            self.add(spec::page_file(root, page), body);
        }
        count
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
        let entries = Items::new(keys.par_iter().zip(&texts).map(entry));
        self.add_pages(&entries, page_size);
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
