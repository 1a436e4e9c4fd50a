//! The settings of what a build generates around the pages: feeds, and the paths of listings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::urls;
use crate::formats::typed::OneOrMany;

pub const NUMBER_TOKEN: &str = ":number";

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Feeds {
    /// Each feed's file. `index.xml` and names with `rss` are RSS, and others Atom.
    #[schemars(with = "OneOrMany")]
    pub names: Vec<String>,
    /// What has feeds.
    #[serde(rename = "for")]
    pub subjects: Vec<FeedSubject>,
}

impl Default for Feeds {
    fn default() -> Self {
        Self {
            names: vec!["atom.xml".into()],
            subjects: vec![FeedSubject::Site],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FeedSubject {
    Site,
    Sections,
    Terms,
}

pub fn is_rss(path: &str) -> bool {
    let name = urls::last_segment(path);
    name == "index.xml" || name.contains("rss")
}

pub fn media_type(feed_path: &str) -> &'static str {
    if is_rss(feed_path) {
        "application/rss+xml"
    } else {
        "application/atom+xml"
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pagination {
    /// Where a listing goes on, below its own path. It has `:number`.
    pub path: String,
    /// Whether number 1 redirects to the listing.
    pub redirect_first: bool,
}

impl Default for Pagination {
    fn default() -> Self {
        Self {
            path: format!("page/{NUMBER_TOKEN}/"),
            redirect_first: false,
        }
    }
}

impl Pagination {
    pub fn path(&self, listing: &str, number: usize) -> String {
        let folder = self
            .path
            .trim_matches('/')
            .replace(NUMBER_TOKEN, &number.to_string());
        format!("{listing}{folder}/")
    }
}
