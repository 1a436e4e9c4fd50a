//! Finds what would make a deploy fail, or install a stranger's code. The files are the author's, in any
//! shape, so only what is certain is reported.

use std::path::Path;
use std::sync::Arc;

use regex::Regex;

use super::registries;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::source::{Source, Span};
use crate::base::urls::is_within;
use crate::base::walk::relative_name;
use crate::config::{Config, Host};
use crate::generators::recipe_for;
use crate::generators::recipes::Recipe;
use crate::publish::edge;

const WRITE_ANEW: &str = "delete the file and run `toolpress init --host` again";

/// `config` is there if the site has no errors.
pub fn run(site: &Path, config: Option<&Config>, problems: &Problems) {
    let read = |path: &Path| read_source(path, &relative_name(path, site)).ok();
    let read_all =
        |names: &[&str]| Vec::from_iter(names.iter().filter_map(|name| read(&site.join(name))));
    let mut scripts = read_all(&["netlify.toml", ".gitlab-ci.yml"]);
    let workflows = site.join(".github/workflows").read_dir();
    scripts.extend(
        workflows
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| read(&entry.path())),
    );
    let manifests = read_all(&[
        "package.json",
        "requirements.txt",
        "docs/requirements.txt",
        "pyproject.toml",
    ]);
    registries::check(&scripts, &manifests, problems);

    let check = Check {
        generator: recipe_for(site),
        is_repository: site.join(".git").exists(),
        manifests: &manifests,
        problems,
    };
    for script in &scripts {
        check.source(script);
        check.commands(script);
        check.package(script);
    }
    for wrangler in read_all(&edge::WRANGLER_FILES) {
        check.wrangler(&wrangler, config);
    }
}

/// The first group of the first match on a line that is no comment.
fn find(file: &Arc<Source>, pattern: &str) -> Option<(String, Span)> {
    let pattern = Regex::new(&format!(r"(?m)^[ \t]*(?:[^#/\s].*?)??{pattern}"))
        .expect("the pattern is valid");
    let found = pattern.captures(&file.text)?.get(1)?;
    Some((found.as_str().to_owned(), Span::new(file, found.range())))
}

/// What a key of YAML, TOML or JSON is set to.
fn setting(file: &Arc<Source>, key: &str) -> Option<(String, Span)> {
    find(file, &format!(r#"\b{key}"? *[:=] *["']?([^"'#\r\n]*)"#))
        .map(|(value, span)| (value.trim().to_owned(), span))
}

fn plain_folder(folder: &str) -> &str {
    folder.trim_start_matches("./").trim_matches('/')
}

struct Check<'a> {
    generator: Option<Recipe>,
    /// Whether the site's folder is all that a host checks out.
    is_repository: bool,
    /// The files that list a project's packages.
    manifests: &'a [Arc<Source>],
    problems: &'a Problems,
}

impl Check<'_> {
    fn report(&self, cause: &str, span: Span, hint: &str) {
        let warning = Diagnostic::warning(
            Lint::BrokenDeploy,
            format!("this deploy can't work: {cause}"),
        );
        self.problems.push(warning.at(span).hint(hint));
    }

    fn source(&self, script: &Arc<Source>) {
        let pair = |address: &str, digits: &str| {
            let (address, span) = setting(script, address)?;
            Some((
                address,
                setting(script, digits).unwrap_or((String::new(), span)),
            ))
        };
        let binary = pair("TOOLPRESS_URL", "TOOLPRESS_SHA256").filter(|(url, _)| !url.is_empty());
        let wanted = if binary.is_some() { 64 } else { 40 };
        let Some((address, (digits, span))) =
            binary.or_else(|| pair("TOOLPRESS_GIT", "TOOLPRESS_REV"))
        else {
            return;
        };
        let is_filled_in = !address.is_empty() && digits.len() == wanted;
        if !is_filled_in && !digits.contains('$') {
            let hint = "fill in TOOLPRESS_URL and TOOLPRESS_SHA256 with a release's binary for Linux and its hash, \
                        or TOOLPRESS_GIT and TOOLPRESS_REV with a repository and a commit's 40 hex digits";
            self.report("it doesn't say which toolpress to install", span, hint);
        }
    }

    fn commands(&self, script: &Arc<Source>) {
        let runs_elsewhere = find(
            script,
            r"(\bcd |working-directory|\bbase *=|--site\b.*toolpress|toolpress inject.*--site)",
        )
        .is_some();
        if runs_elsewhere {
            return;
        }
        let injected = find(
            script,
            r#"toolpress inject +\\?["']?(\w[\w./-]*)(?:\\?["']|\s|$)"#,
        );
        let built = find(
            script,
            r#"(toolpress build)(?: +--(?:strict|base-url +\S+))* *(?:["'&;]|\r?$)"#,
        );
        let written = match (&self.generator, injected, built) {
            (_, Some((folder, _)), _) => folder,
            (Some(recipe), None, Some((_, span))) => {
                let hint = format!(
                    "run `{}` and then `toolpress inject {}`, or {WRITE_ANEW}",
                    recipe.local_command, recipe.folder
                );
                return self.report(
                    "`toolpress build` refuses another generator's site",
                    span,
                    &hint,
                );
            }
            (None, None, Some(_)) => "public".to_owned(),
            (_, None, None) => return,
        };
        let published = setting(script, "publish")
            .filter(|_| script.name == "netlify.toml")
            .or_else(|| {
                find(
                    script,
                    r#"upload-pages-artifact@.*\s+with:\s+(?:.*\n)??\s*path: *["']?([\w./ -]+)"#,
                )
            });
        let copies = find(script, r"\b(cp|mv|rsync) ").is_some();
        if let Some((folder, span)) = published.filter(|_| !copies) {
            self.folder(&folder, &written, span);
        }
    }

    fn folder(&self, published: &str, written: &str, span: Span) {
        let (published, written) = (plain_folder(published.trim()), plain_folder(written));
        if published != "." && !is_within(written, published) {
            let cause =
                format!("it publishes `{published}`, but the site is written to `{written}`");
            self.report(&cause, span, &format!("name `{written}` here"));
        }
    }

    /// Whether the host gets the toolpress that a script or a plugin runs.
    fn package(&self, script: &Arc<Source>) {
        let has_plugin = self
            .generator
            .as_ref()
            .is_some_and(|recipe| recipe.has_plugin);
        let command = if has_plugin {
            r"((?:mkdocs|astro|vitepress|run) \S*build|eleventy)"
        } else {
            r"(toolpress (?:build|inject))"
        };
        let publishes = script.name == "netlify.toml" || script.text.contains("deploy-pages");
        let may_install =
            find(script, r"(TOOLPRESS_|cargo |curl |wget |/toolpress|\.sh\b)").is_some();
        let Some((_, span)) = find(script, command).filter(|_| publishes && !may_install) else {
            return;
        };
        let listed = |pattern: &str| {
            self.manifests
                .iter()
                .find_map(|manifest| find(manifest, pattern))
        };
        if listed("(toolpress[-\" ])").is_none() {
            let hint = if has_plugin {
                "add the URL of the release's package to package.json or requirements.txt"
            } else {
                WRITE_ANEW
            };
            self.report("nothing installs toolpress on the host", span, hint);
        } else if let Some((_, span)) =
            listed(r"(toolpress-\S*(?:darwin|win32|win_|macosx|arm64|aarch64)[\w.-]*)")
            && listed(r"(toolpress-\S*linux\S*(?:x64|x86_64))").is_none()
        {
            let hint = "name the release's .tgz that has no system in its name, or its wheel for Linux on x86_64 too";
            self.report(
                "the host runs Linux on x86-64, and this package is for another system",
                span,
                hint,
            );
        } else if let Some((_, span)) =
            listed(r#""toolpress" *: *"(file:(?:\.\.)?/[^"]*)"#).filter(|_| self.is_repository)
        {
            self.report(
                "this package is outside the repository",
                span,
                "give a release's URL, or copy the file into the project and install it from there",
            );
        }
    }

    fn wrangler(&self, file: &Arc<Source>, config: Option<&Config>) {
        let Some((main, span)) =
            setting(file, "main").filter(|(main, _)| main.ends_with("/_worker.js"))
        else {
            return;
        };
        let folder = main.trim_end_matches("/_worker.js");
        if let Some(recipe) = &self.generator
            && folder == "public"
        {
            self.folder(folder, &recipe.folder, span.clone());
        }
        // Some generators write a worker of their own.
        let is_ours = self.generator.is_none() || file.text.contains("toolpress");
        if is_ours && config.is_some_and(|config| !edge::is_wanted(config, Host::Cloudflare)) {
            let hint = "set `host: cloudflare` and `mcp: true` in toolpress.yaml, \
                        or delete `main`, `binding` and `run_worker_first` here";
            self.report("no build writes this worker", span, hint);
        }
    }
}
