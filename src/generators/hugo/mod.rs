//! Reads a Hugo site.

pub mod cascades;
pub mod config;
mod dates;
pub mod files;
pub mod mounts;
mod paths;
mod unfollowed;

use std::collections::{BTreeMap, BTreeSet};

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use self::config::{HugoConfig, HugoLanguage};
use self::files::ContentFile;
use self::paths::Located;
use super::old_site::{self, OldPage, OldSite, is_html};
use super::text::FormulaSyntax;
use super::values::{Loose, with_lower_keys};
use crate::base::languages::own_name;
use crate::base::urls::{self, folders_of};
use crate::formats::date;
use crate::site::entry::is_markdown;

struct HugoReader<'a> {
    languages: &'a [HugoLanguage],
    zone: TimeZone,
    taxonomies: Vec<String>,
    /// The folders at the top that have pages, each of which is a section or a bundle.
    tops: BTreeSet<&'a str>,
    /// The folders with an `_index.md`.
    sections: BTreeSet<String>,
    /// Those with an `index.md`.
    bundles: BTreeSet<String>,
    /// The index pages of both, by folder.
    indexes: BTreeMap<String, Vec<&'a ContentFile>>,
}

pub fn read(site: &mut OldSite, whole: &HugoConfig) {
    let languages = whole.languages();
    let config = &languages[0].config;
    config::read_settings(site, &languages);
    site.own_values = config["params"].clone();
    if config.is_on("markup.goldmark.extensions.passthrough.enable") {
        site.formulas = FormulaSyntax::Verbatim;
    }
    for language in &languages {
        for key in unfollowed::in_config(&language.config, &languages) {
            site.unfollowed(key, "Hugo's config");
        }
    }
    let mut files = files::content(&site.root, &languages, &site.problems);
    // There, the files beside a section are below the prefix too.
    if !languages[0].prefix.is_empty()
        && mounts::of("content", &languages)
            .iter()
            .all(|mount| mount.language == 0)
    {
        for content in &mut files {
            content.relative = format!("{}/{}", languages[0].code, content.relative);
        }
    }
    let mut indexes = BTreeMap::<_, Vec<_>>::new();
    let mut tops = BTreeSet::new();
    for file in files.iter().filter(|file| file.is_page()) {
        tops.extend(file.stem.split_once('/').map(|(top, _)| top));
        if let Some(folder) = file
            .folder_if_named("index")
            .or_else(|| file.folder_if_named("_index"))
        {
            indexes.entry(folder).or_default().push(file);
        }
    }
    let reader = HugoReader {
        indexes,
        tops,
        languages: &languages,
        zone: site.set_zone(config.text_at("timezone")),
        taxonomies: config::taxonomies(&languages),
        sections: files
            .iter()
            .filter_map(|file| file.folder_if_named("_index"))
            .collect(),
        bundles: files
            .iter()
            .filter_map(|file| file.folder_if_named("index"))
            .collect(),
    };
    let mut menus = vec![Vec::new(); languages.len()];
    for content in &files {
        let file = &content.file;
        if content.is_page() {
            let Some(mut page) = site.read_page(file, &content.relative) else {
                continue;
            };
            page.front = with_lower_keys(page.front);
            reader.read_page(site, &mut page, content);
            if !is_markdown(file) && !is_html(file) {
                site.chore("These are held back, until you write them as Markdown and remove their `render`", &file.name);

                page.set("render", false);
            }
            menus[content.language].extend(menu_entry(&page));
            site.pages.push(page);
        } else if file.name.ends_with(".gotmpl") {
            site.chore("Write these pages as Markdown", &file.name);
        } else {
            reader.copy(site, content);
        }
    }
    for (index, (language, of_pages)) in languages.iter().zip(menus).enumerate() {
        let menu = config::menu(&language.config, of_pages).into();
        if index == 0 {
            site.settings["menu"] = menu;
        } else if !language.is_disabled && menu != site.settings["menu"] {
            site.settings["languages"][&language.code]["menu"] = menu;
        }
    }
    reader.keep_listings(site);
    cascades::pass_on(site, &whole.values, &languages);
    files::copy_others(site, &languages);
    if config["permalinks"].is_array() {
        site.chore(
            "Write the old `permalinks` by section, as their list isn't read",
            "toolpress.yaml",
        );
    }
}

impl HugoReader<'_> {
    /// A file belongs to the nearest index, and is published only with that page in its own language.
    fn copy(&self, site: &mut OldSite, content: &ContentFile) {
        let to = format!("content/{}", content.relative);
        let top = content
            .stem
            .split_once('/')
            .map(|(top, _)| top)
            .filter(|top| self.tops.contains(top))
            .unwrap_or_default();
        let mut folders = folders_of(&content.stem).chain(top.is_empty().then_some(""));
        let indexes = folders.find_map(|folder| self.indexes.get(folder));
        let owner =
            indexes.and_then(|pages| pages.iter().find(|page| page.language == content.language));
        let kind = match owner {
            Some(page) if page.folder_if_named("index").is_some() => "page",
            _ if top.is_empty() => "home",
            _ => "section",
        };
        site.copy(&content.file, &to);
        if (indexes.is_some() && owner.is_none())
            || config::is_disabled(&self.languages[content.language].config, kind)
        {
            return site.hold_back_file(&to);
        }
        // With several languages, Hugo may not make such a section in each.
        if owner.is_none() && self.languages.len() > 1 {
            site.doubtful_files.insert(to.clone());
        }
        // A section without a page of its own inherits all the same.
        let start = content
            .relative
            .strip_suffix(&content.file.relative)
            .unwrap_or_default();
        let implied = || urls::resolved(start, &format!("./{top}/_index.md")).unwrap_or_default();
        site.owners
            .push((to, owner.map_or_else(implied, |page| page.relative.clone())));
    }

    fn read_page(&self, site: &mut OldSite, page: &mut OldPage, content: &ContentFile) {
        let language = &self.languages[content.language];
        let config = &language.config;
        let name = urls::last_segment(&content.stem);
        let own_folder = urls::parent(&content.stem);
        let path = if matches!(name, "index" | "_index") {
            own_folder
        } else {
            &content.stem
        };
        // What else is in a bundle is a resource of its page.
        if folders_of(path).any(|folder| self.bundles.contains(folder)) {
            return page.set("headless", true);
        }
        dates::keep(page, config, &self.zone);
        // One text is one term.
        for taxonomy in &self.taxonomies {
            if let Some(term) = page
                .front
                .text_at(taxonomy)
                .filter(|text| text.contains(','))
            {
                page.set(taxonomy, vec![term]);
            }
        }
        if let Some(key) = unfollowed::in_page(&page.front) {
            site.unfollowed(key, &page.name);
            // A built site has a section's URL also where it lacks the section's own page.
            if key != "cascade" && name == "_index" {
                page.set("render", false);
            }
        }
        if self.languages.len() > 1 && !page.front["cascade"].is_null() {
            page.set(
                "cascade",
                cascades::in_language(&page.front["cascade"], language),
            );
        }
        // Hugo reads no language from front matter, and none from a suffix that it doesn't know.
        let (_, suffix) = urls::split_extension(name);
        if own_name(suffix).is_some() {
            page.set("lang", suffix);
        } else if self.languages.len() > 1 {
            page.set(
                "lang",
                page.front["lang"]
                    .as_str()
                    .filter(|code| *code == language.code)
                    .map(String::from),
            );
        }
        page.set_template(
            &page
                .front
                .first_text(&["layout", "type"])
                .unwrap_or_default(),
        );

        let located = self.located(page, path, name == "_index" || path.is_empty(), config);
        if config::is_disabled(config, located.kind) {
            return page.set("render", false);
        }
        page.path = match page.front.text_at("url") {
            Some(url) => {
                let prefix = if url.starts_with('/') {
                    ""
                } else {
                    &language.prefix
                };
                located
                    .expanded(&urls::decode(&url), config)
                    .and_then(|path| urls::page_path(&[prefix, &path].concat()))
            }
            None => located
                .site_path(config)
                .map(|path| [language.prefix.as_str(), &path].concat()),
        };
        if page.path.is_none() {
            site.chore(old_site::UNKNOWN_TOKENS, &page.name);
        }
        keep_aliases(page, language);
    }

    fn located<'p>(
        &self,
        page: &OldPage,
        path: &'p str,
        is_list: bool,
        config: &Value,
    ) -> Located<'p> {
        let top = path.split('/').next().unwrap_or_default();
        let kind = match (is_list, self.taxonomies.iter().any(|name| name == top)) {
            (false, _) => "page",
            (true, _) if path.is_empty() => "home",
            (true, false) => "section",
            (true, true) if path == top => "taxonomy",
            (true, true) => "term",
        };
        let reads_names = config
            .texts_at("frontmatter.date")
            .iter()
            .any(|source| source == ":filename");
        let dated_name = date::split_name(urls::last_segment(path)).filter(|_| reads_names);
        let name_date = || dated_name?.0.to_zoned(self.zone.clone()).ok();
        let mut above = folders_of(path)
            .filter(|folder| self.sections.contains(*folder) || !folder.contains('/'));
        Located {
            kind,
            path,
            sections: if is_list {
                path
            } else {
                above.next().unwrap_or_default()
            },
            title: page.front.text_at("title").unwrap_or_default(),
            slug: page
                .front
                .text_at("slug")
                .or(dated_name.map(|(_, rest)| rest.to_owned())),
            date: dates::of(page, "date", config, &self.zone).or_else(name_date),
        }
    }

    /// The patterns of sections, and the paths of the listings that have no source.
    fn keep_listings(&self, site: &mut OldSite) {
        let config = self.languages[0].config.clone();
        let sections = self
            .tops
            .iter()
            .copied()
            .filter(|top| !self.bundles.contains(*top))
            .map(|top| ("section", top));
        for (kind, name) in sections.chain(
            self.taxonomies
                .iter()
                .filter(|_| !config::is_disabled(&config, "term"))
                .map(|name| ("taxonomy", name.as_str())),
        ) {
            let listing = Located {
                kind,
                path: name,
                sections: name,
                title: name.to_owned(),
                ..Located::default()
            };
            if let Some(path) = listing
                .site_path(&config)
                .filter(|path| *path != format!("{name}/"))
            {
                site.settings["generated_urls"][format!("/{name}/")] = format!("/{path}").into();
            }
            let pattern = paths::pattern(&config, "page", name).filter(|_| kind == "section");
            if let Some(pattern) = pattern.as_deref().and_then(paths::translated) {
                site.settings["permalinks"][name] = pattern.into();
            }
        }
        site.term_path = Box::new(move |taxonomy, term| {
            let path = format!("{taxonomy}/{term}");
            Located {
                kind: "term",
                path: &path,
                sections: taxonomy,
                title: term.to_owned(),
                ..Located::default()
            }
            .site_path(&config)
        });
    }
}

/// Hugo takes an alias without a leading slash from the page's own folder, and puts each below the
/// language's prefix.
fn keep_aliases(page: &mut OldPage, language: &HugoLanguage) {
    let own = page
        .path
        .as_deref()
        .and_then(|path| path.strip_prefix(&language.prefix))
        .unwrap_or_default();
    let folder = urls::parent(own.trim_end_matches('/'));
    let written = page.front.texts_at("aliases");
    let resolve = |alias: &String| {
        Some(format!(
            "/{}{}",
            language.prefix,
            urls::resolved(folder, alias)?
        ))
    };
    let resolved: Vec<String> = written.iter().filter_map(resolve).collect();
    if resolved
        .iter()
        .map(String::as_str)
        .ne(written.iter().map(|alias| alias.trim_end_matches('/')))
    {
        page.set("aliases", resolved);
    }
}

fn menu_entry(page: &OldPage) -> Option<Value> {
    let key = ["menu", "menus"].into_iter().find(|key| {
        page.front[key].get("main").is_some()
            || page.front.texts_at(key).iter().any(|name| name == "main")
    })?;
    let own = &page.front[key]["main"];
    let name = own
        .text_at("name")
        .or(page.front.first_text(&["linktitle", "title"]));
    let weight = own["weight"].as_i64().or(page.front["weight"].as_i64());
    let url = page.url()?;
    Some(json!({ "name": name, "weight": weight, "url": url }))
}
