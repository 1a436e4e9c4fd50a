//! `toolpress mcp` answers every line that isn't a notification.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

fn session(site: &Site, lines: &[Vec<u8>]) -> Run {
    let mut command = site.command(BINARY);
    command
        .args(["mcp", "public"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(&lines.join(&b'\n'))
        .unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(0)
}

fn initialize(revision: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
        "protocolVersion": revision, "capabilities": {}, "clientInfo": { "name": "a", "version": "1" } } })
}

#[test]
fn a_line_that_is_no_request_gets_an_error_and_the_session_goes_on() {
    let site = Site::new().page("a.md", "", "Text").built();
    let lines = [
        b"not JSON".to_vec(),
        br#"{"jsonrpc":"2.0","id":9,"result":{}}"#.to_vec(),
        initialize("2025-06-18").to_string().into_bytes(),
        br#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#.to_vec(),
        br#"{"jsonrpc":"2.0","id":2,"method":"ping","params":{"a":"\ud83d"}}"#.to_vec(),
        b"\xff\xfe".to_vec(),
        b"".to_vec(),
        b"[]".to_vec(),
        br#"{"id":3}"#.to_vec(),
        vec![b'a'; 17 << 20],
        br#"{"jsonrpc":"2.0","id":4,"method":"ping"}"#.to_vec(),
    ];
    let run = session(&site, &lines);

    let reply = |line| {
        let reply: Value = serde_json::from_str(line).unwrap();
        format!("{} {}", reply["id"], reply["error"]["code"])
    };
    let mut replies: Vec<String> = run.stdout.lines().map(reply).collect();
    replies.sort();
    let (invalid, unparsed) = ("null -32600", "null -32700");
    assert_eq!(
        replies,
        [
            "1 null", "3 -32600", "4 null", invalid, invalid, unparsed, unparsed, unparsed
        ]
    );
}

#[test]
fn a_batch_gets_a_batch() {
    let site = Site::new().page("a.md", "", "Text").built();
    let call = json!({ "name": "get_page", "arguments": { "id": "a" } });
    let batch = json!([
        { "jsonrpc": "2.0", "method": "notifications/initialized" },
        { "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call },
        { "jsonrpc": "2.0", "id": 3, "method": "nothing" },
    ]);
    let lines = [initialize("2025-03-26"), batch].map(|line| line.to_string().into_bytes());
    let run = session(&site, &lines);
    let replies = run.stdout.lines().find(|line| line.starts_with('['));
    let expected = json!([
        { "id": 2, "result": { "structuredContent": { "id": "a" } } },
        { "id": 3, "error": { "code": -32601 } },
    ]);
    assert_includes(
        &serde_json::from_str(replies.unwrap()).unwrap(),
        &expected,
        "",
    );
}
