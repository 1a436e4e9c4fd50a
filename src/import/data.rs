//! Brings along the data that `inject` reads, so that the old site's tools work in the new one.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::walk::{File, Root, real_path, relative_name};
use crate::config::Loaded;
use crate::formats::Format;
use crate::generators::old_site::{OldSite, UNREAD};
use crate::generators::{Project, usual_data_folders};

/// `site` has the generator's own data already.
pub fn bring_along(site: &mut OldSite, old: &Path, projects: &[Project]) {
    let files = read_by_inject(old, projects, &site.problems);
    let for_tools = FxHashSet::from_iter(files.iter().map(|file| real_path(&file.path)));

    let mut unread: FxHashSet<PathBuf> = FxHashSet::default();
    let mut by_place: FxHashMap<String, File> = FxHashMap::default();
    for (name, path) in &site.files {
        if let Some(relative) = name.strip_prefix("data/") {
            let file = File {
                path: path.clone(),
                relative: relative.to_owned(),
                name: relative_name(path, old),
            };
            by_place.insert(place(&file), file);
        } else if Path::new(name).starts_with(UNREAD) {
            unread.insert(real_path(path));
        }
    }

    for file in files {
        let real = real_path(&file.path);
        if unread.contains(&real) {
            continue;
        }
        if let Some(rival) = by_place.get(&place(&file)) {
            let real_rival = real_path(&rival.path);
            if real_rival == real {
                continue;
            }
            if for_tools.contains(&real_rival) {
                site.set_aside(&file, &has_name_of(rival));
                continue;
            }
            // A tool must not come to publish another file than the one that it read.
            site.files.shift_remove(&format!("data/{}", rival.relative));
            site.set_aside(rival, &has_name_of(&file));
        }
        site.copy_data(std::slice::from_ref(&file));
        by_place.insert(place(&file), file);
    }
}

fn read_by_inject(old: &Path, projects: &[Project], problems: &Problems) -> Vec<File> {
    // The old site's toolpress.yaml is for `inject` to check.
    let loaded = Loaded::read(old, false, &Problems::default());
    let folders = match loaded.and_then(|loaded| loaded.settings.inject.data) {
        Some(stated) => vec![stated.trim_end_matches('/').to_owned()],
        None => Vec::from_iter(usual_data_folders(projects)),
    };
    let root = Root {
        path: old.to_owned(),
        follow_outside: false,
    };
    folders
        .iter()
        .flat_map(|folder| root.list(folder, problems))
        .filter(|file| Format::of_file(&file.relative).is_some())
        .collect()
}

/// What two files of `data/` can't share. A working file may stand beside another of its name.
fn place(file: &File) -> String {
    if Format::of_file(&file.relative).is_some_and(Format::is_working_file) {
        file.relative.clone()
    } else {
        file.split_extension().0.to_owned()
    }
}

fn has_name_of(other: &File) -> Diagnostic {
    Diagnostic::error(format!("it has the name of {}", other.name))
}
