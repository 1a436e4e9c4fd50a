//! What every stage shares. Nothing here knows about pages or tools.

pub mod diagnostic;
pub mod drawing;
pub mod edits;
pub mod exposure;
pub mod html;
pub mod json;
pub mod languages;
pub mod limits;
pub mod lint;
pub mod memo;
pub mod open_elements;
pub mod panics;
pub mod progress;
pub mod read;
pub mod source;
pub mod text;
pub mod unseen;
pub mod urls;
pub mod walk;
