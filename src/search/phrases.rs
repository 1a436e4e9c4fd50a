//! Finds the records that have a phrase. `src/js/runtime/phrases.js` is the same rule in
//! JavaScript.

use std::cmp::Reverse;

use super::matches::Lookup;
use super::packing::unpack;
use super::plan::Phrase;

/// A packed zero, which ends a record's positions and is part of no other number.
const END: char = '#';

/// A record, and a position in it.
type Place = (u32, u32);

/// Where a phrase starts that has the form of a term, with any accents, `offset` into it. Only the
/// positions in `records` are unpacked. Both lists are sorted. `None` if the index is malformed.
fn starts(term: &Lookup, offset: u32, records: &[u32]) -> Option<Vec<Place>> {
    let mut starts = Vec::new();
    for found in &term.matches {
        let forms = found.family.forms.iter().zip(found.positions.as_ref()?);
        for (form, positions) in forms.filter(|(form, _)| form.text == found.form) {
            for (posting, packed) in form.postings()?.iter().zip(positions.split(END)) {
                if records.binary_search(&posting.record).is_err() {
                    continue;
                }
                let mut position = 0u32;
                for gap in unpack(packed)? {
                    position = position.checked_add(gap)?;
                    let start = position.checked_sub(offset);
                    starts.extend(start.map(|start| (posting.record, start)));
                }
            }
        }
    }
    starts.sort_unstable();
    Some(starts)
}

/// Those of `records` that have the phrase, sorted. A term whose files are past the limit of a
/// search stands for any word. `None` if the index is malformed.
pub fn having(phrase: &Phrase, terms: &[Lookup], mut records: Vec<u32>) -> Option<Vec<u32>> {
    records.sort_unstable();
    // The rarest first, which rules most records out.
    let mut placed = phrase.terms.clone();
    placed.sort_by_key(|(number, _)| Reverse(terms[*number].weight()));
    let mut shared: Option<Vec<Place>> = None;
    for (number, offset) in placed {
        let term = &terms[number];
        if term.is_ignored || term.matches.iter().any(|found| found.positions.is_none()) {
            continue;
        }
        let mut own = starts(term, offset, &records)?;
        if let Some(earlier) = &shared {
            own.retain(|start| earlier.binary_search(start).is_ok());
        }
        records = own.iter().map(|(record, _)| *record).collect();
        records.dedup();
        shared = Some(own);
    }
    Some(records)
}
