//! Resolves the links that authors write: to other Markdown files, to files beside a page, and from
//! the site's root.

use rustc_hash::FxHashMap;
use url::Url;

use super::entry::Entry;
use super::wikilinks::SourceNames;
use crate::base::diagnostic::Diagnostic;
use crate::base::lint::Lint;
use crate::base::urls::{self, BaseUrl, is_local};
use crate::config::Config;
use crate::markdown::{anchor, wikilink_name};

pub struct Links<'a> {
    pub config: &'a Config,
    /// The site path of each file below the content folder.
    pub sources: FxHashMap<String, String>,
    /// Empty in a site without wikilinks or shortcodes.
    pub names: SourceNames,
    /// Whether the site has a folder named like its base path, as with `/blog/` and a section
    /// `blog`.
    pub repeats_base: bool,
}

/// `url` as a browser would resolve it at `page`, without the origin.
pub fn joined(page: &Url, url: &str) -> Option<String> {
    let target = page.join(url).ok()?;
    if target.origin() != page.origin() {
        return None;
    }
    Some(target[url::Position::BeforePath..].to_owned())
}

/// A path within the site as an encoded URL without the origin. Other URLs stay as they are.
pub fn site_url(base: &BaseUrl, path: &str) -> String {
    if !path.is_empty() && !is_local(path) {
        return path.to_owned();
    }
    let relative = format!("./{}", path.trim_start_matches('/'));
    joined(base.url(), &relative).unwrap_or_else(|| path.to_owned())
}

/// As `site_url`, with the origin.
pub fn absolute_url(base: &BaseUrl, path: &str) -> String {
    let url = site_url(base, path);
    if is_local(&url) {
        [base.origin(), &url].concat()
    } else {
        url
    }
}

impl Links<'_> {
    /// The URL without its origin, for a link in `entry`, whose page is at `page`. `None`
    /// for a link that needs no change.
    pub fn resolve(&self, url: &str, entry: &Entry, page: &str) -> Option<String> {
        let base = &self.config.base;
        if !is_local(url) {
            return None;
        }
        let (path, suffix) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
        // Obsidian names a heading by its words, and no id has a space.
        let heading = suffix
            .strip_prefix('#')
            .filter(|words| words.contains("%20") && path.ends_with(".md"));
        let suffix = &heading.map_or(suffix.to_owned(), |words| {
            format!("#{}", anchor(&urls::decode(words)))
        });
        if let Some(name) = wikilink_name(path) {
            let found = self.names.find(&name, entry, None);
            // A static file may have that path. If not, it is a broken link like any other.
            let target = found
                .first()
                .map_or(name.trim_start_matches('/'), |source| &source.site_path);
            return Some(base.rooted(target) + suffix);
        }
        if let Some(target) = self.source(&urls::decode(path), entry) {
            return Some(base.rooted(target) + suffix);
        }
        let Some(from_root) = url.strip_prefix('/') else {
            // Obsidian writes only the name of a file in another folder.
            let is_file = !urls::split_extension(path).1.is_empty() && !path.starts_with('.');
            if is_file && let Some(href) = self.by_name(&urls::decode(path), entry) {
                return Some(href + suffix);
            }
            let page_url = Url::parse(&base.absolute(page)).ok()?;
            return joined(&page_url, url);
        };
        if !self.repeats_base && url.starts_with(base.path()) {
            Some(url.to_owned())
        } else {
            Some([base.path(), from_root].concat())
        }
    }

    /// In a site with wikilinks, the URL of the one source that a name fits.
    pub(super) fn by_name(&self, name: &str, entry: &Entry) -> Option<String> {
        match self.names.find(name, entry, None)[..] {
            [only] if self.config.markdown.wikilinks => {
                Some(self.config.base.rooted(&only.site_path))
            }
            _ => None,
        }
    }

    /// A warning if the link is a wikilink whose name fits several sources.
    pub fn ambiguity(&self, url: &str, entry: &Entry) -> Option<Diagnostic> {
        let name = wikilink_name(urls::without_query(url))?;
        let [first, second, ..] = self.names.find(&name, entry, None)[..] else {
            return None;
        };
        let (first, second) = (&first.relative, &second.relative);
        let message = format!("the link `[[{name}]]` leads to {first}, but may mean {second}");
        let hint = format!("name the file with its folder, as in `[[{second}]]`");
        Some(Diagnostic::warning(Lint::BrokenLink, message).hint(hint))
    }

    /// The site path of the source file that a link names. `@/` is Zola's mark for the content
    /// folder.
    pub(super) fn source(&self, path: &str, entry: &Entry) -> Option<&String> {
        let path = if path.starts_with("@/") {
            &path[1..]
        } else {
            path
        };
        let name = urls::resolved(entry.folder(), path)?;
        if let Some(target) = self.sources.get(&name) {
            return Some(target);
        }
        // From the root, any other link is likely to be a real URL.
        if path.starts_with('/') || path.is_empty() {
            return None;
        }
        // VitePress links leave out `.md`, or write `.html` for it.
        let stem = name.strip_suffix(".html").unwrap_or(&name);
        // A translation may show a file that is only in another language's folder.
        let neutral = urls::resolved(entry.neutral_folder(), path)?;
        let languages = self.config.languages.keys().chain([&self.config.language]);
        let elsewhere = languages
            .map(|code| format!("{code}/{neutral}"))
            .chain([neutral.clone()]);
        let elsewhere = elsewhere.filter(|_| entry.folder() != entry.neutral_folder());
        [format!("{stem}.md")]
            .into_iter()
            .chain(elsewhere)
            .find_map(|name| self.sources.get(&name))
    }
}
