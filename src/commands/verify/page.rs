//! Checks one page with WebMCP on: lists its tools, runs the read-only ones, and compares with what is published.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::causes::{self, Finding};
use super::devtools::DevTools;
use super::subject::Published;
use super::visit::{self, Listed, Visit};
use crate::base::diagnostic::Result;
use crate::base::json::plain;
use crate::base::text::shortened;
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
        };
        for listed in &visit.tools {
            let mut tool = ToolReport {
                name: listed.name.clone(),
                description: listed.description.clone(),
                read_only: listed.read_only,
                status: "not run",
                calls: 0,
            };
            report
                .problems
                .extend(self.check_tool(devtools, listed, &mut tool)?);
            report.tools.push(tool);
        }
        let missing: Vec<&str> = names
            .into_iter()
            .filter(|name| !visit.tools.iter().any(|tool| tool.name == *name))
            .collect();
        for name in &missing {
            report.tools.push(ToolReport {
                name: (*name).to_owned(),
                description: String::new(),
                read_only: true,
                status: "missing",
                calls: 0,
            });
        }
        if !missing.is_empty() {
            report.problems.push(Finding::new(
                "missing-tool",
                format!("missing from the page, though in the manifest: {}", missing.join(", ")),
                format!("{REDEPLOY}; a page from static/, or an HTML fragment with no head, never gets tools"),
            ));
        }
        let has_failed = report
            .tools
            .iter()
            .any(|tool| tool.status != "ok" && tool.status != "not run");
        if has_failed {
            // A policy that blocks fetching shows only once a tool has run.
            visit.blocked = Visit::again(devtools)?.blocked;
        }
        let is_short = visit.tools.is_empty() || !missing.is_empty();
        if is_short || has_failed || !visit.rejections.is_empty() {
            visit.read_scripts(devtools)?;
            let causes = causes::of(
                &visit,
                self.published
                    .and_then(|published| published.csp_hash.as_deref()),
            );
            report.problems.extend(causes.into_iter().filter(|cause| {
                is_short
                    || cause.code == "rejected-registration"
                    || (has_failed && cause.code == "csp")
            }));
        }
        Ok(report)
    }

    fn check_tool(
        &self,
        devtools: &mut DevTools,
        listed: &Listed,
        report: &mut ToolReport,
    ) -> Result<Option<Finding>> {
        let name = &listed.name;
        let own = self.published.and_then(|published| {
            Some((
                published,
                published.tools.iter().find(|tool| tool["name"] == *name)?,
            ))
        });
        let mut fail = |status, code, message: String, hint: &str| {
            report.status = status;
            Ok(Some(Finding::new(code, message, hint)))
        };
        if own.is_some_and(|(_, entry)| {
            !listed.read_only
                || entry["description"] != listed.description
                || !(is_per_page(entry) || same(&entry["inputSchema"], &listed.input))
        }) {
            return fail(
                "differs",
                "contract-differs",
                format!(
                    "`{name}` differs from the manifest in its description, arguments or read-only hint"
                ),
                REDEPLOY,
            );
        }
        let inputs = match own {
            _ if !listed.read_only || self.done.contains_key(name) => Vec::new(),
            Some((published, entry)) => self.inputs(published, entry),
            None => required(&listed.input)
                .next()
                .map_or(vec![json!({})], |_| Vec::new()),
        };
        for input in &inputs {
            report.calls += 1;
            let in_browser = match visit::execute(devtools, name, input, self.patience)? {
                Ok(answer) => answer,
                Err(why) => {
                    return fail(
                        "failed",
                        "tool-failed",
                        format!("`{name}` failed for {input}: {why}"),
                        "see the page's console: a browser hides what a tool throws",
                    );
                }
            };
            let Some((published, entry)) = own else {
                continue;
            };
            let mut input = input.clone();
            if let Some(arguments) = input.as_object_mut().filter(|_| is_per_page(entry)) {
                arguments.insert("page_id".into(), self.page_id.into());
            }
            let in_files = runtime::answer(&published.files, name, &input);
            if error_code(&in_browser).is_some()
                || in_browser["items"] == json!([])
                    && entry["examples"]
                        .as_array()
                        .is_some_and(|examples| examples.contains(&input))
            {
                return fail(
                    "failed",
                    "tool-failed",
                    format!("`{name}` gives {} for {input}", brief(&in_browser)),
                    REDEPLOY,
                );
            }
            if !same(&in_browser, &in_files) {
                return fail(
                    "differs",
                    "answer-differs",
                    format!(
                        "`{name}` differs for {input}: the browser gives {}, and the published files give {}",
                        brief(&in_browser),
                        brief(&in_files)
                    ),
                    REDEPLOY,
                );
            }
        }
        if !inputs.is_empty() && own.is_some_and(|(published, entry)| published.is_altered(entry)) {
            return fail(
                "differs",
                "answer-differs",
                format!(
                    "`{name}` differs from what was built: its answer file doesn't fit the manifest's digest"
                ),
                REDEPLOY,
            );
        }
        report.status = if inputs.is_empty() && self.done.get(name) != Some(&true) {
            "not run"
        } else {
            "ok"
        };
        Ok(None)
    }

    /// The tool's examples, and a call that needs none: with no arguments, or with a lookup's first key.
    fn inputs(&self, published: &Published, entry: &Value) -> Vec<Value> {
        let mut inputs: Vec<Value> = entry["examples"].as_array().cloned().unwrap_or_default();
        inputs.retain_mut(|input| {
            input.as_object_mut().is_some_and(|arguments| {
                arguments
                    .shift_remove("page_id")
                    .is_none_or(|id| id == self.page_id)
            })
        });
        let root = spec::tool_root(&plain(&entry["name"]));
        let root = if is_per_page(entry) {
            spec::key_root(&root, self.page_id)
        } else {
            root
        };
        match required(&entry["inputSchema"]).find(|name| *name != "page_id") {
            None => inputs.push(json!({})),
            Some(key) => {
                let keys: Value =
                    load(&published.files, &spec::page_file(&root, 1)).unwrap_or_default();
                // Without its list of keys, a call without the key shows the failure.
                inputs.extend((keys["total"] != 0).then(|| json!({ key: keys["items"][0][key] })));
            }
        }
        if entry["inputSchema"]["properties"].get("query").is_some()
            && !inputs.iter().any(|input| input.get("query").is_some())
        {
            inputs.push(json!({ "query": ANY_QUERY }));
        }
        inputs
    }
}

fn is_per_page(entry: &Value) -> bool {
    required(&entry["inputSchema"]).any(|name| name == "page_id")
}
