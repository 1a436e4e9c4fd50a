//! The command line, and what each command does with the stages.

mod build;
mod check;
pub mod cli;
mod deploy;
mod generators;
mod import;
mod init;
pub mod inject;
mod mcp;
mod old_urls;
pub mod pipeline;
mod report;
pub mod run;
mod serve;
mod server;
mod stdio;
mod verify;
