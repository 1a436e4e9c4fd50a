//! Decides which column of a block is its title, its picture, its date and so on: by the column's
//! name, or else by its values.

use serde::Serialize;

use super::keys::Layout;
use crate::records::topics::{Topic, topic};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Image,
    Url,
    Title,
    Subtitle,
    Authors,
    Venue,
    Start,
    End,
    Price,
    Text,
    Points,
}

/// What a column's values are.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Picture,
    Link,
    Date,
    /// Of day.
    Time,
    Price,
    Number,
    Flag,
    /// Sentences.
    Prose,
    Text,
}

#[derive(Serialize)]
pub struct Column {
    pub name: String,
    pub label: String,
    pub kind: Kind,
    pub role: Option<Role>,
    /// Whether its values are more than digits and signs, like `13:00〜15:00`.
    #[serde(skip)]
    pub has_letters: bool,
}

impl Role {
    /// In the order in which they choose.
    fn of(layout: Layout) -> &'static [Self] {
        use Role::*;
        match layout {
            Layout::Table => &[Image, Title],
            Layout::Cards => &[Image, Url, Title, Price, Text, Start],
            Layout::Timeline => &[Image, Url, End, Start, Title, Subtitle, Text, Points],
            Layout::Publications => &[Image, Url, Title, Authors, Venue, Start, Text],
        }
    }

    /// The best first. They are those of BibTeX and JSON Resume, and the usual ones.
    fn names(self, layout: Layout) -> &'static str {
        match self {
            Self::Image | Self::Price => "",
            Self::Url => "url link website html",
            // A job's `position` is its title, and a person's `title` isn't.
            Self::Title if layout == Layout::Timeline => {
                "title position role jobtitle degree studytype name"
            }
            Self::Title if layout == Layout::Publications => "title name",
            Self::Title => "name title",
            Self::Subtitle => {
                "company employer organization organisation institution school university awarder issuer publisher entity name venue place"
            }
            Self::Authors => "author authors",
            Self::Venue => {
                "venue journal journaltitle booktitle conference school institution howpublished publisher"
            }
            Self::Start => "startdate start from since year date releasedate period years when",
            Self::End => "enddate end until to",
            Self::Text => "summary description abstract",
            Self::Points => "highlights",
        }
    }

    /// What a column must hold to serve without such a name.
    fn kinds(self, layout: Layout) -> &'static [Kind] {
        match self {
            Self::Image => &[Kind::Picture],
            Self::Title => &[Kind::Text, Kind::Prose],
            Self::Start => &[Kind::Date],
            Self::Text if layout != Layout::Publications => &[Kind::Prose],
            _ => &[],
        }
    }

    fn takes(self, kind: Kind) -> bool {
        match self {
            Self::Url => kind == Kind::Link,
            Self::Start | Self::End => matches!(kind, Kind::Date | Kind::Number | Kind::Text),
            _ => kind != Kind::Link,
        }
    }
}

/// In lower case, and with only its letters and digits.
pub fn plain_name(name: &str) -> String {
    name.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

pub fn assign(columns: &mut [Column], layout: Layout) {
    let prices = columns.iter().filter(|column| column.kind == Kind::Price);
    let prices = Vec::from_iter(prices.map(|column| column.name.clone()));
    let mut give = |role: Role, fits: &dyn Fn(&Column) -> bool| {
        if columns.iter().all(|column| column.role != Some(role))
            && let Some(column) =
                (columns.iter_mut()).find(|column| column.role.is_none() && fits(column))
        {
            column.role = Some(role);
        }
    };
    for &role in Role::of(layout) {
        for name in role.names(layout).split_whitespace() {
            give(role, &|column| {
                plain_name(&column.name) == name && role.takes(column.kind)
            });
        }
    }
    // Of several prices, each needs its name.
    if let [only] = &prices[..]
        && Role::of(layout).contains(&Role::Price)
        && matches!(topic(only), Some(Topic::Price | Topic::Cost))
    {
        give(Role::Price, &|column| column.name == *only);
    }
    let may_name = |column: &Column| column.has_letters && topic(&column.name) != Some(Topic::Code);
    let is_words = |column: &Column| matches!(column.kind, Kind::Text | Kind::Prose);
    give(Role::Title, &|column| {
        is_words(column) && topic(&column.name) == Some(Topic::Title)
    });
    for &role in Role::of(layout) {
        for kind in role.kinds(layout) {
            give(role, &|column| {
                column.kind == *kind && (role != Role::Title || may_name(column))
            });
        }
    }
}

/// Whether it is a CV, where what has no end still lasts. An event without one took a day.
pub fn has_spans(columns: &[Column], layout: Layout) -> bool {
    let name_of = |role| {
        columns
            .iter()
            .find(|column| column.role == Some(role))
            .map(|column| column.name.as_str())
    };
    let is_named = |role, names: &[&str]| {
        name_of(role).is_some_and(|name| names.contains(&plain_name(name).as_str()))
    };
    let is_open = name_of(Role::Start) == Some("startDate") || is_named(Role::Start, &["since"]);
    let has_employer =
        name_of(Role::Subtitle).is_some() && !is_named(Role::Subtitle, &["venue", "place"]);
    let has_jobs = is_named(
        Role::Title,
        &["position", "role", "jobtitle", "degree", "studytype"],
    );
    layout == Layout::Timeline
        && (is_open || (name_of(Role::End).is_some() && (has_employer || has_jobs)))
}

/// Takes a plain name.
pub fn is_venue(name: &str) -> bool {
    Role::Venue
        .names(Layout::Publications)
        .split_whitespace()
        .any(|known| known == name)
}
