//! Between URLs and built pages: where a link leads, and where the site is published.

use std::collections::BTreeMap;
use std::path::Path;

use url::Url;

use super::built::BuiltPage;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::urls::{self, BaseUrl};
use crate::config::{Config, Loaded};
use crate::output::record::earlier_manifest_text;
use crate::pipeline::run::Request;

/// A path without what differs between `/a/` and `a.html`.
pub fn bare(path: &str) -> &str {
    path.trim_end_matches(".html").trim_matches('/')
}

/// The id of the page that a URL would lead to.
pub fn id_at(url: &Url, config: &Config) -> Option<String> {
    let path = urls::page_path(&config.base.site_path(url.path())?)?;
    Some(path.trim_end_matches('/').to_owned())
}

/// The site's address, unless it is the config's. A request may give only the path, as a generator
/// that knows no more does.
pub fn base_url(
    request: &Request,
    loaded: &Loaded,
    folder: &Path,
    pages: &[BuiltPage],
) -> Result<Option<String>> {
    let given = request.base_url.as_ref();
    let path = given.filter(|given| given.starts_with('/'));
    let stated = &loaded.settings.base_url;
    if path.is_none() && (given.is_some() || stated.is_some()) {
        return Ok(given.cloned());
    }
    let found = stated
        .clone()
        .or_else(|| implied_base(pages))
        .or(request.served_at.clone());
    // `check` doesn't get the address that a plugin gave to its last run.
    let found =
        found.or_else(|| earlier_manifest_text(folder, "/site/url").filter(|_| !request.writes));
    let found = found.ok_or_else(|| unknown_address(path))?;
    Ok(Some(match path.zip(BaseUrl::parse(&found)) {
        Some((path, base)) => format!("{}{path}", base.origin()),
        None => found,
    }))
}

/// `path` is the part of the address that the request gave.
fn unknown_address(path: Option<&String>) -> Diagnostic {
    const IN_PLUGINS: &str =
        "a plugin also takes it from Astro's `site`, MkDocs' `site_url`, or its option `baseUrl`";
    match path {
        Some(path) => Diagnostic::error(format!(
            "the site's host is missing: `{path}` is only a path, and the pages have no canonical links"
        ))
        .hint(format!(
            "give the whole address, like `https://example.org{path}`, to --base-url or as `base_url` in toolpress.yaml; {IN_PLUGINS}"
        )),
        None => Diagnostic::error(
            "the site's address is unknown, since its pages have no canonical links",
        )
        .hint(format!(
            "write it in toolpress.yaml, like `base_url: https://example.org/`, or give --base-url; {IN_PLUGINS}"
        )),
    }
}

/// The base URL that most pages' canonical links imply.
fn implied_base(pages: &[BuiltPage]) -> Option<String> {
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
