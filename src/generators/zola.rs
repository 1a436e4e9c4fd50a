//! Reads a Zola site.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::old_site::{self, OldPage, OldSite};
use super::values::{Loose, items};
use crate::base::urls::{self, folders_of};
use crate::base::walk::File;
use crate::formats::date;
use crate::site::entry::{Role, SourceName, is_markdown};
use crate::site::hiding::cascade::glob;

/// `mode` is a value of the config's `slugify`.
fn slugified(text: &str, mode: Option<&str>) -> String {
    match mode {
        Some("off") => text.to_owned(),
        Some("safe") => text
            .trim_end_matches([' ', '.'])
            .replace(|c| "<>:\"/\\|?*".contains(c), ""),
        _ => slug::slugify(text),
    }
}

pub fn read(site: &mut OldSite, config: &Value) {
    read_settings(site, config);
    site.own_values = config["extra"].clone();
    let is_ignored = |key: &str, file: &File| {
        let mut patterns = config
            .texts_at(key)
            .into_iter()
            .filter_map(|pattern| glob(&format!("**{pattern}")));
        patterns.any(|pattern| pattern.is_match(&file.name))
    };
    for file in site
        .list("content")
        .iter()
        .filter(|file| !is_ignored("ignored_content", file))
    {
        if !is_markdown(file) {
            site.copy(file, &file.name);
        } else if let Some(mut page) = site.read_page(file, &file.relative) {
            place(&mut page, config);
            read_section(site, &mut page);
            site.pages.push(page);
        }
    }
    hold_back(site);
    for file in site
        .list("static")
        .iter()
        .filter(|file| !is_ignored("ignored_static", file))
    {
        site.copy(file, &file.name);
    }
    site.copy_data(&site.list("data"));
    site.chore_for_any(old_site::LOOKS, &["templates", "sass", "themes"]);
}

/// Zola reads nothing below a draft section. It copies the files of a bundle, and those that stand
/// right beside a section's page.
fn hold_back(site: &mut OldSite) {
    let folders = |role: Role, only_drafts: bool| -> FxHashSet<String> {
        let pages = site
            .pages
            .iter()
            .filter(|page| SourceName::of(&page.relative).role == role);
        let pages = pages.filter(|page| !only_drafts || page.front.is_on("draft"));
        pages
            .map(|page| urls::parent(&page.relative).to_owned())
            .collect()
    };
    let (bundles, sections, drafts) = (
        folders(Role::Bundle, false),
        folders(Role::Section, false),
        folders(Role::Section, true),
    );
    let is_in = |folders: &FxHashSet<String>, relative: &str| {
        folders_of(relative).any(|folder| folders.contains(folder))
    };
    for page in site
        .pages
        .iter_mut()
        .filter(|page| is_in(&drafts, &page.relative))
    {
        if page.is_section() && drafts.contains(urls::parent(&page.relative)) {
            page.set("cascade", json!({ "draft": true }));
        }
        if page.is_section() || !page.front["draft"].is_null() {
            page.set("draft", true);
        }
    }
    let names: Vec<String> = site.files.keys().cloned().collect();
    for name in names {
        if let Some(relative) = name.strip_prefix("content/")
            && !is_in(&bundles, relative)
            && !sections.contains(urls::parent(relative))
        {
            site.hold_back_file(&name);
        }
    }
}

fn default_language(config: &Value) -> String {
    config.text_at("default_language").unwrap_or("en".into())
}

fn read_settings(site: &mut OldSite, config: &Value) {
    let default = default_language(config);
    site.settings = json!({
        "title": config.text_at("title"),
        "description": config.text_at("description"),
        "author": config.first_text(&["author", "extra.author", "extra.author.name"]),
        "language": default,
        "markdown": { "shortcodes": "zola", "emoji": config.is_on("markdown.render_emoji") },
        "bundle_copies": !config["languages"].is_null(),
        "pagination": { "redirect_first": true },
    });
    site.set_base_url(config.text_at("base_url"));
    let mut everywhere = vec![config];
    for (code, own) in config.entries_at("languages") {
        site.settings["languages"][code] =
            json!({ "title": own.text_at("title"), "description": own.text_at("description") });
        everywhere.push(own);
    }
    // Each theme has a key of its own for the menu.
    let mut menus = config.entries_at("extra").filter(|(key, _)| {
        (key.contains("menu") || key.contains("nav")) && !key.contains("footer")
    });
    site.settings["menu"] = menus
        .find_map(|(_, entries)| old_site::menu(items(entries), &["url", "path"]))
        .into();

    let taxonomies = || {
        everywhere
            .iter()
            .flat_map(|settings| items(&settings["taxonomies"]))
            .filter(|taxonomy| taxonomy["render"] != false)
    };
    let names: IndexSet<String> = taxonomies()
        .filter_map(|taxonomy| taxonomy.text_at("name"))
        .collect();
    let mode = config.text_at("slugify.taxonomies");
    let root = config.text_at("taxonomy_root").unwrap_or_default();
    let folder = move |taxonomy: &str, mode: Option<&str>| {
        format!("/{root}/{}/", slugified(taxonomy, mode)).replace("//", "/")
    };
    for name in &names {
        if folder(name, mode.as_deref()) != format!("/{name}/") {
            site.settings["generated_urls"][format!("/{name}/")] =
                folder(name, mode.as_deref()).into();
        }
    }
    site.term_path = Box::new(move |taxonomy, term| {
        Some(folder(taxonomy, mode.as_deref()) + &slugified(term, mode.as_deref()))
    });
    site.settings["taxonomies"] = json!(names);

    let names = [
        config.texts_at("feed_filenames"),
        config.texts_at("feed_filename"),
    ]
    .concat();
    let names = if names.is_empty() {
        vec!["atom.xml".to_owned()]
    } else {
        names
    };
    let has_term_feeds = taxonomies().any(|taxonomy| taxonomy.is_on("feed"));
    site.settings["feeds"] = json!({ "names": names, "for": if has_term_feeds { &["site", "terms"][..] } else { &["site"] } });
}

fn place(page: &mut OldPage, config: &Value) {
    let (stem, _) = urls::split_extension(&page.relative);
    let (without_suffix, suffix) = urls::split_extension(stem);
    let is_default = default_language(config) == suffix;
    let (stem, prefix) = match &config["languages"][suffix] {
        _ if is_default => (without_suffix, ""),
        Value::Null => (stem, ""),
        _ => (without_suffix, suffix),
    };
    let path = match (page.front.text_at("path"), urls::last_segment(stem)) {
        (_, "_index") => format!("{prefix}/{}/", urls::parent(stem)),
        (Some(path), _) => path + "/",
        (None, name) => {
            let own = if name == "index" && stem != name {
                urls::parent(stem)
            } else {
                stem
            };
            let name = urls::last_segment(own);
            let undated =
                date::split_name(name).filter(|_| !config.is_on("slugify.paths_keep_dates"));
            let name = page
                .front
                .text_at("slug")
                .unwrap_or(undated.map_or(name, |(_, rest)| rest).to_owned());
            format!(
                "{prefix}/{}/{}/",
                urls::parent(own),
                slugified(&name, config.text_at("slugify.paths").as_deref())
            )
        }
    };
    page.path = urls::page_path(&path);
    page.set_template(&page.front.text_at("template").unwrap_or_default());
}

/// What Zola keeps in a section's front matter, and toolpress in its config.
fn read_section(site: &mut OldSite, page: &mut OldPage) {
    if !page.is_section() {
        return;
    }

    // The smallest size keeps the most numbered pages.
    if let Some(size) = page.front["paginate_by"].as_u64().filter(|size| *size > 0) {
        site.settings["paginate"] = size
            .min(site.settings["paginate"].as_u64().unwrap_or(size))
            .into();
    }
    if page.front.is_on("generate_feeds") || page.front.is_on("generate_feed") {
        site.add_feeds_for("sections");
    }
    page.redirect = page.front.text_at("redirect_to");
}
