//! Reads and checks `toolpress.yaml`, and settles what follows from it.

mod images;
mod languages;
pub mod listings;
pub mod paths;
mod profile;
mod public;
pub mod selection;
mod settings;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use jiff::Timestamp;
use jiff::tz::TimeZone;

pub use self::images::ImageSettings;
pub use self::languages::{MenuItem, SiteLanguage};
use self::listings::FeedSubject;
pub use self::profile::ProfileLink;
pub use self::public::Public;
pub use self::settings::{Builtin, Dialect, Host, MarkdownSettings, Math, Mcp, Settings};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::languages::language_tag;
use crate::base::lint::Lint;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::read::read_source;
use crate::base::source::{Source, Span};
use crate::base::urls::BaseUrl;
use crate::base::walk::Root;
use crate::formats::{Document, Format, Node, typed};

pub const FILE: &str = "toolpress.yaml";
pub const NAMES: [&str; 2] = [FILE, "toolpress.yml"];
pub const TAGS: &str = "tags";
const SMALLEST_ANSWER: usize = 500;

/// The name of a folder's config file, if it has one.
pub fn find(site: &Path) -> Option<&'static str> {
    NAMES.into_iter().find(|name| site.join(name).exists())
}

fn time_zone(name: &str, document: &Document) -> Result<TimeZone, Diagnostic> {
    if name == "UTC" {
        return Ok(TimeZone::UTC);
    }
    TimeZone::get(name).map_err(|_| {
        Diagnostic::error(format!("unknown time zone `{name}`"))
            .at(document.span_of("timezone"))
            .hint("use an IANA name, like `Europe/Berlin` or `Asia/Tokyo`")
    })
}

/// The time that a schedule goes by. A reproducible build names it.
fn build_time() -> Result<Timestamp, Diagnostic> {
    let written = std::env::var("SOURCE_DATE_EPOCH").unwrap_or_default();
    if written.trim().is_empty() {
        return Ok(Timestamp::now());
    }
    let seconds = written.trim().parse().ok();
    let time = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
    time.ok_or_else(|| {
        Diagnostic::error(format!("SOURCE_DATE_EPOCH can't be `{written}`"))
            .hint("give the seconds since 1970, as `date +%s` prints them, or unset it")
    })
}

fn is_http_url(text: &str) -> bool {
    url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

/// Settings that were read and checked, before the base URL is settled.
pub struct Loaded {
    pub settings: Settings,
    document: Document,
    images: Option<ImageSettings>,
    zone: TimeZone,
    now: Timestamp,
    root: Root,
}

pub struct Config {
    loaded: Loaded,
    pub base: BaseUrl,
    /// Where the site is published, which differs from `base` under `serve`.
    pub public_base: BaseUrl,
    pub fingerprint: Fingerprint,
    /// The site's `language` comes first. Pages name theirs by its index.
    pub site_languages: Vec<SiteLanguage>,
    pub public: Public,
    /// The first of the times to come that a page was found to wait for.
    next_due: Mutex<Option<Timestamp>>,
}

impl std::ops::Deref for Config {
    type Target = Settings;
    fn deref(&self) -> &Settings {
        &self.loaded.settings
    }
}

impl Loaded {
    pub fn read(site: &Path, required: bool, problems: &Problems) -> Option<Self> {
        let source = match find(site) {
            Some(name) => problems.keep(read_source(&site.join(name), name))?,
            None if !required && site.is_dir() => Source::new(FILE, ""),
            None => {
                problems.push(
                    Diagnostic::error(format!("{} has no {FILE}", site.display()))
                        .hint("name the site's folder, or start a site with `toolpress init`"),
                );
                return None;
            }
        };
        let document = problems.keep(Document::whole(&source, Format::Yaml))?;
        let mut settings: Settings = typed::read(&document.root, &source, problems)?;
        settings.language = language_tag(&settings.language);
        if let Some(profile) = &mut settings.profile {
            profile.read_links(&document, problems);
        }
        let zone = problems.keep(time_zone(&settings.timezone, &document));
        let now = problems.keep(build_time());
        let root = Root {
            path: site.to_owned(),
            follow_outside: settings.allow.contains(&Lint::OutsideSymlink),
        };
        let loaded = Self {
            settings,
            images: images::read(&document, problems),
            document,
            zone: zone.unwrap_or(TimeZone::UTC),
            now: now.unwrap_or_else(Timestamp::now),
            root,
        };
        loaded.check_answer_size(problems);
        loaded.check_functions(problems);
        loaded.check_synonyms(problems);
        paths::check(&loaded.document, problems);
        Some(loaded)
    }

    fn check_answer_size(&self, problems: &Problems) {
        if self.settings.max_answer_chars < SMALLEST_ANSWER {
            let error = Diagnostic::error("`max_answer_chars` leaves no room for an answer")
                .at(self.span_of("max_answer_chars"))
                .hint(format!("give at least {SMALLEST_ANSWER}"));
            problems.push(error);
        }
    }

    fn check_synonyms(&self, problems: &Problems) {
        let nodes = self
            .document
            .root
            .get("synonyms")
            .map_or(&[][..], Node::items);
        let is_word = |name: &String| name.contains(char::is_alphanumeric);
        let mut groups = self.settings.synonyms.iter().zip(nodes);
        if let Some((_, node)) =
            groups.find(|(group, _)| group.len() < 2 || !group.iter().all(is_word))
        {
            let error = Diagnostic::error("a group of synonyms needs two words or more");
            let hint = "put each group in brackets of its own: `synonyms: [[aubergine, eggplant]]`";
            problems.push(error.at(self.document.span(node)).hint(hint));
        }
    }

    fn check_functions(&self, problems: &Problems) {
        let runs_functions = matches!(self.settings.host, Some(Host::Cloudflare | Host::Netlify));
        if self.settings.negotiate == Some(true) && !(runs_functions && self.settings.twins) {
            let error =
                Diagnostic::error("`negotiate: true` needs twins, and a host that runs functions");
            let hint = "set `host: cloudflare` or `host: netlify` and leave `twins` on, or remove this line";
            problems.push(error.at(self.span_of("negotiate")).hint(hint));
        }
        let (message, hint) = match &self.settings.mcp {
            Mcp::Edge(true) if !runs_functions => (
                "`mcp: true` needs a host that runs functions",
                "set `host: cloudflare` or `host: netlify`; \
                 on other hosts, clients can run `toolpress mcp URL`",
            ),
            Mcp::Url(url) if !is_http_url(url) => (
                "`mcp` must be true, false or the URL of an MCP server",
                "write it like `mcp: https://mcp.example.org/mcp`",
            ),
            _ => return,
        };
        let span = self.span_of("mcp");
        problems.push(Diagnostic::error(message).at(span).hint(hint));
    }

    fn own_language(&self) -> SiteLanguage {
        let settings = &self.settings;
        SiteLanguage {
            code: settings.language.clone(),
            name: String::new(),
            prefix: String::new(),
            title: settings.title.clone(),
            description: settings.description.clone(),
            menu: settings.menu.clone(),
            extra: settings.extra.clone(),
        }
    }

    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.document.source.fingerprint
    }

    pub fn span_of(&self, key: &str) -> Span {
        self.document.span_of(key)
    }

    /// Settles the base URL: `given` on the command line, or else the file's.
    pub fn with_base(mut self, given: Option<&str>, problems: &Problems) -> Option<Config> {
        let text = given.or(self.settings.base_url.as_deref());
        let Some(base) = text.and_then(BaseUrl::parse) else {
            let mut error = match text {
                Some(text) => Diagnostic::error(format!("`{text}` isn't usable as `base_url`")),
                None => Diagnostic::error("`base_url` is missing"),
            };
            if given.is_none() {
                error = error.at(self.span_of("base_url"));
            }
            problems.push(error.hint(BaseUrl::HINT));
            return None;
        };
        if self.settings.title.trim().is_empty() {
            self.settings.title = base.url().host_str().unwrap_or_default().to_owned();
        }
        // `inject` may have taken these from the home page.
        let Settings {
            title,
            language,
            description,
            ..
        } = &self.settings;
        let fingerprint = fingerprint(&(self.fingerprint(), &base, title, language, description));
        let site_languages = self.own_language().and_listed(&self.settings.languages);
        paths::check_prefixes(&site_languages, &self.document, problems);
        Some(Config {
            site_languages,
            public: Public::read(&self.document, problems),
            next_due: Mutex::default(),
            loaded: self,
            public_base: base.clone(),
            base,
            fingerprint,
        })
    }
}

impl Config {
    pub fn root(&self) -> &Root {
        &self.loaded.root
    }

    pub fn zone(&self) -> &TimeZone {
        &self.loaded.zone
    }

    /// `None` in a site that resizes nothing.
    pub fn images(&self) -> Option<&ImageSettings> {
        self.loaded.images.as_ref()
    }

    pub fn now(&self) -> Timestamp {
        self.loaded.now
    }

    /// Whether a time that publishes or withdraws a page is still to come.
    pub fn awaits(&self, time: Timestamp) -> bool {
        if time > self.now() {
            let mut next = self.next_due.lock().unwrap_or_else(PoisonError::into_inner);
            *next = Some(next.map_or(time, |next| next.min(time)));
        }
        time > self.now()
    }

    /// When this build goes out of date.
    pub fn next_due(&self) -> Option<Timestamp> {
        *self.next_due.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn document(&self) -> &Document {
        &self.loaded.document
    }

    /// The site path of each feed of the listing at `listing`.
    pub fn feed_paths(&self, subject: FeedSubject, listing: &str) -> Vec<String> {
        let has_feeds = self.feeds.subjects.contains(&subject);
        let folder = listing
            .strip_suffix(".html")
            .map_or(listing.to_owned(), |stem| format!("{stem}/"));
        let path = |name: &String| {
            let usual = format!("/{folder}{}", name.trim_start_matches('/'));
            self.generated_urls
                .get(&usual)
                .unwrap_or(&usual)
                .trim_start_matches('/')
                .to_owned()
        };
        self.feeds
            .names
            .iter()
            .filter(|_| has_feeds)
            .map(path)
            .collect()
    }

    /// Whether the host's function gives twins for pages. On Cloudflare each view would spend its
    /// quota, so there it is asked for.
    pub fn negotiates(&self) -> bool {
        let is_usual = self.host == Some(Host::Netlify) && self.mcp == Mcp::Edge(true);
        self.twins && self.negotiate.unwrap_or(is_usual)
    }

    pub fn taxonomy_names(&self) -> Vec<&str> {
        match &self.taxonomies {
            Some(names) => names.iter().map(|name| name.trim()).collect(),
            None => vec![TAGS],
        }
    }

    /// Moves the site to another origin, keeping its base path.
    pub fn serve_at(&mut self, origin: &str) {
        if let Some(base) = BaseUrl::parse(&format!("{origin}{}", self.base.path())) {
            self.base = base;
        }
        self.fingerprint = fingerprint(&(self.fingerprint, &self.base));
    }
}
