//! Holds back what the old site didn't publish, and what such a page would add to the rest of a site:
//! a redirect, an entry of the menu, a file.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::addresses::entry;
use super::old_urls::OldUrls;
use crate::base::diagnostic::Problems;
use crate::base::exposure::Effect;
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;
use crate::generators::old_site::{OldPage, OldSite};
use crate::generators::text;
use crate::site::assets;
use crate::site::entry::Generator;
use crate::site::hiding::HidingRules;
use crate::site::mentions::Mentions;

/// Asks a build's own rules which pages are held back, and acts on that.
pub fn settle(site: &mut OldSite, config: &Config, built: Option<&OldUrls>) {
    for page in &mut site.pages {
        let lacks = |built: &OldUrls| {
            page.path
                .as_ref()
                .is_none_or(|path| !built.has(path, &config.base))
        };
        if built.is_some_and(lacks) && !page.source.text.is_empty() {
            // The pages below a section have their own entries, and a draft would take them along.
            if page.is_section() {
                page.set("render", false)
            } else {
                page.set("draft", true)
            }
        }
    }
    let entries: Vec<_> = site
        .pages
        .iter()
        .map(|page| entry(page, config).map(Arc::new))
        .collect();
    let read: Vec<_> = entries.iter().flatten().cloned().collect();
    // The build at the end reports these.
    let problems = Problems::default();
    let hiding = HidingRules::new(config, &read, Generator::Own, Vec::new(), &problems);
    let mut keep_files = FxHashSet::default();
    for (page, entry) in site.pages.iter_mut().zip(&entries) {
        let Some(entry) = entry else { continue };
        let exposure = hiding.page(entry).exposure;
        page.is_held_back = exposure.is_held_back();
        if exposure.marks.iter().any(|mark| {
            matches!(
                mark.effect,
                Effect::Draft | Effect::Scheduled | Effect::KeepsFiles
            )
        }) {
            keep_files.insert(page.name.clone());
        }
    }
    for (name, _) in std::mem::take(&mut site.owners)
        .into_iter()
        .filter(|(_, page)| keep_files.contains(page))
    {
        if !hiding.beside_pages(&in_new_site(&name)).is_held_back() {
            site.hold_back_file(&name);
        }
    }
    prune_menus(site);
    for file in std::mem::take(&mut site.images_on_demand) {
        let mut published = site.pages.iter().filter(|page| !page.is_held_back);
        if published.any(|page| page.source.text.contains(&file.relative)) {
            site.copy(&file, &format!("static/{}", file.relative));
        }
    }
    site.pages.retain_mut(|page| {
        let Some(path) = page.path.clone().filter(|_| !page.is_held_back) else {
            return true;
        };
        if let Some(target) = &page.redirect {
            site.settings["redirects"][format!("/{path}")] = target.as_str().into();
            page.set("render", false);
            page.path = None;
        } else if urls::is_html(&page.name) && text::is_plain_document(&page.body) {
            site.documents
                .push((urls::html_file(&path), page.body.clone()));
            return false;
        }
        true
    });
}

/// `name` starts with `content/` or `static/`.
fn in_new_site(name: &str) -> File {
    let (_, relative) = name.split_once('/').unwrap_or_default();
    File {
        path: name.into(),
        relative: relative.to_owned(),
        name: name.to_owned(),
    }
}

/// Holds back the files that `built` lacks. A sitemap has none, so there a file stays if a published
/// page names it, or if hosts and browsers ask for it.
pub fn hold_back_files(site: &mut OldSite, config: &Config, built: &OldUrls) {
    const ASKED_FOR: [&str; 6] = [
        "CNAME",
        "robots.txt",
        "favicon",
        "apple-touch-icon",
        "_",
        ".",
    ];
    let files_in = |top: &'static str| {
        site.files
            .keys()
            .filter(move |name| name.starts_with(top) && !name.contains("/_drafts/"))
            .map(|name| in_new_site(name))
    };
    let entries: Vec<_> = site
        .pages
        .iter()
        .filter_map(|page| Some((entry(page, config)?, page)))
        .collect();
    let pages = entries
        .iter()
        .filter_map(|(entry, page)| Some((entry, page.path.as_deref()?)));
    let mut files = assets::address(files_in("content/").collect(), pages, config);
    files.extend(files_in("static/").map(|file| (file.clone(), file.relative)));

    let mut is_published: FxHashMap<&str, bool> = FxHashMap::default();
    for (file, path) in &files {
        let is_asked_for = ASKED_FOR.iter().any(|start| path.starts_with(start))
            && (!path.contains('/') || path.starts_with(".well-known/"));
        *is_published.entry(&file.name).or_default() |=
            built.has(path, &config.base) || (!built.is_folder && is_asked_for);
    }
    if !built.is_folder {
        let mentions = Mentions::new(&files);
        let published = entries.iter().filter(|(_, page)| !page.is_held_back);
        for index in published.flat_map(|(entry, _)| mentions.in_page(entry)) {
            is_published.insert(&files[index].0.name, true);
        }
    }
    for (file, _) in files
        .iter()
        .filter(|(file, _)| !is_published[file.name.as_str()])
    {
        site.hold_back_file(&file.name);
    }
}

fn prune_menus(site: &mut OldSite) {
    let urls_of = |is_held_back: bool| -> FxHashSet<String> {
        let pages = site
            .pages
            .iter()
            .filter(|page| page.is_held_back == is_held_back);
        pages.filter_map(OldPage::url).collect()
    };
    let (held_back, published) = (urls_of(true), urls_of(false));
    let prune = |keys: &mut Value| {
        if let Some(Value::Array(items)) = keys.get_mut("menu") {
            items.retain(|item| {
                item["url"].as_str().is_none_or(|url| {
                    url == "/" || !held_back.contains(url) || published.contains(url)
                })
            });
        }
    };
    prune(&mut site.settings);
    if let Some(Value::Object(languages)) = site.settings.get_mut("languages") {
        languages.values_mut().for_each(prune);
    }
}
