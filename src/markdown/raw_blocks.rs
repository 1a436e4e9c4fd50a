//! Markdown that has raw HTML, as Markdown without it. A block that has any is rendered, and then
//! takes the same way back as any other HTML.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Tag, TagEnd};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::events::{Spanned, blocks, is_html, text_of, to_html};
use super::from_html::main_text;
use super::page_html::Decorator;
use super::parse::Parsed;
use super::syntax::Syntax;
use super::{notes, unseen};
use crate::base::edits::Edits;
use crate::html::escape;

/// The source with each block that has raw HTML converted, if there is one. What is nested too
/// deeply to convert stays as typed.
pub fn converted(parsed: &Parsed) -> Option<String> {
    let (source, events) = (parsed.source, &parsed.events);
    if !events.iter().any(|(event, _)| is_html(event)) {
        return None;
    }
    let tags = Tags::of(events);
    let definitions = unseen::definitions(source, events);
    let mut edits = Edits::default();
    for group in tags.groups(events) {
        let group = &events[group];
        let range = group.first()?.1.start..group.last()?.1.end;
        let Some(mut markdown) = tags.convert(group) else {
            continue;
        };
        // Links in other blocks may need these.
        let first = definitions.partition_point(|own| own.start < range.start);
        for definition in definitions[first..]
            .iter()
            .take_while(|own| own.end <= range.end)
        {
            markdown.extend(["\n\n", &source[definition.clone()]]);
        }
        let start = source[..range.start].trim_end_matches([' ', '\t']).len();
        let end = source.len() - source[range.end..].trim_start_matches(['\r', '\n']).len();
        if !markdown.is_empty() {
            markdown.push_str("\n\n");
        }
        if start > 0 && !source[..start].ends_with("\n\n") {
            markdown.insert(0, '\n');
        }
        edits.replace(start..end, markdown);
    }
    Some(edits.apply(source, &mut []))
}

/// Events that say the same without raw HTML and without references to footnotes. Their offsets
/// mean nothing.
pub fn as_markdown<'a, 'e>(events: &'a [Spanned<'e>]) -> Cow<'a, [Spanned<'e>]> {
    if !events.iter().any(|(event, _)| is_html(event)) {
        return events.into();
    }
    let is_kept = |(event, _): &&Spanned| !matches!(event, Event::FootnoteReference(_));
    let kept: Vec<Spanned> = events.iter().filter(is_kept).cloned().collect();
    let Some(markdown) = Tags::of(events).convert(&kept) else {
        return events.into();
    };
    let read = Parsed::new(&markdown, Syntax::default()).events.into_iter();
    read.map(|(event, range)| (event.into_static(), range))
        .collect()
}

/// What readers see of some events, as plain text.
pub fn words(events: &[Spanned]) -> String {
    match as_markdown(events) {
        Cow::Borrowed(events) => text_of(events),
        Cow::Owned(events) => text_of(&events).trim().to_owned(),
    }
}

/// Tells the raw HTML among some events from what only looks like it.
struct Tags {
    /// The name in each end tag.
    ended: FxHashSet<String>,
}

/// The name of each tag in some HTML, and whether it is an end tag.
fn tags_in(html: &str) -> impl Iterator<Item = (String, bool)> {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("</?[A-Za-z][A-Za-z0-9-]*").expect("the pattern is valid"));
    TAG.find_iter(html).map(|tag| {
        let name = tag.as_str().trim_start_matches(['<', '/']);
        (name.to_ascii_lowercase(), tag.as_str().starts_with("</"))
    })
}

impl Tags {
    fn of(events: &[Spanned]) -> Self {
        let mut ended = FxHashSet::default();
        for (event, _) in events {
            if let Event::Html(html) | Event::InlineHtml(html) = event {
                ended.extend(tags_in(html).filter_map(|(name, is_end)| is_end.then_some(name)));
            }
        }
        Self { ended }
    }

    /// Like the `<T>` of `Vec<T>`, which its author meant as text.
    fn is_placeholder(&self, event: &Event) -> bool {
        const NEED_NO_END: [&str; 13] = [
            "br", "hr", "wbr", "p", "li", "dt", "dd", "tr", "td", "th", "rb", "rp", "rt",
        ];
        let Event::InlineHtml(tag) = event else {
            return false;
        };
        let name = tag.trim_matches(['<', '>']).to_ascii_lowercase();
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            && !NEED_NO_END.contains(&name.as_str())
            && !self.ended.contains(&name)
    }

    /// The indexes of each run of top-level blocks that have raw HTML, or stand in an element that
    /// an earlier block left open.
    fn groups(&self, events: &[Spanned]) -> Vec<Range<usize>> {
        const CONTAINERS: [&str; 19] = [
            "a",
            "article",
            "aside",
            "audio",
            "blockquote",
            "details",
            "dialog",
            "div",
            "dl",
            "figure",
            "footer",
            "nav",
            "ol",
            "pre",
            "section",
            "svg",
            "table",
            "ul",
            "video",
        ];
        let is_raw = |(event, _): &Spanned| match event {
            Event::Html(html) => html.trim() != notes::EMPTY_COMMENT,
            other => is_html(other) && !self.is_placeholder(other),
        };
        let mut groups: Vec<Range<usize>> = Vec::new();
        let (mut start, mut open) = (0, 0_usize);
        for block in blocks(events) {
            let end = start + block.len();
            if open > 0 || block.iter().any(is_raw) {
                let joined = groups.pop_if(|last| last.end == start);
                groups.push(joined.map_or(start, |last| last.start)..end);
            }
            for (event, _) in block {
                if let Event::Html(html) | Event::InlineHtml(html) = event {
                    let is_container = |(name, _): &(String, bool)| {
                        CONTAINERS.contains(&name.as_str()) && self.ended.contains(name)
                    };
                    for (_, is_end) in tags_in(html).filter(is_container) {
                        open = if is_end {
                            open.saturating_sub(1)
                        } else {
                            open + 1
                        };
                    }
                }
            }
            start = end;
        }
        groups
    }

    fn convert(&self, events: &[Spanned]) -> Option<String> {
        let html = |html: String| Event::Html(html.into());
        // Footnotes keep their labels, which the rest of the source has too.
        let prepare = |(event, range): &Spanned<'_>| {
            let event = match event {
                Event::InlineHtml(tag) if self.is_placeholder(event) => {
                    Event::Text(tag.to_string().into())
                }
                Event::FootnoteReference(label) => html(format!(
                    r##"<sup class="footnote-reference"><a href="#">{}</a></sup>"##,
                    escape(label)
                )),
                Event::Start(Tag::FootnoteDefinition(label)) => html(format!(
                    r#"<div class="footnote-definition"><sup class="footnote-definition-label">{}</sup>"#,
                    escape(label)
                )),
                Event::End(TagEnd::FootnoteDefinition) => html("</div>".into()),
                other => other.clone().into_static(),
            };
            (event, range.clone())
        };
        let prepared: Vec<Spanned> = events.iter().map(prepare).collect();
        main_text::fragment(&to_html(Decorator::default().decorate(&prepared), 0)).ok()
    }
}
