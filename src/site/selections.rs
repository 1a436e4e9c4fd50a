//! Runs the selections that `toolpress.yaml` declares. They read data alone, since pages are made
//! from them.

use indexmap::IndexMap;
use serde_json::Value;

use super::page_records::PageRecords;
use crate::base::diagnostic::{Problems, ReportingMemo};
use crate::base::memo::{Fingerprint, fingerprint};
use crate::config::Config;
use crate::formats::data::Data;
use crate::records;
use crate::records::declaration::Declaration;
use crate::records::inputs::{Catalogue, RecordUrls};
use crate::records::selection::Selection;
use crate::records::table::Table;

pub struct DataSelector<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub record_urls: &'a RecordUrls,
}

impl DataSelector<'_> {
    /// What `make` makes of a selection's table. `None` once `problems` has an error.
    pub fn select<V: Clone>(
        &self,
        selection: &Selection,
        memo: &ReportingMemo<V>,
        make: impl FnOnce(Table, &Problems) -> V,
        problems: &Problems,
    ) -> Option<V> {
        problems.keep(selection.check_reads_only_data())?;
        problems.keep(selection.check())?;
        let pages = PageRecords {
            all: &[],
            config: self.config,
        };
        let catalogue = Catalogue::new(self.config, self.data, &pages, self.record_urls);
        let inputs = catalogue.find(selection, problems)?;
        let key = fingerprint(&(
            self.config.fingerprint,
            &selection.declaration.subject,
            catalogue.fingerprint(selection, &inputs),
        ));
        problems.remembered(memo, key, |problems| {
            let table = records::select(selection, &inputs, &catalogue, problems)?;
            Some(make(table, problems))
        })
    }

    /// Each of `selections` as `convert` makes it of its JSON, with a fingerprint of that.
    pub fn named<V: Clone>(
        &self,
        memo: &ReportingMemo<(V, Fingerprint)>,
        convert: impl Fn(&Value) -> (V, Fingerprint),
        problems: &Problems,
    ) -> IndexMap<&str, (V, Fingerprint)> {
        let mut all = IndexMap::new();
        for (name, keys) in &self.config.selections {
            let selection = Selection {
                declaration: &Declaration::in_config(self.config.document(), "selections", name),
                from: &keys.from,
                joins: &keys.join,
                types: &keys.types,
                missing: &keys.missing,
                fields: keys.fields.as_deref(),
                sort: &keys.sort,
                used: Vec::new(),
                list_key: Some("from"),
            };
            let make = |table: Table, _: &Problems| {
                let values = table.shown(&[]).unwrap_or_else(|| {
                    let records = table.records.into_iter();
                    records.map(|record| record.value).collect()
                });
                convert(&values.into())
            };
            let selected = self.select(&selection, memo, make, problems);
            all.extend(selected.map(|selected| (name.as_str(), selected)));
        }
        all
    }
}
