//! Finds the links, comments and visible text in a stretch of raw HTML.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use lol_html::html_content::{Attribute, TextType};
use lol_html::{Settings, doc_comments, doc_text, element, end_tag};

use crate::base::html::{self, Edits};
use crate::base::text::one_line;

/// A URL in an attribute.
pub struct UrlAttribute {
    pub range: Range<usize>,
    pub url: String,
}

#[derive(Clone, Copy, PartialEq)]
enum RubyPlace {
    Outside,
    Base,
    Reading,
    JustAfter,
}

#[derive(Default)]
pub struct Raw {
    pub addresses: Vec<UrlAttribute>,
    pub comments: Vec<Range<usize>>,
    pub text: String,
}

impl Raw {
    pub fn read(source: &str) -> Self {
        let mut addresses = Vec::new();
        let mut comments = Vec::new();
        let mut text = String::new();
        let place = Rc::new(Cell::new(RubyPlace::Outside));
        let on_element = element!("*", |element| {
            for attribute in element.attributes() {
                push_addresses(attribute, source, &mut addresses);
            }
            let (inside, after) = match element.tag_name().as_str() {
                "ruby" => (RubyPlace::Base, RubyPlace::JustAfter),
                "rt" | "rp" if place.get() != RubyPlace::Outside => {
                    (RubyPlace::Reading, RubyPlace::Base)
                }
                _ => {
                    if place.get() == RubyPlace::JustAfter {
                        place.set(RubyPlace::Outside);
                    }
                    return Ok(());
                }
            };
            place.set(inside);
            let place = place.clone();
            element.on_end_tag(end_tag!(move |_| {
                place.set(after);
                Ok(())
            }))
        });
        let on_comment = doc_comments!(|comment| {
            comments.push(comment.source_location().bytes());
            Ok(())
        });
        let mut starts_node = true;
        let on_text = doc_text!(|chunk| {
            if chunk.text_type() == TextType::Data && place.get() != RubyPlace::Reading {
                // A tag parts words, but those of ruby stand inside them.
                if starts_node && place.get() == RubyPlace::Outside {
                    text.push(' ');
                }
                text.push_str(chunk.as_str());
                starts_node = chunk.last_in_text_node();
                if starts_node && place.get() == RubyPlace::JustAfter {
                    place.set(RubyPlace::Outside);
                }
            }
            Ok(())
        });
        let settings = Settings::new()
            .append_element_content_handler(on_element)
            .append_document_content_handler(on_comment)
            .append_document_content_handler(on_text);
        html::scan(source.as_bytes(), settings, || false);
        Self {
            addresses,
            comments,
            text: one_line(&html::unescape(&text)),
        }
    }

    /// Adds an edit for each address that `change` has another URL for. The HTML stands at
    /// `offset` in the edited text.
    pub fn readdress(
        &self,
        offset: usize,
        edits: &mut Edits,
        mut change: impl FnMut(&str) -> Option<String>,
    ) {
        for UrlAttribute { range, url } in &self.addresses {
            if let Some(changed) = change(url).filter(|changed| changed != url) {
                edits.replace(
                    range.start + offset..range.end + offset,
                    html::escape(&changed),
                );
            }
        }
    }
}

fn push_addresses(attribute: &Attribute, source: &str, addresses: &mut Vec<UrlAttribute>) {
    let Some(location) = attribute.value_source_location() else {
        return;
    };
    let Some(value) = source.get(location.bytes()) else {
        return;
    };
    let urls: Vec<&str> = match attribute.name().as_str() {
        "href" | "src" | "poster" => vec![value.trim()],
        "srcset" if !value.contains("data:") => value
            .split(',')
            .filter_map(|candidate| candidate.split_whitespace().next())
            .collect(),
        _ => return,
    };
    for url in urls {
        // Each URL is a slice of `source`.
        let start = url.as_ptr() as usize - source.as_ptr() as usize;
        addresses.push(UrlAttribute {
            range: start..start + url.len(),
            url: html::unescape(url).into_owned(),
        });
    }
}

/// The HTML with other URLs.
pub fn readdressed(source: &str, change: impl FnMut(&str) -> Option<String>) -> String {
    let mut edits = Edits::default();
    Raw::read(source).readdress(0, &mut edits, change);
    edits.apply(source, &mut [])
}

/// Spares the parser the many tags like `<b>` that have nothing to find.
pub fn may_have_address(source: &str) -> bool {
    source.contains('=')
}
