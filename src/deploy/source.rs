//! Where a host installs toolpress from.

use std::str::FromStr;

use serde::Serialize;
use sha2::{Digest, Sha256};
use url::Url;

/// Names that only a local network can resolve.
const LOCAL_DOMAINS: [&str; 5] = ["localhost", "local", "internal", "lan", "arpa"];

/// Something that anyone can fetch, and that can't change.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum InstallSource {
    /// For Linux on x86-64, which the hosts build on.
    Binary {
        url: String,
        sha256: String,
    },
    Commit {
        repository: String,
        commit: String,
    },
}

impl FromStr for InstallSource {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (url, digits) = text.split_once('#').unwrap_or((text, ""));
        // These need no quoting in YAML, TOML or a shell, and leave no room for a password.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ":/._~%-".contains(c);
        let is_https = url.starts_with("https://") && Url::parse(url).is_ok();
        if !is_https || !url.chars().all(is_plain) {
            return Err("give an https:// address, without a user or a password");
        }
        let is_hex = digits.chars().all(|c| c.is_ascii_hexdigit());
        let (url, digits) = (url.to_owned(), digits.to_ascii_lowercase());
        match digits.len() {
            64 if is_hex => Ok(Self::Binary {
                url,
                sha256: digits,
            }),
            40 if is_hex => Ok(Self::Commit {
                repository: url,
                commit: digits,
            }),
            _ => Err(
                "end it with `#` and a commit's 40 hex digits or a binary's SHA-256, since a branch, a tag or a download can move",
            ),
        }
    }
}

impl InstallSource {
    /// Where the running binary came from, if a host could fetch from there too.
    pub fn of_this_binary() -> Option<Self> {
        let checkout = option_env!("TOOLPRESS_CHECKOUT").map(String::from);
        let written = released().or_else(installed_from_git).or(checkout)?;
        let source = written.parse().ok()?;
        let url = Url::parse(&written).ok()?;
        let (_, top_domain) = url.domain()?.rsplit_once('.')?;
        (!LOCAL_DOMAINS.contains(&top_domain)).then_some(source)
    }
}

/// `URL#SHA256` of the release's binary for hosts. The release workflow builds that one first, and
/// gives its hash to the others. It can't hold its own, so it reads itself.
fn released() -> Option<String> {
    let url = option_env!("TOOLPRESS_RELEASE_URL")?;
    let sha256 = match option_env!("TOOLPRESS_RELEASE_SHA256").unwrap_or_default() {
        "" => {
            let binary = std::fs::read(std::env::current_exe().ok()?).ok()?;
            Sha256::digest(binary)
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect()
        }
        given => given.to_owned(),
    };
    Some(format!("{url}#{sha256}"))
}

/// `URL#COMMIT` from the record that `cargo install` keeps beside `bin/`. Its entries start like
/// `"toolpress 1.0.0 (git+URL?tag=v1.0.0#COMMIT)"`.
fn installed_from_git() -> Option<String> {
    let binary = std::env::current_exe().ok()?.canonicalize().ok()?;
    let record = std::fs::read_to_string(binary.parent()?.with_file_name(".crates.toml")).ok()?;
    let start = concat!("\"toolpress ", env!("CARGO_PKG_VERSION"), " (git+");
    let (source, _) = record.split_once(start)?.1.split_once(')')?;
    let (url, commit) = source.split_once('#')?;
    Some(format!("{}#{commit}", url.split('?').next()?))
}
