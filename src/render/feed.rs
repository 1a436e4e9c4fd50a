//! The Atom feed, the sitemap and robots.txt. A static file at one of these paths replaces it.

use std::io;
use std::sync::Arc;

use jiff::Zoned;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use url::Url;

use super::outline::{FEED, Outline};
use super::variables::summary_html;
use crate::base::diagnostic::Problems;
use crate::config::Config;
use crate::formats::date::rfc3339;
use crate::markdown::raw::readdressed;
use crate::output::{Body, Outputs};
use crate::site::page::Page;

const SITEMAP: &str = "sitemap.xml";
const FEED_ENTRIES: usize = 20;
/// The sitemap protocol's limit for one file.
const SITEMAP_URLS: usize = 50_000;
const SITEMAP_NAMESPACE: (&str, &str) = ("xmlns", "http://www.sitemaps.org/schemas/sitemap/0.9");

type Xml = Writer<Vec<u8>>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SitemapItem {
    url: String,
    last_modified: Option<String>,
}

/// A page of the feed.
struct FeedPost<'a> {
    page: &'a Page,
    published: &'a Zoned,
    updated: &'a Zoned,
}

pub fn add(
    config: &Config,
    pages: &[Arc<Page>],
    outline: &Outline,
    outputs: &mut Outputs,
    problems: &Problems,
) {
    outputs.add_default(FEED, feed(config, pages, outline), problems);
    let sitemap_url = config.base.absolute(SITEMAP);
    let robots = format!("User-agent: *\nAllow: /\n\nSitemap: {sitemap_url}\n");
    outputs.add_default("robots.txt", robots.into(), problems);
    add_sitemaps(
        config,
        &sitemap_items(config, pages, outline),
        outputs,
        problems,
    );
}

fn sitemap_items(config: &Config, pages: &[Arc<Page>], outline: &Outline) -> Vec<SitemapItem> {
    let mut items = Vec::new();
    for html_page in &outline.html_pages {
        let page = html_page.page.map(|index| &*pages[index]);
        if matches!(html_page.kind, "404" | "search")
            || html_page.is_continuation()
            || page.is_some_and(|page| page.exposure.is_noindex())
        {
            continue;
        }
        let entry = page.map(|page| &page.entry);
        let modified = entry.and_then(|entry| entry.updated.as_ref().or(entry.date.as_ref()));
        items.push(SitemapItem {
            url: config.base.absolute(&html_page.path),
            last_modified: modified.map(rfc3339),
        });
    }
    items.sort_unstable();
    items
}

/// One sitemap, or several and their index.
fn add_sitemaps(
    config: &Config,
    items: &[SitemapItem],
    outputs: &mut Outputs,
    problems: &Problems,
) {
    if items.len() <= SITEMAP_URLS {
        outputs.add_default(SITEMAP, sitemap("urlset", "url", items), problems);
        return;
    }
    let mut parts = Vec::new();
    for (index, chunk) in items.chunks(SITEMAP_URLS).enumerate() {
        let path = format!("sitemap-{}.xml", index + 1);
        outputs.add_default(&path, sitemap("urlset", "url", chunk), problems);
        parts.push(SitemapItem {
            url: config.base.absolute(&path),
            last_modified: None,
        });
    }
    let index = sitemap("sitemapindex", "sitemap", &parts);
    outputs.add_default(SITEMAP, index, problems);
}

fn document(
    root: &str,
    attributes: &[(&str, &str)],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> Body {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 1);
    // Writing to memory can't fail.
    let _ = xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("utf-8"), None)));
    let _ = xml
        .create_element(root)
        .with_attributes(attributes.iter().copied())
        .write_inner_content(content);
    Body::Bytes(xml.into_inner().into())
}

/// XML has no way to write these, not even as references.
fn is_forbidden(c: char) -> bool {
    matches!(
        c,
        '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}'
    )
}

fn xml_safe(text: &str) -> String {
    text.replace(is_forbidden, " ")
}

fn element(xml: &mut Xml, name: &str, attributes: &[(&str, &str)], text: &str) -> io::Result<()> {
    let mut element = xml.create_element(name);
    for &(name, value) in attributes {
        element = element.with_attribute((name, xml_safe(value).as_str()));
    }
    if text.is_empty() {
        element.write_empty()?;
    } else {
        element.write_text_content(BytesText::new(&xml_safe(text)))?;
    }
    Ok(())
}

fn link(xml: &mut Xml, rel: &str, media_type: &str, href: &str) -> io::Result<()> {
    let attributes = [("rel", rel), ("type", media_type), ("href", href)];
    element(xml, "link", &attributes, "")
}

fn sitemap(root_name: &str, item_name: &str, items: &[SitemapItem]) -> Body {
    document(root_name, &[SITEMAP_NAMESPACE], |xml| {
        for item in items {
            xml.create_element(item_name).write_inner_content(|xml| {
                element(xml, "loc", &[], &item.url)?;
                if let Some(time) = &item.last_modified {
                    element(xml, "lastmod", &[], time)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    })
}

impl<'a> FeedPost<'a> {
    /// `None` for a page without a date.
    fn of(page: &'a Page) -> Option<Self> {
        let published = page.entry.date.as_ref()?;
        let updated = page.entry.updated.as_ref().unwrap_or(published);
        Some(Self {
            page,
            published,
            updated,
        })
    }
}

fn feed(config: &Config, pages: &[Arc<Page>], outline: &Outline) -> Body {
    let posts: Vec<FeedPost> = outline
        .ordinary
        .iter()
        .map(|&index| &*pages[index])
        .filter(|page| !page.exposure.is_noindex())
        .filter_map(FeedPost::of)
        .take(FEED_ENTRIES)
        .collect();
    let updated = match posts.iter().map(|post| post.updated).max() {
        Some(latest) => rfc3339(latest),
        None => "1970-01-01T00:00:00+00:00".into(),
    };
    let home = config.base.as_str();
    // Atom requires an author.
    let author = config.author.as_ref().unwrap_or(&config.title);
    let language = xml_safe(&config.language);
    let attributes = [
        ("xmlns", "http://www.w3.org/2005/Atom"),
        ("xml:lang", &language),
    ];
    document("feed", &attributes, |xml| {
        element(xml, "id", &[], home)?;
        element(xml, "title", &[], &config.title)?;
        if let Some(description) = &config.description {
            element(xml, "subtitle", &[], description)?;
        }
        element(xml, "updated", &[], &updated)?;
        link(
            xml,
            "self",
            "application/atom+xml",
            &config.base.absolute(FEED),
        )?;
        link(xml, "alternate", "text/html", home)?;
        xml.create_element("author")
            .write_inner_content(|xml| element(xml, "name", &[], author))?;
        for post in &posts {
            xml.create_element("entry")
                .write_inner_content(|xml| entry(xml, config, post))?;
        }
        Ok(())
    })
}

fn entry(xml: &mut Xml, config: &Config, post: &FeedPost) -> io::Result<()> {
    let page = post.page;
    let url = config.base.absolute(&page.path);
    element(xml, "id", &[], &url)?;
    element(xml, "title", &[], &page.title)?;
    link(xml, "alternate", "text/html", &url)?;
    element(xml, "published", &[], &rfc3339(post.published))?;
    element(xml, "updated", &[], &rfc3339(post.updated))?;
    for tag in &page.tags {
        element(xml, "category", &[("term", tag)], "")?;
    }
    let summary = with_absolute_links(&summary_html(page), &url);
    element(xml, "summary", &[("type", "html")], &summary)?;
    let content = with_absolute_links(&page.content.html, &url);
    let attributes = [("type", "html"), ("xml:lang", &page.lang)];
    element(xml, "content", &attributes, &content)
}

fn with_absolute_links(html: &str, page_url: &str) -> String {
    let page_url = Url::parse(page_url).ok();
    readdressed(html, |href| {
        let is_absolute = Url::parse(href).is_ok();
        if is_absolute {
            return None;
        }
        page_url.as_ref()?.join(href).ok().map(String::from)
    })
}
