//! Alerts beyond GitHub's five: `> [!info] A title`, as Obsidian has them.

use pulldown_cmark::{BlockQuoteKind, Event, Tag, TagEnd};

use super::events::{Spanned, element};
use crate::base::text::capitalised;

pub struct Alert<'a, 'e> {
    pub kind: BlockQuoteKind,
    /// How its title starts, and the rest of that line.
    pub title: String,
    pub rest_of_title: &'a [Spanned<'e>],
    /// Whether the title's paragraph goes on.
    pub has_text: bool,
}

fn kind_of(name: &str) -> BlockQuoteKind {
    match name.to_lowercase().as_str() {
        "tip" | "hint" | "success" | "check" | "done" => BlockQuoteKind::Tip,
        "important" | "example" => BlockQuoteKind::Important,
        "warning" | "attention" | "question" | "help" | "faq" => BlockQuoteKind::Warning,
        "caution" | "danger" | "error" | "failure" | "fail" | "missing" | "bug" => {
            BlockQuoteKind::Caution
        }
        _ => BlockQuoteKind::Note,
    }
}

impl<'a, 'e> Alert<'a, 'e> {
    /// Takes the events after the start of a quotation.
    pub fn read(events: &'a [Spanned<'e>]) -> Option<Self> {
        let [
            (Event::Start(Tag::Paragraph), _),
            (Event::Text(text), _),
            rest @ ..,
        ] = events
        else {
            return None;
        };
        let (name, title) = text.strip_prefix("[!")?.split_once(']')?;
        // What follows a bar is for a style sheet.
        let name = name.split('|').next()?;
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-') {
            return None;
        }
        let mut length = 0;
        while !matches!(
            rest.get(length)?.0,
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph)
        ) {
            length += element(&rest[length..]).len();
        }
        // A `+` or a `-` says whether Obsidian shows it folded.
        let title = title.strip_prefix(['+', '-']).unwrap_or(title).trim_start();
        Some(Self {
            kind: kind_of(name),
            title: if title.is_empty() && length == 0 {
                capitalised(&name.to_lowercase())
            } else {
                title.to_owned()
            },
            rest_of_title: &rest[..length],
            has_text: !matches!(rest[length].0, Event::End(_)),
        })
    }

    /// How many events its first line has, with the one that ends it.
    pub fn length(&self) -> usize {
        self.rest_of_title.len() + 3
    }
}
