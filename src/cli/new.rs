//! `new` and `theme`: files for an author to start from. Neither replaces a file.

use std::path::Path;

use crate::add::page::{namesake, page_name};
use crate::base::diagnostic::{Diagnostic, Problems, Result, counted, suggest};
use crate::base::text::{capitalised, shell_quote};
use crate::base::urls;
use crate::config::{self, Config, Loaded};
use crate::formats::front_matter::MARKDOWN_EXTENSIONS;
use crate::formats::{date, yaml_text};
use crate::output::write_new;
use crate::render::theme;
use crate::report::{self, say};

/// Runs a command with the site's config, or says why that can't be read.
pub fn with_config(site: &Path, command: impl FnOnce(&Config) -> Result<()>) -> Result<bool> {
    let problems = Problems::default();
    // No address goes into these files.
    let config = Loaded::read(site, true, &problems)
        .and_then(|loaded| loaded.with_base(Some("https://example.org/"), &problems));
    match config.filter(|_| !problems.has_errors()) {
        Some(config) => command(&config).map(|()| true),
        None => {
            report::diagnostics(&problems.finish(&[], false));
            Ok(false)
        }
    }
}

/// `written` is the page's path below `content/`, or its title in a folder.
pub fn page(written: &str, config: &Config) -> Result<()> {
    let written = written.trim().replace('\\', "/");
    let path = written.trim_start_matches("./").trim_start_matches('/');
    let path = path.strip_prefix("content/").unwrap_or(path);
    let (stem, extension) = match urls::split_extension(path) {
        (stem, extension) if MARKDOWN_EXTENSIONS.contains(&extension) => (stem, extension),
        _ => (path, "md"),
    };
    // A title starts with the name that has the first space, and may have slashes.
    let before_space = stem.split(' ').next().unwrap_or_default();
    let typed_name = &stem[before_space.len() - urls::last_segment(before_space).len()..];
    let is_title = typed_name.contains([' ', '?', ':', '*', '"', '<', '>', '|', '#']);
    let mut relative = format!("{stem}.{extension}");
    if is_title {
        let words = typed_name
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let name = Vec::from_iter(words).join("-").to_lowercase();
        relative = format!(
            "{}{name}.{extension}",
            &stem[..stem.len() - typed_name.len()]
        );
    }
    let is_hidden = relative.split('/').any(|name| name.starts_with('.'));
    if is_hidden || !urls::is_clean(&relative) || !urls::names_fit(&relative) {
        let error = Diagnostic::error(format!("`{written}` can't be the name of a page"));
        return Err(error.hint("give a name below content/, like `blog/hello`"));
    }

    if let Some(other) = namesake(&relative, config) {
        let error = Diagnostic::error(format!("{} exists already", other.name));
        return Err(error.hint("edit that file, or choose another name"));
    }
    let title = if is_title {
        typed_name.to_owned()
    } else {
        let name = page_name(&relative);
        let name = urls::last_segment(&name);
        capitalised(&urls::split_extension(name).0.replace(['-', '_'], " "))
    };
    let today = config.now().to_zoned(config.zone().clone()).date();
    let day = date::split_name(typed_name).map_or(today, |(day, _)| day);
    let text = format!(
        "---\ntitle: {}\ndate: {day}\ndraft: true\n---\n\n",
        yaml_text(&title)
    );
    let file = config.root().path.join(format!("content/{relative}"));
    write_new(&file, text.as_bytes())?;
    say(format_args!(
        "Wrote content/{relative}. To publish it, delete its line `draft: true`.\nPreview it with: toolpress serve --drafts {}",
        shell_quote(&config.root().path.to_string_lossy())
    ));
    Ok(())
}

pub fn theme(name: &str, config: &Config) -> Result<()> {
    let Some(files) = theme::files_of_built_in(name) else {
        let error = Diagnostic::error(format!("there is no built-in theme `{name}`"));
        return Err(error.hint(suggest(name, theme::built_in_names())));
    };
    let folder = format!("themes/{name}");
    if config.root().path.join(&folder).symlink_metadata().is_ok() {
        let error = Diagnostic::error(format!("{folder} exists already"));
        return Err(error.hint("for a fresh copy, rename that folder first"));
    }
    for (path, bytes) in &files {
        write_new(&config.root().path.join(format!("{folder}/{path}")), bytes)?;
    }
    say(format_args!(
        "Copied {} into {folder}. Delete those that you don't change, and they stay up to date.",
        counted(files.len(), "file")
    ));
    if config.theme != name {
        say(format_args!(
            "To use it, set `theme: {name}` in {}.",
            config::FILE
        ));
    }
    Ok(())
}
