//! Drafts one tool, and tries it on the data.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;

use super::columns::{Profile, Role};
use super::fields::{self, Fields};
use super::names;
use super::parts::Part;
use super::spans::{self, Span};
use super::suggest::{Filter, Suggestions};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::json::{plain, units};
use crate::base::source::Source;
use crate::base::text::{is_east_asian, one_line, shortened, words};
use crate::base::urls;
use crate::config::Config;
use crate::formats::data::Data;
use crate::formats::{Document, Format, yaml_text};
use crate::records;
use crate::records::column::{self, Column};
use crate::records::compare::Op;
use crate::records::inputs::{Catalogue, RecordUrls};
use crate::records::table::Table;
use crate::site::page_records::PageRecords;
use crate::tools::definition::{Definition, FilterKeys};
use crate::tools::{self, Tool};

/// What a tool may take of a model's context, on every page.
const MOST_TOKENS: usize = 440;
/// Further columns are published, but suggest nothing.
const MOST_COLUMNS: usize = 100;
/// What an answer needs beside a record.
const AROUND_A_RECORD: usize = 600;

#[derive(Default)]
pub struct Draft {
    pub name: String,
    description: String,
    from: String,
    pub fields: Fields,
    types: IndexMap<String, &'static str>,
    /// Empty if items carry every field.
    show: Vec<String>,
    pub suggestions: Suggestions,
    /// Whether it needs a list, and nothing else says so.
    needs_page_size: bool,
    /// `None` for one record.
    pub records: Option<usize>,
    /// For each column that has no order yet, what would give it one.
    pub doubts: Vec<String>,
    pub arguments: Vec<String>,
    pub tokens: usize,
    /// Its key in a file of several lists.
    pub part: Option<String>,
    pub has_pictures: bool,
    /// The field that parts its records on a page, as a menu's courses do.
    pub section_field: Option<String>,
}

fn list(items: &[String]) -> String {
    format!(
        "[{}]",
        Vec::from_iter(items.iter().map(|item| yaml_text(item))).join(", ")
    )
}

fn filter_line(filter: &Filter) -> String {
    let mut keys = vec![match &filter.fields[..] {
        [only] => format!("field: {}", yaml_text(only)),
        several => format!("field: {}", list(several)),
    }];
    if filter.op != Op::Eq {
        keys.push(format!("op: {}", plain(&json!(filter.op))));
    }
    keys.extend(
        filter
            .days
            .iter()
            .map(|days| format!("days: {}", yaml_text(days))),
    );
    format!("  {}: {{ {} }}", yaml_text(&filter.name), keys.join(", "))
}

impl Draft {
    pub fn yaml(&self) -> String {
        let Suggestions {
            search,
            filters,
            sorts,
            count_by,
            stats,
        } = &self.suggestions;
        let mut lines = vec![
            format!("- name: {}", self.name),
            format!("description: {}", yaml_text(&self.description)),
            format!("from: {}", yaml_text(&self.from)),
        ];
        if !self.fields.public.is_empty() {
            // A failed call has a field named `error`.
            let entry = |field: &String| {
                if field == "error" {
                    "{ error_text: error }".into()
                } else {
                    yaml_text(field)
                }
            };
            lines.push("# Only these are published.".into());
            lines.push(format!(
                "fields: [{}]",
                Vec::from_iter(self.fields.public.iter().map(entry)).join(", ")
            ));
        }
        if !self.types.is_empty() {
            let types = self
                .types
                .iter()
                .map(|(field, name)| format!("{}: {name}", yaml_text(field)));
            lines.push(format!("types: {{ {} }}", Vec::from_iter(types).join(", ")));
        }
        for (key, fields) in [
            ("show", &self.show),
            ("search", search),
            ("sorts", sorts),
            ("count_by", count_by),
            ("stats", stats),
        ] {
            if !fields.is_empty() {
                lines.push(format!("{key}: {}", list(fields)));
            }
        }
        if self.needs_page_size {
            lines.push("page_size: 50".into());
        }
        if !filters.is_empty() {
            lines.push("filters:".into());
        }
        lines.extend(filters.iter().map(filter_line));
        lines.extend(
            self.doubts
                .iter()
                .map(|doubt| format!("# {}", one_line(doubt))),
        );
        lines.join("\n  ") + "\n"
    }
}

pub struct Drafter<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub document: &'a Arc<Document>,
    /// The file's path in the data folder, without its extension.
    pub path: &'a str,
    /// The names of the site's tools.
    pub taken: Vec<String>,
    pub problems: &'a Problems,
}

impl Drafter<'_> {
    /// `None` once `problems` has an error.
    pub fn draft(&mut self, part: &Part) -> Option<Draft> {
        let stem = urls::last_segment(self.path);
        let subject = part
            .key
            .map_or(stem.to_owned(), |key| format!("{stem} {key}"));
        let verb = if part.is_list { "find" } else { "get" };
        let name = names::unique(
            &format!("{verb}_{}", names::ascii(&subject, "records")),
            &mut self.taken,
        );
        let mut draft = Draft {
            name,
            from: format!("data/{}{}", self.path, part.pointer),
            fields: fields::choose(part, self.document),
            needs_page_size: part.key_field == Some("id"),
            part: part.key.map(String::from),
            ..Draft::default()
        };
        if draft.fields.public.is_empty() && !draft.fields.left_out.is_empty() {
            let error = Diagnostic::error(format!(
                "every field of {} looks private, or is empty",
                self.document.source.name
            ));
            self.problems.push(
                error.hint("write the tool yourself, and name what is public in its `fields`"),
            );
            return None;
        }
        draft.description = description(&subject, part.is_list, &draft.fields.public);
        if part.is_list {
            self.suggest(&mut draft)?;
        }
        self.fit(&mut draft)?;
        Some(draft)
    }

    fn definition(&self, draft: &Draft, problems: &Problems) -> Option<Definition> {
        let source = Source::new("the draft", draft.yaml());
        let document = problems.keep(Document::whole(&source, Format::Yaml))?;
        Definition::read(document.root.items().first()?, &source, None, problems)
    }

    fn table(&self, definition: &Definition) -> Option<Table> {
        let pages = PageRecords {
            all: &[],
            config: self.config,
        };
        let catalogue = Catalogue::new(self.config, self.data, &pages, &RecordUrls::Unused);
        let selection = definition.selection();
        records::select(
            &selection,
            &catalogue.find(&selection, self.problems)?,
            &catalogue,
            self.problems,
        )
    }

    fn suggest(&self, draft: &mut Draft) -> Option<()> {
        let definition = self.definition(draft, self.problems)?;
        let table = self.table(&definition)?;
        let fields = draft
            .fields
            .columns
            .iter()
            .filter(|field| *field != "error")
            .take(MOST_COLUMNS);
        let read = |field: &String| (field.clone(), column::read(field, &table.records, None));
        let readings: Vec<_> = Vec::from_iter(fields).into_par_iter().map(read).collect();
        let columns = readings.par_iter().map(|(field, reading)| Column {
            field,
            records: &table.records,
            reading,
        });
        let profiles: Vec<_> = columns.map(Profile::of).collect();
        let declared = draft.types.len();
        draft.types.extend(
            profiles
                .iter()
                .filter_map(|profile| Some((profile.field().to_owned(), profile.needed_type()?))),
        );
        if draft.types.len() > declared {
            return self.suggest(draft);
        }
        for profile in profiles
            .iter()
            .filter(|profile| !matches!(profile.role, Role::Nothing | Role::Recurring))
        {
            if let Some(doubt) = &profile.column.reading.doubt {
                let (cause, hint) = profile.column.explain(doubt, &definition.selection());
                draft.doubts.push(format!(
                    "`{}` has no sort or filter, since {cause}: {hint}",
                    profile.field()
                ));
            }
        }
        let selection = definition.selection();
        let is_readable = |span: &Span| {
            let keys = FilterKeys {
                field: span.fields.clone(),
                op: Op::During,
                days: span.days.clone(),
                ..FilterKeys::default()
            };
            records::spans::read(&keys.span_fields(""), &table, &selection).is_ok()
        };
        let span = spans::suggested(&profiles).into_iter().find(is_readable);
        draft.suggestions = Suggestions::of(&profiles, span);
        draft.needs_page_size &= draft.suggestions.search.is_empty();
        draft.show = shown(
            &table,
            self.config.max_answer_chars.saturating_sub(AROUND_A_RECORD),
        );
        draft.records = Some(table.records.len());
        draft.has_pictures = profiles.iter().any(Profile::has_pictures);
        let sections = profiles.iter().find(|profile| profile.is_of_sections());
        draft.section_field = sections.map(|profile| profile.field().to_owned());
        Some(())
    }

    fn compile(&self, draft: &Draft, problems: &Problems) -> Option<Tool> {
        tools::try_out(
            self.definition(draft, problems)?,
            self.config,
            self.data,
            problems,
        )
    }

    /// Compiles the draft, and drops the filters that it can't afford.
    fn fit(&self, draft: &mut Draft) -> Option<()> {
        let of_whole = Problems::default();
        let mut tool = self.compile(draft, &of_whole);
        let mut of_whole = of_whole.into_vec();
        let filters = &mut draft.suggestions.filters;
        let dropped = tool.as_ref().map(|whole| drop_costly(filters, whole));
        let dropped = dropped.unwrap_or_default();
        // A problem may be one of a filter that is gone.
        if !dropped.is_empty() && !of_whole.is_empty() {
            of_whole.clear();
            tool = self.compile(draft, self.problems);
        }
        self.problems.extend(&of_whole);
        let tool = tool?;
        let mut input = tool.input().clone();
        input.properties.retain(|name, _| !dropped.contains(name));
        draft.tokens = tools::tokens(&tool.contract(&input));
        draft.arguments = input.properties.into_keys().collect();
        tools::wording::check(&[tool], &[], self.problems);
        Some(())
    }
}

/// Drops the least useful filters until the tool is small enough, and gives their names.
fn drop_costly(filters: &mut Vec<Filter>, whole: &Tool) -> Vec<String> {
    let cost = |filter: &Filter| {
        tools::tokens(&json!({ &filter.name: whole.input().properties.get(&filter.name) }))
    };
    // Each cost is rounded up.
    let mut tokens =
        (whole.tokens() + filters.len()).saturating_sub(filters.iter().map(cost).sum());
    let dropped = filters.extract_if(.., |filter| {
        let with_it = tokens + cost(filter);
        if with_it <= MOST_TOKENS {
            tokens = with_it;
        }
        with_it > MOST_TOKENS
    });
    dropped.map(|filter| filter.name).collect()
}

fn description(subject: &str, is_list: bool, fields: &[String]) -> String {
    const MOST_CHARS: usize = 60;
    // The argument `fields` lists them all.
    let most_named = if is_list { MOST_CHARS / 3 } else { MOST_CHARS };
    let subject = shortened(&words(subject).join(" "), MOST_CHARS);
    let mut named = Vec::new();
    let mut length = 0;
    for field in fields.iter().map(|field| words(field).join(" ")) {
        // Such a character takes as many tokens as four letters.
        length += field
            .chars()
            .map(|c| if is_east_asian(c) { 4 } else { 1 })
            .sum::<usize>();
        if length > most_named && !named.is_empty() {
            named.push("more".into());
            break;
        }
        named.push(shortened(&field, MOST_CHARS));
    }
    let with = match named.split_last() {
        Some((last, [])) => format!(", with {last}"),
        Some((last, others)) => format!(", with {} and {last}", others.join(", ")),
        None => String::new(),
    };
    let start = if is_list { "Find entries in" } else { "Return" };
    format!("{start} this site's {subject}{with}.")
}

/// The fields that items carry, if the longest must stay behind for each record to fit an answer.
fn shown(table: &Table, room: usize) -> Vec<String> {
    let mut hidden = Vec::new();
    for fields in table
        .records
        .iter()
        .filter_map(|record| record.value.as_object())
    {
        let sizes = fields.iter().filter(|(name, _)| !hidden.contains(name));
        let mut sizes = Vec::from_iter(
            sizes.map(|(name, value)| (units(name) + units(&value.to_string()) + 4, name)),
        );
        sizes.sort_unstable();
        while sizes.len() > 1 && sizes.iter().map(|(size, _)| size).sum::<usize>() > room {
            hidden.extend(sizes.pop().map(|(_, name)| name));
        }
    }
    let mut names = table.types.row.field_names();
    names.retain(|name| !hidden.is_empty() && !hidden.contains(&name));
    names
}
