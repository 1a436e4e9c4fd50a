//! `build`, `check` and `inject`: run a pipeline, report, and write.

use std::path::{Component, Path, PathBuf};
use std::time::Instant;

use serde_json::json;

use super::pipeline::{Pipeline, SOURCE_FOLDERS};
use super::report::{self, say};
use super::run::{Built, Request};
use crate::base::diagnostic::{Diagnostic, Result, counted};
use crate::base::progress::Progress;
use crate::config;
use crate::output::file_list::Writer;
use crate::output::write::{Destination, Written};
use crate::publish::hosts;

pub fn build(mut request: Request, out: Option<PathBuf>) -> Result<bool> {
    let started = Instant::now();
    let out = out.unwrap_or_else(|| request.site.join("public"));
    refuse_sources(&request.site, &out)?;
    request.out = Some(out.clone());
    let (mut pipeline, progress) = (Pipeline::default(), Progress::on_terminal());
    let outcome = pipeline.run(&request, &progress);
    // What only a rebuild would need makes room for the search index.
    rayon::spawn(move || drop(pipeline));
    let written = outcome.value.as_ref().map(|built| {
        let written =
            Destination::open(&out, Writer::Build)?.write(&built.outputs, &[], &progress)?;
        hosts::write_netlify_function(&built.config).map(|()| written)
    });
    drop(progress);
    report::diagnostics(&outcome.diagnostics);
    let (Some(built), Some(written)) = (outcome.value, written.transpose()?) else {
        return Ok(false);
    };
    summarize("Built", &built, &out, &written, started);
    // The process is about to end, and freeing a large site piece by piece takes time.
    std::mem::forget(built);
    Ok(true)
}

pub fn inject(request: &Request, folder: &Path) -> Result<bool> {
    let (started, progress) = (Instant::now(), Progress::on_terminal());
    let outcome = crate::commands::inject::run(request, folder, &progress);
    drop(progress);
    let outcome = outcome?;
    report::diagnostics(&outcome.diagnostics);
    Ok(outcome
        .value
        .map(|(built, written)| summarize("Added tools to", &built, folder, &written, started))
        .is_some())
}

pub fn check(mut request: Request, as_json: bool) -> bool {
    request.out = Some(request.site.join("public"));
    let outcome = Pipeline::default().run(&request, &Progress::on_terminal());
    if as_json {
        let tools: Vec<_> = outcome
            .value
            .iter()
            .flat_map(|built| {
                built
                    .tools
                    .iter()
                    .map(|tool| tool.report(&built.config.base, None))
            })
            .collect();
        let diagnostics: Vec<_> = outcome
            .diagnostics
            .iter()
            .map(Diagnostic::to_json)
            .collect();
        say(format_args!(
            "{:#}",
            json!({ "ok": outcome.value.is_some(), "diagnostics": diagnostics, "tools": tools })
        ));
    } else {
        report::diagnostics(&outcome.diagnostics);
        if let Some(built) = &outcome.value {
            say(format_args!(
                "Checked {}: {}.",
                report::pages(built),
                counted(outcome.diagnostics.len(), "warning")
            ));
            report::tools(built, true);
        }
    }
    outcome.value.is_some()
}

fn summarize(verb: &str, built: &Built, folder: &Path, written: &Written, started: Instant) {
    let (changed, removed, time) = (
        counted(written.changed, "file"),
        written.removed,
        started.elapsed().as_millis(),
    );
    say(format_args!(
        "{verb} {} in {}: {changed} written, {removed} removed, {time} ms.",
        report::pages(built),
        folder.display()
    ));
    report::tools(built, false);
}

/// The path without links and `..`, also where its last parts don't exist yet.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute
        .components()
        .fold(PathBuf::new(), |mut path, part| {
            match part {
                Component::ParentDir => drop(path.pop()),
                name => path.push(name),
            }
            path.canonicalize().unwrap_or(path)
        })
}

fn refuse_sources(site: &Path, out: &Path) -> Result<()> {
    let (real_site, real_out) = (resolved(site), resolved(out));
    let overlaps = |folder: &&str| {
        let folder = resolved(&real_site.join(folder));
        real_out.starts_with(&folder) || folder.starts_with(&real_out)
    };
    let problem = match SOURCE_FOLDERS.into_iter().chain([".git"]).find(overlaps) {
        _ if real_site.starts_with(&real_out) => "holds the site's sources".to_owned(),
        Some(folder) => format!("overlaps the site's {folder}/ folder"),
        None if config::find(&real_out).is_some() && real_out.join("content").is_dir() => {
            "holds another site's sources".to_owned()
        }
        None => return Ok(()),
    };
    Err(
        Diagnostic::error(format!("the output folder {} {problem}", out.display()))
            .hint("give --out a folder of its own, such as `public`"),
    )
}
