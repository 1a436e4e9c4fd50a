//! Finds the tools of a page without asking every tool, as each page may declare its own.

use rustc_hash::FxHashMap;

use super::{Position, Registration, Tool};

/// Tools go by their indexes.
pub struct Placement<'a> {
    tools: &'a [Tool],
    on_many_pages: Vec<usize>,
    by_page: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Placement<'a> {
    pub fn new(tools: &'a [Tool]) -> Self {
        let mut on_many_pages = Vec::new();
        let mut by_page = FxHashMap::<&str, Vec<usize>>::default();
        for (index, tool) in tools.iter().enumerate() {
            match tool.registration() {
                Registration::Page(id) => by_page.entry(id).or_default().push(index),
                _ => on_many_pages.push(index),
            }
        }
        Self {
            tools,
            on_many_pages,
            by_page,
        }
    }

    /// In the order of their definitions.
    pub fn on(&self, page: Position) -> Vec<usize> {
        let own = page.id.and_then(|id| self.by_page.get(id));
        let candidates = self.on_many_pages.iter().chain(own.into_iter().flatten());
        let mut found: Vec<usize> = candidates.copied().collect();
        found.retain(|index| self.tools[*index].input_on(page).is_some());
        found.sort_unstable();
        found
    }
}
