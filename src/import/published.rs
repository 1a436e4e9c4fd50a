//! What a page adds to the rest of a site only if it is published: a redirect, an entry of the menu,
//! an image.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::addresses::entry;
use super::old_site::{OldPage, OldSite};
use super::text;
use crate::base::diagnostic::Problems;
use crate::base::urls;
use crate::config::Config;
use crate::site::entry::Generator;
use crate::site::hiding::HidingRules;

/// Asks a build's own rules which pages are held back, and acts on that.
pub fn settle(site: &mut OldSite, config: &Config) {
    let entries: Vec<_> = site
        .pages
        .iter()
        .map(|page| entry(page, config).map(Arc::new))
        .collect();
    let read: Vec<_> = entries.iter().flatten().cloned().collect();
    // The build at the end reports these.
    let problems = Problems::default();
    let hiding = HidingRules::new(config, &read, Generator::Own, Vec::new(), &problems);
    for (page, entry) in site.pages.iter_mut().zip(&entries) {
        page.is_held_back = entry
            .as_ref()
            .is_some_and(|entry| hiding.page(entry).exposure.is_held_back());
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
