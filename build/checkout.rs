//! Finds the repository and the commit that are being built, for `init` to name in deploy files.

use std::path::Path;
use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

/// `URL#COMMIT`, if another machine could fetch this very code.
pub fn source() -> Option<String> {
    // An unpacked crate may lie inside someone else's repository.
    if !Path::new(".git").exists() {
        return None;
    }
    let url = git(&["config", "remote.origin.url"])?;
    // A URL with a password or a token must stay out of the binary.
    let is_open = url.starts_with("https://") && !url.contains(['@', '?']);
    let is_unchanged = git(&["diff", "--quiet", "HEAD"]).is_some();
    let published_as = git(&[
        "for-each-ref",
        "--contains=HEAD",
        "refs/remotes/origin",
        "refs/tags",
    ])?;
    let commit = git(&["rev-parse", "HEAD"])?;
    (is_open && is_unchanged && !published_as.is_empty()).then(|| format!("{url}#{commit}"))
}
