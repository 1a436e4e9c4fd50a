//! Which files Hugo reads, and in which language.

use rustc_hash::FxHashSet;

use super::config::HugoLanguage;
use super::mounts;
use crate::base::diagnostic::Problems;
use crate::base::urls;
use crate::base::walk::{File, Root};
use crate::generators::old_site::{self, OldSite, is_html, starts_with_fence};
use crate::generators::values::Loose;
use crate::site::entry::{has_other_page_format, is_markdown};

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
        is_markdown(&self.file)
            || (has_other_page_format(&self.file)
                && (!is_html(&self.file) || starts_with_fence(&self.file)))
    }

    /// Its folder, if it has this name.
    pub fn folder_if_named(&self, name: &str) -> Option<String> {
        (urls::last_segment(&self.stem) == name && self.is_page())
            .then(|| urls::parent(&self.stem).to_owned())
    }
}

pub fn content(root: &Root, languages: &[HugoLanguage], problems: &Problems) -> Vec<ContentFile> {
    let mounts = mounts::of("content", languages);
    let is_by_folder = mounts.iter().any(|mount| mount.language != 0);
    let mut files = Vec::new();
    let mut taken = FxHashSet::default();
    for mount in &mounts {
        let is_anothers = |file: &File| {
            let mut inner = mounts.iter().filter(|other| {
                other.language != mount.language && other.source.len() > mount.source.len()
            });
            inner.any(|other| urls::is_within(&file.name, &other.source))
        };
        for file in mount
            .files(root, &languages[0].config, problems)
            .into_iter()
            .filter(|file| !is_anothers(file))
        {
            let mut content = in_language(file, mount.language, languages);
            let language = &languages[content.language];
            if is_by_folder {
                content.relative = format!("{}/{}", language.code, content.relative);
            }
            if !language.is_disabled && taken.insert(content.relative.clone()) {
                files.push(content);
            }
        }
    }
    files
}

/// A file's suffix wins over the language of its content folder, which has the index `usual`.
fn in_language(file: File, usual: usize, languages: &[HugoLanguage]) -> ContentFile {
    let (stem, extension) = file.split_extension();
    let (without_suffix, suffix) = urls::split_extension(stem);
    let is_page = is_markdown(&file) || has_other_page_format(&file);
    let named = languages
        .iter()
        .position(|language| language.key.eq_ignore_ascii_case(suffix));
    let (language, stem) = named.map_or((usual, stem), |language| (language, without_suffix));
    // To Hugo, a folder that is named like a language is a section.
    let is_in_lookalike = languages
        .iter()
        .any(|language| is_page && urls::is_within(urls::parent(stem), &language.code));
    let relative = if !is_page {
        file.relative.clone()
    } else if language != usual || (is_in_lookalike && languages.len() > 1) {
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
    let files_of = |site: &OldSite, component| {
        let mounts = mounts::of(component, languages);
        Vec::from_iter(
            mounts
                .iter()
                .flat_map(|mount| mount.files(&site.root, config, &site.problems)),
        )
    };
    for file in files_of(site, "static").iter().rev() {
        site.copy(file, &format!("static/{}", file.relative));
    }
    let is_image = |file: &File| {
        mime_guess::from_path(&file.path)
            .first()
            .is_some_and(|kind| kind.type_() == "image")
    };
    for file in files_of(site, "assets").into_iter().filter(is_image) {
        let to = format!("static/{}", file.relative);
        if !site.files.contains_key(&to) {
            site.copy(&file, &to);
            site.doubtful_files.insert(to);
        }
    }
    site.copy_data(&files_of(site, "data"));
    site.chore_for_any(old_site::LOOKS, &["layouts", "assets", "themes"]);
    for source in mounts::stated(config)
        .iter()
        .filter_map(|mount| mount.text_at("source"))
    {
        if site.root.path.join(&source).is_file() {
            site.chore("Copy in what you need of these mounts", &source);
        }
    }
}
