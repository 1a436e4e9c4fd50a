//! Takes a hidden page's title and words out of the pages on which the generator lists it.
//!
//! An entry is a link to the hidden page, with the lines near it that show that page's words. Texts are compared
//! by their letters alone, so that markup, typography and numbering make no difference.

use rustc_hash::FxHashSet;

use crate::base::text::fold;

/// Two texts that share this many bytes, about five words, have one source.
const RUN: usize = 24;
/// A shorter title or opening could stand inside any word.
const SHORTEST_OPENING: usize = 5;
/// An entry ends after this many lines of other words. Its date, author and tags are such lines.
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

    /// Whether most of a line stands here.
    fn has(&self, line: &str) -> bool {
        match runs(line).count() {
            0 => !line.is_empty() && self.text.contains(line),
            all => 2 * runs(line).filter(|run| self.runs.contains(run)).count() >= all,
        }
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
    let first = pieces.next().into_iter();
    let texts =
        first.chain(pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, rest)| rest)));
    fold(&texts.collect::<String>())
        .chars()
        .filter(|c| c.is_alphabetic())
        .collect()
}

/// The hidden pages that a line links to, and the line without those links.
fn unlinked<'a>(
    line: &str,
    hidden: &impl Fn(&str) -> Option<&'a Words>,
) -> (Vec<&'a Words>, String) {
    let mut pieces = line.split("](");
    let (mut pages, mut rest) = (Vec::new(), pieces.next().unwrap_or_default().to_owned());
    for piece in pieces {
        let Some(page) = piece.split([')', ' ']).next().and_then(hidden) else {
            rest.extend(["](", piece]);
            continue;
        };
        // The link's text may hold an image, and may have started on an earlier line.
        let mut depth = 1;
        let opens = |c| {
            depth += i32::from(c == ']') - i32::from(c == '[');
            depth == 0
        };
        rest.truncate(rest.rfind(opens).unwrap_or(0));
        rest.push_str(piece.split_once(')').map_or("", |(_, after)| after));
        pages.push(page);
    }
    (pages, rest)
}

/// `hidden` gives the words of the hidden page that an address leads to. What the page's own `source` says is kept.
pub fn without<'a>(
    markdown: &str,
    source: &dyn Fn() -> Words,
    hidden: impl Fn(&str) -> Option<&'a Words>,
) -> String {
    let source = std::cell::LazyCell::new(source);
    let is_own = |line: &str| line.trim_start().starts_with("```") || source.has(&letters(line));
    let mut lines: Vec<String> = markdown.split_inclusive('\n').map(String::from).collect();
    let mut entries = Vec::new();
    for (at, line) in lines.iter_mut().enumerate() {
        let (pages, rest) = unlinked(line, &hidden);
        if !pages.is_empty() && !is_own(line) {
            // A table's row has cells of its own. What is left of another line may be only a date.
            let says_more = rest.starts_with('|') || letters(&rest).len() >= RUN;
            *line = if says_more && !pages.iter().any(|page| page.are_in(&rest)) {
                rest
            } else {
                String::new()
            };
        }
        entries.extend(pages.into_iter().map(|page| (at, page)));
    }
    for (at, page) in entries {
        let (before, after) = lines.split_at_mut(at);
        let sweep = |near: &mut dyn Iterator<Item = &mut String>| {
            let mut gap = 0;
            for line in near.filter(|line| !line.trim().is_empty()) {
                if page.are_in(line) && !is_own(line) {
                    (*line, gap) = (String::new(), 0);
                } else if gap == GAP {
                    break;
                } else {
                    gap += 1;
                }
            }
        };
        sweep(&mut before.iter_mut().rev());
        sweep(&mut after.iter_mut());
    }
    lines.concat()
}
