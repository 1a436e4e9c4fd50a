//! Markdown, parsed once for both people and agents.

mod digest;
pub mod escapes;
pub mod from_html;
mod highlight;
pub mod main_text;
mod page_html;
pub mod raw;
mod ruby;
mod summary;
pub mod text;
mod unseen;

use std::ops::Range;
use std::sync::Arc;

pub use page_html::{CodeMemo, Heading};
use pulldown_cmark::{
    CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd, TextMergeWithOffset,
};

use self::page_html::Decorator;
use self::text::Text;
use crate::base::html::escape;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::source::Source;
use crate::base::text::{one_line, shortened};

pub const SUMMARY_CHARS: usize = 240;
pub const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_MATH);

type Spanned<'a> = (Event<'a>, Range<usize>);

/// A link within the site.
#[derive(Clone)]
pub struct Link {
    pub written: String,
    pub href: String,
    /// In the Markdown.
    pub offset: usize,
}

/// Its texts are copied to their exact size, since every page's stay in memory.
#[derive(Clone)]
pub struct Rendered {
    pub html: Box<str>,
    pub text: Text,
    /// Its first heading.
    pub heading: Option<String>,
    pub toc: Vec<Heading>,
    pub summary: Arc<str>,
    pub summary_html: Box<str>,
    pub links: Vec<Link>,
    pub has_math: bool,
    /// Of all the above.
    pub fingerprint: Fingerprint,
}

/// Where a page stands, for its links.
pub struct Context<'a> {
    /// The page's title, if it has one apart from its Markdown.
    pub title: Option<&'a str>,
    /// The file that has the Markdown, if there is one.
    pub file: Option<&'a Arc<Source>>,
    pub page_url: &'a str,
    pub origin: &'a str,
    /// For a link within the site, its URL without the origin.
    pub resolve: &'a dyn Fn(&str) -> Option<String>,
}

pub struct Parsed<'a> {
    source: &'a str,
    events: Vec<Spanned<'a>>,
    extensions: Options,
}

impl<'a> Parsed<'a> {
    pub fn new(source: &'a str, extensions: Options) -> Self {
        let parser = Parser::new_ext(source, extensions).into_offset_iter();
        // `{{<note>}}` is another generator's shortcode, and stays text like the rest of them.
        let is_shortcode =
            |range: &Range<usize>| !extensions.is_empty() && source[..range.start].ends_with("{{");
        let events = parser.map(|(event, range)| match event {
            Event::InlineHtml(html) if is_shortcode(&range) => (Event::Text(html), range),
            // As in `$5-$10`.
            Event::InlineMath(_)
                if source[range.end..].starts_with(|c: char| c.is_ascii_digit()) =>
            {
                (Event::Text(source[range.clone()].into()), range)
            }
            other => (other, range),
        });
        let merged = TextMergeWithOffset::new(events);
        let mut events: Vec<Spanned> = Vec::with_capacity(source.len() / 16);
        events.extend(merged);
        if !extensions.is_empty() {
            take_heading_ids(&mut events);
        }
        Self {
            source,
            events,
            extensions,
        }
    }

    /// Runs `read` on what readers see of it, which is all that agents may get.
    fn seen<T>(&self, read: impl FnOnce(&Parsed) -> T) -> T {
        match unseen::removed(self.source, &self.events) {
            Some(source) => read(&Parsed::new(&source, self.extensions)),
            None => read(self),
        }
    }

    /// Plain CommonMark output.
    pub fn html(self) -> String {
        to_html(
            self.events.into_iter().map(|(event, _)| event),
            self.source.len(),
        )
    }

    /// The events without a leading `h1` that serves as the title or repeats it, and that heading's
    /// source.
    fn body(&self, title: Option<&str>) -> (&[Spanned<'a>], Range<usize>) {
        if let Some((Event::Start(Tag::Heading { level, .. }), range)) = self.events.first()
            && *level == HeadingLevel::H1
            && let Some((heading, end)) = self.first_heading()
            && !heading.is_empty()
            && title.is_none_or(|title| one_line(title).eq_ignore_ascii_case(&heading))
        {
            return (&self.events[end + 1..], range.clone());
        }
        (&self.events, 0..0)
    }

    /// The text of the first heading, if it has any.
    pub fn heading(&self) -> Option<String> {
        self.seen(|seen| seen.heading_text())
    }

    fn heading_text(&self) -> Option<String> {
        self.first_heading()
            .map(|(heading, _)| heading)
            .filter(|heading| !heading.is_empty())
    }

    /// Its text, and the index of its last event.
    fn first_heading(&self) -> Option<(String, usize)> {
        let start = self
            .events
            .iter()
            .position(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. })))?;
        let length = self.events[start..]
            .iter()
            .position(|(event, _)| matches!(event, Event::End(TagEnd::Heading(_))))?;
        let end = start + length;
        let words = ruby::without_readings(&self.events[start..end]);
        Some((one_line(&text_of(&words)), end))
    }

    /// The words, without markup.
    pub fn plain(&self) -> Arc<str> {
        self.seen(|seen| digest::digest(seen, &seen.events, 0..0, None, &mut |_| None).plain)
    }

    /// What agents get: the text, and a summary of it.
    fn digest(&self, context: &Context) -> (Text, String) {
        let (events, cut) = self.body(context.title);
        let mut absolute = |url: &str| {
            if url.starts_with('#') {
                Some([context.page_url, url].concat())
            } else {
                (context.resolve)(url).map(|href| [context.origin, &href].concat())
            }
        };
        let text = digest::digest(self, events, cut, context.file, &mut absolute);
        let opening = text_of(&ruby::without_readings(&events[summary::find(events)]));
        let words: &str = if opening.trim().is_empty() {
            &text.plain
        } else {
            &opening
        };
        let summary = shortened(words, SUMMARY_CHARS);
        (text, summary)
    }

    /// For a page whose HTML another generator wrote: only what agents get. `headings` are those
    /// of that HTML.
    pub fn render_for_agents(&self, context: &Context, headings: &[Heading]) -> Rendered {
        let (text, summary) = self.seen(|seen| seen.digest(context));
        let text = text.with_ids(headings);
        Rendered {
            fingerprint: fingerprint(&(text.fingerprint, &summary)),
            html: Box::default(),
            text,
            heading: None,
            toc: Vec::new(),
            summary: summary.into(),
            summary_html: Box::default(),
            links: Vec::new(),
            has_math: false,
        }
    }

    fn summary_html(&self, context: &Context) -> String {
        let (events, _) = self.body(context.title);
        let mut resolve = |url: &str, _| (context.resolve)(url);
        let opening = &ruby::without_readings(&events[summary::find(events)]);
        summary::html(
            Decorator::new(&mut resolve, None)
                .decorate(opening)
                .into_iter(),
        )
    }

    pub fn render(&self, context: &Context, code: Option<&CodeMemo>) -> Rendered {
        let ((text, summary), mut summary_html, heading) = self.seen(|seen| {
            (
                seen.digest(context),
                seen.summary_html(context),
                seen.heading_text(),
            )
        });
        let (events, _) = self.body(context.title);
        let mut links = Vec::new();
        let mut resolve = |url: &str, offset| {
            let href = (context.resolve)(url)?;
            links.push(Link {
                written: url.to_owned(),
                href: href.clone(),
                offset,
            });
            Some(href)
        };
        let mut decorator = Decorator::new(&mut resolve, code);
        let decorated = decorator.decorate(events);
        let toc = decorator.toc;
        let text = text.with_ids(&toc);

        if summary_html.is_empty() && !summary.is_empty() {
            summary_html = format!("<p>{}</p>\n", escape(&summary));
        }
        let html = to_html(decorated.into_iter(), self.source.len());
        Rendered {
            fingerprint: fingerprint(&(&html, text.fingerprint, &heading, &summary, &summary_html)),
            html: html.as_str().into(),
            text,
            heading,
            has_math: events
                .iter()
                .any(|(event, _)| matches!(event, Event::InlineMath(_) | Event::DisplayMath(_))),
            toc,
            summary: summary.into(),
            summary_html: summary_html.as_str().into(),
            links,
        }
    }
}

fn to_html<'a>(events: impl Iterator<Item = Event<'a>>, source_length: usize) -> String {
    let mut html = String::with_capacity(source_length * 2);
    pulldown_cmark::html::push_html(&mut html, events);
    // A strict CSP blocks the inline style with which pulldown-cmark aligns a column.
    if html.contains("<th style=\"text-align: ") {
        html = html
            .replace("<th style=\"text-align: ", "<th align=\"")
            .replace("<td style=\"text-align: ", "<td align=\"");
    }
    if html.contains('\0') {
        html.replace('\0', "\u{fffd}")
    } else {
        html
    }
}

/// The events before the first `end`.
fn until<'a, 'e>(end: TagEnd, events: &'a [Spanned<'e>]) -> &'a [Spanned<'e>] {
    let length = events
        .iter()
        .position(|(event, _)| *event == Event::End(end));
    &events[..length.unwrap_or(0)]
}

/// The words of some events, without those of images.
fn text_of(events: &[Spanned]) -> String {
    let mut text = String::new();
    let mut in_image = false;
    for (event, _) in events {
        match event {
            Event::Start(Tag::Image { .. }) => in_image = true,
            Event::End(TagEnd::Image) => in_image = false,
            _ if in_image => {}
            Event::Text(words) | Event::Code(words) => text.push_str(words),
            Event::InlineMath(maths) | Event::DisplayMath(maths) => text.extend(["$", maths, "$"]),
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableCell,
            ) => text.push(' '),
            _ => {}
        }
    }
    text
}

/// Moves a heading's closing `{#id}` into its id. The parser's own option would also swallow
/// `{% tag %}` and `{a}`.
fn take_heading_ids(events: &mut [Spanned]) {
    let mut start = 0;
    for index in 1..events.len() {
        match events[index] {
            (Event::Start(Tag::Heading { .. }), _) => start = index,
            (Event::End(TagEnd::Heading(_)), _) => {
                if let [(Event::Start(heading), _), .., (Event::Text(text), _)] =
                    &mut events[start..index]
                {
                    take_heading_id(heading, text);
                }
            }
            _ => {}
        }
    }
}

/// `text` is the heading's last, which may end like `{#id .class}`.
fn take_heading_id(heading: &mut Tag, text: &mut CowStr) {
    if let Tag::Heading { id, classes, .. } = heading
        && let Some(unclosed) = text.strip_suffix('}')
        && let Some((title, attributes)) = unclosed.rsplit_once('{')
        && let Some((own_id, own_classes)) = id_and_classes(attributes)
    {
        *id = Some(own_id);
        *classes = own_classes;
        *text = title.trim_end().to_owned().into();
    }
}

/// `None` unless the first word is an `#id` and every other is a `.class`.
fn id_and_classes<'e>(attributes: &str) -> Option<(CowStr<'e>, Vec<CowStr<'e>>)> {
    let mut words = attributes.split_whitespace();
    let id = words.next()?.strip_prefix('#')?;
    if id.is_empty() {
        return None;
    }
    let mut classes = Vec::new();
    for word in words {
        classes.push(word.strip_prefix('.')?.to_owned().into());
    }
    Some((id.to_owned().into(), classes))
}
