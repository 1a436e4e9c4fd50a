//! Lists the files of a source folder.

use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::diagnostic::{Diagnostic, Problems};
use super::lint::Lint;
use super::memo::{Fingerprint, fingerprint};
use super::source::Span;
use super::text::composed;
use super::urls;

/// The dot-files that hosts read. Others, such as `.env` and `.git`, are never published.
const PUBLIC_DOT_FILES: [&str; 5] = [
    ".well-known",
    ".nojekyll",
    ".htaccess",
    ".domains",
    ".assetsignore",
];

#[derive(Clone, Debug)]
pub struct File {
    pub path: PathBuf,
    /// Below the listed folder, with `/`, in NFC.
    pub relative: String,
    /// As diagnostics show it.
    pub name: String,
}

impl File {
    /// `top` is the listed folder, which diagnostics show as `folder`.
    fn new(path: &Path, top: &Path, folder: &str) -> Self {
        let relative = relative_name(path, top);
        let mut parts = vec![folder, &relative];
        parts.retain(|part| !matches!(*part, "" | "."));
        let name = parts.join("/");
        Self {
            path: path.to_owned(),
            relative,
            name,
        }
    }

    /// The relative path without its extension, and that extension.
    pub fn split_extension(&self) -> (&str, &str) {
        urls::split_extension(&self.relative)
    }

    /// Differs whenever the file may have changed. File clocks are coarse, so one saved moments ago
    /// always may have.
    pub fn version(&self) -> Fingerprint {
        let now = SystemTime::now();
        if let Ok(meta) = self.path.metadata()
            && let Some(changed) = changed_at(&meta)
            && let Ok(age) = now.duration_since(changed)
            && age > Duration::from_secs(2)
        {
            return fingerprint(&(&self.path, meta.len(), changed, meta.modified().ok()));
        }
        fingerprint(&(&self.path, now))
    }
}

/// Unlike the modification time, this also moves when a file is renamed into place.
#[cfg(unix)]
fn changed_at(meta: &std::fs::Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(
        meta.ctime().try_into().ok()?,
        meta.ctime_nsec().try_into().ok()?,
    ))
}

#[cfg(not(unix))]
fn changed_at(meta: &std::fs::Metadata) -> Option<SystemTime> {
    meta.modified().ok()
}

/// Hidden files, and what editors and file managers leave beside a file.
pub fn is_ignored(name: &str) -> bool {
    const ENDINGS: [&str; 6] = [
        "~",
        ".swp",
        ".swx",
        "___jb_tmp___",
        "___jb_old___",
        ".crswap",
    ];
    const NAMES: [&str; 3] = ["Thumbs.db", "desktop.ini", "__MACOSX"];
    (name.starts_with('.') && !PUBLIC_DOT_FILES.contains(&name))
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || NAMES.contains(&name)
}

/// The file with which Vim tests a folder. A folder of that name is an author's own.
pub fn is_probe(path: &Path) -> bool {
    path.ends_with("4913") && !path.is_dir()
}

/// A site's folder, and whether its links may lead out of it.
#[derive(Clone)]
pub struct Root {
    pub path: PathBuf,
    pub follow_outside: bool,
}

impl Root {
    /// The files below `folder`, in path order. A missing folder is empty.
    pub fn list(&self, folder: &str, problems: &Problems) -> Vec<File> {
        self.list_except(folder, &|_| false, problems)
    }

    pub fn list_except(
        &self,
        folder: &str,
        skip: &dyn Fn(&Path) -> bool,
        problems: &Problems,
    ) -> Vec<File> {
        let top = self.path.join(folder);
        if top.symlink_metadata().is_err() {
            return Vec::new();
        }
        let file_at = |path: &Path| File::new(path, &top, folder);
        let is_wanted = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            if entry.depth() > 0
                && (is_ignored(&entry.file_name().to_string_lossy())
                    || is_probe(path)
                    || skip(path))
            {
                return false;
            }
            if entry.path_is_symlink() && !self.follow_outside && !self.holds(path) {
                problems.push(outside_link(&file_at(path).name));
                return false;
            }
            true
        };
        let walk = walkdir::WalkDir::new(&top).follow_links(true);
        let mut files = Vec::new();
        for entry in walk.into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) => {
                    if entry.file_type().is_file() && entry.depth() > 0 {
                        files.push(file_at(entry.path()));
                    }
                }
                Err(error) => {
                    let file = file_at(error.path().unwrap_or(&top));
                    if let Some(problem) = unreadable(&error, &file) {
                        problems.push(problem);
                    }
                }
            }
        }
        files.sort_unstable_by(|a, b| (&a.relative, &a.path).cmp(&(&b.relative, &b.path)));
        files
    }

    fn holds(&self, link: &Path) -> bool {
        match (link.canonicalize(), self.path.canonicalize()) {
            (Ok(target), Ok(root)) => target.starts_with(root),
            _ => false,
        }
    }
}

fn outside_link(name: &str) -> Diagnostic {
    let message = format!("{name} links to outside the site, so it is left out");
    Diagnostic::warning(Lint::OutsideSymlink, message)
        .at(Span::file(name))
        .hint("to follow such links, add `allow: [outside-symlink]` to toolpress.yaml")
}

fn unreadable(error: &walkdir::Error, file: &File) -> Option<Diagnostic> {
    if is_ignored(&file.path.file_name()?.to_string_lossy()) || is_probe(&file.path) {
        return None;
    }
    if file.path.is_symlink() || error.loop_ancestor().is_some() {
        let message = format!(
            "{} is a link that loops or leads nowhere, so it is left out",
            file.name
        );
        return Some(
            Diagnostic::warning(Lint::BrokenSymlink, message)
                .at(Span::file(&file.name))
                .hint("remove the link, or point it at a file"),
        );
    }
    Some(Diagnostic::io("read", &file.path, error))
}

pub fn relative_name(path: &Path, top: &Path) -> String {
    let name = path
        .strip_prefix(top)
        .unwrap_or(path)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    composed(name).into_owned()
}

/// The path without links and `..`, also where its last parts don't exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut real = PathBuf::new();
    for component in absolute.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
        // On Windows, a drive without its root would stand for the current folder there.
        if real.is_absolute()
            && let Ok(canonical) = real.canonicalize()
        {
            real = canonical;
        }
    }
    real
}
