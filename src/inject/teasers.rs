//! Takes a hidden page's title and words out of the pages on which the generator lists it.
//!
//! A teaser is a link to the hidden page or its title, with the lines near it that show that
//! page's words. Texts are compared by their letters alone, so that markup, typography and
//! numbering make no difference.

use rustc_hash::FxHashSet;

use crate::base::text::fold;

/// Two texts that share this many bytes, about five words, have one source.
const RUN: usize = 24;
/// A shorter title or opening could stand inside any word.
const SHORTEST_OPENING: usize = 5;
/// A teaser ends after this many lines of other words. Its date, author and tags are such lines.
const GAP: usize = 3;

pub struct Words {
    text: String,
    runs: FxHashSet<[u8; RUN]>,
    /// The first lines, where they are too short to be found as a run.
    openings: Vec<String>,
}

impl Words {
    /// `markdown` starts with a line each for the title and any summary.
    pub fn new(markdown: &str) -> Self {
        let text = letters(markdown);
        let lines = markdown
            .lines()
            .map(letters)
            .filter(|line| !line.is_empty())
            .take(4);
        let openings = lines
            .filter(|line| (SHORTEST_OPENING..RUN).contains(&line.len()))
            .collect();
        Self {
            runs: runs(&text).collect(),
            openings,
            text,
        }
    }

    pub fn has_line(&self, markdown: &str) -> bool {
        self.has(&letters(markdown))
    }

    /// Whether most of a line's letters stand here.
    fn has(&self, line: &str) -> bool {
        let all = runs(line).count();
        if all == 0 {
            return !line.is_empty() && self.text.contains(line);
        }
        let shared = runs(line).filter(|run| self.runs.contains(run)).count();
        2 * shared >= all
    }

    /// Whether a line shows any of these words.
    fn are_in(&self, line: &str) -> bool {
        let words = letters(line);
        runs(&words).any(|run| self.runs.contains(&run))
            || self.openings.iter().any(|opening| words.contains(opening))
            // A short link is another page's title, which this text may only mention.
            || (!line.contains("](") && self.has(&words))
    }
}

fn runs(text: &str) -> impl Iterator<Item = [u8; RUN]> {
    text.as_bytes()
        .windows(RUN)
        .filter_map(|run| run.try_into().ok())
}

/// Without the links' addresses, which differ from page to page.
fn letters(markdown: &str) -> String {
    let mut pieces = markdown.split("](");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        text.push_str(piece.split_once(')').map_or(piece, |(_, rest)| rest));
    }
    fold(&text).chars().filter(|c| c.is_alphabetic()).collect()
}

/// The hidden pages that a line links to, and the line without those links.
fn unlinked<'a>(
    line: &str,
    hidden: &impl Fn(&str) -> Option<&'a Words>,
) -> (Vec<&'a Words>, String) {
    let mut pieces = line.split("](");
    let mut pages = Vec::new();
    let mut rest = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some(page) = piece.split([')', ' ']).next().and_then(hidden) else {
            rest.push_str("](");
            rest.push_str(piece);
            continue;
        };
        rest.truncate(link_start(&rest));
        rest.push_str(piece.split_once(')').map_or("", |(_, after)| after));
        pages.push(page);
    }
    (pages, rest)
}

/// Where the link starts whose text runs to the end of `line`. That text may hold an image, and may
/// have started on an earlier line.
fn link_start(line: &str) -> usize {
    let mut depth = 0;
    for (offset, c) in line.char_indices().rev() {
        match c {
            '[' if depth == 0 => return offset,
            '[' => depth -= 1,
            ']' => depth += 1,
            _ => {}
        }
    }
    0
}

/// `hidden` gives the words of the hidden page that an address leads to, and `titled` those of
/// the one with a title. What the page's own `source` says is kept.
pub fn without<'a>(
    markdown: &str,
    source: &dyn Fn() -> Words,
    hidden: impl Fn(&str) -> Option<&'a Words>,
    titled: impl Fn(&str) -> Option<&'a Words>,
) -> String {
    let source = std::cell::LazyCell::new(source);
    let is_own = |line: &str| line.trim_start().starts_with("```") || source.has_line(line);
    let mut lines: Vec<String> = markdown.split_inclusive('\n').map(String::from).collect();
    let mut links = Vec::new();
    for (index, line) in lines.iter_mut().enumerate() {
        let (mut pages, rest) = unlinked(line, &hidden);
        if pages.is_empty() {
            // The link to a page that isn't built is missing, or leads nowhere.
            let title = line
                .split_once("](")
                .map_or(line.as_str(), |(before, _)| &before[link_start(before)..]);
            pages.extend(titled(title));
        }
        if !pages.is_empty() && !is_own(line) {
            // A table's row has cells of its own. What is left of another line may be only a date.
            let says_more = rest.starts_with('|') || letters(&rest).len() >= RUN;
            *line = if says_more && rest != *line && !pages.iter().any(|page| page.are_in(&rest)) {
                rest
            } else {
                String::new()
            };
        }
        links.extend(pages.into_iter().map(|page| (index, page)));
    }
    for (index, page) in links {
        let is_teaser = |line: &str| page.are_in(line) && !is_own(line);
        let (before, after) = lines.split_at_mut(index);
        clear_teaser(before.iter_mut().rev(), is_teaser);
        clear_teaser(after.iter_mut(), is_teaser);
    }
    lines.concat()
}

/// Empties a teaser's lines, going away from its link until the teaser ends.
fn clear_teaser<'a>(lines: impl Iterator<Item = &'a mut String>, is_teaser: impl Fn(&str) -> bool) {
    /// So many empty lines in a row are other teasers, which are cleared already.
    const MOST_EMPTY: usize = 100;
    let (mut gap, mut empty) = (0, 0);
    for line in lines {
        empty = if line.trim().is_empty() { empty + 1 } else { 0 };
        if empty > MOST_EMPTY {
            break;
        } else if empty > 0 {
            continue;
        }
        if is_teaser(line) {
            line.clear();
            gap = 0;
        } else if gap == GAP {
            break;
        } else {
            gap += 1;
        }
    }
}
