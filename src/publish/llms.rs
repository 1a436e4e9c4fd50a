//! `llms.txt`: a guide to the tools and pages.

use std::fmt::Write;
use std::sync::Arc;

use super::paths::{Endpoints, MANIFEST_PATH, OPENAPI_PATH};
use crate::base::text::{one_line, shortened};
use crate::base::urls;
use crate::config::Config;
use crate::output::Body;
use crate::site::page::{Page, Visibility};
use crate::tools::Tool;

/// Text that can't start markup in Markdown.
pub fn literal(text: &str) -> String {
    let mut out = String::new();
    for c in one_line(text).chars() {
        out.extend(matches!(c, '\\' | '[' | ']' | '<' | '*' | '`').then_some('\\'));
        out.push(c);
    }
    out
}

fn link(title: &str, url: &str, note: &str) -> String {
    format!(
        "- [{}]({url}){}{}\n",
        literal(title),
        if note.is_empty() { "" } else { ": " },
        literal(note)
    )
}

pub fn guide(config: &Config, tools: &[Tool], pages: &[Arc<Page>]) -> Body {
    let (base, endpoints) = (config.base.clone(), Endpoints::of(config));
    let mut start = format!("# {}\n\n", literal(&config.title));
    if let Some(description) = &config.description {
        let _ = write!(start, "> {}\n\n", literal(description));
    }
    start += "This site has read-only tools. Each link under Tools is that tool's first answer as JSON: follow `next_href` and `href` in it to every record.";
    match &endpoints.call_url {
        Some(url) => {
            _ = write!(
                start,
                " To search or filter, GET `{url}<tool>?argument=value`."
            )
        }
        None => start += " The files are static, so they can't search or filter.",
    }
    if let Some(url) = &endpoints.mcp_url {
        let _ = write!(start, " The MCP endpoint is `{url}`.");
    }
    start += "\n\n## Tools\n\n";
    start += &link(
        "Manifest",
        &base.absolute(MANIFEST_PATH),
        "Every tool with its schemas.",
    );
    start += &link(
        "OpenAPI",
        &base.absolute(OPENAPI_PATH),
        "What a GET can fetch.",
    );
    start.extend(tools.iter().map(|tool| {
        link(
            tool.name(),
            &tool.url(&base),
            &tool.definition().description,
        )
    }));

    let (pages, twins): (Vec<_>, _) = (
        pages
            .iter()
            .filter(|page| page.visibility == Visibility::Listed)
            .cloned()
            .collect(),
        config.twins,
    );
    Body::lazy(move || {
        let mut text = [
            start.as_str(),
            if pages.is_empty() {
                ""
            } else {
                "\n## Pages\n\n"
            },
        ]
        .concat();
        for page in &pages {
            let url = base.absolute(&if twins {
                urls::twin_file(&page.path)
            } else {
                page.path.clone()
            });
            text += &link(&page.title, &url, &shortened(&page.summary, 120));
        }
        text.into()
    })
}
