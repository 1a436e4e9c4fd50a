//! Holds back the pictures and documents that belong to data which isn't published: to a record that a
//! flag or a `where` leaves out, to a field that `fields` lacks, or to a file that only a draft reads.
//!
//! It runs after the tools, since only then is every published record known.

use std::cell::LazyCell;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::Copied;
use super::entry::Entry;
use super::mentions::{Mentions, documents, each_text_of};
use super::page::Page;
use crate::base::diagnostic::Problems;
use crate::base::exposure::{Effect, Mark, Subject, Withheld};
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::text::has_name;
use crate::base::urls;
use crate::config::Config;
use crate::formats::data::Data;
use crate::media::{is_picture_or_document, names_picture_or_document};

pub struct LeftOut<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub pages: &'a [Arc<Page>],
    /// The sources that are held back.
    pub drafts: &'a [Arc<Entry>],
    /// Takes a data file's name. A template may print any of its records.
    pub is_read_by_template: &'a dyn Fn(&str) -> bool,
    pub problems: &'a Problems,
}

/// The data's texts that name pictures or documents.
struct Texts<'t> {
    /// Those that a published record has, or that a template may print.
    shown: FxHashSet<&'t str>,
    /// The others, each with where it first stands.
    left_out: IndexMap<&'t str, Span>,
}

impl LeftOut<'_> {
    /// Takes them out of `files`, and reports them.
    pub fn take(&self, files: &mut Vec<Copied>) -> Vec<Copied> {
        let may_be_held = |copied: &Copied| {
            is_picture_or_document(&copied.path) && !self.config.public.covers(&copied.file.name)
        };
        if !files.iter().any(may_be_held) {
            return Vec::new();
        }
        let noted = self.problems.naming_texts();
        let published = noted.iter().flat_map(|texts| texts.iter());
        let Texts { shown, left_out } = self.texts(published.map(String::as_str).collect());
        if left_out.is_empty() {
            return Vec::new();
        }

        let all = Vec::from_iter(files.iter().map(|one| (one.file.clone(), one.path.clone())));
        let mentions = Mentions::new(&all);
        let mut causes = FxHashMap::<usize, &Span>::default();
        for (text, span) in &left_out {
            for index in mentions.in_text(text) {
                causes.entry(index).or_insert(span);
            }
        }
        causes.retain(|index, _| may_be_held(&files[*index]));
        if causes.is_empty() {
            return Vec::new();
        }
        let is_public = |index: usize| !causes.contains_key(&index);
        let mut named = mentions.in_public(self.config, self.pages, is_public);
        named.extend(shown.iter().flat_map(|text| mentions.in_text(text)));
        for index in named {
            causes.remove(&index);
        }

        let mut taken = FxHashSet::default();
        for (index, span) in causes {
            let (file, path) = &all[index];
            let reason = "only data that is left out names it";
            let mark = Mark::new(Effect::Unpublished, reason, span.clone());
            let subject = Subject::File(Some(path.clone()));
            let withheld = Withheld::new(&file.name, subject, mark.guessed(Lint::NotHidden));
            self.problems.push(withheld.into());
            taken.insert(path);
        }
        let is_taken = |copied: &mut Copied| taken.contains(&copied.path);
        files.extract_if(.., is_taken).collect()
    }

    fn texts<'t>(&'t self, published: FxHashSet<&'t str>) -> Texts<'t> {
        let unselected = FxHashSet::from_iter(self.data.unselected().map(|(_, name)| name));
        let (mut shown, mut left_out) = (published, IndexMap::new());
        for document in documents(self.data) {
            let name = document.source.name.as_str();
            let is_lifted = self.config.public.covers(name);
            // Of a file that nothing reads, or that a template does, only the flags say anything.
            let is_judged = LazyCell::new(|| {
                let is_read = !unselected.contains(name) || self.is_read_by_draft(name);
                is_read && !(self.is_read_by_template)(name)
            });
            each_text_of(document, &mut |node, is_flagged| {
                let text = node.text().unwrap_or_default();
                if !names_picture_or_document(text) || shown.contains(text) {
                    return;
                }
                if !is_lifted && (is_flagged || *is_judged) {
                    left_out.entry(text).or_insert_with(|| document.span(node));
                } else {
                    shown.insert(text);
                }
            });
        }
        left_out.retain(|text, _| !shown.contains(text));
        Texts { shown, left_out }
    }

    /// A draft's selections aren't run, so this goes by its text.
    fn is_read_by_draft(&self, name: &str) -> bool {
        let path = urls::split_extension(name).0;
        let paths = urls::path_and_folders(path).filter(|path| path.contains('/'));
        let paths = Vec::from_iter(paths);
        let names_it = |text: &str| paths.iter().any(|path| has_name(text, path));
        let mut drafts = self.drafts.iter();
        drafts.any(|draft| names_it(&draft.front.source.text))
    }
}
