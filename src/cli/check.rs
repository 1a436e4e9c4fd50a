//! `check`: all that `build` or `inject` would say, and what they would publish. It writes nothing.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::base::diagnostic::{Diagnostic, Problems, Result, counted};
use crate::base::exposure::Withheld;
use crate::base::progress::Progress;
use crate::generators::{OUTPUT_FOLDERS, Project, other_generator};
use crate::import::old_urls::{Comparison, OldUrls};
use crate::inject::{self, InjectMemo};
use crate::output::record::Writer;
use crate::pipeline::Pipeline;
use crate::pipeline::run::{Built, Outcome, Request};
use crate::report::{self, say};
use crate::{add, config, deploy};

/// `html` is the folder that `inject` would be given, and `old` the site whose URLs are to be kept.
pub fn run(
    mut request: Request,
    html: Option<PathBuf>,
    old: Option<&str>,
    as_json: bool,
) -> Result<bool> {
    let html = html.or_else(|| foreign_output(&request.site).filter(|_| old.is_none()));
    let progress = Progress::on_terminal();
    let outcome = match &html {
        Some(folder) => {
            let Outcome { value, diagnostics } =
                inject::prepare(&request, folder, &InjectMemo::default(), &progress);
            Outcome::new(value.map(|injected| injected.built), diagnostics)
        }
        None => {
            request.out = Some(request.site.join("public"));
            request.finds_unused_data = true;
            Pipeline::default().run(&request, &progress)
        }
    };
    drop(progress);
    let old_urls = match old.zip(outcome.value.as_ref()) {
        Some((old, built)) => Some(OldUrls::read(old)?.compare(built)),
        None => None,
    };
    let outcome = with_own_warnings(outcome, old_urls.as_ref(), &request);
    if as_json {
        let mut report = json_report(&outcome);
        if let Some(Comparison {
            count, lost, added, ..
        }) = &old_urls
        {
            report["urls"] = json!({ "count": count, "lost": lost, "added": added });
        }
        say(format_args!("{report:#}"));
    } else {
        print_report(&outcome, &request.site, html.as_deref());
        if let Some(old_urls) = &old_urls {
            say(old_urls.summary());
        }
    }
    Ok(outcome.value.is_some())
}

/// A build doesn't give these, since it may be running in the very deploy that one is about.
fn with_own_warnings(
    outcome: Outcome<Built>,
    old_urls: Option<&Comparison>,
    request: &Request,
) -> Outcome<Built> {
    let problems = Problems::default();
    let built = outcome.value.as_ref();
    deploy::check::run(&request.site, built.map(|built| &built.config), &problems);
    if let Some(old_urls) = old_urls {
        old_urls.report(&problems);
    }
    let allowed = built.map_or(&[][..], |built| &built.config.allow);
    let mut diagnostics = problems.finish(allowed, request.strict);
    diagnostics.extend(outcome.diagnostics);
    Outcome::new(outcome.value, diagnostics)
}

/// The folder that another generator has built for this site, if there is one.
fn foreign_output(site: &Path) -> Option<PathBuf> {
    if site
        .join("public")
        .join(Writer::Build.record_path())
        .exists()
    {
        return None;
    }
    let is_foreign_site = config::find(site).is_none() || other_generator(site).is_some();
    let is_foreign = |folder: &PathBuf| {
        let was_written_by = |writer: Writer| folder.join(writer.record_path()).exists();
        let may_be_foreign = is_foreign_site || was_written_by(Writer::Inject);
        folder.is_dir() && may_be_foreign && !was_written_by(Writer::Build)
    };
    let projects = Project::all_in(site);
    let names = projects
        .iter()
        .map(Project::output_folder)
        .chain(OUTPUT_FOLDERS.map(String::from));
    let usual = names.map(|name| site.join(name));
    usual.into_iter().find(is_foreign)
}

fn print_report(outcome: &Outcome<Built>, site: &Path, html: Option<&Path>) {
    report::diagnostics(&outcome.diagnostics);
    if let Some(built) = &outcome.value {
        let pages = report::pages(built);
        let warnings = counted(outcome.diagnostics.len(), "warning");
        let of = html.map_or(String::new(), |html| format!(" of {}", html.display()));
        say(format_args!("Checked {pages}{of}: {warnings}."));
        report::withheld(built.withheld.iter());
        report::how_to_publish(built.withheld.iter());
        report::tools(built, true);
        if let Some(first) = built.unused_data.first() {
            // Another generator's templates may read them.
            let reader = if html.is_some() { "No tool" } else { "Nothing" };
            say(format_args!(
                "{reader} uses {}. To draft a tool, run: {}",
                built.unused_data.join(", "),
                add::command(first, site)
            ));
        }
    }
    if html.is_none()
        && let Some(name) = other_generator(site)
    {
        report::note(format_args!(
            "{name} is another generator's. To check what `inject` would publish, run that \
             generator first, and name its output with --inject."
        ));
    }
}

fn json_report(outcome: &Outcome<Built>) -> Value {
    let mut tools = Vec::new();
    let mut withheld = Vec::new();
    if let Some(built) = &outcome.value {
        let base = &built.config.base;
        tools.extend(built.tools.iter().map(|tool| tool.report(base, None)));
        withheld.extend(built.withheld.iter().map(Withheld::to_json));
    }
    let diagnostics: Vec<_> = outcome
        .diagnostics
        .iter()
        .map(Diagnostic::to_json)
        .collect();
    json!({
        "ok": outcome.value.is_some(),
        "diagnostics": diagnostics,
        "tools": tools,
        "withheld": withheld,
    "unused_data": outcome.value.as_ref().map_or(&[][..], |built| &built.unused_data),
    })
}
