//! What `inject` says of the pages and sources that it has read.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::built::BuiltPage;
use super::matching::Pairs;
use super::pages::{HostPage, Overview};
use super::sources::Sources;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::exposure::{Effect, Mark, Subject, Withheld};
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::walk::real_path;
use crate::config::{Config, Loaded};
use crate::generators::other_generator;
use crate::site::entry::TOOLS_KEY;
use crate::site::hiding::SourceExposure;
use crate::site::lints;

pub fn unreadable(pages: &[BuiltPage], problems: &Problems) {
    for page in pages {
        if let Err(why) = &page.content {
            let name = &page.file.name;
            let warning = Diagnostic::warning(
                Lint::UnreadablePage,
                format!("{name} registers the site's tools, but is in no answer: {why}"),
            );
            problems.push(warning.hint("have the generator write UTF-8 with its elements closed"));
        }
    }
}

pub fn unmatched_selector(pages: &[BuiltPage], loaded: &Loaded, problems: &Problems) {
    let Some(selector) = &loaded.settings.inject.selector else {
        return;
    };
    let mut contents = pages.iter().flat_map(|page| &page.content);
    if !contents.any(|content| content.has_chosen_region) {
        let error = Diagnostic::error(format!("the selector `{selector}` matches on no page"))
            .at(loaded.span_of("inject").source.find(selector));
        problems.push(error.hint("correct it, or remove it to use <main>, <article> or <body>"));
    }
}

/// A source with a page gets the checks of `build`. Without one, it may be any file of the host's.
pub fn sources(sources: &[SourceExposure], pairs: &Pairs, has_bundles: bool, problems: &Problems) {
    let paired: FxHashSet<&usize> = pairs.source_of_page.iter().flatten().collect();
    let copied: FxHashSet<&usize> = pairs.original_of_page.iter().flatten().collect();
    for (index, source) in sources.iter().enumerate() {
        if paired.contains(&index) {
            problems.extend(&lints::front_matter(&source.entry));
        } else if !source.may_be_unpublished
            && !copied.contains(&index)
            && !pairs.unbuilt.contains(&index)
            && let Some(problem) = unpaired(source, has_bundles)
        {
            problems.push(problem.hint(
                "name its address in the front matter, as in `url: /2026/hello/`, \
                 or mark it `draft: true` if its generator makes no page of it; \
                 pages that it makes under other addresses also need `inject.exclude` in toolpress.yaml",
            ));
        }
    }
}

fn unpaired(source: &SourceExposure, has_bundles: bool) -> Option<Diagnostic> {
    let front = &source.entry.front;
    let message = |does: &str| {
        let name = &front.source.name;
        format!("{name} {does}, but no built page is clearly made from it")
    };
    if let Some((key, _)) = front.root.entry(TOOLS_KEY) {
        return Some(Diagnostic::error(message("declares tools")).at(front.span(key)));
    }
    let mark = source.exposure.cause(Effect::Hidden)?;
    // A redirect has no words to hide, and `sitemap: false` stands on many files that are no pages.
    let is_only_unmapped = source.exposure.marks.len() == 1 && mark.reason.starts_with("`sitemap");
    if is_only_unmapped || (mark.guess.is_some() && source.entry.markdown().trim().is_empty()) {
        return None;
    }
    let error = Diagnostic::error(message("asks to be hidden"));
    (!(has_bundles && source.is_in_bundle)).then(|| error.at(mark.span.clone()))
}

/// Reports the hidden sources, and the hidden pages that none of those accounts for.
pub fn withheld(sources: &Sources, pairs: &Pairs, pages: &[HostPage], problems: &Problems) {
    let mut listed = FxHashSet::default();
    let paths: FxHashMap<&str, &String> = pages
        .iter()
        .filter_map(|page| Some((page.source?.front.source.name.as_str(), &page.built.path)))
        .collect();
    let built: FxHashSet<&usize> = pairs
        .source_of_page
        .iter()
        .chain(&pairs.original_of_page)
        .flatten()
        .collect();
    for (
        index,
        SourceExposure {
            entry, exposure, ..
        },
    ) in sources.all.iter().enumerate()
    {
        if index >= sources.first_stray && !built.contains(&index) {
            continue;
        }
        let name = &entry.front.source.name;
        let path = paths.get(name.as_str()).map(|path| path.to_string());
        if let Some(mut source) = Withheld::page(name, path, exposure) {
            if source.is_held_back() && built.contains(&index) {
                source.mark.effect = Effect::Hidden;
                source.mark.reason += ", but its generator has built it, so people can read it";
            }
            listed.insert(name);
            problems.push(source.into());
        }
    }
    for page in pages {
        let is_listed = page
            .source
            .is_some_and(|entry| listed.contains(&entry.front.source.name));
        if let Some(mark) = page.cause.filter(|_| !is_listed) {
            let mark = Mark {
                effect: Effect::Hidden,
                ..mark.clone()
            };
            problems.push(withheld_page(page, mark));
        }
    }
}

/// For `check`, which lists every page that is in no answer.
pub fn left_out(overview: &Overview, pages: &[HostPage], problems: &Problems) {
    for page in pages.iter().filter(|page| page.cause.is_none()) {
        if let Some((reason, _)) = overview.left_out(page) {
            let mark = Mark::new(Effect::Hidden, reason, Span::file(&page.built.file.name));
            problems.push(withheld_page(page, mark));
        }
    }
}

fn withheld_page(page: &HostPage, mark: Mark) -> Diagnostic {
    let subject = Subject::Page(Some(page.built.path.clone()));
    Withheld::new(&page.built.file.name, subject, mark).into()
}

/// Settings that make pages, which here is the other generator's work.
pub fn settings_of_build(loaded: &Loaded, problems: &Problems) {
    let settings = &loaded.settings;
    for (key, is_unset) in [
        ("pages_from", settings.pages_from.is_empty()),
        ("selections", settings.selections.is_empty()),
    ] {
        if !is_unset {
            let message = format!("`inject` makes no pages, so `{key}` is ignored");
            let warning = Diagnostic::warning(Lint::IgnoredValue, message).at(loaded.span_of(key));
            problems.push(warning.hint("remove it, or build the site with `toolpress build`"));
        }
    }
}

/// The output lies in another generator's site, and the sources were looked for elsewhere.
pub fn other_site(config: &Config, output: &Path, problems: &Problems) {
    let site = &config.root().path;
    let real_output = real_path(output);
    let real_site = real_path(site);
    let mut folders = real_output
        .ancestors()
        .skip(1)
        .take(2)
        .take_while(|around| !real_site.starts_with(around));
    let Some((around, name)) = folders.find_map(|around| Some((around, other_generator(around)?)))
    else {
        return;
    };
    let has_own_sources = config.inject.content.is_some() || other_generator(site).is_some();
    if !has_own_sources {
        let message = format!(
            "the sources beside {} aren't read, so their tools are missing, and what its config hides isn't hidden",
            around.join(name).display()
        );
        let hint = format!(
            "run `inject` in {}, or name that folder with --site",
            around.display()
        );
        problems.push(Diagnostic::error(message).hint(hint));
    }
}
