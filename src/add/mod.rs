//! `add`: drafts the tool that a careful author would write for a data file. It replaces no file,
//! and writes nothing unless the draft compiles.

mod columns;
mod draft;
mod fields;
mod names;
pub mod page;
mod parts;
mod place;
mod spans;
mod suggest;

use std::path::Path;

use self::draft::{Draft, Drafter};
use self::place::Place;
use crate::base::diagnostic::{Problems, Result, counted};
use crate::base::exposure::Subject;
use crate::base::read::read_bytes;
use crate::base::text::shell_quote;
use crate::config::{Config, Loaded};
use crate::formats::data::{Data, DataMemo};
use crate::output::write_new;
use crate::report::{self, say};
use crate::tools::collect;

/// Tells whether it succeeded.
pub fn run(file: &Path, site: &Path, with_page: bool) -> Result<bool> {
    let problems = Problems::default();
    let config = read_config(site, &problems);
    let drafted = config.as_ref().and_then(|config| {
        let place = problems.keep(Place::find(file, config))?;
        let page_name = problems.keep(with_page.then(|| page::name(&place, config)).transpose())?;
        let drafts = drafts(&place, config, with_page, &problems)?;
        Some((place, page_name, drafts))
    });
    let withheld = problems.withheld();
    let failed = problems.has_errors();
    let allowed = config.as_ref().map_or(&[][..], |config| &config.allow);
    report::diagnostics(&problems.finish(allowed, false));
    let Some((place, page_name, drafts)) = drafted.filter(|_| !failed) else {
        return Ok(false);
    };

    let write = |name: &str, bytes: &[u8]| write_new(&site.join(name), bytes);
    if place.is_copy {
        write(&place.file.name, &read_bytes(&place.file.path)?)?;
        say(format_args!(
            "Copied it to {}. From now on, edit that file.",
            place.file.name
        ));
    }
    let texts = Vec::from_iter(drafts.iter().map(Draft::yaml));
    write(&place.definition, texts.join("\n").as_bytes())?;
    say(format_args!("Wrote {}.", place.definition));
    if let Some(name) = page_name {
        write(&name, page::text(&place, &drafts).as_bytes())?;
        say(format_args!(
            "Wrote {name}, which shows people the same records."
        ));
    }
    drafts.iter().for_each(describe);
    report::withheld(withheld.iter());
    report::how_to_publish(withheld.iter());
    if withheld.iter().any(|part| part.subject == Subject::Cells) {
        say(format_args!(
            "For a new draft from another sheet or header, delete {} and run this again.",
            place.definition
        ));
    }
    if let Some(advice) = &place.advice {
        say(advice);
    }
    if let Some(draft) = drafts.first() {
        let arguments = shell_quote(&draft.suggestions.sample().to_string());
        say(format_args!(
            "Try it:\n  {}\n  toolpress call {} {} {arguments}",
            place.command,
            shell_quote(&place.output),
            draft.name
        ));
    }
    Ok(true)
}

/// Whether `run` would succeed, with a tool over a list of records. It writes nothing.
pub fn drafts_list(file: &Path, site: &Path) -> bool {
    let problems = Problems::default();
    let drafted = read_config(site, &problems).and_then(|config| {
        let place = Place::find(file, &config).ok()?;
        drafts(&place, &config, false, &problems)
    });
    let has_list = drafted.is_some_and(|drafts| drafts.iter().any(|draft| draft.records.is_some()));
    has_list && !problems.has_errors()
}

/// What to type to add a site's data file.
pub fn command(file: &str, site: &Path) -> String {
    let file = shell_quote(file);
    if site == Path::new(".") {
        format!("toolpress add {file}")
    } else {
        let site = shell_quote(&site.to_string_lossy());
        format!("toolpress add {file} {site}")
    }
}

fn read_config(site: &Path, problems: &Problems) -> Option<Config> {
    // No address goes into a draft.
    Loaded::read(site, false, problems)?.with_base(Some("https://example.org/"), problems)
}

fn drafts(
    place: &Place,
    config: &Config,
    with_page: bool,
    problems: &Problems,
) -> Option<Vec<Draft>> {
    let memo = DataMemo::default();
    // Another file's faults are for a build to report.
    let of_others = Problems::default();
    let others = Data::new(place.others.clone(), &config.files, &memo, &of_others);
    let declared = collect::definitions(config, &others, &[], &of_others);

    let data = Data::new(vec![place.file.clone()], &config.files, &memo, problems);
    let (path, _) = place.file.split_extension();
    let document = problems.keep(data.file(path)?)?;
    let mut drafter = Drafter {
        config,
        data: &data,
        document,
        path,
        taken: declared
            .iter()
            .map(|definition| definition.name.clone())
            .collect(),
        problems,
    };
    let budget = if with_page {
        0
    } else {
        config.max_answer_chars
    };
    let mut parts = problems.keep(parts::of(document, budget))?;
    // What stands beside the lists, like a CV's address and phone, would be on no page.
    if with_page && parts.len() > 1 {
        parts.retain(|part| part.is_list);
    }
    parts.iter().map(|part| drafter.draft(part)).collect()
}

fn describe(draft: &Draft) {
    let records = draft
        .records
        .map_or("one record".into(), |count| counted(count, "record"));
    say(format_args!(
        "{} answers from {records}, in about {} tokens of a model's context.",
        draft.name, draft.tokens
    ));
    if !draft.fields.public.is_empty() {
        say(format_args!("  Public: {}", draft.fields.public.join(", ")));
    }
    for (field, reason) in &draft.fields.left_out {
        say(format_args!("  Left out: {field} ({reason})"));
    }
    if !draft.arguments.is_empty() {
        say(format_args!("  Arguments: {}", draft.arguments.join(", ")));
    }
    for doubt in &draft.doubts {
        say(format_args!("  {doubt}"));
    }
}
