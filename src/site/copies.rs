//! Chooses which of the static files, and of the files beside pages, are copied.

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::hiding::exposure::{Effect, Exposure, Mark, Withheld};
use super::hiding::{Judge, copied};
use super::lints;
use super::page::Page;
use crate::base::diagnostic::Problems;
use crate::base::memo::Memo;
use crate::base::source::Source;
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;

/// The start of each copied file, where that is front matter.
pub type FileStartMemo = Memo<Option<Arc<Source>>>;

pub struct Copier<'a> {
    pub config: &'a Config,
    pub judge: &'a Judge<'a>,
    pub drafts: bool,
    pub memo: &'a FileStartMemo,
    pub problems: &'a Problems,
}

impl Copier<'_> {
    /// Gives the files to copy, each with its site path, and adds the others to `withheld`.
    pub fn choose(
        &self,
        statics: Vec<File>,
        assets: Vec<(File, String)>,
        pages: &[Arc<Page>],
        withheld: &mut Vec<Withheld>,
    ) -> Vec<(File, String)> {
        let linked = LazyLock::new(|| linked_urls(pages));
        let statics = statics.into_par_iter().map(|file| {
            let cause = self.own_cause(&file, self.start(&file).as_ref());
            let path = file.relative.clone();
            (file, path, cause)
        });
        let assets = assets.into_par_iter().map(|(file, path)| {
            let is_linked = || linked.contains(self.config.base.rooted(&path).as_str());
            let cause = self.asset_cause(&file, is_linked);
            (file, path, cause)
        });
        let judged: Vec<_> = statics.chain(assets).collect();

        let mut chosen = Vec::with_capacity(judged.len());
        for (file, path, cause) in judged {
            match cause {
                None => chosen.push((file, path)),
                Some(mark) => withheld.push(Withheld {
                    name: file.name,
                    is_page: false,
                    mark,
                }),
            }
        }
        chosen
    }

    /// A draft's own files are held back with it, unless a published page shows them.
    fn asset_cause(&self, file: &File, is_linked: impl FnOnce() -> bool) -> Option<Mark> {
        let start = self.start(file);
        let inherited = self.cause(self.judge.beside_pages(file));
        let cause = self
            .own_cause(file, start.as_ref())
            .or(inherited.filter(|_| !is_linked()));
        if cause.is_none()
            && let Some(warning) = start.and_then(|start| lints::in_copied_file(file, &start))
        {
            self.problems.push(warning);
        }
        cause
    }

    fn start(&self, file: &File) -> Option<Arc<Source>> {
        if !copied::may_have_front_matter(file) {
            return None;
        }
        self.memo.get(file.version(), || copied::front_matter(file))
    }

    fn own_cause(&self, file: &File, start: Option<&Arc<Source>>) -> Option<Mark> {
        self.cause(self.judge.copied_file(file, start))
    }

    fn cause(&self, mut exposure: Exposure) -> Option<Mark> {
        if self.drafts {
            exposure.show_drafts();
        }
        exposure.cause(Effect::Scheduled).cloned()
    }
}

/// What the pages link to or name as their image, without any query.
fn linked_urls(pages: &[Arc<Page>]) -> FxHashSet<&str> {
    let mut linked = FxHashSet::default();
    for page in pages {
        for link in &page.content.links {
            linked.insert(urls::without_query(&link.href));
        }
        if let Some((href, _)) = &page.image {
            linked.insert(urls::without_query(href));
        }
    }
    linked
}
