//! `pages_from`: makes a source of each record, which then becomes a page like any other.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::json;
use unicode_normalization::char::is_combining_mark;

use super::entry::{Entry, Generator, RECORD_KEY};
use super::selections::DataSelector;
use super::translations;
use crate::base::diagnostic::{Diagnostic, Problems, ReportingMemo, Result};
use crate::base::json::plain;
use crate::base::lint::Lint;
use crate::base::source::Source;
use crate::base::text::{fold, one_line};
use crate::base::urls;
use crate::config::Config;
use crate::config::selection::{FieldType, PagesFromKeys};
use crate::markdown::{Syntax, escapes};
use crate::records::declaration::Declaration;
use crate::records::fields::{filled_values, project};
use crate::records::record::Record;
use crate::records::selection::{Mention, Purpose, Selection};
use crate::records::table::Table;

const SLUG_BYTES: usize = 80;

pub type RecordPageMemo = ReportingMemo<Arc<[Arc<Entry>]>>;

/// The sources of all sections. One with an error has none.
pub fn entries(
    selector: &DataSelector,
    memo: &RecordPageMemo,
    problems: &Problems,
) -> Vec<Arc<Entry>> {
    let config = selector.config;
    let mut all = Vec::new();
    for (name, keys) in &config.pages_from {
        let section = Section::new(config, name, keys);
        if problems.keep(section.check()).is_some() {
            let make = |table: Table, problems: &Problems| section.entries(&table, problems);
            let entries = selector.select(&section.selection(), memo, make, problems);
            all.extend(entries.iter().flat_map(|entries| entries.iter().cloned()));
        }
    }
    all
}

/// Whether the sources can be made whole only once their pages have addresses.
pub fn need_urls(config: &Config) -> bool {
    let mut sections = config.pages_from.iter();
    sections.any(|(name, keys)| (Section::new(config, name, keys).selection()).names_page_url())
}

/// One entry of `pages_from`.
struct Section<'a> {
    config: &'a Config,
    folder: &'a str,
    keys: &'a PagesFromKeys,
    declaration: Declaration,
}

impl<'a> Section<'a> {
    fn new(config: &'a Config, name: &'a str, keys: &'a PagesFromKeys) -> Self {
        Self {
            config,
            folder: name.trim_matches('/'),
            keys,
            declaration: Declaration::in_config(config.document(), "pages_from", name),
        }
    }

    fn check(&self) -> Result<()> {
        let refuse = |problem, hint| Err(self.declaration.error(&[], problem).hint(hint));
        let is_folder = urls::is_clean(self.folder);
        if self.folder.is_empty() || !is_folder {
            let hint = "name the folder of its pages, like `people` or `shop/tools`";
            return refuse("isn't the name of a section", hint);
        }
        if self.keys.title.is_empty() {
            let hint = "name the field that has it, like `title: name`";
            return refuse("has no `title`", hint);
        }
        Ok(())
    }

    fn selection(&self) -> Selection<'_> {
        let keys = self.keys;
        let parts: [(&str, &[String]); 6] = [
            ("title", &keys.title),
            ("slug", &keys.slug),
            ("body", &keys.body),
            ("description", keys.description.as_slice()),
            ("date", keys.date.as_slice()),
            ("tags", &keys.tags),
        ];
        let mut used = Vec::new();
        for (key, fields) in parts {
            used.extend((fields.iter()).map(|field| Mention::under(key, field, Purpose::Publish)));
        }
        Selection {
            declaration: &self.declaration,
            from: &keys.from,
            joins: &keys.join,
            types: &keys.types,
            missing: &keys.missing,
            fields: Some(keys.fields.as_deref().unwrap_or_default()),
            sort: &[],
            used,
            list_key: Some("from"),
        }
    }

    fn entries(&self, table: &Table, problems: &Problems) -> Arc<[Arc<Entry>]> {
        let records = &table.records;

        problems.extend(self.html_in_body(records).as_slice());
        if records.is_empty() {
            let warning = (self.declaration).warning(Lint::EmptyTool, &["where"], "makes no page");
            problems.push(warning.hint("check its data and its `where`"));
        }
        let entries: Vec<Arc<Entry>> = (records.par_iter())
            .filter_map(|record| problems.keep(self.entry(record)).map(Arc::new))
            .collect();
        self.check_slugs(&entries, problems);
        entries.into()
    }

    fn entry(&self, record: &Record) -> Result<Entry> {
        let keys = self.keys;
        let text_of = |fields: &[String]| one_line(&texts(record, fields).join(" "));
        let title = text_of(&keys.title);
        let slug = slug(&text_of(self.slug_fields()));
        for (key, text) in [("title", &title), ("slug", &slug)] {
            if text.is_empty() {
                let error = (self.declaration).error(&[], format!("finds no {key} in this record"));
                let hint = format!(
                    "fill it in, name other fields as `{key}`, or leave the record out with `where`"
                );
                return Err(error.at(record.span.clone()).hint(hint));
            }
        }

        let shown: Vec<&str> = (keys.fields.iter().flatten())
            .map(|entry| entry.name.as_str())
            .collect();
        let mut front = json!({
            "title": title,
            "description": texts(record, keys.description.as_slice()).first(),
            "date": texts(record, keys.date.as_slice()).first(),
            "tags": texts(record, &keys.tags),
            "template": keys.template,
            RECORD_KEY: project(&record.value, &shown),
        });
        if let [only] = &texts(record, &keys.tags)[..] {
            // As in front matter, one text may hold several.
            front["tags"] = only.replace([';', '|'], ",").into();
        }
        let body = self.body(record);
        let source = Source::made_from(&record.span, format!("{front}\n\n{body}\n"));

        // The file's name gives neither a role nor a date, whatever the slug is.
        let relative = format!("{}/record-{slug}.md", self.folder);
        let (language, neutral) = translations::split_folder(&relative, self.config);
        let entry = Entry::parse(neutral, &source, self.config.zone(), Generator::Own)?;
        Ok(Entry {
            language: language.unwrap_or(0),
            relative,
            name: slug,
            record: record.identity,
            ..entry
        })
    }

    /// As Markdown. The text of a field that had HTML is plain, and stays so.
    fn body(&self, record: &Record) -> String {
        let mut blocks = Vec::new();
        for field in &self.keys.body {
            let texts = texts(record, std::slice::from_ref(field));
            if self.selection().declared_type(field) == Some(FieldType::Html) {
                blocks.extend(texts.iter().map(|text| escapes::as_markdown(text)));
            } else {
                blocks.extend(texts);
            }
        }
        escapes::without_html(&blocks.join("\n\n"), Syntax::new(self.config.markdown))
    }

    fn slug_fields(&self) -> &[String] {
        if self.keys.slug.is_empty() {
            &self.keys.title
        } else {
            &self.keys.slug
        }
    }

    fn check_slugs(&self, entries: &[Arc<Entry>], problems: &Problems) {
        let mut by_slug = FxHashMap::default();
        for entry in entries {
            let span = entry.front.span_of("title");
            if let Some(other) = by_slug.insert(&entry.name, span.clone()) {
                let problem = format!("has two records with the slug `{}`", entry.name);
                let hint = format!(
                    "the other is at {other}: add a field that tells them apart, \
                     as in `slug: [{}, id]`",
                    self.slug_fields().join(", ")
                );
                problems.push(self.declaration.error(&[], problem).at(span).hint(hint));
            }
        }
    }

    fn html_in_body(&self, records: &[Record]) -> Option<Diagnostic> {
        let selection = self.selection();
        let fields = self.keys.body.iter();
        let mut undeclared = fields.filter(|field| selection.declared_type(field).is_none());
        undeclared.find_map(|field| {
            let has_html = |record: &&Record| {
                let texts = texts(record, std::slice::from_ref(field));
                texts.iter().any(|text| escapes::has_html(text))
            };
            let record = records.iter().find(has_html)?;
            let problem = format!("shows the HTML tags in `{field}` as text");
            let warning = (self.declaration).warning(Lint::AmbiguousValue, &[], problem);
            let hint = format!(
                "drop them with `types: {{{field}: html}}`, \
                 or keep this with `types: {{{field}: string}}`"
            );
            Some(warning.at(record.span.clone()).hint(hint))
        })
    }
}

/// Each value of these fields that isn't blank.
fn texts(record: &Record, fields: &[String]) -> Vec<String> {
    let values = filled_values(&record.value, fields);
    values.into_iter().map(plain).collect()
}

/// A text's first words, without case or accents, joined by hyphens.
fn slug(text: &str) -> String {
    let folded = fold(text);
    let words = folded.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    let mut slug = String::new();
    for word in words.filter(|word| !word.is_empty()) {
        if slug.is_empty() {
            slug += &word[..word.floor_char_boundary(SLUG_BYTES)];
        } else if slug.len() + word.len() < SLUG_BYTES {
            slug.extend(["-", word]);
        } else {
            break;
        }
    }
    slug
}
