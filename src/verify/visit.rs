//! Opens a page and gathers what the browser saw there.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::devtools::DevTools;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json::plain;

const PROBE: &str = include_str!("../js/verify/probe.js");
const IN_PAGE: &str = "window[Symbol.for('toolpress verify')]";
/// A slow image shouldn't fail a page whose scripts have run.
const PATIENCE_FOR_LOAD: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
pub struct Listed {
    pub name: String,
    pub description: String,
    pub read_only: bool,
    pub input: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Visit {
    /// After redirects.
    pub url: String,
    pub has_api: bool,
    /// Whether it has the entry point of a proposal that would replace the API.
    pub has_tool_manager: bool,
    /// On a page of a toolpress site.
    pub manifest_url: Option<String>,
    pub is_secure: bool,
    pub tools: Vec<Listed>,
    pub rejections: Vec<String>,
    /// What a Content-Security-Policy stopped.
    pub blocked: Vec<String>,
    /// The text of inline scripts, and after `read_scripts` of the others too.
    pub scripts: Vec<String>,
    pub tokens: Vec<String>,
    pub status: u64,
    /// Of the page's response, with names in lower case.
    pub headers: Vec<(String, String)>,
    pub exceptions: Vec<String>,
}

/// Makes every page that the browser opens from now on run the probe first.
pub fn prepare(devtools: &mut DevTools) -> Result<()> {
    let script = json!({ "source": PROBE });
    devtools.command("Page.addScriptToEvaluateOnNewDocument", script)?;
    Ok(())
}

fn events<'a>(
    devtools: &'a DevTools,
    method: &'a str,
) -> impl DoubleEndedIterator<Item = &'a Value> {
    devtools
        .events
        .iter()
        .filter(move |event| event["method"] == method)
        .map(|event| &event["params"])
}

/// The first line of what a `Runtime.exceptionThrown` event describes.
fn exception_summary(event: &Value) -> Option<String> {
    let description = event["exceptionDetails"]["exception"]["description"].as_str()?;
    description.lines().next().map(String::from)
}

impl Visit {
    pub fn open(devtools: &mut DevTools, url: &str, expected: &[&str]) -> Result<Self> {
        devtools.events.clear();
        let navigation = devtools.command("Page.navigate", json!({ "url": url }))?;
        if let Some(why) = navigation["errorText"].as_str() {
            return Err(
                Diagnostic::error(format!("the browser can't open {url}: {why}"))
                    .hint("check the address, and that the site is up"),
            );
        }
        // A page that redirects itself ends the script that is looking at it, so look again.
        for _ in 0..3 {
            if !devtools.wait_for_event("Page.domContentEventFired", None)? {
                return Err(devtools.timed_out());
            }
            devtools.wait_for_event("Page.loadEventFired", Some(PATIENCE_FOR_LOAD))?;
            let seen = devtools.evaluate(&format!("{IN_PAGE}.inspect({})", json!(expected)))?;
            if let Ok(mut visit) = serde_json::from_value::<Self>(seen) {
                visit.note_events(devtools, &navigation["frameId"]);
                return Ok(visit);
            }
            std::thread::sleep(Duration::from_millis(500));
        }
        Err(
            Diagnostic::error(format!("the browser can't inspect {url}"))
                .hint("give the address of an HTML page"),
        )
    }

    /// Another look at the open page.
    pub fn again(devtools: &mut DevTools) -> Result<Self> {
        let seen = devtools.evaluate(&format!("{IN_PAGE}.inspect([])"))?;
        Ok(serde_json::from_value(seen).unwrap_or_default())
    }

    fn note_events(&mut self, devtools: &DevTools, frame: &Value) {
        if let Some(page) = events(devtools, "Network.responseReceived")
            .rfind(|event| event["type"] == "Document" && event["frameId"] == *frame)
        {
            self.status = page["response"]["status"].as_u64().unwrap_or_default();
            self.headers = page["response"]["headers"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, value)| (name.to_lowercase(), plain(value)))
                .collect();
        }
        let tokens: Vec<String> = self
            .header("origin-trial")
            .flat_map(|list| list.split([',', '\n']))
            .map(String::from)
            .collect();
        self.tokens.extend(tokens);
        self.exceptions = events(devtools, "Runtime.exceptionThrown")
            .filter_map(exception_summary)
            .collect();
    }

    pub fn header<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.headers
            .iter()
            .filter(move |(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    /// Adds the scripts that the open page loaded, from the browser's own copies.
    pub fn read_scripts(&mut self, devtools: &mut DevTools) -> Result<()> {
        let requests: Vec<Value> = events(devtools, "Network.responseReceived")
            .filter(|event| event["type"] == "Script")
            .map(|event| event["requestId"].clone())
            .collect();
        for request in requests {
            let parameters = json!({ "requestId": request });
            let response = devtools.command("Network.getResponseBody", parameters)?;
            if let Some(script) = response["body"].as_str() {
                self.scripts.push(script.to_owned());
            }
        }
        Ok(())
    }
}

/// Runs a tool of the open page. Gives its answer, or why there is none.
pub fn execute(
    devtools: &mut DevTools,
    name: &str,
    input: &Value,
    patience: Duration,
) -> Result<std::result::Result<Value, String>> {
    let ran = devtools.evaluate(&format!(
        "{IN_PAGE}.execute({}, JSON.parse({}), {})",
        json!(name),
        json!(input.to_string()),
        patience.as_millis()
    ))?;
    if ran.is_null() {
        return Ok(Err("the page went away".into()));
    }
    if let Some(failure) = ran["failure"].as_str() {
        return Ok(Err(failure.to_owned()));
    }
    let answer = match &ran["text"] {
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
        other => other.clone(),
    };
    Ok(Ok(answer))
}
