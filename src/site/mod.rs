//! The one `Page`: how the content folder gives pages, their addresses, and how they are grouped.

pub mod address;
mod copies;
pub mod entry;
pub mod groups;
pub mod hiding;
pub mod links;
pub mod lints;
pub mod load;
pub mod menu;
pub mod page;
pub mod page_records;
mod record_pages;
pub mod selections;
