//! `site.profile`: the owner's picture, and their links with a title each.

use serde_json::{Value, json};
use url::Url;

use super::labels::Labels;
use crate::base::urls;
use crate::config::{Config, ProfileLink};
use crate::site::links::site_url;

/// By host, or by its start. Another link is titled by its host.
const SERVICES: [(&str, &str); 20] = [
    ("arxiv.org", "arXiv"),
    ("bsky.app", "Bluesky"),
    ("codeberg.org", "Codeberg"),
    ("dblp.org", "DBLP"),
    ("etsy.com", "Etsy"),
    ("facebook.com", "Facebook"),
    ("flickr.com", "Flickr"),
    ("github.com", "GitHub"),
    ("gitlab.com", "GitLab"),
    ("instagram.com", "Instagram"),
    ("linkedin.com", "LinkedIn"),
    ("mastodon.social", "Mastodon"),
    ("orcid.org", "ORCID"),
    ("researchgate.net", "ResearchGate"),
    ("scholar.google.", "Google Scholar"),
    ("threads.com", "Threads"),
    ("tiktok.com", "TikTok"),
    ("twitter.com", "Twitter"),
    ("x.com", "X"),
    ("youtube.com", "YouTube"),
];

pub fn of(config: &Config, labels: &Labels) -> Value {
    let Some(profile) = &config.profile else {
        return Value::Null;
    };
    let title = |link: &ProfileLink| {
        let usual = title_of(&link.url, labels);
        let is_alike =
            |other: &&ProfileLink| other.title.is_none() && title_of(&other.url, labels) == usual;
        if profile.links.iter().filter(is_alike).count() == 1 {
            return usual;
        }
        let address = link.url.rsplit("://").next().unwrap_or_default();
        address
            .trim_start_matches("mailto:")
            .trim_end_matches('/')
            .to_owned()
    };
    let links = profile.links.iter().map(|link| {
        json!({
            "title": link.title.clone().unwrap_or_else(|| title(link)),
            "url": site_url(&config.base, &link.url),
        })
    });
    json!({ "image": profile.image, "links": Vec::from_iter(links) })
}

fn title_of(address: &str, labels: &Labels) -> String {
    let Ok(url) = Url::parse(address) else {
        return urls::last_segment(address.trim_end_matches('/')).to_owned();
    };
    let Some(host) = url.host_str() else {
        let label = labels.text("email").filter(|_| url.scheme() == "mailto");
        return label.map_or_else(|| urls::decode(url.path()).into_owned(), String::from);
    };
    let host = host.trim_start_matches("www.");
    let service = SERVICES
        .iter()
        .find(|(known, _)| *known == host || (known.ends_with('.') && host.starts_with(known)));
    service.map_or(host, |(_, name)| name).to_owned()
}
