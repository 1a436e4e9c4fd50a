//! Which files Hugo reads, and in which language.

use regex::Regex;
use serde_json::Value;

use super::config::HugoLanguage;
use crate::base::urls::{self, path_and_folders};
use crate::base::walk::File;
use crate::import::old_site::{self, OldSite, is_html, starts_with_fence};
use crate::import::values::{Loose, items};
use crate::site::entry::is_markdown;
use crate::site::hiding::cascade::glob;

/// A file of the content.
pub struct ContentFile {
    pub file: File,
    /// The index of its language.
    pub language: usize,
    /// Its path without the extension and the language.
    pub stem: String,
    /// Below the new `content/`.
    pub relative: String,
}

impl ContentFile {
    pub fn is_page(&self) -> bool {
        is_markdown(&self.file) || (is_html(&self.file) && starts_with_fence(&self.file))
    }

    /// Its folder, if it has this name.
    pub fn folder_if_named(&self, name: &str) -> Option<String> {
        (urls::last_segment(&self.stem) == name && self.is_page())
            .then(|| urls::parent(&self.stem).to_owned())
    }
}

fn mounts(config: &Value) -> &[Value] {
    items(config.at("module.mounts"))
}

/// The files of a folder, but for those that the config ignores or a mount leaves out.
fn listed(site: &OldSite, folder: &str, config: &Value) -> Vec<File> {
    let patterns = config.texts_at("ignorefiles");
    let ignored: Vec<Regex> = patterns
        .iter()
        .filter_map(|own| Regex::new(own).ok())
        .collect();
    let is_ignored = |path: &str| ignored.iter().any(|own| own.is_match(&format!("/{path}")));
    let mut files = site.list(folder);
    files.retain(|file| {
        !path_and_folders(&file.name).any(is_ignored)
            && !mounts(config)
                .iter()
                .any(|mount| leaves_out(mount, &file.name))
    });
    files
}

fn leaves_out(mount: &Value, name: &str) -> bool {
    let source = mount.text_at("source").unwrap_or_default();
    let Some(below) = name.strip_prefix(&format!("{}/", source.trim_matches('/'))) else {
        return false;
    };
    let fits = |pattern: &str| {
        let glob = glob(pattern.trim().trim_start_matches('/'));
        glob.is_some_and(|glob| path_and_folders(below).any(|path| glob.is_match(path)))
    };
    let (mut excluded, mut included) = (
        mount.texts_at("excludefiles"),
        mount.texts_at("includefiles"),
    );
    for pattern in mount.texts_at("files") {
        match pattern.strip_prefix('!') {
            Some(rest) => excluded.push(rest.to_owned()),
            None => included.push(pattern),
        }
    }
    excluded.iter().any(|own| fits(own))
        || !(included.is_empty() || included.iter().any(|own| fits(own)))
}

fn is_content_of(mount: &Value, language: &HugoLanguage) -> bool {
    let named = [
        mount.texts_at("lang"),
        mount.texts_at("sites.matrix.languages"),
    ]
    .concat();
    mount["target"] == "content" && named.contains(&language.key)
}

fn content_folder(language: &HugoLanguage) -> String {
    let mount = mounts(&language.config)
        .iter()
        .find(|mount| is_content_of(mount, language));
    let folder = mount
        .and_then(|mount| mount.text_at("source"))
        .or(language.config.text_at("contentdir"));
    folder
        .as_deref()
        .unwrap_or("content")
        .trim_matches('/')
        .to_owned()
}

pub fn content(site: &OldSite, languages: &[HugoLanguage]) -> Vec<ContentFile> {
    let folders: Vec<String> = languages.iter().map(content_folder).collect();
    let has_several = folders.iter().any(|folder| *folder != folders[0]);
    let mut files = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        if folders[..index].contains(folder) {
            continue;
        }
        let is_anothers = |file: &File| {
            let mut inner = folders.iter().filter(|other| other.len() > folder.len());
            inner.any(|other| urls::is_within(&file.name, other))
        };
        for file in listed(site, folder, &languages[0].config)
            .into_iter()
            .filter(|file| !is_anothers(file))
        {
            let mut content = in_language(file, index, languages);
            if has_several {
                content.relative = format!("{}/{}", languages[index].code, content.relative);
            }
            if !languages[content.language].is_disabled {
                files.push(content);
            }
        }
    }
    files
}

/// A page's suffix wins over the language of its content folder, which has the index `usual`.
fn in_language(file: File, usual: usize, languages: &[HugoLanguage]) -> ContentFile {
    let (stem, extension) = file.split_extension();
    let (without_suffix, suffix) = urls::split_extension(stem);
    let is_page = is_markdown(&file) || is_html(&file);
    let named = languages
        .iter()
        .position(|own| is_page && own.key.eq_ignore_ascii_case(suffix));
    let (language, stem) = named.map_or((usual, stem), |language| (language, without_suffix));
    // To Hugo, a folder that is named like a language is a section.
    let is_in_lookalike = languages
        .iter()
        .any(|own| is_page && urls::is_within(urls::parent(stem), &own.code));
    let relative = if language != usual || (is_in_lookalike && languages.len() > 1) {
        format!("{stem}.{}.{extension}", languages[language].code)
    } else if named.is_some() {
        format!("{stem}.{extension}")
    } else {
        file.relative.clone()
    };
    ContentFile {
        language,
        stem: stem.to_owned(),
        relative,
        file,
    }
}

pub fn copy_others(site: &mut OldSite, languages: &[HugoLanguage]) {
    let config = &languages[0].config;
    let mut folders = config.texts_at("staticdir");
    if folders.is_empty() {
        folders.push("static".into());
    }
    for folder in folders {
        for file in listed(site, &folder, config) {
            site.copy(&file, &format!("static/{}", file.relative));
        }
    }
    let is_image = |file: &File| {
        mime_guess::from_path(&file.path)
            .first()
            .is_some_and(|own| own.type_() == "image")
    };
    site.images_on_demand = listed(site, "assets", config)
        .into_iter()
        .filter(is_image)
        .collect();
    site.copy_data(&config.text_at("datadir").unwrap_or("data".into()));
    site.chore_for_any(old_site::LOOKS, &["layouts", "assets", "themes"]);
    for mount in mounts(config)
        .iter()
        .filter(|mount| !languages.iter().any(|own| is_content_of(mount, own)))
    {
        if let Some(source) = mount
            .text_at("source")
            .filter(|source| mount["target"] != *source)
        {
            site.chore("Copy in what you need of these mounts", &source);
        }
    }
}
