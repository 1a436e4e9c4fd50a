//! The variables that all pages of one language share. Their names are public: `docs/templates.md`
//! lists them.

use std::sync::Arc;

use serde_json::json;
use tera::{Map, Value};

use super::generated::{page_search, taxonomy_title};
use super::labels::Labels;
use super::outline::Outline;
use super::profile;
use super::variables::{feeds, listed, map};
use crate::base::languages::direction;
use crate::config::listings::FeedSubject;
use crate::config::{Config, TAGS};
use crate::publish::paths::{Endpoints, LLMS_PATH, MANIFEST_PATH, OPENAPI_PATH};
use crate::site::groups::{Groups, Taxonomy};
use crate::site::page::Page;
use crate::tools::Tool;

/// The part of `site` that the config alone decides, which is all that templated pages can have.
/// `language` is an index.
pub fn site_settings(config: &Config, language: usize, labels: &Labels) -> serde_json::Value {
    let base = &config.base;
    let own = &config.site_languages[language];
    let feed_paths = config.feed_paths(FeedSubject::Site, &own.prefix);
    let languages = (config.site_languages.iter())
        .map(|other| json!({ "lang": other.code, "name": other.name, "url": base.rooted(&other.prefix) }));
    json!({
        "title": own.title,
        "description": own.description,
        "author": config.author,
    "profile": profile::of(config, labels),
        "language": own.code,
    "dir": direction(&own.code),
        "languages": Vec::from_iter(languages),
        "labels": labels.0,
        "base_url": base.as_str(),
        "base_path": base.path(),
        "llms_url": base.rooted(LLMS_PATH),
        "home_url": base.rooted(&own.prefix),
        "highlight": config.highlight,
        "markdown": config.markdown,
        "extra": own.extra,
        "feed_url": feed_paths.first().map(|path| base.rooted(path)),
        "feeds": feeds(config, &feed_paths),
    })
}

pub fn site(
    config: &Config,
    outline: &Outline,
    language: usize,
    tools: &[Tool],
) -> serde_json::Value {
    let part = &outline.parts[language];
    let url = |kind, taxonomy| {
        Some(
            config
                .base
                .rooted(outline.generated(kind, language, taxonomy)?),
        )
    };
    let mut site = site_settings(config, language, &part.labels);
    site["menu"] = json!(part.menu);
    let tags = part
        .groups
        .taxonomies
        .iter()
        .position(|taxonomy| taxonomy.name == TAGS);
    for kind in [TAGS, "search", "agents", "archive"] {
        site[format!("{kind}_url")] = url(kind, tags).into();
    }
    let taxonomies = part.groups.taxonomies.iter().enumerate().map(|(index, taxonomy)| {
        json!({
            "name": taxonomy.name,
            "title": taxonomy_title(&taxonomy.name, &part.labels).unwrap_or(&taxonomy.all.title),
            "url": url(TAGS, Some(index)).filter(|_| !taxonomy.terms.is_empty()),
        })
    });
    site["taxonomies"] = taxonomies.collect();
    let filters_by_language =
        page_search(tools).is_some_and(|tool| tool.input().properties.contains_key("lang"));
    let is_one_of_several = filters_by_language && outline.parts.len() > 1;
    site["search_language"] = is_one_of_several.then(|| site["language"].clone()).into();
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

pub fn sections(config: &Config, groups: &Groups, cards: &[Value]) -> Value {
    let sections = groups.sections.iter().map(|(folder, section)| {
        let value = map([
            ("title", section.title.as_str().into()),
            ("url", config.base.rooted(&section.path).into()),
            ("pages", listed(&section.members, cards)),
        ]);
        (folder.clone().into(), value)
    });
    sections.collect::<Map>().into()
}

/// By taxonomy.
pub fn terms(config: &Config, groups: &Groups) -> serde_json::Value {
    let of = |taxonomy: &Taxonomy| {
        let terms = taxonomy.terms.values().map(|term| {
            json!({
                "name": term.title,
                "url": config.base.rooted(&term.path),
                "count": term.members.len(),
            })
        });
        (taxonomy.name.clone(), serde_json::Value::from_iter(terms))
    };
    groups.taxonomies.iter().map(of).collect()
}

pub fn years(groups: &Groups, pages: &[Arc<Page>], cards: &[Value]) -> Value {
    let years = groups.years(pages).into_iter();
    let years = years.map(|(year, members)| {
        map([
            ("year", i64::from(year).into()),
            ("pages", listed(&members, cards)),
        ])
    });
    Vec::from_iter(years).into()
}
