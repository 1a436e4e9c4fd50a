//! The Markdown twins of another generator's pages. A listing's names the pages that it links to.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::addresses;
use super::built::BuiltPage;
use crate::base::urls;
use crate::config::Config;
use crate::publish::twin::Twin;
use crate::site::page::{Page, Visibility};

/// For each built page, which `pages` has in the same order.
pub fn of(config: &Config, built: &[BuiltPage], pages: &[Option<Arc<Page>>]) -> Vec<Option<Twin>> {
    let listed = pages
        .iter()
        .flatten()
        .filter(|page| page.visibility == Visibility::Listed);
    let by_id: FxHashMap<&str, &Arc<Page>> = listed.map(|page| (page.id(), page)).collect();
    let members = |built: &BuiltPage| {
        let link_base = built.link_base(config)?;
        let hrefs = built
            .content
            .as_ref()
            .ok()?
            .mentions
            .iter()
            .filter_map(|mention| mention.href.as_ref());
        let ids = hrefs.filter_map(|href| addresses::id_at(&link_base.join(href).ok()?, config));
        let ids = IndexSet::<String>::from_iter(ids);
        let linked = ids
            .iter()
            .filter_map(|id| by_id.get(urls::page_id(id)).copied().cloned());
        Some(Vec::from_iter(linked)).filter(|members| !members.is_empty())
    };
    let twin = |(built, page): (&BuiltPage, &Option<Arc<Page>>)| {
        let page = page.as_ref().filter(|_| config.twins)?;
        match page.visibility {
            Visibility::Listed => Some(Twin::of(page)),
            // One that lists only hidden pages would give their section or term away.
            Visibility::Unlisted => Some(Twin {
                members: members(built)?,
                ..Twin::of(page)
            }),
            Visibility::Hidden => None,
        }
    };
    built.iter().zip(pages).map(twin).collect()
}
