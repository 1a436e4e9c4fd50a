//! What is left open is reported where it opens.

use serde_json::json;

use crate::support::*;

fn assert_reported(file: &str, text: &str, line: usize, closer: &str) {
    let found = Site::new().with_page().file(file, text).diagnostics();
    assert_includes(&found[0], &json!({ "file": file, "line": line }), text);
    assert_has(&found[0].to_string(), &["never closes", closer]);
}

#[test]
fn a_tag_of_a_template() {
    for (text, line, closer) in [
        (
            "a\n{% if page.title %}\n{% for a in [1] %}{% endfor %}\nb\n",
            2,
            "{% endif %}",
        ),
        (
            "{% block a %}\n{%- if a -%}\nx\n\n{% endblock %}\n",
            2,
            "{% endif %}",
        ),
        (
            "{% if a %}\n{% set b = 1 %}\n{% for c in d %}\n\n{% endif %}",
            3,
            "{% endfor %}",
        ),
        (
            "{# {% if a %} #}{% raw %}{% endif %}{% endraw %}\n{% set b %}\n\nc",
            2,
            "{% endset %}",
        ),
        (
            "a\n{{ page.title\n<p>text</p>\n{{ page.content }}\n",
            2,
            "}}",
        ),
        ("a\n{% if page.title\n\ntext here {% endif %}\n", 2, "%}"),
    ] {
        assert_reported("templates/page.html", text, line, closer);
    }
    assert_reported(
        "content/a.md",
        "---\ntemplated: true\n---\n\n{% if page.title %}\n\ntext\n",
        5,
        "{% endif %}",
    );
}

#[test]
fn a_bracket_of_a_data_file_or_of_front_matter() {
    for (file, text, line, closer) in [
        (
            "data/a.yaml",
            "- a: it's [so]\n  b: [c, d\n  e: f\n\n- b: [c]\n",
            2,
            "`]`",
        ),
        (
            "data/a.yaml",
            "- a: 1\n  b: [c, \"]\", # ]\n\n- b: [c]\n",
            2,
            "`]`",
        ),
        ("data/a.yaml", "a: 1\nb: { c: [d]\n\n\n", 2, "`}`"),
        (
            "data/a.json",
            "\n[\n{\"a\": [1, 2]},\n{\"b\": 1}\n",
            2,
            "`]`",
        ),
        ("data/a.json", "[\n{\"a\": [1,\n\"b\": 1}\n]", 2, "`]`"),
        ("data/a.toml", "a = 1\nb = [1,\n2\n\n[c]\nd = 1\n", 2, "`]`"),
        (
            "content/a.md",
            "---\ntitle: A\ntags: [b, c\ndate: 2024-01-01\n---\n]",
            3,
            "`]`",
        ),
    ] {
        assert_reported(file, text, line, closer);
    }
}

#[test]
fn another_fault_keeps_its_own_place() {
    for (file, text, line) in [
        ("data/a.yaml", "a: size [cm\nb: c\n d: e\n", 3),
        ("data/a.json", "[\n{\"a\": 1}\n{\"b\": 1}\n]", 3),
        (
            "templates/page.html",
            "{% if a %}\n{{ a b }}\n{% endif %}",
            2,
        ),
        (
            "templates/page.html",
            "{% if a %}\n{% endfor %}\n{% endif %}",
            2,
        ),
        ("templates/page.html", "{{ a\n b }}", 2),
        (
            "templates/page.html",
            "{% set a = [1,\n 2 3,\n \"{{ x }}\"] %}",
            2,
        ),
        ("data/a.toml", "a = \"\"\"\n[ x\n\"\"\"\nb = \n", 4),
    ] {
        let found = Site::new().with_page().file(file, text).diagnostics();
        assert_includes(&found[0], &json!({ "file": file, "line": line }), text);
        assert_lacks(&found[0].to_string(), &["never closes"]);
    }
}
