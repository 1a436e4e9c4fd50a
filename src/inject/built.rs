//! A page of the host's output: its metadata from the usual places, and its main text as Markdown.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use indexmap::IndexSet;
use jiff::Zoned;
use jiff::tz::TimeZone;
use lol_html::{Settings, doctype, element};
use rustc_hash::{FxHashMap, FxHashSet};
use scraper::ElementRef;
use serde_json::Value;
use url::Url;

use super::listings::{self, Mention};
use super::selectors::Selectors;
use crate::base::text::one_line;
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::date;
use crate::html::tree::{Tree, attribute};
use crate::html::{self, main_text, unseen};
use crate::markdown;
use crate::markdown::from_html::MainText;
use crate::publish::head_scan;
use crate::records::fields::values_at;
use crate::site::entry::is_noindex;

/// In a page's head block, this says that a source hid the page. Elsewhere, its generator did.
pub const HIDDEN_MARK: &str = "<!--toolpress:hidden-->";

#[derive(Clone)]
pub struct BuiltPage {
    pub file: File,
    pub path: String,
    pub bytes: Bytes,
    /// The bytes that the head block replaces: an earlier run's, or none.
    pub replaced: Range<usize>,
    /// Or why it can't be read.
    pub content: Result<Content, String>,
    /// Whether it is another page's AMP or print version.
    pub is_version: bool,
    /// Whether a source hid these very bytes in an earlier run.
    pub was_hidden: bool,
    /// Whether a plugin has found in the generator's data that it is hidden.
    pub is_marked_hidden: bool,
}

#[derive(Clone)]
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
    pub text: Arc<MainText>,
    pub is_noindex: bool,
    pub has_chosen_region: bool,
    /// The indexes of the entries of `inject.exclude` that match an element of it.
    pub matched_excludes: FxHashSet<usize>,
    /// Whether it looks like a list of other pages.
    pub is_listing: bool,
    /// Whether it shows another page as listings do, if only one.
    pub has_teaser: bool,
    pub mentions: Arc<[Mention]>,
}

impl BuiltPage {
    /// `None` for a file that must stay as it is: a redirect stub, a fragment, or a page in UTF-16.
    pub fn read(file: File, bytes: Bytes, selectors: &Selectors, zone: &TimeZone) -> Option<Self> {
        let path = urls::page_path(&file.relative)?;
        let is_utf16 = bytes.iter().take(4).any(|byte| *byte == 0);
        if is_utf16 {
            return None;
        }
        let replaced = head_scan::block_range(&bytes, false);
        let html = without(&bytes, &replaced);
        if html.as_ref().is_ok_and(|html| !is_document(html)) {
            return None;
        }
        let content = match html.and_then(|html| Tree::parse(&html)) {
            Ok(tree) => Ok(Content::read(tree, selectors, zone)?),
            Err(why) => Err(why),
        };
        let has_mark = |part: &[u8]| memchr::memmem::find(part, HIDDEN_MARK.as_bytes()).is_some();
        Some(Self {
            was_hidden: has_mark(&bytes[replaced.clone()]),
            is_marked_hidden: has_mark(&bytes[replaced.end..]),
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

    /// Its main text once more. Trees aren't kept, since they take many times a page's size.
    pub fn main_tree(&self, selectors: &Selectors) -> Option<Tree> {
        let mut tree = Tree::parse(&without(&self.bytes, &self.replaced).ok()?).ok()?;
        unseen::remove(&mut tree);
        selectors.narrow(&mut tree);
        main_text::remove_noise(&mut tree);
        Some(tree)
    }

    /// What its links are relative to.
    pub fn link_base(&self, config: &Config) -> Option<Url> {
        let base = self.content.as_ref().ok()?.base.as_deref();
        let url = Url::parse(&config.base.absolute(&self.path)).ok()?;
        url.join(base.unwrap_or_default()).ok()
    }
}

/// An earlier run's block is no part of the page, even where stray text has ended the head before it.
fn without(bytes: &[u8], block: &Range<usize>) -> Result<String, String> {
    String::from_utf8([&bytes[..block.start], &bytes[block.end..]].concat())
        .map_err(|_| "it isn't UTF-8".to_owned())
}

/// A fragment has none of these tags, which a tree would supply.
fn is_document(html: &str) -> bool {
    let is_found = Cell::new(false);
    let found = || {
        is_found.set(true);
        Ok(())
    };
    let settings = Settings::new()
        .append_element_content_handler(element!("html, head, body, title, meta", |_| found()))
        .append_document_content_handler(doctype!(|_| found()));
    html::scan(html.as_bytes(), settings, || is_found.get());
    is_found.get()
}

/// The values of `<meta>` and `<link>` by their names, and those of `lang` and `base`.
struct Metadata(FxHashMap<String, Vec<String>>);

impl Metadata {
    fn of(tree: &Tree) -> Self {
        let mut values = FxHashMap::<String, Vec<String>>::default();
        for element in tree.root().descendent_elements() {
            let (key, value) = match element.value().name() {
                "meta" => (
                    ["name", "property", "itemprop", "http-equiv"]
                        .into_iter()
                        .find_map(|key| attribute(element, key)),
                    "content",
                ),
                "link" => (attribute(element, "rel"), "href"),
                "html" => (Some("lang"), "lang"),
                "base" => (Some("base"), "href"),
                _ => continue,
            };
            if let Some((key, value)) =
                key.zip(attribute(element, value).filter(|value| !value.is_empty()))
            {
                values
                    .entry(key.to_ascii_lowercase())
                    .or_default()
                    .push(value.to_owned());
            }
        }
        Self(values)
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0.get(key).into_iter().flatten().map(String::as_str)
    }

    /// The first value of the first of these keys that has one.
    fn value(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.values(key).next())
    }
}

impl Content {
    /// `None` for a redirect stub.
    fn read(mut tree: Tree, selectors: &Selectors, zone: &TimeZone) -> Option<Self> {
        let found = Metadata::of(&tree);
        if found
            .values("refresh")
            .any(|refresh| refresh.to_ascii_lowercase().contains("url"))
        {
            return None;
        }
        let scripts = tree
            .named("script")
            .filter(|script| attribute(*script, "type") == Some("application/ld+json"));
        let linked_data: Vec<Value> = scripts
            .filter_map(|script| serde_json::from_str(&String::from_iter(script.text())).ok())
            .collect();
        let tab_title = tree
            .named("title")
            .next()
            .map(|title| one_line(&String::from_iter(title.text())));
        let has_chosen_region = selectors
            .chosen
            .as_ref()
            .is_some_and(|chosen| tree.root().select(chosen).next().is_some());
        let matched_excludes = tree
            .elements()
            .flat_map(|element| selectors.excluding(element))
            .collect();

        unseen::remove(&mut tree);
        let headings: Vec<String> = texts(tree.named("h1")).collect();
        let tags = tags(&found, &tree);
        let has_articles = tree.named("article").nth(1).is_some();

        selectors.narrow(&mut tree);
        // A listing has several articles, whose dates aren't its own.
        let time = tree
            .named("time")
            .find_map(|time| attribute(time, "datetime"))
            .filter(|_| !has_articles)
            .map(String::from);
        main_text::remove_noise(&mut tree);

        let meta = |keys: &[&str]| found.value(keys).map(String::from);
        let site_name = meta(&["og:site_name"]);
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
            time.as_deref(),
        ];
        Some(Self {
            titles: title
                .iter()
                .chain(&tab_title)
                .chain(&headings)
                .cloned()
                .collect(),
            date: dates.into_iter().find_map(|text| date::parse(text?, zone)),
            tags,
            lang: meta(&["lang", "content-language"]),
            // MkDocs' own theme prints Python's word for no description.
            summary: meta(&["description", "og:description"]).filter(|summary| summary != "None"),
            canonical: meta(&["canonical", "og:url"]),
            amp: meta(&["amphtml"]),
            base: meta(&["base"]),
            is_noindex: found.values("robots").any(is_noindex),
            has_chosen_region,
            matched_excludes,
            is_listing: has_articles || listings::is_mostly_links(&tree),
            has_teaser: listings::teasers(&tree).next().is_some(),
            mentions: listings::mentions(&tree)
                .map(|(_, mention)| mention)
                .collect(),
            text: Arc::new(MainText::of(&tree)),
            title,
            tab_title,
            site_name,
        })
    }
}

/// The plain text of each element that has any.
fn texts<'a>(elements: impl Iterator<Item = ElementRef<'a>>) -> impl Iterator<Item = String> {
    let plain_text = |element: ElementRef| {
        one_line(&markdown::plain_from_html(&element.inner_html()).unwrap_or_default())
    };
    elements.map(plain_text).filter(|text| !text.is_empty())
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
    let whole = tab_title
        .filter(|title| heading.is_some() && headings.iter().any(|heading| heading == title));
    let title = stated
        .filter(|stated| Some(*stated) != tab_title)
        .or(whole)
        .or(heading)
        .or_else(|| Some(without_site_name(tab_title?, site_name)))?;
    (!title.is_empty()).then(|| title.to_owned())
}

/// From `article:tag`, or else from links to tags, or else from the keywords.
fn tags(found: &Metadata, tree: &Tree) -> Vec<String> {
    let mut tags: IndexSet<String> = found.values("article:tag").map(String::from).collect();
    if tags.is_empty() {
        let is_tag = |link: &ElementRef| {
            attribute(*link, "rel")
                .is_some_and(|kinds| kinds.split_whitespace().any(|kind| kind == "tag"))
        };
        tags = texts(tree.named("a").filter(is_tag))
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
