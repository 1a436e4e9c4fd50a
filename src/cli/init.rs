//! `init`: a starter site, and a host's deploy config. It never replaces a file.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json::plain;
use crate::base::text::shell_quote;
use crate::config::{self, Host};
use crate::deploy::DeployFile;
use crate::deploy::source::InstallSource;
use crate::generators::{other_generator, recipe_for};
use crate::output::write_new;
use crate::render::theme::embedded_files;
use crate::report::say;

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/starter");
/// Beside another generator. `inject` takes what this leaves out from the pages, where a
/// placeholder would replace it.
const CONFIG_FOR_INJECT: &str = "\
    # Where the site is published. `inject` needs it only if the pages have no canonical links.\n\
    # base_url: https://example.org/\n";

fn host_settings(host: Host) -> String {
    let mut settings = format!("host: {}\n", plain(&serde_json::json!(host)));
    if host != Host::GithubPages {
        settings.push_str("mcp: true\n");
    }
    settings
}

pub fn init(folder: &Path, host: Option<Host>, source: Option<InstallSource>) -> Result<()> {
    let is_new = config::find(folder).is_none();
    if !is_new && host.is_none() {
        return Err(
            Diagnostic::error(format!("{} has a site already", folder.display()))
                .hint("name another folder, or add a host's files to this one with --host"),
        );
    }
    let foreign_config = other_generator(folder);
    let mut files = if is_new {
        starter_files(folder, host, foreign_config.is_some())
    } else {
        Vec::new()
    };
    files.sort();
    for (name, bytes) in files {
        write_or_keep(folder, &name, &bytes)?;
    }
    if let Some(host) = host {
        let source = source.or_else(InstallSource::of_this_binary);
        write_deploy_file(folder, &DeployFile::of(host), source.as_ref())?;
    }
    match host {
        Some(host) if !is_new => say(format_args!(
            "Now set this in {}:\n{}",
            config::FILE,
            host_settings(host).trim_end()
        )),
        _ if foreign_config.is_some() => {}
        _ => say(format_args!(
            "Set `base_url` in {}, then preview with: toolpress serve {}",
            config::FILE,
            shell_quote(&folder.to_string_lossy())
        )),
    }
    if let Some((name, recipe)) = foreign_config
        .zip(recipe_for(folder))
        .filter(|(_, recipe)| !recipe.has_plugin)
    {
        say(format_args!(
            "{name} is another generator's. \
             To move its site here, run `toolpress import` instead. \
             To keep it, run `toolpress inject` on its output, {}.",
            recipe.folder
        ));
    }
    if is_new && folder.join("_config.yml").exists() {
        say(format_args!(
            "Add {} to `exclude` in _config.yml, or Jekyll publishes it.",
            config::FILE
        ));
    }
    Ok(())
}

fn write_deploy_file(
    folder: &Path,
    file: &DeployFile,
    source: Option<&InstallSource>,
) -> Result<()> {
    let generator = recipe_for(folder);
    let text = file.text(source, generator.as_ref())?;
    if !write_or_keep(folder, file.path, text.as_bytes())? {
        return Ok(());
    }
    if let Some(recipe) = &generator {
        say(format_args!(
            "It publishes {}, which `{}` builds.",
            recipe.folder, recipe.local_command
        ));
    }
    if !file.installs_toolpress(generator.as_ref()) {
        return Ok(());
    }
    match source {
        Some(InstallSource::Binary { url, .. }) => say(format_args!(
            "It downloads toolpress from {url}, and checks its hash."
        )),
        Some(InstallSource::Commit { repository, commit }) => say(format_args!(
            "It installs toolpress from {repository}, at commit {commit}."
        )),
        None => say(format_args!(
            "This toolpress came from no public URL. Before the first deploy, fill in \
             TOOLPRESS_GIT and TOOLPRESS_REV in {} with a repository of toolpress and a commit, \
             or TOOLPRESS_URL and TOOLPRESS_SHA256 with a release's binary. \
             --install-from does that for a new file.",
            file.path
        )),
    }
    Ok(())
}

fn starter_files(
    folder: &Path,
    host: Option<Host>,
    has_other_generator: bool,
) -> Vec<(String, Vec<u8>)> {
    // A folder with pages of its own gets the config, but no sample pages or tools to publish by
    // accident.
    let has_pages = has_other_generator || folder.join("content").exists();
    let mut files = Vec::new();
    for (path, bytes) in embedded_files(&STARTER) {
        if path == "gitignore" {
            // Cargo would apply a real .gitignore to the package. Another generator's `public` may be source.
            if !has_other_generator {
                files.push((".gitignore".into(), bytes.into()));
            }
        } else if path == config::FILE {
            let mut text: Vec<u8> = if has_other_generator {
                CONFIG_FOR_INJECT.into()
            } else {
                bytes.into()
            };
            if let Some(host) = host {
                text.push(b'\n');
                text.extend(host_settings(host).bytes());
            }
            files.push((path, text));
        } else if !has_pages {
            files.push((path, bytes.into()));
        }
    }
    files
}

/// Tells whether it wrote the file.
fn write_or_keep(folder: &Path, name: &str, bytes: &[u8]) -> Result<bool> {
    let path = folder.join(name);
    if path.is_file() {
        say(format_args!("Kept your {name}"));
        return Ok(false);
    }
    write_new(&path, bytes)?;
    say(format_args!("Wrote {name}"));
    Ok(true)
}
