//! Puts footnotes at the foot, in the order in which the text refers to them.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{Spanned, element};
use super::parse::Parsed;
use crate::base::edits::Edits;
use crate::html::escape;

struct Note<'a, 'e> {
    label: &'a str,
    /// From its start through its end.
    events: &'a [Spanned<'e>],
}

impl Note<'_, '_> {
    fn range(&self) -> Range<usize> {
        self.events[0].1.clone()
    }
}

struct Notes<'a, 'e> {
    /// The events outside the notes.
    text: Vec<&'a Spanned<'e>>,
    /// In the order of their numbers.
    notes: Vec<Note<'a, 'e>>,
    /// Those that nothing refers to, which nobody gets.
    unused: Vec<Note<'a, 'e>>,
}

fn has_notes(events: &[Spanned]) -> bool {
    (events.iter()).any(|(event, _)| matches!(event, Event::End(TagEnd::FootnoteDefinition)))
}

fn reference(event: &Spanned) -> Option<String> {
    match &event.0 {
        Event::FootnoteReference(label) => Some(label.to_lowercase()),
        _ => None,
    }
}

impl<'a, 'e> Notes<'a, 'e> {
    /// A note stays in the text if `stays` says so of its offset.
    fn find(mut events: &'a [Spanned<'e>], stays: impl Fn(usize) -> bool) -> Self {
        let mut text = Vec::new();
        let mut unplaced = Vec::new();
        while let Some(first) = events.first() {
            let mut length = 1;
            match first {
                (Event::Start(Tag::FootnoteDefinition(label)), range) if !stays(range.start) => {
                    let events = element(events);
                    length = events.len();
                    unplaced.push(Some(Note { label, events }));
                }
                _ => text.push(first),
            }
            events = &events[length..];
        }
        let labels = unplaced
            .iter()
            .flatten()
            .map(|note| note.label.to_lowercase());
        let mut index_of = FxHashMap::default();
        for (index, label) in labels.enumerate() {
            index_of.entry(label).or_insert(index);
        }
        let mut referred_to = |event| unplaced[*index_of.get(&reference(event)?)?].take();
        let mut notes: Vec<Note> = text.iter().copied().filter_map(&mut referred_to).collect();
        let mut read = 0;
        while let Some(events) = notes.get(read).map(|note| note.events) {
            notes.extend(events.iter().filter_map(&mut referred_to));
            read += 1;
        }
        Self {
            text,
            notes,
            unused: unplaced.into_iter().flatten().collect(),
        }
    }
}

/// The source with its notes at the foot, unless they stand there already.
pub fn moved(parsed: &Parsed) -> Option<String> {
    let source = parsed.source;
    if !has_notes(&parsed.events) {
        return None;
    }
    // A note's own lines would lose their place in a quotation or a list.
    let is_nested = |offset: usize| offset > 0 && !source[..offset].ends_with('\n');
    let Notes {
        text,
        mut notes,
        unused,
    } = Notes::find(&parsed.events, |_| false);
    notes.retain(|note| !is_nested(note.range().start));
    let starts = notes.iter().map(|note| note.range().start);
    let text_start = text.last().map_or(0, |(_, range)| range.start);
    if unused.is_empty() && std::iter::once(text_start).chain(starts).is_sorted() {
        return None;
    }
    let mut edits = Edits::default();
    let mut foot = String::new();
    for note in &unused {
        edits.replace(note.range(), "\n");
    }
    for note in &notes {
        let written = &source[note.range()];
        let is_between_lines = !source[..note.range().start].ends_with("\n\n");
        edits.replace(note.range(), if is_between_lines { "\n" } else { "" });
        foot.extend(["\n\n", written.trim_end()]);
    }
    Some([edits.apply(source, &mut []).trim_end(), &foot].concat())
}

/// The events with their notes at the foot, as HTML that links there and back. Those at the
/// `hidden` offsets stay in their hidden elements.
pub fn at_the_foot<'a, 'e>(
    events: &'a [Spanned<'e>],
    hidden: &FxHashSet<usize>,
) -> Cow<'a, [Spanned<'e>]> {
    if !has_notes(events) {
        return events.into();
    }

    let Notes { text, notes, .. } = Notes::find(events, |offset| hidden.contains(&offset));
    let mut writer = NoteWriter {
        notes: FxHashMap::default(),
        out: Vec::with_capacity(events.len() + notes.len()),
    };
    for (number, note) in (1..).zip(&notes) {
        let numbered = Numbered {
            number,
            label: note.label,
            references: 0,
        };
        writer
            .notes
            .entry(note.label.to_lowercase())
            .or_insert(numbered);
    }
    for event in text {
        writer.push(event);
    }
    for (number, note) in (1..).zip(&notes) {
        writer.push_note(number, note);
    }
    writer.out.into()
}

struct Numbered<'a> {
    number: usize,
    label: &'a str,
    references: usize,
}

struct NoteWriter<'a, 'e> {
    /// By their labels in lower case.
    notes: FxHashMap<String, Numbered<'a>>,
    out: Vec<Spanned<'e>>,
}

impl<'e> NoteWriter<'_, 'e> {
    fn push_html(&mut self, html: String, range: Range<usize>) {
        self.out.push((Event::Html(html.into()), range));
    }

    fn push(&mut self, event: &Spanned<'e>) {
        let Some(note) = reference(event).and_then(|label| self.notes.get_mut(&label)) else {
            return self.out.push(event.clone());
        };
        note.references += 1;
        let (number, count, label) = (note.number, note.references, escape(note.label));
        let link = format!(r##"<a href="#{label}" id="fnref:{number}:{count}">{number}</a>"##);
        self.push_html(
            format!(r#"<sup class="footnote-reference">{link}</sup>"#),
            event.1.clone(),
        );
    }

    fn push_note(&mut self, number: usize, note: &Note<'_, 'e>) {
        let label = escape(note.label);
        let start = format!(r#"<div class="footnote-definition" id="{label}">"#);
        let shown = format!(r#"<sup class="footnote-definition-label">{number}</sup>"#);
        self.push_html([start, shown].concat(), note.range());
        for event in &note.events[1..note.events.len() - 1] {
            self.push(event);
        }
        // The links back stand at the end of the last paragraph.
        let paragraph_end = self
            .out
            .pop_if(|(last, _)| *last == Event::End(TagEnd::Paragraph));
        let numbered = self.notes.get(&note.label.to_lowercase());
        let references = numbered
            .filter(|first| first.number == number)
            .map_or(0, |first| first.references);
        for count in 1..=references {
            let attributes =
                r#"class="footnote-back" role="doc-backlink" aria-label="Back to the text""#;
            let link = format!(" <a href=\"#fnref:{number}:{count}\" {attributes}>↩\u{fe0e}</a>");
            self.push_html(link, note.range());
        }
        self.out.extend(paragraph_end);
        self.push_html("</div>\n".into(), note.range());
    }
}
