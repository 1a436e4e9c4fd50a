//! BibTeX, as a list of records whose text has no TeX markup.

use std::ops::Range;
use std::sync::Arc;

use biblatex::{
    Bibliography, Chunk, ChunksExt, Entry, Field, Pair, ParseError, ParseErrorKind, Person,
    RawBibliography, RawChunk, RawEntry, Spanned,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::tex::{is_plain_formula, without_markup};
use super::{Kind, Node};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::base::text::one_line;

pub fn parse(source: &Arc<Source>) -> Result<Node> {
    let failed = |error: ParseError| {
        let hint = match error.kind {
            ParseErrorKind::UnknownAbbreviation(_) => {
                "put the text in braces, or add its `@string`"
            }
            ParseErrorKind::DuplicateKey(_) => {
                "an earlier entry has this key: remove or rename one"
            }
            _ => {
                "an entry is like `@book{key, title = {A title}, year = 2020}`, \
                 with its braces in pairs and `\\$` for a dollar sign"
            }
        };
        refusal(source, error.span, &error.kind.to_string()).hint(hint)
    };
    // The parser takes the `{}` of `\o{}` for a letter to strike through. Each offset stays as it is.
    let text = source.text.replace(r"\o{}", r"{\o}");
    let mut raw = RawBibliography::parse(&text).map_err(failed)?;
    if raw.entries.is_empty() && raw.abbreviations.is_empty() && has_content(&source.text) {
        let hint = "export it as BibTeX, whose entries start like `@article{key,`";
        return Err(refusal(source, 0..0, "the file has no entry").hint(hint));
    }
    expand_strings(&mut raw, source)?;
    // As in BibTeX, the first of two fields counts.
    for entry in &mut raw.entries {
        let mut seen = FxHashSet::default();
        (entry.v.fields)
            .retain(|field| seen.insert(field.key.v.to_ascii_lowercase()) || is_reference(field));
    }
    let written = raw.entries.clone();
    // The parser would follow a circle of these without end.
    for entry in &mut raw.entries {
        (entry.v.fields).retain(|field| !is_reference(field));
    }
    let parsed = Bibliography::from_raw(raw).map_err(failed)?;

    let own_fields = |(written, entry): (&Spanned<RawEntry>, &Entry)| fields(&written.v, entry);
    let own: Vec<_> = written.iter().zip(parsed.iter()).map(own_fields).collect();
    let keys = written.iter().map(|entry| entry.v.key.v.to_lowercase());
    let by_key: FxHashMap<String, _> = keys.zip(&own).collect();
    let mut records = Vec::with_capacity(own.len());
    for (entry, fields) in written.iter().zip(&own) {
        let mut fields = fields.clone();
        let references = (entry.v.fields.iter()).filter(|field| is_reference(field));
        for reference in references {
            if let Some(parent) = by_key.get(&as_written(&reference.value.v).to_lowercase()) {
                inherit(&mut fields, parent);
            }
        }
        records.push(Node::new(Kind::Map(fields), entry.span.clone()));
    }
    Ok(Node::new(Kind::List(records), 0..0))
}

fn refusal(source: &Arc<Source>, range: Range<usize>, problem: &str) -> Diagnostic {
    Diagnostic::error(format!("invalid BibTeX: {problem}")).at(Span::new(source, range))
}

fn has_content(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    lines.any(|line| !line.is_empty() && !line.starts_with(['%', '@']))
}

fn is_reference(field: &Pair) -> bool {
    let name = field.key.v.to_ascii_lowercase();
    name == "crossref" || name == "xdata"
}

/// Puts each `@string` in the place of its name. As in BibTeX, a name's case doesn't count, and a
/// string can use only those before it. That, and the limits, keep the parser's recursion short.
fn expand_strings<'s>(raw: &mut RawBibliography<'s>, source: &Arc<Source>) -> Result<()> {
    let mut room = source.text.len() + limits::ALIAS_BYTES;
    let mut expand = |pair: &Pair<'s>, known: &FxHashMap<String, Field<'s>>| {
        let mut chunks = Vec::new();
        for chunk in &pair.value.v {
            let meant = match chunk.v {
                RawChunk::Abbreviation(name) => known.get(&name.to_lowercase()),
                RawChunk::Normal(_) => None,
            };
            for part in meant.map_or(std::slice::from_ref(chunk), Vec::as_slice) {
                let (RawChunk::Normal(text) | RawChunk::Abbreviation(text)) = part.v;
                if text.len() >= room || is_too_deep(text) {
                    let problem = "a field is too long or too deeply nested";
                    let error = refusal(source, pair.key.span.clone(), problem);
                    return Err(error.hint("shorten it, or the `@string` that it uses"));
                }
                room -= text.len() + 1;
                chunks.push(part.clone());
            }
        }
        Ok(chunks)
    };
    let mut known = FxHashMap::default();
    for string in std::mem::take(&mut raw.abbreviations) {
        let chunks = expand(&string, &known)?;
        known.insert(string.key.v.to_lowercase(), chunks);
    }
    for field in raw.entries.iter_mut().flat_map(|entry| &mut entry.v.fields) {
        field.value.v = expand(field, &known)?;
        // Exports write `month = June` or `sept` without defining it.
        if field.key.v.eq_ignore_ascii_case("month") {
            for chunk in &mut field.value.v {
                if let RawChunk::Abbreviation(name) = chunk.v
                    && name.len() > 3
                {
                    chunk.v = RawChunk::Normal(name);
                }
            }
        }
    }
    Ok(())
}

fn is_too_deep(text: &str) -> bool {
    let mut depth = 0usize;
    text.bytes().any(|byte| {
        match byte {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limits::NESTING
    })
}

fn text_node(text: &str, range: &Range<usize>) -> Node {
    Node::new(Kind::Text(text.into()), range.clone())
}

/// An entry's own fields, in their written order.
fn fields(written: &RawEntry, entry: &Entry) -> Vec<(Node, Node)> {
    let start = &written.key.span;
    let mut fields = vec![
        (text_node("id", start), text_node(written.key.v, start)),
        (
            text_node("type", start),
            text_node(&written.kind.v.to_lowercase(), start),
        ),
    ];
    for field in &written.fields {
        let name = field.key.v.to_ascii_lowercase();
        let Some(value) = value_of(&name, field, entry) else {
            continue;
        };
        if name == "date"
            && entry.get("year").is_none()
            && let Some(year) = value.text().and_then(|date| date.get(..4))
        {
            let year = Node::new(Kind::from_typed(year), field.value.span.clone());
            fields.push((text_node("year", &field.key.span), year));
        }
        let name = match name.as_str() {
            "id" | "type" => format!("own_{name}"),
            _ => name,
        };
        fields.push((text_node(&name, &field.key.span), value));
    }
    fields
}

/// `None` for an empty field.
fn value_of(name: &str, field: &Pair, entry: &Entry) -> Option<Node> {
    let range = &field.value.span;
    let chunks = entry.get(name)?;
    let text = text_of(chunks);
    if text.is_empty() {
        return None;
    }
    let list = |items: Vec<String>| {
        let items = items.iter().filter(|item| !item.is_empty());
        Kind::List(items.map(|item| text_node(item, range)).collect())
    };
    let kind = match name {
        "author" | "editor" | "translator" => list(names(chunks)?),
        "keywords" => list(text.split([',', ';']).map(one_line).collect()),
        "year" => Kind::from_typed(&text),
        _ if is_address(name, &field.value.v) => Kind::Text(as_written(&field.value.v).into()),
        _ => Kind::Text(text.into()),
    };
    Some(Node::new(kind, range.clone()))
}

/// A formula stays TeX, unless it is plain once its Greek letters are.
fn text_of(chunks: &[Spanned<Chunk>]) -> String {
    const PLACE: char = '\u{fffc}';
    let mut formulas = Vec::new();
    let mut marked = String::new();
    for chunk in chunks {
        match &chunk.v {
            Chunk::Math(formula) if !is_plain_formula(formula) => {
                formulas.push(format!("${}$", one_line(formula)));
                marked.push(PLACE);
            }
            other => marked.extend(other.get().chars().filter(|c| *c != PLACE)),
        }
    }
    let mut formulas = formulas.into_iter();
    let with_formula = |part: &str| [part, &formulas.next().unwrap_or_default()].concat();
    without_markup(&marked)
        .split(PLACE)
        .map(with_formula)
        .collect()
}

fn is_address(name: &str, field: &Field) -> bool {
    let is_link = |text: String| text.starts_with("http") && !text.contains(' ');
    matches!(name, "url" | "doi") || is_link(as_written(field))
}

fn names(chunks: &[Spanned<Chunk>]) -> Option<Vec<String>> {
    let mut chunks = chunks.to_vec();
    for chunk in &mut chunks {
        if let Chunk::Normal(text) = &mut chunk.v {
            *text = text.replace(" AND ", " and ");
        }
    }
    let people: Vec<Person> = chunks.parse().ok()?;
    Some(people.iter().map(full_name).collect())
}

fn full_name(person: &Person) -> String {
    if person.name == "others" && person.given_name.is_empty() {
        return "et al.".into();
    }
    let parts = [
        &person.given_name,
        &person.prefix,
        &person.name,
        &person.suffix,
    ];
    without_markup(&parts.map(String::as_str).join(" "))
}

/// For an address or a key, in which `--` and `~` stand for themselves.
fn as_written(field: &Field) -> String {
    let parts = field.iter().map(|chunk| match chunk.v {
        RawChunk::Normal(text) | RawChunk::Abbreviation(text) => text,
    });
    let text = parts.collect::<String>().replace("\\url", "");
    text.trim().replace(['{', '}', '\\'], "")
}

/// Adds the fields that an entry lacks from the one that it refers to.
fn inherit(fields: &mut Vec<(Node, Node)>, parent: &[(Node, Node)]) {
    for (key, value) in parent {
        let name = match key.text() {
            Some("title") => "booktitle",
            other => other.unwrap_or_default(),
        };
        if fields.iter().all(|(key, _)| key.text() != Some(name)) {
            let key = Node {
                kind: Kind::Text(name.into()),
                ..key.clone()
            };
            fields.push((key, value.clone()));
        }
    }
}
