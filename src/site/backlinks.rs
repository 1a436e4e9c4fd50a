//! Finds the pages that link to each page.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::page::{Page, Visibility};
use crate::base::urls::{self, BaseUrl};

/// For each page, the others that link to it. One that is hidden from agents isn't named, since its
/// title would reach them that way.
pub fn backlinks(base: &BaseUrl, pages: &[Arc<Page>]) -> Vec<Vec<usize>> {
    let index_by_id: FxHashMap<&str, usize> = pages.iter().map(|page| page.id()).zip(0..).collect();
    let mut backlinks = vec![Vec::new(); pages.len()];
    for (index, page) in pages.iter().enumerate() {
        for link in page
            .content
            .links
            .iter()
            .filter(|_| page.visibility != Visibility::Hidden)
        {
            if let Some(path) = base.site_path(urls::without_query(&link.href))
                && let Some(&target) = index_by_id.get(urls::page_id(&path))
                && target != index
                && backlinks[target].last() != Some(&index)
            {
                backlinks[target].push(index);
            }
        }
    }
    backlinks
}
