//! `verify`: asks a real browser what a site exposes, first with WebMCP switched on and then as a
//! stock visitor.

mod browser;
mod causes;
mod devtools;
mod local_copy;
mod page;
mod subject;
mod visit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use url::Url;

use self::browser::Browser;
use self::causes::Finding;
use self::page::{PageCheck, PageReport};
use self::subject::Subject;
use self::visit::Visit;
use crate::base::diagnostic::{Result, counted};
use crate::base::urls;
use crate::report::say;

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
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    browser: String,
    /// Whether the site has a manifest to compare with.
    toolpress: bool,
    pages: Vec<PageReport>,
    /// What may limit the check, without failing it.
    notes: Vec<Finding>,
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
        Ok(report) => report,
        Err(error) => {
            if options.json {
                let failure = json!({ "ok": false, "error": error.to_json() });
                say(format_args!("{failure:#}"));
            }
            return Err(error);
        }
    };
    if options.json {
        say(format_args!("{:#}", json!(report)));
    } else {
        say(report.text());
    }
    Ok(report.ok)
}

fn examine(options: &Options) -> Result<Report> {
    let program = browser::find(options.browser.as_deref())?;
    let timeout = Duration::from_secs(options.timeout);
    let mut subject = Subject::open(&options.target)?;

    let mut browser = start_with_probe(&program, true, timeout)?;
    let version = browser.devtools.command("Browser.getVersion", json!({}))?;
    let mut pages = check_pages(&mut browser, &subject, timeout / 2)?;
    if let Some(moved) = redirected_subject(&subject, &pages) {
        subject = moved;
        pages = check_pages(&mut browser, &subject, timeout / 2)?;
    }
    drop(browser);
    let mut notes = Vec::new();
    if let Some(page) = pages.first_mut() {
        let missing = subject.missing_manifest(page.manifest_url.as_deref());
        if page.manifest_url.is_some() {
            page.problems.extend(missing);
        } else {
            notes.extend(missing);
        }
    }

    let page_with_tools = pages.iter().find(|page| !page.tools.is_empty());
    let url = page_with_tools.map_or(subject.home.as_str(), |page| &page.url);
    let stock = check_stock(start_with_probe(&program, false, timeout)?, &subject, url)?;

    let ok = page_with_tools.is_some()
        && pages.iter().all(|page| page.problems.is_empty())
        && !(options.strict && stock.tools.is_empty());
    Ok(Report {
        ok,
        browser: version["product"].as_str().unwrap_or_default().to_owned(),
        toolpress: subject.published.is_some(),
        pages,
        notes,
        stock,
    })
}

fn start_with_probe(program: &Path, with_webmcp: bool, timeout: Duration) -> Result<Browser> {
    let mut browser = Browser::start(program, with_webmcp, timeout)?;
    visit::prepare(&mut browser.devtools)?;
    Ok(browser)
}

/// The top of a host may only redirect to the site's base path, where the manifest is.
fn redirected_subject(subject: &Subject, pages: &[PageReport]) -> Option<Subject> {
    let [page] = pages else {
        return None;
    };
    if subject.published.is_some() || subject.is_local_copy() || page.url == subject.home.as_str() {
        return None;
    }
    let moved = Subject::open(&page.url).ok()?;
    moved.published.is_some().then_some(moved)
}

fn check_stock(mut browser: Browser, subject: &Subject, url: &str) -> Result<Stock> {
    let visit = Visit::open(&mut browser.devtools, url, &[])?;
    let site = match &subject.published {
        Some(published) if subject.is_local_copy() => published.base.url().clone(),
        _ => Url::parse(&visit.url).unwrap_or(subject.home.clone()),
    };
    let problems = if visit.has_api {
        Vec::new()
    } else {
        causes::of_stock(&visit, &site)
    };
    let tools = visit.tools.into_iter().map(|tool| tool.name).collect();
    Ok(Stock { tools, problems })
}

/// The home page, and one page for each page-scoped tool, with the manifest's entries for the tools
/// that each must have.
fn pages_to_check(subject: &Subject) -> IndexMap<Url, Vec<&Value>> {
    let tools: &[Value] = match &subject.published {
        Some(published) => &published.tools,
        None => &[],
    };
    let everywhere: Vec<_> = tools
        .iter()
        .filter(|tool| tool["page_url"].is_null())
        .collect();
    let mut pages = IndexMap::new();
    if !everywhere.is_empty() || tools.is_empty() {
        pages.insert(subject.home.clone(), everywhere.clone());
    }
    for tool in tools {
        if let Some(url) = tool["page_url"].as_str().and_then(|url| subject.page(url)) {
            let expected = pages.entry(url).or_insert_with(|| everywhere.clone());
            expected.push(tool);
        }
    }
    pages
}

fn check_pages(
    browser: &mut Browser,
    subject: &Subject,
    patience: Duration,
) -> Result<Vec<PageReport>> {
    let home = subject.home.as_str();
    let mut reports = Vec::new();
    let mut done = BTreeMap::new();
    for (url, expected) in pages_to_check(subject) {
        let path = urls::decode(url.as_str().strip_prefix(home).unwrap_or_default());
        let check = PageCheck {
            published: subject.published.as_ref(),
            expected,
            page_id: urls::page_id(&path),
            done: &done,
            patience,
        };
        let mut report = check.run(&mut browser.devtools, url.as_str())?;
        if subject.is_local_copy() && !report.url.starts_with(home) {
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
        for tool in &report.tools {
            if tool.calls > 0 {
                done.insert(tool.name.clone(), tool.status == "ok");
            }
        }
        reports.push(report);
    }
    Ok(reports)
}

impl Report {
    fn text(&self) -> String {
        let mut text = format!("With WebMCP on, in {}:\n", self.browser);
        for page in &self.pages {
            text += &page_text(page);
        }
        text += &findings_text("note", &self.notes);
        text += &match self.stock.tools.len() {
            0 => "A stock visitor gets no tools.\n".to_owned(),
            count => format!("A stock visitor gets {}.\n", counted(count, "tool")),
        };
        text += &findings_text("note", &self.stock.problems);
        let verdict = if self.ok {
            "Verified."
        } else {
            "Not verified."
        };
        text + verdict
    }
}

fn page_text(page: &PageReport) -> String {
    let present = page.tools.iter().filter(|tool| tool.status != "missing");
    let mut text = format!("{} has {}\n", page.url, counted(present.count(), "tool"));
    for tool in &page.tools {
        text += &format!("  {:8} {}", tool.status, tool.name);
        if tool.status == "ok" && tool.calls > 0 {
            text += &format!(" ({})", counted(tool.calls, "call"));
        } else if !tool.read_only {
            text += " (not read-only)";
        }
        text.push('\n');
    }
    text + &findings_text("error", &page.problems)
}

fn findings_text(label: &str, findings: &[Finding]) -> String {
    let mut text = String::new();
    for finding in findings {
        text += &format!("  {label}[{}]: {}\n", finding.code, finding.message);
        text += &format!("    help: {}\n", finding.hint);
    }
    text
}
