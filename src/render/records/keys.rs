//! The key `records`, as authors write it.

use std::ops::Deref;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::base::diagnostic::Problems;
use crate::base::text::caseless;
use crate::config::selection::{FieldEntry, FieldType, JoinKeys, Missing};
use crate::formats::{Node, typed};
use crate::records::declaration::Declaration;
use crate::records::selection::SortKey;
use crate::site::entry::Entry;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Table,
    Cards,
    Timeline,
    Publications,
}

impl Layout {
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Cards => "cards",
            Self::Timeline => "timeline",
            Self::Publications => "publications",
        }
    }

    pub fn is_newest_first(self) -> bool {
        matches!(self, Self::Timeline | Self::Publications)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BlockKeys {
    pub tool: Option<String>,
    pub from: Vec<String>,
    pub join: IndexMap<String, JoinKeys>,
    #[serde(rename = "where")]
    _conditions: Map<String, Value>,
    pub types: IndexMap<String, FieldType>,
    pub missing: Missing,
    pub fields: Option<Vec<FieldEntry>>,
    #[serde(rename = "as")]
    pub layout: Layout,
    /// Its heading.
    pub title: Option<String>,
    pub group_by: Option<String>,
    pub sort: Vec<String>,
    pub limit: Option<usize>,
    /// For prices that are plain numbers: `€`, or `# €` with `#` for the number.
    pub currency: Option<String>,
}

/// One list of records on a page.
pub struct Block {
    keys: BlockKeys,
    pub declaration: Declaration,
}

impl Deref for Block {
    type Target = BlockKeys;
    fn deref(&self) -> &BlockKeys {
        &self.keys
    }
}

impl Block {
    pub fn group_field(&self) -> Option<&str> {
        Some(SortKey::parse(self.group_by.as_deref()?).field)
    }

    /// Names of fields ignore case, and a tool's records have them as the tool spells them.
    pub fn respell(&mut self, known: &[&str]) {
        let keys = &mut self.keys;
        let entries = keys.fields.iter_mut().flatten();
        let names = entries.flat_map(|entry| {
            if entry.is_renamed() {
                vec![&mut entry.path]
            } else {
                vec![&mut entry.name, &mut entry.path]
            }
        });
        for written in keys.sort.iter_mut().chain(&mut keys.group_by).chain(names) {
            let field = SortKey::parse(written).field;
            if !known.contains(&field)
                && let Some(own) = known.iter().find(|own| caseless(own) == caseless(field))
            {
                *written = written.replace(field, own);
            }
        }
    }

    fn read(node: &Node, entry: &Entry, problems: &Problems) -> Option<Self> {
        let source = &entry.front.source;
        let block = Self {
            keys: typed::read(node, source, problems)?,
            declaration: Declaration {
                subject: "`records`".into(),
                tool: None,
                field_prefix: String::new(),
                node: node.clone(),
                source: source.clone(),
            },
        };
        let mut of_selections = ["from", "join", "where", "types", "missing"].into_iter();
        let beside_tool = of_selections.find(|key| node.entry(key).is_some());
        let Some(key) = beside_tool.filter(|_| block.tool.is_some()) else {
            return Some(block);
        };
        let hint = format!(
            "a tool's records are its own choice: move `{key}` to the tool, or write the tool's `from` and `fields` here in place of `tool`"
        );
        let error = block
            .declaration
            .error(&[key], format!("has `{key}` beside `tool`"));
        problems.push(error.hint(hint));
        None
    }
}

/// `None` once `problems` has an error.
pub fn read(entry: &Entry, problems: &Problems) -> Option<Vec<Block>> {
    let nodes = entry
        .records()?
        .items()
        .iter()
        .filter(|node| !node.is_null());
    let blocks = Vec::from_iter(nodes.map(|node| Block::read(node, entry, problems)));
    blocks.into_iter().collect()
}
