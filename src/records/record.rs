//! One record, and where it comes from.

use std::sync::Arc;

use serde_json::Value;

use super::fields::{Place, Step, values_at};
use crate::base::diagnostic::Diagnostic;
use crate::base::memo::Fingerprint;
use crate::base::source::Span;

pub struct Record {
    pub value: Value,
    pub span: Span,
    /// The number of the page that it stands for, if it stands for one.
    pub page: Option<usize>,
    /// Of its row of data, whichever selection reads that. Only a site with `pages_from` needs it.
    pub identity: Option<Fingerprint>,
    /// What says that it isn't public, as a message quotes it.
    pub flag: Option<String>,
    /// What there is to say if it is published.
    pub doubts: Vec<Diagnostic>,
    /// By filtered field, where each of its values stood in the source, if another filter may read
    /// the same list. A field that is renamed or computed doesn't show that itself.
    pub places: Vec<(Arc<str>, Vec<Place>)>,
}

impl Record {
    /// Empty unless they were noted.
    pub fn places_of(&self, field: &str) -> &[Place] {
        let noted = self.places.iter().find(|(name, _)| **name == *field);
        noted.map_or(&[], |(_, places)| places)
    }

    /// Each value of a field, with its place.
    pub fn placed<'a>(
        &'a self,
        field: &str,
    ) -> impl Iterator<Item = (&'a Value, &'a [Step])> + use<'a> {
        let places = self.places_of(field).iter().map(Vec::as_slice);
        let values = values_at(&self.value, field).into_iter();
        values.zip(places.chain(std::iter::repeat(&[][..])))
    }
}
