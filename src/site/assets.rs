//! Decides the site paths of the files beside pages.

use rustc_hash::FxHashMap;

use super::entry::{Entry, Role};
use super::translations;
use crate::base::urls::{self, folders_of};
use crate::base::walk::File;
use crate::config::Config;

/// A bundle's files follow its page, in the first language that has it. Others keep their own path,
/// below the prefix of a language whose folder they are in. `pages` have their site paths. Of a
/// file's copies, the last is the one that links lead to.
pub fn address<'a>(
    files: Vec<File>,
    pages: impl Iterator<Item = (&'a Entry, &'a str)>,
    config: &Config,
) -> Vec<(File, String)> {
    let mut indexes: Vec<_> = pages
        .filter(|(entry, path)| entry.role == Role::Bundle && urls::is_folder(path))
        .collect();
    indexes.sort_by_key(|(entry, _)| entry.language);
    let mut bundles = FxHashMap::<&str, Vec<&str>>::default();
    for (entry, path) in indexes {
        let paths = bundles.entry(entry.folder()).or_default();
        if paths.is_empty() || config.bundle_copies {
            paths.insert(0, path);
        }
    }
    let mut addressed = Vec::with_capacity(files.len());
    for file in files {
        let relative = file.relative.as_str();
        let paths = match folders_of(relative).find_map(|folder| bundles.get_key_value(folder)) {
            Some((folder, pages)) => pages
                .iter()
                .map(|page| [page, &relative[folder.len() + 1..]].concat())
                .collect(),
            None => match translations::split_folder(relative, config) {
                (Some(language), rest) => {
                    vec![[&config.site_languages[language].prefix, rest].concat()]
                }
                (None, _) => vec![relative.to_owned()],
            },
        };
        addressed.extend(paths.into_iter().map(|path| (file.clone(), path)));
    }
    addressed
}
