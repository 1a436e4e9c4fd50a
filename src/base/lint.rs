//! The name of every warning. Names are public: `allow:` in the config lists them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::plain;

/// A warning that `allow` can silence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Lint {
    LongName,
    LongDescription,
    LongArgumentDescription,
    LongAnswer,
    VagueDescription,
    SimilarDescriptions,
    WriteName,
    RefusedName,
    TooManyTools,
    InvisibleCharacters,
    SecretField,
    EmptyTool,
    AmbiguousValue,
    HiddenPageTools,
    MisspelledTools,
    TokenMalformed,
    TokenFeature,
    TokenOrigin,
    TokenExpired,
    TokenExpiring,
    FormName,
    FormNameClash,
    FormDescription,
    FormAutosubmitPost,
    CspBlocksLoader,
    LoaderChanged,
    BrokenLink,
    UnclosedHtml,
    UnreadableMath,
    PhotoLocation,
    UnreadableImage,
    AliasTaken,
    MissingTemplate,
    MisplacedFrontMatter,
    MisspelledKey,
    NotHidden,
    IgnoredValue,
    UnevenRow,
    UnusedPermalink,
    UnlistedLanguage,
    MissingShortcode,
    NoPages,
    LostUrl,
    OutsideSymlink,
    BrokenSymlink,
    HostLimit,
    HostFile,
    UnknownInstall,
    BrokenDeploy,
    UnreadablePage,
    UnmatchedExclude,
    UnmatchedJoin,
}

impl Lint {
    pub fn name(self) -> String {
        plain(&serde_json::json!(self))
    }
}
