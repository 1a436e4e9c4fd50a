//! Mends what the parser would misread, by showing it other characters.
//!
//! A mask is as long as what it covers. So the events of the masked text have the source's offsets,
//! and their text can be put back.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CowStr, Event, LinkType, Tag};
use regex::{Match, Regex};
use rustc_hash::FxHashSet;

use super::events::Spanned;
use super::syntax::Syntax;
use crate::base::edits::{Edits, is_in_ranges};
use crate::base::text::is_east_asian;

/// Each is three bytes long, as the characters that they cover are.
const WIDE_LETTER: &str = "あ";
const WIDE_PUNCTUATION: &str = "。";

pub struct Masks<'a> {
    source: &'a str,
    /// An offset, and what stands there instead.
    characters: Vec<(usize, &'static str)>,
    /// With their delimiters, in order. The parser takes each for a word.
    formulas: Vec<Range<usize>>,
}

impl<'a> Masks<'a> {
    /// `events` are those of the source itself.
    pub fn find(source: &'a str, events: &[Spanned], syntax: Syntax) -> Self {
        let prose = LazyLock::new(|| prose(events));
        let is_prose = |offset| is_in_ranges(&prose, offset);
        let mut masks = Self {
            source,
            characters: Vec::new(),
            formulas: Vec::new(),
        };
        if !source.is_ascii() {
            masks.beside_emphasis(&is_prose);
        }
        if source.contains('\t') {
            masks.after_fences();
        }
        masks.stray_dollars(events);
        if syntax.settings.autolink || syntax.settings.wikilinks {
            masks.in_links(events, syntax);
        }
        if syntax.has_extensions() && (syntax.typesets() || source.contains("$$")) {
            masks.formulas = formulas(source, syntax, &is_prose);
            let read = events.iter().filter_map(|(event, range)| {
                matches!(event, Event::DisplayMath(_)).then_some(range)
            });
            let read: FxHashSet<_> = read.collect();
            masks.formulas.retain(|formula| !read.contains(formula));
        }
        masks
    }

    /// CommonMark takes no `**` between a letter and punctuation for emphasis, which is where it
    /// stands in a script without spaces. Its two neighbours are therefore made alike.
    fn beside_emphasis(&mut self, is_prose: &dyn Fn(usize) -> bool) {
        static MARKS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\*+|~~").expect("the pattern is valid"));
        let source = self.source;
        for marks in MARKS.find_iter(source) {
            let before = source[..marks.start()].char_indices().next_back();
            let after = source[marks.end()..].chars().next();
            let (Some(before), Some(after)) = (before, after.map(|c| (marks.end(), c))) else {
                continue;
            };
            let (letter, other) = match (before.1.is_alphanumeric(), after.1.is_alphanumeric()) {
                (true, false) => (before, after),
                (false, true) => (after, before),
                _ => continue,
            };
            if other.1.is_whitespace() || !(is_east_asian(letter.1) || is_east_asian(other.1)) {
                continue;
            }
            if other.1.len_utf8() == WIDE_LETTER.len() && is_prose(other.0) {
                self.characters.push((other.0, WIDE_LETTER));
            } else if is_east_asian(letter.1) && is_prose(letter.0) && !self.is_emphasised(letter.0)
            {
                self.characters.push((letter.0, WIDE_PUNCTUATION));
            }
        }
    }

    /// Whether a wide letter stands between two marks, with a letter beyond one of them. That mark
    /// needs it to stay a letter.
    fn is_emphasised(&self, offset: usize) -> bool {
        let (before, after) = (
            &self.source[..offset],
            &self.source[offset + WIDE_LETTER.len()..],
        );
        before.ends_with('*')
            && after.starts_with('*')
            && (before
                .trim_end_matches('*')
                .ends_with(char::is_alphanumeric)
                || after
                    .trim_start_matches('*')
                    .starts_with(char::is_alphanumeric))
    }

    /// The parser takes no tab after the fence that closes code, though CommonMark allows one.
    fn after_fences(&mut self) {
        static TABBED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?mR)[`~]{3} *\t[ \t]*$").expect("the pattern is valid"));
        for end in TABBED.find_iter(self.source) {
            let tabs = end.as_str().match_indices('\t');
            self.characters
                .extend(tabs.map(|(offset, _)| (end.start() + offset, " ")));
        }
    }

    /// Two dollars on either side of a link's address or an end tag are no formula, as in
    /// `[$a](/b "$c")`.
    fn stray_dollars(&mut self, events: &[Spanned]) {
        static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\]\((https?:|/|#)|</[a-z]+>").expect("the pattern is valid")
        });
        for (event, range) in events {
            if matches!(event, Event::InlineMath(tex) if MARKUP.is_match(tex)) {
                self.characters.push((range.start, "!"));
            }
        }
    }

    fn in_links(&mut self, events: &[Spanned], syntax: Syntax) {
        let source = self.source;
        for pair in events.windows(2) {
            match pair {
                // `[[1]](#notes)` is an ordinary link.
                [
                    _,
                    (
                        Event::Start(Tag::Link {
                            link_type: LinkType::WikiLink { .. },
                            ..
                        }),
                        range,
                    ),
                ] if source[range.clone()].ends_with("]]")
                    && source[range.end..].starts_with('(') =>
                {
                    self.characters
                        .extend([(range.start + 1, "x"), (range.end - 2, "x")]);
                }
                // `https://example.org/__init__.py` has no emphasis.
                [
                    (Event::Text(text), _),
                    (Event::Start(Tag::Emphasis | Tag::Strong), range),
                ] if syntax.settings.autolink && ends_in_url(text) => {
                    let marks = source[range.start..]
                        .bytes()
                        .take_while(|byte| *byte == b'_');
                    let offsets = range.start..range.start + marks.count();
                    self.characters.extend(offsets.map(|offset| (offset, "x")));
                }
                _ => {}
            }
        }
    }

    /// The masked text, if anything is masked.
    pub fn applied(&self) -> Option<String> {
        if self.characters.is_empty() && self.formulas.is_empty() {
            return None;
        }
        let mut bytes = self.source.as_bytes().to_vec();
        for &(offset, mask) in &self.characters {
            bytes[offset..offset + mask.len()].copy_from_slice(mask.as_bytes());
        }
        for formula in &self.formulas {
            bytes[formula.clone()].fill(b'x');
        }
        String::from_utf8(bytes).ok()
    }

    /// The events of the masked text as events of the source.
    pub fn restore(
        &self,
        masked: &str,
        events: Vec<Spanned>,
        rewrites: &mut Edits,
    ) -> Vec<Spanned<'a>> {
        let mut restored = Vec::with_capacity(events.len());
        for (event, range) in events {
            match event {
                Event::Text(text) if *text == masked[range.clone()] => {
                    self.push_text(range, &mut restored, rewrites);
                }
                other => restored.push((other.into_static(), range)),
            }
        }
        restored
    }

    /// Pushes a stretch of the source as text, but for the formulas in it.
    fn push_text(
        &self,
        mut rest: Range<usize>,
        events: &mut Vec<Spanned<'a>>,
        rewrites: &mut Edits,
    ) {
        let text = |range: Range<usize>| (Event::Text(self.source[range.clone()].into()), range);
        let first = self
            .formulas
            .partition_point(|formula| formula.start < rest.start);
        for formula in self.formulas[first..]
            .iter()
            .take_while(|formula| formula.end <= rest.end)
        {
            events.push(text(rest.start..formula.start));
            events.push((self.formula(formula, rewrites), formula.clone()));
            rest.start = formula.end;
        }
        events.push(text(rest));
    }

    fn formula(&self, range: &Range<usize>, rewrites: &mut Edits) -> Event<'a> {
        let (opening, closing) = (range.start..range.start + 2, range.end - 2..range.end);
        let written = &self.source[opening.end..closing.start];
        let tex = without_quote_marks(written, line_before(self.source, range.start));
        if &self.source[opening.clone()] == "\\(" {
            // Dollars take no space inside them.
            rewrites.replace(
                opening.start..closing.start - written.trim_start().len(),
                "$",
            );
            rewrites.replace(opening.end + written.trim_end().len()..closing.end, "$");
            return Event::InlineMath(tex.trim().to_owned().into());
        }
        rewrites.replace(opening, "$$");
        rewrites.replace(closing, "$$");
        Event::DisplayMath(tex)
    }
}

/// Where the source has words or a displayed formula: no code, HTML or address. The text of a link
/// that is also its label doesn't count, since a mask would part it from its definition.
fn prose(events: &[Spanned]) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut skipped_to = 0;
    for (event, range) in events {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => skipped_to = range.end,
            Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. })
                if !matches!(link_type, LinkType::Inline | LinkType::Reference) =>
            {
                skipped_to = range.end;
            }
            Event::Text(_) | Event::DisplayMath(_) if range.start >= skipped_to => {
                ranges.push(range.clone());
            }
            _ => {}
        }
    }
    ranges
}

fn ends_in_url(text: &str) -> bool {
    let word = text.rsplit(|c: char| !c.is_ascii_graphic()).next();
    word.is_some_and(|word| word.contains("://"))
}

/// The formulas whose delimiters stand in one paragraph, whatever its lines look like.
fn formulas(source: &str, syntax: Syntax, is_prose: &dyn Fn(usize) -> bool) -> Vec<Range<usize>> {
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$\$|\\[\\$()\[\]]|\n[ \t\r>]*\n").expect("the pattern is valid")
    });
    let mut found = Vec::new();
    let mut open: Option<Match> = None;
    for mark in MARKS.find_iter(source) {
        let may_open = || (mark.as_str() == "$$" || syntax.typesets()) && is_prose(mark.end() - 1);
        match (open.map(|opening| opening.as_str()), mark.as_str()) {
            (Some("$$"), "$$") | (Some("\\("), "\\)") | (Some("\\["), "\\]") => {
                let range = open.take().map(|opening| opening.start()..mark.end());
                found.extend(range.filter(|range| is_formula(source, range)));
            }
            (None, "$$" | "\\(" | "\\[") if may_open() => open = Some(mark),
            (_, empty_line) if empty_line.starts_with('\n') => open = None,
            _ => {}
        }
    }
    found
}

/// Tells a formula from prices like `Café $$`, and from brackets that are escaped as in `\[1\]`.
fn is_formula(source: &str, range: &Range<usize>) -> bool {
    let tex = &source[range.start + 2..range.end - 2];
    let is_blank = |text: &str| text.bytes().all(|byte| b" \t\r>".contains(&byte));
    let is_framed = tex.contains('\n')
        && tex.split('\n').next().is_some_and(is_blank)
        && tex.rsplit('\n').next().is_some_and(is_blank);
    let has_own_lines = || {
        let after = source[range.end..].trim_start_matches([' ', '\t', '\r']);
        let before = source[..range.start].trim_end_matches([' ', '\t', '>']);
        (before.is_empty() || before.ends_with('\n'))
            && (after.is_empty() || after.starts_with('\n'))
    };
    let has_signs = tex.contains(['\\', '=', '^', '_', '+']);
    match &source[range.start..range.start + 2] {
        "\\(" => !tex.trim().is_empty(),
        "\\[" => is_framed || (has_own_lines() && has_signs),
        _ => is_framed || (has_own_lines() && has_signs && tex.contains('\n')),
    }
}

/// The start of the line that has this offset, as far as markers of quotations can reach.
fn line_before(source: &str, offset: usize) -> &str {
    const LONGEST: usize = 400;
    let before = &source[source.floor_char_boundary(offset.saturating_sub(LONGEST))..offset];
    before.rsplit('\n').next().unwrap_or_default()
}

/// In a quotation, each later line starts with as many `>` as the first does.
fn without_quote_marks<'a>(written: &'a str, first_line: &str) -> CowStr<'a> {
    let markers = first_line.chars().take_while(|c| !c.is_alphabetic());
    let depth = markers.filter(|c| *c == '>').count();
    if depth == 0 {
        return written.into();
    }
    let mut lines: Vec<&str> = written.split('\n').collect();
    for line in &mut lines[1..] {
        for _ in 0..depth {
            *line = line.trim_start().strip_prefix('>').unwrap_or(line);
        }
    }
    lines.join("\n").into()
}
