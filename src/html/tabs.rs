//! Pairs each tab with the panel that it opens.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use scraper::ElementRef;

use super::tree::{Tree, around, attribute, has_role, is};

/// A tab and its panel.
type Pair<'a> = (ElementRef<'a>, ElementRef<'a>);

/// A tab has one panel at most, and holds none.
pub fn pairs(tree: &Tree) -> Vec<Pair<'_>> {
    let mut pairs = by_roles(tree);
    pairs.extend(by_radio_buttons(tree));
    let mut taken: FxHashSet<_> = pairs
        .iter()
        .flat_map(|(_, panel)| around(**panel))
        .map(|element| element.id())
        .collect();
    pairs.retain(|(tab, _)| taken.insert(tab.id()));
    pairs
}

/// A panel's tab is the one that either of them names, or else the next of the nearest row of tabs
/// that names none.
fn by_roles(tree: &Tree) -> Vec<Pair<'_>> {
    let (mut by_id, mut by_panel) = (FxHashMap::default(), FxHashMap::default());
    let mut rows: Vec<VecDeque<ElementRef>> = Vec::new();
    let mut pairs = Vec::new();
    let mut starts_row = true;
    for element in tree.elements() {
        let id = || attribute(element, "id");
        if has_role(element, "tabpanel") {
            while rows.pop_if(|row| row.is_empty()).is_some() {}
            let named = attribute(element, "aria-labelledby")
                .and_then(|id| by_id.get(id))
                .or_else(|| by_panel.get(id()?));
            let tab = named.copied().or_else(|| rows.last_mut()?.pop_front());
            pairs.extend(tab.map(|tab| (tab, element)));
            starts_row = true;
        } else if has_role(element, "tab") {
            let panel = attribute(element, "aria-controls");
            by_id.extend(id().map(|id| (id, element)));
            by_panel.extend(panel.map(|id| (id, element)));
            if std::mem::take(&mut starts_row) {
                rows.push(VecDeque::new());
            }
            if let (Some(row), None) = (rows.last_mut(), panel) {
                row.push_back(element);
            }
        }
    }
    pairs
}

/// Tabs that need no script: a row of radio buttons' labels, and then an element with as many panels.
fn by_radio_buttons(tree: &Tree) -> Vec<Pair<'_>> {
    let buttons = tree
        .named("input")
        .filter(|input| attribute(*input, "type") == Some("radio"));
    let ids: FxHashSet<&str> = buttons
        .filter_map(|button| attribute(button, "id"))
        .collect();
    let is_tab = |label: &ElementRef| attribute(*label, "for").is_some_and(|id| ids.contains(id));
    let mut pairs = Vec::new();
    if ids.is_empty() {
        return pairs;
    }
    for row in tree.elements() {
        let tabs: Vec<_> = row
            .child_elements()
            .filter(|child| !is(*child, &["input"]))
            .collect();
        if !tabs.is_empty()
            && tabs.iter().all(is_tab)
            && let Some(panels) = row.next_siblings().find_map(ElementRef::wrap)
            && panels.child_elements().count() == tabs.len()
            // The next choices of a form are no panels.
            && !panels.child_elements().any(|panel| is(panel, &["input", "label"]))
        {
            pairs.extend(tabs.into_iter().zip(panels.child_elements()));
        }
    }
    pairs
}
