//! The sitemap and robots.txt. A static file at one of these paths replaces it.

use std::sync::Arc;

use rayon::prelude::*;

use super::outline::{HtmlPage, Outline};
use super::xml::{document, element};
use crate::base::diagnostic::Problems;
use crate::base::urls;
use crate::config::Config;
use crate::formats::date::rfc3339;
use crate::output::{Body, Outputs};
use crate::site::page::Page;

const SITEMAP: &str = "sitemap.xml";
/// The sitemap protocol's limit for one file.
const SITEMAP_URLS: usize = 50_000;
const SITEMAP_NAMESPACE: (&str, &str) = ("xmlns", "http://www.sitemaps.org/schemas/sitemap/0.9");

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SitemapItem {
    url: String,
    last_modified: Option<String>,
}

pub fn add(
    config: &Config,
    pages: &[Arc<Page>],
    outline: &Outline,
    outputs: &mut Outputs,
    problems: &Problems,
) {
    let sitemap_url = config.base.absolute(SITEMAP);
    let robots = format!("User-agent: *\nAllow: /\n\nSitemap: {sitemap_url}\n");
    outputs.add_default("robots.txt", robots.into(), problems);
    add_sitemaps(
        config,
        sitemap_items(config, pages, outline),
        outputs,
        problems,
    );
}

fn sitemap_items(config: &Config, pages: &[Arc<Page>], outline: &Outline) -> Vec<SitemapItem> {
    let item = |html_page: &HtmlPage| {
        let page = html_page.page.map(|index| &*pages[index]);
        let stated = page.and_then(|page| page.entry.front.root.get("sitemap")?.truth());
        if stated == Some(false)
            || html_page.is_noindex(page)
            || html_page.is_continuation()
            || urls::is_plain_file(&html_page.path)
        {
            return None;
        }
        let entry = page.map(|page| &page.entry);
        let modified = entry.and_then(|entry| entry.updated.as_ref().or(entry.date.as_ref()));
        Some(SitemapItem {
            url: config.base.absolute(&html_page.path),
            last_modified: modified.map(rfc3339),
        })
    };
    let mut items: Vec<_> = outline.html_pages.par_iter().filter_map(item).collect();
    items.par_sort_unstable();
    items
}

/// One sitemap, or several and their index.
fn add_sitemaps(
    config: &Config,
    items: Vec<SitemapItem>,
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
        outputs.add_default(&path, sitemap("urlset", "url", chunk.to_vec()), problems);
        parts.push(SitemapItem {
            url: config.base.absolute(&path),
            last_modified: None,
        });
    }
    let index = sitemap("sitemapindex", "sitemap", parts);
    outputs.add_default(SITEMAP, index, problems);
}

fn sitemap(root_name: &'static str, item_name: &'static str, items: Vec<SitemapItem>) -> Body {
    Body::lazy(move || {
        document(root_name, &[SITEMAP_NAMESPACE], |xml| {
            for item in &items {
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
    })
}
