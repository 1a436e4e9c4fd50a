//! `![[…]]`, as Obsidian has it: a picture, perhaps with a width, and otherwise a link.

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::events::{Spanned, element};
use crate::base::edits::Edits;
use crate::media::is_picture;

/// A picture's width goes into its `id`, which a wikilink has no other use for.
pub fn settle(source: &str, events: &mut [Spanned], rewrites: &mut Edits) {
    for index in 0..events.len() {
        let Event::Start(Tag::Image {
            link_type: link_type @ LinkType::WikiLink { has_pothole },
            dest_url,
            title,
            ..
        }) = events[index].0.clone()
        else {
            continue;
        };
        let end = index + element(&events[index..]).len() - 1;
        let name = dest_url.split('#').next().unwrap_or_default();
        if !is_picture(name.trim_end_matches('\\').trim()) {
            let id = "".into();
            events[index].0 = Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            });
            events[end].0 = Event::End(TagEnd::Link);
        } else if has_pothole
            && let (Event::Text(text), range) = &mut events[end - 1]
            && let Some((description, width)) = split_width(text)
        {
            let cut = text.len() - description.len();
            if source[range.clone()].ends_with(&text[description.len()..]) {
                rewrites.replace(range.end - cut..range.end, "");
            }
            let id = width.to_string().into();
            *text = description.to_owned().into();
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
