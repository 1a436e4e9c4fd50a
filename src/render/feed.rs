//! Feeds, in Atom and RSS. A page or a static file at the path of one replaces it.

use std::io;
use std::sync::{Arc, OnceLock};

use jiff::Zoned;
use rustc_hash::FxHashMap;
use url::Url;

use super::outline::Outline;
use super::variables::summary_html;
use super::xml::{Xml, document, element, xml_safe};
use crate::base::diagnostic::Problems;
use crate::config::Config;
use crate::config::listings::{is_rss, media_type};
use crate::formats::date::rfc3339;
use crate::markdown::raw::readdressed;
use crate::output::{Body, Outputs};
use crate::site::page::Page;

const FEED_ENTRIES: usize = 20;
const ATOM: &str = "http://www.w3.org/2005/Atom";

/// A page of any number of feeds.
struct FeedPost {
    page: Arc<Page>,
    url: String,
    published: Zoned,
    /// Its summary and its content, with absolute links.
    html: OnceLock<[String; 2]>,
}

struct Feed {
    url: String,
    /// That of its listing.
    page_url: String,
    title: String,
    description: Option<String>,
    language: String,
    author: String,
    posts: Vec<Arc<FeedPost>>,
}

pub fn add(
    config: &Config,
    pages: &[Arc<Page>],
    outline: &Outline,
    outputs: &mut Outputs,
    problems: &Problems,
) {
    let mut posts = FxHashMap::default();
    let mut post = |&index: &usize| {
        posts
            .entry(index)
            .or_insert_with(|| FeedPost::of(&pages[index], config))
            .clone()
    };
    for (part, language) in outline.parts.iter().zip(&config.site_languages) {
        for listing in &part.generated {
            for path in listing.feeds(config) {
                let is_home = listing.kind == "home";
                let feed = Feed {
                    url: config.base.absolute(&path),
                    page_url: config.base.absolute(&listing.path),
                    title: if is_home {
                        language.title.clone()
                    } else {
                        format!("{} · {}", listing.title, language.title)
                    },
                    description: language.description.clone(),
                    language: xml_safe(&language.code),
                    // Atom requires an author.
                    author: config.author.as_ref().unwrap_or(&language.title).clone(),
                    posts: listing
                        .members
                        .iter()
                        .filter_map(&mut post)
                        .take(FEED_ENTRIES)
                        .collect(),
                };
                let write = if is_rss(&path) { Feed::rss } else { Feed::atom };
                outputs.add_default(&path, Body::lazy(move || write(&feed)), problems);
            }
        }
    }
}

impl FeedPost {
    /// `None` for a page that no feed has.
    fn of(page: &Arc<Page>, config: &Config) -> Option<Arc<Self>> {
        let published = page
            .entry
            .date
            .clone()
            .filter(|_| !page.exposure.is_noindex())?;
        Some(Arc::new(Self {
            page: page.clone(),
            url: config.base.absolute(&page.path),
            published,
            html: OnceLock::new(),
        }))
    }

    fn updated(&self) -> &Zoned {
        self.page.entry.updated.as_ref().unwrap_or(&self.published)
    }

    fn html(&self) -> &[String; 2] {
        self.html.get_or_init(|| {
            [&summary_html(&self.page), &*self.page.content.html]
                .map(|html| with_absolute_links(html, &self.url))
        })
    }

    fn atom(&self, xml: &mut Xml) -> io::Result<()> {
        let page = &self.page;
        element(xml, "id", &[], &self.url)?;
        element(xml, "title", &[], &page.title)?;
        link(xml, "link", "alternate", "text/html", &self.url)?;
        element(xml, "published", &[], &rfc3339(&self.published))?;
        element(xml, "updated", &[], &rfc3339(self.updated()))?;
        for tag in &page.tags {
            element(xml, "category", &[("term", tag)], "")?;
        }
        let [summary, content] = self.html();
        element(xml, "summary", &[("type", "html")], summary)?;
        element(
            xml,
            "content",
            &[("type", "html"), ("xml:lang", &page.lang)],
            content,
        )
    }

    fn rss(&self, xml: &mut Xml) -> io::Result<()> {
        element(xml, "title", &[], &self.page.title)?;
        element(xml, "link", &[], &self.url)?;
        element(xml, "guid", &[], &self.url)?;
        element(
            xml,
            "pubDate",
            &[],
            &self
                .published
                .strftime("%a, %d %b %Y %H:%M:%S %z")
                .to_string(),
        )?;
        for tag in &self.page.tags {
            element(xml, "category", &[], tag)?;
        }
        let [summary, content] = self.html();
        element(xml, "description", &[], summary)?;
        element(xml, "content:encoded", &[], content)
    }
}

impl Feed {
    fn atom(&self) -> Vec<u8> {
        let updated = match self.posts.iter().map(|post| post.updated()).max() {
            Some(latest) => rfc3339(latest),
            None => "1970-01-01T00:00:00+00:00".into(),
        };
        document(
            "feed",
            &[("xmlns", ATOM), ("xml:lang", &self.language)],
            |xml| {
                element(xml, "id", &[], &self.page_url)?;
                element(xml, "title", &[], &self.title)?;
                if let Some(description) = &self.description {
                    element(xml, "subtitle", &[], description)?;
                }
                element(xml, "updated", &[], &updated)?;
                link(xml, "link", "self", media_type(&self.url), &self.url)?;
                link(xml, "link", "alternate", "text/html", &self.page_url)?;
                xml.create_element("author")
                    .write_inner_content(|xml| element(xml, "name", &[], &self.author))?;
                for post in &self.posts {
                    xml.create_element("entry")
                        .write_inner_content(|xml| post.atom(xml))?;
                }
                Ok(())
            },
        )
    }

    fn rss(&self) -> Vec<u8> {
        let channel = |xml: &mut Xml| {
            element(xml, "title", &[], &self.title)?;
            element(xml, "link", &[], &self.page_url)?;
            element(
                xml,
                "description",
                &[],
                self.description.as_ref().unwrap_or(&self.title),
            )?;
            element(xml, "language", &[], &self.language)?;
            link(xml, "atom:link", "self", media_type(&self.url), &self.url)?;
            for post in &self.posts {
                xml.create_element("item")
                    .write_inner_content(|xml| post.rss(xml))?;
            }
            Ok(())
        };
        let content = ("xmlns:content", "http://purl.org/rss/1.0/modules/content/");
        document(
            "rss",
            &[("version", "2.0"), ("xmlns:atom", ATOM), content],
            |xml| {
                xml.create_element("channel")
                    .write_inner_content(channel)
                    .map(drop)
            },
        )
    }
}

fn link(xml: &mut Xml, name: &str, rel: &str, media_type: &str, href: &str) -> io::Result<()> {
    element(
        xml,
        name,
        &[("rel", rel), ("type", media_type), ("href", href)],
        "",
    )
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
