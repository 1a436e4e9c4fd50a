//! Finds the parts of Markdown that the parser reads past, so that no reader sees them.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::events::Spanned;

/// What follows the bar after a row's last cell. A table has only as many columns as its head.
pub fn surplus(source: &str, tail: Range<usize>) -> Option<Range<usize>> {
    let text = source.get(tail.clone())?.trim_end();
    let start = text.find('|')? + 1;
    (start < text.len()).then_some(tail.start + start..tail.start + text.len())
}

/// The link reference definitions. The parser gives no event for one, and forgets a repeated one,
/// so they are what stands between the blocks.
pub fn definitions(source: &str, events: &[Spanned]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if !source.contains("]:") {
        return found;
    }
    let (mut done, mut depth) = (0, 0);
    for (event, range) in events {
        let position = match event {
            Event::End(end) if is_container(end) => range.end,
            _ => range.start,
        };
        if depth == 0 && done < position {
            found.extend(definitions_in(source, done..position));
        }
        let end = match event {
            Event::Start(Tag::FootnoteDefinition(_)) => {
                range.start
                    + source[range.clone()]
                        .find("]:")
                        .map_or(0, |label| label + 2)
            }
            Event::Start(tag) => {
                depth += usize::from(!is_container(&tag.to_end()));
                range.start
            }
            Event::End(end) => {
                depth -= usize::from(!is_container(end));
                range.end
            }
            _ => range.end,
        };
        done = done.max(end);
    }
    found.extend(definitions_in(source, done..source.len()));
    found
}

fn is_container(tag: &TagEnd) -> bool {
    matches!(
        tag,
        TagEnd::BlockQuote(_) | TagEnd::List(_) | TagEnd::Item | TagEnd::FootnoteDefinition
    )
}

/// All of a gap but for the markers of lists and quotations around it.
fn definitions_in(source: &str, gap: Range<usize>) -> Option<Range<usize>> {
    let text = source.get(gap.clone()).filter(|text| text.contains("]:"))?;
    let last = text.rfind(|c: char| c != '>' && !c.is_whitespace())?;
    let end = text[last..]
        .find('\n')
        .map_or(text.len(), |rest| last + rest);
    Some(gap.start + text.find('[')?..gap.start + end)
}
