//! Tells a page's own title from the site's name, which themes put in tabs and headings too.

use rustc_hash::FxHashMap;

use super::built::{BuiltPage, without_site_name};

const SEPARATORS: [&str; 8] = [" | ", " - ", " – ", " — ", " · ", " • ", " » ", " :: "];

/// What most tabs start or end with.
fn shared_name(pages: &[BuiltPage]) -> Option<String> {
    let mut votes = FxHashMap::<&str, usize>::default();
    for tab in pages
        .iter()
        .filter_map(|page| page.content.as_ref().ok()?.tab.as_deref())
    {
        let ends = SEPARATORS
            .iter()
            .find_map(|mark| Some([tab.split_once(mark)?.0, tab.rsplit_once(mark)?.1]));
        ends.into_iter()
            .flatten()
            .for_each(|end| *votes.entry(end).or_default() += 1);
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
        if content.title == content.tab || content.title.as_ref() == Some(&name) {
            content.title = Some(
                content
                    .tab
                    .as_ref()
                    .map_or(name.clone(), |tab| without_site_name(tab, Some(&name))),
            );
            content.titles.extend(content.title.clone());
        }
        content.site_name.get_or_insert_with(|| name.clone());
    }
}
