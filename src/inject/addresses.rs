//! Between URLs and built pages: where a link leads, and where the site is published.

use std::collections::BTreeMap;

use url::Url;

use super::built::BuiltPage;
use crate::base::urls;
use crate::config::Config;

/// A path without what differs between `/a/` and `a.html`.
pub fn bare(path: &str) -> &str {
    path.trim_end_matches(".html").trim_matches('/')
}

/// The id of the page that a URL would lead to.
pub fn id_at(url: &Url, config: &Config) -> Option<String> {
    let path = urls::page_path(&config.base.site_path(url.path())?)?;
    Some(path.trim_end_matches('/').to_owned())
}

/// The base URL that most pages' canonical links imply.
pub fn implied_base(pages: &[BuiltPage]) -> Option<String> {
    let mut votes = BTreeMap::<String, usize>::new();
    for base in pages.iter().filter_map(base_of_page) {
        *votes.entry(base).or_default() += 1;
    }
    votes
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(base, _)| base)
}

/// A page's canonical link without the page's own path.
fn base_of_page(page: &BuiltPage) -> Option<String> {
    let canonical = page.content.as_ref().ok()?.canonical.as_ref()?;
    let url = Url::parse(canonical).ok()?;
    let path = urls::decode(url.path());
    let base = bare(path.trim_end_matches("index.html")).strip_suffix(bare(&page.path))?;
    if !urls::is_folder(base) && !page.path.is_empty() {
        return None;
    }
    let origin = url.origin().ascii_serialization();
    Some(format!("{origin}/{}", urls::encode(base)))
}
