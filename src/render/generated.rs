//! The pages that one language of a site gets without anyone writing them.

use super::labels::Labels;
use crate::config::listings::FeedSubject;
use crate::config::{Config, TAGS};
use crate::site::address;
use crate::site::groups::{Group, Groups};
use crate::tools::Tool;

#[derive(Default)]
pub struct Generated {
    pub kind: &'static str,
    pub path: String,
    pub title: String,
    /// What it shares with its translations.
    pub key: String,
    /// The folder that it lists.
    pub section: Option<String>,
    /// The index of its taxonomy.
    pub taxonomy: Option<usize>,
    /// The pages of its list and its feeds.
    pub members: Vec<usize>,
    /// Whether a page at its path gives it a title and a text. Otherwise such a page replaces it.
    pub takes_authored: bool,
}

impl Generated {
    /// The pages that it shows a screenful at a time, if it is such a list.
    pub fn listed(&self) -> Option<&[usize]> {
        matches!(self.kind, "home" | "section" | "tag").then_some(&self.members)
    }

    /// The site paths of its feeds.
    pub fn feeds(&self, config: &Config) -> Vec<String> {
        let subject = match self.kind {
            "home" => FeedSubject::Site,
            "section" => FeedSubject::Sections,
            "tag" | "tags" => FeedSubject::Terms,
            _ => return Vec::new(),
        };
        config.feed_paths(subject, &self.path)
    }

    fn of(kind: &'static str, group: &Group, key: String) -> Self {
        Self {
            kind,
            path: group.path.clone(),
            title: group.title.clone(),
            key,
            members: group.members.clone(),
            ..Self::default()
        }
    }
}

pub fn page_search(tools: &[Tool]) -> Option<&Tool> {
    tools
        .iter()
        .find(|tool| tool.name() == "search_pages" && tool.input().properties.contains_key("query"))
}

/// Of two at one path, the first wins.
pub fn pages(config: &Config, groups: &Groups, labels: &Labels, tools: &[Tool]) -> Vec<Generated> {
    let language = &config.site_languages[groups.language];
    let mut pages = vec![Generated {
        kind: "home",
        path: language.prefix.clone(),
        title: language.title.clone(),
        key: "home".into(),
        members: groups.front_page().to_vec(),
        takes_authored: true,
        ..Generated::default()
    }];
    pages.extend(groups.sections.iter().map(|(folder, section)| Generated {
        section: Some(folder.clone()),
        ..Generated::of("section", section, format!("/{folder}"))
    }));
    for (index, taxonomy) in groups.taxonomies.iter().enumerate() {
        let name = &taxonomy.name;
        let of_taxonomy = |page| Generated {
            taxonomy: Some(index),
            takes_authored: config.taxonomies.is_some(),
            ..page
        };
        let terms = taxonomy
            .terms
            .iter()
            .map(|(slug, term)| Generated::of("tag", term, format!("{name}/{slug}")));
        pages.extend(terms.map(of_taxonomy));
        if !taxonomy.terms.is_empty() || config.taxonomies.is_some() {
            let mut list = Generated::of("tags", &taxonomy.all, format!("{name}/"));
            list.title = taxonomy_title(name, labels)
                .unwrap_or(&list.title)
                .to_owned();
            pages.push(of_taxonomy(list));
        }
    }

    let single = |kind: &'static str, label: &str, path: String| Generated {
        kind,
        path,
        title: labels.text(label).unwrap_or(label).to_owned(),
        key: kind.into(),
        takes_authored: kind == "archive",
        ..Generated::default()
    };
    let wanted = [
        ("archive", config.archive),
        ("search", page_search(tools).is_some()),
        ("agents", !tools.is_empty()),
    ];
    for (kind, _) in wanted.into_iter().filter(|(_, is_wanted)| *is_wanted) {
        pages.push(single(
            kind,
            kind,
            address::generated(&format!("{kind}/"), groups.language, config),
        ));
    }
    pages.push(single(
        "404",
        "not_found",
        address::not_found_path(groups.language, &language.prefix),
    ));
    pages
}

/// From the label `taxonomies`, or one of the three that the themes know.
pub fn taxonomy_title<'a>(name: &str, labels: &'a Labels) -> Option<&'a str> {
    let own = labels
        .0
        .get("taxonomies")
        .and_then(|titles| titles.get(name)?.as_str());
    own.or_else(|| {
        labels
            .text(name)
            .filter(|_| [TAGS, "categories", "series"].contains(&name))
    })
}
