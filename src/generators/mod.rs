//! All that toolpress knows of other generators' sites. `inject` and `import` both ask here: where
//! are the sources, the data and the output, what is published, and at which URL?

mod folder_data;
mod hugo;
mod jekyll;
mod layouts;
pub mod old_site;
pub mod text;
pub mod values;
mod zola;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::folder_data::FolderData;
use self::hugo::config::HugoConfig;
use self::jekyll::config::JekyllConfig;
pub use self::layouts::{DATA_FOLDERS, OUTPUT_FOLDERS, is_never_source, usual_content};
use self::old_site::OldSite;
use crate::base::diagnostic::{Problems, Result};
use crate::base::walk::{File, Root};
use crate::config::Config;
use crate::privacy::flags;
use crate::site::entry::Entry;
use crate::site::hiding::cascade::Inherited;

/// Jekyll comes last, since a site that has left it often keeps its config for GitHub Pages.
const KINDS: [Kind; 8] = [
    Kind::Zola,
    Kind::Hugo,
    Kind::Eleventy,
    Kind::Astro,
    Kind::Docusaurus,
    Kind::VitePress,
    Kind::MkDocs,
    Kind::Jekyll,
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Zola,
    Hugo,
    Eleventy,
    Astro,
    Docusaurus,
    VitePress,
    MkDocs,
    Jekyll,
}

impl Kind {
    /// The file or folder that shows a folder to be this generator's.
    fn config_in(self, folder: &Path) -> Option<String> {
        const DATA: &[&str] = &[".toml", ".yaml", ".yml", ".json"];
        const SCRIPTS: &[&str] = &[".js", ".mjs", ".cjs", ".ts", ".mts"];
        let file = |stems: &[&str], endings: &[&str]| {
            let names = stems
                .iter()
                .flat_map(|stem| endings.iter().map(move |ending| [*stem, ending].concat()));
            names.into_iter().find(|name| folder.join(name).exists())
        };
        // Any program may have a file of this name.
        let plain_config = |key: &str| {
            let has_key = |name: &String| {
                std::fs::read_to_string(folder.join(name)).is_ok_and(|text| {
                    let address = regex::Regex::new(r"(?i)base_?url")
                        .ok()
                        .and_then(|pattern| pattern.find(&text));
                    address.is_some_and(|found| found.as_str().eq_ignore_ascii_case(key))
                })
            };
            file(&["config"], DATA).filter(has_key)
        };
        match self {
            Self::Zola => file(&["zola"], DATA).or_else(|| plain_config("base_url")),
            Self::Hugo => file(&["hugo"], DATA)
                .or_else(|| plain_config("baseurl"))
                .or_else(|| file(&["config/_default"], &[""])),
            Self::Eleventy => file(&[".eleventy", "eleventy.config"], SCRIPTS),
            Self::Astro => file(&["astro.config"], SCRIPTS),
            Self::Docusaurus => file(&["docusaurus.config"], SCRIPTS),
            Self::VitePress => {
                let folders = [".vitepress", "docs/.vitepress"];
                let stems = folders.map(|folder| format!("{folder}/config"));
                file(&[&stems[0], &stems[1]], SCRIPTS).or_else(|| file(&folders, &[""]))
            }
            Self::MkDocs => file(&["mkdocs"], DATA),
            Self::Jekyll => file(&["_config"], &[".yml", ".yaml", ".toml"]),
        }
    }

    /// These need no config, or none that names them.
    fn may_build(self, folder: &Path) -> bool {
        let has = |name: &str| folder.join(name).exists();
        match self {
            Self::Hugo => {
                has("content")
                    && ["config.toml", "config.yaml", "config.yml", "config.json"]
                        .into_iter()
                        .any(has)
            }
            Self::Jekyll => has("_posts"),
            _ => false,
        }
    }
}

/// The name of another generator's config in a folder.
pub fn other_generator(folder: &Path) -> Option<String> {
    KINDS.into_iter().find_map(|kind| kind.config_in(folder))
}

/// A site as one generator sees it.
pub struct Project {
    pub kind: Kind,
    folder: PathBuf,
    /// Empty if it has none.
    config_name: String,
}

impl Project {
    /// The likeliest comes first.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let project = |kind: Kind, config_name| Self {
            kind,
            folder: folder.to_owned(),
            config_name,
        };
        let certain = KINDS
            .into_iter()
            .filter_map(|kind| Some(project(kind, kind.config_in(folder)?)));
        let possible = KINDS
            .into_iter()
            .filter(|kind| kind.may_build(folder) && kind.config_in(folder).is_none());
        certain
            .chain(possible.map(|kind| project(kind, String::new())))
            .collect()
    }

    /// The files of its content folders, each with its path below them. `None` if only their usual
    /// names tell where they are.
    pub fn content(
        &self,
        root: &Root,
        skip: &dyn Fn(&Path) -> bool,
        problems: &Problems,
    ) -> Option<Vec<File>> {
        if self.kind == Kind::Hugo {
            let languages = HugoConfig::read(&self.folder).ok()?.languages();
            let files = hugo::files::content(root, &languages, problems).into_iter();
            return Some(
                files
                    .map(|content| File {
                        relative: content.relative,
                        ..content.file
                    })
                    .collect(),
            );
        }
        let mut files = Vec::new();
        for (folder, section) in self.content_folders()? {
            for mut file in root.list_except(&folder, skip, problems) {
                file.relative.insert_str(0, section);
                files.push(file);
            }
        }
        Some(files)
    }

    /// Its pages with their URLs, and its settings, if toolpress knows those of this generator.
    pub fn read(&self) -> Option<Result<OldSite>> {
        let mut site = OldSite::new(&self.folder);
        let read = match self.kind {
            Kind::Hugo => {
                HugoConfig::read(&self.folder).map(|config| hugo::read(&mut site, &config))
            }
            Kind::Jekyll => self
                .jekyll_config()
                .map(|config| jekyll::read(&mut site, &config)),
            Kind::Zola => values::read(&self.folder, &self.config_name)?
                .map(|config| zola::read(&mut site, &config)),
            _ => return None,
        };
        Some(read.map(|()| site))
    }

    /// Whether it makes no pages of the other sources beside and below an `index.md`.
    pub fn has_bundles(&self) -> bool {
        self.kind == Kind::Hugo
    }

    fn jekyll_config(&self) -> Result<JekyllConfig> {
        JekyllConfig::read(&self.folder, &self.config_name)
    }
}

/// The front matter that the generators' own configs and data files pass on to these pages.
pub fn inherited(
    projects: &[Project],
    entries: &[Arc<Entry>],
    config: &Config,
    problems: &Problems,
) -> Vec<Inherited> {
    let folder_data = FolderData {
        entries,
        config,
        problems,
    };
    let mut found = Vec::new();
    // Eleventy needs no config.
    if config.root().path.join("package.json").exists() {
        found.extend(folder_data.of_eleventy());
    }
    for project in projects {
        let rules = match project.kind {
            Kind::Hugo => HugoConfig::read(&project.folder)
                .map(|hugo| hugo::cascades::inherited(&hugo, config, problems)),
            Kind::Jekyll => project
                .jekyll_config()
                .map(|jekyll| jekyll::defaults::inherited(&jekyll, entries, config, problems)),
            Kind::MkDocs => Ok(folder_data.of_mkdocs(&project.setting("meta_file", ".meta.yml"))),
            _ => continue,
        };
        match rules {
            Ok(rules) => found.extend(rules),
            // The generator may accept a config that we don't.
            Err(error) => {
                let text = error
                    .span
                    .as_ref()
                    .map(|span| span.source.text.to_lowercase())
                    .unwrap_or_default();
                if (text.contains("cascade") || text.contains("defaults")) && may_hide(&text) {
                    problems.push(error);
                }
            }
        }
    }
    found
}

/// Whether a file that can't be read seems to hide pages.
fn may_hide(text: &str) -> bool {
    flags::in_lines(&text.replace(['{', ','], "\n")).is_some() || text.contains("render")
}
