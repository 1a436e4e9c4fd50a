//! Chooses the fields that a draft publishes. Naming one lifts every guess about it, so this leaves
//! out more than a build would.

use indexmap::{IndexMap, IndexSet};

use super::parts::Part;
use crate::base::text::caseless;
use crate::formats::{Document, Format};
use crate::privacy::flags::Flag;
use crate::privacy::names::{is_key, is_private_field, is_private_in_bibliography};
use crate::privacy::vocabulary::Place;
use crate::records::tidy::each_cell;
use crate::records::topics::{Topic, is_of_people, reason_to_keep_back, topic};

/// No author would list more.
const MOST_FIELDS: usize = 200;

#[derive(Default)]
pub struct Fields {
    /// The entries of `fields`.
    pub public: Vec<String>,
    /// The path of each published value.
    pub columns: Vec<String>,
    /// Each with its reason.
    pub left_out: Vec<(String, &'static str)>,
}

/// What a field's values show.
#[derive(Default)]
struct Evidence {
    has_key: bool,
    has_email: bool,
}

fn is_email(text: &str) -> bool {
    let address = text.strip_prefix("mailto:").unwrap_or(text).split_once('@');
    address.is_some_and(|(user, host)| {
        !user.is_empty()
            && !user.contains(['/', ' '])
            && host.contains('.')
            && !host.contains(['/', ' '])
    })
}

pub fn choose(part: &Part, document: &Document) -> Fields {
    let mut paths = IndexMap::<String, Evidence>::new();
    // The top-level keys in the order of a full row, since a table puts empty cells last.
    let mut keys = IndexSet::new();
    let fullest = part.rows.iter().rev().max_by_key(|row| {
        row.entries()
            .iter()
            .filter(|(_, value)| !value.is_null())
            .count()
    });
    for row in fullest.into_iter().chain(&part.rows) {
        keys.extend(row.entries().iter().filter_map(|(key, _)| key.text()));
        each_cell(row, &mut String::new(), &mut |path, cell| {
            let text = cell.text().unwrap_or_default();
            let evidence = match paths.get_mut(path) {
                Some(evidence) => evidence,
                None => paths.entry(path.to_owned()).or_default(),
            };
            evidence.has_key |= is_key(text);
            evidence.has_email |= is_email(text);
        });
    }
    let mut names = Vec::from_iter(paths.keys().map(String::as_str));
    if is_of_people(&document.source.name) || paths.values().any(|evidence| evidence.has_email) {
        names.push("people");
    }
    let is_bibliography = Format::of_file(&document.source.name) == Some(Format::Bibtex);
    let reason = |path: &str, evidence: &Evidence| {
        let is_repeated = document.remarks.repeated.iter().any(|(name, _)| {
            path == name
                || path
                    .rsplit_once('_')
                    .is_some_and(|(start, _)| start == name)
        });
        let heading = document
            .remarks
            .headings
            .iter()
            .find(|(name, _)| name == path);
        let heading = heading.map_or("", |(_, heading)| heading);
        // A single record's ways of contact are there to be published.
        let may_count = |name: &&str| part.is_list || topic(name) != Some(Topic::Contact);
        let by_topic = [path, heading]
            .into_iter()
            .filter(may_count)
            .find_map(|name| reason_to_keep_back(name, &names));
        if is_repeated {
            Some("two columns have this name")
        } else if evidence.has_key {
            Some("it holds what looks like a key")
        } else if is_private_field(path)
            || is_private_field(heading)
            || path.split('.').any(is_private_field)
            || (is_bibliography && is_private_in_bibliography(path))
        {
            Some("it looks private")
        } else if Flag::named(path, Place::Record).is_some_and(|flag| flag.is_switch())
            && topic(path) != Some(Topic::Date)
        {
            Some("it says which records are public")
        } else if part.is_list && evidence.has_email {
            Some("it may be personal")
        } else {
            by_topic
        }
    };

    let mut fields = Fields::default();
    if let Some(field) = part.key_field.filter(|field| !keys.contains(field)) {
        fields.public.push(field.into());
        fields.columns.push(field.into());
    }
    let mut by_key = IndexMap::<&str, Vec<(&String, &Evidence)>>::from_iter(
        keys.iter().map(|key| (*key, Vec::new())),
    );
    for (path, evidence) in &paths {
        let starts = path.match_indices('.').map(|(end, _)| &path[..end]);
        let key = [path.as_str()]
            .into_iter()
            .chain(starts)
            .find(|start| keys.contains(start));
        by_key
            .entry(key.unwrap_or_default())
            .or_default()
            .push((path, evidence));
    }
    let mut seen = IndexSet::new();
    for (key, within) in by_key {
        // `Price` and `price` are one field.
        if key.is_empty() || part.elsewhere.contains(&key) || !seen.insert(caseless(key)) {
            continue;
        }
        if seen.len() > MOST_FIELDS {
            fields
                .left_out
                .push((format!("{key} and all after it"), "there are too many"));
            break;
        }
        if within.is_empty() {
            fields.left_out.push((key.into(), "it is empty"));
            continue;
        }
        let mut kept = Vec::new();
        for (path, evidence) in &within {
            match reason(path, evidence) {
                Some(reason) => fields.left_out.push((path.to_string(), reason)),
                None => kept.push(path.to_string()),
            }
        }
        if kept.len() == within.len() {
            fields.public.push(key.into());
        } else {
            fields.public.extend(kept.iter().take(MOST_FIELDS).cloned());
        }
        fields.columns.extend(kept);
    }
    fields
}
