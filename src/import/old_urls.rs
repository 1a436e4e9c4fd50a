//! The URLs that an earlier site has, for `import --published` and `check --urls`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::Event;
use url::Url;

use crate::base::diagnostic::{Diagnostic, Problems, Result, counted};
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::read::read_bytes;
use crate::base::urls::{self, BaseUrl, is_web_url};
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
    /// Without `index.html`, by their decoded forms. A folder's are site paths, and a sitemap's count
    /// from the host's root.
    paths: BTreeMap<String, String>,
    /// Only a folder tells of files, aliases and feeds.
    pub is_folder: bool,
}

impl OldUrls {
    /// `old` is a built folder, a sitemap's file, or the URL of a site or its sitemap.
    pub fn read(old: &str) -> Result<Self> {
        let is_folder = !is_web_url(old) && Path::new(old).is_dir();
        let paths: Vec<String> = if is_folder {
            let root = Root {
                path: old.into(),
                follow_outside: true,
            };
            root.list(".", &Problems::default())
                .into_iter()
                .map(|file| file.relative)
                .collect()
        } else {
            let is_site = is_web_url(old) && !urls::without_query(old).ends_with(".xml");
            let sitemap = if is_site {
                format!("{}/sitemap.xml", old.trim_end_matches('/'))
            } else {
                old.to_owned()
            };
            of_sitemaps(&sitemap)?
        };
        if paths.is_empty() {
            return Err(Diagnostic::error(format!("{old} has no URLs")).hint(HINT));
        }
        let decoded = |path: &str| {
            if is_folder {
                path.to_owned()
            } else {
                urls::decode(path).into_owned()
            }
        };
        let paths = paths
            .iter()
            .map(|path| without_index(path))
            .map(|path| (decoded(path), path.to_owned()))
            .collect();
        Ok(Self { paths, is_folder })
    }

    /// Takes a site path. A sitemap may leave out a page's last slash or its `.html`.
    pub fn has(&self, path: &str, base: &BaseUrl) -> bool {
        let path = without_index(path);
        if self.is_folder {
            return self.paths.contains_key(path);
        }
        let path = [&urls::decode(base.path()), path].concat();
        [
            &path,
            path.trim_end_matches('/'),
            path.trim_end_matches(".html"),
        ]
        .iter()
        .any(|path| self.paths.contains_key(*path))
    }

    pub fn compare(&self, built: &Built) -> Comparison {
        let base = &built.config.base;
        let rooted = |path: &String| {
            if self.is_folder {
                base.rooted(path)
            } else {
                path.clone()
            }
        };
        let old: Vec<String> = self
            .paths
            .values()
            .filter(|path| !self.is_folder || is_linked_to(path))
            .map(rooted)
            .collect();
        let is_lost = |path: &String| {
            base.site_path(path).is_none() || is_broken(path, &built.config, &built.outputs)
        };
        // What toolpress adds to any site is no news.
        let authored = built
            .outputs
            .iter()
            .filter(|output| output.source().is_some())
            .map(|output| output.path.as_str());
        let comparable = authored.filter(|path| {
            urls::is_html(path) || (self.is_folder && is_linked_to(path) && !path.ends_with(".md"))
        });
        let added: BTreeSet<String> = comparable
            .filter(|path| !self.has(path, base))
            .map(|path| base.rooted(without_index(path)))
            .collect();
        Comparison {
            count: old.len(),
            pages: old.iter().filter(is_page).count(),
            lost: old.into_iter().filter(is_lost).collect(),
            added: added.into_iter().collect(),
        }
    }
}

/// Its URLs are paths from the host's root, encoded.
pub struct Comparison {
    /// Of the old site's URLs.
    pub count: usize,
    /// How many of them are those of pages and feeds.
    pages: usize,
    pub lost: Vec<String>,
    /// The pages and files that only the new site has.
    pub added: Vec<String>,
}

impl Comparison {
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
        text.push('.');
        if !self.added.is_empty() {
            text += &format!(
                "\nThe old site doesn't have:\n  {}",
                urls::decode(&self.added.join("\n  "))
            );
        }
        text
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

fn is_linked_to(path: &str) -> bool {
    !OF_THEMES.contains(&urls::split_extension(path).1)
        && !urls::last_segment(path).starts_with("sitemap.")
}

fn without_index(path: &str) -> &str {
    path.strip_suffix("index.html")
        .filter(|folder| urls::is_folder(folder))
        .unwrap_or(path)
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
