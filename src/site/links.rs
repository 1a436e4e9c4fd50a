//! Resolves the links that authors write: to other Markdown files, to files beside a page, and from
//! the site's root.

use rustc_hash::FxHashMap;
use url::Url;

use super::wikilinks::SourceNames;
use crate::base::diagnostic::Diagnostic;
use crate::base::lint::Lint;
use crate::base::urls::{self, BaseUrl};
use crate::markdown::wikilink_name;

pub struct Links<'a> {
    pub base: &'a BaseUrl,
    /// The site path of each file below the content folder.
    pub sources: FxHashMap<String, String>,
    /// Empty in a site without wikilinks.
    pub names: SourceNames,
    /// Whether the site has a folder named like its base path, as with `/blog/` and a section
    /// `blog`.
    pub repeats_base: bool,
}

/// Whether a link stays within the site, and leads to more than a place on its own page.
pub fn is_local(url: &str) -> bool {
    let has_scheme = url.split_once(':').is_some_and(|(scheme, _)| {
        !scheme.is_empty()
            && scheme
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"+.-".contains(&byte))
    });
    !(url.is_empty() || url.starts_with('#') || url.starts_with("//") || has_scheme)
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

impl Links<'_> {
    /// The URL without its origin, for a link in a file of `folder` whose page is at `page`. `None`
    /// for a link that needs no change.
    pub fn resolve(&self, url: &str, folder: &str, page: &str) -> Option<String> {
        if !is_local(url) {
            return None;
        }
        let (path, suffix) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
        if let Some(name) = wikilink_name(path) {
            let found = self.names.find(&name, folder);
            // A static file may have that path. If not, it is a broken link like any other.
            let target = found
                .first()
                .map_or(name.trim_start_matches('/'), |own| &own.site_path);
            return Some(self.base.rooted(target) + suffix);
        }
        if let Some(target) = self.source(&urls::decode(path), folder) {
            return Some(self.base.rooted(target) + suffix);
        }
        let Some(from_root) = url.strip_prefix('/') else {
            let page_url = Url::parse(&self.base.absolute(page)).ok()?;
            return joined(&page_url, url);
        };
        if !self.repeats_base && url.starts_with(self.base.path()) {
            Some(url.to_owned())
        } else {
            Some([self.base.path(), from_root].concat())
        }
    }

    /// A warning if the link is a wikilink whose name fits several sources.
    pub fn ambiguity(&self, url: &str, folder: &str) -> Option<Diagnostic> {
        let name = wikilink_name(urls::without_query(url))?;
        let [first, second, ..] = self.names.find(&name, folder)[..] else {
            return None;
        };
        let (first, second) = (&first.relative, &second.relative);
        let message = format!("the link `[[{name}]]` leads to {first}, but may mean {second}");
        let hint = format!("name the file with its folder, as in `[[{second}]]`");
        Some(Diagnostic::warning(Lint::BrokenLink, message).hint(hint))
    }

    /// The site path of the source file that a link names. `@/` is Zola's mark for the content
    /// folder.
    fn source(&self, path: &str, folder: &str) -> Option<&String> {
        let from_top = path.strip_prefix("@/").or(path.strip_prefix('/'));
        let mut segments = Vec::new();
        if from_top.is_none() {
            segments.extend(folder.split('/').filter(|segment| !segment.is_empty()));
        }
        for segment in from_top.unwrap_or(path).split('/') {
            match segment {
                "" | "." => {}
                ".." => {
                    segments.pop()?;
                }
                name => segments.push(name),
            }
        }
        let name = segments.join("/");
        if let Some(target) = self.sources.get(&name) {
            return Some(target);
        }
        // VitePress links leave out `.md`, or write `.html` for it. From the root, those are as
        // likely to be real URLs.
        if from_top.is_some() || path.is_empty() {
            return None;
        }
        let stem = name.strip_suffix(".html").unwrap_or(&name);
        self.sources.get(&format!("{stem}.md"))
    }
}
