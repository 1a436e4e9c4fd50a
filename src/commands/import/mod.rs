//! `import`: writes a toolpress site with the pages and URLs of a Hugo, Jekyll or Zola site. All
//! that toolpress knows of their configs and URL rules is in here.

mod addresses;
mod front;
mod hugo;
mod jekyll;
mod old_site;
mod published;
mod summary;
mod text;
mod values;
mod zola;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use self::old_site::{OldPage, OldSite};
use self::values::Loose;
use super::pipeline::Pipeline;
use super::report::{self, say};
use super::run::Request;
use crate::base::diagnostic::{Diagnostic, Problems, Result, counted};
use crate::base::progress::Progress;
use crate::base::urls;
use crate::config::{self, Loaded};

type ReadConfig = fn(&Path) -> Option<Result<Value>>;
type ReadSite = fn(&mut OldSite, &Value);

/// Each with the key of its config that has an author's own values.
const GENERATORS: [(&str, ReadConfig, ReadSite, &str); 3] = [
    ("Jekyll", jekyll::config::read, jekyll::read, ""),
    ("Zola", zola::config, zola::read, "extra"),
    ("Hugo", hugo::config::read, hugo::read, "params"),
];

/// Tells whether the new site builds.
pub fn run(old: &Path, new: &Path) -> Result<bool> {
    let found = GENERATORS
        .iter()
        .find_map(|(name, read_config, read, own)| Some((name, read_config(old)?, read, own)));
    let Some((generator, old_config, read, own_values)) = found else {
        let error = Diagnostic::error(format!(
            "{} has no site of Hugo, Jekyll or Zola",
            old.display()
        ));
        return Err(error.hint(
            "name the folder with its config; `toolpress inject` works on any generator's output",
        ));
    };
    let old_config = old_config?;
    check_destination(old, new)?;
    let mut site = OldSite::new(old);
    read(&mut site, &old_config);
    keep_formulas(&mut site, *generator == "Jekyll");
    keep_mentioned_values(&mut site, old_config.at(own_values));
    site.settings["markdown"]["image_sizes"] = true.into();
    if site.files.contains_key("static/style.css") {
        site.chore(
            "This replaces the theme's stylesheet. Rename it to get that",
            "static/style.css",
        );
    }

    // Where pages would be with the settings alone shows which of them need more.
    write_config(&site, new)?;
    let problems = Problems::default();
    if let Some(config) =
        Loaded::read(new, true, &problems).and_then(|loaded| loaded.with_base(None, &problems))
    {
        published::settle(&mut site, &config);
        addresses::settle_clashes(&mut site);
        addresses::keep(&mut site, &config);
    }
    write_site(&site, new)?;
    let (pages, files) = (
        counted(site.pages.len(), "page"),
        counted(site.files.len(), "other file"),
    );
    say(format_args!(
        "Imported {pages} and {files} from {generator} into {}.",
        new.display()
    ));

    let request = Request {
        site: new.to_owned(),
        ..Request::default()
    };
    let outcome = Pipeline::default().run(&request, &Progress::on_terminal());
    let (errors, warnings): (Vec<_>, Vec<_>) = outcome
        .diagnostics
        .into_iter()
        .partition(|own| own.is_error);
    report::diagnostics(&[std::mem::take(&mut site.problems).into_vec(), errors].concat());
    summary::print(&site, new, &warnings);
    Ok(outcome.value.is_some())
}

fn check_destination(old: &Path, new: &Path) -> Result<()> {
    if new.exists()
        && !new
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none())
    {
        let error = Diagnostic::error(format!("{} isn't an empty folder", new.display()));
        return Err(error.hint("name a new folder, so that nothing is replaced"));
    }
    let absolute = std::path::absolute(new).unwrap_or_else(|_| new.to_owned());
    let existing: Option<PathBuf> = absolute
        .ancestors()
        .find_map(|folder| folder.canonicalize().ok());
    if existing
        .zip(old.canonicalize().ok())
        .is_some_and(|(existing, old)| existing.starts_with(old))
    {
        let error = Diagnostic::error(format!("{} is inside the old site", new.display()));
        return Err(error.hint(
            "name a folder beside it, like ../new-site, so that the old one stays as it is",
        ));
    }
    Ok(())
}

/// Themes typeset formulas with a script. Dollars in a site without any stay dollars.
fn keep_formulas(site: &mut OldSite, is_kramdown: bool) {
    const SWITCHES: [&str; 7] = [
        "math",
        "mathjax",
        "katex",
        "use_math",
        "extra.math",
        "extra.katex",
        "params.math",
    ];
    let has_formulas = |page: &OldPage| {
        SWITCHES.iter().any(|key| page.front.is_on(key)) || text::has_formulas(&page.body)
    };
    if site.pages.iter().any(has_formulas) {
        site.settings["markdown"]["math"] = "mathml".into();
        site.chore("Text between two `$` is a formula now. Write `\\$` for a dollar, or remove `math` from", config::FILE);
        for page in &mut site.pages {
            page.body = text::with_plain_formulas(&page.body, is_kramdown);
        }
    }
}

/// The values of the old config that pages print, as `{{ site.x }}` or `{{< param x >}}`.
fn keep_mentioned_values(site: &mut OldSite, own: &Value) {
    static MENTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\{\{(?:-? *site\.|[<%] *param +"?)([A-Za-z0-9_]+)"#)
            .expect("the pattern is valid")
    });
    for found in site
        .pages
        .iter()
        .flat_map(|page| MENTION.captures_iter(&page.body))
    {
        let value = own.get(&found[1]).or(own.get(found[1].to_lowercase()));
        if let Some(value) = value.filter(|_| !matches!(&found[1], "url" | "baseurl" | "title")) {
            site.settings["extra"][&found[1]] = value.clone();
        }
    }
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

fn write_config(site: &OldSite, new: &Path) -> Result<()> {
    let text = serde_yaml::to_string(&pruned(&site.settings, false)).unwrap_or_default();
    write(new, config::FILE, |path| std::fs::write(path, text))
}

fn write_site(site: &OldSite, new: &Path) -> Result<()> {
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
    written.map_err(|error| {
        Diagnostic::io("write", &path, error)
            .hint("mend that, empty the new folder and import again")
    })
}
