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
    let (spelled_out, storage) = (with_angles(tex), Storage::new());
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

/// TeX takes `\left<` for `\left\langle`, and the parser doesn't.
fn with_angles(tex: &str) -> std::borrow::Cow<'_, str> {
    static SIZED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\\(?:left|right|middle|[bB]igg?[lrm]?)) *([<>])")
            .expect("the pattern is valid")
    });
    SIZED.replace_all(tex, |found: &Captures| {
        let angle = if &found[2] == "<" {
            "\\langle "
        } else {
            "\\rangle "
        };
        [&found[1], angle].concat()
    })
}

fn first_line(message: &str) -> String {
    let line = message.lines().next().unwrap_or_default();
    line.trim_start_matches("parsing error: ").to_owned()
}
