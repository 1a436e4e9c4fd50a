//! All that toolpress knows of other generators' sites. `inject` and `import` both ask here: where
//! are the sources, the data and the output, what is published, and at which URL?

mod folder_data;
mod hugo;
mod jekyll;
mod layouts;
pub mod old_site;
pub mod recipes;
pub mod text;
pub mod values;
mod zola;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use self::folder_data::FolderData;
use self::hugo::config::HugoConfig;
use self::jekyll::config::JekyllConfig;
pub use self::layouts::{
    OUTPUT_FOLDERS, is_never_source, may_be_input, usual_content, usual_data_folders,
};
use self::old_site::OldSite;
use self::recipes::Recipe;
use crate::base::diagnostic::{Problems, Result};
use crate::base::urls;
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
        static ADDRESS_KEY: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?i)base_?url").expect("the pattern is valid"));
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
                    let address = ADDRESS_KEY.find(&text);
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
    config: ParsedConfig,
}

/// The configs that several questions are asked of.
enum ParsedConfig {
    Hugo(Result<HugoConfig>),
    Jekyll(Result<JekyllConfig>),
    Other,
}

impl Project {
    /// The likeliest comes first.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let (mut certain, mut possible) = (Vec::new(), Vec::new());
        for kind in KINDS {
            if let Some(config_name) = kind.config_in(folder) {
                certain.push(Self::new(kind, folder, config_name));
            } else if kind.may_build(folder) {
                possible.push(Self::new(kind, folder, String::new()));
            }
        }
        certain.extend(possible);
        certain
    }

    fn new(kind: Kind, folder: &Path, config_name: String) -> Self {
        let config = match kind {
            Kind::Hugo => ParsedConfig::Hugo(HugoConfig::read(folder)),
            Kind::Jekyll => ParsedConfig::Jekyll(JekyllConfig::read(folder, &config_name)),
            _ => ParsedConfig::Other,
        };
        Self {
            kind,
            folder: folder.to_owned(),
            config_name,
            config,
        }
    }

    /// The files of its content folders, each with its path below them. `None` if only their usual
    /// names tell where they are.
    pub fn content(
        &self,
        root: &Root,
        skip: &dyn Fn(&Path) -> bool,
        problems: &Problems,
    ) -> Option<Vec<File>> {
        if let ParsedConfig::Hugo(config) = &self.config {
            let languages = config.as_ref().ok()?.languages();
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
        match &self.config {
            ParsedConfig::Hugo(Ok(config)) => hugo::read(&mut site, config),
            ParsedConfig::Jekyll(Ok(config)) => jekyll::read(&mut site, config),
            ParsedConfig::Hugo(Err(error)) | ParsedConfig::Jekyll(Err(error)) => {
                return Some(Err(error.clone()));
            }
            ParsedConfig::Other if self.kind == Kind::Zola => {
                match values::read(&self.folder, &self.config_name)? {
                    Ok(config) => zola::read(&mut site, &config),
                    Err(error) => return Some(Err(error)),
                }
            }
            ParsedConfig::Other => return None,
        }
        Some(Ok(site))
    }

    /// Whether it makes no pages of the other sources beside and below an `index.md`.
    pub fn has_bundles(&self) -> bool {
        self.kind == Kind::Hugo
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
        match &project.config {
            ParsedConfig::Hugo(Ok(hugo)) => {
                found.extend(hugo::cascades::inherited(hugo, config, problems));
            }
            ParsedConfig::Jekyll(Ok(jekyll)) => {
                found.extend(jekyll::defaults::inherited(
                    jekyll, entries, config, problems,
                ));
            }
            // The generator may accept a config that we don't.
            ParsedConfig::Hugo(Err(error)) | ParsedConfig::Jekyll(Err(error)) => {
                let text = error
                    .span
                    .as_ref()
                    .map(|span| span.source.text.to_lowercase())
                    .unwrap_or_default();
                if (text.contains("cascade") || text.contains("defaults")) && may_hide(&text) {
                    problems.push(error.clone());
                }
            }
            ParsedConfig::Other if project.kind == Kind::MkDocs => {
                found.extend(folder_data.of_mkdocs(&project.setting("meta_file", ".meta.yml")));
            }
            ParsedConfig::Other => {}
        }
    }
    found
}

/// Whether a file that can't be read seems to hide pages.
fn may_hide(text: &str) -> bool {
    flags::in_lines(&text.replace(['{', ','], "\n")).is_some() || text.contains("render")
}

/// How to build a folder, if another generator's config is there.
pub fn recipe_for(folder: &Path) -> Option<Recipe> {
    other_generator(folder)?;
    Project::all_in(folder).first().map(Project::recipe)
}

/// Matches the paths of the pages that Eleventy makes of a source with `pagination`, without the
/// slashes or the `.html` around them.
pub fn paginated_paths(entry: &Entry) -> Option<Regex> {
    static TEMPLATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{%.*%\}|\{\{.*?\}\}").expect("the pattern is valid"));
    entry.front.root.get("pagination")?.get("data")?;
    let Some(permalink) = entry.text(&["permalink"]) else {
        let own = urls::split_extension(&entry.relative)
            .0
            .trim_end_matches("index")
            .trim_matches('/');
        return Regex::new(&format!(r"^{}/?\d*$", regex::escape(own))).ok();
    };
    let path = permalink
        .trim_end_matches("index.html")
        .trim_end_matches(".html")
        .trim_matches('/');
    let pieces: Vec<String> = TEMPLATE
        .split(path)
        .map(|piece| regex::escape(piece.trim_matches('/')))
        .collect();
    Regex::new(&format!("^{}$", pieces.join(".*"))).ok()
}
