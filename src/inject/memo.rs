//! What `serve --inject` keeps between builds. A generator writes every page anew, and changes few.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use rustc_hash::FxHashMap;

use super::built::BuiltPage;
use crate::base::memo::{Memo, fingerprint};
use crate::base::walk::File;
use crate::config::Loaded;
use crate::formats::data::DataMemo;
use crate::markdown::{Converted, Rendered};
use crate::tools::ToolMemo;

#[derive(Default)]
pub struct InjectMemo {
    pub data: DataMemo,
    pub tools: ToolMemo,
    /// `None` in a single run, which would only pay for them.
    pages: Option<Memo<Option<BuiltPage>>>,
    texts: Option<Memo<Arc<Rendered>>>,
    /// Each page that a source has hidden, as it was then.
    hidden: Mutex<FxHashMap<String, Bytes>>,
}

impl InjectMemo {
    pub fn for_rebuilds() -> Self {
        Self {
            tools: ToolMemo::for_rebuilds(),
            pages: Some(Memo::default()),
            texts: Some(Memo::default()),
            ..Self::default()
        }
    }

    pub(super) fn page(
        &self,
        file: &File,
        bytes: Bytes,
        loaded: &Loaded,
        read: impl FnOnce(Bytes) -> Option<BuiltPage>,
    ) -> Option<BuiltPage> {
        let Some(pages) = &self.pages else {
            return read(bytes);
        };
        let key = fingerprint(&(&file.path, &file.name, &bytes, loaded.fingerprint()));
        let mut page = pages.get(key, || read(bytes))?;
        page.was_hidden |= self.hidden().get(&page.path) == Some(&page.bytes);
        Some(page)
    }

    fn hidden(&self) -> MutexGuard<'_, FxHashMap<String, Bytes>> {
        self.hidden.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// In place of the mark that `inject` leaves in the page.
    pub(super) fn note_hidden(&self, page: &BuiltPage) {
        self.hidden().insert(page.path.clone(), page.bytes.clone());
    }

    pub(super) fn text(&self, page: &Converted, markdown: &str) -> Arc<Rendered> {
        let render = || Arc::new(page.render(markdown));
        match &self.texts {
            Some(texts) => texts.get(fingerprint(&(page, markdown)), render),
            None => render(),
        }
    }

    pub fn sweep(&mut self) {
        self.data.sweep();
        self.tools.sweep();
        self.pages.iter_mut().for_each(Memo::sweep);
        self.texts.iter_mut().for_each(Memo::sweep);
    }
}
