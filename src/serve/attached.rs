//! Behind another generator's dev server. That serves the pages, and its plugin adds one script to
//! them and forwards the agents' paths.

use serde_json::{Value, json};

use super::pages;
use super::state::State;
use crate::output::record::TOOLS_TAG;
use crate::pipeline::run::Built;
use crate::publish::head::{Heads, LOADER};
use crate::publish::paths::{CALL_PATH, MCP_PATH};
use crate::tools::Position;

pub fn script() -> String {
    format!(
        "{LOADER};\n{}",
        include_str!(concat!(env!("OUT_DIR"), "/attach.js"))
    )
}

/// The plugin holds our input open, so it closes however the dev server ends.
pub fn end_with_plugin() {
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(0);
    });
}

/// Whether a forwarded request is for us. The site may have an llms.txt, Markdown files or a folder
/// `agent` of its own, and the plugin hands those back to its dev server.
pub fn answers(state: &State, site_path: &str) -> bool {
    let output = state
        .site
        .as_ref()
        .and_then(|site| site.outputs.output(site_path));
    match output {
        Some(output) => !output.is_copied(),
        None => {
            ["agent/tools/", CALL_PATH, MCP_PATH]
                .iter()
                .any(|start| site_path.starts_with(start))
                && !site_path.ends_with(".md")
        }
    }
}

/// The `Attachment` of `src/js/dev/types.d.ts`, for the page at an address.
pub fn for_page(state: &State, url_path: &str, origin: &str) -> Value {
    let block = state.site.as_ref().and_then(|site| block(site, url_path));
    json!({ "block": block, "origin": origin })
}

/// A page that the generator hasn't built yet has the tools of every page.
fn block(site: &Built, url_path: &str) -> Option<String> {
    let path = site.config.base.site_path(url_path)?;
    let built = pages::at(site, &path).and_then(|page| json_in(&page.body.read().ok()?));
    built.or_else(|| {
        let heads = Heads::new(&site.config, &site.tools);
        json_in(heads.block(Position::default(), None).scripts.as_bytes())
    })
}

fn json_in(html: &[u8]) -> Option<String> {
    let html = String::from_utf8_lossy(html);
    let (json, _) = html.split_once(TOOLS_TAG)?.1.split_once('<')?;
    Some(json.to_owned())
}
