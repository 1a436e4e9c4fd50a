//! Finds a page of the served site by its address, and an open tab's page once that has moved.

use serde_json::Value;

use crate::base::urls;
use crate::output::Output;
use crate::pipeline::run::Built;
use crate::publish::head_scan;

/// The page that a request for a site path gets.
pub fn at<'a>(site: &'a Built, path: &str) -> Option<&'a Output> {
    let files = [
        urls::html_file(path),
        format!("{path}/index.html"),
        format!("{path}.html"),
    ];
    files
        .iter()
        .filter(|file| urls::is_html(file))
        .find_map(|file| site.outputs.output(file))
}

/// Whether it is a page with a head block.
pub fn has_tools(output: &Output) -> bool {
    urls::is_html(&output.path)
        && output
            .body
            .read()
            .is_ok_and(|html| head_scan::has_block(&html))
}

/// What the paths of the default language's pages start with.
pub fn language_prefix(site: &Built) -> &str {
    &site.config.site_languages[0].prefix
}

/// The new address of a tab's page, if that has moved. `tab` has its `path`, and the `base`, `prefix` and `source` that its
/// page was served with, if there was a site then.
pub fn address_for(site: &Built, tab: &Value) -> Option<String> {
    let text = |name: &str| tab[name].as_str().unwrap_or_default();
    let path = urls::decode(text("path"));
    let found = if text("base").is_empty() {
        by_ending(site, &path)?
    } else {
        let below = path.strip_prefix(&*urls::decode(text("base")))?;
        by_source(site, text("source"), below)
            .or_else(|| in_default_language(site, below, text("prefix")))
            .unwrap_or(below.to_owned())
    };
    let address = site.config.base.rooted(&found);
    (urls::decode(&address) != path).then_some(address)
}

/// A source may also have redirects, which have no tools. Of its pages, the one whose path ends most
/// like the earlier one is taken.
fn by_source(site: &Built, source: &str, earlier: &str) -> Option<String> {
    if at(site, earlier).is_some_and(|page| page.source() == Some(source)) {
        return Some(earlier.to_owned());
    }
    let of_source = |output: &&Output| output.source() == Some(source) && has_tools(output);
    let shared_ending = |path: &String| {
        let pairs = path.rsplit('/').zip(earlier.rsplit('/'));
        pairs.take_while(|(one, other)| one == other).count()
    };
    let paths = site
        .outputs
        .iter()
        .filter(of_source)
        .filter_map(|page| urls::page_path(&page.path));
    // A data file is the source of many pages, and the tab's own may be gone.
    let paths = Vec::from_iter(paths);
    let is_only_one = paths.len() == 1;
    let names_in_common = if earlier.ends_with('/') { 2 } else { 1 };
    paths
        .into_iter()
        .filter(|path| is_only_one || shared_ending(path) >= names_in_common)
        .max_by_key(|path| (shared_ending(path), std::cmp::Reverse(path.clone())))
}

fn in_default_language(site: &Built, earlier: &str, earlier_prefix: &str) -> Option<String> {
    let moved = [language_prefix(site), earlier.strip_prefix(earlier_prefix)?].concat();
    at(site, &moved).is_some().then_some(moved)
}

/// The page with the longest ending of an address whose base path is unknown.
fn by_ending(site: &Built, path: &str) -> Option<String> {
    let below_base = site.config.base.site_path(path);
    let endings = path
        .match_indices('/')
        .map(|(slash, _)| path[slash + 1..].to_owned());
    let mut candidates = below_base.into_iter().chain(endings);
    candidates.find_map(|ending| {
        in_default_language(site, &ending, "").or_else(|| at(site, &ending).map(|_| ending))
    })
}
