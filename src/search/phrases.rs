//! Finds the records that have a phrase. `src/js/runtime/phrases.js` is the same rule in
//! JavaScript.

use rustc_hash::FxHashSet;

use super::matches::Lookup;
use super::packing::unpack;
use super::plan::Phrase;

/// A record, and a position in it.
type Place = (u32, u32);

/// Where the form of a term stands, with any accents. `None` if the index is malformed.
fn places(term: &Lookup) -> Option<Vec<Place>> {
    let mut places = Vec::new();
    for found in &term.matches {
        let forms = found.family.forms.iter().zip(found.positions.as_ref()?);
        for (form, positions) in forms.filter(|(form, _)| form.text == found.form) {
            let gaps = unpack(positions)?;
            for (posting, gaps) in form.postings()?.iter().zip(gaps.split(|gap| *gap == 0)) {
                let mut position = 0u32;
                for gap in gaps {
                    position = position.checked_add(*gap)?;
                    places.push((posting.record, position));
                }
            }
        }
    }
    Some(places)
}

/// Those of `records` that have the phrase. A term whose files are past the limit of a search
/// stands for any word. `None` if the index is malformed.
pub fn having(phrase: &Phrase, terms: &[Lookup], mut records: Vec<u32>) -> Option<Vec<u32>> {
    let mut starts: Option<FxHashSet<Place>> = None;
    for (number, offset) in &phrase.terms {
        let term = &terms[*number];
        if term.is_ignored || term.matches.iter().any(|found| found.positions.is_none()) {
            continue;
        }
        let start = |(record, position): Place| Some((record, position.checked_sub(*offset)?));
        let own = places(term)?.into_iter().filter_map(start);
        let is_still = |place: &Place| starts.as_ref().is_none_or(|all| all.contains(place));
        starts = Some(own.filter(is_still).collect());
    }
    if let Some(starts) = starts {
        let having: FxHashSet<u32> = starts.into_iter().map(|(record, _)| record).collect();
        records.retain(|record| having.contains(record));
    }
    Some(records)
}
