//! From Markdown to events, with what toolpress adds to the parser's syntax.

use pulldown_cmark::{Event, Parser, TextMergeWithOffset};
use rustc_hash::FxHashMap;

use super::events::Spanned;
use super::masks::Masks;
use super::syntax::Syntax;
use super::{embeds, headings, shorthand};
use crate::base::edits::Edits;
use crate::base::text::is_chinese_or_japanese;

pub struct Parsed<'a> {
    pub(super) source: &'a str,
    pub(super) events: Vec<Spanned<'a>>,
    pub(super) syntax: Syntax,
    /// These write what a setting allows, such as `:tada:`, in the default syntax.
    pub(super) rewrites: Edits,
    /// The text of each heading, by its offset, before its classes and emoji were read.
    pub(super) typed_headings: FxHashMap<usize, String>,
}

impl<'a> Parsed<'a> {
    pub fn new(source: &'a str, syntax: Syntax) -> Self {
        let mut rewrites = Edits::default();
        let mut events = read(source, syntax);
        let masks = Masks::find(source, &events, syntax);
        if let Some(masked) = masks.applied() {
            events = masks.restore(&masked, read(&masked, syntax), &mut rewrites);
        }
        let mut events = merged(source, events);
        if syntax.settings.wikilinks {
            embeds::settle(source, &mut events, &mut rewrites);
        }
        let mut typed_headings = FxHashMap::default();
        if syntax.has_extensions() {
            typed_headings = headings::take_attributes(&mut events);
        }
        let events = shorthand::expand(source, events, syntax.settings, &mut rewrites);
        Self {
            source,
            events,
            syntax,
            rewrites,
            typed_headings,
        }
    }

    /// Runs `read` on the source that `step` makes of this one, if it makes another.
    pub(super) fn after<T>(
        &self,
        step: impl FnOnce(&Parsed) -> Option<String>,
        read: impl FnOnce(&Parsed) -> T,
    ) -> T {
        match step(self) {
            Some(source) => read(&Parsed::new(&source, self.syntax)),
            None => read(self),
        }
    }
}

fn read(source: &str, syntax: Syntax) -> Vec<Spanned<'_>> {
    let parser = Parser::new_ext(source, syntax.options).into_offset_iter();
    // `{{<note>}}` is another generator's shortcode, and stays text like the rest of them.
    let is_shortcode = |start: usize| syntax.has_extensions() && source[..start].ends_with("{{");
    let mut events = Vec::with_capacity(source.len() / 16);
    events.extend(parser.map(|(event, range)| match event {
        Event::InlineHtml(html) if is_shortcode(range.start) => (Event::Text(html), range),
        // As in `$5-$10`.
        Event::InlineMath(_) if source[range.end..].starts_with(|c: char| c.is_ascii_digit()) => {
            (Event::Text(source[range.clone()].into()), range)
        }
        other => (other, range),
    }));
    events
}

/// With neighbouring texts as one, also across a line break that is no space.
fn merged<'a>(source: &str, mut events: Vec<Spanned<'a>>) -> Vec<Spanned<'a>> {
    let ends_alert_title = |offset: usize| {
        let line = source[..offset].rsplit('\n').next().unwrap_or_default();
        line.trim_start_matches(['>', ' ']).starts_with("[!")
    };
    for index in 0..events.len() {
        if events[index].0 == Event::SoftBreak
            && is_within_word(&events, index)
            && !ends_alert_title(events[index].1.start)
        {
            events[index].0 = Event::Text("".into());
        }
    }
    let mut merged = Vec::with_capacity(events.len());
    merged.extend(TextMergeWithOffset::new(events.into_iter()));
    merged
}

/// Scripts without spaces wrap their lines anywhere.
fn is_within_word(events: &[Spanned], line_break: usize) -> bool {
    let is_content = |(event, _): &&Spanned| !matches!(event, Event::Start(_) | Event::End(_));
    let before = events[..line_break].iter().rfind(is_content);
    let after = events[line_break + 1..].iter().find(is_content);
    matches!(
        (before, after),
        (Some((Event::Text(before), _)), Some((Event::Text(after), _)))
            if before.ends_with(is_chinese_or_japanese) && after.starts_with(is_chinese_or_japanese)
    )
}
