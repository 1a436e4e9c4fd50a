//! Batches, which only revision 2025-03-26 has and rmcp lacks. Each message goes through the HTTP
//! service by itself.

use axum::body::{Body, to_bytes};
use axum::http::{Request, header};
use serde_json::{Value, json};

use super::HttpService;

pub const REVISION: &str = "2025-03-26";
/// The same as `MCP_MAX_BATCH` in `src/js/edge/mcp.js`.
const MOST_MESSAGES: usize = 8;
pub const INVALID_REQUEST: i32 = -32600;

pub fn refusal(id: &Value, code: i32, message: &str) -> Value {
    let id = if id.is_string() || id.is_number() {
        id
    } else {
        &Value::Null
    };
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}

async fn reply(service: &HttpService, message: &Value) -> Option<Value> {
    let request = Request::post("/")
        .header(header::HOST, "localhost")
        .header(header::CONTENT_TYPE, "application/json")
        .header(header::ACCEPT, "application/json, text/event-stream")
        .body(Body::from(message.to_string()));
    let body = Body::new(service.handle(request.ok()?).await.into_body());
    serde_json::from_slice(&to_bytes(body, usize::MAX).await.ok()?).ok()
}

/// The reply to each request, or else the one that refuses the batch. `revision` is the agreed one.
pub async fn answer(
    service: &HttpService,
    revision: &str,
    messages: &[Value],
) -> Result<Vec<Value>, Value> {
    if revision != REVISION || !(1..=MOST_MESSAGES).contains(&messages.len()) {
        let text = format!(
            "A batch holds 1 to {MOST_MESSAGES} messages, and exists only in revision {REVISION}."
        );
        return Err(refusal(&Value::Null, INVALID_REQUEST, &text));
    }
    let mut replies = Vec::new();
    for message in messages {
        if !is_notification(message) {
            let refused = || {
                refusal(
                    &message["id"],
                    INVALID_REQUEST,
                    "This is no JSON-RPC 2.0 request.",
                )
            };
            replies.push(reply(service, message).await.unwrap_or_else(refused));
        }
    }
    Ok(replies)
}

pub fn is_notification(message: &Value) -> bool {
    message["method"].is_string() && message.get("id").is_none()
}
