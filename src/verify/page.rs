//! Checks one page with WebMCP on: lists its tools, runs the read-only ones, and compares with what
//! is published.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::causes::{self, Finding};
use super::devtools::DevTools;
use super::subject::Published;
use super::visit::{self, Listed, Visit};
use crate::base::diagnostic::Result;
use crate::base::json::{elements, plain};
use crate::base::text::shortened;
use crate::records::time::is_relative;
use crate::runtime::files::load;
use crate::runtime::{self, error_code, spec};

const REDEPLOY: &str = "build or inject again, and publish the whole folder";
/// A query that finds something on most sites is beside the point: any query reads the index.
const ANY_QUERY: &str = "the";

#[derive(Serialize)]
pub struct ToolReport {
    pub name: String,
    pub description: String,
    pub read_only: bool,
    /// `ok`, `failed`, `differs`, `missing`, or `not run`.
    pub status: &'static str,
    pub calls: usize,
}

#[derive(Serialize)]
pub struct PageReport {
    pub url: String,
    pub tools: Vec<ToolReport>,
    pub problems: Vec<Finding>,
    #[serde(skip)]
    pub manifest_url: Option<String>,
}

pub struct PageCheck<'a> {
    pub published: Option<&'a Published>,
    /// The manifest's entries for the tools that this page must have.
    pub expected: Vec<&'a Value>,
    /// The id that a tool which answers differently on each page implies here.
    pub page_id: &'a str,
    /// Tools that an earlier page has run already, and whether they passed.
    pub done: &'a BTreeMap<String, bool>,
    pub patience: Duration,
}

/// Why a tool didn't pass.
struct ToolFault {
    /// For its `ToolReport`.
    status: &'static str,
    finding: Finding,
}

impl ToolFault {
    fn failed(message: String, hint: &str) -> Self {
        Self {
            status: "failed",
            finding: Finding::new("tool-failed", message, hint),
        }
    }

    fn differs(code: &'static str, message: String) -> Self {
        Self {
            status: "differs",
            finding: Finding::new(code, message, REDEPLOY),
        }
    }
}

/// A tool that the site's manifest has.
struct PublishedTool<'a> {
    site: &'a Published,
    entry: &'a Value,
}

/// JSON equality, but `1` equals `1.0`.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

/// The arguments with `now` and `today` as the browser read them, since the clock has moved on.
fn at_browser_time(input: &Value, in_browser: &Value) -> Value {
    let mut replayed = input.clone();
    for (name, value) in replayed.as_object_mut().into_iter().flatten() {
        if elements(value)
            .iter()
            .any(|element| is_relative(&plain(element)))
            && let Some(read) = in_browser["arguments"].get(name)
        {
            *value = read.clone();
        }
    }
    replayed
}

fn brief(value: &Value) -> String {
    shortened(&value.to_string(), 300)
}

impl PageCheck<'_> {
    pub fn run(&self, devtools: &mut DevTools, url: &str) -> Result<PageReport> {
        let names: Vec<&str> = self
            .expected
            .iter()
            .filter_map(|tool| tool["name"].as_str())
            .collect();
        let mut visit = Visit::open(devtools, url, &names)?;
        let mut report = PageReport {
            url: visit.url.clone(),
            tools: Vec::new(),
            problems: Vec::new(),
            manifest_url: visit.manifest_url.clone(),
        };
        for listed in &visit.tools {
            let mut tool = ToolReport {
                name: listed.name.clone(),
                description: listed.description.clone(),
                read_only: listed.read_only,
                status: "not run",
                calls: 0,
            };
            if let Some(fault) = self.check_tool(devtools, listed, &mut tool.calls)? {
                tool.status = fault.status;
                report.problems.push(fault.finding);
            } else if tool.calls > 0 || self.done.get(&tool.name) == Some(&true) {
                tool.status = "ok";
            }
            report.tools.push(tool);
        }
        let missing: Vec<&str> = names
            .into_iter()
            .filter(|name| !visit.tools.iter().any(|tool| tool.name == *name))
            .collect();
        report.add_missing(&missing);

        let has_failed = report
            .tools
            .iter()
            .any(|tool| tool.status != "ok" && tool.status != "not run");
        if has_failed {
            // A policy that blocks fetching shows only once a tool has run.
            visit.blocked = Visit::again(devtools)?.blocked;
        }
        let lacks_tools = visit.tools.is_empty() || !missing.is_empty();
        if lacks_tools || has_failed || !visit.rejections.is_empty() {
            visit.read_scripts(devtools)?;
            let csp_hash = self.published.and_then(|site| site.csp_hash.as_deref());
            for cause in causes::of(&visit, csp_hash) {
                let explains_failure = has_failed && cause.code == "csp";
                if lacks_tools || explains_failure || cause.code == "rejected-registration" {
                    report.problems.push(cause);
                }
            }
        }
        Ok(report)
    }

    fn published_tool(&self, name: &str) -> Option<PublishedTool<'_>> {
        let site = self.published?;
        let entry = site.tools.iter().find(|tool| tool["name"] == name)?;
        Some(PublishedTool { site, entry })
    }

    /// Stops at the first fault. Counts the calls that it makes in `calls`.
    fn check_tool(
        &self,
        devtools: &mut DevTools,
        listed: &Listed,
        calls: &mut usize,
    ) -> Result<Option<ToolFault>> {
        let name = &listed.name;
        let published = self.published_tool(name);
        if let Some(published) = &published
            && !published.has_contract_of(listed)
        {
            let message = format!(
                "`{name}` differs from the manifest in its description, arguments or read-only hint"
            );
            return Ok(Some(ToolFault::differs("contract-differs", message)));
        }
        if !listed.read_only || self.done.contains_key(name) {
            return Ok(None);
        }
        let inputs = match &published {
            Some(published) => published.inputs(self.page_id),
            None if required(&listed.input).next().is_none() => vec![json!({})],
            None => Vec::new(),
        };
        if inputs.is_empty() {
            return Ok(None);
        }
        for input in inputs {
            *calls += 1;
            let in_browser = match visit::execute(devtools, name, &input, self.patience)? {
                Ok(answer) => answer,
                Err(why) => {
                    let message = format!("`{name}` failed for {input}: {why}");
                    let hint = "see the page's console: a browser hides what a tool throws";
                    return Ok(Some(ToolFault::failed(message, hint)));
                }
            };
            if let Some(published) = &published
                && let Some(fault) = published.check_answer(name, input, self.page_id, &in_browser)
            {
                return Ok(Some(fault));
            }
        }
        if published.is_some_and(|tool| tool.site.is_altered(tool.entry)) {
            let message = format!(
                "`{name}` differs from what was built: \
                 its answer file doesn't fit the manifest's digest"
            );
            return Ok(Some(ToolFault::differs("answer-differs", message)));
        }
        Ok(None)
    }
}

impl PageReport {
    fn add_missing(&mut self, names: &[&str]) {
        if names.is_empty() {
            return;
        }
        for name in names {
            self.tools.push(ToolReport {
                name: (*name).to_owned(),
                description: String::new(),
                read_only: true,
                status: "missing",
                calls: 0,
            });
        }
        let names = names.join(", ");
        self.problems.push(Finding::new(
            "missing-tool",
            format!("missing from the page, though in the manifest: {names}"),
            format!(
                "{REDEPLOY}; a page from static/, or an HTML fragment with no head, \
                 never gets tools"
            ),
        ));
    }
}

impl PublishedTool<'_> {
    fn is_per_page(&self) -> bool {
        required(&self.entry["inputSchema"]).any(|name| name == "page_id")
    }

    fn examples(&self) -> &[Value] {
        self.entry["examples"].as_array().map_or(&[], Vec::as_slice)
    }

    fn has_contract_of(&self, listed: &Listed) -> bool {
        listed.read_only
            && self.entry["description"] == listed.description
            && (self.is_per_page() || same(&self.entry["inputSchema"], &listed.input))
    }

    /// The tool's examples, and calls that need none: with no arguments or a lookup's first key,
    /// and with a query and each argument that shapes an answer.
    fn inputs(&self, page_id: &str) -> Vec<Value> {
        let mut inputs = Vec::new();
        for example in self.examples().iter().filter_map(Value::as_object) {
            let mut arguments = example.clone();
            let example_page = arguments.shift_remove("page_id");
            if example_page.is_none_or(|id| id == page_id) {
                inputs.push(Value::Object(arguments));
            }
        }
        let schema = &self.entry["inputSchema"];
        if let Some(key) = required(schema).find(|name| *name != "page_id") {
            // Without its list of keys, a call without the key shows the failure.
            let keys = self.first_answer(page_id).unwrap_or_default();
            if keys["total"] != 0 {
                inputs.push(json!({ key: keys["items"][0][key] }));
            }
        } else {
            inputs.push(json!({}));
        }
        let takes_query = schema["properties"].get("query").is_some();
        if takes_query && !inputs.iter().any(|input| input.get("query").is_some()) {
            inputs.push(json!({ "query": ANY_QUERY }));
        }
        // Each of these reads files of its own.
        for name in ["sort", "count_by", "stats", "fields"] {
            let argument = &schema["properties"][name];
            if let Some(field) = argument.get("items").unwrap_or(argument)["enum"].get(0)
                && required(schema).next().is_none()
                && !inputs.iter().any(|input| input.get(name).is_some())
            {
                inputs.push(json!({ name: field }));
            }
        }
        inputs
    }

    fn first_answer(&self, page_id: &str) -> Option<Value> {
        let mut root = spec::tool_root(&plain(&self.entry["name"]));
        if self.is_per_page() {
            root = spec::key_root(&root, page_id);
        }
        load(&self.site.files, &spec::page_file(&root, 1)).ok()
    }

    /// Compares the browser's answer with what the published files give.
    fn check_answer(
        &self,
        name: &str,
        mut input: Value,
        page_id: &str,
        in_browser: &Value,
    ) -> Option<ToolFault> {
        if self.is_per_page()
            && let Some(arguments) = input.as_object_mut()
        {
            arguments.insert("page_id".into(), page_id.into());
        }
        let replayed = at_browser_time(&input, in_browser);
        let in_files = runtime::answer(&self.site.files, name, &replayed);
        let is_empty_example =
            runtime::finds_nothing(&input, in_browser) && self.examples().contains(&input);
        if error_code(in_browser).is_some() || is_empty_example {
            let message = format!("`{name}` gives {} for {input}", brief(in_browser));
            return Some(ToolFault::failed(message, REDEPLOY));
        }
        if !same(in_browser, &in_files) {
            let message = format!(
                "`{name}` differs for {input}: the browser gives {}, \
                 and the published files give {}",
                brief(in_browser),
                brief(&in_files)
            );
            return Some(ToolFault::differs("answer-differs", message));
        }
        None
    }
}
