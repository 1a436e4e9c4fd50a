//! A static site generator and plugin that publishes read-only tools through WebMCP, static JSON and MCP.
//!
//! The library's API is small on purpose: [`Client`] calls the tools of a built site, and [`run`] is the command line.
//!
//! ```no_run
//! let site = toolpress::Client::open("https://example.org/")?;
//! let answer = site.call("search_pages", &serde_json::json!({ "query": "trains" }));
//! println!("{}", answer["items"][0]["title"]);
//! # Ok::<(), toolpress::Error>(())
//! ```

// The stages, in the order that data flows through them. docs/architecture.md draws them.
mod config;

mod source;

mod site;

mod markdown;

mod tools;

mod checks;

mod publish;

mod render;

mod output;

mod answer;

// What drives the stages.
mod cli;
mod client;
mod inject;
mod mcp;
mod pipeline;
mod serve;
mod verify;

// What they share.
mod diagnostic;
mod html;
mod limits;
mod lint;
mod memo;
mod progress;
mod urls;

pub use cli::run;
pub use client::{Client, Error};

#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[cfg(test)]
mod tests;
