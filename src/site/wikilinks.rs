//! Finds the page or file that `[[a name]]` means.

use rustc_hash::FxHashMap;

use super::entry::Entry;
use crate::base::text::{caseless, one_line};
use crate::base::urls;

/// How a name fits a source. The best kind of fit wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholePath,
    EndOfPath,
    Title,
}

pub struct NamedSource {
    fit: Fit,
    /// Below the content folder.
    pub relative: String,
    pub site_path: String,
    language: usize,
}

#[derive(Default)]
pub struct SourceNames(FxHashMap<String, Vec<NamedSource>>);

/// Neither case counts, nor whether spaces, hyphens or underscores part the words.
fn key(name: &str) -> String {
    one_line(&caseless(name).replace(['-', '_'], " "))
}

impl SourceNames {
    pub fn add_page(&mut self, entry: &Entry, site_path: &str) {
        let source = |fit| NamedSource {
            fit,
            relative: entry.relative.clone(),
            site_path: site_path.to_owned(),
            language: entry.language,
        };
        for path in [
            &entry.neutral,
            entry.stem(),
            urls::split_extension(&entry.neutral).0,
            &entry.relative,
        ] {
            self.add_path(path, source);
        }
        self.add(&entry.name, source(Fit::EndOfPath));
        if let Some(title) = &entry.title {
            self.add(title, source(Fit::Title));
        }
    }

    pub fn add_file(&mut self, relative: &str, site_path: &str, language: usize) {
        self.add_path(relative, |fit| NamedSource {
            fit,
            relative: relative.to_owned(),
            site_path: site_path.to_owned(),
            language,
        });
    }

    fn add_path(&mut self, path: &str, source: impl Fn(Fit) -> NamedSource) {
        self.add(path, source(Fit::WholePath));
        for (slash, _) in path.match_indices('/') {
            self.add(&path[slash + 1..], source(Fit::EndOfPath));
        }
    }

    fn add(&mut self, name: &str, source: NamedSource) {
        let sources = self.0.entry(key(name)).or_default();
        if sources
            .last()
            .is_none_or(|last| last.relative != source.relative)
        {
            sources.push(source);
        }
    }

    /// The sources that fit a name on the page `from` best. It is first taken for a path from
    /// there, and that page's language wins over others, unless another is `wanted`.
    pub fn find(&self, name: &str, from: &Entry, wanted: Option<usize>) -> Vec<&NamedSource> {
        let language = wanted.unwrap_or(from.language);
        let named = |name: &str| {
            self.0
                .get(&key(name.trim_matches('/')))
                .into_iter()
                .flatten()
        };
        let beside = urls::resolved(from.neutral_folder(), name);
        let mut found: Vec<&NamedSource> = (beside.iter())
            .flat_map(|path| named(path))
            .filter(|source| source.fit == Fit::WholePath)
            .collect();
        if found.is_empty() {
            found.extend(named(name));
        }
        let rank =
            |source: &NamedSource| (source.language != language, source.fit, source.language);
        let best = found.iter().map(|source| rank(source)).min();
        found.retain(|source| Some(rank(source)) == best);
        found
    }
}
