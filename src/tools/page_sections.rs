//! Says where a page's sections lie in its parts, for `get_page` with a `#fragment`.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use super::layout::{self, Layout};
use super::page_parts::{self, Part};
use crate::base::json::{json_units, to_json};
use crate::base::memo::fingerprint;
use crate::base::urls;
use crate::markdown::text::{Text, TextSection};
use crate::output::Body;
use crate::runtime::spec::{PartLines, SectionFiles, index_file};
use crate::site::page::Page;

/// Part of every stamp. Change it when the same pages break into other parts.
const LAYOUT_VERSION: u32 = 1;
const SECTIONS_PER_FILE: usize = 500;
/// `{"title":"","id":"","part":99999},`
const ENTRY_CHARS: usize = 34;
/// `,"sections":[]`
const LISTING_CHARS: usize = 14;

pub struct SplitPage {
    pub page: Arc<Page>,
    /// What the text of one answer may take.
    room: usize,
    pub parts: Vec<Part>,
    /// The numbers of the sections that its first part lists.
    pub listed: Vec<usize>,
}

/// The sections that fit in `room`, and what they take. The lowest levels are the first to go.
fn sections_within(text: &Text, room: usize) -> (Vec<usize>, usize) {
    let mut numbers = Vec::from_iter(0..text.sections.len());
    numbers.sort_by_key(|number| text.sections[*number].heading.level);
    let mut used = LISTING_CHARS;
    let fits = |number: &usize| {
        let units = &text.sections[*number].units;
        let texts = units.title + units.id;
        let fits = used + ENTRY_CHARS + texts <= room;
        used += if fits { ENTRY_CHARS + texts } else { 0 };
        fits
    };
    let mut listed: Vec<usize> = numbers.into_iter().take_while(fits).collect();
    listed.sort_unstable();
    (listed, used)
}

fn line_count(text: &str) -> usize {
    let is_unended = !text.is_empty() && !text.ends_with('\n');
    memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(is_unended)
}

impl SplitPage {
    pub fn new(page: Arc<Page>, room: usize) -> Self {
        let text = &page.content.text;
        let is_long = text.blocks.iter().map(|block| block.units).sum::<usize>() > room;
        // The list may take a quarter of the first part.
        let (listed, taken) = sections_within(text, if is_long { room / 4 } else { 0 });
        let part_room = if listed.is_empty() {
            room
        } else {
            room - taken
        };
        Self {
            parts: page_parts::split(text, part_room),
            page,
            room,
            listed,
        }
    }

    /// The index of the part that has an offset of the Markdown.
    fn part_at(&self, offset: usize) -> usize {
        let later = self
            .parts
            .partition_point(|part| part.range.start <= offset);
        later.saturating_sub(1)
    }

    /// The answer's `sections`.
    pub fn listing(&self) -> Value {
        let text = &self.page.content.text;
        let entry = |number: &usize| {
            let section = &text.sections[*number];
            let part = self.part_at(section.in_markdown) + 1;
            json!({ "title": text.title_of(section), "id": section.heading.id, "part": part })
        };
        self.listed.iter().map(entry).collect()
    }

    /// The lines of each part that a stretch of whole blocks has.
    fn lines_of(&self, stretch: &Range<usize>) -> Vec<PartLines> {
        let markdown = &self.page.content.text.markdown;
        let lines = |index: usize| {
            let part = &self.parts[index];
            let lines_before = |offset: usize| {
                let before = markdown.get(part.range.start..offset).unwrap_or_default();
                memchr::memchr_iter(b'\n', before.as_bytes()).count()
            };
            let end = if stretch.end < part.range.end {
                lines_before(stretch.end)
            } else {
                line_count(&part.text(markdown))
            };
            (index as u64 + 1, lines_before(stretch.start), end)
        };
        let last = self.part_at(stretch.end.saturating_sub(1).max(stretch.start));
        (self.part_at(stretch.start)..=last).map(lines).collect()
    }

    /// A `PageSection` for each. One that fits an answer is one part, wherever the page's break.
    fn sections(&self) -> Vec<(String, Vec<Vec<PartLines>>)> {
        let text = &self.page.content.text;
        let entry = |(number, section): (usize, &TextSection)| {
            let mut later = text.sections[number + 1..].iter();
            let next = later.find(|other| other.heading.level <= section.heading.level);
            let stretch =
                section.in_markdown..next.map_or(text.markdown.len(), |next| next.in_markdown);
            let lines = self.lines_of(&stretch);
            let is_unbroken =
                |(number, ..): &PartLines| self.parts[*number as usize - 1].is_plain();
            let fits = json_units(text.markdown.get(stretch).unwrap_or_default()) <= self.room;
            let per_part = if fits && lines.iter().all(is_unbroken) {
                lines.len()
            } else {
                1
            };
            let parts = lines.chunks(per_part).map(Vec::from);
            (urls::encode(&section.heading.id).into(), parts.collect())
        };
        text.sections.iter().enumerate().map(entry).collect()
    }
}

pub fn add_files(pages: &[Arc<SplitPage>], layout: &mut Layout) -> SectionFiles {
    let sections_of = |split: &SplitPage| split.page.content.text.sections.len();
    let pages = Vec::from_iter(pages.iter().filter(|paged| sections_of(paged) > 0));
    let total: usize = pages.iter().map(|paged| sections_of(paged)).sum();
    let inputs = (pages.iter()).map(|paged| {
        (
            paged.page.id(),
            paged.page.content.text.fingerprint,
            paged.room,
        )
    });
    let files = SectionFiles {
        stamp: layout::stamp(fingerprint(&(LAYOUT_VERSION, Vec::from_iter(inputs)))),
        count: total.div_ceil(SECTIONS_PER_FILE) as u32,
        budget: layout.budget,
    };
    let mut by_file = vec![Vec::new(); files.count as usize];
    for split in pages {
        by_file[files.number_of(split.page.id()) as usize].push(split.clone());
    }
    for (number, pages) in by_file.into_iter().enumerate() {
        let path = index_file(
            &layout.root,
            &files.stamp,
            format_args!("sections-{number}"),
        );
        let file = move || {
            let entries = pages
                .iter()
                .map(|split| (split.page.id(), split.sections()));
            to_json(&Vec::from_iter(entries))
        };
        layout.add(path, Body::lazy(file));
    }
    files
}
