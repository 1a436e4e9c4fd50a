//! Tests of inner parts. Tests of the binary are in `tests/`.

mod commonmark;
mod properties;
mod text;
