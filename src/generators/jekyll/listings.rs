//! Finds the lists that a Jekyll site writes in Liquid, and has toolpress's take their places.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::config::JekyllConfig;
use super::paths::Placeholders;
use crate::base::read::read_source;
use crate::base::text::capitalised;
use crate::base::urls;
use crate::base::walk::File;
use crate::formats::front_matter;
use crate::generators::old_site::{self, OldPage, OldSite};
use crate::generators::values::{self, Loose, items};
use crate::site::address::tag_slug;
use crate::site::shortcodes::has_loop;

/// What a page lists: `posts`, `paginator`, a taxonomy or a collection.
fn listed(page: &OldPage, config: &JekyllConfig) -> Option<String> {
    static SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{%[^%]*(?:site\.([a-z_]+)[ |-]|(paginator)\.posts)")
            .expect("the pattern is valid")
    });
    let is_list = |name: &&str| {
        matches!(*name, "posts" | "paginator" | "tags" | "categories") || config.is_collection(name)
    };
    let named = SUBJECT
        .captures_iter(&page.body)
        .filter_map(|found| found.iter().skip(1).flatten().next());
    let in_text = named
        .map(|name| name.as_str())
        .find(is_list)
        .filter(|_| has_loop(&page.body));
    let layout = page.front.text_at("layout").unwrap_or_default();
    let by_layout = match layout.as_str() {
        "home" | "blog" => Some("paginator"),
        "archives" | "posts" => Some("posts"),
        "archive" if page.body.trim().is_empty() => Some("posts"),
        own @ ("tags" | "categories") => Some(own),
        _ => None,
    };
    // The taxonomy that a page groups by says more than the posts that it takes.
    let grouped = ["tags", "categories"]
        .into_iter()
        .find(|name| page.body.contains(&format!("field=\"{name}\"")));
    grouped.or(in_text).or(by_layout).map(String::from)
}

/// `page` is no post. Its own text stays above the list.
pub fn adopt(site: &mut OldSite, page: &mut OldPage, config: &JekyllConfig) {
    let Some(path) = page.path.clone() else {
        return;
    };
    let has_no_text = page.body.trim().is_empty();
    let is_home = path.is_empty()
        || site.settings["languages"]
            .get(path.trim_end_matches('/'))
            .is_some();
    match listed(page, config).filter(|_| !is_home).as_deref() {
        Some(taxonomy @ ("tags" | "categories"))
            if site.settings["generated_urls"][format!("/{taxonomy}/")].is_null() =>
        {
            site.settings["generated_urls"][format!("/{taxonomy}/")] = format!("/{path}").into();
        }
        Some("posts") => page.set("template", "archive"),
        Some("tags" | "categories") => {}
        Some(name) => {
            let relative = format!(
                "_{}/_index.md",
                if name == "paginator" { "posts" } else { name }
            );
            if page.front["lang"].is_null()
                && !site.pages.iter().any(|other| other.relative == relative)
            {
                page.relative = relative;
                if page.front["title"].is_null() {
                    page.set(
                        "title",
                        capitalised(urls::last_segment(path.trim_end_matches('/'))),
                    );
                }
            } else if name == "paginator" {
                page.set("template", "archive");
            }
        }
        // A page for one term has only a layout, and is that term's listing now.
        None if has_no_text && !is_home => {
            for (key, taxonomy) in [
                ("tag", "tags"),
                ("category", "categories"),
                ("taxonomy", "tags"),
            ] {
                if let Some(usual) = page
                    .front
                    .text_at(key)
                    .map(|term| format!("/{taxonomy}/{}/", tag_slug(&term)))
                {
                    site.settings["generated_urls"][usual] = format!("/{path}").into();
                    page.set("agents", false);
                }
            }
        }
        None => {}
    }
}

/// The pages of jekyll-archives for a post's year, month and day lead to the one archive.
pub fn redirect_archives(site: &mut OldSite, post: &Placeholders, config: &JekyllConfig) {
    for (kind, usual) in [
        ("year", "/:year/"),
        ("month", "/:year/:month/"),
        ("day", "/:year/:month/:day/"),
    ] {
        let path = config
            .archive_pattern(kind, kind, usual)
            .and_then(|pattern| post.site_path(&pattern));
        if let (Some(path), Some(date)) = (path, &post.date) {
            site.settings["archive"] = true.into();
            site.settings["redirects"][format!("/{path}")] =
                format!("/archive/#{}", date.year()).into();
        }
    }
}

/// The path of a template that writes a feed.
pub fn feed_path(file: &File, path: &str) -> Option<String> {
    let source = read_source(&file.path, &file.name).ok()?;
    let (front, body) = front_matter::parse(&source).ok()?;
    let front = front.root.to_json();
    let layout = front.text_at("layout").unwrap_or_default();
    let is_feed = ["<feed", "<rss"]
        .iter()
        .any(|tag| source.text[body..].contains(tag))
        || ["feed", "atom", "rss"]
            .iter()
            .any(|word| layout.contains(word));
    let path = urls::clean(&front.text_at("permalink").unwrap_or(path.to_owned()))?;
    is_feed.then(|| {
        if urls::is_folder(&path) {
            path + "index.xml"
        } else {
            path
        }
    })
}

/// `written` are the paths of the feeds that the site has templates for.
pub fn keep_feeds(site: &mut OldSite, mut written: Vec<String>, config: &JekyllConfig) {
    let feed = &config.values["feed"];
    if written.is_empty() || config.has_plugin("jekyll-feed") {
        written.insert(
            0,
            feed.text_at("path")
                .unwrap_or("feed.xml".into())
                .trim_start_matches('/')
                .to_owned(),
        );
    }
    written.sort_by_key(|path| path.matches('/').count());
    let mut names: Vec<String> = Vec::new();
    for path in written {
        if names.iter().any(|name| path.ends_with(&format!("/{name}"))) {
            site.add_feeds_for("terms");
        } else if !names.contains(&path) {
            names.push(path);
        }
    }
    for category in feed.texts_at("categories") {
        site.add_feeds_for("terms");
        let listing = (site.term_path)("categories", &category)
            .unwrap_or(format!("/categories/{}/", tag_slug(&category)));
        site.settings["generated_urls"][format!("{listing}{}", names[0])] =
            format!("/feed/{category}.xml").into();
    }
    site.settings["feeds"]["names"] = names.into();
}

/// The one in the data, or else the titled pages at the top, as most themes have it.
pub fn menu(site: &OldSite, config: &Value) -> Option<Value> {
    let files = ["navigation", "menu", "nav"]
        .map(|name| ["yml", "yaml"].map(|extension| format!("_data/{name}.{extension}")));
    let in_data = files
        .iter()
        .flatten()
        .find_map(|name| values::read(&site.root.path, name)?.ok())
        .unwrap_or_default();
    let stated = [
        &in_data["main"],
        &in_data,
        &config["navigation"],
        &config["nav"],
    ];
    let mut stated = stated.into_iter();
    let stated =
        stated.find_map(|entries| old_site::menu(items(entries), &["url", "link", "href"]));
    stated.or_else(|| old_site::menu(&top_pages(site, config), &["url"]))
}

fn top_pages(site: &OldSite, config: &Value) -> Vec<Value> {
    const MOST_PAGES: usize = 6;
    let chosen = config.texts_at("header_pages");
    let entry = |page: &OldPage| {
        let path = page.path.as_ref()?;
        let is_translation = site.settings["languages"]
            .get(page.front.text_at("lang").unwrap_or_default())
            .is_some();
        let is_at_top = !path.is_empty() && !path.trim_end_matches('/').contains('/');
        let is_usual = is_at_top && !page.name.contains("_posts/") && !path.starts_with("404");
        let is_wanted = if chosen.is_empty() {
            is_usual
        } else {
            chosen.contains(&page.name)
        };
        let title = page.changes.get("title").or(page.front.get("title"))?;
        let url = page.url()?;
        (is_wanted && !is_translation).then(|| json!({ "title": title, "url": url }))
    };
    let entries = site.pages.iter().filter_map(entry);
    entries.take(MOST_PAGES.max(chosen.len())).collect()
}
