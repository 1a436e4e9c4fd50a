//! `check --urls`: which URLs of an earlier site a build would lose.

use std::collections::BTreeSet;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::Event;
use url::Url;

use crate::base::diagnostic::{Diagnostic, Problems, Result, counted};
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::read::read_bytes;
use crate::base::urls::{self, is_web_url};
use crate::base::walk::Root;
use crate::html;
use crate::pipeline::run::Built;
use crate::render::broken_links::is_broken;
use crate::runtime::http::{fetch, http_client};

/// A theme's own files, to which nobody links.
const OF_THEMES: [&str; 11] = [
    "css", "js", "mjs", "map", "json", "woff", "woff2", "ttf", "otf", "eot", "wasm",
];

pub struct OldUrls {
    pub count: usize,
    /// How many of them are those of pages and feeds.
    pages: usize,
    /// As paths from the host's root, encoded.
    pub lost: Vec<String>,
}

impl OldUrls {
    /// `old` is a built folder, a sitemap's file, or the URL of a site or its sitemap.
    pub fn compare(old: &str, built: &Built) -> Result<Self> {
        let base = &built.config.base;
        let mut paths = BTreeSet::new();
        if !is_web_url(old) && Path::new(old).is_dir() {
            paths.extend(
                of_folder(Path::new(old))
                    .iter()
                    .map(|path| base.rooted(path)),
            );
        } else {
            let is_site = is_web_url(old) && !urls::without_query(old).ends_with(".xml");
            let sitemap = if is_site {
                format!("{}/sitemap.xml", old.trim_end_matches('/'))
            } else {
                old.to_owned()
            };
            paths.extend(of_sitemaps(&sitemap)?);
        }
        if paths.is_empty() {
            return Err(Diagnostic::error(format!("{old} has no URLs")).hint(HINT));
        }
        let is_lost = |path: &String| {
            base.site_path(path).is_none() || is_broken(path, &built.config, &built.outputs)
        };
        Ok(Self {
            count: paths.len(),
            pages: paths.iter().filter(is_page).count(),
            lost: paths.into_iter().filter(is_lost).collect(),
        })
    }

    pub fn summary(&self) -> String {
        let lost_pages = self.lost.iter().filter(is_page).count();
        let mut text = format!(
            "Kept {} of the old site's {} pages and feeds",
            self.pages - lost_pages,
            self.pages
        );
        let files = self.count - self.pages;
        if files > 0 {
            text += &format!(
                ", and {} of its {}",
                files - (self.lost.len() - lost_pages),
                counted(files, "other file")
            );
        }
        text + "."
    }

    pub fn report(&self, problems: &Problems) {
        for path in &self.lost {
            let warning = Diagnostic::warning(
                Lint::LostUrl,
                format!(
                    "the old site has {}, and this one doesn't",
                    urls::decode(path)
                ),
            );
            problems.push(warning.hint("add it to a page's `aliases` or to the config's `redirects`, or copy the file to static/"));
        }
    }
}

fn is_page(path: &&String) -> bool {
    matches!(
        urls::split_extension(path).1,
        "" | "html" | "htm" | "xml" | "rss" | "atom"
    )
}

const HINT: &str =
    "name the old site's output folder, its sitemap.xml, or the address where it is published";

fn of_folder(folder: &Path) -> Vec<String> {
    let root = Root {
        path: folder.to_owned(),
        follow_outside: true,
    };
    let files = root
        .list(".", &Problems::default())
        .into_iter()
        .map(|file| file.relative);
    let is_linked_to = |path: &String| {
        !OF_THEMES.contains(&urls::split_extension(path).1)
            && !urls::last_segment(path).starts_with("sitemap.")
    };
    files
        .filter(is_linked_to)
        .map(|path| {
            path.strip_suffix("index.html")
                .filter(|folder| urls::is_folder(folder))
                .map_or(path.clone(), String::from)
        })
        .collect()
}

/// The path of each page in a sitemap, or in those that it is an index of. These are read from
/// where the index is, whatever host it names.
fn of_sitemaps(place: &str) -> Result<Vec<String>> {
    let (is_index, listed) = locations(&read(place)?);
    if !is_index {
        return Ok(listed.iter().map(|url| url.path().to_owned()).collect());
    }
    if listed.len() > limits::SITEMAPS {
        let error = Diagnostic::error(format!(
            "{place} lists more sitemaps than the limit of {}",
            limits::SITEMAPS
        ));
        return Err(error.hint("check them one at a time"));
    }
    let mut paths = Vec::new();
    for url in &listed {
        // The site's base path is a part of that URL, and no part of the index's folder.
        let path = urls::clean(&urls::decode(url.path())).unwrap_or_default();
        let mut endings =
            std::iter::successors(Some(path.as_str()), |path| Some(path.split_once('/')?.1));
        let folder = if place.contains('/') {
            urls::parent(place)
        } else {
            "."
        };
        let beside =
            |ending: &str| Some(format!("{folder}/{ending}")).filter(|other| other != place);
        let Some(bytes) = endings.find_map(|ending| read(&beside(ending)?).ok()) else {
            return Err(
                Diagnostic::error(format!("{place} lists {url}, which isn't beside it")).hint(HINT),
            );
        };
        paths.extend(locations(&bytes).1.iter().map(|url| url.path().to_owned()));
    }
    Ok(paths)
}

fn read(place: &str) -> Result<Vec<u8>> {
    if !is_web_url(place) {
        return read_bytes(Path::new(place)).map_err(|error| error.hint(HINT));
    }
    let body =
        fetch(&http_client(), place).and_then(|body| body.ok_or("there is no such file".into()));
    body.map(Vec::from)
        .map_err(|cause| Diagnostic::error(format!("can't fetch {place}: {cause}")).hint(HINT))
}

/// Whether a sitemap is an index, and the URLs that it lists.
fn locations(xml: &[u8]) -> (bool, Vec<Url>) {
    let text = String::from_utf8_lossy(xml);
    let mut reader = Reader::from_str(&text);
    let (mut is_index, mut found) = (false, Vec::new());
    // Hugo writes bare paths if its config has no address.
    let anywhere = Url::parse("https://example.org/").ok();
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) if tag.name().as_ref() == "sitemapindex" => is_index = true,
            Ok(Event::Start(tag)) if tag.name().as_ref() == "loc" => {
                let span = reader.read_to_end(tag.name()).unwrap_or_default();
                let written = text
                    .get(span.start as usize..span.end as usize)
                    .unwrap_or_default()
                    .trim();
                let written = written
                    .trim_start_matches("<![CDATA[")
                    .trim_end_matches("]]>");
                found.extend(
                    Url::options()
                        .base_url(anywhere.as_ref())
                        .parse(&html::unescape(written)),
                );
            }
            Ok(Event::Eof) | Err(_) => return (is_index, found),
            Ok(_) => {}
        }
    }
}
