//! Finds the parts of Markdown that no reader of its HTML sees.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::events::Spanned;
use super::parse::Parsed;
use super::{notes, summary};
use crate::html::unseen;

/// The source without its hidden elements and surplus table cells, if it has any. The
/// `<!--more-->` that ends the summary stays.
pub fn removed(parsed: &Parsed) -> Option<String> {
    let mut ranges = in_html(parsed);
    let mut cell_end = 0;
    for (event, range) in &parsed.events {
        match event {
            Event::End(TagEnd::TableCell) => cell_end = range.end,
            Event::End(TagEnd::TableRow) => {
                ranges.extend(surplus(parsed.source, cell_end..range.end))
            }
            _ => {}
        }
    }
    notes::without(parsed, ranges)
}

/// What follows the bar after a row's last cell. A table has only as many columns as its head.
fn surplus(source: &str, tail: Range<usize>) -> Option<Range<usize>> {
    let text = source.get(tail.clone())?.trim_end();
    let start = text.find('|')? + 1;
    (start < text.len()).then_some(tail.start + start..tail.start + text.len())
}

/// The comments and hidden elements that stand in no other, in order.
pub fn hidden_ranges(parsed: &Parsed) -> Vec<Range<usize>> {
    let mut ranges = in_html(parsed);
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|inner, outer| inner.start < outer.end);
    ranges
}

fn in_html(parsed: &Parsed) -> Vec<Range<usize>> {
    let (source, events) = (parsed.source, &parsed.events);
    let Some(mut html) = notes::skeleton(parsed) else {
        return Vec::new();
    };
    // Markdown escapes the end of a comment that outlasts its block, but the author meant it.
    for (start, end) in source.match_indices("-->") {
        html.replace_range(start..start + end.len(), end);
    }
    let breaks: Vec<usize> = source
        .match_indices("\n\n")
        .map(|(offset, _)| offset)
        .collect();
    let mut ranges: Vec<_> = unseen::ranges(&html, &breaks)
        .into_iter()
        .map(|range| notes::with_its_line(&html, range))
        .collect();
    let more = events.iter().find(|(event, _)| summary::is_more(event));
    if let Some((_, more)) = more {
        ranges
            .retain(|range| range.start != more.start + html[more.clone()].find('<').unwrap_or(0));
    }
    ranges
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
