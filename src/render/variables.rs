//! The variables that templates see. Their names are public: `docs/templates.md` lists them.

use serde_json::json;
use tera::value::Key;
use tera::{Map, Value};

use super::forms::Form;
use super::outline::{FEED, HtmlPage, Listing, Outline};
use super::page_fields;
use crate::base::html::escape;
use crate::base::memo::{Memo, fingerprint};
use crate::base::urls;
use crate::config::Config;
use crate::formats::date::rfc3339;
use crate::publish::paths::{Endpoints, LLMS_PATH, MANIFEST_PATH, OPENAPI_PATH, twin_path};
use crate::site::address::tag_slug;
use crate::site::entry::{Role, SUMMARY_KEYS};
use crate::site::groups::tag_path;
use crate::site::page::Page;
use crate::tools::Tool;

fn entries<const N: usize>(
    pairs: [(&'static str, Value); N],
) -> impl Iterator<Item = (Key<'static>, Value)> {
    pairs.into_iter().map(|(key, value)| (key.into(), value))
}

pub fn map<const N: usize>(pairs: [(&'static str, Value); N]) -> Value {
    entries(pairs).collect::<Map>().into()
}

/// The part of `site` that the config alone decides, which is all that templated pages can have.
pub fn site_settings(config: &Config) -> serde_json::Value {
    json!({
        "title": config.title,
        "description": config.description,
        "author": config.author,
        "language": config.language,
        "base_url": config.base.as_str(),
        "base_path": config.base.path(),
        "highlight": config.highlight,
        "markdown": config.markdown,
        "extra": config.extra,
        "feed_url": config.base.rooted(FEED),
    })
}

pub fn site(config: &Config, outline: &Outline) -> serde_json::Value {
    let mut site = site_settings(config);
    site["menu"] = json!(outline.menu);
    for kind in ["tags", "search", "agents"] {
        site[format!("{kind}_url")] = outline
            .generated(kind)
            .map(|path| config.base.rooted(path))
            .into();
    }
    site
}

pub fn agents(config: &Config, tools: &[Tool]) -> serde_json::Value {
    let base = &config.base;
    let Endpoints { call_url, mcp_url } = Endpoints::of(config);
    let views: Vec<_> = tools
        .iter()
        .map(|tool| tool.view(base, call_url.as_deref()))
        .collect();
    json!({
        "manifest_url": base.absolute(MANIFEST_PATH),
        "openapi_url": base.absolute(OPENAPI_PATH),
        "llms_url": base.absolute(LLMS_PATH),
        "tools": views,
        "mcp_url": mcp_url,
        "call_url": call_url,
    })
}

pub fn summary_html(page: &Page) -> String {
    match page.entry.plain_text(&SUMMARY_KEYS) {
        Some(own) => format!("<p>{}</p>\n", escape(&own)),
        None => page.content.summary_html.to_string(),
    }
}

/// What listings know of a page. A change to the text alone mostly leaves it as it is.
pub fn card_inputs(page: &Page) -> impl std::hash::Hash {
    let front = &page.entry.front.source;
    (
        &front.name,
        &front.text[..page.entry.body],
        &page.path,
        &page.title,
        &page.summary,
        &page.content.summary_html,
        page.reading_minutes,
    )
}

/// `has_tag_pages` is false for a theme without them, where a tag has no `url`. The cards of one
/// build share `tags`.
pub fn card(config: &Config, page: &Page, has_tag_pages: bool, tags: &Memo<Value>) -> Value {
    let entry = &page.entry;
    let base = &config.base;
    let has_tag_pages = has_tag_pages && entry.role != Role::Section;
    let tag = |name: &String| {
        let url = || has_tag_pages.then(|| base.rooted(&tag_path(&tag_slug(name))));
        tags.get(fingerprint(&(name, has_tag_pages)), || {
            map([("name", name.as_str().into()), ("url", url().into())])
        })
    };
    let params = if entry.params().is_null() {
        map([])
    } else {
        Value::from_serializable(&entry.params().to_json())
    };
    map([
        ("id", page.id().into()),
        ("title", page.title.as_str().into()),
        ("url", base.rooted(&page.path).into()),
        ("permalink", base.absolute(&page.path).into()),
        ("date", page.day().into()),
        ("datetime", entry.date.as_ref().map(rfc3339).into()),
        ("updated", entry.updated.as_ref().map(rfc3339).into()),
        ("lang", page.lang.as_str().into()),
        ("description", entry.plain_text(&["description"]).into()),
        ("summary", (&*page.summary).into()),
        ("summary_html", Value::safe_string(&summary_html(page))),
        ("tags", page.tags.iter().map(tag).collect::<Vec<_>>().into()),
        ("reading_minutes", page.reading_minutes.into()),
        ("section", entry.section().into()),
        ("params", params),
    ])
}

/// Every key of `page`, empty where only an authored page has a value.
fn blank_page(config: &Config, html_page: &HtmlPage) -> Map {
    let empty = || Value::from(Vec::<Value>::new());
    let section = html_page.section.as_deref().unwrap_or_default();
    let absent = [
        "date",
        "datetime",
        "updated",
        "description",
        "image",
        "twin_url",
        "previous",
        "next",
    ]
    .map(|key| (key, Value::none()));
    let rest = [
        ("id", urls::page_id(&html_page.path).into()),
        ("title", html_page.title.as_str().into()),
        ("lang", config.language.as_str().into()),
        ("summary", "".into()),
        ("summary_html", "".into()),
        ("content", "".into()),
        ("section", section.into()),
        ("reading_minutes", 0.into()),
        ("tags", empty()),
        ("toc", empty()),
        ("backlinks", empty()),
        ("forms", empty()),
        ("fields", empty()),
        ("params", map([])),
        ("has_math", false.into()),
        ("noindex", matches!(html_page.kind, "404" | "search").into()),
    ];
    entries(absent).chain(entries(rest)).collect()
}

pub struct Authored<'a> {
    pub page: &'a Page,
    pub card: &'a Value,
    /// The older and the newer one.
    pub neighbours: [Option<&'a Page>; 2],
    pub backlinks: &'a [&'a Page],
    pub forms: &'a [Form],
    /// Stands in for its content.
    pub content: Option<Value>,
}

/// Sets the keys of `page` that only an authored page has a value for.
fn fill_authored(all: &mut Map, config: &Config, html_page: &HtmlPage, authored: Authored) {
    let base = &config.base;
    let page = authored.page;
    if let Some(card) = authored.card.as_map() {
        all.extend(card.iter().map(|(key, value)| (key.clone(), value.clone())));
    }
    let (content, toc) = if html_page.is_continuation() {
        ("", &[][..])
    } else {
        (&*page.content.html, &page.content.toc[..])
    };
    let image = page
        .image
        .as_ref()
        .and_then(|(href, _)| base.url().join(href).ok());
    let is_noindex = page.exposure.is_noindex() || html_page.kind == "404";
    let twin_url = twin_path(config, page).map(|path| base.rooted(&path));
    let [older, newer] = authored.neighbours;
    let link = |other: &Page| {
        map([
            ("title", other.title.as_str().into()),
            ("url", base.rooted(&other.path).into()),
            ("lang", other.lang.as_str().into()),
        ])
    };
    all.extend(entries([
        (
            "content",
            authored
                .content
                .unwrap_or_else(|| Value::safe_string(content)),
        ),
        ("fields", page_fields::of(&page.entry)),
        ("toc", Value::from_serializable(toc)),
        ("forms", Value::from_serializable(authored.forms)),
        ("image", image.map(String::from).into()),
        ("noindex", is_noindex.into()),
        ("has_math", page.content.has_math.into()),
        ("twin_url", twin_url.into()),
        ("previous", older.map(link).into()),
        ("next", newer.map(link).into()),
        (
            "backlinks",
            Vec::from_iter(authored.backlinks.iter().copied().map(link)).into(),
        ),
    ]));
}

pub fn page(config: &Config, html_page: &HtmlPage, authored: Option<Authored>) -> Value {
    let base = &config.base;
    let mut all = blank_page(config, html_page);
    if let Some(authored) = authored {
        fill_authored(&mut all, config, html_page, authored);
    }
    all.extend(entries([
        ("kind", html_page.kind.into()),
        ("url", base.rooted(&html_page.path).into()),
        ("permalink", base.absolute(&html_page.path).into()),
    ]));
    all.into()
}

pub fn paginator(config: &Config, listing: &Listing, cards: &[Value]) -> Value {
    let url = |path: &Option<String>| path.as_ref().map(|path| config.base.rooted(path)).into();
    map([
        ("pages", listed(&listing.members, cards)),
        ("number", listing.number.into()),
        ("count", listing.count.into()),
        ("total", listing.total.into()),
        ("previous_url", url(&listing.previous)),
        ("next_url", url(&listing.next)),
    ])
}

pub fn listed(members: &[usize], cards: &[Value]) -> Value {
    members
        .iter()
        .map(|&index| cards[index].clone())
        .collect::<Vec<_>>()
        .into()
}

pub fn sections(config: &Config, outline: &Outline, cards: &[Value]) -> Value {
    let sections = outline.sections.iter().map(|(folder, section)| {
        let value = map([
            ("title", section.title.as_str().into()),
            ("url", config.base.rooted(&section.path).into()),
            ("pages", listed(&section.members, cards)),
        ]);
        (folder.clone().into(), value)
    });
    sections.collect::<Map>().into()
}

pub fn tags(config: &Config, outline: &Outline) -> serde_json::Value {
    let tags = outline.tags.values().map(|tag| {
        json!({
            "name": tag.title,
            "url": config.base.rooted(&tag.path),
            "count": tag.members.len(),
        })
    });
    tags.collect()
}
