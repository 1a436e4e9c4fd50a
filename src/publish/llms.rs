//! `llms.txt`: a guide to the tools and pages.

use std::sync::Arc;

use super::paths::{Endpoints, MANIFEST_PATH, OPENAPI_PATH};
use crate::base::text::{one_line, shortened};
use crate::base::urls;
use crate::config::Config;
use crate::output::Body;
use crate::site::page::{Page, Visibility};
use crate::tools::Tool;

/// Text that can't start markup in Markdown.
fn literal(text: &str) -> String {
    let mut out = String::new();
    for c in one_line(text).chars() {
        if matches!(c, '\\' | '[' | ']' | '<' | '*' | '`') {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

fn link(title: &str, url: &str, note: &str) -> String {
    let separator = if note.is_empty() { "" } else { ": " };
    format!(
        "- [{}]({url}){separator}{}\n",
        literal(title),
        literal(note)
    )
}

pub fn guide(config: &Config, tools: &[Tool], pages: &[Arc<Page>]) -> Body {
    let start = introduction(config) + &tools_section(config, tools);
    let base = config.base.clone();
    let has_twins = config.twins;
    let pages: Vec<_> = pages
        .iter()
        .filter(|page| page.visibility == Visibility::Listed)
        .cloned()
        .collect();
    Body::lazy(move || {
        let mut text = start.clone();
        if !pages.is_empty() {
            text += "\n## Pages\n\n";
        }
        for page in &pages {
            let url = if has_twins {
                base.absolute(&urls::twin_file(&page.path))
            } else {
                base.absolute(&page.path)
            };
            let summary = shortened(&page.summary, 120);
            let note = match page.day() {
                Some(day) => format!("{day}. {summary}"),
                None => summary,
            };
            text += &link(&page.title, &url, &note);
        }
        text.into()
    })
}

fn introduction(config: &Config) -> String {
    let endpoints = Endpoints::of(config);
    let mut text = format!("# {}\n\n", literal(&config.title));
    if let Some(description) = &config.description {
        text += &format!("> {}\n\n", literal(description));
    }
    text += "This site has read-only tools. Each link under Tools is that tool's first answer \
             as JSON: follow `next_href` and `href` in it to every record.";
    match &endpoints.call_url {
        Some(url) => text += &format!(" To search or filter, GET `{url}<tool>?argument=value`."),
        None => {
            text += " The files are static, so they can't search. \
                          Where a count has an `href`, that lists the records with its value."
        }
    }
    if let Some(url) = &endpoints.mcp_url {
        text += &format!(" The MCP endpoint is `{url}`.");
    }
    text + "\n\n"
}

fn tools_section(config: &Config, tools: &[Tool]) -> String {
    let manifest_url = config.base.absolute(MANIFEST_PATH);
    let openapi_url = config.base.absolute(OPENAPI_PATH);
    let mut text = String::from("## Tools\n\n");
    text += &link("Manifest", &manifest_url, "Every tool with its schemas.");
    text += &link("OpenAPI", &openapi_url, "What a GET can fetch.");
    for tool in tools {
        let url = tool.url(&config.base);
        text += &link(tool.name(), &url, &tool.definition().description);
        for (field, url) in tool.count_urls(&config.base) {
            let title = format!("{} by {field}", tool.name());
            text += &link(&title, &url, "How many have each value.");
        }
    }
    text
}
