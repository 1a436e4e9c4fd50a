use crate::base::json::{json_units, units};
use crate::base::text::fold;
use crate::search::tokens::tokens;

#[test]
fn case_accents_and_width_fold_but_voicing_marks_stay() {
    assert_eq!(
        fold("Cafe\u{301} CAFÉ Straße ＲＵＳＴ ｶﾞｲﾄﾞ ΟΔΟΣ"),
        "cafe cafe strasse rust ガイド οδοσ"
    );
}

#[test]
fn tokens_are_words_emoji_and_runs_of_unspaced_script() {
    assert_eq!(
        tokens("c++ and c#, foo_bar 新幹線のrust版🎉🎉").collect::<Vec<_>>(),
        [
            "c++",
            "and",
            "c#",
            "foo",
            "bar",
            "新幹線の",
            "rust",
            "版",
            "🎉",
            "🎉"
        ]
    );
}

#[test]
fn lengths_are_those_of_javascript() {
    for c in ('\0'..='\u{ff}').chain(['東', '\u{2028}', '🎉']) {
        let text = c.to_string().repeat(70);
        assert_eq!(units(&text), text.encode_utf16().count(), "{c:?}");
        assert_eq!(
            json_units(&text) + 2,
            serde_json::to_string(&text).unwrap().encode_utf16().count(),
            "{c:?}"
        );
    }
}
