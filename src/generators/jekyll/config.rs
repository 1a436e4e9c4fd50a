//! Jekyll's config, with that of its common plugins, as toolpress's settings.

use std::path::Path;

use serde_json::{Value, json};

use super::paths::{self, slugified};
use crate::base::diagnostic::Result;
use crate::base::urls::{self, path_and_folders};
use crate::formats::Document;
use crate::generators::old_site::OldSite;
use crate::generators::values::{self, Loose, filled};
use crate::site::hiding::cascade::glob;

const ALWAYS_EXCLUDED: [&str; 7] = [
    "Gemfile",
    "gemfiles",
    "node_modules",
    "vendor/bundle/",
    "vendor/cache/",
    "vendor/gems/",
    "vendor/ruby/",
];

pub struct JekyllConfig {
    /// `None` in a site without one.
    pub document: Option<Document>,
    pub values: Value,
    /// Empty in a site without one.
    gemfile: String,
}

impl JekyllConfig {
    pub fn read(folder: &Path, name: &str) -> Result<Self> {
        let document = values::document(folder, name).transpose()?;
        Ok(Self {
            values: document
                .as_ref()
                .map_or(json!({}), |document| document.root.to_json()),
            gemfile: std::fs::read_to_string(folder.join("Gemfile")).unwrap_or_default(),
            document,
        })
    }

    /// The folder that the other paths count from. It is empty for the site's own.
    pub fn source(&self) -> String {
        urls::resolved("", &self.values.text_at("source").unwrap_or_default()).unwrap_or_default()
    }

    pub fn data_folder(&self) -> String {
        self.values.text_at("data_dir").unwrap_or("_data".into())
    }

    /// The path by which Jekyll knows a file of a collection, which lacks the `collections_dir`.
    pub fn below_collections<'p>(&self, path: &'p str) -> Option<&'p str> {
        match self.values.text_at("collections_dir") {
            Some(folder) => path.strip_prefix(&format!("{}/", folder.trim_matches('/'))),
            None => Some(path),
        }
    }

    pub fn has_plugin(&self, name: &str) -> bool {
        let listed = [
            self.values.texts_at("plugins"),
            self.values.texts_at("gems"),
        ]
        .concat();
        let is_used = |line: &str| line.trim_start().starts_with("gem ") && line.contains(name);
        listed.iter().any(|plugin| plugin == name) || self.gemfile.lines().any(is_used)
    }

    pub fn is_collection(&self, name: &str) -> bool {
        self.values["collections"].get(name).is_some()
            || self
                .values
                .texts_at("collections")
                .iter()
                .any(|listed| listed == name)
    }

    /// Whether a collection's files are published.
    pub fn has_output(&self, collection: &str) -> bool {
        self.values["collections"][collection].is_on("output")
    }

    /// The collection that a folder of this name holds, as `_posts` holds `posts`.
    fn collection_in<'f>(&self, folder: &'f str) -> Option<&'f str> {
        let name = folder.strip_prefix('_')?;
        (matches!(name, "posts" | "drafts") || self.is_collection(name)).then_some(name)
    }

    /// A file's collection, the folder above that, and its path within it. A page has no collection.
    pub fn split_collection<'p>(&self, path: &'p str) -> (&'p str, &'p str, &'p str) {
        let mut start = 0;
        for folder in urls::parent(path).split('/') {
            if let Some(name) = self.collection_in(folder)
                && (start == 0 || matches!(name, "posts" | "drafts"))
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

    /// The path pattern of a file that has no `permalink` of its own.
    pub fn pattern(&self, collection: &str, stem: &str, is_html: bool) -> String {
        let style = self.values.text_at("permalink").unwrap_or("date".into());
        match (
            collection,
            self.values["collections"][collection].text_at("permalink"),
        ) {
            ("", _) if urls::last_segment(stem) == "index" => "/:path/".into(),
            ("", _) if is_html && stem == "404" => "/404.html".into(),
            ("", _) => paths::with_ending("/:path/:basename", &style),
            (_, Some(own)) => paths::of_style(&own).to_owned(),
            ("posts", None) => paths::of_style(&style).to_owned(),
            (_, None) => paths::with_ending("/:collection/:path", &style),
        }
    }

    /// Whether Jekyll reads the file at this path of the site.
    pub fn reads(&self, path: &str) -> bool {
        let fits = |pattern: &str, path: &str| {
            let pattern = pattern.trim_start_matches('/');
            path.starts_with(pattern)
                || (pattern.contains(['*', '?', '['])
                    && glob(&pattern.replace('*', "**")).is_some_and(|glob| glob.is_match(path)))
        };
        let (included, excluded) = (
            self.values.texts_at("include"),
            self.values.texts_at("exclude"),
        );
        path_and_folders(path).all(|part| {
            let name = urls::last_segment(part);
            let is_known = !self.split_collection(&format!("{part}/")).0.is_empty()
                && self.collection_in(name).is_some();
            let is_special = name.starts_with(['.', '_', '#', '~']) && !(is_known && part != path);
            let is_excluded = excluded
                .iter()
                .map(String::as_str)
                .chain(ALWAYS_EXCLUDED)
                .any(|pattern| fits(pattern, part));
            // An included folder doesn't bring back a file that is excluded by its own name.
            let is_included = name == ".htaccess" && included.is_empty()
                || included
                    .iter()
                    .any(|entry| entry.trim_matches('/') == part || entry == name);
            is_included || !(is_special || is_excluded)
        })
    }

    pub fn read_settings(&self, site: &mut OldSite) {
        let config = &self.values;
        let numbered = config
            .first_text(&["paginate_path", "pagination.permalink"])
            .unwrap_or("page:num".into());
        let segments = numbered
            .split('/')
            .skip_while(|segment| !segment.contains("page") && !segment.contains(":num"));
        let size = config["paginate"]
            .as_u64()
            .or(config.at("pagination.per_page").as_u64());
        let numbered = Vec::from_iter(segments)
            .join("/")
            .replace(":num", ":number");
        site.settings = json!({
            "title": config.first_text(&["title", "name"]),
            "description": config.first_text(&["description", "tagline", "subtitle"]),
            "author": config.first_text(&["author", "author.name", "social.name"]),
            "language": config.first_text(&["default_lang", "lang", "language", "locale"]),
            "schedule": !config.is_on("future"),
            "markdown": { "shortcodes": "jekyll", "emoji": self.has_plugin("jemoji") },
            "paginate": size,
            "pagination": { "path": Some(numbered).filter(|path| size.is_some() && path.contains(":number")) },
            "feeds": { "names": [], "for": ["site"] },
        });
        let cname = std::fs::read_to_string(site.root.path.join("CNAME")).ok();
        let origin = config
            .text_at("url")
            .or(cname.map(|host| format!("https://{}", host.trim())));
        let path = config.text_at("baseurl").unwrap_or_default();
        site.set_base_url(if path.contains("://") {
            Some(path)
        } else {
            origin.map(|origin| format!("{origin}/{path}"))
        });
        self.read_archives(site);
    }

    /// The path pattern of a kind of page that jekyll-archives writes, if it does.
    pub fn archive_pattern(&self, enabled_as: &str, kind: &str, usual: &str) -> Option<String> {
        let archives = &self.values["jekyll-archives"];
        let is_enabled = archives
            .texts_at("enabled")
            .iter()
            .any(|enabled| enabled == enabled_as || enabled == "all");
        is_enabled.then(|| {
            archives["permalinks"]
                .text_at(kind)
                .unwrap_or(usual.to_owned())
        })
    }

    fn read_archives(&self, site: &mut OldSite) {
        let patterns = [("tags", "tag"), ("categories", "category")].map(|(taxonomy, kind)| {
            (
                taxonomy,
                self.archive_pattern(taxonomy, kind, &format!("/{kind}/:name/")),
            )
        });
        for (taxonomy, pattern) in &patterns {
            if let Some(pattern) = pattern
                .as_ref()
                .filter(|pattern| **pattern != format!("/{taxonomy}/:name/"))
            {
                site.settings["generated_urls"][format!("/{taxonomy}/*")] =
                    pattern.replace(":name", "*").into();
            }
        }
        site.term_path = Box::new(move |taxonomy, term| {
            let pattern = patterns
                .iter()
                .find(|(name, _)| *name == taxonomy)?
                .1
                .as_ref()?;
            filled(pattern, |_| Some(slugified(term, "").to_lowercase()))
        });
    }
}
