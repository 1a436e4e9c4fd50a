//! The dates that Hugo gives a page, which also decide whether it is built.

use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};
use serde_json::Value;

use crate::formats::date::rfc3339;
use crate::generators::old_site::OldPage;
use crate::generators::values::Loose;

/// Each kind of date, with toolpress's key for it, the keys that toolpress reads for it, and those
/// that only Hugo does.
const KINDS: [(&str, &str, &[&str], &[&str]); 3] = [
    (
        "date",
        "date",
        &["date", "publishdate", "pubdate"],
        &["published", "lastmod", "modified"],
    ),
    (
        "publishdate",
        "publishDate",
        &["publishdate", "pubdate", "published", "date"],
        &["lastmod", "modified"],
    ),
    (
        "expirydate",
        "expiryDate",
        &["expirydate", "unpublishdate"],
        &[],
    ),
];

/// `kind` is a key of the config's `frontmatter`, which may name other keys for it.
pub fn of(page: &OldPage, kind: &str, config: &Value, zone: &TimeZone) -> Option<Zoned> {
    let (_, _, shared, own) = KINDS.iter().find(|(name, ..)| *name == kind)?;
    let mut stated = config["frontmatter"].texts_at(kind);
    if stated.is_empty() {
        stated.push(":default".into());
    }
    stated.iter().find_map(|key| match key.as_str() {
        ":default" => page.date(&[*shared, *own].concat(), zone),
        key => page.date(&[&key.to_lowercase()], zone),
    })
}

/// States each date that toolpress wouldn't find.
pub fn keep(page: &mut OldPage, config: &Value, zone: &TimeZone) {
    for (kind, key, shared, _) in KINDS {
        let date = of(page, kind, config, zone)
            .filter(|date| Some(date) != page.date(shared, zone).as_ref());
        let is_plain_date = kind == "publishdate" && date == of(page, "date", config, zone);
        if let Some(date) = date.filter(|_| !is_plain_date) {
            page.set(key, rfc3339(&date));
        }
    }
    // Such a site gets no schedule.
    let has_expired =
        of(page, "expirydate", config, zone).is_some_and(|end| end.timestamp() < Timestamp::now());
    if config.is_on("buildfuture") && !config.is_on("buildexpired") && has_expired {
        page.hold_back();
    }
}
