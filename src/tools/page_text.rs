//! The built-in `get_page`: each page's Markdown, in parts that fit an answer.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::json;

use super::answers::{Contract, ToolKind};
use super::definition::Definition;
use super::layout::Layout;
use crate::base::diagnostic::Problems;
use crate::base::json::{json_units, to_json};
use crate::base::lint::Lint;
use crate::base::text::singles;
use crate::base::urls::BaseUrl;
use crate::markdown::text::Text;
use crate::output::Body;
use crate::runtime::spec::{self, InputSchema, Keys, Property, Spec, Type};
use crate::site::page::Page;

/// The keys and numbers of a part's answer.
const ENVELOPE_CHARS: usize = 100;
const SMALLEST_PART: usize = 100;

/// A stretch of the text. Where a code block is too long for one part, its fence is closed and opened again.
struct Part {
    range: Range<usize>,
    reopen: String,
    close: String,
}

pub fn add(
    definition: &Definition,
    pages: &[&Arc<Page>],
    base: &BaseUrl,
    layout: &mut Layout,
    problems: &Problems,
) -> (Contract, Spec) {
    let files: Vec<_> = pages
        .par_iter()
        .flat_map_iter(|page| files(definition, page, base, layout, problems))
        .collect();
    layout.files.extend(files);
    let keys = page_keys(layout, "id", pages, base);
    let id = Property::new(Type::String, "The page's id, path or full URL.");
    let input = InputSchema::requiring("id", id).with(
        "part",
        Property::counting(
            "Which part of a long page. Default 1; an answer's next_part gives the next.",
        ),
    );
    let (text, count) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let output = json!({
        "type": "object",
        "properties": { "id": text, "title": text, "url": text, "text": text, "part": count, "parts": count, "next_part": count, "next_href": text },
        "required": ["id", "title", "url", "text"],
    });
    let sample = pages
        .first()
        .map_or(json!({}), |page| json!({ "id": page.id() }));
    let fields = ["id", "title", "url", "text"].map(String::from).into();
    (
        Contract {
            kind: ToolKind::Lookup,
            input: input.clone(),
            output,
            fields,
            sample,
        },
        Spec {
            input,
            keys: Some(keys),
            ..Spec::default()
        },
    )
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

fn files(
    definition: &Definition,
    page: &Arc<Page>,
    base: &BaseUrl,
    layout: &Layout,
    problems: &Problems,
) -> Vec<(String, Body)> {
    let (root, url) = (
        spec::key_root(&layout.root, page.id()),
        base.absolute(&page.path),
    );
    let around = ENVELOPE_CHARS
        + json_units(page.id())
        + json_units(&page.title)
        + url.len()
        + layout.href(&root).len()
        + 16;
    if around + SMALLEST_PART > layout.budget {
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
    let parts = split(
        &page.content.text,
        layout.budget.saturating_sub(around).max(SMALLEST_PART),
    );
    let count = parts.len() as u64;
    let file = |(number, part): (u64, Part)| {
        let (page, url, next) = (
            page.clone(),
            url.clone(),
            (number < count).then(|| layout.href(&spec::part_file(&root, number + 1))),
        );
        let body = Body::lazy(move || {
            let text = [
                &part.reopen,
                &page.content.text.markdown[part.range.clone()],
                &part.close,
            ]
            .concat();
            let mut answer =
                json!({ "id": page.id(), "title": page.title, "url": url, "text": text });
            if count > 1 {
                (answer["part"], answer["parts"]) = (number.into(), count.into());
            }
            if let Some(href) = &next {
                (answer["next_part"], answer["next_href"]) =
                    ((number + 1).into(), href.as_str().into());
            }
            to_json(&answer)
        });
        (spec::part_file(&root, number), body)
    };
    (1..).zip(parts).map(file).collect()
}

/// Breaks between blocks. Only a block that fits no part is broken, between lines if it has any.
fn split(text: &Text, room: usize) -> Vec<Part> {
    let markdown = &text.markdown;
    let whole = |range| Part {
        range,
        reopen: String::new(),
        close: String::new(),
    };
    let mut parts = Vec::new();
    let (mut start, mut end, mut used) = (0, 0, 0);
    for next in text.blocks.iter().copied().chain([markdown.len()]) {
        let size = json_units(&markdown[end..next]);
        if used + size > room && end > start {
            parts.push(whole(start..end));
            (start, used) = (end, 0);
        }
        if size > room {
            parts.extend(split_block(markdown, end..next, room));
            start = next;
        } else {
            used += size;
        }
        end = next;
    }
    if start < end || parts.is_empty() {
        parts.push(whole(start..end));
    }
    parts
}

fn split_block(markdown: &str, block: Range<usize>, room: usize) -> Vec<Part> {
    let first_line = markdown[block.clone()].lines().next().unwrap_or_default();
    let opening = Some(first_line).filter(|line| {
        (line.starts_with("```") || line.starts_with("~~~")) && line.len() < room / 8
    });
    let fence = opening.map(|line| &line[..line.len() - line.trim_start_matches(['`', '~']).len()]);
    let room = room - opening.map_or(0, |line| json_units(line) + line.len() + 4);
    let mut parts = Vec::new();
    let mut start = block.start;
    while start < block.end {
        let (rest, mut used) = (&markdown[start..block.end], 0);
        let over = singles(rest).take_while(|c| {
            used += json_units(c);
            used <= room
        });
        let head = &rest[..over.map(str::len).sum()];
        let breaks = ["\n\n", "\n", " "]
            .into_iter()
            .filter_map(|mark| Some(head.rfind(mark)? + mark.len()));
        let length = breaks
            .into_iter()
            .find(|at| head.len() < rest.len() && *at > head.len() / 2)
            .unwrap_or(head.len());
        let reopen = opening
            .filter(|_| start > block.start)
            .map(|line| format!("{line}\n"))
            .unwrap_or_default();
        let newline = if rest[..length].ends_with('\n') {
            ""
        } else {
            "\n"
        };
        let close = fence
            .filter(|_| length < rest.len())
            .map(|fence| format!("{newline}{fence}"))
            .unwrap_or_default();
        parts.push(Part {
            range: start..start + length,
            reopen,
            close,
        });
        start += length;
    }
    parts
}
