//! Finds a theme's files: the site's own first, then `themes/<name>/`, then the built-in theme of that name.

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

pub enum Static {
    BuiltIn(&'static [u8]),
    File(File),
}

pub struct Theme {
    pub templates: BTreeMap<String, Arc<Source>>,
    /// With the site's own static files.
    pub statics: BTreeMap<String, Static>,
}

/// Every file of an embedded folder, by its path below that folder.
pub fn embedded_files(folder: &'static Dir<'static>) -> Vec<(String, &'static [u8])> {
    let (mut files, mut folders) = (Vec::new(), vec![folder]);
    while let Some(next) = folders.pop() {
        files.extend(
            next.files()
                .map(|file| (relative_name(file.path(), folder.path()), file.contents())),
        );
        folders.extend(next.dirs());
    }
    files
}

impl Theme {
    pub fn find(config: &Config, problems: &Problems) -> Option<Self> {
        let (name, root) = (&config.theme, config.root());
        let is_own = urls::clean(name).is_some_and(|clean| clean == *name && !clean.is_empty())
            && root.path.join("themes").join(name).is_dir();
        if !is_own
            && !BUILT_IN
                .dirs()
                .any(|theme| theme.path().to_str() == Some(name))
        {
            let own = root
                .path
                .join("themes")
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.file_name().to_string_lossy().into_owned());
            let known: Vec<String> = own
                .chain(
                    BUILT_IN
                        .dirs()
                        .map(|theme| theme.path().display().to_string()),
                )
                .collect();
            let error = Diagnostic::error(format!("there is no theme `{name}`"))
                .at(config.document().span_of("theme"));
            problems.push(error.hint(suggest(name, known.iter().map(String::as_str))));
            return None;
        }
        let built_in = |folder| {
            BUILT_IN
                .get_dir(format!("{name}/{folder}"))
                .map(embedded_files)
                .unwrap_or_default()
        };
        let on_disk = |folder: &str| {
            [format!("themes/{name}/{folder}"), folder.to_owned()]
                .into_iter()
                .flat_map(|folder| root.list(&folder, problems))
        };

        let built_in_source = |(path, bytes): (String, _)| {
            (
                path.clone(),
                Source::new(
                    format!("built-in theme {name}: {path}"),
                    String::from_utf8_lossy(bytes),
                ),
            )
        };
        let mut templates: BTreeMap<_, _> = built_in("templates")
            .into_iter()
            .map(built_in_source)
            .collect();
        templates.extend(on_disk("templates").filter_map(|file| {
            Some((
                file.relative,
                problems.keep(read_source(&file.path, &file.name))?,
            ))
        }));
        let mut statics: BTreeMap<_, _> = built_in("static")
            .into_iter()
            .map(|(path, bytes)| (path, Static::BuiltIn(bytes)))
            .collect();
        statics.extend(on_disk("static").map(|file| (file.relative.clone(), Static::File(file))));

        if !templates.contains_key("page.html") {
            let error = Diagnostic::error(format!("the theme `{name}` has no page.html"))
                .at(config.document().span_of("theme"));
            problems.push(error.hint(format!("add themes/{name}/templates/page.html")));
            return None;
        }
        Some(Self { templates, statics })
    }
}
