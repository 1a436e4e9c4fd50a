//! The variables that templates see of one page. Their names are public: `docs/templates.md` lists
//! them.

use serde_json::json;
use tera::value::Key;
use tera::{Map, Value};

use super::forms::Form;
use super::outline::{HtmlPage, Listing};
use super::{fields, structured_data};
use crate::base::languages::direction;
use crate::base::memo::{Memo, fingerprint};
use crate::base::urls;
use crate::config::listings::media_type;
use crate::config::{Config, TAGS};
use crate::formats::date::rfc3339;
use crate::html::escape;
use crate::media::Media;
use crate::site::address;
use crate::site::entry::SUMMARY_KEYS;
use crate::site::page::Page;

fn entries<const N: usize>(
    pairs: [(&'static str, Value); N],
) -> impl Iterator<Item = (Key<'static>, Value)> {
    pairs.into_iter().map(|(key, value)| (key.into(), value))
}

pub fn map<const N: usize>(pairs: [(&'static str, Value); N]) -> Value {
    entries(pairs).collect::<Map>().into()
}

pub fn feeds(config: &Config, paths: &[String]) -> serde_json::Value {
    let feed = |path: &String| json!({ "url": config.base.rooted(path), "type": media_type(path) });
    paths.iter().map(feed).collect()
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
        page.is_ordinary(),
        page.image.as_ref().map(|(href, _)| href),
    )
}

/// `has_tag_pages` is false for a theme without them, where a tag has no `url`. The cards of one
/// build share `tags`.
pub fn card(config: &Config, page: &Page, has_tag_pages: bool, tags: &Memo<Value>) -> Value {
    let entry = &page.entry;
    let base = &config.base;
    let has_tag_pages = has_tag_pages && page.is_ordinary();
    let term = |taxonomy: &str, name: &String| {
        let url = || {
            has_tag_pages
                .then(|| base.rooted(&address::of_term(taxonomy, name, entry.language, config)))
        };
        tags.get(
            fingerprint(&(taxonomy, name, entry.language, has_tag_pages)),
            || map([("name", name.as_str().into()), ("url", url().into())]),
        )
    };
    let mut terms = Map::new();
    let mut own_tags = None;
    for taxonomy in config.taxonomy_names() {
        let own = Value::from(Vec::from_iter(
            entry
                .terms(taxonomy)
                .iter()
                .map(|name| term(taxonomy, name)),
        ));
        if taxonomy == TAGS {
            own_tags = Some(own.clone());
        }
        terms.insert(taxonomy.to_owned().into(), own);
    }
    let without_page =
        |name: &String| map([("name", name.as_str().into()), ("url", Value::none())]);
    let own_tags =
        own_tags.unwrap_or_else(|| Vec::from_iter(page.tags.iter().map(without_page)).into());
    let params = if entry.params().is_null() {
        map([])
    } else {
        Value::from_serializable(&entry.params().to_json())
    };

    map([
        ("id", page.id().into()),
        ("image", page.image_url(base).into()),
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
        ("tags", own_tags),
        ("terms", terms.into()),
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
        "previous",
        "next",
    ]
    .map(|key| (key, Value::none()));
    let rest = [
        ("id", urls::page_id(&html_page.path).into()),
        ("title", html_page.title.as_str().into()),
        (
            "lang",
            config.site_languages[html_page.language]
                .code
                .as_str()
                .into(),
        ),
        ("summary", "".into()),
        ("summary_html", "".into()),
        ("content", "".into()),
        ("section", section.into()),
        ("reading_minutes", 0.into()),
        ("tags", empty()),
        ("terms", map([])),
        ("toc", empty()),
        ("backlinks", empty()),
        ("forms", empty()),
        ("fields", empty()),
        ("params", map([])),
        ("has_math", false.into()),
        ("noindex", html_page.is_noindex(None).into()),
    ];
    // With room for the keys that are still to come.
    let mut all = Map::with_capacity(48);
    all.extend(entries(absent).chain(entries(rest)));
    all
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
fn fill_authored(
    all: &mut Map,
    config: &Config,
    html_page: &HtmlPage,
    authored: Authored,
    media: &Media,
) {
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
        ("fields", fields::of_page(&page.entry, media)),
        ("toc", Value::from_serializable(toc)),
        ("forms", Value::from_serializable(authored.forms)),
        ("noindex", html_page.is_noindex(Some(page)).into()),
        ("has_math", page.content.has_math.into()),
        ("previous", older.map(link).into()),
        ("next", newer.map(link).into()),
        (
            "backlinks",
            Vec::from_iter(authored.backlinks.iter().copied().map(link)).into(),
        ),
    ]));
}

pub fn page(
    config: &Config,
    html_page: &HtmlPage,
    authored: Option<Authored>,
    translations: &[&HtmlPage],
    switches: &[(usize, &str)],
    media: &Media,
) -> Value {
    let base = &config.base;
    let own_language = &config.site_languages[html_page.language].code;
    let dir = direction(
        authored
            .as_ref()
            .map_or(own_language, |source| &source.page.lang),
    );
    let translation = |other: &&HtmlPage| {
        let language = &config.site_languages[other.language];
        map([
            ("lang", language.code.as_str().into()),
            ("name", language.name.as_str().into()),
            ("title", other.title.as_str().into()),
            ("url", base.rooted(&other.path).into()),
            ("permalink", base.absolute(&other.path).into()),
        ])
    };
    let switch = |(language, path): &(usize, &str)| {
        let language = &config.site_languages[*language];
        map([
            ("lang", language.code.as_str().into()),
            ("name", language.name.as_str().into()),
            ("url", base.rooted(path).into()),
        ])
    };
    let taxonomy = html_page
        .taxonomy
        .map(|index| config.taxonomy_names()[index]);
    let described = structured_data::of(
        html_page,
        authored.as_ref().map(|source| source.page),
        config,
        media,
    );
    let mut all = blank_page(config, html_page);
    if let Some(authored) = authored {
        fill_authored(&mut all, config, html_page, authored, media);
    }
    all.extend(entries([
        ("kind", html_page.kind.into()),
        ("dir", dir.into()),
        (
            "twin_url",
            html_page.twin().map(|path| base.rooted(&path)).into(),
        ),
        (
            "translations",
            Vec::from_iter(translations.iter().map(translation)).into(),
        ),
        (
            "languages",
            Vec::from_iter(switches.iter().map(switch)).into(),
        ),
        (
            "structured_data",
            described.as_deref().map(Value::safe_string).into(),
        ),
        ("taxonomy", taxonomy.into()),
        (
            "feeds",
            Value::from_serializable(&feeds(config, &html_page.feeds)),
        ),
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
