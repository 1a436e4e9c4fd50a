//! `init`: a starter site, and a host's deploy config. It never replaces a file.

use std::io::Write;
use std::path::Path;

use include_dir::{Dir, include_dir};

use super::report::say;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json::plain;
use crate::base::text::shell_quote;
use crate::config::{self, Host};
use crate::render::theme::embedded_files;

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/starter");
/// Beside another generator. `inject` takes what this leaves out from the pages, where a placeholder would replace it.
const CONFIG_FOR_INJECT: &str = "# Where the site is published. `inject` needs it only if the pages have no canonical links.\n# base_url: https://example.org/\n";

/// The name of a config file of Hugo, Zola, Jekyll, Eleventy or Astro.
fn other_generator(folder: &Path) -> Option<String> {
    const STARTS: [&str; 7] = [
        "hugo.",
        "config.",
        "zola.",
        "_config.",
        ".eleventy.",
        "eleventy.config.",
        "astro.config.",
    ];
    let names = folder
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    names
        .filter(|name| {
            STARTS.iter().any(|start| name.starts_with(start)) && !name.ends_with(".schema.json")
        })
        .min()
}

fn deploy_file(host: Host) -> (&'static str, &'static str) {
    match host {
        Host::GithubPages => (
            ".github/workflows/pages.yml",
            include_str!("../deploy/github-pages.yml"),
        ),
        Host::Cloudflare => ("wrangler.jsonc", include_str!("../deploy/wrangler.jsonc")),
        Host::Netlify => ("netlify.toml", include_str!("../deploy/netlify.toml")),
    }
}

fn host_settings(host: Host) -> String {
    format!(
        "host: {}\n{}",
        plain(&serde_json::json!(host)),
        if host == Host::GithubPages {
            ""
        } else {
            "mcp: true\n"
        }
    )
}

pub fn init(folder: &Path, host: Option<Host>) -> Result<()> {
    let is_new = config::find(folder).is_none();
    if !is_new && host.is_none() {
        return Err(
            Diagnostic::error(format!("{} has a site already", folder.display()))
                .hint("name another folder, or add a host's files to this one with --host"),
        );
    }
    let mut files: Vec<(String, Vec<u8>)> = host
        .map(deploy_file)
        .map(|(path, text)| (path.to_owned(), text.into()))
        .into_iter()
        .collect();
    // A folder with pages of its own gets the config, but no sample pages or tools to publish by accident.
    let foreign = other_generator(folder);
    let has_pages = foreign.is_some() || folder.join("content").exists();
    for (path, bytes) in embedded_files(&STARTER).into_iter().filter(|_| is_new) {
        match path.as_str() {
            // Cargo would apply a real .gitignore to the package.
            "gitignore" => files.push((".gitignore".into(), bytes.into())),
            config::FILE => {
                let start = if foreign.is_some() {
                    CONFIG_FOR_INJECT.as_bytes()
                } else {
                    bytes
                };
                let settings = host
                    .map(|host| format!("\n{}", host_settings(host)))
                    .unwrap_or_default();
                files.push((path, [start, settings.as_bytes()].concat()));
            }
            _ if has_pages => {}
            _ => files.push((path, bytes.into())),
        }
    }
    files.sort();
    for (name, bytes) in files {
        let path = folder.join(&name);
        let created = path
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::File::create_new(&path));
        match created.and_then(|mut file| file.write_all(&bytes)) {
            Ok(()) => say(format_args!("Wrote {name}")),
            Err(_) if path.exists() && path.metadata().is_ok_and(|meta| meta.len() > 0) => {
                say(format_args!("Kept your {name}"))
            }
            Err(error) => {
                return Err(
                    Diagnostic::io("write", &path, error).hint("check the folder's permissions")
                );
            }
        }
    }
    match host.filter(|_| !is_new) {
        Some(host) => say(format_args!(
            "Now set this in {}:\n{}",
            config::FILE,
            host_settings(host).trim_end()
        )),
        None => say(format_args!(
            "Set `base_url` in {}, then preview with: toolpress serve {}",
            config::FILE,
            shell_quote(&folder.to_string_lossy())
        )),
    }
    if let Some(name) = foreign {
        say(format_args!(
            "{name} is another generator's. To keep that, run `toolpress inject` on its output instead."
        ));
        if let Some((file, _)) = host.map(deploy_file) {
            say(format_args!(
                "Then also replace `toolpress build` in {file} with those two commands."
            ));
        }
    }
    Ok(())
}
