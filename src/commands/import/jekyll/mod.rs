//! Reads a Jekyll site.

pub mod config;
mod listings;
mod paths;

use std::path::Path;
use std::sync::LazyLock;

use jiff::Zoned;
use jiff::tz::TimeZone;
use regex::Regex;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use self::config::JekyllConfig;
use self::paths::Placeholders;
use super::old_site::{self, OldPage, OldSite, is_html, starts_with_fence};
use super::text;
use super::values::{Loose, merge};
use crate::base::languages::{own_name, primary};
use crate::base::read::read_source;
use crate::base::text::capitalised;
use crate::base::urls;
use crate::base::walk::File;
use crate::formats::{date, front_matter};
use crate::site::entry::is_markdown;

/// The keys of `defaults` that matter to toolpress.
const INHERITED: [&str; 8] = [
    "published",
    "lang",
    "tags",
    "categories",
    "robots",
    "agents",
    "image",
    "author",
];
/// GitHub makes no page of these, unless they have front matter.
const ABOUT_THE_REPOSITORY: [&str; 7] = [
    "README",
    "LICENSE",
    "LICENCE",
    "COPYING",
    "CODE_OF_CONDUCT",
    "CONTRIBUTING",
    "ISSUE_TEMPLATE",
];

struct JekyllReader<'a> {
    config: JekyllConfig<'a>,
    zone: TimeZone,
    /// With jekyll-polyglot, all but the default one.
    prefixed_languages: Vec<String>,
}

/// A file's collection, the folder above that, and its path within it. A page has no collection.
fn split_collection<'p>(path: &'p str, config: &JekyllConfig) -> (&'p str, &'p str, &'p str) {
    let mut start = 0;
    for folder in urls::parent(path).split('/') {
        if let Some(name) = folder
            .strip_prefix('_')
            .filter(|name| matches!(*name, "posts" | "drafts") || config.is_collection(name))
        {
            return (
                name,
                path[..start].trim_end_matches('/'),
                &path[start + folder.len() + 1..],
            );
        }
        start += folder.len() + 1;
    }
    ("", "", path)
}

pub fn read(site: &mut OldSite, values: &Value) {
    let gemfile = std::fs::read_to_string(site.root.path.join("Gemfile")).unwrap_or_default();
    let config = JekyllConfig { values, gemfile };
    site.root
        .path
        .push(values.text_at("source").unwrap_or_default());
    config.read_settings(site);
    let default = site.settings.text_at("language").unwrap_or("en".into());
    let mut prefixed_languages = values.texts_at("languages");
    prefixed_languages.retain(|code| *code != default && config.has_plugin("jekyll-polyglot"));
    for code in &prefixed_languages {
        site.settings["languages"][code] = json!({});
    }
    let reader = JekyllReader {
        zone: site.set_zone(values.text_at("timezone")),
        config,
        prefixed_languages,
    };

    let mut feeds = Vec::new();
    let skip = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name == "node_modules" || name == "_site")
    };
    let collections = values
        .text_at("collections_dir")
        .map_or(String::new(), |folder| folder + "/");
    for file in site.root.list_except(".", &skip, &site.problems) {
        let below = file
            .relative
            .strip_prefix(&collections)
            .filter(|rest| rest.starts_with('_'));
        let path = below.unwrap_or(&file.relative);
        if reader.config.reads(path) && path != "toolpress.yaml" {
            reader.read_file(site, &file, path, &mut feeds);
        }
    }
    reader.add_fallbacks(site);
    let has_terms = |key: &&str| {
        site.pages
            .iter()
            .any(|page| page.changes.contains_key(*key) || !page.front[key].is_null())
    };
    let taxonomies = ["tags", "categories"].into_iter().filter(|key| {
        *key == "tags"
            || has_terms(key)
            || !site.settings["generated_urls"][format!("/{key}/")].is_null()
    });
    site.settings["taxonomies"] = Vec::from_iter(taxonomies).into();
    listings::keep_feeds(site, feeds, &reader.config);
    site.settings["menu"] = listings::menu(site, values).into();
    site.copy_data(&values.text_at("data_dir").unwrap_or("_data".into()));
    site.chore_for_any(
        old_site::LOOKS,
        &["_layouts", "_includes", "_sass", "_plugins"],
    );
    site.chore_for_any("Move these translations into content/ by hand", &["_i18n"]);
}

impl JekyllReader<'_> {
    fn read_file(&self, site: &mut OldSite, file: &File, path: &str, feeds: &mut Vec<String>) {
        let (collection, _, within) = split_collection(path, &self.config);
        let is_post = matches!(collection, "posts" | "drafts");
        let is_output = self.config.values["collections"][collection].is_on("output");
        let is_text = is_markdown(file) || is_html(file);
        let has_front_matter = starts_with_fence(file);
        if is_text
            && (has_front_matter || is_post || (collection.is_empty() && self.is_page_anyway(file)))
        {
            if let Some(mut page) = site.read_page(file, path) {
                self.read_page(site, &mut page, path);
                site.pages.push(page);
            }
        } else if has_front_matter {
            match feed_path(file, path) {
                Some(path) => feeds.push(path),
                None if file.relative.ends_with("ss") => site.chore(old_site::LOOKS, &file.name),
                None => site.chore(
                    "These were Liquid templates, and aren't brought",
                    &file.name,
                ),
            }
        } else if collection.is_empty() {
            site.copy(file, &format!("static/{path}"));
        } else if is_output && !is_post {
            site.copy(file, &format!("static/{collection}/{within}"));
        }
    }

    /// On GitHub Pages, Markdown needs no front matter.
    fn is_page_anyway(&self, file: &File) -> bool {
        let name = urls::last_segment(file.split_extension().0).to_uppercase();
        let has_plugin = ["github-pages", "jekyll-optional-front-matter"]
            .iter()
            .any(|name| self.config.has_plugin(name));
        is_markdown(file) && has_plugin && !ABOUT_THE_REPOSITORY.contains(&name.as_str())
    }

    fn read_page(&self, site: &mut OldSite, page: &mut OldPage, path: &str) {
        let (collection, above, within) = split_collection(path, &self.config);
        let mut front = self.config.defaults(
            path,
            if collection.is_empty() {
                "pages"
            } else {
                collection
            },
        );
        if self.config.values.is_on("lang_from_path") {
            let languages = self.config.values.texts_at("languages");
            front["lang"] = path
                .split(['/', '.'])
                .find(|name| languages.iter().any(|code| code == name))
                .into();
        }
        merge(&mut front, page.front.clone());
        for key in INHERITED {
            page.set(key, front[key].clone());
        }
        page.front = front;
        let stem = urls::split_extension(within).0;
        let dated_name =
            split_name(urls::last_segment(stem), &self.zone).filter(|_| !collection.is_empty());
        let is_output = match collection {
            "" | "drafts" => true,
            "posts" => dated_name.is_some(),
            name => self.config.values["collections"][name].is_on("output"),
        };
        if !is_output {
            return page.set("render", false);
        }
        if page.front.is_on("hidden") {
            page.set("build", json!({ "list": "never" }));
        }
        page.set("template", Value::Null);
        keep_text(page);
        if !collection.is_empty()
            && page.front["title"].is_null()
            && !page.body.trim_start().starts_with('#')
        {
            page.set(
                "title",
                titled(
                    dated_name
                        .as_ref()
                        .map_or(urls::last_segment(stem), |(_, rest)| rest),
                ),
            );
        }

        let stated_date = page.date(&["date"], &self.zone);
        if let (None, Some((day, _))) = (&stated_date, &dated_name)
            && (!page.front["date"].is_null()
                || date::split_name(urls::last_segment(stem)).is_none())
        {
            page.set("date", day.date().to_string());
        }
        let mut categories: Vec<String> = above
            .split('/')
            .filter(|name| !name.is_empty())
            .map(String::from)
            .collect();
        if !collection.is_empty() {
            keep_terms(page, "tag", "tags", Vec::new());
            categories = keep_terms(page, "category", "categories", categories);
        }
        let placeholders = Placeholders {
            collection,
            stem,
            slug: page.front.text_at("slug").unwrap_or(
                dated_name
                    .as_ref()
                    .map_or(urls::last_segment(stem), |(_, rest)| rest)
                    .to_owned(),
            ),
            date: stated_date
                .map(|date| date.with_time_zone(self.zone.clone()))
                .or(dated_name.map(|(day, _)| day)),
            categories,
        };
        if collection != "drafts" {
            self.place(site, page, &placeholders);
        }
    }

    fn pattern(&self, collection: &str, stem: &str, is_html: bool) -> String {
        let style = self.config.style();
        match (
            collection,
            self.config.values["collections"][collection].text_at("permalink"),
        ) {
            ("", _) if urls::last_segment(stem) == "index" => "/:path/".into(),
            ("", _) if is_html && stem == "404" => "/404.html".into(),
            ("", _) => paths::with_ending("/:path/:basename", &style),
            (_, Some(own)) => paths::of_style(&own).to_owned(),
            ("posts", None) => paths::of_style(&style).to_owned(),
            (_, None) => paths::with_ending("/:collection/:path", &style),
        }
    }

    fn place(&self, site: &mut OldSite, page: &mut OldPage, placeholders: &Placeholders) {
        let collection = placeholders.collection;
        let usual = self.pattern(collection, placeholders.stem, urls::is_html(&page.name));
        if let Some(pattern) = paths::translated(&usual, collection)
            .filter(|_| page.relative.starts_with(&format!("_{collection}/")))
        {
            site.settings["permalinks"][format!("_{collection}")] = pattern.into();
        }
        page.path = placeholders.site_path(&page.front.text_at("permalink").unwrap_or(usual));
        if page.path.is_none() {
            site.chore(old_site::UNKNOWN_TOKENS, &page.name);
        }
        self.keep_language(site, page);
        let written = page.front.texts_at("redirect_from");
        let files: Vec<String> = written.iter().cloned().map(paths::as_file).collect();
        if files != written {
            page.set("redirect_from", files);
        }
        page.redirect = page.front.texts_at("redirect_to").into_iter().next();
        if collection == "posts" {
            self.redirect_archives(site, placeholders);
        } else if collection.is_empty() || page.body.trim().is_empty() {
            listings::adopt(site, page, &self.config);
        }
    }

    /// Translations share a `ref` or the like, or with jekyll-polyglot a path.
    fn keep_language(&self, site: &mut OldSite, page: &mut OldPage) {
        let Some(code) = page.front.text_at("lang") else {
            return;
        };
        let default = site.settings.text_at("language").unwrap_or("en".into());
        let stated =
            page.front
                .first_text(&["page_id", "ref", "lang-ref", "lang_ref", "translation_id"]);
        // A post in another language is listed with the rest, unless the site is built for that.
        let is_translated = stated.is_some() || page.path == Some(format!("{code}/"));
        if is_translated && primary(&code) != primary(&default) && own_name(&code).is_some() {
            site.settings["languages"][&code] = json!({});
        }
        let shared_path = page
            .path
            .as_ref()
            .filter(|_| !self.prefixed_languages.is_empty());
        page.set(
            "translationKey",
            stated.or(shared_path.map(|path| format!("/{path}"))),
        );
        if self.prefixed_languages.contains(&code) {
            page.path = page.path.take().map(|path| format!("{code}/{path}"));
        }
    }

    /// jekyll-polyglot writes a page that has no translation in each language too.
    fn add_fallbacks(&self, site: &mut OldSite) {
        let paths: FxHashSet<String> = site
            .pages
            .iter()
            .filter_map(|page| page.path.clone())
            .collect();
        for page in &mut site.pages {
            let is_default = page
                .front
                .text_at("lang")
                .is_none_or(|code| !self.prefixed_languages.contains(&code));
            let Some(path) = page
                .path
                .as_ref()
                .filter(|path| is_default && !path.is_empty() && *path != "404.html")
            else {
                continue;
            };
            let copies = self
                .prefixed_languages
                .iter()
                .map(|code| format!("{code}/{path}"));
            let aliases: Vec<String> = copies
                .filter(|copy| !paths.contains(copy))
                .map(|copy| format!("/{copy}"))
                .collect();
            if !aliases.is_empty() {
                page.set("aliases", aliases);
            }
        }
    }

    /// The pages of jekyll-archives for a post's year, month and day lead to the one archive.
    fn redirect_archives(&self, site: &mut OldSite, post: &Placeholders) {
        for (kind, usual) in [
            ("year", "/:year/"),
            ("month", "/:year/:month/"),
            ("day", "/:year/:month/:day/"),
        ] {
            let path = self
                .config
                .archive_pattern(kind, kind, usual)
                .and_then(|pattern| post.site_path(&pattern));
            if let (Some(path), Some(date)) = (path, &post.date) {
                site.settings["archive"] = true.into();
                site.settings["redirects"][format!("/{path}")] =
                    format!("/archive/#{}", date.year()).into();
            }
        }
    }
}

fn keep_text(page: &mut OldPage) {
    if page.front["render_with_liquid"] == false {
        page.set("shortcodes", false);
    }
    if let Some(folder) = page.front.first_text(&["media_subpath", "img_path"]) {
        page.body = text::with_images_below(&page.body, &folder);
    }
    page.body = text::with_markdown_in_html(&page.body);
}

/// The title that Jekyll makes of a name like `my-talk`.
fn titled(name: &str) -> String {
    Vec::from_iter(name.split('-').map(capitalised)).join(" ")
}

/// The day that starts a post's name, which needs no leading zeros, and the rest.
fn split_name<'n>(name: &'n str, zone: &TimeZone) -> Option<(Zoned, &'n str)> {
    static DATED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("^([0-9]{4}-[0-9]{1,2}-[0-9]{1,2})-(.*)").expect("the pattern is valid")
    });
    let (_, [day, rest]) = DATED.captures(name)?.extract();
    Some((date::parse(day, zone)?, rest))
}

/// Makes a list of Jekyll's two keys, of which the plural has spaces between its terms.
fn keep_terms(
    page: &mut OldPage,
    singular: &str,
    plural: &str,
    mut terms: Vec<String>,
) -> Vec<String> {
    terms.extend(page.front.texts_at(singular));
    match &page.front[plural] {
        Value::String(text) => terms.extend(text.split_whitespace().map(String::from)),
        _ => terms.extend(page.front.texts_at(plural)),
    }
    let has_commas = page.front[plural]
        .as_str()
        .is_some_and(|text| text.contains(','));
    if !has_commas && terms != page.front.texts_at(plural) {
        page.set(plural, terms.clone());
    }
    terms
}

/// The path of a template that writes a feed.
fn feed_path(file: &File, path: &str) -> Option<String> {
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
