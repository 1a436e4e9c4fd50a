//! The built-in `get_page`: each page's Markdown, in parts that fit an answer.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::json;

use super::contract::{Contract, ToolKind};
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
/// What a part's file name adds to the URL of its page's key.
const PART_SUFFIX_CHARS: usize = 16;
const SMALLEST_PART: usize = 100;

/// A stretch of the text. Where a code block is too long for one part, its fence is closed and
/// opened again.
struct Part {
    range: Range<usize>,
    reopen: String,
    close: String,
}

impl Part {
    fn plain(range: Range<usize>) -> Self {
        Self {
            range,
            reopen: String::new(),
            close: String::new(),
        }
    }

    fn text(&self, markdown: &str) -> String {
        [&self.reopen, &markdown[self.range.clone()], &self.close].concat()
    }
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
    let contract = contract(pages);
    let spec = Spec {
        input: contract.input.clone(),
        keys: Some(page_keys(layout, "id", pages, base)),
        ..Spec::default()
    };
    (contract, spec)
}

fn contract(pages: &[&Arc<Page>]) -> Contract {
    let id = Property::new(Type::String, "The page's id, path or full URL.");
    let input = InputSchema::requiring("id", id)
        .with("part", Property::counting("An earlier answer's next_part."));
    let text = json!({ "type": "string" });
    let count = json!({ "type": "integer" });
    let output = json!({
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
        },
        "required": ["id", "title", "url", "text"],
    });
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

fn files(
    definition: &Definition,
    page: &Arc<Page>,
    base: &BaseUrl,
    layout: &Layout,
    problems: &Problems,
) -> Vec<(String, Body)> {
    let root = spec::key_root(&layout.root, page.id());
    let url = base.absolute(&page.path);
    let overhead = ENVELOPE_CHARS
        + json_units(page.id())
        + json_units(&page.title)
        + url.len()
        + layout.href(&root).len()
        + PART_SUFFIX_CHARS;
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
    let parts = split(&page.content.text, room);
    let count = parts.len() as u64;
    let file = |(number, part): (u64, Part)| {
        let page = page.clone();
        let url = url.clone();
        let next_href = (number < count).then(|| layout.href(&spec::part_file(&root, number + 1)));
        let body = Body::lazy(move || {
            let mut answer = json!({
                "id": page.id(),
                "title": page.title,
                "url": url,
                "text": part.text(&page.content.text.markdown),
            });
            if count > 1 {
                answer["part"] = number.into();
                answer["parts"] = count.into();
            }
            if let Some(href) = &next_href {
                answer["next_part"] = (number + 1).into();
                answer["next_href"] = href.as_str().into();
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
    let mut parts = Vec::new();
    // The part being filled is `start..end`, and takes `used` of the room.
    let mut start = 0;
    let mut end = 0;
    let mut used = 0;
    for next in text.blocks.iter().copied().chain([markdown.len()]) {
        let size = json_units(&markdown[end..next]);
        if used + size > room && end > start {
            parts.push(Part::plain(start..end));
            start = end;
            used = 0;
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
        parts.push(Part::plain(start..end));
    }
    parts
}

fn split_block(markdown: &str, block: Range<usize>, room: usize) -> Vec<Part> {
    let first_line = markdown[block.clone()].lines().next().unwrap_or_default();
    let is_code = first_line.starts_with("```") || first_line.starts_with("~~~");
    let repeats_fence = is_code && first_line.len() < room / 8;
    let info_string = first_line.trim_start_matches(['`', '~']);
    let fence = &first_line[..first_line.len() - info_string.len()];
    let room = if repeats_fence {
        room - (json_units(first_line) + first_line.len() + 4)
    } else {
        room
    };
    let mut parts = Vec::new();
    let mut start = block.start;
    while start < block.end {
        let end = start + part_length(&markdown[start..block.end], room);
        let mut part = Part::plain(start..end);
        if repeats_fence && start > block.start {
            part.reopen = format!("{first_line}\n");
        }
        if repeats_fence && end < block.end {
            if !markdown[start..end].ends_with('\n') {
                part.close.push('\n');
            }
            part.close.push_str(fence);
        }
        parts.push(part);
        start = end;
    }
    parts
}

/// How many bytes of `text` go in the next part: all if they fit, or else up to the best break in
/// the second half of what fits.
fn part_length(text: &str, room: usize) -> usize {
    let fitting = fitting_prefix(text, room);
    if fitting.len() == text.len() {
        return text.len();
    }
    for separator in ["\n\n", "\n", " "] {
        if let Some(offset) = fitting.rfind(separator) {
            let length = offset + separator.len();
            if length > fitting.len() / 2 {
                return length;
            }
        }
    }
    fitting.len()
}

fn fitting_prefix(text: &str, room: usize) -> &str {
    let mut used = 0;
    let mut length = 0;
    for character in singles(text) {
        used += json_units(character);
        if used > room {
            break;
        }
        length += character.len();
    }
    &text[..length]
}
