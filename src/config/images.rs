//! The setting `images`: the widths that photos are resized to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::formats::{Document, typed};

/// For the schema. The value is read from its node.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes the value")]
pub enum ImagesKey {
    Switch(bool),
    Settings(ImageSettings),
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ImageSettings {
    /// In pixels. No photo is enlarged.
    pub widths: Vec<u32>,
    /// From 1 to 100.
    pub quality: u8,
}

impl Default for ImageSettings {
    fn default() -> Self {
        Self {
            widths: vec![480, 960, 1600],
            quality: 80,
        }
    }
}

/// `None` if it is switched off, or has an error.
pub(super) fn read(document: &Document, problems: &Problems) -> Option<ImageSettings> {
    const MOST_WIDTHS: usize = 16;
    let Some(node) = document.root.get("images") else {
        return Some(ImageSettings::default());
    };
    if let Some(is_on) = node.truth() {
        return is_on.then(ImageSettings::default);
    }
    let settings: ImageSettings = typed::read(node, &document.source, problems)?;
    let (key, hint) = if !(1..=100).contains(&settings.quality) {
        (
            "quality",
            "give a number from 1 to 100, like `quality: 80`".to_owned(),
        )
    } else if !(1..=MOST_WIDTHS).contains(&settings.widths.len()) || settings.widths.contains(&0) {
        (
            "widths",
            format!("give up to {MOST_WIDTHS} numbers of pixels, like `widths: [480, 960]`"),
        )
    } else {
        return Some(settings);
    };
    let value = node.get(key).unwrap_or(node);
    let error = Diagnostic::error(format!("`{key}` can't be {}", value.shown()));
    problems.push(error.at(document.span(value)).hint(hint));
    None
}
