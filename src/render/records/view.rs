//! Makes what the components of `records` get of a table: its columns, and an item for each record.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::cells::{self, Style};
use super::item::Item;
use super::keys::Block;
use super::roles::{self, Column, Kind, Role, plain_name};
use super::select::PAGE_FIELDS;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::lint::Lint;
use crate::base::text::caseless;
use crate::base::{limits, urls};
use crate::config::Config;
use crate::formats::data::Data;
use crate::media::{Media, is_document, is_picture};
use crate::records::reading::Reading;
use crate::records::record::Record;
use crate::records::selection::PAGE_URL;
use crate::records::table::Table;
use crate::records::with_fields;
use crate::render::fields::{ListedField, ListedValue, Lister, label_of};
use crate::render::labels::Labels;
use crate::site::page::Page;

pub struct View {
    pub columns: Vec<Column>,
    /// In the table's order.
    pub items: Vec<Item>,
    /// Each item's record, with only the fields that are shown.
    pub shown: Vec<Value>,
    /// The heading of the records that are in no group.
    pub other_title: String,
}

pub struct Viewer<'a> {
    pub block: &'a Block,
    pub table: &'a Table,
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub pages: &'a [Arc<Page>],
    pub media: &'a Media,
    pub labels: &'a Labels,
    pub problems: &'a Problems,
}

impl<'a> Viewer<'a> {
    pub fn view(&self) -> Result<View> {
        let records = &self.table.records;
        let shown = self.shown();
        let listed = Vec::from_iter(
            shown
                .iter()
                .zip(records)
                .map(|(value, record)| self.fields(value, record)),
        );
        let (mut columns, mut styles) = self.columns(&listed)?;
        roles::assign(&mut columns, self.block.layout);
        let has_spans = roles::has_spans(&columns, self.block.layout);
        cells::settle_dates(&mut styles, &columns, has_spans);

        let mut items = Vec::new();
        for ((fields, value), record) in listed.into_iter().zip(&shown).zip(records) {
            let mut item = self.item(fields, record, &columns, &styles);
            if let Some(address) = value[PAGE_URL].as_str() {
                item.link_to_page(address, &columns, self.media.base());
            }
            if has_spans {
                item.settle_end();
            }
            items.push(item);
        }
        Ok(View {
            columns,
            items,
            shown,
            other_title: self.labels.text("other").unwrap_or_default().to_owned(),
        })
    }

    fn shown(&self) -> Vec<Value> {
        let published = self.table.published(&[]);
        let shown = |(index, record): (usize, &Record)| {
            let value = published.as_ref().map_or(&record.value, |all| &all[index]);
            shown_fields(
                value,
                record.page.map(|page| &*self.pages[page]),
                self.block,
            )
        };
        self.table.records.iter().enumerate().map(shown).collect()
    }

    /// Without the field that the heading above has said. A publication keeps its year.
    fn fields(&self, value: &Value, record: &Record) -> Vec<ListedField> {
        let lister = Lister {
            media: self.media,
            folder: urls::parent(&record.span.source.name),
        };
        let dates_it = |name: &&str| {
            self.block.layout.is_newest_first()
                && ["year", "date"].contains(&plain_name(name).as_str())
        };
        let said = self.block.group_field().filter(|name| !dates_it(name));
        let mut fields = lister.fields(value);
        fields.retain(|field| Some(field.name.as_str()) != said);
        fields
    }

    /// In the order of the fullest record, since a table leaves its empty cells out.
    fn columns(&self, listed: &[Vec<ListedField>]) -> Result<(Vec<Column>, Vec<Style<'a>>)> {
        let fullest = listed.iter().rev().max_by_key(|fields| fields.len());
        let mut by_name = IndexMap::<&str, Vec<&ListedValue>>::from_iter(
            fullest
                .into_iter()
                .flatten()
                .map(|field| (field.name.as_str(), Vec::new())),
        );
        for field in listed.iter().flatten() {
            by_name
                .entry(&field.name)
                .or_default()
                .extend(&field.values);
        }
        if by_name.len() > limits::SHOWN_FIELDS {
            let problem = format!(
                "would show {} fields, and the limit is {}",
                by_name.len(),
                limits::SHOWN_FIELDS
            );
            let error = self.block.declaration.error(&[], problem);
            return Err(error.hint("name those to show in `fields`"));
        }
        let units = self.units();
        Ok(by_name
            .into_iter()
            .map(|(name, values)| self.column(name, &values, units))
            .unzip())
    }

    /// Those that a workbook shows, if all records are from that one.
    fn units(&self) -> &'a [(String, String)] {
        let mut files = self
            .table
            .records
            .iter()
            .map(|record| &record.span.source.name);
        let only = files
            .next()
            .filter(|first| files.all(|other| other == *first));
        only.and_then(|name| self.data.remarks(name))
            .map_or(&[], |remarks| &remarks.units)
    }

    fn column(
        &self,
        name: &str,
        values: &[&ListedValue],
        units: &[(String, String)],
    ) -> (Column, Style<'a>) {
        let texts = Vec::from_iter(values.iter().map(|value| Value::from(value.text.as_str())));
        let declared = self.table.types.declared.get(name).copied();
        let reading = Reading::of(name, &Vec::from_iter(&texts), declared);
        let unit = units
            .iter()
            .find(|(own, _)| caseless(own) == caseless(name));
        let unit = unit.map_or("", |(_, unit)| unit);
        let kind = cells::kind(name, values, &reading, unit);
        let currency = self
            .block
            .currency
            .as_deref()
            .filter(|_| kind == Kind::Price);
        let own_label = self
            .labels
            .0
            .get("fields")
            .and_then(|own| own[name].as_str());
        let column = Column {
            name: name.to_owned(),
            label: own_label.map_or_else(|| label_of(name), String::from),
            kind,
            role: None,
            has_letters: values
                .iter()
                .any(|value| value.text.contains(char::is_alphabetic)),
        };
        let style = Style::new(
            kind,
            values,
            currency.unwrap_or(unit),
            self.labels,
            self.media.base(),
        );
        (column, style)
    }

    fn item(
        &self,
        fields: Vec<ListedField>,
        record: &Record,
        columns: &[Column],
        styles: &[Style],
    ) -> Item {
        let mut item = Item::default();
        for mut field in fields {
            let Some((column, style)) = columns
                .iter()
                .zip(styles)
                .find(|(column, _)| column.name == field.name)
            else {
                continue;
            };
            let owner = self
                .config
                .author
                .as_ref()
                .filter(|_| column.role == Some(Role::Authors));
            field.label.clone_from(&column.label);
            for value in &mut field.values {
                self.problems
                    .extend(missing_file(value, column.kind, record, self.media).as_slice());
                style.apply(value);
                value.is_owner = owner.is_some_and(|owner| cells::is_owner(&value.text, owner));
            }
            item.add(field, column, self.block.layout);
        }
        item
    }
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
