//! What looks meant to stay private: one vocabulary, and what it says of keys, fields, names and
//! files. Pages, records and copied files are all held back by these.

pub mod access;
pub mod files;
pub mod flags;
pub mod names;
pub mod positions;
pub mod vocabulary;
