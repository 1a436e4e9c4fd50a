//! Each test makes a tiny site and runs the real binary on it. One module a feature.

mod arguments;
mod bibtex;
mod commands;
mod config;
mod controls;
mod cookbook;
mod data;
mod definitions;
mod deploy;
mod escaping;
mod formats;
mod front_matter;
mod get_page;
mod guesses;
mod hiding;
mod hosts;
mod html_text;
mod images;
mod import;
mod inject;
mod joins;
// This and `recovery` run builds under `ulimit`, which caps memory only on Linux.
#[cfg(target_os = "linux")]
mod languages;
mod limits;
mod lints;
mod listings;
mod lookups;
mod markdown;
mod markdown_settings;
mod old_urls;
mod output;
mod own_files;
mod privacy;
mod prose;
mod queries;
mod record_pages;
mod records_held;
#[cfg(target_os = "linux")]
mod recovery;
mod remote;
mod scopes;
mod search;
mod search_words;
mod sections;
mod selection;
mod server;
mod shortcodes;
mod stdio;
mod support;
mod taxonomies;
mod template_text;
mod themes;
mod types;
mod unseen;
mod urls;
