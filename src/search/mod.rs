//! Full-text search over numbered records.
//!
//! The build reads the records into `postings`, and writes those as `shards` and `words`, with the
//! `passages` that excerpts are made of. A call makes a `plan` of its query, `guesses` at the words
//! that no record has, and goes on to `ranking`, `phrases` and each hit's `excerpt`. Only the build
//! knows `languages`: what a call needs of them is in the `format` of the files.

pub mod excerpt;
pub mod format;
pub mod guesses;
pub mod languages;
mod little;
pub mod matches;
pub mod packing;
pub mod passages;
mod phrases;
pub mod plan;
pub mod postings;
pub mod ranking;
pub mod runs;
pub mod shards;
pub mod synonyms;
pub mod tokens;
pub mod typed;
mod words;
