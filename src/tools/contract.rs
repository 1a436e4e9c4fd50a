//! What a tool takes and gives.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::schema;
use crate::runtime::spec::{InputSchema, Property, Type};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    Value,
    List,
    Lookup,
    Query,
}

#[derive(Clone)]
pub struct Contract {
    pub kind: ToolKind,
    pub input: InputSchema,
    pub output: Value,
    /// The published top-level fields.
    pub fields: IndexSet<String>,
    /// The fields whose counts are files.
    pub counted: Vec<String>,
    /// Arguments that give an answer.
    pub sample: Value,
}

impl Contract {
    pub fn takes_arguments_of(&self, other: &Self) -> bool {
        let shapes = |contract: &Self| -> Vec<(String, bool)> {
            let properties = contract.input.sorted().into_iter();
            (properties.map(|(name, property)| (name.to_owned(), property.items.is_some())))
                .collect()
        };
        shapes(self) == shapes(other)
            && (self.kind == ToolKind::Value) == (other.kind == ToolKind::Value)
    }

    /// Makes it cover another that takes the same arguments.
    pub fn widen(&mut self, other: &Self) {
        for (name, property) in &mut self.input.properties {
            widen_property(property, &other.input.properties[name]);
        }
        self.output = schema::either(&self.output, &other.output);
        self.fields.extend(other.fields.iter().cloned());
    }
}

fn widen_property(ours: &mut Property, theirs: &Property) {
    if let Some(item) = &mut ours.items {
        return widen_property(item, theirs.of_one());
    }
    if theirs.choices != ours.choices {
        ours.choices.clear();
    }
    ours.maximum = ours.maximum.zip(theirs.maximum).map(|(a, b)| a.max(b));
    ours.kind = match (ours.kind, theirs.kind) {
        (ours, theirs) if ours == theirs => ours,
        (Type::Integer | Type::Number, Type::Integer | Type::Number) => Type::Number,
        _ => Type::String,
    };
}
