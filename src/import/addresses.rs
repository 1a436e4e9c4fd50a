//! Makes each page, term and alias of an old site keep its path, where the settings alone don't.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::front;
use crate::base::source::Source;
use crate::base::urls;
use crate::config::Config;
use crate::generators::old_site::{OldPage, OldSite};
use crate::site::address::{self, tag_slug};
use crate::site::entry::{Entry, PATH_KEYS, Role};

/// The page as a build would read it now.
pub fn entry(page: &OldPage, config: &Config) -> Option<Entry> {
    Entry::in_site(
        &page.relative,
        &Source::new(&page.name, front::written(page)),
        config,
    )
    .ok()
}

fn path_of(entry: &Entry, config: &Config) -> Option<String> {
    let prefix = &config.site_languages[entry.language].prefix;
    Some(
        address::of_page(entry, &config.permalinks, prefix)
            .ok()?
            .path,
    )
}

/// `config` has the settings that the old config gave.
pub fn keep(site: &mut OldSite, config: &Config) {
    let mut pages = std::mem::take(&mut site.pages);
    for page in &mut pages {
        // The old generator may have taken values that a build refuses.
        for key in ["date", "title"] {
            let is_as_typed = page.front.get(key).is_some() && !page.changes.contains_key(key);
            if is_as_typed && entry(page, config).is_none() {
                page.set(key, Value::Null);
                site.chore(
                    &format!("Give these a `{key}`, as theirs can't be read"),
                    &page.name,
                );
            }
        }
        keep_page(page, config);
    }
    let entries: Vec<Entry> = pages
        .iter()
        .filter_map(|page| entry(page, config))
        .collect();
    keep_terms(site, &entries, config);
    site.pages = pages;
}

fn keep_page(page: &mut OldPage, config: &Config) {
    let Some(own) = entry(page, config) else {
        return;
    };
    let Some(wanted) = page.path.clone() else {
        // Its `permalink` may have tokens that a build refuses.
        if let (None, Some((key, _))) = (path_of(&own, config), address::own_path(&own)) {
            page.set(key, Value::Null);
        }
        return;
    };
    if path_of(&own, config).as_ref() == Some(&wanted) {
        return;
    }
    let stated = address::own_path(&own).map(|(key, _)| key);
    if stated.is_none() && own.role != Role::Section && own.text(&["slug"]).is_none() {
        let name = urls::last_segment(wanted.trim_end_matches('/'));
        page.set("slug", name.strip_suffix(".html").unwrap_or(name));
        if entry(page, config)
            .and_then(|changed| path_of(&changed, config))
            .as_ref()
            == Some(&wanted)
        {
            return;
        }
        page.changes.shift_remove("slug");
    }
    // A full URL under one of these keys is the author's data.
    let free = PATH_KEYS
        .into_iter()
        .find(|key| own.front.root.entry(key).is_none());
    page.set(
        stated.or(free).unwrap_or("url"),
        format!("/{}", wanted.replace('%', "%25")),
    );
}

fn keep_terms(site: &mut OldSite, entries: &[Entry], config: &Config) {
    let prefix = &config.site_languages[0].prefix;
    // The usual path of each term, and where it is to be.
    let mut placed = FxHashMap::<String, String>::default();
    let mut taken = FxHashSet::default();
    for taxonomy in config.taxonomy_names() {
        for (entry, term) in entries.iter().flat_map(|entry| {
            entry
                .terms(taxonomy)
                .into_owned()
                .into_iter()
                .map(move |term| (entry, term))
        }) {
            let Some(old) =
                (site.term_path)(taxonomy, &term).and_then(|path| urls::page_path(&path))
            else {
                continue;
            };
            let usual = format!("{taxonomy}/{}/", tag_slug(&term));
            match placed.get(&usual) {
                // Two spellings that were two terms are one now.
                Some(path) if *path != old && !taken.contains(&(entry.language, old.clone())) => {
                    let prefix = &config.site_languages[entry.language].prefix;
                    site.settings["redirects"][format!("/{prefix}{old}")] =
                        format!("/{prefix}{}", urls::encode(path)).into();
                }
                None if taken.insert((entry.language, old.clone())) => {
                    if address::generated(&usual, 0, config) != [prefix.as_str(), &old].concat() {
                        site.settings["generated_urls"][format!("/{usual}")] =
                            format!("/{old}").into();
                    }
                    placed.insert(usual, old);
                }
                _ => {}
            }
        }
    }
}

/// Of two files or pages at one path, the old generator wrote the later over the earlier.
pub fn settle_clashes(site: &mut OldSite) {
    let mut pages = std::mem::take(&mut site.pages);
    let (mut paths, mut names) = (FxHashSet::default(), FxHashSet::default());
    for page in pages.iter_mut().rev() {
        // Its id would be the home page's.
        if page.path.as_deref() == Some("index/") {
            page.path = Some("index-page/".into());
            page.add_aliases(vec!["/index/".into()]);
        }
        if let Some(path) = page.path.as_ref().filter(|_| !page.is_held_back) {
            site.files
                .shift_remove(&format!("static/{}", urls::html_file(path)));
            if !paths.insert(urls::page_id(path).to_lowercase()) {
                site.chore(
                    "These are drafts now, since another page has the same URL",
                    &page.name,
                );
                page.hold_back();
            }
        }
        while !names.insert(page.relative.to_lowercase()) {
            page.relative = format!("{}-2.md", urls::split_extension(&page.relative).0);
        }
    }
    site.pages = pages;
}
