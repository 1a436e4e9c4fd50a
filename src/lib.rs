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

// Each module imports only those above it, as docs/architecture.md says and tests/architecture.rs
// checks. The empty lines keep rustfmt from sorting them.

// The generator.
mod base;

mod html;

mod formats;

mod config;

mod privacy;

mod output;

mod media;

mod markdown;

mod records;

mod search;

mod runtime;

mod site;

mod tools;

mod publish;

mod render;

mod pipeline;

// What stands on it.
mod report;

mod generators;

mod inject;

mod add;

mod import;

mod deploy;

mod server;

mod mcp;

mod serve;

mod verify;

mod cli;

pub use cli::run;
pub use runtime::client::{Client, Error};

#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[cfg(test)]
mod tests;
