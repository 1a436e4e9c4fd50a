//! What a query tool searches of each record, and where a page's sections lie in that.

use std::sync::Arc;

use serde_json::Value;

use crate::base::json::json_units;
use crate::base::urls;
use crate::markdown::text::TextSection;
use crate::records::fields::{push_text, values_at};
use crate::records::record::Record;
use crate::search::languages::Language;
use crate::search::passages::{HeadingOffsets, Passages};
use crate::search::postings::Searched;
use crate::site::page::Page;

/// `,"section":{"title":"","url":"#"}`
const SECTION_KEY_CHARS: usize = 33;

/// How much the field at a position counts.
pub fn weight(fields: &[String], position: usize) -> f32 {
    let has_text = fields.iter().any(|field| field == "text");
    match fields[position].as_str() {
        _ if position == 0 && fields.len() > 1 => 6.0,
        // A page's summary mostly repeats its text.
        "summary" if has_text => 0.25,
        _ => 1.0,
    }
}

/// The page whose text a searched field stands for, if it stands for one's.
pub fn page_with_text<'a>(
    record: &Record,
    field: &str,
    pages: &'a [Arc<Page>],
) -> Option<&'a Arc<Page>> {
    let number = record.page.filter(|_| field == "text")?;
    Some(&pages[number])
}

/// `language` is the site's.
pub fn texts(
    fields: &[String],
    record: &Record,
    pages: &[Arc<Page>],
    language: Language,
) -> Searched {
    let text_of = |field: &String| {
        if let Some(page) = page_with_text(record, field, pages) {
            return page.content.text.plain.clone();
        }
        let mut text = String::new();
        for value in values_at(&record.value, field) {
            push_text(value, &mut text);
        }
        text.into()
    };
    let own = match record.page {
        Some(number) => Language::of(&pages[number].lang).or(Some(Language::ENGLISH)),
        None => record.value["lang"].as_str().and_then(Language::of),
    };
    Searched {
        language: own.unwrap_or(language),
        fields: fields.iter().map(text_of).collect(),
    }
}

/// A record that is a page, and whose text is searched.
pub struct SearchedPage {
    page: Arc<Page>,
    /// The position of `text` among the searched fields.
    field: usize,
    /// What its largest section adds to a hit. Zero if its hits name none.
    pub section_chars: usize,
}

impl SearchedPage {
    /// `room` is what a hit may take beyond the item and a short excerpt.
    pub fn of(
        fields: &[String],
        record: &Record,
        pages: &[Arc<Page>],
        room: usize,
    ) -> Option<Self> {
        let field = fields.iter().position(|field| field == "text")?;
        let page = pages[record.page?].clone();
        let url_units = record.value["url"].as_str().map(json_units);
        let size = |TextSection { units, .. }: &TextSection| {
            Some(SECTION_KEY_CHARS + units.title + url_units? + units.fragment)
        };
        let largest = page.content.text.sections.iter().filter_map(size).max();
        Some(Self {
            section_chars: largest.filter(|size| *size <= room).unwrap_or(0),
            page,
            field,
        })
    }

    fn sections(&self) -> &[TextSection] {
        match self.section_chars {
            0 => &[],
            _ => &self.page.content.text.sections,
        }
    }

    pub fn headings(&self) -> HeadingOffsets {
        HeadingOffsets {
            field: self.field,
            offsets: self
                .sections()
                .iter()
                .map(|section| section.in_plain)
                .collect(),
        }
    }

    /// A `HitSection` for each.
    pub fn sections_json(&self, passages: &Passages) -> Value {
        let entry = |(section, paragraphs): (&TextSection, &std::ops::Range<usize>)| {
            let title = self.page.content.text.title_of(section);
            let fragment = urls::encode(&section.heading.id);
            serde_json::json!([paragraphs.start, paragraphs.end, title, fragment])
        };
        self.sections()
            .iter()
            .zip(&passages.sections)
            .map(entry)
            .collect()
    }
}
