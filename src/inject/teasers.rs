//! Takes a hidden page's title and words out of the pages on which the generator lists it.

use rustc_hash::FxHashSet;

use super::matching::loose;

/// Two texts that share this many bytes of letters and digits, about five words, have one source.
const RUN: usize = 24;

/// A text by its letters and digits, so that markup and typography make no difference.
pub struct Words {
    text: String,
    runs: FxHashSet<[u8; RUN]>,
}

impl Words {
    pub fn new(markdown: &str) -> Self {
        let text = bare(markdown);
        Self { runs: runs(&text).collect(), text }
    }

    /// Whether most of a line's words stand here.
    fn has(&self, line: &str) -> bool {
        match runs(line).count() {
            0 => self.text.contains(line),
            all => 2 * runs(line).filter(|run| self.runs.contains(run)).count() >= all,
        }
    }
}

fn runs(text: &str) -> impl Iterator<Item = [u8; RUN]> {
    text.as_bytes().windows(RUN).filter_map(|run| run.try_into().ok())
}

/// Without the links' addresses, which differ from page to page.
fn bare(markdown: &str) -> String {
    let mut pieces = markdown.split("](");
    let first = pieces.next().into_iter();
    first.chain(pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, rest)| rest))).map(loose).collect()
}

fn addresses(markdown: &str) -> impl Iterator<Item = &str> {
    markdown.split("](").skip(1).filter_map(|piece| piece.split([')', ' ']).next())
}

/// `hidden` gives the words of the hidden page that an address leads to. What the page's own `source` says is kept.
/// `None` if the page links to no hidden one.
pub fn without<'a>(markdown: &str, source: &str, hidden: impl Fn(&str) -> Option<&'a Words>) -> Option<String> {
    let linked: Vec<&Words> = addresses(markdown).collect::<FxHashSet<_>>().into_iter().filter_map(&hidden).collect();
    let source = (!linked.is_empty()).then(|| Words::new(source))?;
    let is_teaser = |line: &str| {
        let (start, words) = (line.trim_start(), bare(line));
        let is_entry = start.starts_with(['#', '-', '[', '|']) && addresses(line).any(|url| hidden(url).is_some());
        let is_lifted = !words.is_empty() && !start.starts_with("```") && linked.iter().any(|page| page.has(&words));
        (is_entry || is_lifted) && (words.is_empty() || !source.has(&words))
    };
    Some(markdown.split_inclusive('\n').filter(|line| !is_teaser(line)).collect())
}
