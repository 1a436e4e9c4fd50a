//! The built-in `get_page`: each page's Markdown, in parts that fit an answer.

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::contract::{Contract, ToolKind};
use super::definition::Definition;
use super::layout::Layout;
use super::page_sections::{self, SplitPage};
use super::schema;
use crate::base::diagnostic::Problems;
use crate::base::json::{json_units, to_json, units};
use crate::base::lint::Lint;
use crate::base::urls::BaseUrl;
use crate::output::Body;
use crate::runtime::spec::{self, InputSchema, Keys, Property, Spec, Type};
use crate::site::page::Page;
use crate::site::translations::counterparts;

/// The keys and numbers of a part's answer.
const ENVELOPE_CHARS: usize = 100;
/// What a part's file name adds to the URL of its page's key.
const PART_SUFFIX_CHARS: usize = 16;
const TRANSLATIONS_KEY_CHARS: usize = 16;
const SMALLEST_PART: usize = 100;

pub fn add(
    definition: &Definition,
    pages: &[&Arc<Page>],
    base: &BaseUrl,
    layout: &mut Layout,
    problems: &Problems,
) -> (Contract, Spec) {
    let translations = translations(pages, base);
    let split: Vec<Arc<SplitPage>> = (pages.par_iter().zip(&translations))
        .map(|(page, translations)| {
            Arc::new(split(
                definition,
                page,
                translations,
                base,
                layout,
                problems,
            ))
        })
        .collect();
    let files: Vec<_> = (split.par_iter().zip(&translations))
        .flat_map_iter(|(page, translations)| files(page, translations, base, layout))
        .collect();
    layout.files.extend(files);
    let contract = contract(pages, translations.iter().any(Option::is_some));
    let spec = Spec {
        input: contract.input.clone(),
        keys: Some(page_keys(layout, "id", pages, base)),
        sections: Some(page_sections::add_files(&split, layout)),
        ..Spec::default()
    };
    (contract, spec)
}

/// For each page, the list of its translations among these pages, if it has any.
fn translations(pages: &[&Arc<Page>], base: &BaseUrl) -> Vec<Option<Value>> {
    let keys = pages
        .iter()
        .map(|page| (page.entry.translation_key(), page.entry.language));
    let item = |&other: &usize| {
        let page = pages[other];
        json!({ "lang": page.lang, "id": page.id(), "title": page.title, "url": base.absolute(&page.path) })
    };
    let list = |others: Vec<usize>| (!others.is_empty()).then(|| others.iter().map(item).collect());
    counterparts(&Vec::from_iter(keys))
        .into_iter()
        .map(list)
        .collect()
}

fn contract(pages: &[&Arc<Page>], has_translations: bool) -> Contract {
    let id = Property::new(
        Type::String,
        "The page's id, path or URL. Add #fragment for one section.",
    );
    let input = InputSchema::requiring("id", id)
        .with("part", Property::counting("An earlier answer's next_part."));
    let text = json!({ "type": "string" });
    let count = json!({ "type": "integer" });
    let mut output = json!({
        "type": "object",
        "properties": {
            "id": text,
            "title": text,
            "url": text,
            "text": text,
            "part": count,
            "parts": count,
            "next_part": count,
            "next_href": text,
            "sections": {
                "type": "array",
                "items": { "type": "object", "properties": { "title": text, "id": text, "part": count } },
            },
            "unmatched": schema::unmatched("A #fragment that is no section's."),
        },
        "required": ["id", "title", "url", "text"],
    });
    if has_translations {
        let fields = json!({ "lang": text, "id": text, "title": text, "url": text });
        output["properties"]["translations"] =
            json!({ "type": "array", "items": { "type": "object", "properties": fields } });
    }
    let sample = pages
        .first()
        .map_or(json!({}), |page| json!({ "id": page.id() }));
    let fields = ["id", "title", "url", "text"].map(String::from).into();
    Contract {
        kind: ToolKind::Lookup,
        input,
        output,
        fields,
        counted: Vec::new(),
        sample,
    }
}

/// A lookup whose keys are page ids.
pub fn page_keys(layout: &mut Layout, name: &str, pages: &[&Arc<Page>], base: &BaseUrl) -> Keys {
    let keys: Vec<_> = pages
        .iter()
        .map(|page| (page.id().into(), Some(("title", page.title.as_str()))))
        .collect();
    Keys {
        base_url: Some(base.as_str().to_owned()),
        ..layout.add_keys(name, &keys, usize::MAX)
    }
}

fn split(
    definition: &Definition,
    page: &Arc<Page>,
    translations: &Option<Value>,
    base: &BaseUrl,
    layout: &Layout,
    problems: &Problems,
) -> SplitPage {
    let root = spec::key_root(&layout.root, page.id());
    let text = &page.content.text;
    // A section's answer has a longer URL, but no link to its next part.
    let link_chars = layout.href(&root).len() + PART_SUFFIX_CHARS;
    let fragments = text.sections.iter().map(|section| section.units.fragment);
    let overhead = ENVELOPE_CHARS
        + translations
            .as_ref()
            .map_or(0, |list| TRANSLATIONS_KEY_CHARS + units(&list.to_string()))
        + json_units(page.id())
        + json_units(&page.title)
        + base.absolute(&page.path).len()
        + fragments
            .fold(link_chars, usize::max)
            .min(link_chars.max(layout.budget / 4));
    if overhead + SMALLEST_PART > layout.budget {
        let warning = definition.warning(
            Lint::LongAnswer,
            &[],
            format_args!(
                "can't fit this page's title and URL in `max_answer_chars` ({})",
                layout.budget
            ),
        );
        problems.push(warning.at(page.span()).hint("raise `max_answer_chars`"));
    }
    let room = layout.budget.saturating_sub(overhead).max(SMALLEST_PART);
    SplitPage::new(page.clone(), room)
}

fn files(
    split: &Arc<SplitPage>,
    translations: &Option<Value>,
    base: &BaseUrl,
    layout: &Layout,
) -> Vec<(String, Body)> {
    let root = spec::key_root(&layout.root, split.page.id());
    let count = split.parts.len() as u64;
    let file = |number: u64| {
        let split = split.clone();
        let url = base.absolute(&split.page.path);
        let next_href = (number < count).then(|| layout.href(&spec::part_file(&root, number + 1)));
        let translations = translations.clone().filter(|_| number == 1);
        let body = Body::lazy(move || {
            let page = &split.page;
            let mut answer = json!({
                "id": page.id(),
                "title": page.title,
                "url": url,
                "text": split.parts[number as usize - 1].text(&page.content.text.markdown),
            });
            if count > 1 {
                answer["part"] = number.into();
                answer["parts"] = count.into();
            }
            if let Some(href) = &next_href {
                answer["next_part"] = (number + 1).into();
                answer["next_href"] = href.as_str().into();
            }
            if let Some(list) = &translations {
                answer["translations"] = list.clone();
            }
            if number == 1 && !split.listed.is_empty() {
                answer["sections"] = split.listing();
            }
            to_json(&answer)
        });
        (spec::part_file(&root, number), body)
    };
    (1..=count).map(file).collect()
}
