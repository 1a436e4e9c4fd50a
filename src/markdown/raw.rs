//! Finds the links, comments and visible text in a stretch of raw HTML.

use std::ops::Range;

use lol_html::html_content::TextType;
use lol_html::{Settings, doc_comments, doc_text, element};

use crate::base::html::{self, Edits};

/// A URL in an attribute.
pub struct UrlAttribute {
    pub range: Range<usize>,
    pub url: String,
}

#[derive(Default)]
pub struct Raw {
    pub addresses: Vec<UrlAttribute>,
    pub comments: Vec<Range<usize>>,
    pub text: String,
}

impl Raw {
    pub fn read(source: &str) -> Self {
        let (mut addresses, mut comments, mut text) = (Vec::new(), Vec::new(), String::new());
        let on_element = element!("*", |element| {
            for attribute in element.attributes() {
                let Some(range) = attribute
                    .value_source_location()
                    .map(|location| location.bytes())
                else {
                    continue;
                };
                let Some(value) = source.get(range.clone()) else {
                    continue;
                };
                let urls: Vec<&str> = match attribute.name().as_str() {
                    "href" | "src" | "poster" => vec![value.trim()],
                    "srcset" if !value.contains("data:") => value
                        .split(',')
                        .filter_map(|candidate| candidate.split_whitespace().next())
                        .collect(),
                    _ => continue,
                };
                addresses.extend(urls.into_iter().map(|url| {
                    let start = range.start + (url.as_ptr() as usize - value.as_ptr() as usize);
                    UrlAttribute {
                        range: start..start + url.len(),
                        url: html::unescape(url).into_owned(),
                    }
                }));
            }
            Ok(())
        });
        let on_comment = doc_comments!(|comment| {
            comments.push(comment.source_location().bytes());
            Ok(())
        });
        let on_text = doc_text!(|chunk| {
            if chunk.text_type() == TextType::Data {
                text.extend([
                    chunk.as_str(),
                    if chunk.last_in_text_node() { " " } else { "" },
                ]);
            }
            Ok(())
        });
        let settings = Settings::new()
            .append_element_content_handler(on_element)
            .append_document_content_handler(on_comment);
        html::scan(
            source.as_bytes(),
            settings.append_document_content_handler(on_text),
            || false,
        );
        Self {
            addresses,
            comments,
            text: crate::base::text::one_line(&html::unescape(&text)),
        }
    }

    /// Adds an edit for each address that `change` has another URL for. The HTML stands at `offset` in the edited text.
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
