//! What a site's settings allow an author to leave short: bare URLs, `:emoji:` and `[[wikilinks]]`.

use std::borrow::Cow;
use std::ops::Range;

use linkify::{LinkFinder, LinkKind};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::events::Spanned;
use super::headings::anchor;
use crate::base::edits::Edits;
use crate::base::text::is_east_asian;
use crate::base::urls;
use crate::config::{MarkdownSettings, Math};
use crate::media::is_document;

/// Starts the URL that a wikilink has until it is resolved.
const BY_NAME: &str = "@@/";

/// The name that a wikilink gave, from the path of its URL.
pub fn wikilink_name(path: &str) -> Option<Cow<'_, str>> {
    path.strip_prefix(BY_NAME).map(urls::decode)
}

fn wikilink_url(target: &str) -> String {
    // In a table, the bar before a wikilink's text is escaped.
    let target = target.trim_end_matches('\\');
    let (name, heading) = target.split_once('#').unwrap_or((target, ""));
    let mut url = String::new();
    if !name.trim().is_empty() {
        url = format!(
            "{BY_NAME}{}",
            utf8_percent_encode(name.trim(), NON_ALPHANUMERIC)
        );
    }
    // A block's id, after `^`, is in no page.
    if is_document(name.trim()) && !heading.is_empty() {
        url.extend(["#", heading]);
    } else if !heading.is_empty() && !heading.starts_with('^') {
        url.extend(["#", &anchor(heading)]);
    }
    url
}

pub fn expand<'a>(
    source: &str,
    events: Vec<Spanned<'a>>,
    settings: MarkdownSettings,
    rewrites: &mut Edits,
) -> Vec<Spanned<'a>> {
    if !(settings.autolink || settings.emoji || settings.wikilinks || settings.math == Math::Mathml)
    {
        return events;
    }
    let mut expanded = Vec::with_capacity(events.len());
    let mut enclosing = Enclosing::default();
    for (mut event, range) in events {
        enclosing.pass(&event);
        match &mut event {
            Event::Start(
                Tag::Link {
                    link_type: LinkType::WikiLink { .. },
                    dest_url,
                    ..
                }
                | Tag::Image {
                    link_type: LinkType::WikiLink { .. },
                    dest_url,
                    ..
                },
            ) => *dest_url = wikilink_url(dest_url).into(),
            // As in `<code>$HOME/$USER</code>`.
            Event::InlineMath(_) if enclosing.code > 0 => {
                event = Event::Text(source[range.clone()].to_owned().into());
            }
            Event::Text(text) if enclosing.code == 0 && text.contains(':') => {
                if settings.emoji && rewrite_emoji(source, &range, rewrites) {
                    *text = with_emoji(text).into();
                }
                if settings.autolink && enclosing.links == 0 && text.contains("://") {
                    let pieces = with_links(text).into_iter();
                    expanded.extend(pieces.map(|piece| (piece, range.clone())));
                    continue;
                }
            }
            _ => {}
        }
        expanded.push((event, range));
    }
    expanded
}

/// How many elements of each kind are open, in Markdown or in raw HTML.
#[derive(Default)]
struct Enclosing {
    code: usize,
    links: usize,
}

impl Enclosing {
    fn pass(&mut self, event: &Event) {
        let (count, opens) = match event {
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => (&mut self.code, true),
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock) => (&mut self.code, false),
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => (&mut self.links, true),
            Event::End(TagEnd::Link | TagEnd::Image) => (&mut self.links, false),
            Event::InlineHtml(tag) => {
                let mut words = tag.split(|c: char| !c.is_ascii_alphanumeric());
                let name = words.find(|word| !word.is_empty()).unwrap_or_default();
                match name.to_ascii_lowercase().as_str() {
                    "a" => (&mut self.links, !tag.starts_with("</")),
                    "code" | "pre" | "kbd" | "samp" | "script" | "style" => {
                        (&mut self.code, !tag.starts_with("</"))
                    }
                    _ => return,
                }
            }
            _ => return,
        };
        *count = if opens {
            *count + 1
        } else {
            count.saturating_sub(1)
        };
    }
}

/// Each `:name:` that stands apart from letters and digits, unlike the middle of `1:100:2`.
fn emoji_in(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let colons: Vec<usize> = text.match_indices(':').map(|(offset, _)| offset).collect();
    let mut found: Vec<(Range<usize>, &str)> = Vec::new();
    for pair in colons.windows(2) {
        let range = pair[0]..pair[1] + 1;
        let is_free = found.last().is_none_or(|(last, _)| last.end <= range.start);
        let is_apart = !text[..range.start]
            .ends_with(|c: char| c.is_ascii_alphanumeric() || "/\\:".contains(c))
            || found
                .last()
                .is_some_and(|(last, _)| last.end == range.start);
        if is_free
            && is_apart
            && !text[range.end..].starts_with(|c: char| c.is_ascii_alphanumeric())
            && let Some(emoji) = emojis::get_by_shortcode(&text[pair[0] + 1..pair[1]])
        {
            found.push((range, emoji.as_str()));
        }
    }
    found
}

/// Gives whether that stretch of the source has any.
fn rewrite_emoji(source: &str, range: &Range<usize>, rewrites: &mut Edits) -> bool {
    // The range of a text leaves out a backslash that escapes its first character.
    let start = range.start - usize::from(source[..range.start].ends_with('\\'));
    let found = emoji_in(&source[start..range.end]);
    for (own, emoji) in &found {
        rewrites.replace(start + own.start..start + own.end, *emoji);
    }
    !found.is_empty()
}

fn with_emoji(text: &str) -> String {
    let mut edits = Edits::default();
    for (range, emoji) in emoji_in(text) {
        edits.replace(range, emoji);
    }
    edits.apply(text, &mut [])
}

/// The text with each web address in it as a link.
fn with_links(text: &str) -> Vec<Event<'static>> {
    let piece = |text: &str| Event::Text(text.to_owned().into());
    // A script without spaces goes on right after an address.
    let spaced = text.replace(is_east_asian, "   ");
    let mut events = Vec::new();
    let mut done = 0;
    for link in LinkFinder::new().kinds(&[LinkKind::Url]).links(&spaced) {
        let url = link.as_str();
        let rest = &text[link.end()..];
        let end = link.end()
            + if url.ends_with(['/', '#', '=']) {
                path_length(rest)
            } else {
                0
            };
        if link.start() < done || !urls::is_web_url(url) {
            continue;
        }
        let url = &text[link.start()..end];
        events.extend([
            piece(&text[done..link.start()]),
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                dest_url: url.to_owned().into(),
                title: "".into(),
                id: "".into(),
            }),
            piece(url),
            Event::End(TagEnd::Link),
        ]);
        done = end;
    }
    events.push(piece(&text[done..]));
    events.retain(|event| *event != Event::Text("".into()));
    events
}

/// How much of the text after an address that ends in a slash still belongs to it, as in
/// `/wiki/東京`. Hiragana there is a particle, and punctuation shows that a sentence goes on.
fn path_length(rest: &str) -> usize {
    let word = rest.split(char::is_whitespace).next().unwrap_or_default();
    let is_sentence = word.contains(|c: char| is_east_asian(c) && !c.is_alphanumeric());
    let is_particle = word.starts_with(|c| matches!(c, 'ぁ'..='ゖ'));
    if word.starts_with(is_east_asian) && !is_sentence && !is_particle {
        word.len()
    } else {
        0
    }
}
