//! The files that give front matter to the pages of a folder.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{may_hide, values};
use crate::base::diagnostic::Problems;
use crate::base::urls::{self, folders_of};
use crate::config::Config;
use crate::site::entry::Entry;
use crate::site::hiding::cascade::Inherited;
use crate::site::hiding::statements::StatementReader;

pub struct FolderData<'a> {
    pub entries: &'a [Arc<Entry>],
    pub config: &'a Config,
    pub problems: &'a Problems,
}

impl FolderData<'_> {
    /// `posts/posts.json` is for a folder, and `about.json` for the page beside it.
    pub fn of_eleventy(&self) -> Vec<Inherited> {
        let with_endings =
            |stem: &str| vec![format!("{stem}.11tydata.json"), format!("{stem}.json")];
        self.read(|path, is_page| {
            if is_page {
                with_endings(urls::split_extension(path).0)
            } else if path.is_empty() {
                Vec::new()
            } else {
                with_endings(&format!("{path}/{}", urls::last_segment(path)))
            }
        })
    }

    /// Those of Material's plugin `meta`.
    pub fn of_mkdocs(&self, file_name: &str) -> Vec<Inherited> {
        self.read(|path, is_page| {
            Vec::from_iter(urls::resolved(path, file_name).filter(|_| !is_page))
        })
    }

    /// `files_for` takes the path of a page or a folder within the site, and whether it is a page.
    fn read(&self, files_for: impl Fn(&str, bool) -> Vec<String>) -> Vec<Inherited> {
        // Each as the pages know it, and as the site does.
        let mut places = BTreeSet::new();
        for entry in self.entries {
            let (relative, name) = (entry.relative.as_str(), entry.front.source.name.as_str());
            places.insert((relative, name, true));
            let folders = folders_of(relative)
                .chain([""])
                .zip(folders_of(name).chain([""]));
            places.extend(folders.map(|(reach, folder)| (reach, folder, false)));
        }
        let mut found = Vec::new();
        for (reach, path, is_page) in places {
            let documents = files_for(path, is_page)
                .into_iter()
                .filter_map(|name| values::document(&self.config.root().path, &name));
            for document in documents {
                match document {
                    Ok(document) => {
                        let reader = StatementReader {
                            source: &document.source,
                            config: self.config,
                            problems: self.problems,
                        };
                        found.push(Inherited::by_all(reach, reader.read(&document.root)));
                    }
                    Err(error)
                        if error
                            .span
                            .as_ref()
                            .is_some_and(|span| may_hide(&span.source.text)) =>
                    {
                        self.problems.push(error)
                    }
                    Err(_) => {}
                }
            }
        }
        found
    }
}
