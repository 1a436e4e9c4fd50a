//! Tells a page's own title from the site's name, which themes put in tabs and headings too.

use rustc_hash::FxHashMap;

use super::built::{BuiltPage, without_site_name};

const SEPARATORS: [&str; 8] = [" | ", " - ", " – ", " — ", " · ", " • ", " » ", " :: "];

/// What stands before a title's first separator, and after its last.
fn outer_parts(title: &str) -> Option<(&str, &str)> {
    SEPARATORS.iter().find_map(|separator| {
        let (start, _) = title.split_once(separator)?;
        let (_, end) = title.rsplit_once(separator)?;
        Some((start, end))
    })
}

/// What most tabs' titles start or end with.
fn shared_name(pages: &[BuiltPage]) -> Option<String> {
    let mut votes = FxHashMap::<&str, usize>::default();
    let tab_titles = pages
        .iter()
        .filter_map(|page| page.content.as_ref().ok()?.tab_title.as_deref());
    for (start, end) in tab_titles.filter_map(outer_parts) {
        *votes.entry(start).or_default() += 1;
        *votes.entry(end).or_default() += 1;
    }
    let (name, count) = votes
        .into_iter()
        .max_by_key(|(name, count)| (*count, *name))?;
    (count > 1 && 2 * count > pages.len()).then(|| name.to_owned())
}

/// Corrects the titles of a site whose pages don't state its name.
pub fn drop_shared_name(pages: &mut [BuiltPage]) {
    let Some(name) = shared_name(pages) else {
        return;
    };
    for content in pages.iter_mut().flat_map(|page| &mut page.content) {
        if content.title == content.tab_title || content.title.as_ref() == Some(&name) {
            let title = match &content.tab_title {
                Some(tab_title) => without_site_name(tab_title, Some(&name)),
                None => &name,
            };
            content.title = Some(title.to_owned());
            content.titles.push(title.to_owned());
        }
        content.site_name.get_or_insert_with(|| name.clone());
    }
}
