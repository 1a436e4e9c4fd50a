//! Turns a tool's inputs into the records that it publishes, and nothing more: later steps never see the rest.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use super::definition::Definition;
use super::fields::{collect_paths, covers, project, select};
use super::inputs::Input;
use super::page::{DEFAULT_FIELDS, OTHER_FIELDS, Page};
use super::{ambiguity, conditions, types};
use crate::answer::arguments::plain;
use crate::answer::text::fold;
use crate::diagnostic::{Place, Problems, nearest, suggest};
use crate::source::{Kind, Node, Source};
use crate::urls::BaseUrl;

pub struct Record {
    pub value: Value,
    pub place: Place,
    pub page: Option<Arc<Page>>,
}

pub struct Table {
    pub records: Vec<Record>,
    /// Otherwise the one record is the answer.
    pub is_list: bool,
}

/// A field that a definition names, and the keys that lead to that mention.
struct Mention<'a> {
    field: &'a str,
    path: Vec<&'a str>,
}

fn mentions(definition: &Definition) -> Vec<Mention<'_>> {
    let lists = [
        ("fields", definition.fields.as_deref().unwrap_or_default()),
        ("search", &definition.search),
        ("sort", &definition.sort),
        ("key", definition.key.as_slice()),
    ];
    let listed = lists.into_iter().flat_map(|(key, fields)| fields.iter().map(move |field| (key, field)));
    let keyed = definition
        .conditions
        .keys()
        .map(|field| ("where", field))
        .chain(definition.types.keys().map(|field| ("types", field)));
    let plain = listed.chain(keyed).map(|(key, field)| Mention {
        field: if key == "sort" { sort_field(field).0 } else { field },
        path: vec![key, field],
    });
    let filters = definition.filters.iter().map(|(name, filter)| Mention {
        field: filter.field.as_ref().unwrap_or(name),
        path: vec!["filters", name, "field"],
    });
    plain.chain(filters).collect()
}

/// The field, and whether it sorts downward.
pub fn sort_field(written: &str) -> (&str, bool) {
    written.strip_prefix('-').map_or((written, false), |field| (field, true))
}

pub fn table(definition: &Definition, inputs: &[Input], base: &BaseUrl, problems: &Problems) -> Option<Table> {
    let mentions = mentions(definition);
    let has_pages = inputs.iter().any(|input| matches!(input, Input::Pages(_)));
    let mut reader =
        Reader { definition, mentions: &mentions, base, problems, records: Vec::new(), known: BTreeSet::new() };
    let is_list = inputs.iter().map(|input| reader.read(input)).fold(inputs.len() != 1, |any, is_list| any || is_list);
    if let Some(key) = definition.list_key().filter(|_| !is_list || definition.is_from_page()) {
        let error = definition.error(&[key], format_args!("has `{key}`, but its data isn't a list of records"));
        problems.push(error.hint("point `from` at a list, as in `data/file#/items`, or remove that key"));
        return None;
    }
    reader.check_mentions(has_pages);
    if problems.has_errors() {
        return None;
    }

    let mut records = reader.records;
    let conditions = conditions::read(definition, problems);
    records.retain(|record| conditions.iter().all(|condition| condition.holds(definition, record, problems)));
    let fields: Option<Vec<&str>> =
        definition.fields.as_ref().map(|fields| fields.iter().map(String::as_str).collect());
    for record in &mut records {
        match (&fields, record.value.as_object_mut()) {
            (Some(fields), _) => record.value = project(&record.value, fields).unwrap_or_else(|| serde_json::json!({})),
            (None, Some(map)) if record.page.is_some() => map.retain(|name, _| DEFAULT_FIELDS.contains(&name.as_str())),
            (None, _) => {}
        }
    }
    check_published(definition, &records, problems);
    sort(definition, &mut records);
    (!problems.has_errors()).then_some(Table { records, is_list })
}

struct Reader<'a> {
    definition: &'a Definition,
    mentions: &'a [Mention<'a>],
    base: &'a BaseUrl,
    problems: &'a Problems,
    records: Vec<Record>,
    /// Fields that exist although no record may have a value for them.
    known: BTreeSet<String>,
}

impl Reader<'_> {
    /// Tells whether the input is a list.
    fn read(&mut self, input: &Input) -> bool {
        let wants_list = self.definition.list_key().is_some();
        match *input {
            Input::Pages(ref pages) => self.read_pages(pages),
            Input::Node(node, source) | Input::File(node, source, _)
                if matches!(node.kind, Kind::List(_) | Kind::Null) =>
            {
                node.items().iter().filter(|item| !item.is_null()).for_each(|item| self.read_node(item, source, None));
            }
            Input::File(node, source, name) => self.read_node(node, source, Some(name)),
            // Records written as `name: {...}` serve as a list where the definition needs one.
            Input::Node(node, source)
                if wants_list
                    && !node.entries().is_empty()
                    && node.entries().iter().all(|(_, item)| matches!(item.kind, Kind::Map(_))) =>
            {
                node.entries().iter().for_each(|(name, item)| self.read_node(item, source, name.text()));
            }
            Input::Node(node, source) => {
                self.read_node(node, source, None);
                return false;
            }
        }
        true
    }

    /// A record's `name`, from its file or its key, is its `id` if the definition asks for one that it lacks.
    fn read_node(&mut self, node: &Node, source: &Arc<Source>, name: Option<&str>) {
        let mut value = node.published();
        if let (Some(name), Some(map)) = (name, value.as_object_mut())
            && !map.contains_key("id")
            && self.mentions.iter().any(|mention| mention.field == "id")
        {
            map.shift_insert(0, "id".into(), name.into());
        }
        self.known.extend(
            node.entries()
                .iter()
                .filter(|(_, value)| value.is_null())
                .filter_map(|(key, _)| key.text().map(String::from)),
        );
        types::apply(self.definition, node, source, &mut value, self.problems);
        self.records.push(Record { value, place: node.place(source), page: None });
    }

    fn read_pages(&mut self, pages: &[&Arc<Page>]) {
        self.known.extend(DEFAULT_FIELDS.iter().chain(&OTHER_FIELDS).map(|field| (*field).to_owned()));
        // Search reads a page's text from the page itself.
        let named = self.mentions.iter().filter(|mention| (mention.field, mention.path[0]) != ("text", "search"));
        let named = named.flat_map(|mention| [mention.field, mention.field.split('.').next().unwrap_or_default()]);
        let names: IndexSet<&str> = DEFAULT_FIELDS.into_iter().chain(named).collect();
        let names: Vec<&str> = names.into_iter().collect();
        for page in pages {
            let mut value = page.record(&names, self.base).into();
            types::apply(self.definition, &page.front.root, &page.front.source, &mut value, self.problems);
            self.records.push(Record { value, place: page.place(), page: Some((*page).clone()) });
        }
    }

    fn check_mentions(&self, has_pages: bool) {
        let definition = self.definition;
        let only_pages = has_pages && self.records.iter().all(|record| record.page.is_some());
        for Mention { field, path } in self.mentions {
            let exists =
                |record: &Record| record.value.get(field).is_some() || !select(&record.value, field).is_empty();
            if !self.records.is_empty() && !self.known.contains(*field) && !self.records.iter().any(exists) {
                let verb = if path[0] == "fields" { "publishes" } else { "names" };
                self.problems.push(
                    definition
                        .error(path, format_args!("{verb} the field `{field}`, which no record has"))
                        .hint(self.hint(field)),
                );
                continue;
            }
            let is_published = match &definition.fields {
                Some(fields) => fields.iter().any(|published| covers(published, field)),
                None => !only_pages || DEFAULT_FIELDS.contains(field),
            };
            let may_be_unpublished =
                matches!(path[0], "where" | "types") || (has_pages && (*field, path[0]) == ("text", "search"));
            if !is_published && !may_be_unpublished {
                let error =
                    definition.error(path, format_args!("uses the unpublished field `{field}` in `{}`", path[0]));
                self.problems
                    .push(error.hint("answers would reveal it: add it to `fields`, or select on it with `where`"));
            }
        }
    }

    fn hint(&self, field: &str) -> String {
        let mut paths = self.known.clone();
        for record in self.records.iter().take(1000) {
            let front = record.page.as_ref().map(|page| page.front.root.published());
            collect_paths(front.as_ref().unwrap_or(&record.value), &mut String::new(), &mut paths);
        }
        let names = || paths.iter().map(String::as_str);
        match (nearest(field, names()), self.records.first().filter(|record| record.page.is_none())) {
            (Some(name), Some(record)) => format!("{} has `{name}`", record.place.source.name),
            _ => suggest(field, names()),
        }
    }
}

fn check_published(definition: &Definition, records: &[Record], problems: &Problems) {
    if let Some(record) = records.iter().find(|record| record.value.get("error").is_some()) {
        let error = definition
            .error(&[], "publishes a field named `error`, which would pass for a failed call")
            .at(record.place.clone());
        problems.push(error.hint("rename the field, or leave it out with `fields`"));
    }
    problems.extend(&ambiguity::lint(definition, records));
}

/// Numbers, then text without regard to case and accents. A missing value is last in either direction, and ties keep their order.
fn sort(definition: &Definition, records: &mut Vec<Record>) {
    for (field, downward) in definition.sort.iter().rev().map(|written| sort_field(written)) {
        let key =
            |record: &Record| select(&record.value, field).first().map(|value| (value.as_f64(), fold(&plain(value))));
        let mut keyed: Vec<_> = records.drain(..).map(|record| (key(&record), record)).collect();
        keyed.sort_by(|(a, _), (b, _)| match (a, b) {
            (Some(a), Some(b)) => {
                let order: Ordering =
                    a.0.unwrap_or(f64::INFINITY).total_cmp(&b.0.unwrap_or(f64::INFINITY)).then_with(|| a.1.cmp(&b.1));
                if downward { order.reverse() } else { order }
            }
            _ => a.is_none().cmp(&b.is_none()),
        });
        records.extend(keyed.into_iter().map(|(_, record)| record));
    }
}
