//! What every stage shares. Nothing here knows about pages or tools.

pub mod diagnostic;
pub mod drawing;
pub mod edits;
pub mod exposure;
pub mod json;
pub mod languages;
pub mod likeness;
pub mod limits;
pub mod lint;
pub mod memo;
pub mod panics;
pub mod progress;
pub mod read;
pub mod source;
pub mod text;
pub mod urls;
pub mod walk;
