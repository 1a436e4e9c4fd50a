//! Tells the AMP and print versions of a page from pages of their own.

use rustc_hash::FxHashMap;

use super::built::{BuiltPage, Content};
use super::matching::loose;
use super::wording::Wording;

/// Whether a page has another's title, or adds to that title and repeats the text.
pub fn is_copy(page: &Content, original: &Content) -> bool {
    let Some((own, title)) = page.title.as_ref().zip(original.title.as_ref()) else {
        return false;
    };
    let repeats_text = || {
        let longest = original.text.markdown.lines().max_by_key(|line| line.len());
        longest.is_some_and(|line| Wording::of(&page.text.markdown).has(line, 1))
    };
    own == title || (loose(own).contains(&loose(title)) && !original.is_listing && repeats_text())
}

/// Marks the copies at paths like `amp/post` and `post/print.html`.
pub fn mark(pages: &mut [BuiltPage]) {
    let readable = pages
        .iter()
        .filter_map(|page| Some((page.id(), page.content.as_ref().ok()?)));
    let by_id: FxHashMap<&str, &Content> = readable.collect();
    let is_version = |page: &BuiltPage| {
        let is_format =
            |name: &&str| matches!(name.trim_end_matches(".html"), "amp" | "print" | "_print");
        let (formats, rest): (Vec<&str>, Vec<&str>) = page.id().split('/').partition(is_format);
        let original = by_id
            .get(rest.join("/").as_str())
            .filter(|_| !formats.is_empty());
        let both = by_id.get(page.id()).zip(original);
        both.is_some_and(|(copy, original)| is_copy(copy, original))
    };
    let found: Vec<bool> = pages.iter().map(is_version).collect();
    for (page, is_version) in pages.iter_mut().zip(found) {
        page.is_version = is_version;
    }
}
