//! `llms.txt`: a guide to the tools and pages, and the indexes that it links to where those don't
//! fit.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::links::{link, literal, page_link};
use super::paths::{Endpoints, INDEXES_FOLDER, LLMS_PATH, MANIFEST_PATH, OPENAPI_PATH};
use crate::base::diagnostic::{Problems, counted};
use crate::base::limits::LLMS_BYTES;
use crate::base::memo::{Memo, fingerprint};
use crate::config::Config;
use crate::output::{Body, Origin, Outputs};
use crate::runtime::names::file_name;
use crate::runtime::paging::Paging;
use crate::site::page::{Page, Visibility};
use crate::tools::Tool;

/// What an index may take for its heading.
const HEADING_BYTES: usize = 5000;
const PAGES_HEADING: &str = "\n## Pages\n\n";

/// Lines of links that belong together.
struct Group {
    /// Like `blog`, or `blog, 2024`.
    name: String,
    lines: Vec<String>,
}

fn bytes(lines: &[String]) -> usize {
    lines.iter().map(String::len).sum()
}

/// Each file's path and text.
type Files = IndexMap<String, Body>;
pub type LlmsMemo = Memo<Arc<Files>>;

struct Writer<'a> {
    config: &'a Config,
    files: Files,
}

pub fn add(
    config: &Config,
    tools: &[Tool],
    pages: &[Arc<Page>],
    memo: &LlmsMemo,
    outputs: &mut Outputs,
    problems: &Problems,
) {
    if outputs.is_taken(LLMS_PATH) {
        return;
    }
    let tool_lines = tool_links(config, tools);
    let pages = Vec::from_iter(
        pages
            .iter()
            .filter(|page| page.visibility == Visibility::Listed),
    );
    let of_pages = Vec::from_iter(pages.iter().map(|page| page.fields_fingerprint));
    let key = fingerprint(&(config.fingerprint, &tool_lines, of_pages));
    let files = memo.get(key, || Arc::new(files(config, tool_lines, &pages)));
    for (path, body) in files.iter() {
        let origin = Origin::Generated("a file for agents");
        outputs.add(path.clone(), body.clone(), origin, problems);
    }
}

fn files(config: &Config, tool_lines: Vec<String>, pages: &[&Arc<Page>]) -> Files {
    let mut writer = Writer {
        config,
        files: Files::new(),
    };
    let mut text = format!("# {}\n\n", literal(&config.title));
    if let Some(description) = &config.description {
        text += &format!("> {}\n\n", literal(description));
    }
    text += &usage(config);
    text += "\n## Tools\n\n";
    text += &writer.within("tools", tool_lines, LLMS_BYTES / 2).concat();
    if !pages.is_empty() {
        text += PAGES_HEADING;
        text += &writer
            .page_links(pages, LLMS_BYTES.saturating_sub(text.len() + 1))
            .concat();
    }
    writer.files.insert(LLMS_PATH.to_owned(), text.into());
    writer.files
}

impl Writer<'_> {
    /// Each page's link, if they fit. Otherwise those of the smallest sections stay, and the others
    /// give way to links to their indexes.
    fn page_links(&mut self, pages: &[&Arc<Page>], room: usize) -> Vec<String> {
        let config = self.config;
        let line = |page: &&Arc<Page>| page_link(&config.base, config.twins, page);
        let lines: Vec<String> = pages.par_iter().map(line).collect();
        if bytes(&lines) <= room {
            return lines;
        }
        let mut sections = IndexMap::<&str, Vec<(&Page, String)>>::new();
        for (page, line) in pages.iter().zip(lines) {
            let top = page.listing_section().split('/').next().unwrap_or_default();
            sections.entry(top).or_default().push((page, line));
        }
        sections.sort_by_cached_key(|_, members| members.len());
        let mut kept = Vec::new();
        let mut indexes = Vec::new();
        // The other half is for the links to indexes.
        let mut left = room / 2;
        for (section, members) in sections {
            let size: usize = members.iter().map(|(_, line)| line.len()).sum();
            if size <= left {
                left -= size;
                kept.extend(members.into_iter().map(|(_, line)| line));
            } else {
                let name = if section.is_empty() { "pages" } else { section };
                for group in by_year(name, members, size > LLMS_BYTES - HEADING_BYTES) {
                    indexes.extend(self.add_indexes(&group));
                }
            }
        }
        kept.extend(self.within("indexes", indexes, room / 2));
        kept
    }

    /// The lines, or links to indexes of them.
    fn within(&mut self, name: &str, lines: Vec<String>, room: usize) -> Vec<String> {
        if bytes(&lines) <= room || lines.len() == 1 {
            return lines;
        }
        let links = self.add_indexes(&Group {
            name: name.to_owned(),
            lines,
        });
        self.within(&format!("{name} again"), links, room)
    }

    /// Writes a group in as many files as it needs, and gives the link to each.
    fn add_indexes(&mut self, group: &Group) -> Vec<String> {
        let sizes = Vec::from_iter(group.lines.iter().map(String::len));
        let paging = Paging::new(usize::MAX, LLMS_BYTES - HEADING_BYTES);
        let parts = Vec::from_iter(paging.pages(&sizes).map(|part| &group.lines[part]));
        let count = parts.len();
        let add = |(number, lines): (usize, &[String])| {
            let name = match count {
                1 => group.name.clone(),
                _ => format!("{}, part {number}", group.name),
            };
            let url = self.add_index(&name, &lines.concat());
            link(
                &name,
                &url,
                &format!("An index of {}.", counted(lines.len(), "link")),
            )
        };
        (1..).zip(parts).map(add).collect()
    }

    /// Gives its URL.
    fn add_index(&mut self, name: &str, links: &str) -> String {
        let mut stem = file_name(&name.replace(", ", "-").replace(' ', "-"));
        while self
            .files
            .contains_key(&format!("{INDEXES_FOLDER}{stem}.txt"))
        {
            stem.push('_');
        }
        let path = format!("{INDEXES_FOLDER}{stem}.txt");
        let title = literal(&format!("{}: {name}", self.config.title));
        let whole = self.config.base.absolute(LLMS_PATH);
        let text = format!("# {title}\n\n> A part of [llms.txt]({whole}).\n\n## Links\n\n{links}");
        let url = self.config.base.absolute(&path);
        self.files.insert(path, text.into());
        url
    }
}

/// One group, unless it `is_large`. The pages are newest first.
fn by_year(section: &str, members: Vec<(&Page, String)>, is_large: bool) -> Vec<Group> {
    let mut groups = IndexMap::<String, Vec<String>>::new();
    for (page, line) in members {
        let name = match page.date.as_ref().filter(|_| is_large) {
            Some(date) => format!("{section}, {}", date.year()),
            None => section.to_owned(),
        };
        groups.entry(name).or_default().push(line);
    }
    groups
        .into_iter()
        .map(|(name, lines)| Group { name, lines })
        .collect()
}

/// How to use the links of `tool_links`.
fn usage(config: &Config) -> String {
    let endpoints = Endpoints::of(config);
    let mut text = String::from(
        "This site has read-only tools, which answer in JSON. A link to `all.json` gives all of a tool's \
         records at once. In any answer, follow `next_href` and `href` to the rest.",
    );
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
    text + "\n"
}

fn tool_links(config: &Config, tools: &[Tool]) -> Vec<String> {
    let base = &config.base;
    let mut lines = Vec::new();
    for tool in tools {
        let description = &tool.definition().description;
        let mut others = Vec::new();
        let first = match tool.all_url(base) {
            Some(all) => {
                others.push(format!("[first page]({})", tool.url(base)));
                link(tool.name(), &all, description)
            }
            None => link(tool.name(), &tool.url(base), description),
        };
        let counts = tool.count_urls(base).into_iter();
        others.extend(counts.map(|(field, url)| format!("[counts by {}]({url})", literal(field))));
        lines.push(match &others[..] {
            [] => first,
            _ => format!("{} Also: {}.\n", first.trim_end(), others.join(", ")),
        });
    }
    lines.push(link(
        "Manifest",
        &base.absolute(MANIFEST_PATH),
        "Every tool with its schemas.",
    ));
    lines.push(link(
        "OpenAPI",
        &base.absolute(OPENAPI_PATH),
        "What a GET can fetch.",
    ));
    lines
}
