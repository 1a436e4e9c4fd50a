//! Makes what the components of `records` get: columns, and an item for each record. Their keys are
//! public: `docs/templates.md` lists them.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::cells::{self, Style};
use super::keys::{Block, Layout};
use super::roles::{self, Column, Kind, Role, plain_name};
use super::select::PAGE_FIELDS;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::text::caseless;
use crate::base::urls;
use crate::config::Config;
use crate::formats::data::Data;
use crate::media::{Media, is_document, is_picture};
use crate::records::reading::Reading;
use crate::records::record::Record;
use crate::records::selection::PAGE_URL;
use crate::records::table::Table;
use crate::records::with_fields;
use crate::render::fields::{ListedField, ListedValue, Lister};
use crate::render::labels::Labels;
use crate::site::page::Page;

#[derive(Default, Serialize)]
pub struct Item {
    /// Where its title leads.
    url: Option<String>,
    image: Option<String>,
    title: Option<ListedField>,
    subtitle: Option<ListedField>,
    authors: Option<ListedField>,
    venue: Option<ListedField>,
    start: Option<ListedField>,
    end: Option<ListedField>,
    /// Whether it has begun, and has no end.
    is_ongoing: bool,
    price: Option<ListedField>,
    text: Option<ListedField>,
    points: Option<ListedField>,
    links: Vec<Link>,
    /// The fields that are none of the above.
    details: Vec<ListedField>,
    /// Every field, by name.
    fields: IndexMap<String, ListedField>,
}

#[derive(Serialize)]
struct Link {
    title: String,
    url: String,
}

pub struct View {
    pub columns: Vec<Column>,
    /// In the table's order.
    pub items: Vec<Item>,
    /// Each item's record, with only the fields that are shown.
    pub shown: Vec<Value>,
    /// The heading of the records that are in no group.
    pub other_title: String,
}

/// What a view takes from the site.
pub struct Viewer<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub pages: &'a [Arc<Page>],
    pub media: &'a Media,
    pub labels: &'a Labels,
}

impl View {
    pub fn new(block: &Block, table: &Table, viewer: &Viewer, problems: &Problems) -> Self {
        let Viewer {
            config,
            pages,
            media,
            labels,
            ..
        } = *viewer;
        let published = table.published(&[]);
        let shown = table.records.iter().enumerate().map(|(index, record)| {
            let value = published.as_ref().map_or(&record.value, |all| &all[index]);
            shown_fields(value, record.page.map(|page| &*pages[page]), block)
        });
        let shown = Vec::from_iter(shown);
        let mut listed = Vec::new();
        for (value, record) in shown.iter().zip(&table.records) {
            let folder = urls::parent(&record.span.source.name);
            let mut fields = Lister { media, folder }.fields(value);
            // The heading above has said it.
            fields.retain(|field| {
                Some(field.name.as_str()) != block.group_field()
                    || block.layout.is_newest_first() && is_year_or_date(&field.name)
            });
            listed.push(fields);
        }

        let (mut columns, mut styles) = columns(&listed, table, block, viewer);
        roles::assign(&mut columns, block.layout);
        let is_dating = |column: &Column| matches!(column.role, Some(Role::Start | Role::End));
        let is_cv = block.layout == Layout::Timeline && roles::is_cv(&columns);
        let is_open_ended = |column: &Column| {
            column.role == Some(Role::End)
                || column.name == "startDate"
                || plain_name(&column.name) == "since"
        };
        let has_spans = is_cv && columns.iter().any(is_open_ended);
        let is_of_months = has_spans
            && columns
                .iter()
                .zip(&styles)
                .all(|(column, style)| !is_dating(column) || style.is_of_months);
        for (column, style) in columns.iter().zip(&mut styles) {
            style.is_dating = is_dating(column);
            style.is_of_months = is_of_months && style.is_dating;
        }

        let mut items = Vec::new();
        for ((fields, value), record) in listed.into_iter().zip(&shown).zip(&table.records) {
            let mut item = Item::default();
            for mut field in fields {
                let Some(index) = columns.iter().position(|column| column.name == field.name)
                else {
                    continue;
                };
                field.label.clone_from(&columns[index].label);
                for value in &mut field.values {
                    problems
                        .extend(missing_file(value, styles[index].kind, record, media).as_slice());
                    styles[index].apply(value);
                    value.is_owner = columns[index].role == Some(Role::Authors)
                        && config
                            .author
                            .as_ref()
                            .is_some_and(|owner| cells::is_owner(&value.text, owner));
                }
                item.add(field, &columns[index], block.layout);
            }
            item.link_to_page(value, &columns, media);
            // `Summer 2016` is a span of its own.
            let is_point = |start: &ListedField| {
                start.values[0].date.is_some() || is_date(&start.values[0].text)
            };
            item.is_ongoing =
                has_spans && item.end.is_none() && item.start.as_ref().is_some_and(is_point);
            items.push(item);
        }
        Self {
            columns,
            items,
            shown,
            other_title: labels.text("other").unwrap_or_default().to_owned(),
        }
    }
}

fn is_date(text: &str) -> bool {
    let value = Value::from(text);
    Reading::of_dates(&[&value]).meaning(&value).is_some()
}

fn is_year_or_date(name: &str) -> bool {
    ["year", "date"].contains(&plain_name(name).as_str())
}

/// A page's `url` becomes its `page_url`, and it brings its picture along.
fn shown_fields(value: &Value, page: Option<&Page>, block: &Block) -> Value {
    let mut shown = match &block.fields {
        _ if !value.is_object() => json!({ "name": value }),
        Some(entries) if block.tool.is_some() => {
            let plain = entries.iter().filter(|entry| !entry.is_renamed());
            let mut chosen = with_fields(
                value,
                entries,
                &Vec::from_iter(plain.map(|entry| entry.path.as_str())),
            );
            chosen[PAGE_URL] = value[PAGE_URL].clone();
            chosen
        }
        _ => value.clone(),
    };
    if let Some((page, fields)) = page.zip(shown.as_object_mut()) {
        if block.fields.is_none() {
            fields.retain(|name, _| match block.tool {
                Some(_) => !["id", "lang"].contains(&name.as_str()),
                None => PAGE_FIELDS.contains(&name.as_str()),
            });
        }
        fields.shift_remove("url");
        fields.insert(PAGE_URL.into(), urls::encode(&page.path).into());
        if let Some((href, _)) = page.image.as_ref().filter(|(href, _)| urls::is_local(href)) {
            fields.shift_insert(0, "image".into(), href.as_str().into());
        }
    }
    shown
}

/// In the order of the fullest record, since a table leaves its empty cells out.
fn columns<'a>(
    listed: &[Vec<ListedField>],
    table: &Table,
    block: &Block,
    viewer: &Viewer<'a>,
) -> (Vec<Column>, Vec<Style<'a>>) {
    let labels = viewer.labels;
    let remarks = table
        .records
        .first()
        .and_then(|record| viewer.data.remarks(&record.span.source.name));
    let is_one_file = table
        .records
        .windows(2)
        .all(|pair| pair[0].span.source.name == pair[1].span.source.name);
    let units = remarks
        .filter(|_| is_one_file)
        .map_or(&[][..], |remarks| &remarks.units);
    let mut by_name = IndexMap::<&str, (&str, Vec<&ListedValue>)>::new();
    let fullest = listed.iter().rev().max_by_key(|fields| fields.len());
    for field in fullest.into_iter().chain(listed).flatten() {
        by_name
            .entry(&field.name)
            .or_insert((&field.label, Vec::new()));
    }
    for field in listed.iter().flatten() {
        by_name[field.name.as_str()].1.extend(&field.values);
    }
    let column = |(name, (label, values)): (&str, (&str, Vec<&ListedValue>))| {
        let texts = Vec::from_iter(values.iter().map(|value| Value::from(value.text.as_str())));
        let reading = Reading::of(
            name,
            &Vec::from_iter(&texts),
            table.types.declared.get(name).copied(),
        );
        let unit = units
            .iter()
            .find(|(own, _)| caseless(own) == caseless(name))
            .map_or("", |(_, unit)| unit);
        let kind = cells::kind(name, &values, &reading, unit);
        let unit = block
            .currency
            .as_deref()
            .filter(|_| kind == Kind::Price)
            .unwrap_or(unit);
        let own_label = labels.0.get("fields").and_then(|own| own[name].as_str());
        let column = Column {
            name: name.to_owned(),
            label: own_label.unwrap_or(label).to_owned(),
            kind,
            role: None,
            has_letters: values
                .iter()
                .any(|value| value.text.contains(char::is_alphabetic)),
        };
        (
            column,
            Style::new(kind, &values, unit, labels, viewer.media.base()),
        )
    };
    by_name.into_iter().map(column).unzip()
}

fn missing_file(
    value: &ListedValue,
    kind: Kind,
    record: &Record,
    media: &Media,
) -> Option<Diagnostic> {
    let name = value.text.trim();
    let names_file =
        (kind == Kind::Picture && is_picture(name)) || (is_document(name) && !name.contains(' '));
    if !names_file || value.url.is_some() || record.page.is_some() {
        return None;
    }
    let (cause, hint) = match Vec::from_iter(media.ending_with(name).take(2))[..] {
        [first, second] => (
            "which may be several files",
            format!("write `{}` or `{}`", first.path, second.path),
        ),
        _ => (
            "which the site doesn't have",
            "put the file into static/, or correct its name".into(),
        ),
    };
    let warning = Diagnostic::warning(
        Lint::BrokenLink,
        format!("a record names `{name}`, {cause}"),
    );
    Some(warning.at(record.span.clone()).hint(hint))
}

impl Item {
    fn add(&mut self, field: ListedField, column: &Column, layout: Layout) {
        self.fields.insert(field.name.clone(), field.clone());
        let first = &field.values[0];
        let place = match column.role {
            Some(Role::Image) => return self.image.clone_from(&first.image),
            Some(Role::Url) => return self.url.clone_from(&first.url),
            Some(Role::Title) => &mut self.title,
            Some(Role::Subtitle) => &mut self.subtitle,
            Some(Role::Authors) => &mut self.authors,
            Some(Role::Venue) => &mut self.venue,
            Some(Role::Start) => &mut self.start,
            Some(Role::End) => &mut self.end,
            Some(Role::Price) => &mut self.price,
            Some(Role::Text) => &mut self.text,
            Some(Role::Points) => &mut self.points,
            None => return self.add_other(field, column, layout),
        };
        *place = Some(field);
    }

    fn add_other(&mut self, field: ListedField, column: &Column, layout: Layout) {
        let name = plain_name(&field.name);
        // Each entry of a bibliography has its venue under another name.
        if layout == Layout::Publications && self.venue.is_none() && roles::is_venue(&name) {
            self.venue = Some(field);
        } else if let Some(link) = Link::of(&name, &field, column) {
            self.links.push(link);
        } else if name != "id" && column.kind != Kind::Picture {
            self.details.push(field);
        }
    }

    fn link_to_page(&mut self, shown: &Value, columns: &[Column], media: &Media) {
        if let Some(address) = shown[PAGE_URL].as_str() {
            let base = media.base();
            let path = address.strip_prefix(base.as_str()).unwrap_or(address);
            // A record's own field of that name may hold anything.
            let own = urls::is_local(path).then(|| [base.path(), path].concat());
            let displaced = self.url.take().filter(|_| own.is_some());
            self.url = own.or_else(|| urls::completed(address));
            let label = columns.iter().find(|column| column.role == Some(Role::Url));
            self.links
                .extend(displaced.zip(label).map(|(url, column)| Link {
                    title: column.label.clone(),
                    url,
                }));
        }
    }
}

impl Link {
    /// `name` is the field's plain one.
    fn of(name: &str, field: &ListedField, column: &Column) -> Option<Self> {
        let value = field.values.first().filter(|_| field.values.len() == 1)?;
        let id = |prefix: &str| {
            let text = value.text.trim();
            let has_prefix = text
                .get(..prefix.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix));
            urls::encode(if has_prefix {
                text[prefix.len()..].trim()
            } else {
                text
            })
            .into_owned()
        };
        let is_arxiv_id = || {
            id("arxiv:")
                .split_once('.')
                .is_some_and(|(month, _)| month.len() == 4 && month.parse::<u16>().is_ok())
        };
        let (title, url) = match (name, &value.url) {
            // DBLP names the source of each entry.
            ("biburl", _) => return None,
            ("doi", Some(url)) => ("DOI", url.clone()),
            ("doi", None) => (
                "DOI",
                format!("https://doi.org/{}", id("doi:").rsplit("doi.org/").next()?),
            ),
            ("arxiv" | "eprint", None) if name == "arxiv" || is_arxiv_id() => {
                ("arXiv", format!("https://arxiv.org/abs/{}", id("arxiv:")))
            }
            ("arxiv", Some(url)) => ("arXiv", url.clone()),
            ("pdf", Some(url)) => ("PDF", url.clone()),
            (_, Some(url)) if column.kind == Kind::Link || is_document(url) => {
                (field.label.as_str(), url.clone())
            }
            _ => return None,
        };
        Some(Self {
            title: title.to_owned(),
            url,
        })
    }
}
