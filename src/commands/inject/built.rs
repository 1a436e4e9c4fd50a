//! A page of the host's output: its metadata from the usual places, and its main text as Markdown.

use std::ops::Range;

use htmd::HtmlToMarkdown;
use jiff::Zoned;
use jiff::tz::TimeZone;
use serde_json::Value;

use super::extract::{Extracted, Region, Selectors};
use crate::base::walk::File;
use crate::base::{limits, urls};
use crate::formats::date;
use crate::markdown::raw::Raw;
use crate::publish::head;
use crate::site::entry::is_noindex;

pub struct BuiltPage {
    pub file: File,
    pub path: String,
    pub bytes: Vec<u8>,
    /// The bytes that the head block replaces: an earlier run's, or none.
    pub replaced: Range<usize>,
    /// Or why it can't be read.
    pub content: Result<Content, String>,
}

pub struct Content {
    pub title: Option<String>,
    /// Every text that may name the page, to compare with a source's title.
    pub titles: Vec<String>,
    /// Its `<title>`.
    pub tab: Option<String>,
    pub site_name: Option<String>,
    pub date: Option<Zoned>,
    pub tags: Vec<String>,
    pub lang: Option<String>,
    pub summary: Option<String>,
    pub canonical: Option<String>,
    /// Its `<base href>`.
    pub base: Option<String>,
    pub markdown: String,
    pub is_noindex: bool,
    pub has_chosen_part: bool,
    pub has_many_articles: bool,
}

impl BuiltPage {
    /// `None` for a file that must stay as it is: a redirect stub, a fragment, or a page in UTF-16.
    pub fn read(
        file: File,
        bytes: Vec<u8>,
        selectors: &Selectors,
        converter: &HtmlToMarkdown,
        zone: &TimeZone,
    ) -> Option<Self> {
        let path = urls::page_path(&file.relative)?;
        if bytes.iter().take(4).any(|byte| *byte == 0) {
            return None;
        }
        // An earlier run's block is no part of the page, even where stray text has ended the head before it.
        let replaced = head::block_range(&bytes, false);
        let own = [&bytes[..replaced.start], &bytes[replaced.end..]].concat();
        let content = match std::str::from_utf8(&own) {
            Err(_) => Err("it isn't UTF-8".to_owned()),
            Ok(html) => {
                let found = Extracted::read(html, selectors);
                if !found.is_document
                    || found
                        .values("refresh")
                        .any(|refresh| refresh.to_ascii_lowercase().contains("url"))
                {
                    return None;
                }
                Content::read(html, &found, converter, zone)
            }
        };
        Some(Self {
            file,
            path,
            bytes,
            replaced,
            content,
        })
    }

    /// Its path without a slash at the end. The home page's is empty.
    pub fn id(&self) -> &str {
        self.path.trim_end_matches('/')
    }
}

impl Content {
    fn read(
        html: &str,
        found: &Extracted,
        converter: &HtmlToMarkdown,
        zone: &TimeZone,
    ) -> Result<Self, String> {
        if found.is_too_deep {
            return Err(format!(
                "its elements are nested deeper than the limit of {}",
                limits::HTML_NESTING
            ));
        }
        let texts = |part| {
            found
                .contents(part, html)
                .map(|inner| {
                    if inner.contains(['<', '&', '\n']) {
                        Raw::read(inner).text
                    } else {
                        inner.trim().to_owned()
                    }
                })
                .filter(|text| !text.is_empty())
        };
        let linked: Vec<Value> = found
            .contents(Region::LinkedData, html)
            .filter_map(|json| serde_json::from_str(json).ok())
            .collect();
        let linked = |key: &str| {
            linked.iter().find_map(|data| {
                crate::records::fields::values_at(data.get("@graph").unwrap_or(data), key)
                    .first()?
                    .as_str()
            })
        };
        let own = |keys: &[&str]| found.value(keys).map(String::from);

        let (tab, site_name) = (
            found
                .contents(Region::Title, html)
                .next()
                .map(|title| crate::base::text::one_line(&crate::base::html::unescape(title))),
            own(&["og:site_name"]),
        );
        let headings: Vec<String> = texts(Region::Heading).collect();
        // A tab's title is often the page's and the site's together, and a heading that it contains says which is which.
        let heading = headings.iter().rfind(|heading| {
            tab.as_ref().is_none_or(|tab| tab.contains(*heading))
                && Some(*heading) != site_name.as_ref()
        });
        let stated = own(&["og:title", "twitter:title"])
            .or(linked("headline").map(String::from))
            .filter(|title| Some(title) != tab.as_ref());
        let title = stated
            .or(heading.cloned())
            .or_else(|| {
                tab.as_deref()
                    .map(|tab| without_site_name(tab, site_name.as_deref()))
            })
            .filter(|title| !title.is_empty());

        let stated_date = found.value(&[
            "article:published_time",
            "datepublished",
            "date",
            "dc.date",
            "dcterms.date",
        ]);
        let mut tags: Vec<String> = found.values("article:tag").map(String::from).collect();
        if tags.is_empty() {
            tags = texts(Region::Tag)
                .map(|tag| tag.trim_start_matches('#').to_owned())
                .collect();
        }
        if tags.is_empty() {
            tags = found
                .values("keywords")
                .flat_map(|words| words.split(','))
                .map(str::trim)
                .filter(|word| !word.is_empty())
                .map(String::from)
                .collect();
        }
        Ok(Self {
            titles: title.iter().chain(&tab).chain(&headings).cloned().collect(),
            date: [stated_date, linked("datePublished"), found.own_time()]
                .into_iter()
                .find_map(|text| date::parse(text?, zone)),
            tags: tags
                .into_iter()
                .collect::<indexmap::IndexSet<_>>()
                .into_iter()
                .collect(),
            lang: own(&["lang", "content-language"]),
            summary: own(&["description", "og:description"]),
            canonical: own(&["canonical", "og:url"]),
            base: own(&["base"]),
            markdown: converter
                .convert(found.main_html(html).as_str())
                .map_err(|error| error.to_string())?,
            is_noindex: found.values("robots").any(is_noindex),
            has_chosen_part: found.count(Region::Chosen) > 0,
            has_many_articles: found.count(Region::Article) > 1,
            title,
            tab,
            site_name,
        })
    }
}

pub fn without_site_name(title: &str, site_name: Option<&str>) -> String {
    let is_separator = |c: char| c.is_whitespace() || "|-–—·:•»".contains(c);
    let rest = site_name.and_then(|name| {
        let before = title
            .strip_suffix(name)
            .filter(|rest| rest.ends_with(is_separator));
        before.or(title
            .strip_prefix(name)
            .filter(|rest| rest.starts_with(is_separator)))
    });
    rest.map(|rest| rest.trim_matches(is_separator))
        .filter(|rest| !rest.is_empty())
        .unwrap_or(title)
        .to_owned()
}
