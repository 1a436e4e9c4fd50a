//! Reads the search index of format 1, which only `call` and `mcp` meet: a published site's pages
//! and worker have a runtime of their own.
//!
//! Its `terms-<n>.json` is `{stem: [weight, form, weight, postings, form, ...]}`, for the stems that
//! hash to `n`. It has no positions and no list of words, so nothing is quoted or guessed.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::files::Failure;
use super::index_files::IndexFiles;
use crate::base::text::hash_text;
use crate::search::format::{Family, Vocabulary};
use crate::search::languages::COMMON_ENGLISH;
use crate::search::matches::{Lookup, Match};
use crate::search::plan::Plan;
use crate::search::runs::Units;

/// The most letters that its stemmer took off, and the most that are taken off a word it lacks.
const LONGEST_ENDING: usize = 12;
const LONGEST_UNSEEN_ENDING: usize = 4;

/// The longest first. An English word's stem is a start of it, but with `i` for a closing `y`.
fn possible_stems(term: &str) -> Vec<String> {
    if !term.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return vec![term.to_owned()];
    }
    let shortest = term.len().saturating_sub(LONGEST_ENDING).max(2);
    let mut stems = Vec::new();
    for start in (shortest.min(term.len())..=term.len())
        .rev()
        .map(|end| &term[..end])
    {
        stems.push(start.to_owned());
        stems.extend(start.strip_suffix('y').map(|rest| format!("{rest}i")));
    }
    stems
}

fn family(stem: &str, entry: &Value) -> Option<Family> {
    let (weight, forms) = entry.as_array()?.split_first()?;
    let forms = Vec::from_iter(forms.chunks(3));
    serde_json::from_value(serde_json::json!([stem, weight, forms])).ok()
}

pub fn look_up(files: &IndexFiles, query: &str) -> Result<(Plan, Vec<Lookup>), Failure> {
    let common = Vec::from_iter(COMMON_ENGLISH.split(' ').map(String::from));
    let vocabulary = Vocabulary {
        common,
        ..Vocabulary::default()
    };
    let mut plan = Plan::new(query, &vocabulary, Units::Characters);
    plan.phrases.clear();
    let shard_of = |stem: &String| hash_text(stem, 0) % files.index.shards;
    let stems: Vec<_> = plan.terms.iter().map(|term| possible_stems(term)).collect();
    let shards: BTreeMap<u32, Map<String, Value>> =
        files.load_numbered("terms", stems.iter().flatten().map(shard_of))?;

    let mut lookups = Vec::new();
    for (term, stems) in plan.terms.iter().zip(&stems) {
        let entries =
            (stems.iter()).filter_map(|stem| Some((stem, shards[&shard_of(stem)].get(stem)?)));
        let families: Option<Vec<Family>> =
            entries.map(|(stem, entry)| family(stem, entry)).collect();
        let families = families.ok_or_else(|| files.malformed())?;
        let is_near = |family: &&Family| {
            let ending = term.len() - family.stem.len();
            ending <= LONGEST_UNSEEN_ENDING && ending < family.stem.len()
        };
        let exact = families.iter().find(|family| family.has(term));
        let found = exact.or(families.iter().find(is_near)).map(|family| Match {
            family: family.clone(),
            form: term.clone(),
            positions: None,
        });
        lookups.push(Lookup {
            matches: Vec::from_iter(found),
            ..Lookup::default()
        });
    }
    Ok((plan, lookups))
}
