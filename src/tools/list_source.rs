//! What the files of a list are made from.

use std::sync::Arc;

use super::definition::Definition;
use super::shown::ShownTable;
use crate::records::table::Table;
use crate::site::page::Page;

const DEFAULT_PAGE_SIZE: usize = 10;

pub struct ListSource<'a> {
    pub definition: &'a Definition,
    pub table: &'a Table,
    /// The site's.
    pub pages: &'a [Arc<Page>],
    pub shown: &'a ShownTable,
}

impl ListSource<'_> {
    /// Whether a page without a query takes as many items as fit. People read `search_pages`.
    pub fn fills(&self) -> bool {
        self.definition.page_size.is_none() && self.definition.name != "search_pages"
    }

    /// For a search, and for any other call unless it `fills`.
    pub fn page_size(&self) -> usize {
        self.definition.page_size.unwrap_or(DEFAULT_PAGE_SIZE)
    }

    /// For a call without a query.
    pub fn list_page_size(&self) -> usize {
        if self.fills() {
            usize::MAX
        } else {
            self.page_size()
        }
    }
}
