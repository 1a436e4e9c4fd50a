//! The words with which people keep something private.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::base::exposure::Effect::{self, Draft, Hidden, Noindex, Unlisted, Unpublished};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// As in `private: true`.
    Withholds(Effect),
    /// As in `public: false`.
    Shows(Effect),
    /// As in `do_not_publish: true`.
    Negates,
    /// The value tells, as in `status: draft`.
    State,
    /// Its value is itself private.
    Password,
    /// What a field may hold, as in `internal notes`.
    Content,
    /// It adds nothing, as in `is_draft`.
    Filler,
}

/// Where a word stands. Each place takes fewer words than the one before: `members: true` is about
/// who may read a page, but in data it describes a club.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Place {
    Shortcode,
    FrontMatter,
    Record,
    Folder,
}

use self::Meaning::{Content, Filler, Negates, Password, Shows, State, Withholds};
use self::Place::{Folder, FrontMatter, Record, Shortcode};

/// Words, with their meaning and the last place where they have it.
#[rustfmt::skip]
const WORDS: [(Meaning, Place, &str); 22] = [
    (Withholds(Draft), Folder, "draft drafts unpublished entwurf entwürfe brouillon brouillons borrador borradores 下書き"),
    (Withholds(Draft), FrontMatter, "wip pending unpublish embargoed headless"),
    (Withholds(Unpublished), Folder, "private confidential internal secret secrets privat vertraulich privé privado 非公開 社外秘"),
    (Withholds(Unpublished), FrontMatter, "members friends restricted protected encrypted loginrequired requireslogin authrequired requiresauth"),
    (Withholds(Unpublished), Shortcode, "comment todo encrypt protect paywall premium subscribers redact"),
    (Withholds(Unlisted), Record, "hidden hide unlisted 非表示"),
    (Withholds(Unlisted), FrontMatter, "exclude excluded ignore skip disable disabled"),
    (Withholds(Noindex), FrontMatter, "noindex norobots"),
    (Withholds(Hidden), FrontMatter, "noai noagents nosearch searchhidden"),
    (Shows(Draft), Record, "published publish veröffentlicht publié publicado 掲載 掲載可否"),
    (Shows(Draft), FrontMatter, "render enabled"),
    (Shows(Unpublished), Record, "public consent öffentlich 公開 公開可否"),
    (Shows(Unlisted), Record, "visible show sichtbar anzeigen 表示"),
    (Shows(Unlisted), FrontMatter, "listed list"),
    (Shows(Noindex), FrontMatter, "robots index indexed indexable"),
    (Shows(Hidden), FrontMatter, "agents llm llms mcp search searchable sitemap"),
    (Negates, Record, "no not dont"),
    (State, Record, "status state visibility privacy 状態 ステータス 公開設定 公開状態 公開状況"),
    (State, FrontMatter, "stage access audience"),
    (Password, Record, "password passwords passwd pwd passphrase passcode passwort パスワード 社内メモ 内部メモ"),
    (Content, Record, "note notes comment comments remark remarks memo info details data use id ref link url email mail phone mobile address contact cost price margin salary"),
    (Filler, Record, "is ok do dg directory only engines page post from in for to on site web website online allow seo meta params extra build eleventy collections"),
];

/// Takes a word in lower case.
pub fn meaning(word: &str, place: Place) -> Option<Meaning> {
    static BY_WORD: LazyLock<FxHashMap<&str, Vec<(Meaning, Place)>>> = LazyLock::new(|| {
        let mut by_word = FxHashMap::<_, Vec<_>>::default();
        for (meaning, last_place, words) in WORDS {
            for word in words.split(' ') {
                by_word.entry(word).or_default().push((meaning, last_place));
            }
        }
        by_word
    });
    let (meaning, _) = BY_WORD
        .get(word)?
        .iter()
        .find(|(_, last_place)| place <= *last_place)?;
    Some(*meaning)
}

/// As `meaning`, and also for a slip in a word that matters.
pub fn likely_meaning(word: &str, place: Place) -> Option<Meaning> {
    const MATTERING: [&str; 9] = [
        "draft",
        "agents",
        "published",
        "robots",
        "noindex",
        "headless",
        "private",
        "params",
        "build",
    ];
    let meant = || MATTERING.into_iter().find(|known| is_slip(word, known));
    meaning(word, place).or_else(|| meaning(meant()?, place))
}

pub fn is_slip(word: &str, known: &str) -> bool {
    const OTHER_WORDS: [&str; 4] = ["drift", "daft", "publisher", "primate"];
    // `craft` is a word of its own.
    word.chars().next() == known.chars().next()
        && word.len().abs_diff(known.len()) <= 1
        && strsim::damerau_levenshtein(word, known) <= 1
        && !OTHER_WORDS.contains(&word)
}

/// Whether a shortcode's name says that its body may be meant for no reader. Such names run their
/// words together.
pub fn is_in_shortcode(name: &str) -> bool {
    let name = name.to_lowercase();
    let withholding = WORDS.iter().filter(|(meaning, ..)| {
        matches!(
            meaning,
            Withholds(Draft | Unpublished | Unlisted) | Password
        )
    });
    withholding
        .flat_map(|(.., words)| words.split(' '))
        .any(|word| {
            name.starts_with(word) || name.ends_with(word) || name.contains(&format!("_{word}"))
        })
}
