//! The shortcodes that the generators have themselves, as far as they need no other site's script.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::call::ShortcodeCall;
use crate::html::escape;
use crate::markdown::escapes::fence_for;

/// Its Markdown, or `None` if it is none of these or lacks an argument.
pub fn run(call: &ShortcodeCall) -> Option<String> {
    let segment = |name: &str, place| {
        const KEPT: &percent_encoding::AsciiSet =
            &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'/');
        Some(utf8_percent_encode(&call.text_at(name, place)?, KEPT).to_string())
    };
    let body = call.body.as_deref();
    Some(match call.name.as_str() {
        "comment" => String::new(),
        "raw" | "rawhtml" => body?.to_owned(),
        "highlight" => fenced(&call.text_at("lang", 0).unwrap_or_default(), body?),
        "figure" => figure(call)?,
        "details" => {
            let summary = call.text_at("summary", 0).or(call.text(&["title"]));
            let summary = escape(summary.as_deref().unwrap_or("…"));
            let open = if call.text(&["open"]).is_some_and(|open| open == "true") {
                " open"
            } else {
                ""
            };
            format!(
                "<details{open}><summary>{summary}</summary>\n\n{}\n\n</details>\n",
                body?
            )
        }
        "youtube" => video(
            call,
            "YouTube",
            &format!("www.youtube-nocookie.com/embed/{}", segment("id", 0)?),
        ),
        "vimeo" => video(
            call,
            "Vimeo",
            &format!("player.vimeo.com/video/{}?dnt=1", segment("id", 0)?),
        ),
        "gist" if call.named.is_empty() => {
            let id = segment("id", 1).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()));
            format!(
                "<https://gist.github.com/{}>",
                [segment("user", 0), id]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join("/")
            )
        }
        "x" | "tweet" | "twitter" => {
            let id = segment("id", call.positional.len().saturating_sub(1))?;
            id.parse::<u64>().ok()?;
            format!("<https://x.com/i/status/{id}>")
        }
        "instagram" => format!("<https://www.instagram.com/p/{}/>", segment("id", 0)?),
        _ => return None,
    })
}

/// As a block of code, or within a line if it has only one. The lines keep their indentation.
pub fn fenced(language: &str, code: &str) -> String {
    let fence = fence_for(code);
    if !code.contains('\n') {
        return format!("{fence} {code} {fence}");
    }
    let lines = code
        .trim_start_matches([' ', '\t'])
        .strip_prefix('\n')
        .unwrap_or(code);
    let indentation = lines
        .rsplit('\n')
        .next()
        .filter(|last| last.trim().is_empty())
        .unwrap_or_default();
    format!(
        "\n{indentation}{fence}{language}\n{}\n{indentation}{fence}\n",
        lines.trim_end()
    )
}

fn figure(call: &ShortcodeCall) -> Option<String> {
    let caption = ["title", "caption", "attr"]
        .iter()
        .filter_map(|name| call.text(&[name]));
    let caption = caption
        .chain(call.body.clone())
        .collect::<Vec<_>>()
        .join(" ");
    let source = call
        .text_at("src", 0)
        .or_else(|| call.text(&["image_path", "path"]))?;
    let description = call.text(&["alt"]).unwrap_or_default();
    let mut image = format!(
        r#"<img src="{}" alt="{}""#,
        escape(&source),
        escape(&description)
    );
    for name in ["width", "height"] {
        image.extend(
            call.text(&[name])
                .map(|size| format!(r#" {name}="{}""#, escape(&size))),
        );
    }
    image.push('>');
    if let Some(link) = call.text(&["link"]) {
        image = format!(r#"<a href="{}">{image}</a>"#, escape(&link));
    }
    if !caption.trim().is_empty() {
        // The empty lines let Markdown work in it.
        image += &format!("<figcaption>\n\n{}\n\n</figcaption>", caption.trim());
    }
    Some(format!("<figure>{image}</figure>\n"))
}

fn video(call: &ShortcodeCall, service: &str, address: &str) -> String {
    let title = call.text(&["title"]).unwrap_or_else(|| service.to_owned());
    let attributes = r#"class="video" width="640" height="360" loading="lazy" allowfullscreen"#;
    format!(
        "<iframe src=\"https://{address}\" title=\"{}\" {attributes}></iframe>\n",
        escape(&title)
    )
}
