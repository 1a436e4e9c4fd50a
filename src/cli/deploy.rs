//! Each host's deploy file, and where it installs toolpress from.

use std::path::Path;
use std::str::FromStr;

use url::Url;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::walk::relative_name;
use crate::config::Host;

/// Names that only a local network can resolve.
const LOCAL_DOMAINS: [&str; 5] = ["localhost", "local", "internal", "lan", "arpa"];

/// One commit of a git repository that anyone can read.
#[derive(Clone)]
pub struct InstallSource {
    pub repository: String,
    pub commit: String,
}

impl FromStr for InstallSource {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (repository, commit) = text.split_once('#').unwrap_or((text, ""));
        // These need no quoting in YAML, TOML or a shell, and leave no room for a password.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ":/._~%-".contains(c);
        let is_https = repository.starts_with("https://") && Url::parse(repository).is_ok();
        if !is_https || !repository.chars().all(is_plain) {
            return Err("give the repository's https:// address, without a user or a password");
        }
        if commit.len() != 40 || !commit.chars().all(|c| c.is_ascii_hexdigit()) {
            return Err(
                "end it with `#` and a commit's 40 hex digits, since a branch or a tag can move",
            );
        }
        Ok(Self {
            repository: repository.to_owned(),
            commit: commit.to_ascii_lowercase(),
        })
    }
}

impl InstallSource {
    /// Where the running binary came from, if a host could fetch from there too.
    pub fn of_this_binary() -> Option<Self> {
        let checkout = option_env!("TOOLPRESS_CHECKOUT").map(String::from);
        let source: Self = installed_from_git().or(checkout)?.parse().ok()?;
        let url = Url::parse(&source.repository).ok()?;
        let (_, top_domain) = url.domain()?.rsplit_once('.')?;
        (!LOCAL_DOMAINS.contains(&top_domain)).then_some(source)
    }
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

pub struct DeployFile {
    pub path: &'static str,
    template: &'static str,
}

impl DeployFile {
    pub fn of(host: Host) -> Self {
        let (path, template) = match host {
            Host::GithubPages => (
                ".github/workflows/pages.yml",
                include_str!("../deploy/github-pages.yml"),
            ),
            Host::Cloudflare => ("wrangler.jsonc", include_str!("../deploy/wrangler.jsonc")),
            Host::Netlify => ("netlify.toml", include_str!("../deploy/netlify.toml")),
        };
        Self { path, template }
    }

    pub fn installs_toolpress(&self) -> bool {
        self.template.contains("{repository}")
    }

    /// Without a source, the file has blanks, and fails with a message that names them.
    pub fn text(&self, source: Option<&InstallSource>) -> String {
        self.template
            .replace(
                "{repository}",
                source.map_or("", |source| &source.repository),
            )
            .replace("{commit}", source.map_or("", |source| &source.commit))
    }
}

/// Warns about each deploy file of a site that asks crates.io for toolpress.
pub fn check_installs(site: &Path, problems: &Problems) {
    let workflows = site.join(".github/workflows").read_dir();
    let workflows = workflows.into_iter().flatten().flatten();
    let others = ["netlify.toml", ".gitlab-ci.yml", "package.json"].map(|name| site.join(name));
    for path in workflows.map(|entry| entry.path()).chain(others) {
        let Ok(source) = read_source(&path, &relative_name(&path, site)) else {
            continue;
        };
        let joined = source.text.replace("\\\n", " ");
        let lines = joined.lines().map(str::trim);
        let commands = lines
            .filter(|line| !line.starts_with('#'))
            .flat_map(|line| line.split(['&', ';', '|']));
        for command in commands.filter(|command| installs_from_crates_io(command)) {
            let message = "this installs `toolpress` from crates.io, where that name isn't ours: \
                           whoever takes it could run code in your deploys";
            let hint = "add `--git URL --rev COMMIT`, \
                        or delete the file and run `toolpress init --host` again";
            let start = command.trim().split("  ").next().unwrap_or_default();
            let warning = Diagnostic::warning(Lint::UnknownInstall, message);
            problems.push(warning.at(source.find(start)).hint(hint));
        }
    }
}

fn installs_from_crates_io(command: &str) -> bool {
    let words = command.split(|c: char| c.is_whitespace() || "\"'=@".contains(c));
    let words: Vec<&str> = words.skip_while(|word| *word != "cargo").collect();
    let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    has_any(&["install", "binstall"])
        && has_any(&["toolpress"])
        && !has_any(&["--git", "--path", "--registry", "--index"])
}
