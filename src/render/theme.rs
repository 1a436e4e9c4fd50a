//! Finds a theme's files: the site's own first, then `themes/<name>/`, then the built-in theme of
//! that name.

use std::collections::BTreeMap;
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use crate::base::diagnostic::{Diagnostic, Problems, suggest};
use crate::base::read::read_source;
use crate::base::source::Source;
use crate::base::urls;
use crate::base::walk::{File, relative_name};
use crate::config::Config;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes");

/// How the name of a built-in template's source starts.
const BUILT_IN_PREFIX: &str = "built-in theme ";

pub fn is_built_in(template: &Source) -> bool {
    template.name.starts_with(BUILT_IN_PREFIX)
}

pub struct Theme {
    pub templates: BTreeMap<String, Arc<Source>>,
    /// The built-in static files that no file on disk replaces.
    pub built_in_files: Vec<(String, &'static [u8])>,
    /// With the site's own.
    pub static_files: Vec<File>,
}

/// Every file of an embedded folder, by its path below that folder.
pub fn embedded_files(folder: &'static Dir<'static>) -> Vec<(String, &'static [u8])> {
    let mut files = Vec::new();
    let mut folders = vec![folder];
    while let Some(next) = folders.pop() {
        for file in next.files() {
            files.push((relative_name(file.path(), folder.path()), file.contents()));
        }
        folders.extend(next.dirs());
    }
    files
}

impl Theme {
    pub fn find(config: &Config, problems: &Problems) -> Option<Self> {
        let name = &config.theme;
        let refuse = |message: String, hint: String| {
            let span = config.document().span_of("theme");
            problems.push(Diagnostic::error(message).at(span).hint(hint));
        };
        if !theme_exists(config) {
            let known = theme_names(config);
            let hint = suggest(name, known.iter().map(String::as_str));
            refuse(format!("there is no theme `{name}`"), hint);
            return None;
        }

        let mut templates = BTreeMap::new();
        for (path, bytes) in built_in_files(name, "templates") {
            let source_name = format!("{BUILT_IN_PREFIX}{name}: {path}");
            let source = Source::new(source_name, String::from_utf8_lossy(bytes));
            templates.insert(path, source);
        }
        for file in files_on_disk(config, "templates", problems) {
            if let Some(source) = problems.keep(read_source(&file.path, &file.name)) {
                templates.insert(file.relative, source);
            }
        }

        let on_disk: BTreeMap<String, File> = files_on_disk(config, "static", problems)
            .into_iter()
            .map(|file| (file.relative.clone(), file))
            .collect();
        let mut built_in_files = built_in_files(name, "static");
        built_in_files.retain(|(path, _)| !on_disk.contains_key(path));

        if !templates.contains_key("page.html") {
            let hint = format!("add themes/{name}/templates/page.html");
            refuse(format!("the theme `{name}` has no page.html"), hint);
            return None;
        }
        Some(Self {
            templates,
            built_in_files,
            static_files: on_disk.into_values().collect(),
        })
    }
}

fn theme_exists(config: &Config) -> bool {
    let name = &config.theme;
    let is_clean = urls::clean(name).is_some_and(|clean| clean == *name && !clean.is_empty());
    let is_own = is_clean && config.root().path.join("themes").join(name).is_dir();
    is_own
        || BUILT_IN
            .dirs()
            .any(|theme| theme.path().to_str() == Some(name))
}

/// The site's own themes, then the built-in ones.
fn theme_names(config: &Config) -> Vec<String> {
    let mut names = Vec::new();
    if let Ok(entries) = config.root().path.join("themes").read_dir() {
        for entry in entries.flatten() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    for theme in BUILT_IN.dirs() {
        names.push(theme.path().display().to_string());
    }
    names
}

fn built_in_files(theme: &str, folder: &str) -> Vec<(String, &'static [u8])> {
    BUILT_IN
        .get_dir(format!("{theme}/{folder}"))
        .map(embedded_files)
        .unwrap_or_default()
}

/// The theme's files in a folder, then the site's own, which replace them.
fn files_on_disk(config: &Config, folder: &str, problems: &Problems) -> Vec<File> {
    let theme_folder = format!("themes/{}/{folder}", config.theme);
    let mut files = config.root().list(&theme_folder, problems);
    files.extend(config.root().list(folder, problems));
    files
}
