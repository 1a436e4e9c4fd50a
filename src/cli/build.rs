//! `build` and `inject`: run a pipeline, report, and write.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::base::diagnostic::{Diagnostic, Result, counted};
use crate::base::progress::Progress;
use crate::base::source::Span;
use crate::base::walk::real_path;
use crate::config;
use crate::generators::other_generator;
use crate::inject::{self, InjectMemo, Injected};
use crate::output::record::Writer;
use crate::output::write::Written;
use crate::pipeline::run::{Built, Request};
use crate::pipeline::{Pipeline, SOURCE_FOLDERS};
use crate::report::{self, say};

pub fn build(mut request: Request, out: Option<PathBuf>) -> Result<bool> {
    let started = Instant::now();
    let out = out.unwrap_or_else(|| request.site.join("public"));
    refuse_other_generator(&request.site)?;
    refuse_sources(&request.site, &out)?;
    request.out = Some(out.clone());
    request.writes = true;
    let pipeline = Pipeline::default();
    let progress = Progress::on_terminal();
    let outcome = pipeline.run(&request, &progress);
    // What only a rebuild would need makes room for the search index.
    rayon::spawn(move || drop(pipeline));
    let written = outcome
        .value
        .as_ref()
        .map(|built| built.write(&out, Writer::Build, &[], &progress));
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
    let started = Instant::now();
    let progress = Progress::on_terminal();
    let outcome = inject::prepare(request, folder, &InjectMemo::default(), &progress);
    let written = outcome
        .value
        .as_ref()
        .map(|Injected { built, edits, .. }| built.write(folder, Writer::Inject, edits, &progress));
    drop(progress);
    report::diagnostics(&outcome.diagnostics);
    let (Some(Injected { built, .. }), Some(written)) = (outcome.value, written.transpose()?)
    else {
        return Ok(false);
    };
    summarize("Added tools to", &built, folder, &written, started);
    Ok(true)
}

fn summarize(verb: &str, built: &Built, folder: &Path, written: &Written, started: Instant) {
    let changed = counted(written.changed, "file");
    let removed = written.removed;
    let time = started.elapsed().as_millis();
    say(format_args!(
        "{verb} {} in {}: {changed} written, {removed} removed, {time} ms.",
        report::pages(built),
        folder.display()
    ));
    report::guesses(built, &[]);
    report::tools(built, false);
}

fn refuse_sources(site: &Path, out: &Path) -> Result<()> {
    let real_site = real_path(site);
    let real_out = real_path(out);
    let overlaps = |folder: &&str| {
        let folder = real_path(&real_site.join(folder));
        real_out.starts_with(&folder) || folder.starts_with(&real_out)
    };
    let problem = if real_site.starts_with(&real_out) {
        "holds the site's sources".to_owned()
    } else if let Some(folder) = SOURCE_FOLDERS.into_iter().chain([".git"]).find(overlaps) {
        format!("overlaps the site's {folder}/ folder")
    } else if config::find(&real_out).is_some() && real_out.join("content").is_dir() {
        "holds another site's sources".to_owned()
    } else {
        return Ok(());
    };
    Err(
        Diagnostic::error(format!("the output folder {} {problem}", out.display()))
            .hint("give --out a folder of its own, such as `public`"),
    )
}

/// Its `public/` may be source, and its config may hold back pages that a build would publish.
fn refuse_other_generator(site: &Path) -> Result<()> {
    let Some(name) = other_generator(site) else {
        return Ok(());
    };
    let message = format!("{name} shows that this is another generator's site");
    let hint = format!(
        "to keep that generator, run it and then `toolpress inject` on its output; \
to move here with your URLs and drafts, run `toolpress import`; \
if you have moved by hand, delete {name} or move it out of this folder"
    );
    Err(Diagnostic::error(message).at(Span::file(&name)).hint(hint))
}
