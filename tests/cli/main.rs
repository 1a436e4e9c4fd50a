//! Each test makes a tiny site and runs the real binary on it. One module a feature.

// The tests use symbolic links, `sh` and `ulimit`.
#![cfg(unix)]

mod arguments;
mod bibtex;
mod commands;
mod config;
mod controls;
mod cookbook;
mod data;
mod definitions;
mod escaping;
mod formats;
mod front_matter;
mod get_page;
mod hiding;
mod hosts;
mod joins;
mod limits;
mod lints;
mod listings;
mod lookups;
mod markdown;
mod output;
mod privacy;
mod queries;
mod record_pages;
mod records_held;
mod recovery;
mod remote;
mod scopes;
mod search;
mod search_words;
mod sections;
mod selection;
mod server;
mod stdio;
mod support;
mod template_text;
mod types;
mod unseen;
mod urls;
