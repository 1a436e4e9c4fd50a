//! Names why a page has no tools, or fewer than it should.

use jiff::Timestamp;
use serde::Serialize;

use super::visit::Visit;
use crate::publish::origin_trial;

/// The ways in which a script may look for the API where it used to be.
const OLD_ENTRY_POINTS: [&str; 7] = [
    "navigator.modelContext",
    "navigator?.modelContext",
    "modelContext\" in navigator",
    "modelContext' in navigator",
    "modelContext\"in navigator",
    "navigator[\"modelContext",
    "navigator['modelContext",
];

#[derive(Clone, PartialEq, Serialize)]
pub struct Finding {
    /// A stable name.
    pub code: &'static str,
    pub message: String,
    pub hint: String,
}

impl Finding {
    pub fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: hint.into(),
        }
    }
}

/// With WebMCP switched on. `csp_hash` is the loader's, on a toolpress site.
pub fn of(visit: &Visit, csp_hash: Option<&str>) -> Vec<Finding> {
    let mut causes = Vec::new();
    if visit.status >= 400 {
        causes.push(Finding::new(
            "http-status",
            format!("the page has the HTTP status {}", visit.status),
            "check the address",
        ));
    }
    if !visit.is_secure {
        causes.push(Finding::new(
            "insecure-context",
            "the page is an insecure context, where WebMCP doesn't exist",
            "serve it over HTTPS, or from localhost",
        ));
    } else if !visit.has_api && visit.has_tool_manager {
        causes.push(Finding::new(
            "tool-manager",
            "this browser has window.toolManager and no document.modelContext, where tools register",
            "it follows a proposal that isn't in the WebMCP draft: \
             name another browser with --browser, or look for a newer toolpress",
        ));
    } else if !visit.has_api {
        causes.push(Finding::new(
            "no-webmcp",
            "this browser has no document.modelContext, even with WebMCP switched on",
            "update it, or name a newer one with --browser",
        ));
    }
    let headers = forbidding_headers(visit);
    let is_forbidden = !headers.is_empty();
    causes.extend(headers);
    if let Some(blocked) = visit.blocked.first() {
        causes.push(blocked_by_csp(blocked, csp_hash));
    }
    // Those headers make the browser reject every tool, however good.
    if !is_forbidden {
        for rejection in &visit.rejections {
            causes.push(Finding::new(
                "rejected-registration",
                format!("the browser rejected a registration: {rejection}"),
                "a tool needs a description, \
                 and a name of its own from A-Z, a-z, 0-9, `_`, `-` and `.`",
            ));
        }
    }
    causes.extend(outdated_calls(visit));
    if causes.is_empty() && (visit.tools.is_empty() || !visit.exceptions.is_empty()) {
        causes.push(best_guess(visit));
    }
    causes
}

fn forbidding_headers(visit: &Visit) -> Vec<Finding> {
    let mut causes = Vec::new();
    if visit.header("permissions-policy").any(forbids_tools) {
        causes.push(Finding::new(
            "permissions-policy",
            "its Permissions-Policy header switches `tools` off",
            "remove `tools=()`, or write `tools=(self)`",
        ));
    }
    let is_off = |value: &str| value.trim() == "?0";
    if visit.header("origin-agent-cluster").any(is_off) {
        causes.push(Finding::new(
            "origin-agent-cluster",
            "its header `Origin-Agent-Cluster: ?0` switches WebMCP off",
            "remove that header",
        ));
    }
    causes
}

fn forbids_tools(policy: &str) -> bool {
    policy
        .split([',', '\n'])
        .filter_map(|feature| feature.trim().strip_prefix("tools="))
        .any(|allowlist| !allowlist.contains("self") && !allowlist.contains('*'))
}

fn blocked_by_csp(blocked: &str, csp_hash: Option<&str>) -> Finding {
    let message = format!("a Content-Security-Policy (CSP) is in the way: {blocked}");
    let hint = match csp_hash {
        Some(hash) => &format!("add '{hash}' and 'self' to script-src, and 'self' to connect-src"),
        None => "allow the script that registers the tools, by its hash, a nonce or its origin",
    };
    Finding::new("csp", message, hint)
}

fn outdated_calls(visit: &Visit) -> Vec<Finding> {
    let mut causes = Vec::new();
    if OLD_ENTRY_POINTS.iter().any(|text| mentions(visit, text)) {
        causes.push(Finding::new(
            "old-entry-point",
            "a script looks for navigator.modelContext, which browsers no longer have",
            "use document.modelContext",
        ));
    }
    if mentions(visit, "provideContext") {
        causes.push(Finding::new(
            "provide-context",
            "a script uses provideContext, which browsers no longer have",
            "call document.modelContext.registerTool for each tool",
        ));
    }
    causes
}

/// For a page with no more definite cause.
fn best_guess(visit: &Visit) -> Finding {
    if let Some(error) = visit.exceptions.first() {
        Finding::new(
            "script-error",
            format!("a script failed: {error}"),
            "mend it, in case it is the one that registers the tools",
        )
    } else if mentions(visit, "modelContext") {
        Finding::new(
            "not-registered",
            "a script mentions modelContext, but the tools weren't registered on loading",
            "register them at once, and log what registerTool rejects",
        )
    } else {
        Finding::new(
            "no-script",
            "no script on the page uses WebMCP",
            "add tools with `toolpress build` or `toolpress inject`",
        )
    }
}

fn mentions(visit: &Visit, text: &str) -> bool {
    visit.scripts.iter().any(|script| script.contains(text))
}

/// Why a browser without the switch has no API here. `site` is where the page is published.
pub fn of_stock(visit: &Visit, site: &url::Url) -> Vec<Finding> {
    if visit.tokens.is_empty() {
        return vec![Finding::new(
            "no-token",
            "the page has no origin-trial token",
            "add one to `origin_trial_tokens`, or to the page's head",
        )];
    }
    let mut causes = Vec::new();
    for token in &visit.tokens {
        let Err(fault) = origin_trial::expiry(token, site, Timestamp::now()) else {
            return vec![despite_good_token(visit, site)];
        };
        let hint = fault.hint.as_deref().unwrap_or_default();
        causes.push(Finding::new("bad-token", &fault.message, hint));
    }
    causes
}

fn despite_good_token(visit: &Visit, site: &url::Url) -> Finding {
    let is_elsewhere = url::Url::parse(&visit.url).is_ok_and(|url| url.origin() != site.origin());
    if is_elsewhere {
        Finding::new(
            "token-untested",
            "the origin-trial token fits the site's own origin, which a local copy can't test",
            "verify the published URL",
        )
    } else {
        Finding::new(
            "token-refused",
            "the browser didn't accept the origin-trial token",
            "Chrome and Edge each sign their own: copy the right one again, whole",
        )
    }
}
