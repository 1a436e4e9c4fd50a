//! Decides whether a source is public, hidden from agents or held back, and says why. `build` and
//! `inject` both ask here.

pub mod cascade;
pub mod guesses;
pub mod keys;
pub mod statements;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::cascade::Inherited;
use self::keys::value_of;
use self::statements::{Setting, Statement, StatementReader, exposure_of};
use super::address;
use super::entry::{Entry, Generator, Role, SourceName};
use crate::base::diagnostic::Problems;
use crate::base::exposure::{Effect, Exposure, Mark};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::base::urls::{self, folders_of};
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::{Kind, front_matter};
use crate::privacy::files::{self, Start};

pub struct SourceExposure {
    pub entry: Arc<Entry>,
    pub exposure: Exposure,
    /// Whether some generator would leave it out, though toolpress may not.
    pub may_be_unpublished: bool,
    /// Whether it stands beside or below another page's `index.md`.
    pub is_in_bundle: bool,
}

/// The `_index.md` of one language.
struct SectionPage {
    language: Option<String>,
    /// What holds back the pages below it.
    mark: Option<Mark>,
}

pub struct HidingRules<'a> {
    config: &'a Config,
    generator: Generator,
    problems: &'a Problems,
    /// By folder. Of those for one folder, the first wins.
    inherited: FxHashMap<String, Vec<Inherited>>,
    /// By folder. Of a bundle in several languages, the most public one counts.
    bundles: FxHashMap<String, Exposure>,
    /// By folder.
    sections: FxHashMap<String, Vec<SectionPage>>,
}

impl<'a> HidingRules<'a> {
    /// `outer` is what another generator's config passes on to pages.
    pub fn new(
        config: &'a Config,
        entries: &[Arc<Entry>],
        generator: Generator,
        outer: Vec<Inherited>,
        problems: &'a Problems,
    ) -> Self {
        let mut hiding = Self {
            config,
            generator,
            problems,
            inherited: FxHashMap::default(),
            bundles: FxHashMap::default(),
            sections: FxHashMap::default(),
        };
        let passed_on: Vec<_> = entries
            .par_iter()
            .flat_map_iter(|entry| hiding.passed_on(entry))
            .collect();
        for inherited in passed_on.into_iter().chain(outer) {
            let folder = inherited.folder.clone();
            hiding.inherited.entry(folder).or_default().push(inherited);
        }
        // An outer bundle comes first, since those inside it inherit from it.
        let mut indexes: Vec<_> = entries
            .iter()
            .filter(|entry| role(entry) != Role::Page)
            .collect();
        indexes.sort_by_key(|entry| entry.folder().len());
        for entry in indexes {
            hiding.note_index(entry);
        }
        hiding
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
        let reach = if role(entry) != Role::Page {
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
            statements.retain(|statement| statement.setting == Setting::Search);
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
        if role(entry) == Role::Section {
            let language = SourceName::of(&entry.relative).language.map(String::from);
            let own = exposure_of(&self.reader(&entry.front.source).read(&entry.front.root));
            let mark = passed_down(entry, &self.lifted(entry, own));
            self.sections
                .entry(folder)
                .or_default()
                .push(SectionPage { language, mark });
            return;
        }
        let exposure = self.lifted(entry, self.stated(entry));
        let strength = |exposure: &Exposure| exposure.marks.iter().map(|mark| mark.effect).max();
        let other = self.bundles.get(&folder);
        if other.is_none_or(|other| strength(&exposure) < strength(other)) {
            self.bundles.insert(folder, exposure);
        }
    }

    /// A source's own statements, and those that it inherits on the other settings.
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
            let answered: Vec<Setting> = statements
                .iter()
                .map(|statement| statement.setting)
                .collect();
            // What may be for another language hides, and doesn't show.
            let is_sure = inherited.language.is_none() || language.is_some();
            let is_new = |statement: &&Statement| {
                !answered.contains(&statement.setting) && (is_sure || statement.mark.is_some())
            };
            statements.extend(inherited.statements.iter().filter(is_new).cloned());
        }
        statements
    }

    /// Another generator has its own ways to tell it.
    fn language_of(&self, entry: &Entry) -> Option<&str> {
        let is_known = self.generator == Generator::Own && !self.config.languages.is_empty();
        is_known.then(|| self.config.site_languages[entry.language].code.as_str())
    }

    /// Every mark of a page, the guesses that `public` lifts included.
    fn stated(&self, entry: &Entry) -> Exposure {
        let front = &entry.front;
        let own = self.reader(&front.source).read(&front.root);
        let statements = self.resolved(&entry.relative, self.language_of(entry), own);
        let answers = |setting| {
            statements
                .iter()
                .any(|statement| statement.setting == setting)
        };
        let mut exposure = exposure_of(&statements);
        // A page that asks to be in no list is at a secret address, whatever its folder is called.
        let is_secret_address = exposure.states(Effect::Unlisted);
        let by_folder = files::by_folder(&entry.relative, &front.source.name);
        let marks = &mut exposure.marks;
        marks.extend(by_folder.filter(|mark| !is_secret_address || mark.guess.is_none()));
        marks.extend(files::by_own_name(&entry.relative, &front.source.name));
        marks.extend_from_slice(
            entry
                .guessed_marks
                .get_or_init(|| guesses::outside_keys(entry)),
        );
        marks.extend(self.of_sections(&entry.relative));
        if self.config.schedule
            && !answers(Setting::Start)
            && entry
                .date
                .as_ref()
                .is_some_and(|date| self.config.awaits(date.timestamp()))
        {
            let reason = "its date is still to come";
            marks.push(Mark::new(Effect::Scheduled, reason, front.span_of("date")));
        }

        if let Some(bundle) = self.bundle_around(entry) {
            let speaks_for_itself = answers(Setting::Agents) || answers(Setting::Robots);
            let is_inherited = |mark: &&Mark| mark.effect > Effect::Noindex || !speaks_for_itself;
            marks.extend(bundle.marks.iter().filter(is_inherited).cloned());
        }
        exposure
    }

    /// What the sections around a source pass down. Where one has no page in the source's language, the
    /// most public of its pages counts.
    fn of_sections(&self, relative: &str) -> Option<Mark> {
        let language = SourceName::of(relative).language;
        folders_of(relative)
            .filter_map(|folder| self.sections.get(folder))
            .find_map(|pages| {
                let same = pages
                    .iter()
                    .find(|page| page.language.as_deref() == language);
                let most_public = pages.iter().min_by_key(|page| page.mark.is_some());
                same.or(most_public)?.mark.clone()
            })
    }

    fn bundle_around(&self, entry: &Entry) -> Option<&Exposure> {
        let is_own = |folder: &&str| role(entry) != Role::Page && *folder == entry.folder();
        let mut around = folders_of(&entry.relative).filter(|folder| !is_own(folder));
        around.find_map(|folder| self.bundles.get(folder))
    }

    fn is_future(&self, entry: &Entry) -> bool {
        let date = entry.date.as_ref();
        date.is_some_and(|date| date.timestamp() > self.config.now())
    }

    fn lifted(&self, entry: &Entry, mut exposure: Exposure) -> Exposure {
        self.config
            .public
            .lift(&entry.front.source.name, &mut exposure);
        // The error page is in no answer anyway.
        let own_path = address::own_path(entry).map(|(_, path)| path.trim_matches('/'));
        if address::is_named_not_found(entry) || own_path == Some(address::NOT_FOUND) {
            exposure.marks.retain(|mark| mark.guess.is_none());
        }
        exposure
    }

    pub fn page(&self, entry: &Arc<Entry>) -> SourceExposure {
        let stated = self.stated(entry);
        // No generator knows a key like `private`.
        let may_be_known = |mark: &Mark| {
            mark.effect >= Effect::Scheduled && mark.guess != Some(Lint::MisspelledKey)
        };
        SourceExposure {
            entry: entry.clone(),
            may_be_unpublished: stated.marks.iter().any(may_be_known) || self.is_future(entry),
            is_in_bundle: self.bundle_around(entry).is_some(),
            exposure: self.lifted(entry, stated),
        }
    }

    /// What a file in the content folder inherits. A page that links to it still publishes it.
    pub fn beside_pages(&self, file: &File) -> Exposure {
        let bundle = folders_of(&file.relative).find_map(|folder| self.bundles.get(folder));
        let mut exposure = bundle
            .cloned()
            .unwrap_or_else(|| exposure_of(&self.resolved(&file.relative, None, Vec::new())));
        exposure.marks.extend(self.of_sections(&file.relative));
        for mark in &mut exposure.marks {
            if mark.effect == Effect::KeepsFiles {
                mark.effect = Effect::Unpublished;
            }
        }
        exposure
    }

    /// What a file that would be copied says of itself.
    pub fn copied_file(&self, file: &File, start: &Start) -> Exposure {
        let mut marks = Vec::new();
        if start.has_private_key {
            marks.push(
                Mark::new(
                    Effect::Unpublished,
                    "it holds a private key",
                    Span::file(&file.name),
                )
                .guessed(Lint::SecretField),
            );
        }
        if let Some(source) = start.front_matter.as_ref().filter(|_| start.is_unfenced) {
            marks.extend(guesses::at_start(source, 0));
        } else if let Some(source) = &start.front_matter {
            // It is no page, so its faults are none of ours unless they may concern a draft.
            let problems = Problems::default();
            let reader = StatementReader {
                problems: &problems,
                ..self.reader(source)
            };
            if let Some((front, _)) = problems.keep(front_matter::parse(source)) {
                marks.extend(exposure_of(&reader.read(&front.root)).marks);
            }
            if problems.has_errors() {
                marks.extend(guesses::in_unreadable(source));
            }
        }
        marks.into_iter().collect()
    }
}

/// `Index.md` is an ordinary page, but its author took it for its folder's.
fn role(entry: &Entry) -> Role {
    SourceName::of(&entry.relative.to_lowercase()).role
}

/// What holds back a section's own page holds back those below it, unless its `cascade` is empty or
/// speaks of drafts itself. A draft of the home page is no draft of the whole site.
fn passed_down(section: &Entry, exposure: &Exposure) -> Option<Mark> {
    let keeps_pages = value_of(&section.front.root, "cascade").is_some_and(|cascade| {
        matches!(&cascade.kind, Kind::Map(keys) if keys.is_empty())
            || value_of(cascade, "draft").is_some()
    });
    if keeps_pages || section.neutral_folder().is_empty() {
        return None;
    }
    // `render: false` is for a section that only groups its pages.
    let is_passed = |mark: &&Mark| {
        mark.effect == Effect::Draft || (mark.effect == Effect::Unpublished && mark.guess.is_some())
    };
    let mark = exposure.marks.iter().find(is_passed)?;
    Some(mark.clone().guessed(Lint::NotHidden))
}
