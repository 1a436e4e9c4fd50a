//! Adds what a page needs beyond CommonMark's HTML: resolved links, anchors, highlighting, formulas
//! and accessible wrappers.

use pulldown_cmark::{CowStr, Event, LinkType, Tag, TagEnd};

use super::alerts::Alert;
use super::code::{self, CodeMemo};
use super::events::{Spanned, element, text_of, until};
use super::flaws::{self, Flaw};
use super::headings::{Anchored, Anchors};
use super::math;
use super::raw::{may_have_address, readdressed};
use crate::html::escape;

/// A formula this short fits a phone.
const NARROW_TEX_BYTES: usize = 24;

/// The URL for a link at an offset, if it needs another.
pub type Resolve<'a> = &'a mut dyn FnMut(&str, usize) -> Option<String>;

/// By default, it adds only the wrappers.
#[derive(Default)]
pub struct Decorator<'a> {
    pub resolve: Option<Resolve<'a>>,
    pub anchors: Option<&'a Anchors>,
    /// Present when code is highlighted.
    pub code: Option<&'a CodeMemo>,
    /// The Markdown, which is present when its formulas are typeset.
    pub typeset_from: Option<&'a str>,
    pub flaws: Vec<Flaw>,
}

fn raw<'e>(html: impl Into<CowStr<'e>>) -> Event<'e> {
    Event::InlineHtml(html.into())
}

fn anchor_link(Anchored { heading, aliases }: &Anchored) -> String {
    let (id, title) = (escape(&heading.id), escape(&heading.title));
    let mut html =
        format!(r##"<a class="anchor" href="#{id}" aria-label="Link to: {title}"></a>"##);
    for alias in aliases {
        html.extend([r#"<span id=""#, &escape(alias), r#""></span>"#]);
    }
    html
}

fn checkbox(is_done: bool) -> &'static str {
    if is_done {
        r#"<input disabled type="checkbox" checked aria-label="Done"> "#
    } else {
        r#"<input disabled type="checkbox" aria-label="Not done"> "#
    }
}

/// The source of an HTML block, from the events inside it.
fn block_source(lines: &[Spanned]) -> String {
    let mut html = String::new();
    for (line, _) in lines {
        if let Event::Html(text) | Event::Text(text) = line {
            html.push_str(text);
        }
    }
    html
}

/// Pushes an event with the markup that goes around it or stands for it.
fn push_with_markup<'e>(event: Event<'e>, out: &mut Vec<Event<'e>>) {
    match event {
        Event::Start(Tag::Table(_)) => {
            out.extend([raw(r#"<div class="table" tabindex="0">"#), event])
        }
        Event::End(TagEnd::Table) => out.extend([event, raw("</div>\n")]),
        Event::Start(Tag::BlockQuote(Some(kind))) => {
            out.extend([
                event,
                raw(format!("<p class=\"alert-title\">{kind:?}</p>\n")),
            ]);
        }
        Event::TaskListMarker(is_done) => out.push(raw(checkbox(is_done))),
        other => out.push(other),
    }
}

/// `rest` has its description, which takes no markup, and its end.
fn push_image<'e>(tag: Tag<'e>, rest: &[Spanned<'e>], out: &mut Vec<Event<'e>>) {
    if let Tag::Image {
        link_type: LinkType::WikiLink { .. } | LinkType::Inline,
        dest_url,
        id: width,
        ..
    } = &tag
        && !width.is_empty()
    {
        let (src, alt) = (escape(dest_url), text_of(rest));
        out.push(raw(format!(
            r#"<img width="{width}" src="{src}" alt="{}" />"#,
            escape(&alt)
        )));
    } else {
        out.push(Event::Start(tag));
        out.extend(rest.iter().map(|(event, _)| event.clone()));
    }
}

impl<'a> Decorator<'a> {
    pub fn decorate<'e>(&mut self, events: &[Spanned<'e>]) -> Vec<Event<'e>> {
        let mut out = Vec::with_capacity(events.len() + 16);
        let mut index = 0;
        while let Some((event, range)) = events.get(index) {
            let following = &events[index + 1..];
            let mut next = index + 1;
            match event.clone() {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let lines = until(TagEnd::CodeBlock, following);
                    next += lines.len() + 1;
                    out.push(Event::Html(
                        code::html(&kind, &text_of(lines), self.code).into(),
                    ));
                }
                Event::Start(Tag::HtmlBlock) => {
                    let lines = until(TagEnd::HtmlBlock, following);
                    next += lines.len() + 1;
                    out.push(Event::Html(
                        self.raw_html(block_source(lines).into(), range.start),
                    ));
                }
                quotation @ Event::Start(Tag::BlockQuote(None)) => match Alert::read(following) {
                    Some(alert) => {
                        next += alert.length();
                        out.extend(self.alert_start(alert));
                    }
                    None => out.push(quotation),
                },
                Event::InlineHtml(html) => out.push(raw(self.raw_html(html, range.start))),
                Event::Start(mut tag @ Tag::Heading { .. }) => {
                    if let (Tag::Heading { id, .. }, Some(own)) =
                        (&mut tag, self.anchored(range.start))
                    {
                        *id = Some(own.heading.id.clone().into());
                    }
                    out.push(Event::Start(tag));
                }
                end @ Event::End(TagEnd::Heading(_)) => {
                    out.extend(self.anchored(range.start).map(anchor_link).map(raw));
                    out.push(end);
                }
                Event::Start(mut tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
                    self.resolve_link(&mut tag, range.start);
                    if tag.to_end() == TagEnd::Image {
                        let rest = &element(&events[index..])[1..];
                        next += rest.len();
                        push_image(tag, rest, &mut out);
                    } else {
                        out.push(Event::Start(tag));
                    }
                }
                Event::InlineMath(tex) => out.extend(self.formula(&tex, false, range)),
                Event::DisplayMath(tex) => out.extend(self.formula(&tex, true, range)),
                other => push_with_markup(other, &mut out),
            }
            index = next;
        }
        out
    }

    fn alert_start<'e>(&mut self, alert: Alert<'_, 'e>) -> Vec<Event<'e>> {
        let mut out = vec![
            Event::Start(Tag::BlockQuote(Some(alert.kind))),
            raw(r#"<p class="alert-title">"#),
            Event::Text(alert.title.into()),
        ];
        out.extend(self.decorate(alert.rest_of_title));
        out.push(raw("</p>\n"));
        out.extend(alert.has_text.then_some(Event::Start(Tag::Paragraph)));
        out
    }

    fn anchored(&self, offset: usize) -> Option<&'a Anchored> {
        self.anchors?.get(&offset)
    }

    fn formula<'e>(
        &mut self,
        tex: &str,
        is_display: bool,
        range: &std::ops::Range<usize>,
    ) -> [Event<'e>; 3] {
        let (class, mut opening, mut closing) = if is_display {
            ("math display", "$$", "$$")
        } else {
            ("math", "$", "$")
        };
        if let Some(source) = self.typeset_from {
            let written = &source[range.clone()];
            match math::typeset(tex, is_display) {
                Ok(mathml) => {
                    // A wide formula scrolls, also by the keyboard.
                    let may_be_wide = is_display || tex.len() > NARROW_TEX_BYTES;
                    let focus = if may_be_wide { r#" tabindex="0""# } else { "" };
                    return [
                        raw(format!(r#"<span class="{class}"{focus}>"#)),
                        raw(mathml),
                        raw("</span>"),
                    ];
                }
                Err(cause) => self
                    .flaws
                    .push(flaws::formula(&cause, range.start, written)),
            }
            if written.starts_with('\\') {
                (opening, closing) = (&written[..2], &written[written.len() - 2..]);
            }
        }
        let as_typed = Event::Text([opening, tex, closing].concat().into());
        [
            raw(format!(r#"<span class="{class}">"#)),
            as_typed,
            raw("</span>"),
        ]
    }

    fn resolve_link(&mut self, tag: &mut Tag, offset: usize) {
        if let Tag::Link {
            link_type,
            dest_url,
            ..
        }
        | Tag::Image {
            link_type,
            dest_url,
            ..
        } = tag
            && *link_type != LinkType::Email
            && let Some(resolve) = &mut self.resolve
            && let Some(href) = resolve(dest_url, offset)
        {
            *dest_url = href.into();
        }
    }

    fn raw_html<'e>(&mut self, html: CowStr<'e>, offset: usize) -> CowStr<'e> {
        match &mut self.resolve {
            Some(resolve) if may_have_address(&html) => {
                readdressed(&html, |url| resolve(url, offset)).into()
            }
            _ => html,
        }
    }
}
