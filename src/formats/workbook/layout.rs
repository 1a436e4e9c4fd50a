//! What a sheet hides and merges. calamine reads neither, so each format's reader takes them from
//! the sheet's XML.

use std::collections::BTreeSet;
use std::io::BufReader;
use std::ops::RangeInclusive;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{Position, Workbook};
use crate::base::diagnostic::{Result, counted};

#[derive(Default)]
pub struct Layout {
    /// In order, as are the columns.
    pub hidden_rows: Vec<RangeInclusive<u32>>,
    pub hidden_columns: Vec<RangeInclusive<u32>>,
    /// The first cell of each merged block, with its last row.
    pub merged: Vec<(Position, u32)>,
    /// The first formula that was saved without its value.
    pub uncalculated: Option<Position>,
}

fn covers(ranges: &[RangeInclusive<u32>], number: u32) -> bool {
    let next = ranges.partition_point(|range| *range.end() < number);
    ranges
        .get(next)
        .is_some_and(|range| range.contains(&number))
}

impl Layout {
    /// Puts the ranges in order, which a file needn't.
    pub fn sorted(mut self) -> Self {
        self.hidden_rows.sort_by_key(|range| *range.end());
        self.hidden_columns.sort_by_key(|range| *range.end());
        self
    }

    pub fn hides(&self, (row, column): Position) -> bool {
        covers(&self.hidden_rows, row) || covers(&self.hidden_columns, column)
    }

    /// Like "2 hidden rows", with the first row that it concerns.
    pub fn describe_hidden(&self, cells: &[Position]) -> Vec<(String, u32)> {
        let rows = cells.iter().map(|(row, _)| *row);
        let rows = BTreeSet::from_iter(rows.filter(|row| covers(&self.hidden_rows, *row)));
        let columns = cells.iter().map(|(_, column)| *column);
        let columns =
            BTreeSet::from_iter(columns.filter(|column| covers(&self.hidden_columns, *column)));
        let mut all = Vec::new();
        if let Some(first) = rows.first() {
            all.push((counted(rows.len(), "hidden row"), *first));
        }
        if !columns.is_empty() {
            all.push((counted(columns.len(), "hidden column"), 0));
        }
        all
    }
}

/// One step through a part's XML. Names have no prefix.
pub enum Step<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

impl Workbook<'_> {
    pub(super) fn walk(&self, part: &str, mut visit: impl FnMut(Step)) -> Result<()> {
        let mut archive = self.archive()?;
        let index = (0..archive.len()).find(|index| {
            let name = archive.name_for_index(*index);
            name.is_some_and(|name| {
                name.is_ok_and(|name| name.replace('\\', "/").eq_ignore_ascii_case(part))
            })
        });
        let index = index.ok_or_else(|| self.unreadable(format_args!("it lacks {part}")))?;
        let file = archive
            .by_index(index)
            .map_err(|error| self.unreadable(error))?;
        let mut reader = Reader::from_reader(BufReader::new(file));
        reader.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            match reader
                .read_event_into(&mut buffer)
                .map_err(|error| self.unreadable(error))?
            {
                Event::Start(tag) => visit(Step::Open(tag.local_name().as_ref(), &tag)),
                Event::Text(text) => visit(Step::Text(&text)),
                Event::End(tag) => visit(Step::Close(tag.local_name().as_ref())),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}

/// By its name without a prefix.
pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .flatten()
        .find(|found| found.key.local_name().as_ref() == name)?;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
}

pub fn number(tag: &BytesStart, name: &str) -> Option<u32> {
    attribute(tag, name)?.trim().parse().ok()
}
