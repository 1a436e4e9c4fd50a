//! Adds what a page needs beyond CommonMark's HTML: resolved links, anchors, highlighting and accessible wrappers.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Tag, TagEnd};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::highlight::highlight;
use super::raw::{may_have_address, readdressed};
use super::{Spanned, text_of};
use crate::base::html::escape;
use crate::base::memo::{Memo, fingerprint};

pub type CodeMemo = Memo<Option<Arc<str>>>;

#[derive(Serialize)]
pub struct Heading {
    pub level: usize,
    pub id: String,
    pub title: String,
}

pub struct Decorator<'a> {
    /// The URL for a link at an offset, if it needs another.
    pub resolve: &'a mut dyn FnMut(&str, usize) -> Option<String>,
    /// Present when code is highlighted.
    pub code: Option<&'a CodeMemo>,
    pub toc: Vec<Heading>,
    /// How often each id was wanted.
    pub ids: FxHashMap<String, usize>,
}

/// As on GitHub: lower case, with hyphens for spaces and without punctuation. Other scripts are kept.
fn anchor(title: &str) -> String {
    let is_kept = |c: &char| {
        c.is_alphanumeric()
            || matches!(c, '-' | '_' | ' ')
            || unicode_normalization::char::is_combining_mark(*c)
    };
    let id: String = title.to_lowercase().chars().filter(is_kept).collect();
    Some(id.trim().replace(' ', "-"))
        .filter(|id| !id.is_empty())
        .unwrap_or_else(|| "section".into())
}

fn raw<'e>(html: impl Into<CowStr<'e>>) -> Event<'e> {
    Event::InlineHtml(html.into())
}

impl Decorator<'_> {
    /// Gives each event with the position of the one that it came from.
    pub fn decorate<'e>(&mut self, events: &[Spanned<'e>]) -> Vec<(usize, Event<'e>)> {
        let mut out = Vec::with_capacity(events.len() + 16);
        let mut at = 0;
        while let Some((event, range)) = events.get(at) {
            let from = at;
            at += 1;
            let inside = |end: TagEnd| {
                &events[from + 1..][..events[from + 1..]
                    .iter()
                    .position(|(event, _)| *event == Event::End(end))
                    .unwrap_or(0)]
            };
            let mut push = |event| out.push((from, event));
            match event.clone() {
                Event::Start(Tag::CodeBlock(kind)) => {
                    at += inside(TagEnd::CodeBlock).len() + 1;
                    push(Event::Html(
                        self.code_block(&kind, &text_of(inside(TagEnd::CodeBlock)))
                            .into(),
                    ));
                }
                Event::Start(Tag::HtmlBlock) => {
                    at += inside(TagEnd::HtmlBlock).len() + 1;
                    let lines = inside(TagEnd::HtmlBlock).iter().filter_map(|(line, _)| {
                        if let Event::Html(text) | Event::Text(text) = line {
                            Some(&**text)
                        } else {
                            None
                        }
                    });
                    push(Event::Html(
                        self.raw_html(lines.collect::<String>().into(), range.start),
                    ));
                }
                Event::InlineHtml(html) => push(raw(self.raw_html(html, range.start))),
                Event::Start(Tag::Heading {
                    level,
                    id,
                    classes,
                    attrs,
                }) => {
                    let id = self.heading(
                        level as usize,
                        id.as_deref(),
                        text_of(inside(TagEnd::Heading(level))),
                    );
                    push(Event::Start(Tag::Heading {
                        level,
                        id: Some(id.into()),
                        classes,
                        attrs,
                    }));
                }
                Event::End(TagEnd::Heading(_)) => {
                    let link = |heading: &Heading| {
                        format!(
                            r##"<a class="anchor" href="#{}" aria-label="Link to: {}"></a>"##,
                            escape(&heading.id),
                            escape(&heading.title)
                        )
                    };
                    self.toc
                        .last()
                        .map(link)
                        .map(raw)
                        .into_iter()
                        .chain([event.clone()])
                        .for_each(push);
                }
                Event::Start(mut tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
                    if let Tag::Link {
                        link_type,
                        dest_url,
                        ..
                    }
                    | Tag::Image {
                        link_type,
                        dest_url,
                        ..
                    } = &mut tag
                        && *link_type != LinkType::Email
                        && let Some(href) = (self.resolve)(dest_url, range.start)
                    {
                        *dest_url = href.into();
                    }
                    push(Event::Start(tag));
                }
                Event::Start(Tag::Table(_)) => {
                    [raw(r#"<div class="table" tabindex="0">"#), event.clone()]
                        .into_iter()
                        .for_each(push)
                }
                Event::End(TagEnd::Table) => {
                    [event.clone(), raw("</div>\n")].into_iter().for_each(push)
                }
                Event::Start(Tag::BlockQuote(Some(kind))) => [
                    event.clone(),
                    raw(format!("<p class=\"alert-title\">{kind:?}</p>\n")),
                ]
                .into_iter()
                .for_each(push),
                Event::TaskListMarker(true) => push(raw(
                    r#"<input disabled type="checkbox" checked aria-label="Done"> "#,
                )),
                Event::TaskListMarker(false) => push(raw(
                    r#"<input disabled type="checkbox" aria-label="Not done"> "#,
                )),
                Event::InlineMath(maths) => [
                    raw(r#"<span class="math">"#),
                    Event::Text(format!("${maths}$").into()),
                    raw("</span>"),
                ]
                .into_iter()
                .for_each(push),
                Event::DisplayMath(maths) => [
                    raw(r#"<span class="math display">"#),
                    Event::Text(format!("$${maths}$$").into()),
                    raw("</span>"),
                ]
                .into_iter()
                .for_each(push),
                other => push(other),
            }
        }
        out
    }

    fn raw_html<'e>(&mut self, html: CowStr<'e>, offset: usize) -> CowStr<'e> {
        if may_have_address(&html) {
            readdressed(&html, |url| (self.resolve)(url, offset)).into()
        } else {
            html
        }
    }

    fn heading(&mut self, level: usize, own_id: Option<&str>, title: String) -> String {
        let wanted = own_id.map_or_else(|| anchor(&title), String::from);
        let mut id = wanted.clone();
        while self.ids.contains_key(&id) && own_id.is_none() {
            let repeats = self.ids.entry(wanted.clone()).or_default();
            *repeats += 1;
            id = format!("{wanted}-{repeats}");
        }
        self.ids.entry(id.clone()).or_default();
        self.toc.push(Heading {
            level,
            id: id.clone(),
            title,
        });
        id
    }

    fn code_block(&self, kind: &CodeBlockKind, code: &str) -> String {
        // Other generators add options after the language: `js{1,3}`, `rust,linenos`, `js:line-numbers`.
        let info = if let CodeBlockKind::Fenced(info) = kind {
            info
        } else {
            ""
        };
        let language = info
            .split([' ', '\t', ',', '{', ':'])
            .next()
            .unwrap_or_default();
        let lit = self.code.and_then(|memo| {
            memo.get(fingerprint(&(language, code)), || {
                highlight(language, code).map(Arc::from)
            })
        });
        let class = if language.is_empty() {
            String::new()
        } else {
            format!(r#" class="language-{}""#, escape(language))
        };
        format!(
            "<pre tabindex=\"0\"><code{class}>{}</code></pre>\n",
            lit.as_deref()
                .map_or_else(|| html_escape::encode_text(code), Into::into)
        )
    }
}
