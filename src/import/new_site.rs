//! Writes the new site into its folder.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use super::front;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::urls;
use crate::base::walk::real_path;
use crate::config;
use crate::generators::old_site::OldSite;

/// Within the temporary folder, which only its owner may read.
pub const SITE: &str = "site";

pub fn check_destination(old: &Path, new: &Path) -> Result<()> {
    let real = real_path(new);
    if real.exists()
        && !real
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none())
    {
        let error = Diagnostic::error(format!("{} isn't an empty folder", new.display()));
        return Err(error.hint("name a new folder, so that nothing is replaced"));
    }
    if real.starts_with(real_path(old)) {
        let error = Diagnostic::error(format!("{} is inside the old site", new.display()));
        return Err(error.hint(
            "name a folder beside it, like ../new-site, so that the old one stays as it is",
        ));
    }
    Ok(())
}

/// A folder beside the new one, where the site is written until it is whole. Half a site could
/// build, and lack the file that holds its drafts back.
pub fn stage(new: &Path) -> Result<TempDir> {
    let real = real_path(new);
    let beside = real.parent().unwrap_or(&real);
    std::fs::create_dir_all(beside)
        .and_then(|()| TempDir::with_prefix_in(".toolpress-import-", beside))
        .map_err(|error| {
            Diagnostic::io("write in", beside, error)
                .hint("name a folder in one that you can write to")
        })
}

pub fn commit(staged: TempDir, new: &Path) -> Result<()> {
    let site = staged.path().join(SITE);
    let moved = || {
        if !new.exists() {
            return std::fs::rename(&site, new);
        }
        // A shell may stand in the folder, so it stays. Nothing builds before the config is there.
        let mut names = Vec::from_iter(site.read_dir()?.flatten().map(|entry| entry.file_name()));
        names.sort_by_key(|name| name == config::FILE);
        names
            .iter()
            .try_for_each(|name| std::fs::rename(site.join(name), new.join(name)))
    };
    moved().map_err(|error| {
        Diagnostic::io("write", new, error).hint("name a folder that doesn't exist yet")
    })
}

/// Without the keys that say nothing. A language with no keys still does.
fn pruned(settings: &Value, keeps_empty: bool) -> Value {
    let Value::Object(entries) = settings else {
        return settings.clone();
    };
    let entries = entries
        .iter()
        .map(|(key, value)| (key.clone(), pruned(value, key == "languages")));
    let says_something = |(key, value): &(String, Value)| match value {
        Value::Null | Value::Bool(false) => false,
        Value::Object(own) => keeps_empty || !own.is_empty(),
        Value::String(path) => !(key.starts_with('/') && key == path),
        _ => true,
    };
    entries.filter(says_something).collect()
}

pub fn write_config(site: &OldSite, new: &Path) -> Result<()> {
    let text = serde_yaml::to_string(&pruned(&site.settings, false)).unwrap_or_default();
    write(new, config::FILE, |path| std::fs::write(path, text))
}

pub fn write_site(site: &OldSite, new: &Path) -> Result<()> {
    write_config(site, new)?;
    write(new, ".gitignore", |path| std::fs::write(path, "/public/\n"))?;
    for (name, from) in &site.files {
        write(new, name, |path| std::fs::copy(from, path).map(drop))?;
    }
    for (path, html) in &site.documents {
        write(new, &format!("static/{path}"), |path| {
            std::fs::write(path, html)
        })?;
    }
    for page in &site.pages {
        write(new, &format!("content/{}", page.relative), |path| {
            std::fs::write(path, front::written(page))
        })?;
    }
    Ok(())
}

fn write(new: &Path, name: &str, write: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<()> {
    let Some(path) = urls::clean(name).map(|name| new.join(name)) else {
        let error = Diagnostic::error(format!("`{name}` can't be a file of the new site"));
        return Err(error.hint(urls::name_hint()));
    };
    let written = std::fs::create_dir_all(path.parent().unwrap_or(new)).and_then(|()| write(&path));
    written
        .map_err(|error| Diagnostic::io("write", &path, error).hint("mend that, and import again"))
}
