//! What the files of a list are made from.

use std::sync::Arc;

use serde_json::Value;

use super::definition::Definition;
use super::layout::Items;
use crate::records::table::Table;
use crate::site::page::Page;

pub struct ListSource<'a> {
    pub definition: &'a Definition,
    pub table: &'a Table,
    /// The site's.
    pub pages: &'a [Arc<Page>],
    /// The records as answers show them.
    pub items: &'a Arc<Items>,
    pub item_schema: Value,
    pub page_size: usize,
}
