//! What a tool takes and gives.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::schema;
use crate::runtime::spec::{InputSchema, Type};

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
    /// Arguments that give an answer.
    pub sample: Value,
}

impl Contract {
    pub fn takes_arguments_of(&self, other: &Self) -> bool {
        let has_same_names = self.input.sorted().keys().eq(other.input.sorted().keys());
        has_same_names && (self.kind == ToolKind::Value) == (other.kind == ToolKind::Value)
    }

    /// Makes it cover another that takes the same arguments.
    pub fn widen(&mut self, other: &Self) {
        for (name, property) in &mut self.input.properties {
            let theirs = &other.input.properties[name];
            if theirs.choices != property.choices {
                property.choices.clear();
            }
            if theirs.format != property.format {
                property.format = None;
            }
            property.kind = match (property.kind, theirs.kind) {
                (ours, theirs) if ours == theirs => ours,
                (Type::Integer | Type::Number, Type::Integer | Type::Number) => Type::Number,
                _ => Type::String,
            };
        }
        self.output = schema::either(&self.output, &other.output);
        self.fields.extend(other.fields.iter().cloned());
    }
}
