//! JSON pointers, in which `*` takes every item.

use crate::base::diagnostic::suggest;
use crate::formats::{Kind, Node};
use crate::privacy::flags::Flag;
use crate::privacy::names;
use crate::privacy::vocabulary::Place;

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
    /// The name and the value of a flag by which an item on the way says that it isn't public.
    pub parent_flag: Option<(&'a str, &'a str)>,
}

impl<'a> Pointed<'a> {
    pub fn whole(node: &'a Node) -> Self {
        Self {
            node,
            name: None,
            group: None,
            is_one_of_many: false,
            parent_flag: None,
        }
    }

    fn inner(self, node: &'a Node, name: Option<&'a str>) -> Self {
        let flag = self.node.entries().iter().find_map(|(key, value)| {
            let (name, text) = key.text().zip(value.text())?;
            Flag::named(name, Place::Record)?
                .effect(text, Place::Record)
                .map(|_| (name, text))
        });
        Self {
            node,
            name,
            group: self.name.or(self.group),
            parent_flag: flag.or(self.parent_flag),
            ..self
        }
    }

    fn items(self) -> Vec<Self> {
        let mut items: Vec<Self> = match &self.node.kind {
            Kind::List(items) => items.iter().map(|item| self.inner(item, None)).collect(),
            _ => {
                // The flag is looked for once, however many items there are.
                let any = self.inner(self.node, None);
                (self.node.entries().iter())
                    .map(|(key, node)| Self {
                        node,
                        name: key.text(),
                        parent_flag: private_group(key, node).or(any.parent_flag),
                        ..any
                    })
                    .collect()
            }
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

/// A list under a key like `drafts` is held back, as a folder of that name is.
fn private_group<'a>(key: &'a Node, list: &Node) -> Option<(&'static str, &'a str)> {
    let name = key.text().filter(|_| matches!(list.kind, Kind::List(_)))?;
    names::folder(&format!("{name}/")).map(|_| ("group", name))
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
