//! `call` on a published site.

use std::io::{Read, Write};

use serde_json::{Value, json};

use crate::server::{self, Host};
use crate::support::*;

fn call(url: &str, tool: &str, arguments: &Value) -> Value {
    Site::new()
        .run(&["call", url, tool, &arguments.to_string()])
        .answer()
}

#[test]
fn a_url_answers_as_its_folder_does_however_the_host_reports_a_missing_file() {
    let site = Site::new().page("東京.md", "", "Trains").built();
    for missing in [404, 403, 200] {
        // Served from the site's folder, the output lies under a base path.
        let url = Host::new(site.path(""), missing).url + "public";
        for (tool, arguments) in [
            ("search_pages", json!({ "query": "train" })),
            ("get_page", json!({ "id": "東京" })),
            ("get_page", json!({ "id": "gone" })),
            ("gone", json!({})),
        ] {
            assert_eq!(
                call(&url, tool, &arguments),
                site.call(tool, arguments),
                "{missing}"
            );
        }
        let listed = site
            .run(&["call", &format!("{url}/agent/tools.json")])
            .exits(0)
            .json();
        assert_eq!(
            column(&listed["tools"], "name"),
            ["search_pages", "get_page"]
        );
    }
}

#[test]
fn a_failing_host_is_unavailable() {
    let url = server::start(|_, stream| server::send(stream, 503, b"{}"));
    assert_error(&call(&url, "t", &json!({})), "unavailable", &["503"]);
}

#[test]
fn a_stalled_reply_times_out() {
    let url = server::start(|_, stream| {
        stream
            .write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{")
            .unwrap();
        // Waits for the client to hang up. Without its timeout, the reply ends short and the message differs.
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(120)))
            .unwrap();
        let _ = stream.read(&mut [0]);
    });
    assert_error(&call(&url, "t", &json!({})), "unavailable", &["timeout"]);
}

#[test]
fn an_oversized_reply_is_cut_off() {
    let url = server::start(|_, stream| server::send(stream, 200, &vec![b' '; 33 << 20]));
    assert_error(
        &call(&url, "t", &json!({})),
        "unavailable",
        &["limit of 32 MiB"],
    );
}

#[test]
fn a_newer_format_asks_for_an_upgrade() {
    let url = server::start(|_, stream| server::send(stream, 200, br#"{"format": 2}"#));
    assert_error(
        &call(&url, "t", &json!({})),
        "unavailable",
        &["upgrade toolpress"],
    );
}

#[test]
fn a_query_never_mixes_the_files_of_two_builds() {
    let site = Site::new().page("a.md", "", "Old trains").built();
    let earlier = site.read("agent/tools/search_pages/spec.json");
    let site = site
        .page("a.md", "", "New trains")
        .built()
        .file("public/agent/tools/search_pages/spec.json", earlier);
    assert_error(
        &site.call("search_pages", json!({ "query": "trains" })),
        "unavailable",
        &["just updated"],
    );
}

#[test]
fn an_address_below_the_home_page_gets_a_hint() {
    let site = Site::new().page("a.md", "", "").built();
    let url = Host::new(site.path("public"), 404).url + "a/";
    site.run(&["call", &url, "search_pages"])
        .exits(1)
        .says(&[&url, "give the home page's address"]);
}
