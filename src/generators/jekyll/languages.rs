//! The languages of a Jekyll site, which only plugins and themes give it.

use rustc_hash::FxHashSet;
use serde_json::json;

use super::config::JekyllConfig;
use crate::base::languages::{own_name, primary};
use crate::generators::old_site::{OldPage, OldSite};
use crate::generators::values::Loose;

fn default_code(site: &OldSite) -> String {
    site.settings.text_at("language").unwrap_or("en".into())
}

/// Adds the languages that jekyll-polyglot puts below a prefix, and gives their codes.
pub fn add_prefixed(site: &mut OldSite, config: &JekyllConfig) -> Vec<String> {
    let default = default_code(site);
    let mut prefixed = config.values.texts_at("languages");
    prefixed.retain(|code| *code != default && config.has_plugin("jekyll-polyglot"));
    for code in &prefixed {
        site.settings["languages"][code] = json!({});
    }
    prefixed
}

/// Translations share a `ref` or the like, or with jekyll-polyglot a path.
pub fn keep(site: &mut OldSite, page: &mut OldPage, prefixed: &[String]) {
    let Some(code) = page.front.text_at("lang") else {
        return;
    };
    let default = default_code(site);
    let stated =
        page.front
            .first_text(&["page_id", "ref", "lang-ref", "lang_ref", "translation_id"]);
    // A post in another language is listed with the rest, unless the site is built for that.
    let is_translated = stated.is_some() || page.path == Some(format!("{code}/"));
    if is_translated && primary(&code) != primary(&default) && own_name(&code).is_some() {
        site.settings["languages"][&code] = json!({});
    }
    let shared_path = page.path.as_ref().filter(|_| !prefixed.is_empty());
    page.set(
        "translationKey",
        stated.or(shared_path.map(|path| format!("/{path}"))),
    );
    if prefixed.contains(&code) {
        page.path = page.path.take().map(|path| format!("{code}/{path}"));
    }
}

/// jekyll-polyglot writes a page that has no translation in each language too.
pub fn add_fallbacks(site: &mut OldSite, prefixed: &[String]) {
    let paths: FxHashSet<String> = site
        .pages
        .iter()
        .filter_map(|page| page.path.clone())
        .collect();
    for page in &mut site.pages {
        let is_default = page
            .front
            .text_at("lang")
            .is_none_or(|code| !prefixed.contains(&code));
        let Some(path) = page
            .path
            .as_ref()
            .filter(|path| is_default && !path.is_empty() && *path != "404.html")
        else {
            continue;
        };
        let copies = prefixed.iter().map(|code| format!("{code}/{path}"));
        let aliases: Vec<String> = copies
            .filter(|copy| !paths.contains(copy))
            .map(|copy| format!("/{copy}"))
            .collect();
        if !aliases.is_empty() {
            page.add_aliases(aliases);
        }
    }
}
