//! A static site generator and plugin that publishes read-only tools through WebMCP, static JSON
//! and MCP.
//!
//! The library's API is small on purpose: [`Client`] calls the tools of a built site, and [`run`]
//! is the command line.
//!
//! ```no_run
//! let site = toolpress::Client::open("https://example.org/")?;
//! let answer = site.call("search_pages", &serde_json::json!({ "query": "trains" }));
//! println!("{}", answer["items"][0]["title"]);
//! # Ok::<(), toolpress::Error>(())
//! ```

// The layers. Each imports only those above it, as docs/architecture.md says and
// tests/architecture.rs checks.
mod base;

mod formats;

mod config;

mod privacy;

mod output;

mod markdown;

mod records;

mod search;

mod runtime;

mod site;

mod tools;

mod publish;

mod render;

mod commands;

pub use commands::cli::run;
pub use runtime::client::{Client, Error};

#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[cfg(test)]
mod tests;
