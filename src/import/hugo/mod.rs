//! Reads a Hugo site.

pub mod config;
mod dates;
mod files;
mod paths;

use std::collections::BTreeSet;

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use self::config::HugoLanguage;
use self::files::ContentFile;
use self::paths::Located;
use super::old_site::{self, OldPage, OldSite, is_html};
use super::values::{Loose, items, with_lower_keys};
use crate::base::languages::own_name;
use crate::base::urls::{self, folders_of};
use crate::formats::date;
use crate::site::entry::has_other_page_format;

struct HugoReader<'a> {
    languages: &'a [HugoLanguage],
    zone: TimeZone,
    taxonomies: Vec<String>,
    /// The folders with an `_index.md`.
    sections: BTreeSet<String>,
    /// Those with an `index.md`.
    bundles: BTreeSet<String>,
}

pub fn read(site: &mut OldSite, whole: &Value) {
    let languages = config::languages(whole);
    let config = &languages[0].config;
    config::read_settings(site, &languages);
    let files = files::content(site, &languages);
    let reader = HugoReader {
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
            menus[content.language].extend(menu_entry(&page));
            site.pages.push(page);
        } else if (has_other_page_format(file) && !is_html(file)) || file.name.ends_with(".gotmpl")
        {
            site.chore("Write these pages as Markdown", &file.name);
        } else {
            site.copy(file, &format!("content/{}", content.relative));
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
    reader.keep_listings(site, &files);
    pass_on_cascade(site, whole);
    files::copy_others(site, &languages);
    if config["permalinks"].is_array() {
        site.chore(
            "Write the old `permalinks` by section, as their list isn't read",
            "toolpress.yaml",
        );
    }
}

impl HugoReader<'_> {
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
        if content.relative.contains("_index.")
            && content.language > 0
            && !content.relative.ends_with("_index.md")
            && !page.front["cascade"].is_null()
        {
            site.chore(
                "The `cascade` of these reaches every language now",
                &page.name,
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
                    .filter(|own| *own == language.code)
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
    fn keep_listings(&self, site: &mut OldSite, files: &[ContentFile]) {
        let config = self.languages[0].config.clone();
        let pages = files.iter().filter(|file| file.is_page());
        let tops: BTreeSet<&str> = pages
            .filter_map(|file| Some(file.stem.split_once('/')?.0))
            .collect();
        let sections = tops
            .into_iter()
            .filter(|top| !self.bundles.contains(*top))
            .map(|top| ("section", top));
        for (kind, name) in sections.chain(
            self.taxonomies
                .iter()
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

/// The config's `cascade` may hold pages back. The top `_index.md` passes it on now.
fn pass_on_cascade(site: &mut OldSite, whole: &Value) {
    let own = whole
        .entries_at("languages")
        .map(|(_, language)| &language["cascade"]);
    let rules: Vec<&Value> = own.chain([&whole["cascade"]]).flat_map(items).collect();
    if rules.is_empty() {
        return;
    }
    let is_home = |page: &OldPage| {
        page.is_section()
            && (!page.relative.contains('/')
                || site.settings["languages"]
                    .get(urls::parent(&page.relative))
                    .is_some())
    };
    let mut homes: Vec<usize> = (0..site.pages.len())
        .filter(|index| is_home(&site.pages[*index]))
        .collect();
    let folders: BTreeSet<String> = (site.pages.iter())
        .map(|page| {
            page.relative
                .split('/')
                .next()
                .filter(|first| site.settings["languages"].get(first).is_some())
        })
        .map(|code| code.map_or("_index.md".into(), |code| format!("{code}/_index.md")))
        .collect();
    for relative in folders {
        if !site.pages.iter().any(|page| page.relative == relative) {
            homes.push(site.pages.len());
            site.pages.push(OldPage::blank(relative));
        }
    }
    for index in homes {
        let page = &mut site.pages[index];
        let all = items(&page.front["cascade"])
            .iter()
            .chain(rules.iter().copied());
        page.set("cascade", Vec::from_iter(all.cloned()));
    }
}
