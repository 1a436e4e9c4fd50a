//! Decides whether a source is public, hidden from agents or held back, and says why. `build` and
//! `inject` both ask here.

pub mod cascade;
pub mod copied;
pub mod exposure;
mod lookalikes;
pub mod statements;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::cascade::Inherited;
use self::exposure::{Effect, Exposure, Mark};
use self::statements::{Question, Statement, StatementReader, exposure_of, value_of};
use super::address;
use super::entry::{Entry, Generator, Role, SourceName};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::base::urls::{self, folders_of};
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::front_matter;

pub struct Verdict {
    pub entry: Arc<Entry>,
    pub exposure: Exposure,
    /// Whether some generator would leave it out, though toolpress may not.
    pub may_be_unpublished: bool,
    /// Whether it stands beside or below another page's `index.md`.
    pub is_in_bundle: bool,
    /// Warnings for the case that it is published.
    pub doubts: Vec<Diagnostic>,
}

pub struct Judge<'a> {
    config: &'a Config,
    generator: Generator,
    problems: &'a Problems,
    /// By folder. Of those for one folder, the first wins.
    inherited: FxHashMap<String, Vec<Inherited>>,
    /// By folder. Of a bundle in several languages, the most public one counts.
    bundles: FxHashMap<String, Exposure>,
    /// The sections that are drafts themselves and say nothing of their pages, by folder.
    draft_sections: FxHashMap<String, Mark>,
}

impl<'a> Judge<'a> {
    /// `outer` is what another generator's config passes on to pages.
    pub fn new(
        config: &'a Config,
        entries: &[Arc<Entry>],
        generator: Generator,
        outer: Vec<Inherited>,
        problems: &'a Problems,
    ) -> Self {
        let mut judge = Self {
            config,
            generator,
            problems,
            inherited: FxHashMap::default(),
            bundles: FxHashMap::default(),
            draft_sections: FxHashMap::default(),
        };
        let passed_on: Vec<_> = entries
            .par_iter()
            .flat_map_iter(|entry| judge.passed_on(entry))
            .collect();
        for inherited in passed_on.into_iter().chain(outer) {
            let folder = inherited.folder.clone();
            judge.inherited.entry(folder).or_default().push(inherited);
        }
        // An outer bundle comes first, since those inside it inherit from it.
        let mut indexes: Vec<_> = entries.iter().filter(|entry| entry.is_index()).collect();
        indexes.sort_by_key(|entry| entry.folder().len());
        for entry in indexes {
            judge.note_index(entry);
        }
        judge
    }

    fn reader<'r>(&'r self, source: &'r Arc<Source>) -> StatementReader<'r> {
        StatementReader {
            source,
            config: self.config,
            problems: self.problems,
        }
    }

    fn passed_on(&self, entry: &Entry) -> Vec<Inherited> {
        let reader = self.reader(&entry.front.source);
        let reach = if entry.is_index() {
            entry.folder()
        } else {
            &entry.relative
        };
        let mut found = match value_of(&entry.front.root, "cascade") {
            Some(cascade) => cascade::read(cascade, reach, &reader),
            None => Vec::new(),
        };
        // In Zola, a section keeps its own pages out of the search.
        if SourceName::of(&entry.relative).role == Role::Section {
            let mut statements = reader.read(&entry.front.root);
            statements.retain(|statement| statement.question == Question::Search);
            let folder = reach.to_owned();
            found.push(Inherited {
                applies_to: Box::new(move |relative| {
                    let name = SourceName::of(relative);
                    name.role != Role::Section && urls::parent(name.path) == folder
                }),
                ..Inherited::by_all(reach, statements)
            });
        }
        found
    }

    fn note_index(&mut self, entry: &Entry) {
        let folder = entry.folder().to_owned();
        let exposure = self.honoured(self.stated(entry));
        if SourceName::of(&entry.relative).role == Role::Section {
            let draft = exposure
                .marks
                .iter()
                .find(|mark| mark.effect == Effect::Draft);
            if let Some(mark) = draft
                && value_of(&entry.front.root, "cascade").is_none()
            {
                self.draft_sections.insert(folder, mark.clone());
            }
            return;
        }
        let strength = |exposure: &Exposure| exposure.marks.iter().map(|mark| mark.effect).max();
        let other = self.bundles.get(&folder);
        if other.is_none_or(|other| strength(&exposure) < strength(other)) {
            self.bundles.insert(folder, exposure);
        }
    }

    /// A source's own statements, and those that it inherits on the other questions.
    fn resolved(
        &self,
        relative: &str,
        language: Option<&str>,
        mut statements: Vec<Statement>,
    ) -> Vec<Statement> {
        let reaches = urls::path_and_folders(relative).chain([""]);
        for inherited in reaches
            .filter_map(|reach| self.inherited.get(reach))
            .flatten()
        {
            if inherited.statements.is_empty() || !inherited.reaches(relative, language) {
                continue;
            }
            let answered: Vec<Question> = statements.iter().map(|own| own.question).collect();
            let is_new = |statement: &&Statement| !answered.contains(&statement.question);
            statements.extend(inherited.statements.iter().filter(is_new).cloned());
        }
        statements
    }

    /// Another generator has its own ways to tell it.
    fn language_of(&self, entry: &Entry) -> Option<&str> {
        let is_known = self.generator == Generator::Own && !self.config.languages.is_empty();
        is_known.then(|| self.config.site_languages[entry.language].code.as_str())
    }

    /// Every mark of a page, whether or not the site has a schedule.
    fn stated(&self, entry: &Entry) -> Exposure {
        let front = &entry.front;
        let own = self.reader(&front.source).read(&front.root);
        let statements = self.resolved(&entry.relative, self.language_of(entry), own);
        let answers = |question| statements.iter().any(|own| own.question == question);
        let mut marks = exposure_of(&statements).marks;
        marks.extend(by_name(&entry.relative, || Span::new(&front.source, 0..0)));
        if self.config.schedule && !answers(Question::Start) && self.is_future(entry) {
            let reason = "its date is still to come";
            marks.push(Mark::new(Effect::Scheduled, reason, front.span_of("date")));
        }

        if let Some(bundle) = self.bundle_around(entry) {
            let speaks_for_itself = answers(Question::Agents) || answers(Question::Robots);
            let is_inherited = |mark: &&Mark| mark.effect > Effect::Noindex || !speaks_for_itself;
            marks.extend(bundle.marks.iter().filter(is_inherited).cloned());
        }
        Exposure { marks }
    }

    fn bundle_around(&self, entry: &Entry) -> Option<&Exposure> {
        let is_own = |folder: &&str| entry.is_index() && *folder == entry.folder();
        let mut around = folders_of(&entry.relative).filter(|folder| !is_own(folder));
        around.find_map(|folder| self.bundles.get(folder))
    }

    fn is_future(&self, entry: &Entry) -> bool {
        let date = entry.date.as_ref();
        date.is_some_and(|date| date.timestamp() > self.config.now())
    }

    /// Without a schedule, a build doesn't depend on the clock.
    fn honoured(&self, mut exposure: Exposure) -> Exposure {
        if !self.config.schedule {
            exposure
                .marks
                .retain(|mark| mark.effect != Effect::Scheduled);
        }
        exposure
    }

    pub fn page(&self, entry: &Arc<Entry>) -> Verdict {
        let stated = self.stated(entry);
        let exposure = self.honoured(stated.clone());
        let mut folders = folders_of(&entry.relative).chain([""]);
        let draft_section = folders.find_map(|folder| self.draft_sections.get(folder));
        let mut doubts = Vec::new();
        // The error page is in no answer anyway.
        if !exposure.is_held_back() && !address::is_named_not_found(entry) {
            let front = &entry.front;
            doubts = lookalikes::in_keys(&front.root, &front.source, &exposure, self.config);
            doubts.extend(lookalikes::in_name(entry, &exposure));
            doubts.extend(stated.cause(Effect::Scheduled).map(unscheduled));
            doubts.extend(draft_section.map(published_below));
        }
        Verdict {
            entry: entry.clone(),
            may_be_unpublished: stated.is_held_back()
                || self.is_future(entry)
                || draft_section.is_some(),
            is_in_bundle: self.bundle_around(entry).is_some(),
            exposure,
            doubts,
        }
    }

    /// What a file in the content folder inherits. A page that links to it still publishes it.
    pub fn beside_pages(&self, file: &File) -> Exposure {
        let bundle = folders_of(&file.relative).find_map(|folder| self.bundles.get(folder));
        let mut exposure = bundle.cloned().unwrap_or_else(|| {
            self.honoured(exposure_of(&self.resolved(
                &file.relative,
                None,
                Vec::new(),
            )))
        });
        if is_in_drafts(&file.relative) {
            exposure.marks.push(in_drafts(Span::file(&file.name)));
        }
        for mark in &mut exposure.marks {
            if mark.effect == Effect::KeepsFiles {
                mark.effect = Effect::Unpublished;
            }
        }
        exposure
    }

    /// What a file that would be copied says of itself. `start` is its front matter.
    pub fn copied_file(&self, file: &File, start: Option<&Arc<Source>>) -> Exposure {
        let mut marks = Vec::new();
        if copied::is_leftover(&file.relative)
            || (start.is_some() && copied::is_backup(&file.relative))
        {
            marks.push(leftover(Span::file(&file.name)));
        }
        if let Some(source) = start {
            // It is no page, so its faults are none of ours unless they may concern a draft.
            let problems = Problems::default();
            let reader = StatementReader {
                problems: &problems,
                ..self.reader(source)
            };
            if let Some((front, _)) = problems.keep(front_matter::parse(source)) {
                marks.extend(exposure_of(&reader.read(&front.root)).marks);
            }
            if problems.has_errors() && source.text.contains("draft") {
                let reason = "its front matter can't be read, and may be a draft's";
                marks.push(Mark::new(Effect::Draft, reason, source.find("draft")));
            }
        }
        self.honoured(Exposure { marks })
    }
}

fn by_name(relative: &str, span: impl Fn() -> Span) -> Option<Mark> {
    if copied::is_leftover(relative) {
        Some(leftover(span()))
    } else {
        is_in_drafts(relative).then(|| in_drafts(span()))
    }
}

/// Jekyll's folder for drafts.
fn is_in_drafts(relative: &str) -> bool {
    let mut names = relative.split('/');
    names.any(|name| name.eq_ignore_ascii_case("_drafts"))
}

fn in_drafts(span: Span) -> Mark {
    Mark::new(Effect::Draft, "it is in `_drafts`", span)
}

fn leftover(span: Span) -> Mark {
    let reason = "it is named like an editor's or a merge's leftover";
    Mark::new(Effect::Unpublished, reason, span)
}

fn unscheduled(mark: &Mark) -> Diagnostic {
    let message = format!("{} doesn't hold back this page", mark.reason);
    Diagnostic::warning(Lint::NotHidden, message)
        .at(mark.span.clone())
        .hint("add `schedule: true` to toolpress.yaml, or `draft: true` here")
}

fn published_below(mark: &Mark) -> Diagnostic {
    let message = format!(
        "{} holds back this page, but not those below it",
        mark.reason
    );
    Diagnostic::warning(Lint::NotHidden, message)
        .at(mark.span.clone())
        .hint("add `cascade: {draft: true}` to hold them back too, or `cascade: {}` to keep them")
}
