//! The setting `profile`: whose site it is, and where else they are found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::urls;
use crate::formats::{Document, Node, typed};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// A portrait or a logo, in `static/` or `content/`.
    pub image: Option<String>,
    /// Addresses, each as text or as `{title, url}`.
    #[serde(rename = "links")]
    #[schemars(with = "Vec<Value>")]
    written_links: Vec<Value>,
    #[serde(skip)]
    pub links: Vec<ProfileLink>,
}

#[derive(Deserialize)]
pub struct ProfileLink {
    pub title: Option<String>,
    /// An address with its scheme, or a path within the site.
    pub url: String,
}

impl Profile {
    pub(super) fn read_links(&mut self, document: &Document, problems: &Problems) {
        let list = document
            .root
            .get("profile")
            .and_then(|profile| profile.get("links"));
        let nodes = list.map_or(&[][..], Node::items).iter();
        let read = |node| ProfileLink::read(node, document, problems);
        self.links = nodes
            .filter(|node| !node.is_null())
            .filter_map(read)
            .collect();
    }
}

impl ProfileLink {
    fn read(node: &Node, document: &Document, problems: &Problems) -> Option<Self> {
        let mut link = match node.text() {
            Some(url) => Self {
                title: None,
                url: url.to_owned(),
            },
            None => typed::read(node, &document.source, problems)?,
        };
        let written = link.url.trim();
        if let Some(number) = written.strip_prefix("tel:") {
            link.title.get_or_insert_with(|| number.trim().to_owned());
        }
        match urls::completed(written) {
            Some(url) => link.url = url,
            None if written.starts_with('/') || written.ends_with(".pdf") => {
                link.url = written.to_owned()
            }
            None => {
                let error = Diagnostic::error(format!("`{written}` is no address to link to"));
                let hint = "write it like `https://example.org/me`, `me@example.org`, `tel:+15550100` or `/cv.pdf`";
                problems.push(error.at(document.span(node)).hint(hint));
                return None;
            }
        }
        Some(link)
    }
}
