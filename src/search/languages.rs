//! What the build knows of languages: the forms of their words, from Snowball.

use frostem::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use super::tokens::accented;
use crate::base::languages::primary;
use crate::base::likeness::spelled;

/// Left out of a query that has other words.
pub const COMMON_ENGLISH: &str = "\
    a about am an and any anything are as at be been being by can could did do does for from had \
    has have he her here him his how i if in is it its me my of on or our please s she should \
    some something t that the their them there these they this those to us was we were what when \
    where which who why will with would you your";

/// An index lists the endings that its own words have. A small site has few, so these add the
/// usual ones.
pub const ENGLISH_FORMS: &str = "\
    cats boxes walked walking baked baking stopped stopping running begging cutting swimming \
    study studies studied studying quickly manage managed computer creation creative kindness \
    management government happiness powerful adjustable connection connections sensitivity \
    organization emotional dependent dependence activism dangerous readable reliability \
    performance effectively optimization careless cheerfulness";

/// Their texts have English words among their own, such as the names of programs.
const OTHER_SCRIPTS: [&str; 9] = [
    "arabic", "armenian", "greek", "hindi", "nepali", "persian", "russian", "tamil", "yiddish",
];

/// A language that Snowball has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Language(Algorithm);

impl Language {
    pub const ENGLISH: Self = Self(Algorithm::English);

    /// From a tag like `pt-BR`.
    pub fn of(tag: &str) -> Option<Self> {
        let name = primary(tag.trim());
        let name = match name.as_str() {
            "nb" | "nn" => "no",
            other => other,
        };
        Algorithm::from_name(name).ok().map(Self)
    }

    /// Its articles, pronouns and the like, with their accents. The lists also have
    /// some words that people search for, so none is left out of a query. English has `COMMON_ENGLISH`.
    pub fn little_words(self) -> FxHashSet<String> {
        let mut codes = stop_words::available_languages().iter();
        let code = codes.find(|code| self != Self::ENGLISH && Self::of(code) == Some(self));
        let listed = code.and_then(stop_words::lookup).unwrap_or_default();
        listed.iter().map(|word| accented(word)).collect()
    }

    /// What the forms of a word have in common, spelled as search compares it. The word is in
    /// lower case.
    pub fn stem(self, word: &str) -> String {
        let is_foreign = word.is_ascii() && OTHER_SCRIPTS.contains(&self.0.name());
        let language = if is_foreign { Self::ENGLISH } else { self };
        spelled(&Stemmer::new(language.0).stem(word))
    }
}
