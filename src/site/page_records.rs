//! A site's pages as records, for selections with `from: pages`.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::page::{Page, Visibility};
use crate::base::diagnostic::suggest;
use crate::base::memo::Fingerprint;
use crate::base::urls::{self, BaseUrl};
use crate::formats::{Document, Node};
use crate::records::inputs::Pages;

pub struct PageRecords<'a> {
    /// Newest first. A page's number is its index here.
    pub all: &'a [Arc<Page>],
    pub base: &'a BaseUrl,
}

impl PageRecords<'_> {
    fn field(&self, page: &Page, name: &str) -> Option<Value> {
        let unless_empty = |text: &str| (!text.is_empty()).then(|| text.into());
        match name {
            "id" => unless_empty(page.id()),
            "title" => unless_empty(&page.title),
            "url" => Some(self.base.absolute(&page.path).into()),
            "date" => page.day().map(Value::from),
            "tags" => Some(page.tags.clone().into()),
            "summary" => unless_empty(&page.summary),
            "lang" => unless_empty(&page.lang),
            "section" => unless_empty(&page.section),
            "text" => unless_empty(&page.content.text.markdown),
            _ => page.entry.front.root.get(name).map(Node::published),
        }
    }

    fn unknown_section_hint(&self, section: &str) -> String {
        let written = |section: &str| format!("pages/{section}").trim_end_matches('/').to_owned();
        let known: BTreeSet<String> = self.all.iter().map(|page| written(&page.section)).collect();
        let advice = suggest(&written(section), known.iter().map(String::as_str));
        format!("no published page is in that section; {advice}")
    }
}

impl Pages for PageRecords<'_> {
    fn in_section(&self, section: &str) -> Result<Vec<usize>, String> {
        let is_inside = |number: &usize| urls::is_in_section(&self.all[*number].section, section);
        let mut numbers: Vec<usize> = (0..self.all.len()).filter(is_inside).collect();
        if numbers.is_empty() && !section.is_empty() {
            return Err(self.unknown_section_hint(section));
        }
        numbers.retain(|number| self.all[*number].visibility == Visibility::Listed);
        Ok(numbers)
    }

    fn fields(&self, page: usize, names: &[&str]) -> Map<String, Value> {
        let field = |name: &&str| Some(((*name).to_owned(), self.field(&self.all[page], name)?));
        names.iter().filter_map(field).collect()
    }

    fn front_matter(&self, page: usize) -> &Document {
        &self.all[page].entry.front
    }

    fn fingerprint(&self, page: usize) -> Fingerprint {
        self.all[page].fingerprint
    }
}
