//! Names why a page has no tools, or fewer than it should.

use jiff::Timestamp;
use serde::Serialize;

use super::visit::Visit;
use crate::publish::origin_trial;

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
    let mut found =
        |code, message: &str, hint: &str| causes.push(Finding::new(code, message, hint));
    let mentions = |text: &str| visit.scripts.iter().any(|script| script.contains(text));
    if visit.status >= 400 {
        found(
            "http-status",
            &format!("the page has the HTTP status {}", visit.status),
            "check the address",
        );
    }
    if !visit.is_secure {
        found(
            "insecure-context",
            "the page is an insecure context, where WebMCP doesn't exist",
            "serve it over HTTPS, or from localhost",
        );
    } else if !visit.has_api {
        found(
            "no-webmcp",
            "this browser has no document.modelContext, even with WebMCP switched on",
            "update it, or name a newer one with --browser",
        );
    }
    let forbids = |policy: &str| {
        policy.split([',', '\n']).any(|feature| {
            feature
                .trim()
                .strip_prefix("tools=")
                .is_some_and(|list| !list.contains("self") && !list.contains('*'))
        })
    };
    let by_policy = visit.header("permissions-policy").any(forbids);
    let by_cluster = visit
        .header("origin-agent-cluster")
        .any(|value| value.trim() == "?0");
    if by_policy {
        found(
            "permissions-policy",
            "its Permissions-Policy header switches `tools` off",
            "remove `tools=()`, or write `tools=(self)`",
        );
    }
    if by_cluster {
        found(
            "origin-agent-cluster",
            "its header `Origin-Agent-Cluster: ?0` switches WebMCP off",
            "remove that header",
        );
    }
    if let Some(blocked) = visit.blocked.first() {
        let hint = csp_hash.map_or(
            "allow the script that registers the tools, by its hash, a nonce or its origin".into(),
            |hash| format!("add '{hash}' and 'self' to script-src, and 'self' to connect-src"),
        );
        found(
            "csp",
            &format!("a Content-Security-Policy (CSP) is in the way: {blocked}"),
            &hint,
        );
    }
    // Those headers make the browser reject every tool, however good.
    for rejection in visit
        .rejections
        .iter()
        .filter(|_| !by_policy && !by_cluster)
    {
        found(
            "rejected-registration",
            &format!("the browser rejected a registration: {rejection}"),
            "a tool needs a description, and a name of its own from A-Z, a-z, 0-9, `_`, `-` and `.`",
        );
    }
    let old_entry_points = [
        "navigator.modelContext",
        "navigator?.modelContext",
        "modelContext\" in navigator",
        "modelContext' in navigator",
        "modelContext\"in navigator",
        "navigator[\"modelContext",
        "navigator['modelContext",
    ];
    if old_entry_points.into_iter().any(mentions) {
        found(
            "old-entry-point",
            "a script looks for navigator.modelContext, which browsers no longer have",
            "use document.modelContext",
        );
    }
    if mentions("provideContext") {
        found(
            "provide-context",
            "a script uses provideContext, which browsers no longer have",
            "call document.modelContext.registerTool for each tool",
        );
    }
    if causes.is_empty() && (visit.tools.is_empty() || !visit.exceptions.is_empty()) {
        causes.push(match visit.exceptions.first() {
            Some(error) => Finding::new(
                "script-error",
                format!("a script failed: {error}"),
                "mend it, in case it is the one that registers the tools",
            ),
            None if mentions("modelContext") => Finding::new(
                "not-registered",
                "a script mentions modelContext, but the tools weren't registered on loading",
                "register them at once, and log what registerTool rejects",
            ),
            None => Finding::new(
                "no-script",
                "no script on the page uses WebMCP",
                "add tools with `toolpress build` or `toolpress inject`",
            ),
        });
    }
    causes
}

/// Why a browser without the switch has no API here. `site` is where the page is published.
pub fn of_stock(visit: &Visit, site: &url::Url) -> Vec<Finding> {
    let judged: Vec<_> = visit
        .tokens
        .iter()
        .map(|token| origin_trial::judge(token, site, Timestamp::now()))
        .collect();
    let is_elsewhere = url::Url::parse(&visit.url).is_ok_and(|url| url.origin() != site.origin());
    match judged.iter().any(Result::is_ok) {
        true if is_elsewhere => vec![Finding::new(
            "token-untested",
            "the origin-trial token fits the site's own origin, which a local copy can't test",
            "verify the published URL",
        )],
        true => vec![Finding::new(
            "token-refused",
            "the browser didn't accept the origin-trial token",
            "Chrome and Edge each sign their own: copy the right one again, whole",
        )],
        false if judged.is_empty() => vec![Finding::new(
            "no-token",
            "the page has no origin-trial token",
            "add one to `origin_trial_tokens`, or to the page's head",
        )],
        false => judged
            .into_iter()
            .filter_map(Result::err)
            .map(|fault| {
                Finding::new(
                    "bad-token",
                    &fault.message,
                    fault.hint.clone().unwrap_or_default(),
                )
            })
            .collect(),
    }
}
