//! Chooses which of the static files, and of the files beside pages, are copied.

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::entry::Entry;
use super::hiding::HidingRules;
use super::lints;
use super::mentions::{Mentions, is_beside_pages};
use super::page::Page;
use crate::base::diagnostic::Problems;
use crate::base::exposure::{Effect, Exposure, Mark, Subject, Withheld};
use crate::base::lint::Lint;
use crate::base::memo::Memo;
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::data::Data;
use crate::privacy::files::{self, Start};
use crate::privacy::positions;

/// For each file: how it starts, and whether it has a position.
pub type FileMemo = Memo<(Start, bool)>;

pub struct Copied {
    pub file: File,
    /// Its site path.
    pub path: String,
    /// Whether a position is to be erased from it.
    pub has_position: bool,
}

pub struct Copier<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub hiding: &'a HidingRules<'a>,
    pub pages: &'a [Arc<Page>],
    /// The sources that are held back, each with the cause.
    pub held_back: &'a [(Arc<Entry>, Mark)],
    pub drafts: bool,
    pub memo: &'a FileMemo,
    pub problems: &'a Problems,
}

impl Copier<'_> {
    /// Takes every file with its site path, and reports those that it leaves out.
    pub fn choose(&self, all: Vec<(File, String)>) -> Vec<Copied> {
        let linked = LazyLock::new(|| linked_urls(self.pages));
        let is_linked = |path: &str| linked.contains(self.config.base.rooted(path).as_str());
        let mentions = LazyLock::new(|| Mentions::new(&all));
        let mut shown_by = vec![None; all.len()];
        for (entry, mark) in self.held_back {
            for index in mentions.in_draft(entry) {
                let reason = "only a page that is held back shows it";
                let mark = Mark::new(mark.effect, reason, entry.front.span_of(""))
                    .guessed(Lint::NotHidden);
                shown_by[index] = self.cause(&all[index].0, Exposure::from_iter([mark]));
            }
        }
        // What only a file's company says of it doesn't count once a published page links to it.
        let unlinked =
            |index: usize, cause: Option<Mark>| cause.filter(|_| !is_linked(&all[index].1));
        let mut causes: Vec<Option<Mark>> = (all.par_iter().enumerate())
            .map(|(index, (file, _))| unlinked(index, self.by_company(file)))
            .collect();
        for (index, shown_by) in shown_by.iter_mut().enumerate() {
            *shown_by = unlinked(index, shown_by.take()).filter(|_| causes[index].is_none());
        }
        if shown_by.iter().any(Option::is_some) {
            let is_public = |index: usize| causes[index].is_none() && shown_by[index].is_none();
            let mut named = mentions.in_public(self.config, self.pages, is_public);
            named.extend(mentions.in_data(self.config, self.data));
            for index in named {
                shown_by[index] = None;
            }
            for (cause, shown_by) in causes.iter_mut().zip(shown_by) {
                *cause = cause.take().or(shown_by);
            }
        }
        drop(mentions);
        (all.into_par_iter().zip(causes))
            .filter_map(|((file, path), cause)| self.copy(file, path, cause))
            .collect()
    }

    fn by_company(&self, file: &File) -> Option<Mark> {
        let mut exposure = if is_beside_pages(file) {
            self.hiding.beside_pages(file)
        } else {
            Exposure::default()
        };
        exposure
            .marks
            .extend(files::by_folder(&file.relative, &file.name));
        self.cause(file, exposure)
    }

    fn copy(&self, file: File, path: String, by_company: Option<Mark>) -> Option<Copied> {
        let (start, has_position) = self.memo.get(file.version(), || {
            if files::is_media(&file.relative) {
                (Start::default(), positions::is_in(&file))
            } else {
                (files::start(&file), false)
            }
        });
        let mut exposure = self.hiding.copied_file(&file, &start);
        exposure
            .marks
            .extend(files::by_own_name(&file.relative, &file.name));
        if let Some(mark) = self.cause(&file, exposure).or(by_company) {
            self.problems
                .push(Withheld::new(&file.name, Subject::File(Some(path)), mark).into());
            return None;
        }
        if let Some(source) = start
            .front_matter
            .filter(|_| is_beside_pages(&file) && !start.is_unfenced)
        {
            self.problems
                .extend(lints::in_copied_file(&file, &source).as_slice());
        }
        let has_position = has_position && !self.config.public.covers(&file.name);
        Some(Copied {
            file,
            path,
            has_position,
        })
    }

    fn cause(&self, file: &File, mut exposure: Exposure) -> Option<Mark> {
        self.config.public.lift(&file.name, &mut exposure);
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
