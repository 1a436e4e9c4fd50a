//! Pairs each tab with the panel that it opens.

use std::collections::VecDeque;

use lol_html::html_content::Element;
use rustc_hash::FxHashMap;

/// A tab or a panel, named by its offset.
struct TabPart {
    offset: usize,
    is_panel: bool,
    id: Option<String>,
    /// The id of its counterpart.
    other: Option<String>,
}

#[derive(Default)]
pub struct Tabs(Vec<TabPart>);

impl Tabs {
    pub fn note(&mut self, element: &Element, is_panel: bool) {
        self.0.push(TabPart {
            offset: element.source_location().bytes().start,
            is_panel,
            id: element.get_attribute("id"),
            other: element.get_attribute(if is_panel {
                "aria-labelledby"
            } else {
                "aria-controls"
            }),
        });
    }

    /// Each panel with its tab: the one that either of them names, or else the next of the nearest
    /// row of tabs that names none.
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        let (mut by_id, mut by_panel) = (FxHashMap::default(), FxHashMap::default());
        let mut rows: Vec<VecDeque<usize>> = Vec::new();
        let mut pairs = Vec::new();
        let mut starts_row = true;
        for part in &self.0 {
            if part.is_panel {
                while rows.pop_if(|row| row.is_empty()).is_some() {}
                let named = (part.other.as_ref().and_then(|id| by_id.get(id)))
                    .or_else(|| by_panel.get(part.id.as_ref()?));
                let tab = named.copied().or_else(|| rows.last_mut()?.pop_front());
                pairs.extend(tab.map(|tab| (part.offset, tab)));
            } else {
                by_id.extend(part.id.as_ref().map(|id| (id, part.offset)));
                by_panel.extend(part.other.as_ref().map(|id| (id, part.offset)));
                if starts_row {
                    rows.push(VecDeque::new());
                }
                if let (Some(row), None) = (rows.last_mut(), &part.other) {
                    row.push_back(part.offset);
                }
            }
            starts_row = part.is_panel;
        }
        pairs
    }
}
