//! Typesets TeX as MathML.

use std::convert::Infallible;
use std::sync::LazyLock;
use std::thread;

use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::Content;
use pulldown_latex::{Event, Parser, RenderConfig, Storage, push_mathml};
use regex::{Captures, Regex};

use crate::base::{limits, panics};

/// The formula as a `<math>` element that also holds its TeX, or why it can't be typeset.
pub fn typeset(tex: &str, is_display: bool) -> Result<String, String> {
    /// The parser recurses for each command that takes the next as its argument.
    const STACK_PER_COMMAND: usize = 64 * 1024;
    const COMMANDS_ON_ANY_STACK: usize = 16;
    if tex.len() > limits::FORMULA_BYTES {
        return Err(too_long());
    }
    // It also panics on some faults, such as a letter like `é` where a length is due.
    let typeset = || panics::contained(|| mathml(tex, is_display));
    let commands = tex.matches('\\').count();
    let result = if commands <= COMMANDS_ON_ANY_STACK {
        typeset()
    } else {
        let thread = thread::Builder::new().stack_size(commands * STACK_PER_COMMAND);
        thread::scope(|scope| thread.spawn_scoped(scope, typeset).ok()?.join().ok()?)
    };
    result.unwrap_or_else(|| Err("it can't be read as TeX".into()))
}

fn too_long() -> String {
    format!(
        "it is longer than the limit of {} bytes",
        limits::FORMULA_BYTES
    )
}

fn mathml(tex: &str, is_display: bool) -> Result<String, String> {
    let (spelled_out, storage) = (respelled(tex), Storage::new());
    let mut events = Vec::new();
    for event in Parser::new(&spelled_out, &storage) {
        let event = event.map_err(|error| first_line(&error.to_string()))?;
        // The renderer writes this name as it is.
        if let Event::Content(Content::Function(name)) = event
            && name.contains(['<', '&'])
        {
            return Err("an operator's name can't have `<` or `&`".into());
        }
        // Macros multiply.
        if events.len() > limits::FORMULA_BYTES {
            return Err(too_long());
        }
        events.push(Ok::<_, Infallible>(event));
    }
    let annotation = html_escape::encode_text(tex.trim());
    let config = RenderConfig {
        display_mode: if is_display {
            DisplayMode::Block
        } else {
            DisplayMode::Inline
        },
        ..RenderConfig::with_annotation(&annotation)
    };
    let mut mathml = String::new();
    push_mathml(&mut mathml, events.into_iter(), config).map_err(|error| error.to_string())?;
    // It writes single signs as they are too.
    Ok(mathml.replace("><<", ">&lt;<").replace(">&<", ">&amp;<"))
}

/// In the commands that the parser has. It lacks `\left<`, `\mod`, logos, and all about the numbers of
/// equations.
fn respelled(tex: &str) -> std::borrow::Cow<'_, str> {
    static LACKING: LazyLock<Regex> = LazyLock::new(|| {
        let sized = r"(\\(?:left|right|middle|[bB]igg?[lrm]?)) *([<>])";
        let others = r"\\((?:La|Ka)?TeX)|\\tag\*?\{([^{}]*)\}|\\nonumber|\\notag|\\label\{[^{}]*\}";
        Regex::new(&[sized, others, r"\\mod(?:[0-9]|(?-u:\b))"].join("|"))
            .expect("the pattern is valid")
    });
    LACKING.replace_all(tex, |found: &Captures| {
        match [1, 2, 3, 4].map(|group| Some(found.get(group)?.as_str())) {
            [Some(size), Some("<"), ..] => format!("{size}\\langle "),
            [Some(size), ..] => format!("{size}\\rangle "),
            [_, _, Some(logo), _] => format!("\\text{{{logo}}}"),
            [.., Some(tag)] => format!("\\qquad\\text{{({tag})}}"),
            _ if found[0].starts_with("\\mod") => found[0].replace("\\mod", "\\quad\\text{mod}\\;"),
            _ => " ".into(),
        }
    })
}

fn first_line(message: &str) -> String {
    let line = message.lines().next().unwrap_or_default();
    line.trim_start_matches("parsing error: ").to_owned()
}
