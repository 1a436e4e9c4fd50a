//! Settings and files that were written for a build, and that it has no use for.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Place, Problems, suggest};
use crate::lint::Lint;
use crate::site::entry::Entry;
use crate::site::folders_of;
use crate::tools::definition::KEY;

/// A pattern for a folder that doesn't exist leaves a moved blog without its old URLs. `entries` include drafts.
pub fn permalinks(config: &Config, entries: &[Arc<Entry>], problems: &Problems) {
    let document = config.document();
    let Some(patterns) = document.root.get("permalinks") else { return };
    let folders: BTreeSet<&str> = entries.iter().flat_map(|entry| folders_of(&entry.relative)).collect();
    for (key, _) in patterns.entries() {
        let folder = key.text().unwrap_or_default().trim_matches('/');
        if !folder.is_empty() && !folders.contains(folder) {
            let warning = Diagnostic::warning(
                Lint::UnusedPermalink,
                format!("no page is in content/{folder}, so its pattern applies to none"),
            );
            let hint = suggest(folder.trim_start_matches("content/"), folders.iter().copied().chain(["/"]));
            problems.push(warning.at(document.place(key)).hint(hint));
        }
    }
}

/// Definitions at the top of the site, or in another generator's data folder.
pub fn tool_files(config: &Config, problems: &Problems) {
    for folder in ["", "_data/", "src/_data/", "src/data/"] {
        let names = ["yaml", "yml", "json", "toml"].map(|extension| format!("{folder}{KEY}.{extension}"));
        for name in names.iter().filter(|name| config.root().path.join(name).is_file()) {
            let warning =
                Diagnostic::warning(Lint::MisspelledTools, format!("{name} declares no tools in that folder"));
            problems.push(warning.at(Place::file(name)).hint(
                "move it to data/; if another generator builds this site, `toolpress inject` reads and checks it",
            ));
        }
    }
}
