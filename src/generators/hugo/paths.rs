//! The paths that Hugo gives pages and terms.

use jiff::Zoned;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::base::urls;
use crate::generators::values::{Loose, filled};

/// A name as Hugo writes it in a path.
fn sanitised(text: &str, config: &Value) -> String {
    let is_kept = |c: char| c.is_alphanumeric() || is_combining_mark(c) || "./_#+~-@".contains(c);
    let mut path = String::new();
    let mut follows_space = false;
    for c in text.chars() {
        if is_kept(c) {
            if std::mem::take(&mut follows_space)
                && c != '-'
                && !path.is_empty()
                && !path.ends_with('-')
            {
                path.push('-');
            }
            path.push(c);
        }
        follows_space |= c.is_whitespace();
    }
    if config.is_on("removepathaccents") {
        path = path
            .nfd()
            .filter(|c| !is_combining_mark(*c))
            .nfc()
            .collect();
    }
    if config.is_on("disablepathtolower") {
        path
    } else {
        path.to_lowercase()
    }
}

/// What a pattern's tokens are made of.
#[derive(Default)]
pub struct Located<'a> {
    /// `page`, `section`, `taxonomy` or `term`.
    pub kind: &'a str,
    /// Its source's, without an extension. That of an index is its folder.
    pub path: &'a str,
    /// The nearest folder above it that is a section.
    pub sections: &'a str,
    pub title: String,
    pub slug: Option<String>,
    pub date: Option<Zoned>,
}

/// The pattern for a kind of page in a top-level folder.
pub fn pattern(config: &Value, kind: &str, section: &str) -> Option<String> {
    let key = if section.is_empty() {
        "/".into()
    } else {
        section.to_lowercase()
    };
    let all = &config["permalinks"];
    let for_both = || {
        all[&key]
            .text_at("")
            .filter(|_| matches!(kind, "page" | "term"))
    };
    all[kind][&key].text_at("").or_else(for_both)
}

/// The same pattern in toolpress's tokens, if it has such.
pub fn translated(pattern: &str) -> Option<String> {
    filled(pattern, |token| match token {
        "year" | "month" | "day" | "section" => Some(format!(":{token}")),
        "sections" => Some(":section".into()),
        "title"
        | "slug"
        | "filename"
        | "contentbasename"
        | "slugorfilename"
        | "slugorcontentbasename" => Some(":slug".into()),
        _ => None,
    })
}

impl Located<'_> {
    fn section(&self) -> &str {
        match self.path.split_once('/') {
            Some((first, _)) => first,
            None if self.kind == "page" => "",
            None => self.path,
        }
    }

    /// `None` for a pattern with a token that isn't known.
    pub fn expanded(&self, pattern: &str, config: &Value) -> Option<String> {
        let dated = |format| Some(self.date.as_ref()?.strftime(format).to_string());
        let name = || urls::last_segment(self.path).to_owned();
        let title = || self.title.clone();
        filled(pattern, |token| {
            let text = match token {
                "year" | "2006" => dated("%Y").unwrap_or("1".into()),
                "month" | "01" => dated("%m").unwrap_or("01".into()),
                "day" | "02" => dated("%d").unwrap_or("01".into()),
                "06" => dated("%y")?,
                "1" => dated("%-m")?,
                "2" => dated("%-d")?,
                "monthname" => dated("%B")?,
                "weekday" => dated("%w")?,
                "weekdayname" => dated("%A")?,
                "yearday" => dated("%-j")?,
                "section" | "sectionslug" => self.section().to_owned(),
                "sections" | "sectionslugs" => self.sections.to_owned(),
                "title" => title(),
                "slug" => self.slug.clone().unwrap_or_else(title),
                "filename" | "contentbasename" => name(),
                "slugorfilename" | "slugorcontentbasename" => {
                    self.slug.clone().unwrap_or_else(name)
                }
                _ => return None,
            };
            Some(sanitised(&text.replace('+', " "), config))
        })
    }

    /// Without its language's prefix.
    pub fn site_path(&self, config: &Value) -> Option<String> {
        let path = match (pattern(config, self.kind, self.section()), &self.slug) {
            (Some(pattern), _) if !self.path.is_empty() => self.expanded(&pattern, config)?,
            (_, Some(slug)) if self.kind == "page" => {
                format!("{}/{slug}", urls::parent(self.path).replace(' ', "-"))
            }
            _ => self.path.replace(' ', "-"),
        };
        let path = sanitised(&path, config);
        let is_ugly = config.is_on("uglyurls") || config["uglyurls"][self.section()] == true;
        let is_file = is_ugly && matches!(self.kind, "page" | "term") && !urls::is_html(&path);
        urls::page_path(&if is_file {
            format!("{}.html", path.trim_end_matches('/'))
        } else {
            path
        })
    }
}
