//! `import`: writes a toolpress site with the pages and URLs of another generator's.

mod addresses;
mod data;
mod front;
mod new_site;
pub mod old_urls;
mod published;
mod summary;

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use self::old_urls::OldUrls;
use crate::base::diagnostic::{Diagnostic, Problems, Result, counted};
use crate::base::progress::Progress;
use crate::base::text::shell_quote;
use crate::config::{self, Loaded};
use crate::generators::old_site::{OldPage, OldSite};
use crate::generators::values::Loose;
use crate::generators::{Project, text};
use crate::pipeline::Pipeline;
use crate::pipeline::run::Request;
use crate::report::{self, say};

/// `built` is what the old generator published, as `check --urls` takes it. Tells whether the new
/// site builds.
pub fn run(old: &Path, new: &Path, built: Option<&str>) -> Result<bool> {
    let projects = Project::all_in(old);
    let Some((project, site)) = projects
        .iter()
        .find_map(|project| Some((project, project.read()?)))
    else {
        let error = Diagnostic::error(format!(
            "{} has no site of Hugo, Jekyll or Zola",
            old.display()
        ));
        return Err(error.hint(
            "name the folder with its config; `toolpress inject` works on any generator's output",
        ));
    };
    let (generator, mut site) = (project.kind, site?);
    new_site::check_destination(old, new)?;
    if built.is_none() && !site.unfollowed.is_empty() {
        return Err(needs_published(&site, project, old));
    }
    let built = built.map(OldUrls::read).transpose()?;

    data::bring_along(&mut site, old, &projects);
    keep_formulas(&mut site);
    keep_mentioned_values(&mut site);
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
    let Some(config) =
        Loaded::read(&draft, true, &problems).and_then(|loaded| loaded.with_base(None, &problems))
    else {
        // Without it, nothing tells which pages are to be held back.
        report::diagnostics(&problems.into_vec());
        let error = Diagnostic::error("the old config gives settings that toolpress can't take");
        return Err(error.hint("change what they come from in the old config, and import again"));
    };
    published::settle(&mut site, &config, built.as_ref());
    addresses::settle_clashes(&mut site);
    addresses::keep(&mut site, &config);
    published::settle_files(&mut site, &config, built.as_ref());
    new_site::write_site(&site, &draft)?;
    new_site::commit(staged, new)?;
    let (pages, files) = (
        counted(site.pages.len(), "page"),
        counted(site.files.len(), "other file"),
    );
    say(format_args!(
        "Imported {pages} and {files} from {generator:?} into {}.",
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
        .partition(|problem| problem.is_error);
    // A data folder is listed for the generator, and again for `inject`.
    let mut messages = FxHashSet::default();
    let mut of_old_site = std::mem::take(&mut site.problems).into_vec();
    of_old_site.retain(|problem| messages.insert(problem.message.clone()));
    report::diagnostics(&[of_old_site, errors].concat());
    if let Some(built) = &outcome.value {
        report::guesses(built, &[]);
    }
    summary::print(&site, new, &warnings);
    if let Some(built) = &outcome.value {
        summary::suggest_tools(&built.unused_data, new);
    }
    Ok(outcome.value.is_some())
}

fn needs_published(site: &OldSite, project: &Project, old: &Path) -> Diagnostic {
    const NAMED: usize = 5;
    let settings =
        Vec::from_iter(site.unfollowed.iter().take(NAMED).map(String::as_str)).join(", ");
    let output = old.join(project.output_folder());
    Diagnostic::error(format!(
        "toolpress can't tell which pages the old site publishes, because of {settings}"
    ))
    .hint(format!(
        "build it with {:?}, and add `--published {}`; its sitemap or its address will do too",
        project.kind,
        shell_quote(&output.to_string_lossy())
    ))
}

/// Themes typeset formulas with a script. Dollars in a site without any stay dollars.
fn keep_formulas(site: &mut OldSite) {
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
            page.body = text::with_plain_formulas(&page.body, site.formulas);
        }
    }
}

/// The values of the old config that pages print, as `{{ site.x }}` or `{{< param x >}}`.
fn keep_mentioned_values(site: &mut OldSite) {
    static MENTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\{\{(?:-? *site\.|[<%] *param +"?)([A-Za-z0-9_]+)"#)
            .expect("the pattern is valid")
    });
    for found in site
        .pages
        .iter()
        .flat_map(|page| MENTION.captures_iter(&page.body))
    {
        let own = &site.own_values;
        let value = own.get(&found[1]).or(own.get(found[1].to_lowercase()));
        if let Some(value) = value.filter(|_| !matches!(&found[1], "url" | "baseurl" | "title")) {
            site.settings["extra"][&found[1]] = value.clone();
        }
    }
}
