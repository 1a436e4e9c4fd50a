//! One record as the components of `records` get it. Its keys are public: `docs/records.md` lists them.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::keys::Layout;
use super::roles::{self, Column, Kind, Role, plain_name};
use crate::base::urls::{self, BaseUrl};
use crate::media::is_document;
use crate::records::reading::Reading;
use crate::render::fields::ListedField;

#[derive(Default, Serialize)]
pub struct Item {
    /// Where its title leads.
    url: Option<String>,
    image: Option<String>,
    title: Option<ListedField>,
    subtitle: Option<ListedField>,
    authors: Option<ListedField>,
    venue: Option<ListedField>,
    start: Option<ListedField>,
    end: Option<ListedField>,
    /// Whether it has begun, and has no end.
    is_ongoing: bool,
    price: Option<ListedField>,
    text: Option<ListedField>,
    points: Option<ListedField>,
    links: Vec<Link>,
    /// The fields that are none of the above.
    details: Vec<ListedField>,
    /// Every field, by name.
    fields: IndexMap<String, ListedField>,
}

#[derive(Serialize)]
struct Link {
    title: String,
    url: String,
}

impl Item {
    pub fn add(&mut self, field: ListedField, column: &Column, layout: Layout) {
        self.fields.insert(field.name.clone(), field.clone());
        let first = &field.values[0];
        let place = match column.role {
            Some(Role::Image) => return self.image.clone_from(&first.image),
            Some(Role::Url) => return self.url.clone_from(&first.url),
            Some(Role::Title) => &mut self.title,
            Some(Role::Subtitle) => &mut self.subtitle,
            Some(Role::Authors) => &mut self.authors,
            Some(Role::Venue) => &mut self.venue,
            Some(Role::Start) => &mut self.start,
            Some(Role::End) => &mut self.end,
            Some(Role::Price) => &mut self.price,
            Some(Role::Text) => &mut self.text,
            Some(Role::Points) => &mut self.points,
            None => return self.add_other(field, column, layout),
        };
        *place = Some(field);
    }

    fn add_other(&mut self, field: ListedField, column: &Column, layout: Layout) {
        let name = plain_name(&field.name);
        // Each entry of a bibliography has its venue under another name.
        if layout == Layout::Publications && self.venue.is_none() && roles::is_venue(&name) {
            self.venue = Some(field);
        } else if let Some(link) = Link::of(&name, &field, column) {
            self.links.push(link);
        } else if name != "id" && column.kind != Kind::Picture {
            self.details.push(field);
        }
    }

    /// Its title leads to its own page, so any other address of it becomes one of its links.
    pub fn link_to_page(&mut self, address: &str, columns: &[Column], base: &BaseUrl) {
        let path = address.strip_prefix(base.as_str()).unwrap_or(address);
        // A record's own field of that name may hold anything.
        let url = if urls::is_local(path) {
            Some([base.path(), path].concat())
        } else {
            urls::completed(address)
        };
        let column = columns.iter().find(|column| column.role == Some(Role::Url));
        if let Some(url) = url
            && let Some(other) = self.url.replace(url)
            && let Some(column) = column
        {
            self.links.push(Link {
                title: column.label.clone(),
                url: other,
            });
        }
    }

    /// For an entry of a CV. A start like `Summer 2016` is a span of its own.
    pub fn settle_end(&mut self) {
        let is_date = |start: &ListedField| {
            let value = Value::from(start.values[0].text.as_str());
            Reading::of_dates(&[&value]).meaning(&value).is_some()
        };
        self.is_ongoing = self.end.is_none() && self.start.as_ref().is_some_and(is_date);
    }
}

impl Link {
    /// `name` is the field's plain one.
    fn of(name: &str, field: &ListedField, column: &Column) -> Option<Self> {
        let value = field.values.first().filter(|_| field.values.len() == 1)?;
        let id = |prefix: &str| {
            let text = value.text.trim();
            let has_prefix = text
                .get(..prefix.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix));
            urls::encode(if has_prefix {
                text[prefix.len()..].trim()
            } else {
                text
            })
            .into_owned()
        };
        let is_arxiv_id = || {
            id("arxiv:")
                .split_once('.')
                .is_some_and(|(month, _)| month.len() == 4 && month.parse::<u16>().is_ok())
        };
        let (title, url) = match (name, &value.url) {
            // DBLP names the source of each entry.
            ("biburl", _) => return None,
            ("doi", Some(url)) => ("DOI", url.clone()),
            ("doi", None) => (
                "DOI",
                format!("https://doi.org/{}", id("doi:").rsplit("doi.org/").next()?),
            ),
            ("arxiv" | "eprint", None) if name == "arxiv" || is_arxiv_id() => {
                ("arXiv", format!("https://arxiv.org/abs/{}", id("arxiv:")))
            }
            ("arxiv", Some(url)) => ("arXiv", url.clone()),
            ("pdf", Some(url)) => ("PDF", url.clone()),
            (_, Some(url)) if column.kind == Kind::Link || is_document(url) => {
                (field.label.as_str(), url.clone())
            }
            _ => return None,
        };
        Some(Self {
            title: title.to_owned(),
            url,
        })
    }
}
