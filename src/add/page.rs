//! `add --page`: the page that shows people what a drafted tool gives agents.

use super::draft::Draft;
use super::place::Place;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::limits;
use crate::base::text::capitalised;
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::{Format, date, yaml_text};
use crate::generators::other_generator;
use crate::site::entry;

/// The page's name. It is refused if another page has it.
pub fn name(place: &Place, config: &Config) -> Result<String> {
    if let Some(name) = other_generator(&config.root().path) {
        let error = Diagnostic::error(format!(
            "{name} shows that another generator writes this site's pages"
        ));
        return Err(
            error.hint("leave out --page, and show the data with a template of that generator")
        );
    }
    let relative = format!("{}.md", stem(place).replace(' ', "-").to_lowercase());
    if let Some(other) = namesake(&relative, config) {
        let error = Diagnostic::error(format!("{} exists already", other.name));
        return Err(error.hint(
            "leave out --page, and add `records: { tool: NAME }` to that page's front matter",
        ));
    }
    Ok(format!("content/{relative}"))
}

/// A path without its extension, and without a date before its name. A bundle's is its folder's.
pub fn page_name(relative: &str) -> String {
    let (stem, _) = urls::split_extension(relative);
    let stem = stem
        .strip_suffix("/index")
        .or(stem.strip_suffix("/_index"))
        .unwrap_or(stem);
    let name = urls::last_segment(stem);
    let undated = date::split_name(name).map_or(name, |(_, rest)| rest);
    [&stem[..stem.len() - name.len()], undated].concat()
}

/// The source that has the name of a new page, which is to be `relative` below `content/`.
pub fn namesake(relative: &str, config: &Config) -> Option<File> {
    let wanted = page_name(relative).to_lowercase();
    let sources = config.root().list("content", &Problems::default());
    let mut pages = sources.into_iter().filter(entry::is_markdown);
    pages.find(|file| page_name(&file.relative).to_lowercase() == wanted)
}

fn stem(place: &Place) -> &str {
    urls::last_segment(place.file.split_extension().0)
}

fn heading(name: &str) -> String {
    yaml_text(&capitalised(&name.replace(['_', '-'], " ")))
}

pub fn text(place: &Place, drafts: &[Draft]) -> String {
    let is_bibliography = Format::of_file(&place.file.name) == Some(Format::Bibtex);
    let mut lines = vec![
        "---".to_owned(),
        format!("title: {}", heading(stem(place))),
        "# `as` may be table, cards, timeline or publications.".to_owned(),
        "records:".to_owned(),
    ];
    for draft in drafts {
        lines.push(format!("  - tool: {}", draft.name));
        let mut keys = Vec::new();
        keys.extend(
            draft
                .part
                .iter()
                .map(|key| format!("title: {}", heading(key))),
        );
        let has_field = |wanted: &str| draft.fields.public.iter().any(|field| field == wanted);
        let (layout, group) = if is_bibliography {
            ("publications", has_field("year").then_some("year"))
        } else if has_field("startDate") || has_field("awarder") {
            ("timeline", None)
        } else if draft.has_pictures {
            ("cards", draft.section_field.as_deref())
        } else {
            ("table", draft.section_field.as_deref())
        };
        keys.push(format!("as: {layout}"));
        keys.extend(group.map(|field| format!("group_by: {}", yaml_text(field))));
        if draft.records > Some(limits::SHOWN_RECORDS) {
            keys.push("limit: 1000".into());
        }
        lines.extend(keys.iter().map(|key| format!("    {key}")));
    }
    lines.join("\n") + "\n---\n"
}
