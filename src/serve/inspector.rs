//! What the server tells the inspector about the site's tools.

use serde_json::{Value, json};

use super::pages::has_tools;
use super::state::State;
use crate::base::exposure::Withheld;
use crate::base::urls;
use crate::pipeline::run::Built;
use crate::publish::paths::Endpoints;
use crate::runtime::{self, spec};
use crate::tools::Registration;

/// The `Report` of `src/js/dev/types.d.ts`.
pub fn report(state: &State, origin: &str) -> Value {
    let warnings: Value = state
        .diagnostics
        .iter()
        .filter(|diagnostic| !diagnostic.is_error)
        .map(|warning| warning.to_json())
        .collect();
    let mut tools = Vec::new();
    if let Some(site) = &state.site {
        let call_url = Endpoints::own(&site.config.base).call_url;
        for tool in site.tools.iter() {
            tools.push(tool.report(&site.config.base, call_url.as_deref()));
        }
    }
    let withheld = state.site.iter().flat_map(|site| &site.withheld);
    json!({
        "base_url": state.home_url(origin),
        "base_path": state.base().map_or("/", urls::BaseUrl::path),
        "error": state.error,
        "warnings": warnings,
        "withheld": Vec::from_iter(withheld.map(Withheld::to_json)),
        "tools": tools,
    })
}

/// The address of a page that registers a tool. `query` has `tool`, and `page_id` in any form that
/// the tool takes.
pub fn page_with_tool(site: &Built, query: &str) -> Option<String> {
    let asked = runtime::query_arguments(query);
    let tool = site
        .tools
        .iter()
        .find(|tool| asked["tool"] == tool.name())?;
    let file = match tool.registration() {
        Registration::EachPage(pages) => {
            let found = runtime::find_key(&site.outputs, tool.name(), asked["page_id"].as_str()?)?;
            let root = spec::tool_root(tool.name());
            let id = pages.keys().find(|id| spec::key_root(&root, id) == found)?;
            let path = if id == "index" { "" } else { id };
            urls::html_file(&urls::page_path(path)?)
        }
        Registration::Site => any_page(site)?,
        _ => urls::html_file(tool.page_path()?),
    };
    let path = urls::page_path(&file)?;
    Some(site.config.base.rooted(&path))
}

/// The home page, unless that is a static file, which gets no tools.
fn any_page(site: &Built) -> Option<String> {
    let mut outputs = Vec::from_iter(site.outputs.iter());
    outputs.sort_unstable_by_key(|output| (output.path != "index.html", &output.path));
    let page = outputs.into_iter().find(|output| has_tools(output))?;
    Some(page.path.clone())
}
