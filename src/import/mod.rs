//! `import`: writes a toolpress site with the pages and URLs of a Hugo, Jekyll or Zola site. All
//! that toolpress knows of their configs and URL rules is in here.

mod addresses;
mod front;
mod hugo;
mod jekyll;
mod new_site;
mod old_site;
pub mod old_urls;
mod published;
mod summary;
mod text;
mod values;
mod zola;

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use self::old_site::{OldPage, OldSite};
use self::values::Loose;
use crate::base::diagnostic::{Diagnostic, Problems, Result, counted};
use crate::base::progress::Progress;
use crate::config::{self, Loaded};
use crate::pipeline::Pipeline;
use crate::pipeline::run::Request;
use crate::report::{self, say};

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
    new_site::check_destination(old, new)?;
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
    let staged = new_site::stage(new)?;
    let draft = staged.path().join(new_site::SITE);
    new_site::write_config(&site, &draft)?;
    let problems = Problems::default();
    if let Some(config) =
        Loaded::read(&draft, true, &problems).and_then(|loaded| loaded.with_base(None, &problems))
    {
        published::settle(&mut site, &config);
        addresses::settle_clashes(&mut site);
        addresses::keep(&mut site, &config);
    }
    new_site::write_site(&site, &draft)?;
    new_site::commit(staged, new)?;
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
    if let Some(built) = &outcome.value {
        report::guesses(built, &[]);
    }
    summary::print(&site, new, &warnings);
    Ok(outcome.value.is_some())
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
