//! `join`, renamed, combined and computed fields, and `*` in pointers.

use serde_json::json;

use crate::support::*;

const SLOTS: &str = "\
id,start,talk_id
s1,2026-03-02T10:00,7
s2,2026-03-03T09:00,8
s3,2026-03-03T12:00,
";
const TALKS: &str = "\
- { id: '7', title: Tides, abstract: '<p>High &amp; <b>low</b></p>', speaker_ids: [b, a], fee: zqzfee }
- { id: '8', title: Knots, speaker_ids: [a] }
- { id: '9', title: zqzunscheduled, speaker_ids: [] }
";
const PEOPLE: &str = "\
- { id: a, first: Ada, last: Oak, phone: zqzphone, listed: true }
- { id: b, first: Ben, last: Elm, phone: zqzphone, listed: false }
";
const TALK: &str = "join:\n  talk: { from: data/talks, by: talk_id }";

/// The tool's own keys start on line 4.
fn conference(keys: &str) -> Site {
    Site::new()
        .file("data/talks.yaml", TALKS)
        .file("data/people.yaml", PEOPLE)
        .data_tool("csv", SLOTS, keys)
}

#[test]
fn joins_chain_and_publish_only_the_named_fields() {
    let site = conference(&format!(
        "{TALK}\n  speakers: {{ from: data/people, by: talk.speaker_ids }}\n\
         types: {{ talk.abstract: html }}\n\
         fields: [id, {{ title: talk.title }}, {{ about: talk.abstract }}, speakers.first]"
    ))
    .built();
    let both = json!([{ "first": "Ben" }, { "first": "Ada" }]);
    assert_eq!(
        site.call("t", json!({}))["items"],
        json!([
            { "id": "s1", "title": "Tides", "about": "High & low", "speakers": both },
            { "id": "s2", "title": "Knots", "speakers": [{ "first": "Ada" }] },
            { "id": "s3" },
        ])
    );
    assert_eq!(site.mentioning("zqz"), NONE);
}

#[test]
fn where_narrows_either_side_of_a_join() {
    let site = conference(&format!(
        "{TALK}\n  speakers: {{ from: data/people, by: talk.speaker_ids, where: {{ listed: true }} }}\n\
         where: {{ talk.fee: {{ exists: true }} }}\nfields: [id, speakers.first]"
    ))
    .built();
    let items = json!([{ "id": "s1", "speakers": [{ "first": "Ada" }] }]);
    assert_eq!(site.call("t", json!({}))["items"], items);
    assert_eq!(site.mentioning("zqz"), NONE);
}

#[test]
fn many_gives_all_that_match_and_length_counts_them() {
    let keys = "from: data/people\n\
        join: { talks: { from: data/talks, by: id, match: speaker_ids, many: true } }\n\
        fields: [id, { titles: talks.title }, { talk_count: talks.length }]\n\
        filters: { at_least: { field: talk_count, op: gte } }";
    let site = conference("").tool(keys).built();
    assert_eq!(
        site.call("t", json!({ "at_least": 2 }))["items"],
        json!([{ "id": "a", "titles": ["Tides", "Knots"], "talk_count": 2 }])
    );
}

#[test]
fn a_combined_field_is_a_text_an_instant_or_a_list() {
    let data = "id,day,time,home,away\na,2026-03-01,9:00,Oak,Elm\nb,2026-03-01,14:00,Ash,Oak\nc,2026-03-02,8:00,Elm,\n";
    let keys = "types: { teams: list }\n\
        fields: [id, { start: [day, time] }, { teams: [home, away] }, { name: [home, away] }]\n\
        filters: { teams: { many: all }, after: { field: start, op: gte } }";
    let site = Site::new().data_tool("csv", data, keys).built();
    assert_eq!(site.ids("t", json!({ "teams": "oak" })), ["a", "b"]);
    assert_eq!(
        site.call("t", json!({ "teams": "elm", "after": "2026-03-01T10:00" }))["items"],
        json!([{ "id": "c", "start": "2026-03-02 8:00", "teams": ["Elm"], "name": "Elm" }])
    );
}

#[test]
fn a_star_takes_every_item() {
    let data =
        "gold: { members: [{ id: a }, { id: b }] }\nnone: {}\nsilver: { members: [{ id: c }] }";
    let site = Site::new()
        .file("data/d.yaml", data)
        .tool("from: data/d#/*/members");
    assert_eq!(site.built().ids("t", json!({})), ["a", "b", "c"]);
}

#[test]
fn an_id_that_matches_nothing_is_a_warning_at_its_row() {
    let site = conference(&format!("{TALK}\nfields: [id, talk.title]"));
    site.write("data/d.csv", SLOTS.replace(",8", ",88"));
    site.warned(&[
        "unmatched-join",
        "data/d.csv:3",
        "finds no id `88` in data/talks",
    ]);
    assert_eq!(site.call("t", json!({}))["items"][1], json!({ "id": "s2" }));
}

#[test]
fn a_joined_record_that_says_it_is_a_draft_is_left_out() {
    let site = conference(&format!("{TALK}\nfields: [id, talk.title]"));
    site.write(
        "data/talks.yaml",
        TALKS.replace("title: Knots", "title: Knots, draft: true"),
    );
    site.guessed(&["not-hidden", "data/talks.yaml:2"]);
    assert_eq!(site.mentioning("Knots"), NONE);
}

#[test]
fn each_bad_definition_has_its_line_and_cause() {
    let with_talk = |keys: &str| format!("{TALK}\n{keys}");
    for (keys, line, cause) in [
        (TALK.to_owned(), 5, "has `join` without `fields`"),
        (
            with_talk("fields: [talk]"),
            6,
            "every field of the joined `talk`",
        ),
        (
            with_talk("fields: [{ all: [id, talk] }]"),
            6,
            "every field of the joined `talk`",
        ),
        (with_talk("fields: [talk.titel]"), 6, "talk.title"),
        (
            with_talk("fields: [{ x: [id, talk.titel] }]"),
            6,
            "talk.title",
        ),
        (
            with_talk("fields: [id]\nsorts: [talk.fee]"),
            7,
            "unpublished field `talk.fee`",
        ),
        (
            with_talk("fields: [{ x: [id, talk.fee] }]\ncount_by: talk.fee"),
            7,
            "unpublished",
        ),
        (
            with_talk("fields: [id, { id: talk.title }]"),
            6,
            "two fields named `id`",
        ),
        (
            TALK.replace("talk_id", "talkid") + "\nfields: [id]",
            5,
            "talk_id",
        ),
        (
            TALK.replace("talks", "tlaks") + "\nfields: [id]",
            5,
            "data/talks",
        ),
        ("fields: [{ a: id, b: start }]".into(), 4, "names one field"),
        (
            "fields: [{ x: [id, start] }]\ntypes: { x: date }".into(),
            5,
            "combines fields",
        ),
        (
            TALK.replace("\n", "\n  p: { from: data/people, by: talk.speaker_ids }\n")
                + "\nfields: [id]",
            5,
            "put `talk` above `p`",
        ),
        ("fields: [id.length]".into(), 4, "types: {id: list}"),
        ("where: { start: { gte: today } }".into(), 4, "today"),
    ] {
        conference(&keys).refused(&[&format!("{TOOLS}:{line}"), cause]);
    }
}

#[test]
fn a_repeated_id_is_refused_at_both_rows() {
    let site = conference(&format!("{TALK}\nfields: [id, talk.title]"));
    site.write("data/talks.yaml", TALKS.replace("'9'", "'8'"));
    site.refused(&["data/talks.yaml:3", "data/talks.yaml:2", "many: true"]);
}

#[test]
fn a_template_gets_a_selection() {
    let selection = "selections:\n  slots:\n    from: data/d\n    \
        join: { talk: { from: data/talks, by: talk_id } }\n    \
        where: { talk_id: { exists: true } }\n    fields: [id, talk.title]\n    sort: -id";
    let body = "{% for slot in selections.slots %}{{ slot.id }}={{ slot.talk.title }};{% endfor %}";
    let site = conference("")
        .config(selection)
        .page("a.md", "templated: true", body);
    assert_has(&site.built().read("a/index.html"), &["s2=Knots;s1=Tides;"]);
}

#[test]
fn a_cell_of_several_ids_is_an_error_under_many_too() {
    let join = "from: data/people\nfields: [id, slots.room]\n\
        join: { slots: { from: data/d, by: id, match: who, many: true } }";
    let site = conference("")
        .file("data/d.csv", "room,who\nhall,a\nshed,a; b\n")
        .tool(join);
    site.refused(&["data/d.csv:3", "types: {slots.who: list}"]);
    let site = site
        .tool(&format!("{join}\ntypes: {{ slots.who: list }}"))
        .built();
    assert_eq!(
        site.call("t", json!({}))["items"][1]["slots"],
        json!([{ "room": "shed" }])
    );
}

#[test]
fn records_under_their_names_can_be_joined() {
    let site = conference("").file("data/m.yaml", "x: { talk_id: 7 }\ny: { talk_id: 8 }");
    let site = site
        .tool(&format!("from: data/m\n{TALK}\nfields: [id, talk.title]"))
        .built();
    assert_eq!(site.ids("t", json!({})), ["x", "y"]);
}

const MEMBERS: &str = "\
- { id: a, terms: [{ state: zqzold, seat: '01' }, { state: OH, seat: '07' }], at: [4.5, 52] }
- { id: b, terms: [{ state: VT, seat: '02' }, { seat: '03' }], votes: [{ '0': 5 }, { '0': 6 }] }
- { id: c, terms: [] }
";

#[test]
fn a_position_picks_one_item_of_a_list() {
    let keys = "types: { seat: integer }\nfilters: { state: {} }\n\
                fields: [id, { state: terms.-1.state }, { seat: terms.0.seat }, { lat: at.1 }, votes.0]";
    let site = Site::new().data_tool("yaml", MEMBERS, keys).built();
    let items = json!([
        { "id": "a", "state": "OH", "seat": 1, "lat": 52 },
        { "id": "b", "seat": 2, "votes": [{ "0": 5 }, { "0": 6 }] },
        { "id": "c" },
    ]);
    assert_eq!(site.call("t", json!({}))["items"], items);
    assert_eq!(site.ids("t", json!({ "state": "OH" })), ["a"]);
    assert!(site.mentioning("zqzold").is_empty());

    let chosen = Site::new().data_tool("yaml", MEMBERS, "where: { terms.0.state: VT }");
    assert_eq!(chosen.built().ids("t", json!({})), ["b"]);
}

#[test]
fn a_picked_item_needs_a_name() {
    for keys in ["fields: [terms.-1.state]", "sorts: [terms.-1.state]"] {
        (Site::new().data_tool("yaml", MEMBERS, keys))
            .refused(&["needs a name", "`{ state: terms.-1.state }`"]);
    }
}

#[test]
fn group_is_the_key_above_a_record() {
    let seats = |file: &str, from: &str| {
        let keys = "join: { member: { from: data/members, by: who } }\n\
                    fields: [group, { state: member.terms.-1.state }]";
        let site = Site::new().file("data/members.yaml", MEMBERS);
        let site = site.file("data/seats.yaml", file);
        let site = site.tool(&format!("from: {from}\n{keys}")).built();
        assert!(site.mentioning("zqzold").is_empty());
        site.call("t", json!({}))["items"].clone()
    };
    let keyed = json!([{ "group": "farms", "state": "OH" }, { "group": "2025" }]);
    let lists = "farms: [{ who: a }]\n2025: [{ who: b }]";
    assert_eq!(seats(lists, "data/seats#/*"), keyed);
    assert_eq!(seats(lists, "data/seats#/*/*"), keyed);
    let deeper = "farms: { held: [{ who: a }] }\n2025: { held: [{ who: b }] }";
    assert_eq!(seats(deeper, "data/seats#/*/held"), keyed);
    let own = "farms: [{ who: b, group: x }]\n2025: [{ who: b }]";
    assert_eq!(seats(own, "data/seats#/*"), json!([{ "group": "x" }, {}]));
}

#[test]
fn a_group_takes_a_declared_type() {
    let keys = "from: data/d#/*\ntypes: { group: integer }\nwhere: { group: { gte: 2025 } }";
    let site = Site::new().file("data/d.yaml", "2024: [{ id: a }]\n2025: [{ id: b }]");
    let answer = site.tool(keys).built().call("t", json!({}));
    assert_eq!(answer["items"], json!([{ "id": "b", "group": 2025 }]));
}
