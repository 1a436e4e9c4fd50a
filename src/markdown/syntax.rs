//! Which extensions of CommonMark a text is read with.

use pulldown_cmark::Options;

use crate::config::{MarkdownSettings, Math};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_MATH);

#[derive(Clone, Copy)]
pub struct Syntax {
    pub(super) options: Options,
    pub(super) settings: MarkdownSettings,
}

impl Syntax {
    pub fn new(settings: MarkdownSettings) -> Self {
        let mut options = EXTENSIONS;
        options.set(Options::ENABLE_WIKILINKS, settings.wikilinks);
        Self { options, settings }
    }

    #[cfg(test)]
    pub fn commonmark() -> Self {
        Self {
            options: Options::empty(),
            ..Self::default()
        }
    }

    /// False only for the CommonMark examples.
    pub(super) fn has_extensions(self) -> bool {
        !self.options.is_empty()
    }

    pub(super) fn typesets(self) -> bool {
        self.settings.math == Math::Mathml
    }
}

/// That of a site without settings, and of all Markdown that agents get.
impl Default for Syntax {
    fn default() -> Self {
        Self::new(MarkdownSettings::default())
    }
}
