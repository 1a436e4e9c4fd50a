//! The JSON Schema of a tool's arguments, as its contract and its spec have it.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct InputSchema {
    #[serde(rename = "type")]
    object: ObjectType,
    pub properties: IndexMap<String, Property>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    #[serde(rename = "additionalProperties")]
    additional_properties: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ObjectType {
    #[default]
    Object,
}

impl InputSchema {
    pub fn with(mut self, name: &str, property: Property) -> Self {
        self.properties.insert(name.to_owned(), property);
        self
    }

    pub fn requiring(name: &str, property: Property) -> Self {
        Self {
            required: vec![name.to_owned()],
            ..Self::default()
        }
        .with(name, property)
    }

    pub fn sorted(&self) -> BTreeMap<&str, &Property> {
        self.properties
            .iter()
            .map(|(name, property)| (name.as_str(), property))
            .collect()
    }

    pub fn requires(&self, name: &str) -> bool {
        self.required.iter().any(|required| required == name)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
    Array,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Property {
    #[serde(rename = "type")]
    pub kind: Type,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// What each value of a list must be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Property>>,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<u32>,
    #[serde(rename = "maxLength", skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<String>,
}

impl Property {
    pub fn new(kind: Type, description: impl Into<String>) -> Self {
        Self {
            kind,
            description: description.into(),
            ..Self::default()
        }
    }

    /// The rule for one value: its own, or that of its items.
    pub fn of_one(&self) -> &Self {
        self.items.as_deref().unwrap_or(self)
    }

    pub fn counting(description: &str) -> Self {
        Self {
            minimum: Some(1),
            ..Self::new(Type::Integer, description)
        }
    }
}
