//! JSON pointers, in which `*` takes every item.

use super::flags;
use crate::base::diagnostic::suggest;
use crate::formats::{Kind, Node};

/// A node that a pointer leads to.
#[derive(Clone, Copy)]
pub struct Pointed<'a> {
    pub node: &'a Node,
    /// The key or the file name that it stands under, where it is one of several.
    pub name: Option<&'a str>,
    /// The nearest such name above it.
    pub group: Option<&'a str>,
    /// Whether a `*` led to it.
    pub is_one_of_many: bool,
    /// An item on the way that says of itself that it isn't public.
    pub flagged_parent: Option<&'a Node>,
}

impl<'a> Pointed<'a> {
    pub fn whole(node: &'a Node) -> Self {
        Self {
            node,
            name: None,
            group: None,
            is_one_of_many: false,
            flagged_parent: None,
        }
    }

    fn inner(self, node: &'a Node, name: Option<&'a str>) -> Self {
        let is_flagged = self.is_one_of_many && flags::own_flag(self.node).is_some();
        Self {
            node,
            name,
            group: self.name.or(self.group),
            flagged_parent: is_flagged.then_some(self.node).or(self.flagged_parent),
            ..self
        }
    }

    fn items(self) -> Vec<Self> {
        let mut items: Vec<Self> = match &self.node.kind {
            Kind::List(items) => items.iter().map(|item| self.inner(item, None)).collect(),
            _ => (self.node.entries().iter())
                .map(|(key, item)| self.inner(item, key.text()))
                .collect(),
        };
        for item in &mut items {
            item.is_one_of_many = true;
        }
        items
    }

    fn at(self, step: &str) -> Option<Self> {
        let node = match &self.node.kind {
            Kind::List(items) => items.get(step.parse::<usize>().ok()?)?,
            _ => self.node.get(step)?,
        };
        Some(self.inner(node, None))
    }
}

/// Follows a pointer, or says where it went astray. After a `*`, only some items need the rest.
pub fn follow<'a>(root: &'a Node, pointer: &str) -> Result<Vec<Pointed<'a>>, String> {
    let mut reached = vec![Pointed::whole(root)];
    for step in pointer.split('/').skip_while(|step| step.is_empty()) {
        let step = step.replace("~1", "/").replace("~0", "~");
        let mut next = Vec::new();
        for one in &reached {
            match one.at(&step) {
                Some(inner) => next.push(inner),
                None if step == "*" => next.extend(one.items()),
                None => {}
            }
        }
        if next.is_empty()
            && let Some(first) = reached.first()
            && (step != "*" || first.node.text().is_some())
        {
            let keys = (first.node.entries().iter()).filter_map(|(key, _)| key.text());
            let advice = match first.node.kind {
                Kind::List(_) => "this is a list: give an index from 0, or `*` for all".into(),
                _ => suggest(&step, keys),
            };
            return Err(format!("nothing is at `{step}`; {advice}"));
        }
        reached = next;
    }
    Ok(reached)
}
