//! The Atom feed, the sitemap and robots.txt. A static file at one of these paths replaces it.

use std::io;
use std::sync::Arc;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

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

pub fn add(
    config: &Config,
    pages: &[Arc<Page>],
    outline: &Outline,
    outputs: &mut Outputs,
    problems: &Problems,
) {
    outputs.add_default(FEED, feed(config, pages, outline), problems);
    outputs.add_default(
        "robots.txt",
        format!(
            "User-agent: *\nAllow: /\n\nSitemap: {}\n",
            config.base.absolute(SITEMAP)
        )
        .into(),
        problems,
    );

    let indexed = outline.html_pages.iter().filter(|html_page| {
        !matches!(html_page.kind, "404" | "search") && !html_page.is_continuation()
    });
    let entries = indexed
        .map(|html_page| (html_page, html_page.page.map(|at| &*pages[at].entry)))
        .filter(|(_, entry)| entry.is_none_or(|entry| !entry.is_noindex));
    let mut urls: Vec<_> = entries
        .map(|(html_page, entry)| {
            (
                config.base.absolute(&html_page.path),
                entry
                    .and_then(|entry| entry.updated.as_ref().or(entry.date.as_ref()))
                    .map(rfc3339),
            )
        })
        .collect();
    urls.sort_unstable();
    if urls.len() <= SITEMAP_URLS {
        return outputs.add_default(SITEMAP, sitemap("urlset", "url", &urls), problems);
    }
    let mut parts = Vec::new();
    for (number, urls) in urls.chunks(SITEMAP_URLS).enumerate() {
        let path = format!("sitemap-{}.xml", number + 1);
        outputs.add_default(&path, sitemap("urlset", "url", urls), problems);
        parts.push((config.base.absolute(&path), None));
    }
    outputs.add_default(
        SITEMAP,
        sitemap("sitemapindex", "sitemap", &parts),
        problems,
    );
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
fn allowed(text: &str) -> String {
    text.replace(
        |c| matches!(c, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

fn element(xml: &mut Xml, name: &str, attributes: &[(&str, &str)], text: &str) -> io::Result<()> {
    let values: Vec<String> = attributes.iter().map(|(_, value)| allowed(value)).collect();
    let element = xml.create_element(name).with_attributes(
        attributes
            .iter()
            .zip(&values)
            .map(|((name, _), value)| (*name, value.as_str())),
    );
    if text.is_empty() {
        element.write_empty().map(drop)
    } else {
        element
            .write_text_content(BytesText::new(&allowed(text)))
            .map(drop)
    }
}

fn sitemap(root: &str, item: &str, urls: &[(String, Option<String>)]) -> Body {
    document(root, &[SITEMAP_NAMESPACE], |xml| {
        urls.iter().try_for_each(|(url, changed)| {
            let content = |xml: &mut Xml| {
                element(xml, "loc", &[], url).and(
                    changed
                        .iter()
                        .try_for_each(|time| element(xml, "lastmod", &[], time)),
                )
            };
            xml.create_element(item)
                .write_inner_content(content)
                .map(drop)
        })
    })
}

fn feed(config: &Config, pages: &[Arc<Page>], outline: &Outline) -> Body {
    let listed = outline
        .ordinary
        .iter()
        .map(|at| &pages[*at])
        .filter(|page| !page.entry.is_noindex);
    let posts: Vec<_> = listed
        .filter_map(|page| Some((page, page.entry.date.as_ref()?)))
        .take(FEED_ENTRIES)
        .collect();
    let updated = posts
        .iter()
        .map(|(page, date)| page.entry.updated.as_ref().unwrap_or(date))
        .max();
    let (home, language) = (config.base.as_str(), allowed(&config.language));
    document(
        "feed",
        &[
            ("xmlns", "http://www.w3.org/2005/Atom"),
            ("xml:lang", &language),
        ],
        |xml| {
            element(xml, "id", &[], home)?;
            element(xml, "title", &[], &config.title)?;
            config
                .description
                .iter()
                .try_for_each(|text| element(xml, "subtitle", &[], text))?;
            element(
                xml,
                "updated",
                &[],
                &updated.map_or("1970-01-01T00:00:00+00:00".into(), rfc3339),
            )?;
            element(
                xml,
                "link",
                &[
                    ("rel", "self"),
                    ("type", "application/atom+xml"),
                    ("href", &config.base.absolute(FEED)),
                ],
                "",
            )?;
            element(
                xml,
                "link",
                &[("rel", "alternate"), ("type", "text/html"), ("href", home)],
                "",
            )?;
            // Atom requires an author.
            xml.create_element("author").write_inner_content(|xml| {
                element(
                    xml,
                    "name",
                    &[],
                    config.author.as_ref().unwrap_or(&config.title),
                )
            })?;
            posts.iter().try_for_each(|(page, date)| {
                xml.create_element("entry")
                    .write_inner_content(|xml| entry(xml, config, page, date))
                    .map(drop)
            })
        },
    )
}

fn entry(xml: &mut Xml, config: &Config, page: &Page, date: &jiff::Zoned) -> io::Result<()> {
    let url = config.base.absolute(&page.path);
    let own = url::Url::parse(&url).ok();
    let absolute = |html: &str| {
        readdressed(html, |link| {
            own.as_ref()?
                .join(link)
                .ok()
                .filter(|_| url::Url::parse(link).is_err())
                .map(String::from)
        })
    };
    element(xml, "id", &[], &url)?;
    element(xml, "title", &[], &page.title)?;
    element(
        xml,
        "link",
        &[("rel", "alternate"), ("type", "text/html"), ("href", &url)],
        "",
    )?;
    element(xml, "published", &[], &rfc3339(date))?;
    element(
        xml,
        "updated",
        &[],
        &rfc3339(page.entry.updated.as_ref().unwrap_or(date)),
    )?;
    page.tags
        .iter()
        .try_for_each(|tag| element(xml, "category", &[("term", tag)], ""))?;
    element(
        xml,
        "summary",
        &[("type", "html")],
        &absolute(&summary_html(page)),
    )?;
    element(
        xml,
        "content",
        &[("type", "html"), ("xml:lang", &page.lang)],
        &absolute(&page.content.html),
    )
}
