//! The command line.

mod build;
mod check;
mod init;
mod new;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use serde_json::{Value, json};

use crate::base::diagnostic::Result;
use crate::config::{Host, Settings};
use crate::deploy::source::InstallSource;
use crate::pipeline::run::{GeneratorFolders, Request};
use crate::report::{self, say};
use crate::runtime;
use crate::runtime::files::Failure;
use crate::runtime::target::Target;
use crate::tools::definition;
use crate::{add, import, mcp, serve, verify};

/// Builds a static site that agents can query, or adds tools to another generator's.
#[derive(Parser)]
#[command(
    name = "toolpress",
    version,
    after_help = "Exit codes: 0 for success, 1 for a problem in the site or an error answer, \
                  2 for wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
struct SiteArgs {
    /// The site's folder
    #[arg(default_value = ".")]
    site: PathBuf,
    /// Include drafts
    #[arg(long)]
    drafts: bool,
}

#[derive(Args)]
struct CheckArgs {
    /// The home page's address, instead of the config's
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Turn warnings into errors
    #[arg(long)]
    strict: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Write a starter site
    Init {
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Add this host's deploy config, to a new site or an existing one
        #[arg(long)]
        host: Option<Host>,
        /// What the host installs: a release's Linux binary and its SHA-256, or a git repository and a commit [default: this binary's, if public]
        #[arg(long, value_name = "URL#HASH", requires = "host")]
        install_from: Option<InstallSource>,
    },
    /// Draft a tool for a spreadsheet or another data file
    Add {
        /// The file. One from outside the data folder is copied there
        file: PathBuf,
        /// The site's folder
        #[arg(default_value = ".")]
        site: PathBuf,
        /// Also write a page that shows the records
        #[arg(long)]
        page: bool,
    },
    /// Write a dated draft
    New {
        /// Its path below content/, like blog/hello
        path: String,
        /// The site's folder
        #[arg(default_value = ".")]
        site: PathBuf,
    },
    /// Copy a built-in theme into themes/, to change it there
    Theme {
        /// `default` or `minimal`
        name: String,
        /// The site's folder
        #[arg(default_value = ".")]
        site: PathBuf,
    },
    /// Write a site with the pages and URLs of a Hugo, Jekyll or Zola site
    Import {
        /// The old site's folder, which stays as it is
        old: PathBuf,
        /// An empty or new folder
        new: PathBuf,
        /// Hold back whatever this built folder, sitemap or published site lacks
        #[arg(long, value_name = "BUILT")]
        published: Option<String>,
    },
    /// Build the site
    Build {
        #[command(flatten)]
        site: SiteArgs,
        /// The output folder [default: SITE/public]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        checks: CheckArgs,
    },
    /// Watch and rebuild, with live reload, a tool inspector and /mcp
    Serve(serve::Options),
    /// Run every check and lint, show what is published and what isn't, and write nothing
    Check {
        #[command(flatten)]
        site: SiteArgs,
        #[command(flatten)]
        checks: CheckArgs,
        /// Check what `inject` would add to this folder [default: another generator's output in SITE]
        #[arg(long, value_name = "HTML_DIR", conflicts_with = "drafts")]
        inject: Option<PathBuf>,
        /// List the URLs that would be lost or added, compared with this built folder, sitemap or published site
        #[arg(long, value_name = "OLD", conflicts_with = "inject")]
        urls: Option<String>,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Add tools to another generator's output, in place
    Inject {
        /// The folder of built HTML
        html_dir: PathBuf,
        /// The folder with toolpress.yaml, the data and the source pages
        #[arg(long, default_value = ".")]
        site: PathBuf,
        #[command(flatten)]
        checks: CheckArgs,
        #[command(flatten)]
        generator_folders: GeneratorFolders,
    },
    /// Print a tool's answer as JSON; with no tool, list them
    Call {
        /// A built folder, or a published site's URL
        target: String,
        tool: Option<String>,
        /// The arguments, like '{"query": "trains"}'
        #[arg(value_parser = parse_json)]
        json: Option<Value>,
    },
    /// Serve a site's tools over MCP, on stdin and stdout
    Mcp {
        /// A built folder, or a published site's URL
        target: String,
    },
    /// Ask a real browser what a site exposes
    Verify(verify::Options),
    /// Print the JSON Schema of toolpress.yaml or of tool definitions
    Schema { file: SchemaOf },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, ValueEnum)]
enum SchemaOf {
    Config,
    Tools,
}

fn parse_json(text: &str) -> std::result::Result<Value, String> {
    serde_json::from_str(text).map_err(|error| format!("it isn't JSON: {error}"))
}

/// Runs the command line with these arguments, the first being the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    let succeeded = execute(cli.command).unwrap_or_else(|error| {
        report::diagnostics(&[error]);
        false
    });
    if succeeded {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn request(site: SiteArgs, checks: CheckArgs) -> Request {
    Request {
        site: site.site,
        drafts: site.drafts,
        base_url: checks.base_url,
        strict: checks.strict,
        ..Request::default()
    }
}

/// Tells whether it succeeded. A command that fails has said why, or gives the error to say.
fn execute(command: Command) -> Result<bool> {
    match command {
        Command::Build { site, out, checks } => return build::build(request(site, checks), out),
        Command::Check {
            site,
            checks,
            inject,
            urls,
            json,
        } => {
            return check::run(request(site, checks), inject, urls.as_deref(), json);
        }
        Command::Import {
            old,
            new,
            published,
        } => return import::run(&old, &new, published.as_deref()),
        Command::Inject {
            html_dir,
            site,
            checks,
            generator_folders,
        } => {
            let site = SiteArgs {
                site,
                drafts: false,
            };
            let request = Request {
                generator_folders,
                writes: true,
                ..request(site, checks)
            };
            return build::inject(&request, &html_dir);
        }
        Command::Add { file, site, page } => return add::run(&file, &site, page),
        Command::New { path, site } => {
            return new::with_config(&site, |config| new::page(&path, config));
        }
        Command::Theme { name, site } => {
            return new::with_config(&site, |config| new::theme(&name, config));
        }
        Command::Verify(options) => return verify::run(&options),
        Command::Call { target, tool, json } => match tool {
            Some(tool) => return call(&target, &tool, &json.unwrap_or_default()),
            None => list_tools(&target)?,
        },
        Command::Init {
            dir,
            host,
            install_from,
        } => init::init(&dir, host, install_from)?,
        Command::Serve(options) => serve::run(&options)?,
        Command::Mcp { target } => mcp::serve_stdio(Target::open(&target)?)?,
        Command::Schema { file } => say(format_args!("{:#}", schema(&file))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "toolpress", &mut script);
            say(String::from_utf8_lossy(&script));
        }
    }
    Ok(true)
}

/// Prints the answer, and tells whether the call succeeded.
fn call(target: &str, tool: &str, arguments: &Value) -> Result<bool> {
    let site = Target::locate(target)?;
    let answer = runtime::answer(&site, tool, arguments);
    say(format_args!("{answer:#}"));
    if answer == Failure::unavailable(runtime::MANIFEST).to_json() {
        // An unbuilt folder or a wrong address deserves its hint.
        site.tools()?;
    }
    Ok(runtime::error_code(&answer).is_none())
}

fn list_tools(target: &str) -> Result<()> {
    let tools = Target::locate(target)?.tools()?;
    say(format_args!("{:#}", json!({ "tools": tools })));
    Ok(())
}

/// In draft 7, which editors know best.
fn schema(file: &SchemaOf) -> Value {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    match file {
        SchemaOf::Config => generator.into_root_schema_for::<Settings>().into(),
        SchemaOf::Tools => generator
            .into_root_schema_for::<Vec<definition::ToolKeys>>()
            .into(),
    }
}
