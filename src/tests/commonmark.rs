use std::process::Command;

use crate::markdown::{Context, Parsed, Syntax};

/// Removes each stretch from `start` through the next `end`.
fn without(html: &str, start: &str, end: &str) -> String {
    let mut pieces = html.split(start);
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |kept, piece| kept + piece.split_once(end).unwrap().1)
}

/// Evens out what the spec leaves to a renderer: how a quote is escaped, and line breaks between tags.
fn normal(html: &str) -> String {
    html.replace("&quot;", "\"")
        .replace("&#x27;", "'")
        .replace(">\n<", "><")
        .trim()
        .to_owned()
}

#[test]
#[ignore = "needs COMMONMARK_SPEC, the path of the spec's text in xz; .ci/run sets it"]
fn every_example_of_the_spec_passes_through_the_page_renderer() {
    let spec = Command::new("xz")
        .args(["-dc", &std::env::var("COMMONMARK_SPEC").unwrap()])
        .output()
        .unwrap();
    let (spec, fence) = (
        String::from_utf8(spec.stdout).unwrap().replace('→', "\t"),
        "`".repeat(32),
    );
    let examples: Vec<_> = spec
        .split(&format!("{fence} example\n"))
        .skip(1)
        .map(|rest| rest.split(&fence).next().unwrap())
        .collect();
    assert_eq!(examples.len(), 652);

    let context = Context {
        title: "A title of its own",
        file: None,
        page_url: "",
        origin: "",
        resolve: &|_| None,
    };
    let comment = regex::Regex::new(r"(?s)<!--(?:-?>|.*?-->)").unwrap();
    for example in examples {
        let dot = example.find("\n.\n").unwrap();
        let (markdown, expected) = (&example[..=dot], &example[dot + 3..]);
        let html = Parsed::new(markdown, Syntax::commonmark())
            .render(&context, None)
            .html;
        // Pages add anchors to headings and make code focusable.
        let mut html =
            without(&html, "<a class=\"anchor\"", "</a>").replace("<pre tabindex=\"0\">", "<pre>");
        html = without(&html, "<span id=", "</span>");
        for level in 1..=6 {
            html = without(
                &html.replace(&format!("<h{level} id="), &format!("<h{level}>\0")),
                "\0",
                ">",
            );
        }
        // Pages leave comments out, and what follows one on its line is then Markdown.
        let expected = match markdown {
            "<!-- foo -->*bar*\n*baz*\n" => "<p><em>bar</em>\n<em>baz</em></p>",
            _ => expected,
        };
        let shown = |html: &str| {
            normal(
                &comment
                    .replace_all(html, "")
                    .replace("\n\n", "\n")
                    .replace(" </p>", "</p>"),
            )
        };
        if expected.contains("<!--") {
            assert_eq!(shown(&html), shown(expected), "for {markdown:?}");
        } else {
            assert_eq!(normal(&html), normal(expected), "for {markdown:?}");
        }
    }
}
