//! How a path within the site becomes a URL, a page id and a file.
//!
//! A *site path* is decoded and has no leading slash: `blog/東京/`, `a.html`, or empty for the home
//! page.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::Url;

use super::limits;
use super::text::composed;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

/// The URL of the home page. It ends in a slash.
#[derive(Clone, Debug, Hash)]
pub struct BaseUrl(Url);

impl BaseUrl {
    pub const HINT: &str = "give the home page's full address, \
        like `https://example.org/` or `https://user.github.io/repo/`";

    pub fn parse(text: &str) -> Option<Self> {
        let mut url = Url::parse(text.trim()).ok()?;
        let is_plain = matches!(url.scheme(), "http" | "https")
            && url.query().is_none()
            && url.fragment().is_none()
            && url.username().is_empty()
            && url.password().is_none();
        if !is_plain {
            return None;
        }
        let path = clean(&decode(url.path()))?;
        let path = format!("/{}/", path.trim_end_matches('/')).replace("//", "/");
        url.set_path(&encode(&path));
        Some(Self(url))
    }

    pub fn url(&self) -> &Url {
        &self.0
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Like `https://example.org`.
    pub fn origin(&self) -> &str {
        &self.0[..url::Position::BeforePath]
    }

    /// Like `/repo/`.
    pub fn path(&self) -> &str {
        self.0.path()
    }

    pub fn absolute(&self, site_path: &str) -> String {
        [self.as_str(), &encode(site_path)].concat()
    }

    /// The URL without its origin, which works on a preview host too.
    pub fn rooted(&self, site_path: &str) -> String {
        [self.path(), &encode(site_path)].concat()
    }

    /// The site path of an encoded URL path, if it lies under the base path.
    pub fn site_path(&self, url_path: &str) -> Option<String> {
        let path = decode(url_path);
        let base = decode(self.path());
        if path == base.trim_end_matches('/') {
            Some(String::new())
        } else {
            path.strip_prefix(&*base).map(String::from)
        }
    }
}

pub fn encode(path: &str) -> Cow<'_, str> {
    utf8_percent_encode(path, ESCAPED).into()
}

pub fn decode(path: &str) -> Cow<'_, str> {
    composed(percent_decode_str(path).decode_utf8_lossy())
}

/// A site path without empty segments, or `None` if it could name a file outside the output folder.
pub fn clean(path: &str) -> Option<String> {
    let segments: Vec<&str> = path
        .split('/')
        .filter(|segment| !matches!(*segment, "" | "."))
        .collect();
    if segments.iter().any(|segment| is_unsafe(segment)) {
        return None;
    }
    let mut cleaned = segments.join("/");
    if path.ends_with('/') && !segments.is_empty() {
        cleaned.push('/');
    }
    Some(cleaned)
}

/// Whether `clean` leaves a path as it is.
pub fn is_clean(path: &str) -> bool {
    let is_plain = |segment: &str| !matches!(segment, "" | ".") && !is_unsafe(segment);
    path.split_terminator('/').all(is_plain)
}

fn is_unsafe(segment: &str) -> bool {
    segment == ".."
        || segment.contains(|c: char| c == '\\' || c.is_control())
        || (cfg!(windows) && is_reserved_on_windows(segment))
}

/// Windows refuses such a name, changes it, or takes it for a device.
fn is_reserved_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    name.contains(['<', '>', ':', '"', '|', '?', '*'])
        || name.ends_with(['.', ' '])
        || is_device_name(&stem.trim_end().to_ascii_lowercase())
}

/// `name` is in lower case.
pub fn is_device_name(name: &str) -> bool {
    match name.strip_prefix("com").or(name.strip_prefix("lpt")) {
        Some(port) => matches!(port.as_bytes(), [b'0'..=b'9']),
        None => matches!(name, "con" | "prn" | "aux" | "nul"),
    }
}

/// Whether file systems accept the length of each of its names.
pub fn names_fit(path: &str) -> bool {
    let fits = |name: &str| name.len() <= limits::NAME_BYTES;
    fits(path) || path.split('/').all(fits)
}

/// For a path that `clean` or `names_fit` refuses.
pub fn name_hint() -> String {
    let on_windows = if cfg!(windows) {
        "; Windows also refuses `<>:\"|?*`, a last dot or space, and names like `con` and `aux`"
    } else {
        ""
    };
    format!(
        "use names of at most {} bytes, without `..`, `\\` or control characters{on_windows}",
        limits::NAME_BYTES
    )
}

/// The site path of a page that an author places at `path`: a folder, unless it names an HTML file.
pub fn page_path(path: &str) -> Option<String> {
    let path = clean(path)?;
    if let Some(folder) = path.strip_suffix("index.html")
        && is_folder(folder)
    {
        Some(folder.to_owned())
    } else if is_folder(&path) || is_html(&path) {
        Some(path)
    } else {
        Some(path + "/")
    }
}

/// Whether a link stays within the site, and leads to more than a place on its own page.
pub fn is_local(url: &str) -> bool {
    let has_scheme = url.split_once(':').is_some_and(|(scheme, _)| {
        !scheme.is_empty()
            && scheme
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"+.-".contains(&byte))
    });
    !(url.is_empty() || url.starts_with('#') || url.starts_with("//") || has_scheme)
}

pub fn is_web_url(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

/// The link for a web, mail or telephone address, which people also type without its scheme. Other
/// text gives none, so no script can pass for a link.
pub fn completed(text: &str) -> Option<String> {
    let has_scheme = is_web_url(text) || text.starts_with("mailto:");
    let is_host = |host: &str| {
        let (name, ending) = split_extension(host);
        let is_plain = |c: char| c.is_alphanumeric() || "-.".contains(c);
        !name.is_empty()
            && name.chars().all(is_plain)
            && ending.len() > 1
            && ending.chars().all(char::is_alphabetic)
    };
    if text.starts_with("tel:") {
        return Some(text.replace(' ', ""));
    }
    if text.contains(char::is_whitespace) {
        return None;
    }
    match (text.split_once('/'), text.split_once('@')) {
        _ if has_scheme => Some(text.to_owned()),
        (None, Some((user, host))) if !user.is_empty() && !user.contains(':') && is_host(host) => {
            Some(format!("mailto:{text}"))
        }
        (Some((host, _)), _) if is_host(host) => Some(format!("https://{text}")),
        (None, None) if text.starts_with("www.") && is_host(text) => {
            Some(format!("https://{text}"))
        }
        _ => None,
    }
}

/// A URL without its query and fragment.
pub fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or_default()
}

pub fn is_folder(site_path: &str) -> bool {
    site_path.is_empty() || site_path.ends_with('/')
}

pub fn is_html(path: &str) -> bool {
    path.ends_with(".html") || path.ends_with(".htm")
}

/// Whether a page's own `url` names a file that isn't HTML, like `feed.xml`.
pub fn is_plain_file(path: &str) -> bool {
    const EXTENSIONS: [&str; 8] = [
        "xml",
        "rss",
        "atom",
        "json",
        "txt",
        "ics",
        "csv",
        "webmanifest",
    ];
    EXTENSIONS.contains(&split_extension(path).1)
}

pub fn page_id(site_path: &str) -> &str {
    if site_path.is_empty() {
        "index"
    } else {
        site_path.trim_end_matches('/')
    }
}

pub fn html_file(site_path: &str) -> String {
    if is_folder(site_path) {
        [site_path, "index.html"].concat()
    } else {
        site_path.to_owned()
    }
}

pub fn twin_file(site_path: &str) -> String {
    if is_folder(site_path) {
        [site_path, "index.md"].concat()
    } else {
        [site_path, ".md"].concat()
    }
}

/// The twin of an output file. `None` for one that is no HTML page.
pub fn twin_of(file: &str) -> Option<String> {
    let page = page_path(file).filter(|_| is_html(file))?;
    Some(twin_file(&page))
}

/// A path without its extension, and that extension.
pub fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'))
        .unwrap_or((path, ""))
}

pub fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// The folder part of a path, without a slash at its end.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Where a path leads from a folder, or from the top if it starts with a slash. `None` if it leaves
/// the top.
pub fn resolved(folder: &str, path: &str) -> Option<String> {
    let start = if path.starts_with('/') { "" } else { folder };
    let mut segments = Vec::new();
    for segment in start.split('/').chain(path.split('/')) {
        match segment {
            "" | "." => {}
            ".." => {
                segments.pop()?;
            }
            name => segments.push(name),
        }
    }
    Some(segments.join("/"))
}

/// Whether `path` is the folder `folder` or lies below it. Everything lies below the empty folder.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path
            .strip_prefix(folder)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// As `is_within`, but Jekyll's folder `_posts` is also the section `posts`.
pub fn is_in_section(folder: &str, section: &str) -> bool {
    is_within(folder, section)
        || folder
            .strip_prefix('_')
            .is_some_and(|folder| is_within(folder, section))
}

/// The folders above a path, nearest first.
pub fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash])
}

/// A path and the folders above it. A rule that names any of these applies to the path.
pub fn path_and_folders(path: &str) -> impl Iterator<Item = &str> {
    [path].into_iter().chain(folders_of(path))
}

#[cfg(test)]
mod tests {
    use super::is_reserved_on_windows;

    #[test]
    fn windows_reserves_some_characters_endings_and_devices() {
        for name in [
            "what?",
            "a:b",
            "etc.",
            "end ",
            "AUX",
            "nul.html",
            "com1 .tar.gz",
        ] {
            assert!(is_reserved_on_windows(name), "{name}");
        }
        for name in [".well-known", "console", "com10", "a.con", "東京"] {
            assert!(!is_reserved_on_windows(name), "{name}");
        }
    }
}
