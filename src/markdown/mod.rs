//! Markdown, parsed once for both people and agents.

mod alerts;
mod code;
mod digest;
mod embeds;
pub mod escapes;
mod events;
pub mod flaws;
mod footnotes;
pub mod from_html;
mod headings;
mod highlight;
mod masks;
mod math;
mod notes;
mod page_html;
mod parse;
pub mod raw;
mod seen;
mod shorthand;
pub mod summary;
mod syntax;
pub mod text;
mod unread;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};
use url::Url;

pub use self::code::CodeMemo;
use self::events::{Spanned, element, text_of, to_html};
use self::flaws::Flaw;
use self::from_html::tidy;
pub use self::headings::{Heading, Ids, anchor};
use self::page_html::Decorator;
pub use self::parse::Parsed;
use self::seen::Seen;
pub use self::shorthand::wikilink_name;
pub use self::syntax::Syntax;
use self::text::Text;
use crate::base::edits::is_in_ranges;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::source::Source;
use crate::base::text::{one_line, shortened};
use crate::base::urls;
use crate::html::{escape, unescape};

pub const SUMMARY_CHARS: usize = 240;

/// A link within the site.
#[derive(Clone)]
pub struct Link {
    pub written: String,
    pub href: String,
    /// In the Markdown.
    pub offset: usize,
}

impl Link {
    /// The address or the name that its author typed.
    pub fn target(&self) -> Cow<'_, str> {
        wikilink_name(urls::without_query(&self.written)).unwrap_or(self.written.as_str().into())
    }
}

/// Its texts are copied to their exact size, since every page's stay in memory.
#[derive(Clone)]
pub struct Rendered {
    pub html: Box<str>,
    pub text: Text,
    /// Its own, or else its heading or its name.
    pub title: String,
    pub toc: Vec<Heading>,
    pub summary: Arc<str>,
    pub summary_html: Box<str>,
    pub links: Vec<Link>,
    pub has_math: bool,
    pub flaws: Vec<Flaw>,
    /// Of all the above.
    pub fingerprint: Fingerprint,
}

/// Where a page stands, for its links.
pub struct Context<'a> {
    pub title: &'a str,
    /// The file that has the Markdown, if there is one.
    pub file: Option<&'a Arc<Source>>,
    pub page_url: &'a str,
    pub origin: &'a str,
    /// For a link within the site, its URL without the origin.
    pub resolve: &'a dyn Fn(&str) -> Option<String>,
}

/// The words of some Markdown in the default syntax, without markup.
pub fn plain(markdown: &str) -> Arc<str> {
    Parsed::new(markdown, Syntax::default()).as_seen(|parsed, _| {
        parsed.after(footnotes::moved, |text| {
            digest::digest(text, &text.events, 0..0, None, &mut |_| None).plain
        })
    })
}

/// The text that readers see of some HTML, with an empty line between paragraphs. `None` if it is
/// nested too deeply.
pub fn plain_from_html(html: &str) -> Option<String> {
    // Without tags, its own line breaks are all the structure that it has.
    if !html.contains('<') {
        return Some(unescape(html.trim()).into_owned());
    }
    Some(plain(&from_html::fragment(html).ok()?).trim().to_owned())
}

/// A page whose HTML another generator or a template wrote.
#[derive(Hash)]
pub struct Converted<'a> {
    pub title: &'a str,
    pub page_url: &'a str,
    /// What its relative links start from.
    pub link_base: Option<&'a Url>,
    /// Those of its HTML.
    pub headings: &'a [Heading],
}

impl Converted<'_> {
    /// Only what agents get of the Markdown that was made of its HTML.
    pub fn render(&self, markdown: &str) -> Rendered {
        let resolve = |url: &str| {
            let base = self.link_base.filter(|_| urls::is_local(url))?;
            Some(base.join(url).ok()?.into())
        };
        let context = Context {
            title: self.title,
            file: None,
            page_url: self.page_url,
            origin: "",
            resolve: &resolve,
        };
        let read = |parsed: &Parsed| {
            let text = parsed.text(&context);
            let (summary, _) = parsed.summary(&text, &[], &context);
            Rendered::bare("", text.with_ids(self.headings), summary)
        };
        Parsed::new(markdown, Syntax::default())
            .after(|parsed| tidy::without_title(parsed, self.title), read)
    }
}

impl Rendered {
    /// For a page that is no HTML, of which agents get nothing.
    pub fn verbatim(content: &str) -> Self {
        let nothing = Parsed::new("", Syntax::default());
        let text = digest::digest(&nothing, &[], 0..0, None, &mut |_| None);
        Self::bare(content, text, String::new())
    }

    fn bare(html: &str, text: Text, summary: String) -> Self {
        Self {
            fingerprint: fingerprint(&(html, text.fingerprint, &summary)),
            html: html.into(),
            text,
            title: String::new(),
            toc: Vec::new(),
            summary: summary.into(),
            summary_html: Box::default(),
            links: Vec::new(),
            has_math: false,
            flaws: Vec::new(),
        }
    }
}

/// Where Markdown has code, in order, and whether each is code only by its indentation.
pub fn code_ranges(markdown: &str) -> Vec<(Range<usize>, bool)> {
    let events = Parser::new_ext(markdown, Syntax::default().options).into_offset_iter();
    let code = events.filter_map(|(event, range)| match event {
        Event::Start(Tag::CodeBlock(kind)) => Some((range, kind.is_indented())),
        Event::Code(_) => Some((range, false)),
        _ => None,
    });
    code.collect()
}

impl<'a> Parsed<'a> {
    /// Runs `read` on what readers see of it, which is all that agents may get.
    fn as_seen<T>(&self, read: impl FnOnce(&Parsed, &Seen) -> T) -> T {
        self.after(notes::removed, |text| {
            let seen = Seen::of(text);
            seen.read(text, |parsed| read(parsed, &seen))
        })
    }

    /// Plain CommonMark output, without its author's notes.
    pub fn html_without_notes(&self) -> String {
        self.after(notes::removed, |text| {
            let events = text.events.iter().map(|(event, _)| event.clone());
            to_html(events, text.source.len())
        })
    }

    /// The events without a leading `h1` that has the title, and that heading's
    /// source.
    fn body(&self, title: &str) -> (&[Spanned<'a>], Range<usize>) {
        let Some((
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            }),
            range,
        )) = self.events.first()
        else {
            return (&self.events, 0..0);
        };
        let heading = element(&self.events);
        let typed = self.typed_headings.get(&range.start).cloned();
        let forms = [
            seen::words(heading),
            typed.unwrap_or_else(|| text_of(heading)),
        ];
        let is_title = |form: &String| {
            let form = one_line(form);
            !form.is_empty() && one_line(title).eq_ignore_ascii_case(&form)
        };
        if forms.iter().any(is_title) {
            (&self.events[heading.len()..], range.clone())
        } else {
            (&self.events, 0..0)
        }
    }

    /// The text of the heading that can serve as its title: a `#` that leads, and is the only one.
    pub fn heading(&self) -> Option<String> {
        self.as_seen(|parsed, seen| {
            let is_top_heading = |(event, range): &&Spanned| {
                matches!(
                    event,
                    Event::Start(Tag::Heading {
                        level: HeadingLevel::H1,
                        ..
                    })
                ) && !is_in_ranges(&seen.from_html, range.start)
            };
            parsed.events.first().filter(is_top_heading)?;
            let words = one_line(&seen::words(element(&parsed.events)));
            let is_only = parsed.events.iter().filter(is_top_heading).count() == 1;
            (is_only && !words.is_empty()).then_some(words)
        })
    }

    /// What agents get. It has no raw HTML left.
    fn text(&self, context: &Context) -> Text {
        let mut absolute = |url: &str| {
            if url.starts_with('#') {
                Some([context.page_url, url].concat())
            } else {
                (context.resolve)(url).map(|href| [context.origin, &href].concat())
            }
        };
        let (events, cut) = self.body(context.title);
        digest::digest(self, events, cut, context.file, &mut absolute)
    }

    /// Plain, and as HTML. `text` serves if it has no paragraph.
    fn summary(
        &self,
        text: &Text,
        from_html: &[Range<usize>],
        context: &Context,
    ) -> (String, String) {
        let (events, _) = self.body(context.title);
        let opening = summary::find(events, from_html);
        let words = text_of(&opening);
        if words.trim().is_empty() {
            let summary = shortened(&text.plain, SUMMARY_CHARS);
            let html = if summary.is_empty() {
                String::new()
            } else {
                format!("<p>{}</p>\n", escape(&summary))
            };
            return (summary, html);
        }
        let mut decorator = Decorator {
            resolve: Some(&mut |url, _| (context.resolve)(url)),
            ..Decorator::default()
        };
        let html = summary::html(decorator.decorate(&opening));
        (shortened(&words, SUMMARY_CHARS), html)
    }

    pub fn render(&self, context: &Context, code: Option<&CodeMemo>) -> Rendered {
        let mut page = self.after(notes::removed, |text| text.render_as_it_is(context, code));
        page.flaws
            .extend(notes::skeleton(self).and_then(|html| flaws::unclosed(&html)));
        page.flaws.extend(notes::unclosed(self));
        page
    }

    fn render_as_it_is(&self, context: &Context, code: Option<&CodeMemo>) -> Rendered {
        let seen = Seen::of(self);
        let (text, (summary, summary_html)) = seen.read(self, |parsed| {
            let text = parsed.after(footnotes::moved, |ordered| ordered.text(context));
            let summary = parsed.summary(&text, &seen.from_html, context);
            (text, summary)
        });
        let (events, _) = self.body(context.title);
        let anchors = headings::anchors(events, &self.typed_headings, seen::words);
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
        let mut decorator = Decorator {
            resolve: Some(&mut resolve),
            anchors: Some(&anchors),
            code,
            typeset_from: self.syntax.typesets().then_some(self.source),
            flaws: Vec::from_iter(seen.flaw),
        };
        let html = to_html(
            decorator.decorate(&footnotes::at_the_foot(events, &seen.hidden_notes)),
            self.source.len(),
        );
        let flaws = decorator.flaws;
        let toc: Vec<Heading> = anchors
            .into_values()
            .map(|anchored| anchored.heading)
            .collect();
        let text = text.with_ids(&toc);
        let is_math =
            |(event, _): &Spanned| matches!(event, Event::InlineMath(_) | Event::DisplayMath(_));
        Rendered {
            fingerprint: fingerprint(&(
                &html,
                text.fingerprint,
                context.title,
                &summary,
                &summary_html,
            )),
            html: html.as_str().into(),
            text,
            title: context.title.to_owned(),
            has_math: events.iter().any(is_math),
            toc,
            summary: summary.into(),
            summary_html: summary_html.as_str().into(),
            links,
            flaws,
        }
    }
}
