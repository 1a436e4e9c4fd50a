//! The one `Page`: how the content folder gives pages, their addresses, and how they are grouped.

pub mod address;
pub mod entry;
pub mod groups;
pub mod links;
pub mod lints;
pub mod load;
pub mod menu;
pub mod page;
pub mod page_records;
