//! Tells the readings of `<ruby>` from the text that they stand over, which they would break up in
//! plain text.

use pulldown_cmark::Event;

use super::Spanned;

/// Follows the events of a text in order.
#[derive(Default)]
pub struct Readings {
    is_inside: bool,
}

impl Readings {
    /// Whether the next event is the text of a reading.
    pub fn has(&mut self, event: &Event) -> bool {
        match event {
            Event::InlineHtml(html) => {
                let name = html.trim_start_matches('<').split(['>', ' ']).next();
                match name.unwrap_or_default().to_ascii_lowercase().as_str() {
                    "rt" | "rp" => self.is_inside = true,
                    // Their own end tags may be left out.
                    "/rt" | "/rp" | "/ruby" | "rb" => self.is_inside = false,
                    _ => {}
                }
            }
            Event::End(_) => self.is_inside = false,
            _ => {}
        }
        self.is_inside && matches!(event, Event::Text(_))
    }
}

pub fn without_readings<'e>(events: &[Spanned<'e>]) -> Vec<Spanned<'e>> {
    let mut readings = Readings::default();
    let kept = events.iter().filter(|(event, _)| !readings.has(event));
    kept.cloned().collect()
}
