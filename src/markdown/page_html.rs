//! Adds what a page needs beyond CommonMark's HTML: resolved links, anchors, highlighting and
//! accessible wrappers.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Tag, TagEnd};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::highlight::highlight;
use super::raw::{may_have_address, readdressed};
use super::{Spanned, text_of, until};
use crate::base::html::escape;
use crate::base::memo::{Memo, fingerprint};

pub type CodeMemo = Memo<Option<Arc<str>>>;

#[derive(Serialize, Clone)]
pub struct Heading {
    pub level: usize,
    pub id: String,
    pub title: String,
}

pub struct Decorator<'a> {
    /// The URL for a link at an offset, if it needs another.
    resolve: &'a mut dyn FnMut(&str, usize) -> Option<String>,
    /// Present when code is highlighted.
    code: Option<&'a CodeMemo>,
    pub toc: Vec<Heading>,
    /// How often each id was wanted.
    ids: FxHashMap<String, usize>,
}

/// As on GitHub: lower case, with hyphens for spaces and without punctuation. Other scripts are
/// kept.
fn anchor(title: &str) -> String {
    let is_kept = |c: &char| {
        c.is_alphanumeric()
            || matches!(c, '-' | '_' | ' ')
            || unicode_normalization::char::is_combining_mark(*c)
    };
    let id: String = title.to_lowercase().chars().filter(is_kept).collect();
    let id = id.trim().replace(' ', "-");
    if id.is_empty() { "section".into() } else { id }
}

fn raw<'e>(html: impl Into<CowStr<'e>>) -> Event<'e> {
    Event::InlineHtml(html.into())
}

fn anchor_link(heading: &Heading) -> String {
    format!(
        r##"<a class="anchor" href="#{}" aria-label="Link to: {}"></a>"##,
        escape(&heading.id),
        escape(&heading.title)
    )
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
fn push_with_markup<'e>(event: Event<'e>, mut push: impl FnMut(Event<'e>)) {
    match event {
        Event::Start(Tag::Table(_)) => {
            push(raw(r#"<div class="table" tabindex="0">"#));
            push(event);
        }
        Event::End(TagEnd::Table) => {
            push(event);
            push(raw("</div>\n"));
        }
        Event::Start(Tag::BlockQuote(Some(kind))) => {
            push(event);
            push(raw(format!("<p class=\"alert-title\">{kind:?}</p>\n")));
        }
        Event::TaskListMarker(is_done) => push(raw(checkbox(is_done))),
        Event::InlineMath(maths) => {
            push(raw(r#"<span class="math">"#));
            push(Event::Text(format!("${maths}$").into()));
            push(raw("</span>"));
        }
        Event::DisplayMath(maths) => {
            push(raw(r#"<span class="math display">"#));
            push(Event::Text(format!("$${maths}$$").into()));
            push(raw("</span>"));
        }
        other => push(other),
    }
}

impl<'a> Decorator<'a> {
    pub fn new(
        resolve: &'a mut dyn FnMut(&str, usize) -> Option<String>,
        code: Option<&'a CodeMemo>,
    ) -> Self {
        Self {
            resolve,
            code,
            toc: Vec::new(),
            ids: FxHashMap::default(),
        }
    }

    pub fn decorate<'e>(&mut self, events: &[Spanned<'e>]) -> Vec<Event<'e>> {
        let mut out = Vec::with_capacity(events.len() + 16);
        let mut index = 0;
        while let Some((event, range)) = events.get(index) {
            let following = &events[index + 1..];
            let mut next = index + 1;
            let mut push = |event| out.push(event);
            match event.clone() {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let lines = until(TagEnd::CodeBlock, following);
                    next += lines.len() + 1;
                    push(Event::Html(self.code_block(&kind, &text_of(lines)).into()));
                }
                Event::Start(Tag::HtmlBlock) => {
                    let lines = until(TagEnd::HtmlBlock, following);
                    next += lines.len() + 1;
                    let html = self.raw_html(block_source(lines).into(), range.start);
                    push(Event::Html(html));
                }
                Event::InlineHtml(html) => push(raw(self.raw_html(html, range.start))),
                Event::Start(Tag::Heading {
                    level,
                    id,
                    classes,
                    attrs,
                }) => {
                    let title = text_of(until(TagEnd::Heading(level), following));
                    let id = self.heading(level as usize, id.as_deref(), title);
                    push(Event::Start(Tag::Heading {
                        level,
                        id: Some(id.into()),
                        classes,
                        attrs,
                    }));
                }
                end @ Event::End(TagEnd::Heading(_)) => {
                    if let Some(heading) = self.toc.last() {
                        push(raw(anchor_link(heading)));
                    }
                    push(end);
                }
                Event::Start(mut tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
                    self.resolve_link(&mut tag, range.start);
                    push(Event::Start(tag));
                }
                other => push_with_markup(other, push),
            }
            index = next;
        }
        out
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
            && let Some(href) = (self.resolve)(dest_url, offset)
        {
            *dest_url = href.into();
        }
    }

    fn raw_html<'e>(&mut self, html: CowStr<'e>, offset: usize) -> CowStr<'e> {
        if may_have_address(&html) {
            readdressed(&html, |url| (self.resolve)(url, offset)).into()
        } else {
            html
        }
    }

    /// Adds a heading to the table of contents, and gives its id.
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
        // Other generators add options after the language: `js{1,3}`, `rust,linenos`,
        // `js:line-numbers`.
        let info = match kind {
            CodeBlockKind::Fenced(info) => info,
            CodeBlockKind::Indented => "",
        };
        let language = info
            .split([' ', '\t', ',', '{', ':'])
            .next()
            .unwrap_or_default();
        let highlighted = self.code.and_then(|memo| {
            memo.get(fingerprint(&(language, code)), || {
                highlight(language, code).map(Arc::from)
            })
        });
        let class = if language.is_empty() {
            String::new()
        } else {
            format!(r#" class="language-{}""#, escape(language))
        };
        let html = match highlighted.as_deref() {
            Some(html) => html.into(),
            None => html_escape::encode_text(code),
        };
        format!("<pre tabindex=\"0\"><code{class}>{html}</code></pre>\n")
    }
}
