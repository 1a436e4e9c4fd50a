//! Finds what would make a deploy fail. The files are the author's, in any shape, so only what is
//! certain is reported.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::DeployFile;
use super::packages::{self, Dependency};
use super::scripts::{Command, Script, values_of};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::source::Span;
use crate::base::urls::is_within;
use crate::config::{Config, Host};
use crate::formats::{Document, Format, Node};
use crate::generators::recipe_for;
use crate::generators::recipes::Recipe;
use crate::publish::edge;

const HOSTS_THAT_BUILD: [Host; 2] = [Host::Netlify, Host::GithubPages];
const WRITE_ANEW: &str = "delete the file and run `toolpress init --host` again";

/// `config` is there if the site has no errors.
pub fn run(site: &Path, config: Option<&Config>, problems: &Problems) {
    let scripts = Script::all_in(site);
    let dependencies = packages::dependencies(site);
    packages::check_names(&scripts, &dependencies, problems);

    let check = Check {
        site,
        generator: recipe_for(site),
        dependencies,
        problems,
    };
    for script in &scripts {
        check.version(script);
        check.folders(script);
        check.package(script);
    }
    for name in HOSTS_THAT_BUILD.map(|host| DeployFile::of(host).path) {
        check.syntax(name);
    }
    for name in edge::WRANGLER_FILES {
        check.wrangler(name, config);
    }
}

/// The arguments of one of our commands.
fn arguments<'a>(command: &'a Command, name: &str) -> Option<&'a [String]> {
    let (first, rest) = command.after("toolpress")?.split_first()?;
    (first == name).then_some(rest)
}

/// Whether a script may build another folder than the site's, or move what it has built.
fn works_elsewhere(script: &Script) -> bool {
    let moves = |command: &Command| command.has_any(&["cd", "pushd", "cp", "mv", "rsync"]);
    let has_folder = |key: &&str| script.setting(key).is_some();
    script.commands.iter().any(moves) || ["working-directory", "base"].iter().any(has_folder)
}

/// `toolpress build` with no folder of its own.
fn is_plain_build(command: &&Command) -> bool {
    let is_plain = |word: &String| {
        matches!(word.as_str(), "--strict" | "--base-url") || word.contains(['$', ':'])
    };
    arguments(command, "build").is_some_and(|words| {
        words.iter().all(is_plain) && !words.first().is_some_and(|word| word.starts_with('$'))
    })
}

fn plain_folder(folder: &str) -> &str {
    folder.trim_start_matches("./").trim_matches('/')
}

struct Check<'a> {
    site: &'a Path,
    generator: Option<Recipe>,
    dependencies: Vec<Dependency>,
    problems: &'a Problems,
}

impl Check<'_> {
    fn report(&self, cause: &str, span: &Span, hint: &str) {
        let message = format!("this deploy can't work: {cause}");
        self.problems.push(
            Diagnostic::warning(Lint::BrokenDeploy, message)
                .at(span.clone())
                .hint(hint),
        );
    }

    fn has_plugin(&self) -> bool {
        self.generator
            .as_ref()
            .is_some_and(|recipe| recipe.has_plugin)
    }

    fn syntax(&self, name: &str) {
        if let Ok(source) = read_source(&self.site.join(name), name)
            && let Some(format) = Format::of_file(name)
            && let Err(error) = Document::whole(&source, format)
        {
            self.problems.push(error.into_warning(Lint::BrokenDeploy));
        }
    }

    /// The variables of a file that `init` wrote.
    fn version(&self, script: &Script) {
        let is_ours = script.document.source.text.contains("${#TOOLPRESS_REV}");
        let has_url = script
            .setting("TOOLPRESS_URL")
            .is_some_and(|(url, _)| !url.is_empty());
        let (address, digits, length) = if has_url {
            ("TOOLPRESS_URL", "TOOLPRESS_SHA256", 64)
        } else {
            ("TOOLPRESS_GIT", "TOOLPRESS_REV", 40)
        };
        let Some(((address, _), (digits, span))) =
            script.setting(address).zip(script.setting(digits))
        else {
            return;
        };
        if is_ours && !digits.contains('$') && (address.is_empty() || digits.len() != length) {
            let hint = "fill in TOOLPRESS_URL and TOOLPRESS_SHA256 with a release's binary for Linux and its hash, \
                        or TOOLPRESS_GIT and TOOLPRESS_REV with a repository and a commit's 40 hex digits";
            self.report("it doesn't say which toolpress to install", &span, hint);
        }
    }

    fn folders(&self, script: &Script) {
        let Some((published, span)) = script.published().filter(|_| !works_elsewhere(script))
        else {
            return;
        };
        let injected = script.commands.iter().find_map(|command| {
            let folder = arguments(command, "inject")?.first()?;
            (!folder.starts_with('-')).then_some((folder.as_str(), &command.span))
        });
        match (
            &self.generator,
            injected,
            script.commands.iter().find(is_plain_build),
        ) {
            (_, Some((folder, command_span)), _) => {
                self.same_folder("publishes", published, folder, &span);
                self.generators_folder("adds the tools to", folder, script, command_span);
            }
            (Some(recipe), None, Some(build)) => {
                let hint = format!(
                    "run `{}` and then `toolpress inject {}`, or {WRITE_ANEW}",
                    recipe.local_command, recipe.folder
                );
                self.report(
                    "`toolpress build` refuses another generator's site",
                    &build.span,
                    &hint,
                );
            }
            (None, None, Some(_)) => self.same_folder("publishes", published, "public", &span),
            (_, None, None) if self.has_plugin() => {
                self.generators_folder("publishes", published, script, &span)
            }
            (_, None, None) => {}
        }
    }

    /// A flag or a config that is a program may name another folder than we know of.
    fn generators_folder(&self, verb: &str, folder: &str, script: &Script, span: &Span) {
        let others = script
            .commands
            .iter()
            .filter(|command| command.after("toolpress").is_none());
        let mut words = others.flat_map(|command| &command.words);
        let is_named = words.any(|word| word.contains(plain_folder(folder)) || word == "run");
        if let Some(recipe) = &self.generator
            && !is_named
            && !self.site.join(folder).join("index.html").exists()
        {
            self.same_folder(verb, folder, &recipe.folder, span);
        }
    }

    fn same_folder(&self, verb: &str, named: &str, written: &str, span: &Span) {
        let (named, written) = (plain_folder(named), plain_folder(written));
        let is_known = |folder: &str| !folder.contains('$') && !matches!(folder, "" | ".");
        if is_known(named) && is_known(written) && !is_within(written, named) {
            let cause = format!("it {verb} `{named}`, but the site is written to `{written}`");
            self.report(&cause, span, &format!("name `{written}` here"));
        }
    }

    /// Whether the host gets the toolpress that a script or a plugin runs.
    fn package(&self, script: &Script) {
        let is_at_our_path = HOSTS_THAT_BUILD
            .into_iter()
            .any(|host| DeployFile::of(host).path == script.name());
        let runs_toolpress = |command: &&Command| {
            let is_ours = ["build", "inject"]
                .iter()
                .any(|name| arguments(command, name).is_some());
            is_ours || (self.has_plugin() && command.has_any(&["build", "eleventy"]))
        };
        let Some(command) = script.commands.iter().find(runs_toolpress) else {
            return;
        };
        if !is_at_our_path || may_install(script) {
            return;
        }
        let addresses = || {
            self.dependencies
                .iter()
                .filter_map(|found| Some((found.address.as_deref()?, &found.span)))
        };
        let is_for_other_system = |(address, _): (&str, &Span)| {
            ["darwin", "macosx", "win32", "win_"]
                .iter()
                .any(|system| address.contains(system))
        };
        let is_outside = |(address, _): &(&str, &Span)| {
            address.starts_with("file:../") || address.starts_with("file:/")
        };
        if self.dependencies.is_empty() {
            let hint = if self.has_plugin() {
                "add the URL of the release's package to package.json or requirements.txt"
            } else {
                WRITE_ANEW
            };
            self.report(
                "nothing installs toolpress on the host",
                &command.span,
                hint,
            );
        } else if let Some((_, span)) = addresses()
            .next()
            .filter(|_| addresses().all(is_for_other_system))
        {
            let hint = "name the release's .tgz that has no system in its name, or its wheel for Linux too";
            self.report(
                "the host runs Linux, and this package is for another system",
                span,
                hint,
            );
        } else if let Some((_, span)) = addresses()
            .find(is_outside)
            .filter(|_| self.site.join(".git").exists())
        {
            let hint =
                "give a release's URL, or copy the file into the project and install it from there";
            self.report("this package is outside the repository", span, hint);
        }
    }

    fn wrangler(&self, name: &str, config: Option<&Config>) {
        /// Its JSON has comments.
        static WORKER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?m)^\s*"?main"? *[:=] *"([^"]*)/_worker\.js""#)
                .expect("the pattern is valid")
        });
        let Ok(file) = read_source(&self.site.join(name), name) else {
            return;
        };
        // Some generators write a worker of their own.
        let is_ours = self.generator.is_none() || file.text.contains("toolpress");
        let Some(folder) = WORKER
            .captures(&file.text)
            .and_then(|found| found.get(1))
            .filter(|_| is_ours)
        else {
            return;
        };
        let span = Span::new(&file, folder.range());
        if let Some(recipe) = self
            .generator
            .as_ref()
            .filter(|_| folder.as_str() == "public")
        {
            self.same_folder("publishes", "public", &recipe.folder, &span);
        }
        if config.is_some_and(|config| !edge::is_wanted(config, Host::Cloudflare)) {
            let hint = "set `host: cloudflare` and `mcp: true` in toolpress.yaml, \
                        or delete `main`, `binding` and `run_worker_first` here";
            self.report("no build writes this worker", &span, hint);
        }
    }
}

/// Whether a script names toolpress other than to run it, or has a step that may install anything.
fn may_install(script: &Script) -> bool {
    let is_plain_action = |action: &&Node| {
        action
            .text()
            .is_some_and(|name| name.starts_with("actions/") || name.starts_with("ruby/"))
    };
    let installs = |command: &Command| {
        let only_runs = command.words[0] == "toolpress" || command.words[0] == "npx";
        let names_it = command
            .words
            .iter()
            .any(|word| word.contains("toolpress") || word.ends_with(".sh"));
        (names_it && !only_runs) || command.has_any(&["make", "nix", "mise", "just"])
    };
    !values_of(&script.document.root, "uses")
        .iter()
        .all(is_plain_action)
        || script.commands.iter().any(installs)
}
