//! The one `Page`: how the content folder gives pages, their addresses, and how they are grouped.

pub mod address;
pub mod assets;
pub mod backlinks;
mod content;
pub mod copies;
pub mod entry;
pub mod groups;
pub mod hiding;
mod images;
pub mod left_out;
pub mod links;
pub mod lints;
pub mod load;
pub mod mentions;
pub mod menu;
pub mod page;
pub mod page_records;
mod record_pages;
pub mod selections;
pub mod shortcodes;
pub mod translations;
mod wikilinks;
