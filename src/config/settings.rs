//! The keys of `toolpress.yaml` and their defaults. Their doc comments are the text of its schema.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::images::ImagesKey;
use super::languages::{LanguageKeys, MenuItem};
use super::listings::{Feeds, Pagination};
use super::profile::Profile;
use super::selection::{PagesFromKeys, SelectionKeys};
use crate::base::lint::Lint;
use crate::formats::grid::FileKeys;
use crate::formats::typed::OneOrMany;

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
    /// The picture and the links that the home page opens with.
    pub profile: Option<Profile>,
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
    /// The widths and the quality that photos are resized to. `false` leaves them as they are.
    #[serde(rename = "images")]
    #[schemars(with = "Option<ImagesKey>")]
    written_images: Value,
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
    /// Files and folders to publish although they look private, like `content/private/**`.
    #[schemars(with = "OneOrMany")]
    pub public: Vec<String>,
    /// How to read the data files that need it, by name, like `data/menu.csv: {encoding: shift_jis}`.
    pub files: IndexMap<String, FileKeys>,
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
    /// Groups of words that find each other in every search, like `[[aubergine, eggplant]]`.
    pub synonyms: Vec<Vec<String>>,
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
    /// Whether the host's function answers `Accept: text/markdown` with a page's twin. Default: on Netlify with `mcp: true`.
    pub negotiate: Option<bool>,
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
            profile: None,
            written_images: Value::Null,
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
            public: Vec::new(),
            files: IndexMap::new(),
            pages_from: IndexMap::new(),
            selections: IndexMap::new(),
            menu: None,
            paginate: 10,
            pagination: Pagination::default(),
            builtin_tools: vec![Builtin::SearchPages, Builtin::GetPage],
            synonyms: Vec::new(),
            origin_trial_tokens: Vec::new(),
            max_answer_chars: 8000,
            twins: true,
            host: None,
            mcp: Mcp::Edge(false),
            negotiate: None,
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
