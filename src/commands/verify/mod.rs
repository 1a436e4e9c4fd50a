//! `verify`: asks a real browser what a site exposes, first with WebMCP switched on and then as a stock visitor.

mod browser;
mod causes;
mod devtools;
mod page;
mod subject;
mod visit;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

use self::browser::Browser;
use self::causes::Finding;
use self::page::{PageCheck, PageReport};
use self::subject::Subject;
use self::visit::Visit;
use super::report::say;
use crate::base::diagnostic::{Result, counted, printable};
use crate::base::urls;

#[derive(clap::Args)]
pub struct Options {
    /// A built folder, or any site's URL
    target: String,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Also fail if a browser without the WebMCP switch gets no tools
    #[arg(long)]
    strict: bool,
    /// The Chrome, Chromium or Edge to drive
    #[arg(long, value_name = "PATH")]
    browser: Option<PathBuf>,
    /// How long to wait for any one step
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    browser: String,
    /// Whether the site has a manifest to compare with.
    toolpress: bool,
    pages: Vec<PageReport>,
    stock: Stock,
}

/// What a visitor gets whose browser has no switch on.
#[derive(Serialize)]
struct Stock {
    tools: Vec<String>,
    problems: Vec<Finding>,
}

pub fn run(options: &Options) -> Result<bool> {
    let report = match examine(options) {
        Err(error) if options.json => {
            say(format_args!(
                "{:#}",
                serde_json::json!({ "ok": false, "error": error.to_json() })
            ));
            return Err(error);
        }
        other => other?,
    };
    say(if options.json {
        format!("{:#}", serde_json::json!(report))
    } else {
        printable(&report.text())
    });
    Ok(report.ok)
}

fn examine(options: &Options) -> Result<Report> {
    let (program, timeout) = (
        browser::find(options.browser.as_deref())?,
        Duration::from_secs(options.timeout),
    );
    let mut subject = Subject::open(&options.target)?;
    let start = |with_webmcp| {
        Browser::start(&program, with_webmcp, timeout)
            .and_then(|mut browser| visit::prepare(&mut browser.devtools).map(|()| browser))
    };

    let mut browser = start(true)?;
    let version = browser
        .devtools
        .command("Browser.getVersion", serde_json::json!({}))?;
    let mut pages = check_pages(&mut browser, &subject, timeout / 2)?;
    // The top of a host may only redirect to the site's base path, where the manifest is.
    if let [page] = &pages[..]
        && subject.published.is_none()
        && !subject.is_local_copy()
        && page.url != subject.home.as_str()
        && let Some(moved) = Subject::open(&page.url)
            .ok()
            .filter(|moved| moved.published.is_some())
    {
        subject = moved;
        pages = check_pages(&mut browser, &subject, timeout / 2)?;
    }
    drop(browser);

    let listing = pages.iter().find(|page| !page.tools.is_empty());
    let visit = Visit::open(
        &mut start(false)?.devtools,
        listing.map_or(subject.home.as_str(), |page| &page.url),
        &[],
    )?;
    let site = subject
        .published
        .as_ref()
        .filter(|_| subject.is_local_copy())
        .map_or_else(
            || url::Url::parse(&visit.url).unwrap_or(subject.home.clone()),
            |published| published.base.url().clone(),
        );
    let stock = Stock {
        problems: if visit.has_api {
            Vec::new()
        } else {
            causes::of_stock(&visit, &site)
        },
        tools: visit.tools.into_iter().map(|tool| tool.name).collect(),
    };

    let ok = listing.is_some()
        && pages.iter().all(|page| page.problems.is_empty())
        && !(options.strict && stock.tools.is_empty());
    Ok(Report {
        ok,
        browser: version["product"].as_str().unwrap_or_default().to_owned(),
        toolpress: subject.published.is_some(),
        pages,
        stock,
    })
}

/// The home page, and one page for each page-scoped tool.
fn check_pages(
    browser: &mut Browser,
    subject: &Subject,
    patience: Duration,
) -> Result<Vec<PageReport>> {
    let published = subject.published.as_ref();
    let tools = || published.into_iter().flat_map(|published| &published.tools);
    let everywhere: Vec<_> = tools().filter(|tool| tool["page_url"].is_null()).collect();
    let mut plan = IndexMap::new();
    if !everywhere.is_empty() || tools().next().is_none() {
        plan.insert(subject.home.clone(), everywhere.clone());
    }
    for (tool, url) in
        tools().filter_map(|tool| Some((tool, subject.page(tool["page_url"].as_str()?)?)))
    {
        plan.entry(url)
            .or_insert_with(|| everywhere.clone())
            .push(tool);
    }
    let (mut reports, mut done) = (Vec::new(), BTreeMap::new());
    for (url, expected) in plan {
        let path = urls::decode(
            url.as_str()
                .strip_prefix(subject.home.as_str())
                .unwrap_or_default(),
        );
        let check = PageCheck {
            published,
            expected,
            page_id: urls::page_id(&path),
            done: &done,
            patience,
        };
        let mut report = check.run(&mut browser.devtools, url.as_str())?;
        if subject.is_local_copy() && !report.url.starts_with(subject.home.as_str()) {
            let message = format!(
                "/{path} sent the browser to {}, so the folder wasn't checked",
                report.url
            );
            report.problems.push(Finding::new(
                "left-folder",
                message,
                "redirect to a path, without the origin",
            ));
        }
        done.extend(
            report
                .tools
                .iter()
                .filter(|tool| tool.calls > 0)
                .map(|tool| (tool.name.clone(), tool.status == "ok")),
        );
        reports.push(report);
    }
    Ok(reports)
}

impl Report {
    fn text(&self) -> String {
        let findings = |label: &str, all: &[Finding]| {
            all.iter()
                .map(|finding| {
                    format!(
                        "  {label}[{}]: {}\n    help: {}\n",
                        finding.code, finding.message, finding.hint
                    )
                })
                .collect::<String>()
        };
        let mut text = format!("With WebMCP on, in {}:\n", self.browser);
        for page in &self.pages {
            text += &format!(
                "{} has {}\n",
                page.url,
                counted(
                    page.tools
                        .iter()
                        .filter(|tool| tool.status != "missing")
                        .count(),
                    "tool"
                )
            );
            for tool in &page.tools {
                let detail = match tool.status {
                    "ok" if tool.calls > 0 => format!(" ({})", counted(tool.calls, "call")),
                    _ if !tool.read_only => " (not read-only)".into(),
                    _ => String::new(),
                };
                text += &format!("  {:8} {}{detail}\n", tool.status, tool.name);
            }
            text += &findings("error", &page.problems);
        }
        text += &match self.stock.tools.len() {
            0 => "A stock visitor gets no tools.\n".to_owned(),
            count => format!("A stock visitor gets {}.\n", counted(count, "tool")),
        };
        text + &findings("note", &self.stock.problems)
            + if self.ok {
                "Verified."
            } else {
                "Not verified."
            }
    }
}
