//! Finds a theme's files: the site's own first, then `themes/<name>/`, then the built-in theme of
//! that name. What a theme lacks of the default theme's components and scripts, it borrows.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use regex::Regex;

use crate::base::diagnostic::{Diagnostic, Problems, suggest};
use crate::base::read::read_source;
use crate::base::source::Source;
use crate::base::urls;
use crate::base::walk::{File, relative_name};
use crate::config::{Config, Math};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes");

const DEFAULT: &str = "default";
/// Every theme gets this file in a site that typesets formulas, and none does in another.
const MATH_STYLES: &str = "math.css";

/// How the name of a built-in template's source starts.
const BUILT_IN_PREFIX: &str = "built-in theme ";

pub fn is_built_in(template: &Source) -> bool {
    template.name.starts_with(BUILT_IN_PREFIX)
}

pub type Templates = BTreeMap<String, Arc<Source>>;

pub struct Theme {
    pub templates: Templates,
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
    /// How wide a page's text is at most, in CSS pixels, if the default theme frames it unchanged.
    pub fn column(&self, config: &Config) -> Option<u32> {
        const MEASURE: u32 = 672;
        let has_styles = self
            .built_in_files
            .iter()
            .any(|(path, _)| path == "style.css");
        let is_unchanged = |name: &str| {
            self.templates
                .get(name)
                .is_some_and(|source| is_built_in(source))
        };
        (config.theme == DEFAULT
            && has_styles
            && ["base.html", "page.html", "head.html"]
                .into_iter()
                .all(is_unchanged))
        .then_some(MEASURE)
    }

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

        let mut templates = built_in_templates(name);
        templates.retain(|path, _| !is_component_file(path));
        for file in files_on_disk(config, "templates", problems) {
            if let Some(source) = problems.keep(read_source(&file.path, &file.name)) {
                templates.insert(file.relative, source);
            }
        }

        let on_disk: BTreeMap<String, File> = files_on_disk(config, "static", problems)
            .into_iter()
            .map(|file| (file.relative.clone(), file))
            .collect();
        let components = lacking_components(&templates);
        let mut scripts = built_in_files(DEFAULT, "static");
        scripts.retain(|(path, _)| path.ends_with(".js") && !on_disk.contains_key(path));
        let mut for_math = built_in_files(DEFAULT, "static");
        for_math.retain(|(path, _)| path == MATH_STYLES && config.markdown.math == Math::Mathml);
        let mut built_in_files = built_in_files(name, "static");
        built_in_files.retain(|(path, _)| path != MATH_STYLES);
        built_in_files.extend(for_math);
        built_in_files.retain(|(path, _)| !on_disk.contains_key(path));
        if name != DEFAULT && borrows_any(&templates, &components, &scripts) {
            built_in_files.extend(scripts);
        }
        templates.extend(components);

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

fn built_in_templates(theme: &str) -> Templates {
    let source = |(path, bytes): (String, &[u8])| {
        let name = format!("{BUILT_IN_PREFIX}{theme}: {path}");
        (path, Source::new(name, String::from_utf8_lossy(bytes)))
    };
    let files = built_in_files(theme, "templates");
    files.into_iter().map(source).collect()
}

fn is_component_file(path: &str) -> bool {
    urls::is_within(path, "components")
}

fn components_in(templates: &Templates) -> impl Iterator<Item = &str> {
    static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{%-?(?-u:\s)*component(?-u:\s)+([A-Za-z0-9_.]+)")
            .expect("the pattern is valid")
    });
    let found = (templates.values()).flat_map(|source| DEFINITION.captures_iter(&source.text));
    found.filter_map(|found| Some(found.get(1)?.as_str()))
}

/// Each of the default theme's components has a file of its name.
fn lacking_components(templates: &Templates) -> Templates {
    let defined: Vec<&str> = components_in(templates).collect();
    let mut lacking = built_in_templates(DEFAULT);
    lacking.retain(|path, _| {
        let (name, _) = urls::split_extension(urls::last_segment(path));
        is_component_file(path) && !templates.contains_key(path) && !defined.contains(&name)
    });
    lacking
}

/// Whether templates call one of these components or name one of these scripts. A theme that does
/// neither publishes no file of the default theme.
fn borrows_any(templates: &Templates, components: &Templates, scripts: &[(String, &[u8])]) -> bool {
    let calls = components_in(components).map(|name| format!("<{name} "));
    let paths = scripts.iter().map(|(path, _)| path.clone());
    let mut mentions = calls.chain(paths);
    mentions.any(|mention| {
        templates
            .values()
            .any(|template| template.text.contains(&mention))
    })
}

fn theme_exists(config: &Config) -> bool {
    let name = &config.theme;
    let is_clean = urls::is_clean(name) && !name.is_empty();
    let is_own = is_clean && config.root().path.join("themes").join(name).is_dir();
    is_own || built_in_names().any(|known| known == name)
}

/// The site's own themes, then the built-in ones.
fn theme_names(config: &Config) -> Vec<String> {
    let mut names = Vec::new();
    if let Ok(entries) = config.root().path.join("themes").read_dir() {
        for entry in entries.flatten() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.extend(built_in_names().map(String::from));
    names
}

pub fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN.dirs().filter_map(|theme| theme.path().to_str())
}

/// `None` if no built-in theme has this name.
pub fn files_of_built_in(name: &str) -> Option<Vec<(String, &'static [u8])>> {
    let folder = BUILT_IN
        .get_dir(name)
        .filter(|_| built_in_names().any(|known| known == name));
    folder.map(embedded_files)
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
