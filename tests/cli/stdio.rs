//! `toolpress mcp` answers every line that isn't a notification.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_line_that_is_no_request_gets_an_error_and_the_session_goes_on() {
    let site = Site::new().page("a.md", "", "Text").built();
    let initialize = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
        "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "a", "version": "1" } } });
    let lines = [
        b"not JSON".to_vec(),
        br#"{"jsonrpc":"2.0","id":9,"result":{}}"#.to_vec(),
        initialize.to_string().into_bytes(),
        br#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#.to_vec(),
        br#"{"jsonrpc":"2.0","id":2,"method":"ping","params":{"a":"\ud83d"}}"#.to_vec(),
        b"\xff\xfe".to_vec(),
        b"".to_vec(),
        b"[]".to_vec(),
        br#"{"id":3}"#.to_vec(),
        vec![b'a'; 17 << 20],
        br#"{"jsonrpc":"2.0","id":4,"method":"ping"}"#.to_vec(),
    ];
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
    let run = Run::from(child.wait_with_output().unwrap()).exits(0);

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
