//! `![[…]]`, as Obsidian has it: a picture, perhaps with a width, and otherwise a link.

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::events::{Spanned, element};
use crate::base::edits::Edits;
use crate::media::is_picture;

/// A picture's width goes into its `id`, which only a reference has a use for.
pub fn settle(source: &str, events: &mut [Spanned], rewrites: &mut Edits) {
    for index in 0..events.len() {
        let Event::Start(Tag::Image {
            link_type: link_type @ (LinkType::WikiLink { .. } | LinkType::Inline),
            dest_url,
            title,
            ..
        }) = &events[index].0
        else {
            continue;
        };
        let (link_type, dest_url, title) = (*link_type, dest_url.clone(), title.clone());
        let end = index + element(&events[index..]).len() - 1;
        let name = dest_url
            .split('#')
            .next()
            .unwrap_or_default()
            .trim_end_matches('\\')
            .trim();
        let is_link = link_type != LinkType::Inline && !is_picture(name);
        let mut width = String::new();
        if let (Event::Text(text), range) = &mut events[end - 1]
            && (text.contains('|') || link_type == LinkType::WikiLink { has_pothole: true })
            && let Some((description, number)) = split_width(text)
        {
            let size = &text[description.len()..];
            let instead = if is_link && description.is_empty() {
                name
            } else {
                ""
            };
            if source[range.clone()].ends_with(size) {
                rewrites.replace(range.end - size.len()..range.end, instead);
            }
            width = number.to_string();
            *text = [description, instead].concat().into();
        }
        if is_link {
            let id = "".into();
            events[index].0 = Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            });
            events[end].0 = Event::End(TagEnd::Link);
        } else {
            let id = width.into();
            events[index].0 = Event::Start(Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            });
        }
    }
}

/// Of `200`, `200x100` or `A map|200`.
fn split_width(text: &str) -> Option<(&str, u16)> {
    let (description, size) = text.rsplit_once('|').unwrap_or(("", text));
    let (width, height) = size.trim().split_once('x').unwrap_or((size.trim(), "0"));
    height.parse::<u16>().ok()?;
    Some((description, width.parse().ok()?))
}
