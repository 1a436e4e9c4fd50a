//! `toolpress.yaml`.

mod languages;
pub mod listings;
pub mod paths;
pub mod selection;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::languages::LanguageKeys;
pub use self::languages::{MenuItem, SiteLanguage};
use self::listings::{FeedSubject, Feeds, Pagination};
use self::selection::{PagesFromKeys, SelectionKeys};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::languages::language_tag;
use crate::base::lint::Lint;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::read::read_source;
use crate::base::source::{Source, Span};
use crate::base::urls::BaseUrl;
use crate::base::walk::Root;
use crate::formats::typed::{self, OneOrMany};
use crate::formats::{Document, Format};

pub const FILE: &str = "toolpress.yaml";
pub const NAMES: [&str; 2] = [FILE, "toolpress.yml"];
pub const TAGS: &str = "tags";
const SMALLEST_ANSWER: usize = 500;

/// The settings of a toolpress site.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "toolpress.yaml")]
pub struct Settings {
    /// The site's name. Default: the host of `base_url`.
    pub title: String,
    /// The home page's address. It may have a path. `build` needs it here or as `--base-url`.
    pub base_url: Option<String>,
    /// One sentence about the site.
    pub description: Option<String>,
    /// The author's name, for feeds and themes.
    pub author: Option<String>,
    /// The language of pages that name none.
    pub language: String,
    /// The languages that pages are translated into, by code. Such a page is `a.ja.md`, or under `content/ja/`.
    pub languages: IndexMap<String, Option<LanguageKeys>>,
    /// Whether a bundle's files are also published beside each of its translations.
    pub bundle_copies: bool,
    /// The IANA zone of dates written without one.
    pub timezone: String,
    /// A folder in `themes/`, or a built-in theme: `default` or `minimal`.
    pub theme: String,
    /// Whether to highlight code at build time.
    pub highlight: bool,
    /// What Markdown has beyond CommonMark and GitHub's extensions.
    pub markdown: MarkdownSettings,
    /// URL patterns by section, with tokens like `:year` and `:slug`. `/` stands for all.
    pub permalinks: BTreeMap<String, String>,
    /// Other paths for generated pages, like `/tags/*: /tag/*`.
    pub generated_urls: IndexMap<String, String>,
    /// Old paths, each with the path or URL that it leads to.
    pub redirects: IndexMap<String, String>,
    /// The front-matter keys whose values get listings. Default: `[tags]`.
    #[schemars(with = "Option<OneOrMany>")]
    pub taxonomies: Option<Vec<String>>,
    /// Whether `/archive/` lists the dated pages by year.
    pub archive: bool,
    /// Default: `atom.xml`, for the site.
    pub feeds: Feeds,
    /// Whether to hold back pages before their date and after their `expiryDate`.
    pub schedule: bool,
    /// A page for each record of data, by section.
    pub pages_from: IndexMap<String, PagesFromKeys>,
    /// Records of data for templates, by name.
    pub selections: IndexMap<String, SelectionKeys>,
    /// The navigation. Default: top-level sections and undated top-level pages.
    pub menu: Option<Vec<MenuItem>>,
    /// Pages on one page of a listing.
    pub paginate: usize,
    /// The paths of a listing's further pages.
    pub pagination: Pagination,
    /// The built-in tools to publish.
    pub builtin_tools: Vec<Builtin>,
    /// WebMCP origin-trial tokens for the site's origin.
    #[schemars(with = "OneOrMany")]
    pub origin_trial_tokens: Vec<String>,
    /// The size that answers are paged to.
    pub max_answer_chars: usize,
    /// Whether each page gets a Markdown copy.
    pub twins: bool,
    /// Where the site is published.
    pub host: Option<Host>,
    /// `true` writes the host's edge function; a URL advertises a server that you run.
    pub mcp: Mcp,
    /// Lints to silence.
    pub allow: Vec<Lint>,
    /// Where `inject` finds things, if not in the usual places.
    pub inject: Inject,
    /// Free values for templates.
    pub extra: Map<String, Value>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: String::new(),
            base_url: None,
            description: None,
            author: None,
            language: "en".into(),
            languages: IndexMap::new(),
            bundle_copies: false,
            timezone: "UTC".into(),
            theme: "default".into(),
            highlight: true,
            markdown: MarkdownSettings::default(),
            permalinks: BTreeMap::new(),
            generated_urls: IndexMap::new(),
            redirects: IndexMap::new(),
            taxonomies: None,
            archive: false,
            feeds: Feeds::default(),
            schedule: false,
            pages_from: IndexMap::new(),
            selections: IndexMap::new(),
            menu: None,
            paginate: 10,
            pagination: Pagination::default(),
            builtin_tools: vec![Builtin::SearchPages, Builtin::GetPage],
            origin_trial_tokens: Vec::new(),
            max_answer_chars: 8000,
            twins: true,
            host: None,
            mcp: Mcp::Edge(false),
            allow: Vec::new(),
            inject: Inject::default(),
            extra: Map::new(),
        }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MarkdownSettings {
    /// `mathml` typesets formulas at build time, also those between `\(` and `\)`. `tex` leaves them as typed.
    pub math: Math,
    /// Whether a bare web address is a link.
    pub autolink: bool,
    /// Whether `:tada:` is an emoji.
    pub emoji: bool,
    /// Whether `[[name]]` links to a page, and pages have `backlinks`.
    pub wikilinks: bool,
    /// Whether local images get their width and height, and those below the first load lazily.
    pub image_sizes: bool,
    /// The generator whose syntax calls components from a page.
    pub shortcodes: Option<Dialect>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Hugo,
    Zola,
    Jekyll,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Math {
    #[default]
    Tex,
    Mathml,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Builtin {
    SearchPages,
    GetPage,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    GithubPages,
    Cloudflare,
    Netlify,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "`mcp` must be true, false or the URL of an MCP server"
)]
pub enum Mcp {
    Edge(bool),
    Url(String),
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Inject {
    /// The folder of the host generator's source pages.
    pub content: Option<String>,
    /// The host generator's data folder.
    pub data: Option<String>,
    /// A CSS selector for each page's main text.
    pub selector: Option<String>,
    /// URL paths (starting with `/`, with `*` wildcards) of pages to leave out, and CSS selectors of elements to leave out.
    #[schemars(with = "OneOrMany")]
    pub exclude: Vec<String>,
}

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
    document: Arc<Document>,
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
        let document = Arc::new(problems.keep(Document::whole(&source, Format::Yaml))?);
        let mut settings: Settings = typed::read(&document.root, &source, problems)?;
        settings.language = language_tag(&settings.language);
        let zone = problems.keep(time_zone(&settings.timezone, &document));
        let now = problems.keep(build_time());
        let root = Root {
            path: site.to_owned(),
            follow_outside: settings.allow.contains(&Lint::OutsideSymlink),
        };
        let loaded = Self {
            settings,
            document,
            zone: zone.unwrap_or(TimeZone::UTC),
            now: now.unwrap_or_else(Timestamp::now),
            root,
        };
        loaded.check_answer_size(problems);
        loaded.check_mcp(problems);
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

    fn check_mcp(&self, problems: &Problems) {
        let runs_functions = matches!(self.settings.host, Some(Host::Cloudflare | Host::Netlify));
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
        let fingerprint = fingerprint(&(self.document.source.fingerprint, &base));
        let site_languages = self.own_language().and_listed(&self.settings.languages);
        paths::check_prefixes(&site_languages, &self.document, problems);
        Some(Config {
            site_languages,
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

    pub fn now(&self) -> Timestamp {
        self.loaded.now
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
