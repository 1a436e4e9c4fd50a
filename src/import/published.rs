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
    let mut exposures = FxHashMap::default();
    for (page, entry) in site.pages.iter_mut().zip(&entries) {
        if let Some(entry) = entry {
            let exposure = hiding.page(entry).exposure;
            page.is_held_back = exposure.is_held_back();
            exposures.insert(urls::split_extension(&page.relative).0.to_owned(), exposure);
        }
    }
    for (name, owner) in std::mem::take(&mut site.owners) {
        let stem = urls::split_extension(&owner).0.to_owned();
        let implied = || {
            entry(&OldPage::blank(owner), config)
                .map(|entry| hiding.page(&Arc::new(entry)).exposure)
        };
        let marks = &exposures
            .entry(stem)
            .or_insert_with(|| implied().unwrap_or_default())
            .marks;
        let keeps_files = marks.iter().any(|mark| {
            matches!(
                mark.effect,
                Effect::Draft | Effect::Scheduled | Effect::KeepsFiles
            )
        });
        if keeps_files && !hiding.beside_pages(&in_new_site(&name)).is_held_back() {
            site.hold_back_file(&name);
        }
    }
    prune_menus(site);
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

/// Holds back the files that `built` lacks. A sitemap has none, so with it every file is doubtful but
/// those that hosts and browsers ask for. A doubtful file stays if a published page names it.
pub fn settle_files(site: &mut OldSite, config: &Config, built: Option<&OldUrls>) {
    const ASKED_FOR: [&str; 6] = [
        "CNAME",
        "robots.txt",
        "favicon",
        "apple-touch-icon",
        "_",
        ".",
    ];
    if built.is_none() && site.doubtful_files.is_empty() {
        return;
    }
    let files_in = |top: &'static str| {
        let names = site
            .files
            .keys()
            .filter(move |name| name.starts_with(top) && !name.contains("/_drafts/"));
        names.map(|name| in_new_site(name))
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

    let mentions = Mentions::new(&files);
    let published = entries.iter().filter(|(_, page)| !page.is_held_back);
    let named: FxHashSet<usize> = published
        .flat_map(|(entry, _)| mentions.in_page(entry))
        .collect();
    let stays = |index: &usize| {
        let (file, path) = &files[*index];
        let is_at_top = !path.contains('/') || path.starts_with(".well-known/");
        match built {
            Some(built) if built.has(path, &config.base) => true,
            // Hugo publishes an image of `assets/` under another name.
            _ if site.doubtful_files.contains(&file.name) && file.name.starts_with("static/") => {
                named.contains(index)
            }
            Some(built) if built.is_folder => false,
            Some(_) => {
                named.contains(index)
                    || (is_at_top && ASKED_FOR.iter().any(|start| path.starts_with(start)))
            }
            None => named.contains(index) || !site.doubtful_files.contains(&file.name),
        }
    };
    // A file may have a copy in each language.
    let staying: FxHashSet<&String> = (0..files.len())
        .filter(stays)
        .map(|index| &files[index].0.name)
        .collect();
    for (file, _) in files
        .iter()
        .filter(|(file, _)| !staying.contains(&file.name))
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
