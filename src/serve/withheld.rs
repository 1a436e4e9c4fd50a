//! What the server shows at the address of something that won't be public.

use crate::base::exposure::{Effect, Withheld};
use crate::base::urls;
use crate::html::escape;
use crate::pipeline::run::Built;
use crate::publish::notice;

/// What is withheld at a site path. A source that is held back leaves its address to any other.
pub fn at<'a>(site: &'a Built, path: &str) -> Option<&'a Withheld> {
    let wanted = urls::page_path(path)?;
    let is_served = [urls::html_file(&wanted), path.to_owned()]
        .iter()
        .any(|file| site.outputs.get(file).is_some());
    site.withheld.iter().find(|source| {
        source
            .path()
            .is_some_and(|other| other == wanted || other == path)
            && source.is_held_back() != is_served
    })
}

fn advice(source: &Withheld) -> String {
    let mut advice = String::new();
    if matches!(source.mark.effect, Effect::Draft | Effect::Scheduled) {
        advice += " To preview it, run toolpress serve --drafts.";
    }
    if let Some(line) = source.lifting_line() {
        advice += &format!(" That is a guess. To publish it, add this to toolpress.yaml: {line}");
    }
    advice
}

pub fn with_notice(page: &[u8], source: &Withheld) -> Vec<u8> {
    let text = notice::text(&source.mark, &source.name, false);
    notice::with_notice(page, &format!("{text}.{}", advice(source)))
}

/// Stands in for what is held back.
pub fn page(source: &Withheld) -> String {
    let text = notice::text(&source.mark, &source.name, true);
    format!(
        "<!doctype html><html lang=\"en\"><meta name=\"viewport\" content=\"width=device-width\">\
         <meta name=\"color-scheme\" content=\"light dark\"><title>Held back</title>\
         <main style=\"font: 1.1rem/1.5 system-ui; max-width: 40rem; margin: 15vh auto; padding: 1rem\">\
         <h1>Held back</h1><p><code>{}</code></p><p>{}.</p><p>{}</p></main>",
        escape(&source.name),
        escape(&text),
        escape(&advice(source))
    )
}
