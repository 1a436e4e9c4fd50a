//! Decides which column of a block is its title, its picture, its date and so on: by the column's
//! name, or else by its values.

use serde::Serialize;

use super::keys::Layout;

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
    fn names(self) -> &'static str {
        match self {
            Self::Image | Self::Price => "",
            Self::Url => "url link website html",
            Self::Title => "title position jobtitle degree studytype name",
            Self::Subtitle => {
                "company employer organization organisation institution school university awarder issuer publisher entity name venue place"
            }
            Self::Authors => "author authors editor",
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
            Self::Price => &[Kind::Price],
            Self::Start => &[Kind::Date],
            Self::Text if layout != Layout::Publications => &[Kind::Prose],
            _ => &[],
        }
    }

    fn takes(self, kind: Kind) -> bool {
        match self {
            Self::Url => kind == Kind::Link,
            Self::End => !matches!(kind, Kind::Prose | Kind::Link | Kind::Picture),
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
    let mut give = |role: Role, fits: &dyn Fn(&Column) -> bool| {
        if columns.iter().all(|column| column.role != Some(role))
            && let Some(column) =
                (columns.iter_mut()).find(|column| column.role.is_none() && fits(column))
        {
            column.role = Some(role);
        }
    };
    for &role in Role::of(layout) {
        // A job's `role` is its title, but a person's isn't.
        let of_jobs = (role == Role::Title && layout == Layout::Timeline).then_some("role");
        for name in of_jobs.into_iter().chain(role.names().split_whitespace()) {
            give(role, &|column| {
                plain_name(&column.name) == name && role.takes(column.kind)
            });
        }
    }
    for &role in Role::of(layout) {
        for kind in role.kinds(layout) {
            give(role, &|column| {
                column.kind == *kind && plain_name(&column.name) != "id"
            });
        }
    }
}

/// Takes a plain name.
pub fn is_venue(name: &str) -> bool {
    Role::Venue
        .names()
        .split_whitespace()
        .any(|known| known == name)
}
