//! `records`: shows people the records of a tool or of a selection, after a page's text.
//!
//! A component writes them into the page's content, so they appear in every theme, and agents get
//! them as part of the page.

mod arrange;
mod cells;
mod item;
mod keys;
mod roles;
mod select;
mod view;

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::json;
use tera::Context;

use self::keys::Block;
use self::select::{Source, Sources};
use self::view::Viewer;
use super::fields::ListedValue;
use super::in_pages::PageTemplates;
use super::labels::Labels;
use super::page_text::{main_text_of, with_markdown};
use crate::base::diagnostic::{Problems, ReportingMemo, Result};
use crate::base::memo::{Fingerprint, fingerprint};
use crate::config::Config;
use crate::formats::data::Data;
use crate::html::escape;
use crate::markdown::{Ids, anchor};
use crate::media::Media;
use crate::records::inputs::{Catalogue, RecordUrls};
use crate::records::table::Table;
use crate::records::types::Scalar;
use crate::site::page::{Page, Visibility};
use crate::site::page_records::PageRecords;
use crate::tools::collect;

pub type RecordsMemo = ReportingMemo<Arc<Page>>;

pub struct RecordsWriter<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub record_urls: &'a RecordUrls,
    pub media: &'a Media,
    pub templates: &'a PageTemplates<'a>,
    /// Of the templates, and of all that a component may read.
    pub templates_fingerprint: Fingerprint,
    pub memo: &'a RecordsMemo,
    pub problems: &'a Problems,
}

impl RecordsWriter<'_> {
    /// Replaces each page that has `records`.
    pub fn add(&self, pages: &mut [Arc<Page>]) {
        let numbers = Vec::from_iter(
            (0..pages.len()).filter(|number| pages[*number].entry.records().is_some()),
        );
        if numbers.is_empty() {
            return;
        }
        let config = self.config;
        let records = PageRecords { all: pages, config };
        // The tools stage reports these again, but it has no say before it runs.
        let of_tools = Problems::default();
        let definitions = collect::definitions(config, self.data, pages, &of_tools);
        if of_tools.has_errors() {
            return;
        }
        let sources = Sources {
            catalogue: Catalogue::new(config, self.data, &records, self.record_urls),
            pages,
            definitions: &definitions,
        };
        let written: Vec<_> = (numbers.into_par_iter())
            .filter_map(|number| Some((number, self.page(number, &sources)?)))
            .collect();
        for (number, page) in written {
            pages[number] = page;
        }
    }

    fn page(&self, number: usize, sources: &Sources) -> Option<Arc<Page>> {
        let page = &sources.pages[number];
        let mut blocks = keys::read(&page.entry, self.problems)?;
        for block in &mut blocks {
            sources.respell(block);
        }
        let find = |block| sources.find(block, number, self.problems);
        let found = Vec::from_iter(blocks.iter().map(find));
        let found: Vec<Source> = found.into_iter().collect::<Option<_>>()?;
        let key = fingerprint(&(
            self.config.fingerprint,
            self.media.fingerprint,
            self.templates_fingerprint,
            page.fingerprint,
            Vec::from_iter(found.iter().map(|source| source.fingerprint)),
        ));
        self.problems.remembered(self.memo, key, |problems| {
            let mut ids = Ids::default();
            ids.claim("main");
            for heading in &page.content.toc {
                ids.claim(&heading.id);
            }
            let mut html = String::new();
            for (block, source) in blocks.iter().zip(&found) {
                html += &self.block(block, source, sources, page, &mut ids, problems)?;
            }
            let has_data = found.iter().any(|source| !source.is_of_pages());
            Some(Arc::new(self.with_html(page, &html, has_data)))
        })
    }

    fn block(
        &self,
        block: &Block,
        source: &Source,
        sources: &Sources,
        page: &Page,
        ids: &mut Ids,
        problems: &Problems,
    ) -> Option<String> {
        let table = source.table(block, sources, problems)?;
        let labels = Labels::of(&self.config.site_languages[page.entry.language]);
        let viewer = Viewer {
            block,
            table: &table,
            problems,
            config: self.config,
            data: self.data,
            pages: sources.pages,
            media: self.media,
            labels: &labels,
        };
        let view = problems.keep(viewer.view())?;
        let mut html = format!(
            "<section class=\"records {}-records\">\n",
            block.layout.name()
        );
        let mut level = 2;
        if let Some(title) = &block.title {
            html += &heading(level, title, &escape(title), ids);
            level += 1;
        }
        for (title, members) in
            arrange::groups(block, source.is_sorted(block), &table, &view, problems)
        {
            let mut arguments = Context::new();
            arguments.insert(
                "items",
                &Vec::from_iter(members.iter().map(|member| &view.items[*member])),
            );
            arguments.insert("columns", &view.columns);
            arguments.insert("level", &(level + usize::from(title.is_some())));
            if let Some(title) = title {
                let shown = problems.keep(self.group_heading(&title, block, &table, page))?;
                html += &heading(level, &title, &shown, ids);
            }
            let name = format!("records_{}", block.layout.name());
            html += &problems.keep(self.templates.component(&name, &arguments, page))?;
        }
        Some(html + "</section>\n")
    }

    /// As HTML. A day or a month is written as those of the records are.
    fn group_heading(
        &self,
        title: &str,
        block: &Block,
        table: &Table,
        page: &Page,
    ) -> Result<String> {
        let is_of_dates = block
            .group_field()
            .is_some_and(|field| table.column(field).reading.scalar == Some(Scalar::Date));
        let date = cells::day_or_month(title).filter(|_| is_of_dates);
        let value = ListedValue {
            text: title.to_owned(),
            date: date.map(String::from),
            ..ListedValue::default()
        };
        let mut arguments = Context::new();
        arguments.insert("field", &json!({ "values": [value] }));
        self.templates.component("record_field", &arguments, page)
    }

    /// A listing of pages gains no text of its own by showing them.
    fn with_html(&self, page: &Page, html: &str, has_data: bool) -> Page {
        let shown = main_text_of(format!("<main>{html}</main>").as_bytes()).unwrap_or_default();
        let markdown = [&*page.content.text.markdown, &shown.markdown].join("\n\n");
        let headings = [&page.content.toc[..], &shown.headings].concat();
        let mut whole = with_markdown(self.config, page, markdown.trim_start(), &headings);
        if page.visibility == Visibility::Hidden || !has_data {
            whole.visibility = page.visibility;
        }
        whole.fingerprint = fingerprint(&(whole.fingerprint, html));
        let content = Arc::make_mut(&mut whole.content);
        content.html = [&content.html, html].concat().into();
        content.fingerprint = fingerprint(&(content.fingerprint, html));
        whole
    }
}

fn heading(level: usize, title: &str, html: &str, ids: &mut Ids) -> String {
    let id = ids.unique(anchor(title));
    format!("<h{level} id=\"{}\">{html}</h{level}>\n", escape(&id))
}
