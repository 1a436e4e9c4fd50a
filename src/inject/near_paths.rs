//! Finds the paths that an entry of `inject.exclude` may be a slip for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::built::BuiltPage;
use super::matching::loose;
use crate::base::urls::path_and_folders;

/// For each text, the paths of pages and folders that differ from it by a slip, or by the folders in
/// front. The shortest come first.
pub fn near_paths<'a, 't>(
    texts: impl Iterator<Item = &'t str>,
    pages: &'a [BuiltPage],
) -> Vec<Vec<&'a str>> {
    let plain = |text: &str| {
        loose(text.trim_end_matches(".html"))
            .trim_matches('/')
            .to_owned()
    };
    let wanted: Vec<String> = texts.map(plain).collect();
    let mut by_key = FxHashMap::<String, Vec<usize>>::default();
    for (index, text) in wanted.iter().enumerate() {
        for key in keys(text) {
            by_key.entry(key).or_default().push(index);
        }
    }
    let mut near = vec![Vec::new(); wanted.len()];
    let pages = pages.iter().filter(|_| !by_key.is_empty());
    let paths: FxHashSet<&str> = pages.flat_map(|page| path_and_folders(page.id())).collect();
    for path in paths {
        let text = plain(path);
        let candidates: FxHashSet<&usize> = keys(&text)
            .iter()
            .filter_map(|key| by_key.get(key))
            .flatten()
            .collect();
        for index in candidates
            .into_iter()
            .filter(|index| is_near(&wanted[**index], &text))
        {
            near[*index].push(path);
        }
    }
    for paths in &mut near {
        paths.sort_unstable_by_key(|path| (path.len(), *path));
    }
    near
}

/// Two texts that are near share one of these: the text without its first folders, or without up to
/// two letters.
fn keys(text: &str) -> FxHashSet<String> {
    /// Nobody types a longer path.
    const LONGEST: usize = 80;
    let mut keys = FxHashSet::from_iter([text.to_owned()]);
    for _ in (0..2).filter(|_| text.len() <= LONGEST) {
        let without_one = |key: &String| {
            Vec::from_iter(
                key.char_indices()
                    .map(|(offset, c)| [&key[..offset], &key[offset + c.len_utf8()..]].concat()),
            )
        };
        keys.extend(Vec::from_iter(keys.iter().flat_map(without_one)));
    }
    keys.extend(
        text.match_indices('/')
            .map(|(slash, _)| text[slash + 1..].to_owned()),
    );
    keys.remove("");
    keys
}

fn is_near(wanted: &str, path: &str) -> bool {
    let ends_like = |long: &str, short: &str| long.ends_with(&format!("/{short}"));
    let slips = (wanted.len() / 4).min(2);
    ends_like(path, wanted)
        || ends_like(wanted, path)
        || strsim::damerau_levenshtein(wanted, path) <= slips
}
