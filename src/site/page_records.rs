//! A site's pages as records, for selections with `from: pages`.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::page::{Page, Visibility};
use super::translations::SectionScope;
use crate::base::diagnostic::suggest;
use crate::base::memo::Fingerprint;
use crate::base::source::Source;
use crate::config::Config;
use crate::formats::Node;
use crate::records::inputs::Pages;

pub struct PageRecords<'a> {
    /// Newest first. A page's number is its index here.
    pub all: &'a [Arc<Page>],
    pub config: &'a Config,
}

impl PageRecords<'_> {
    fn unknown_section_hint(&self, section: &str) -> String {
        let written = |section: &str| format!("pages/{section}").trim_end_matches('/').to_owned();
        let known: BTreeSet<String> = self.all.iter().map(|page| written(&page.section)).collect();
        let advice = suggest(&written(section), known.iter().map(String::as_str));
        format!("no published page is in that section; {advice}")
    }
}

impl Pages for PageRecords<'_> {
    fn in_section(&self, section: &str) -> Result<Vec<usize>, String> {
        let scope = SectionScope::new(section, self.config);
        let is_inside = |number: &usize| {
            let page = &self.all[*number];
            scope.covers(&page.section, page.entry.language)
        };
        let mut numbers: Vec<usize> = (0..self.all.len()).filter(is_inside).collect();
        if numbers.is_empty() && !section.is_empty() {
            return Err(self.unknown_section_hint(section));
        }
        numbers.retain(|number| self.all[*number].visibility == Visibility::Listed);
        Ok(numbers)
    }

    fn own_field(&self, page: usize, name: &str) -> Option<Value> {
        let page = &self.all[page];
        let text: &str = match name {
            "url" => return Some(self.config.base.absolute(&page.path).into()),
            "date" => return page.day().map(Value::from),
            "tags" => return Some(page.tags.clone().into()),
            "id" => page.id(),
            "title" => &page.title,
            "summary" => &page.summary,
            "lang" => &page.lang,
            "section" => page.listing_section(),
            "text" => &page.content.text.markdown,
            _ => return None,
        };
        (!text.is_empty()).then(|| text.into())
    }

    fn params(&self, page: usize) -> (&Node, &Arc<Source>) {
        let entry = &self.all[page].entry;
        (entry.params(), &entry.front.source)
    }

    fn fingerprint(&self, page: usize, with_text: bool) -> Fingerprint {
        let page = &self.all[page];
        if with_text {
            page.fingerprint
        } else {
            page.fields_fingerprint
        }
    }
}
