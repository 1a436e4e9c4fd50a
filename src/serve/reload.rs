//! The server's side of live reload: the script in each page, and the news of each build.

use std::cell::RefCell;

use axum::extract::ws::{Message, WebSocket};
use lol_html::{Settings, element};
use serde_json::{Value, json};
use tokio::sync::watch::Receiver;

use super::state::State;
use super::{OWN_PATH, pages};
use crate::base::edits::Edits;
use crate::html;
use crate::output::Output;
use crate::publish::head_scan;

pub const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/reload.js"));

/// The script comes first in the head, where no unclosed comment or element can swallow it, and no
/// policy in a meta tag applies yet.
pub fn with_script(page: &[u8], state: &State, site_path: Option<&str>) -> String {
    // As a browser reads it, given the charset that the server sends.
    let (page, ..) = encoding_rs::UTF_8.decode(page);
    let base_path = state.base().map_or("", |base| base.path());
    let prefix = html::escape(state.site.as_deref().map_or("", pages::language_prefix));
    let output = state
        .site
        .as_ref()
        .zip(site_path)
        .and_then(|(site, path)| pages::at(site, path));
    let source = html::escape(output.and_then(Output::source).unwrap_or_default());
    let tag = format!(
        r#"<script src="{OWN_PATH}/reload.js" data-page="{}" data-styles="{}" data-base="{base_path}" data-prefix="{prefix}" data-source="{source}" defer></script>"#,
        state.page_version, state.styles_version
    );
    let start = head_scan::content_start(page.as_bytes());
    [&page[..start], &tag, &with_socket_allowed(&page[start..])].concat()
}

/// Adds the script's socket to each Content-Security-Policy that a meta tag sets.
fn with_socket_allowed(page: &str) -> String {
    let edits = RefCell::new(Edits::default());
    let on_policy = element!("meta[http-equiv='content-security-policy' i]", |meta| {
        let policy = html::attribute(meta, "content").unwrap_or_default();
        if let Some(policy) = allowing_socket(&policy) {
            let content = html::escape(&policy);
            let tag = format!(r#"<meta http-equiv="Content-Security-Policy" content="{content}">"#);
            let range = meta.source_location().bytes();
            edits.borrow_mut().replace(range, tag);
        }
        Ok(())
    });
    let settings = Settings::new().append_element_content_handler(on_policy);
    html::scan(page.as_bytes(), settings, || false);
    edits.into_inner().apply(page, &mut [])
}

/// `None` if the policy doesn't limit connections. All else that it forbids stays forbidden, so
/// that a preview fails where the published site would.
fn allowing_socket(policy: &str) -> Option<String> {
    let sources_of = |name: &str| {
        policy.split(';').find_map(|directive| {
            let mut words = directive.split_whitespace();
            words.next()?.eq_ignore_ascii_case(name).then_some(words)
        })
    };
    let sources = sources_of("connect-src").or_else(|| sources_of("default-src"))?;
    let mut directive = vec!["connect-src"];
    directive.extend(sources.filter(|source| !source.eq_ignore_ascii_case("'none'")));
    let socket = format!("ws://*:*{OWN_PATH}/events");
    directive.push(&socket);

    let is_other = |other: &&str| {
        let name = other.split_whitespace().next();
        name.is_some_and(|name| !name.eq_ignore_ascii_case("connect-src"))
    };
    let others: Vec<&str> = policy.split(';').filter(is_other).collect();
    Some(format!("{}; {}", directive.join(" "), others.join(";")))
}

/// The `Build` of `src/js/dev/events.js`.
fn build_message(state: &State, tab: &Value) -> Message {
    let build = json!({
        "page": state.page_version.to_string(),
        "styles": state.styles_version.to_string(),
        "base": state.base().map(|base| base.as_str()),
        "address": state.site.as_ref().and_then(|site| pages::address_for(site, tab)),
    "error": state.error,
    "has_failed_command": state.has_failed_command,
    });
    Message::text(build.to_string())
}

/// `tab` is what the page has said of itself.
pub async fn send_changes(mut socket: WebSocket, mut changes: Receiver<State>, tab: Value) {
    changes.mark_changed();
    loop {
        tokio::select! {
            Ok(()) = changes.changed() => {
                let message = build_message(&changes.borrow_and_update(), &tab);
                if socket.send(message).await.is_err() {
                    return;
                }
            }
            received = socket.recv() => {
                if !matches!(received, Some(Ok(_))) {
                    return;
                }
            }
        }
    }
}
