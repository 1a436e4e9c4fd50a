//! Reads a Jekyll site.

pub mod config;
pub mod defaults;
mod languages;
mod listings;
mod pages;
mod paths;

use std::path::Path;

use self::config::JekyllConfig;
use self::defaults::Defaults;
use self::pages::JekyllReader;
use super::old_site::{self, OldSite, is_html, starts_with_fence};
use super::text::FormulaSyntax;
use super::values::Loose;
use crate::base::urls;
use crate::base::walk::File;
use crate::site::entry::is_markdown;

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

pub fn read(site: &mut OldSite, config: &JekyllConfig) {
    let values = &config.values;
    site.root.path.push(config.source());
    site.own_values = values.clone();
    site.formulas = FormulaSyntax::Kramdown;
    note_unfollowed(site, config);
    config.read_settings(site);
    let prefixed_languages = languages::add_prefixed(site, config);
    let reader = JekyllReader {
        zone: site.set_zone(values.text_at("timezone")),
        config,
        defaults: Defaults::of(config),
        prefixed_languages,
    };

    let mut feeds = Vec::new();
    let skip = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name == "node_modules" || name == "_site")
    };
    for file in site.root.list_except(".", &skip, &site.problems) {
        let below = config.below_collections(&file.relative);
        let path = below
            .filter(|rest| rest.starts_with('_'))
            .unwrap_or(&file.relative);
        let is_stray = below.is_none() && !config.split_collection(path).0.is_empty();
        if config.reads(path) && !is_stray && path != "toolpress.yaml" {
            read_file(site, &reader, &file, path, &mut feeds);
        }
    }
    languages::add_fallbacks(site, &reader.prefixed_languages);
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
    listings::keep_feeds(site, feeds, config);
    site.settings["menu"] = listings::menu(site, values).into();
    site.copy_data(&site.list(&config.data_folder()));
    // Those of jekyll-scholar.
    let mut bibliographies = site.list(
        &urls::resolved(
            "",
            &values
                .text_at("scholar.source")
                .unwrap_or("_bibliography".into()),
        )
        .unwrap_or_default(),
    );
    bibliographies.retain(|file| file.split_extension().1 == "bib");
    site.copy_data(&bibliographies);
    site.chore_for_any(
        old_site::LOOKS,
        &["_layouts", "_includes", "_sass", "_plugins"],
    );
    site.chore_for_any("Move these translations into content/ by hand", &["_i18n"]);
}

fn read_file(
    site: &mut OldSite,
    reader: &JekyllReader,
    file: &File,
    path: &str,
    feeds: &mut Vec<String>,
) {
    let (collection, _, within) = reader.config.split_collection(path);
    let is_post = matches!(collection, "posts" | "drafts");
    let is_output = reader.config.has_output(collection);
    let is_text = is_markdown(file) || is_html(file);
    let has_front_matter = starts_with_fence(file);
    if is_text
        && (has_front_matter
            || is_post
            || (collection.is_empty() && is_page_anyway(file, reader.config)))
    {
        if let Some(mut page) = site.read_page(file, path) {
            reader.read_page(site, &mut page, path);
            site.pages.push(page);
        }
    } else if has_front_matter {
        match listings::feed_path(file, path) {
            Some(path) => feeds.push(path),
            None if file.relative.ends_with("ss") => site.chore(old_site::LOOKS, &file.name),
            None => site.chore(
                "These were Liquid templates, and aren't brought",
                &file.name,
            ),
        }
    } else if collection.is_empty() || (is_output && !is_post) {
        let to = format!("static/{collection}/{within}").replace("//", "/");
        site.copy(file, &to);
        // No scope's path reaches such a file of a collection, though its author meant it to.
        let is_unpublished = |path| reader.defaults.values(path, collection)["published"] == false;
        if is_unpublished(path) || (is_output && is_unpublished("")) {
            site.hold_back_file(&to);
        }
    }
}

/// A plugin of the site's own may drop any page.
fn note_unfollowed(site: &mut OldSite, config: &JekyllConfig) {
    const DROPPING: [&str; 4] = [".reject!", ".select!", ".delete", ".keep_if"];
    if config
        .values
        .text_at("limit_posts")
        .is_some_and(|count| count != "0")
    {
        site.unfollowed("limit_posts", "Jekyll's config");
    }
    if config
        .values
        .text_at("markdown_ext")
        .is_some_and(|list| !list.split(',').any(|extension| extension.trim() == "md"))
    {
        site.unfollowed("markdown_ext", "Jekyll's config");
    }
    for plugin in site.list(
        &config
            .values
            .text_at("plugins_dir")
            .unwrap_or("_plugins".into()),
    ) {
        let code = std::fs::read_to_string(&plugin.path).unwrap_or_default();
        let mut lines = code.lines().filter(|line| {
            ["docs", "pages", "posts", "static_files"]
                .iter()
                .any(|list| line.contains(list))
        });
        if let Some(call) =
            lines.find_map(|line| DROPPING.iter().find(|call| line.contains(**call)))
        {
            site.unfollowed(call, &plugin.name);
        }
    }
}

/// On GitHub Pages, Markdown needs no front matter.
fn is_page_anyway(file: &File, config: &JekyllConfig) -> bool {
    let name = urls::last_segment(file.split_extension().0).to_uppercase();
    let has_plugin = ["github-pages", "jekyll-optional-front-matter"]
        .iter()
        .any(|name| config.has_plugin(name));
    is_markdown(file) && has_plugin && !ABOUT_THE_REPOSITORY.contains(&name.as_str())
}
