//! What Jekyll makes of one page or post: its front matter, its terms and its path.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};
use regex::Regex;
use serde_json::{Value, json};

use super::config::JekyllConfig;
use super::defaults::{Defaults, kind_of_page};
use super::paths::{self, Placeholders};
use super::{languages, listings};
use crate::base::text::capitalised;
use crate::base::urls;
use crate::formats::date;
use crate::generators::old_site::{self, OldPage, OldSite};
use crate::generators::text;
use crate::generators::values::{Loose, merge};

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

pub struct JekyllReader<'a> {
    pub config: &'a JekyllConfig,
    pub defaults: Defaults<'a>,
    pub zone: TimeZone,
    /// With jekyll-polyglot, all but the default one.
    pub prefixed_languages: Vec<String>,
}

impl JekyllReader<'_> {
    pub fn read_page(&self, site: &mut OldSite, page: &mut OldPage, path: &str) {
        let (collection, above, within) = self.config.split_collection(path);
        let mut front = self.defaults.values(path, kind_of_page(collection));
        if self.config.values.is_on("lang_from_path") {
            let languages = self.config.values.texts_at("languages");
            front["lang"] = path
                .split(['/', '.'])
                .find(|name| languages.iter().any(|code| code == name))
                .into();
        }
        merge(&mut front, page.front.clone());
        // Jekyll takes an empty one for false.
        if page.front.get("published") == Some(&Value::Null) {
            front["published"] = false.into();
        }
        for key in INHERITED {
            page.set(key, front[key].clone());
        }
        page.front = front;
        let stem = urls::split_extension(within).0;
        let name = urls::last_segment(stem);
        let dated_name = split_name(name, &self.zone).filter(|_| !collection.is_empty());
        let undated_name = dated_name.as_ref().map_or(name, |(_, rest)| rest);
        let is_output = match collection {
            "" | "drafts" => true,
            "posts" => dated_name.is_some(),
            _ => self.config.has_output(collection),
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
            page.set("title", titled(undated_name));
        }

        let stated_date = page.date(&["date"], &self.zone);
        if let (None, Some((day, _))) = (&stated_date, &dated_name)
            && (!page.front["date"].is_null() || date::split_name(name).is_none())
        {
            page.set("date", day.date().to_string());
        }
        // Jekyll holds back only the posts and documents whose day is still to come.
        if collection.is_empty()
            && stated_date
                .as_ref()
                .is_some_and(|date| date.timestamp() > Timestamp::now())
        {
            page.set("publishDate", "1970-01-01");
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
            slug: page
                .front
                .text_at("slug")
                .unwrap_or(undated_name.to_owned()),
            date: stated_date
                .map(|date| date.with_time_zone(self.zone.clone()))
                .or(dated_name.map(|(day, _)| day)),
            categories,
        };
        if collection != "drafts" {
            self.place(site, page, &placeholders);
        }
    }

    fn place(&self, site: &mut OldSite, page: &mut OldPage, placeholders: &Placeholders) {
        let collection = placeholders.collection;
        let usual = self
            .config
            .pattern(collection, placeholders.stem, urls::is_html(&page.name));
        if let Some(pattern) = paths::translated(&usual, collection)
            .filter(|_| page.relative.starts_with(&format!("_{collection}/")))
        {
            site.settings["permalinks"][format!("_{collection}")] = pattern.into();
        }
        page.path = placeholders.site_path(&page.front.text_at("permalink").unwrap_or(usual));
        if page.path.is_none() {
            site.chore(old_site::UNKNOWN_TOKENS, &page.name);
        }
        languages::keep(site, page, &self.prefixed_languages);
        let written = page.front.texts_at("redirect_from");
        let files: Vec<String> = written.iter().cloned().map(paths::as_file).collect();
        if files != written {
            page.set("redirect_from", files);
        }
        page.redirect = page.front.texts_at("redirect_to").into_iter().next();
        if collection == "posts" {
            listings::redirect_archives(site, placeholders, self.config);
        } else if collection.is_empty() || page.body.trim().is_empty() {
            listings::adopt(site, page, self.config);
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
    if !urls::is_html(&page.name) {
        page.body = text::with_blocks_ended(&page.body);
    }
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
