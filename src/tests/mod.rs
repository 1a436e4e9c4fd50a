//! Tests of inner parts. Tests of the binary are in `tests/`.

mod commonmark;
mod findings;
mod properties;
mod spellings;
mod text;
