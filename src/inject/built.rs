//! A page of the host's output: its metadata from the usual places, and its main text as Markdown.

use std::ops::Range;

use indexmap::IndexSet;
use jiff::Zoned;
use jiff::tz::TimeZone;
use rustc_hash::FxHashSet;
use serde_json::Value;
use url::Url;

use crate::base::text::one_line;
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::date;
use crate::html::unescape;
use crate::markdown::from_html::main_text::{Extracted, Region, Selectors};
use crate::markdown::{self, Heading};
use crate::publish::head_scan;
use crate::records::fields::values_at;
use crate::site::entry::is_noindex;

pub struct BuiltPage {
    pub file: File,
    pub path: String,
    pub bytes: Vec<u8>,
    /// The bytes that the head block replaces: an earlier run's, or none.
    pub replaced: Range<usize>,
    /// Or why it can't be read.
    pub content: Result<Content, String>,
    /// Whether it is another page's AMP or print version.
    pub is_version: bool,
}

pub struct Content {
    pub title: Option<String>,
    /// Every text that may name the page, to compare with a source's title.
    pub titles: Vec<String>,
    /// Its `<title>`.
    pub tab_title: Option<String>,
    pub site_name: Option<String>,
    pub date: Option<Zoned>,
    pub tags: Vec<String>,
    pub lang: Option<String>,
    pub summary: Option<String>,
    pub canonical: Option<String>,
    /// The link to its AMP version.
    pub amp: Option<String>,
    /// Its `<base href>`.
    pub base: Option<String>,
    pub markdown: String,
    pub headings: Vec<Heading>,
    pub is_noindex: bool,
    pub has_chosen_region: bool,
    /// The indexes of the entries of `inject.exclude` that match an element of it.
    pub matched_excludes: FxHashSet<usize>,
    /// Whether it looks like a list of other pages.
    pub is_listing: bool,
}

impl BuiltPage {
    /// `None` for a file that must stay as it is: a redirect stub, a fragment, or a page in UTF-16.
    pub fn read(
        file: File,
        bytes: Vec<u8>,
        selectors: &Selectors,
        zone: &TimeZone,
    ) -> Option<Self> {
        let path = urls::page_path(&file.relative)?;
        let is_utf16 = bytes.iter().take(4).any(|byte| *byte == 0);
        if is_utf16 {
            return None;
        }
        // An earlier run's block is no part of the page, even where stray text has ended the head
        // before it.
        let replaced = head_scan::block_range(&bytes, false);
        let own = [&bytes[..replaced.start], &bytes[replaced.end..]].concat();
        let content = match std::str::from_utf8(&own) {
            Err(_) => Err("it isn't UTF-8".to_owned()),
            Ok(html) => {
                let found = Extracted::read(html, selectors);
                let is_redirect = found
                    .values("refresh")
                    .any(|refresh| refresh.to_ascii_lowercase().contains("url"));
                if !found.is_document || is_redirect {
                    return None;
                }
                Content::read(html, &found, zone)
            }
        };
        Some(Self {
            file,
            path,
            bytes,
            replaced,
            content,
            is_version: false,
        })
    }

    /// Its path without a slash at the end. The home page's is empty.
    pub fn id(&self) -> &str {
        self.path.trim_end_matches('/')
    }

    /// What its links are relative to.
    pub fn link_base(&self, config: &Config) -> Option<Url> {
        let base = self.content.as_ref().ok()?.base.as_deref();
        let url = Url::parse(&config.base.absolute(&self.path)).ok()?;
        url.join(base.unwrap_or_default()).ok()
    }
}

impl Content {
    fn read(html: &str, found: &Extracted, zone: &TimeZone) -> Result<Self, String> {
        let main_text = found.main_text(html)?;
        let linked_data: Vec<Value> = found
            .contents(Region::LinkedData, html)
            .filter_map(|json| serde_json::from_str(json).ok())
            .collect();
        let meta = |keys: &[&str]| found.value(keys).map(String::from);

        let site_name = meta(&["og:site_name"]);
        let tab_title = found
            .contents(Region::Title, html)
            .next()
            .map(|title| one_line(&unescape(title)));
        let headings: Vec<String> = texts(found, Region::Heading, html).collect();
        let stated_title = found
            .value(&["og:title", "twitter:title"])
            .or(linked_value(&linked_data, "headline"));
        let title = choose_title(
            stated_title,
            &headings,
            tab_title.as_deref(),
            site_name.as_deref(),
        );

        let stated_date = found.value(&[
            "article:published_time",
            "datepublished",
            "date",
            "dc.date",
            "dcterms.date",
        ]);
        let dates = [
            stated_date,
            linked_value(&linked_data, "datePublished"),
            found.own_time(),
        ];
        Ok(Self {
            titles: title
                .iter()
                .chain(&tab_title)
                .chain(&headings)
                .cloned()
                .collect(),
            date: dates.into_iter().find_map(|text| date::parse(text?, zone)),
            tags: tags(found, html),
            lang: meta(&["lang", "content-language"]),
            summary: meta(&["description", "og:description"]),
            canonical: meta(&["canonical", "og:url"]),
            amp: meta(&["amphtml"]),
            base: meta(&["base"]),
            is_noindex: found.values("robots").any(is_noindex),
            has_chosen_region: found.count(Region::Chosen) > 0,
            matched_excludes: found.matched_excludes(),
            is_listing: found.count(Region::Article) > 1 || is_mostly_links(&main_text.markdown),
            markdown: main_text.markdown,
            headings: main_text.headings,
            title,
            tab_title,
            site_name,
        })
    }
}

/// Whether it has several linked headings, or most of its lines are links.
fn is_mostly_links(markdown: &str) -> bool {
    let lines = || {
        let lines = markdown.lines();
        lines.filter(|line| !line.trim().is_empty() && !line.starts_with("# "))
    };
    let links = || lines().filter(|line| line.starts_with(['-', '#', '[']) && line.contains("]("));
    let teasers = links().filter(|line| line.starts_with('#') && !line.contains("](#"));
    teasers.count() > 1 || 2 * links().count() >= lines().count()
}

/// The plain text of each element of a region that has any.
fn texts(found: &Extracted, region: Region, html: &str) -> impl Iterator<Item = String> {
    let plain_text = |inner: &str| one_line(&markdown::plain_from_html(inner).unwrap_or_default());
    found
        .contents(region, html)
        .map(plain_text)
        .filter(|text| !text.is_empty())
}

/// What the page's JSON-LD gives for a key.
fn linked_value<'a>(linked_data: &'a [Value], key: &str) -> Option<&'a str> {
    linked_data.iter().find_map(|data| {
        let graph = data.get("@graph").unwrap_or(data);
        values_at(graph, key).first()?.as_str()
    })
}

fn choose_title(
    stated: Option<&str>,
    headings: &[String],
    tab_title: Option<&str>,
    site_name: Option<&str>,
) -> Option<String> {
    // A tab's title is often the page's and the site's together, and a heading that it contains
    // says which is which.
    let heading = headings.iter().map(String::as_str).rfind(|heading| {
        tab_title.is_none_or(|tab_title| tab_title.contains(heading)) && Some(*heading) != site_name
    });
    let whole =
        tab_title.filter(|title| heading.is_some() && headings.iter().any(|own| own == title));
    let title = stated
        .filter(|stated| Some(*stated) != tab_title)
        .or(whole)
        .or(heading)
        .or_else(|| Some(without_site_name(tab_title?, site_name)))?;
    (!title.is_empty()).then(|| title.to_owned())
}

/// From `article:tag`, or else from links to tags, or else from the keywords.
fn tags(found: &Extracted, html: &str) -> Vec<String> {
    let mut tags: IndexSet<String> = found.values("article:tag").map(String::from).collect();
    if tags.is_empty() {
        tags = texts(found, Region::Tag, html)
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
    tags.into_iter().collect()
}

pub fn without_site_name<'a>(title: &'a str, site_name: Option<&str>) -> &'a str {
    let Some(name) = site_name else {
        return title;
    };
    let is_separator = |c: char| c.is_whitespace() || "|-–—·:•»".contains(c);
    let before = title
        .strip_suffix(name)
        .filter(|rest| rest.ends_with(is_separator));
    let after = title
        .strip_prefix(name)
        .filter(|rest| rest.starts_with(is_separator));
    let rest = before
        .or(after)
        .unwrap_or_default()
        .trim_matches(is_separator);
    if rest.is_empty() { title } else { rest }
}
