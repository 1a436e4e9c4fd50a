//! The dev server's requests: the site, `agent/call/`, `/mcp`, and the inspector with its live
//! reload.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use tokio::sync::watch::Receiver;

use super::state::State;
use super::static_host::{StaticHost, content_type};
use super::{OWN_PATH, attached, inspector, reload, withheld};
use crate::base::limits;
use crate::base::urls::BaseUrl;
use crate::html;
use crate::mcp::{self, batch};
use crate::pipeline::run::Built;
use crate::publish::card::CARD_PATH;
use crate::publish::paths::{CALL_PATH, MCP_PATH};
use crate::runtime::files::Files;
use crate::runtime::{self, error_code};
use crate::server::is_own_host;

static INSPECTOR: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/js/dev");

struct Routes {
    state: Receiver<State>,
    interface: IpAddr,
    origin: String,
    /// The home page in the dev server that forwards to this one.
    behind: Option<BaseUrl>,
    mcp: mcp::HttpService,
}

impl Files for State {
    fn get(&self, path: &str) -> Result<Option<bytes::Bytes>, String> {
        let site = self.site.as_ref().ok_or("the site has errors")?;
        Files::get(&site.outputs, path)
    }
}

pub fn router(
    state: Receiver<State>,
    interface: IpAddr,
    origin: &str,
    behind: Option<BaseUrl>,
) -> axum::Router {
    let current = state.clone();
    let server = mcp::Server {
        site: Arc::new(move || Arc::new(current.borrow().clone())),
        list_ttl_ms: 0,
    };
    // `Routes::handle` checks Host and Origin, for every path.
    let mcp = server.over_http();
    let routes = Arc::new(Routes {
        state,
        interface,
        origin: origin.to_owned(),
        behind,
        mcp,
    });
    axum::Router::new().fallback(move |request: Request| routes.clone().handle(request))
}

fn json_response(status: StatusCode, value: &Value) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (status, headers, value.to_string()).into_response()
}

fn file_response(name: &str, contents: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, content_type(name))], contents).into_response()
}

fn too_large() -> Response {
    let headers = [(header::CONNECTION, "close")];
    let reason = format!(
        "A request may have {} bytes at most.\n",
        limits::REQUEST_BYTES
    );
    (StatusCode::PAYLOAD_TOO_LARGE, headers, reason).into_response()
}

/// Browsers send `Origin` with a WebSocket or a POST from any site. Other clients send none. A page
/// on this machine is trusted.
fn is_own_origin(headers: &HeaderMap) -> bool {
    let Some(origin) = headers.get(header::ORIGIN) else {
        return true;
    };
    let Ok(Ok(url)) = origin.to_str().map(url::Url::parse) else {
        return false;
    };
    let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    let host = headers.get(header::HOST);
    is_local || host.is_some_and(|host| host == url.authority())
}

impl Routes {
    async fn handle(self: Arc<Self>, request: Request) -> Response {
        // A connection with unread bytes is dropped without notice, and the client's next request
        // on it would fail.
        let (head, body) = request.into_parts();
        let Ok(body) = axum::body::to_bytes(body, limits::READ_BYTES).await else {
            return too_large();
        };
        let request = Request::from_parts(head, axum::body::Body::from(body.clone()));
        if !is_own_host(request.headers(), self.interface) || !is_own_origin(request.headers()) {
            let reason = "This server answers only to its own address.\n";
            return (StatusCode::FORBIDDEN, reason).into_response();
        }
        let state = self.state.borrow().clone();
        let site_path = state
            .base()
            .or(self.behind.as_ref())
            .and_then(|base| base.site_path(request.uri().path()));
        if request.uri().path().strip_prefix('/') == Some(MCP_PATH)
            || site_path.as_deref() == Some(MCP_PATH)
        {
            return self.answer_mcp(request, &body).await;
        }
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            let headers = [(header::ALLOW, "GET, HEAD")];
            return (StatusCode::METHOD_NOT_ALLOWED, headers).into_response();
        }
        let (mut request, _) = request.into_parts();
        if request.uri.path().strip_prefix(OWN_PATH) == Some("/events") {
            let changes = self.state.clone();
            let tab = runtime::query_arguments(request.uri.query().unwrap_or_default());
            return WebSocketUpgrade::from_request_parts(&mut request, &())
                .await
                .map(|upgrade| {
                    upgrade.on_upgrade(|socket| reload::send_changes(socket, changes, tab))
                })
                .into_response();
        }
        // A search may first have to build its index.
        tokio::task::spawn_blocking(move || self.respond(&state, &request, site_path.as_deref()))
            .await
            .unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
    }

    async fn answer_mcp(&self, request: Request, body: &[u8]) -> Response {
        let may_be_batch = request.method() == Method::POST && body.len() <= limits::REQUEST_BYTES;
        let messages = serde_json::from_slice::<Vec<Value>>(body).ok();
        let Some(messages) = messages.filter(|_| may_be_batch) else {
            return self.mcp.handle(request).await.into_response();
        };
        // That revision has no such header.
        let named = request.headers().get("mcp-protocol-version");
        let revision = named.map_or(batch::REVISION, |named| named.to_str().unwrap_or_default());
        match batch::answer(&self.mcp, revision, &messages).await {
            Ok(replies) if replies.is_empty() => StatusCode::ACCEPTED.into_response(),
            Ok(replies) => json_response(StatusCode::OK, &replies.into()),
            Err(refusal) => json_response(StatusCode::BAD_REQUEST, &refusal),
        }
    }

    fn respond(&self, state: &State, request: &Parts, site_path: Option<&str>) -> Response {
        let query = request.uri.query().unwrap_or_default();
        let host = request
            .headers
            .get(header::HOST)
            .and_then(|host| host.to_str().ok());
        let is_forwarded =
            self.behind.is_some() && !host.is_some_and(|host| self.origin.ends_with(host));
        // Another generator's dev server passes on only what is below its base path.
        let below_base = site_path.and_then(|path| path.strip_prefix(&OWN_PATH[1..]));
        if let Some(path) = request.uri.path().strip_prefix(OWN_PATH).or(below_base) {
            if is_forwarded && matches!(path, "" | "/") {
                return Redirect::temporary(&format!("{}{OWN_PATH}/", self.origin)).into_response();
            }
            return self.respond_for_inspector(state, path, query);
        }
        if is_forwarded && !attached::answers(state, site_path.unwrap_or_default()) {
            return StatusCode::MISDIRECTED_REQUEST.into_response();
        }
        let withheld = state
            .site
            .as_ref()
            .zip(site_path)
            .and_then(|(site, path)| withheld::at(site, path));
        let edit_page = |page: &[u8]| match withheld.filter(|source| !source.is_held_back()) {
            Some(hidden) => {
                reload::with_script(&withheld::with_notice(page, hidden), state, site_path)
                    .into_bytes()
            }
            None => reload::with_script(page, state, site_path).into_bytes(),
        };
        let Some(site) = &state.site else {
            let text = html::escape(state.error.as_deref().unwrap_or_default());
            let page = format!(
                r#"<!doctype html><title>Build failed</title><pre style="white-space: pre-wrap">{text}</pre>"#
            );
            let page = Html(edit_page(page.as_bytes()));
            return (StatusCode::SERVICE_UNAVAILABLE, page).into_response();
        };
        if let Some(name) = site_path.and_then(|path| path.strip_prefix(CALL_PATH)) {
            return call(site, name, query);
        }
        if let Some(source) = withheld.filter(|source| source.is_held_back()) {
            let page = Html(edit_page(withheld::page(source).as_bytes()));
            return (
                StatusCode::NOT_FOUND,
                [(header::CACHE_CONTROL, "no-store")],
                page,
            )
                .into_response();
        }
        let file = |path: &str| {
            let is_card = path.strip_prefix(MCP_PATH) == Some("/server-card");
            let path = if is_card { CARD_PATH } else { path };
            site.outputs.get(path).cloned()
        };
        let host = StaticHost {
            base: &site.config.base,
            file: &file,
            edit_page: &edit_page,
        };
        host.respond(&request.uri, &request.headers)
    }

    /// `path` is what follows `OWN_PATH`.
    fn respond_for_inspector(&self, state: &State, path: &str, query: &str) -> Response {
        match path {
            "" => Redirect::temporary(&format!("{OWN_PATH}/")).into_response(),
            "/tools.json" => json_response(StatusCode::OK, &inspector::report(state, &self.origin)),
            "/page.json" => {
                let site = state.site.as_ref();
                let page = site.and_then(|site| inspector::page_with_tool(site, query));
                json_response(StatusCode::OK, &json!(page))
            }
            "/attach.js" => file_response("attach.js", attached::script()),
            "/attachment.json" => {
                let asked = runtime::query_arguments(query);
                let path = asked["path"].as_str().unwrap_or_default();
                json_response(
                    StatusCode::OK,
                    &attached::for_page(state, path, &self.origin),
                )
            }
            "/reload.js" => file_response("reload.js", reload::SCRIPT),
            _ => {
                let name = match path.strip_prefix('/') {
                    None | Some("") => "inspector.html",
                    Some(name) => name,
                };
                match INSPECTOR.get_file(name) {
                    Some(file) => file_response(name, file.contents()),
                    None => StatusCode::NOT_FOUND.into_response(),
                }
            }
        }
    }
}

fn call(site: &Built, name: &str, query: &str) -> Response {
    let answer = runtime::answer(&site.outputs, name, &runtime::query_arguments(query));
    let status = match error_code(&answer) {
        None => StatusCode::OK,
        Some("invalid_arguments") => StatusCode::BAD_REQUEST,
        Some("not_found") => StatusCode::NOT_FOUND,
        Some(_) => StatusCode::SERVICE_UNAVAILABLE,
    };
    json_response(status, &answer)
}
