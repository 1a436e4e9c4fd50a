//! Runs the selection of a block: its tool's, or its own.

use std::sync::Arc;

use super::keys::Block;
use crate::base::diagnostic::{Diagnostic, Problems, nearest, suggest};
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::config::selection::FieldEntry;
use crate::records::inputs::{Catalogue, Input, Inputs};
use crate::records::selection::{Mention, Purpose, Selection, SortKey};
use crate::records::table::Table;
use crate::records::topics::reason_to_keep_back;
use crate::records::{self, private_fields};
use crate::site::page::Page;
use crate::tools::definition::Definition;

/// What people are shown of a page, unless `fields` says otherwise.
pub const PAGE_FIELDS: [&str; 4] = ["title", "url", "date", "summary"];

pub struct Sources<'a> {
    pub catalogue: Catalogue<'a>,
    pub pages: &'a [Arc<Page>],
    pub definitions: &'a [Definition],
}

/// What one block reads.
pub struct Source<'a> {
    tool: Option<&'a Definition>,
    /// For a selection of pages without `fields`. It may sort and group by any of their keys.
    page_fields: Option<Vec<FieldEntry>>,
    inputs: Inputs<'a>,
    pub fingerprint: Fingerprint,
}

impl<'a> Sources<'a> {
    /// `number` is that of the page which has the block.
    pub fn find(&self, block: &'a Block, number: usize, problems: &Problems) -> Option<Source<'a>> {
        let tool = match &block.tool {
            Some(name) => Some(problems.keep(self.tool(name, block, number))?),
            None => None,
        };
        let declared = declared(block, tool, None);
        problems.keep(declared.check())?;
        let mut inputs = self.catalogue.find(&declared, problems)?;
        let mut images = Vec::new();
        for input in &mut inputs.own {
            if let Input::Pages(numbers) = input {
                self.keep_for_readers(numbers, number);
                images.extend(
                    numbers
                        .iter()
                        .map(|page| self.pages[*page].image.as_ref().map(|(href, _)| href)),
                );
            }
        }
        let mut source = Source {
            fingerprint: fingerprint(&(
                self.catalogue.fingerprint(&declared, &inputs),
                declared.declaration.source.fingerprint,
                images,
            )),
            tool,
            page_fields: None,
            inputs,
        };
        if tool.is_none() && block.fields.is_none() && source.is_of_pages() {
            let ordering = block.sort.iter().chain(&block.group_by);
            let others = ordering.map(|written| SortKey::parse(written).field);
            let is_new = |field: &&str| {
                !PAGE_FIELDS
                    .iter()
                    .any(|own| field.split('.').next() == Some(own))
            };
            let names = PAGE_FIELDS.into_iter().chain(others.filter(is_new));
            source.page_fields = Some(names.map(FieldEntry::plain).collect());
        }
        Some(source)
    }

    pub fn respell(&self, block: &mut Block) {
        let tool = self
            .definitions
            .iter()
            .find(|tool| Some(&tool.name) == block.tool.as_ref());
        if let Some(selection) = tool.map(Definition::selection) {
            let names = selection.entries().iter().map(|entry| entry.name.as_str());
            block.respell(&Vec::from_iter(
                names.chain(selection.used.iter().map(|mention| mention.field)),
            ));
        }
    }

    /// Of several with one name, the page's own.
    fn tool(&self, name: &str, block: &Block, number: usize) -> Result<&'a Definition, Diagnostic> {
        let named = || self.definitions.iter().filter(|tool| tool.name == name);
        let own = named().find(|tool| tool.page.as_ref().is_some_and(|page| page.number == number));
        let refuse = |problem: &str, hint: String| {
            let problem = format!("names the tool `{name}`, {problem}");
            Err(block.declaration.error(&["tool"], problem).hint(hint))
        };
        match (own, Vec::from_iter(named()).as_slice()) {
            (_, []) => {
                let names = || self.definitions.iter().map(|tool| tool.name.as_str());
                let mut hint = suggest(name, names());
                if nearest(name, names()).is_none() {
                    hint += ", or draft one with `toolpress add FILE`";
                }
                refuse("which the site doesn't have", hint)
            }
            (Some(tool), _) | (None, &[tool]) if !tool.is_from_page() => Ok(tool),
            _ => refuse(
                "which has other records on each page",
                "write a selection in its place, like `from: pages/projects`".into(),
            ),
        }
    }

    /// Leaves out the page itself, and the other languages where its own has any.
    fn keep_for_readers(&self, numbers: &mut Vec<usize>, own: usize) {
        let language_of = |number: &usize| self.pages[*number].entry.language;
        let is_other =
            |number: &usize| self.pages[*number].entry.stem() != self.pages[own].entry.stem();
        numbers.retain(|number| is_other(number) && self.pages[*number].is_in_section());
        if numbers
            .iter()
            .any(|number| language_of(number) == language_of(&own))
        {
            numbers.retain(|number| language_of(number) == language_of(&own));
        }
    }
}

fn declared<'a>(
    block: &'a Block,
    tool: Option<&'a Definition>,
    page_fields: Option<&'a [FieldEntry]>,
) -> Selection<'a> {
    let mut selection = match tool {
        Some(tool) => tool.selection(),
        None => Selection {
            declaration: &block.declaration,
            from: &block.from,
            joins: &block.join,
            types: &block.types,
            missing: &block.missing,
            fields: block.fields.as_deref().or(page_fields),
            sort: &[],
            used: Vec::new(),
            list_key: Some("from"),
        },
    };
    if !block.sort.is_empty() {
        selection.sort = &block.sort;
    }
    let grouped = block
        .group_field()
        .map(|field| Mention::under("group_by", field, Purpose::Read));
    selection.used.extend(grouped);
    selection
}

impl Source<'_> {
    pub fn is_of_pages(&self) -> bool {
        self.inputs
            .own
            .iter()
            .all(|input| matches!(input, Input::Pages(_)))
    }

    /// Whether the author has given an order.
    pub fn is_sorted(&self, block: &Block) -> bool {
        !declared(block, self.tool, None).sort.is_empty()
    }

    /// `None` once `problems` has an error.
    pub fn table(&self, block: &Block, sources: &Sources, problems: &Problems) -> Option<Table> {
        let selection = declared(block, self.tool, self.page_fields.as_deref());
        let run = |selection, problems| {
            records::select(selection, &self.inputs, &sources.catalogue, problems)
        };
        let Some(tool) = self.tool else {
            let mut table = run(&selection, problems)?;
            if selection.fields.is_none() {
                keep_back(&mut table, block, &sources.catalogue, problems);
            }
            if table.records.is_empty() && !self.is_of_pages() {
                let warning =
                    block
                        .declaration
                        .warning(Lint::EmptyTool, &["where"], "shows no record");
                problems.push(warning.hint("check its data and its `where`"));
            }
            return problems.keep(check_length(table, block));
        };
        // A tool's own warnings and errors are for the tools stage to report.
        let (of_both, of_tool, own_selection) =
            (Problems::default(), Problems::default(), tool.selection());
        let Some(table) = run(&selection, &of_both) else {
            let is_tools_fault = run(&own_selection, &of_tool).is_none();
            for error in of_both
                .into_vec()
                .into_iter()
                .filter(|problem| problem.is_error)
            {
                let span = if is_tools_fault {
                    error.span.clone()
                } else {
                    Some(block.declaration.span(&[]))
                };
                problems.push(error.at(span));
            }
            return None;
        };
        problems.keep(check_fields(&table, block))?;
        problems.keep(check_length(table, block))
    }
}

/// Leaves out what `add` would leave out of a tool, like salaries or a cost beside a price.
fn keep_back(table: &mut Table, block: &Block, catalogue: &Catalogue, problems: &Problems) {
    let names = table.types.row.field_names();
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let is_private = |name: &&&str| {
        reason_to_keep_back(name, &names).is_some() && block.group_field() != Some(name)
    };
    for name in names.iter().filter(is_private) {
        let mut first = None;
        for record in &mut table.records {
            let is_guessed_at = !catalogue.public.covers(&record.span.source.name);
            let fields = record.value.as_object_mut().filter(|_| is_guessed_at);
            if fields
                .and_then(|fields| fields.shift_remove(*name))
                .is_some()
            {
                first.get_or_insert_with(|| record.span.clone());
            }
        }
        if let Some(span) = first {
            problems.push(private_fields::withheld(name, &span, None).into());
        }
    }
}

/// Beside `tool`, `fields` chooses among that tool's.
fn check_fields(table: &Table, block: &Block) -> Result<(), Diagnostic> {
    let known = table.types.row.field_names();
    for entry in block.fields.iter().flatten() {
        let is_known = |path: &str| {
            let mut records = table.records.iter();
            table.records.is_empty()
                || records.any(|record| records::fields::is_filled(&record.value, path))
        };
        if !entry.parts.is_empty() {
            let error = block
                .declaration
                .error(&["fields"], "can't combine a tool's fields");
            return Err(error.hint("combine them in the `fields` of the tool"));
        }
        if !is_known(&entry.path) {
            let problem = format!(
                "names the field `{}`, which the tool doesn't publish",
                entry.path
            );
            let error = block.declaration.error(&["fields", &entry.path], problem);
            return Err(error.hint(suggest(&entry.path, known.iter().map(String::as_str))));
        }
    }
    Ok(())
}

fn check_length(table: Table, block: &Block) -> Result<Table, Diagnostic> {
    let count = table.records.len().min(block.limit.unwrap_or(usize::MAX));
    if count <= limits::SHOWN_RECORDS {
        return Ok(table);
    }
    let problem = format!(
        "would show {count} records on one page, and the limit is {}",
        limits::SHOWN_RECORDS
    );
    let error = block.declaration.error(&[], problem);
    Err(error
        .hint("add `limit: 100`, or give readers a form that searches them: see docs/forms.md"))
}
