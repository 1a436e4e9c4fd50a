//! The paths that Jekyll gives posts, documents and pages.

use indexmap::IndexSet;
use jiff::Zoned;

use crate::base::urls;
use crate::generators::values::filled;

/// Jekyll's `slugify`. `kept` are the signs that stay.
pub fn slugified(text: &str, kept: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && !kept.contains(c));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("-")
}

/// The pattern of posts, from the config's `permalink`.
pub fn of_style(style: &str) -> &str {
    match style {
        "date" => "/:categories/:year/:month/:day/:title:output_ext",
        "pretty" => "/:categories/:year/:month/:day/:title/",
        "ordinal" => "/:categories/:year/:y_day/:title:output_ext",
        "weekdate" => "/:categories/:year/W:week/:short_day/:title:output_ext",
        "none" => "/:categories/:title:output_ext",
        own => own,
    }
}

/// Pages and documents end as posts do.
pub fn with_ending(pattern: &str, style: &str) -> String {
    let ending = if of_style(style).ends_with('/') {
        "/"
    } else {
        ":output_ext"
    };
    [pattern, ending].concat()
}

/// The same pattern in toolpress's tokens, if it has such.
pub fn translated(pattern: &str, collection: &str) -> Option<String> {
    let pattern = filled(pattern, |token| match token {
        "year" | "month" | "day" | "i_month" | "i_day" | "categories" => Some(format!(":{token}")),
        "title" | "slug" | "name" | "path" => Some(":slug".into()),
        "collection" => Some(collection.to_owned()),
        "output_ext" => Some(".html".into()),
        _ => None,
    })?;
    Some(as_file(pattern))
}

/// Jekyll writes `/about` as `about.html`.
pub fn as_file(path: String) -> String {
    if path.ends_with('/') || urls::is_html(&path) || urls::is_plain_file(&path) {
        path
    } else {
        path + ".html"
    }
}

/// What a pattern's tokens are made of.
pub struct Placeholders<'a> {
    /// Empty for a page.
    pub collection: &'a str,
    /// Its file below the collection's folder, without an extension.
    pub stem: &'a str,
    pub slug: String,
    pub date: Option<Zoned>,
    pub categories: Vec<String>,
}

impl Placeholders<'_> {
    /// `None` for a pattern with a token that isn't known.
    pub fn site_path(&self, pattern: &str) -> Option<String> {
        let dated = |format| Some(self.date.as_ref()?.strftime(format).to_string());
        let categories = |change: fn(&str) -> String| {
            let names = self
                .categories
                .iter()
                .map(|name| change(name).to_lowercase());
            Vec::from_iter(IndexSet::<String>::from_iter(names)).join("/")
        };
        let path = filled(pattern, |token| match token {
            "year" => dated("%Y"),
            "short_year" => dated("%y"),
            "month" => dated("%m"),
            "i_month" => dated("%-m"),
            "short_month" => dated("%b"),
            "long_month" => dated("%B"),
            "day" => dated("%d"),
            "i_day" => dated("%-d"),
            "y_day" => dated("%j"),
            "w_year" => dated("%G"),
            "week" => dated("%V"),
            "w_day" => dated("%u"),
            "short_day" => dated("%a"),
            "long_day" => dated("%A"),
            "hour" => dated("%H"),
            "minute" => dated("%M"),
            "second" => dated("%S"),
            "title" => Some(slugified(&self.slug, "._~!$&'()+,;=@")),
            "slug" => Some(slugified(&self.slug, "").to_lowercase()),
            "name" => Some(slugified(urls::last_segment(self.stem), "").to_lowercase()),
            "basename" => Some(urls::last_segment(self.stem).to_owned()),
            "path" if self.collection.is_empty() => Some(urls::parent(self.stem).to_owned()),
            "path" => Some(self.stem.to_owned()),
            "collection" => Some(self.collection.to_owned()),
            "categories" => Some(categories(str::to_owned)),
            "slugified_categories" => Some(categories(|name| slugified(name, ""))),
            "output_ext" => Some(".html".into()),
            _ => None,
        })?;
        urls::page_path(&as_file(urls::decode(&path).into_owned()))
    }
}
