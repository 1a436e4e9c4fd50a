//! The paths that a site keeps from visitors or from robots by a rule of its host. The files for
//! agents lie outside such a rule, so they mustn't repeat what is behind it.

use std::sync::Arc;

use globset::{Glob, GlobMatcher};

use crate::base::diagnostic::Problems;
use crate::base::exposure::{Effect, Exposure, Mark};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::source::{Source, Span};
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::{Document, Format, Node};

struct Rule {
    /// A site path, in which `*` stands for any text.
    written: String,
    pattern: GlobMatcher,
    /// The patterns that a robot may still follow.
    exceptions: Vec<GlobMatcher>,
    /// For a rule that stands among the sources, its folder there.
    source_folder: Option<String>,
    mark: Mark,
}

pub struct AccessRules(Vec<Rule>);

impl AccessRules {
    /// Takes the published files, each with its site path.
    pub fn read<'a>(
        files: impl Iterator<Item = (&'a File, &'a str)>,
        config: &Config,
        problems: &Problems,
    ) -> Self {
        let mut reader = Reader {
            config,
            rules: Vec::new(),
        };
        for (file, path) in files {
            let read = match path {
                "robots.txt" => Reader::robots,
                "_headers" => Reader::headers,
                "_redirects" => Reader::redirects,
                _ if urls::last_segment(path) == ".htaccess" => Reader::htaccess,
                _ => continue,
            };
            // A comment in another encoding does no harm here.
            let bytes = std::fs::read(&file.path).unwrap_or_default();
            read(
                &mut reader,
                &Source::new(&file.name, encoding_rs::UTF_8.decode(&bytes).0),
                path,
            );
        }
        let netlify = config.root().path.join(NETLIFY_CONFIG);
        if netlify.is_file()
            && let Some(source) = problems.keep(read_source(&netlify, NETLIFY_CONFIG))
            && source.text.contains("Basic-Auth")
            && let Some(document) = problems.keep(Document::whole(&source, Format::Toml))
        {
            reader.netlify(&document);
        }
        // A rule for the whole site covers the files for agents too.
        reader
            .rules
            .retain(|rule| !rule.pattern.is_match("agent/tools/get_page.json"));
        Self(reader.rules)
    }

    /// Marks the page at a site path, whose source is the file `name`.
    pub fn apply(&self, path: &str, name: &str, exposure: &mut Exposure) {
        for rule in &self.0 {
            let covers = |pattern: &GlobMatcher| {
                [path, path.trim_end_matches('/'), &urls::html_file(path)]
                    .iter()
                    .any(|form| pattern.is_match(form))
            };
            if covers(&rule.pattern) && !rule.exceptions.iter().any(covers) {
                exposure.marks.push(rule.mark.clone());
                if rule.mark.effect == Effect::Protected {
                    exposure.protected_area = rule.written.split('*').next().map(String::from);
                }
            } else if rule
                .source_folder
                .as_ref()
                .is_some_and(|folder| urls::is_within(name, folder))
            {
                let reason = "its address lies outside its folder, which has a password";
                exposure.marks.push(
                    Mark::new(Effect::Unpublished, reason, rule.mark.span.clone())
                        .guessed(Lint::NotHidden),
                );
            }
        }
    }

    /// Whether a password holds for one site path, and not for another.
    pub fn protects_only(&self, path: &str, other: &str) -> bool {
        let mut passwords = self
            .0
            .iter()
            .filter(|rule| rule.mark.effect == Effect::Protected);
        passwords.any(|rule| rule.pattern.is_match(path) && !rule.pattern.is_match(other))
    }
}

const NETLIFY_CONFIG: &str = "netlify.toml";

struct Reader<'a> {
    config: &'a Config,
    rules: Vec<Rule>,
}

/// Each line without its comment, and its span.
fn lines(source: &Arc<Source>) -> impl Iterator<Item = (&str, Span)> {
    let mut start = 0;
    source.text.split_inclusive('\n').map(move |line| {
        start += line.len();
        let text = line.split('#').next().unwrap_or_default().trim();
        (text, Span::new(source, start - line.len()..start - 1))
    })
}

fn glob(path: &str) -> Option<GlobMatcher> {
    let pieces = Vec::from_iter(
        path.split('*')
            .filter(|piece| !piece.is_empty())
            .map(globset::escape),
    );
    let star = |has_star: bool| if has_star { "*" } else { "" };
    let pattern = [
        star(path.starts_with('*')),
        &pieces.join("*"),
        star(path.ends_with('*') && !pieces.is_empty()),
    ]
    .concat();
    Some(Glob::new(&pattern).ok()?.compile_matcher())
}

impl Reader<'_> {
    /// A rule may name the base path or leave it out.
    fn site_path(&self, written: &str) -> String {
        let path = url::Url::parse(written).map_or(written.to_owned(), |url| url.path().to_owned());
        let below_base = self.config.base.site_path(&path);
        below_base.unwrap_or_else(|| urls::decode(path.trim_start_matches('/')).into_owned())
    }

    fn add(
        &mut self,
        written: String,
        effect: Effect,
        reason: &str,
        span: Span,
    ) -> Option<&mut Rule> {
        self.rules.push(Rule {
            pattern: glob(&written)?,
            written,
            exceptions: Vec::new(),
            source_folder: None,
            mark: Mark::new(effect, reason, span).guessed(Lint::NotHidden),
        });
        self.rules.last_mut()
    }

    fn protect(&mut self, written: &str, span: Span) {
        // `:name` stands for one part of a path.
        let path = self.site_path(written);
        let parts = path
            .split('/')
            .map(|part| if part.starts_with(':') { "*" } else { part });
        self.add(
            Vec::from_iter(parts).join("/"),
            Effect::Protected,
            PASSWORD,
            span,
        );
    }

    /// Of an `Allow` and a `Disallow` in one group, the longer wins.
    fn robots(&mut self, source: &Arc<Source>, _: &str) {
        let mut directives = Vec::new();
        let mut group = 0;
        let (mut is_naming, mut is_for_pictures) = (false, false);
        for (line, span) in lines(source) {
            let (name, value) = line.split_once(':').unwrap_or_default();
            let (name, value) = (name.trim().to_ascii_lowercase(), value.trim());
            if name == "user-agent" {
                // A group of several names is for pictures alone only if each of them is.
                is_for_pictures =
                    (!is_naming || is_for_pictures) && value.to_ascii_lowercase().contains("image");
                group += 1;
            }
            is_naming = name == "user-agent" || (is_naming && name.is_empty());
            if matches!(name.as_str(), "allow" | "disallow")
                && !value.is_empty()
                && !is_for_pictures
            {
                let path = self.site_path(value);
                let path = path
                    .strip_suffix('$')
                    .map_or(format!("{path}*"), String::from);
                directives.push((group, name == "allow", path, span));
            }
        }
        for in_group in directives.chunk_by(|a, b| a.0 == b.0) {
            let (allowed, disallowed): (Vec<_>, Vec<_>) =
                in_group.iter().partition(|(_, is_allowed, ..)| *is_allowed);
            for (.., path, span) in disallowed {
                let longer = allowed
                    .iter()
                    .filter(|(.., other, _)| other.len() >= path.len());
                if let Some(rule) = self.add(
                    path.clone(),
                    Effect::Hidden,
                    "robots are asked to stay away",
                    span.clone(),
                ) {
                    rule.exceptions = longer.filter_map(|(.., other, _)| glob(other)).collect();
                }
            }
        }
    }

    fn headers(&mut self, source: &Arc<Source>, _: &str) {
        let mut path = "";
        for (line, span) in lines(source) {
            let header = line.to_ascii_lowercase();
            if line.starts_with('/') || urls::is_web_url(line) {
                path = line;
            } else if header.starts_with("basic-auth") {
                // No message is to quote the password.
                self.protect(path, source.find(path));
            } else if header.starts_with("x-robots-tag")
                && header.contains("noindex")
                && !urls::is_web_url(path)
            {
                self.add(
                    self.site_path(path),
                    Effect::Hidden,
                    "its header says `noindex`",
                    span,
                );
            }
        }
    }

    fn redirects(&mut self, source: &Arc<Source>, _: &str) {
        for (line, span) in lines(source).filter(|(line, _)| line.contains(" Role=")) {
            self.protect(line.split_whitespace().next().unwrap_or_default(), span);
        }
    }

    fn netlify(&mut self, document: &Document) {
        for rule in document.root.get("headers").map_or(&[][..], Node::items) {
            if let Some(path) = rule.get("for")
                && rule
                    .get("values")
                    .is_some_and(|values| values.get("Basic-Auth").is_some())
            {
                self.protect(path.text().unwrap_or_default(), document.span(path));
            }
        }
    }

    fn htaccess(&mut self, source: &Arc<Source>, path: &str) {
        let folder = path.trim_end_matches(".htaccess");
        let mut is_for_some_files = false;
        for (line, span) in lines(source) {
            let line = line.to_ascii_lowercase();
            let words = Vec::from_iter(line.split_whitespace());
            if line.starts_with("<files") {
                let pattern = words
                    .last()
                    .unwrap_or(&"")
                    .trim_matches(['"', '>', '^', '$']);
                is_for_some_files =
                    !["*", ".*", ".+", "."].contains(&pattern) && !pattern.contains("htm");
            } else if line.starts_with("</files") {
                is_for_some_files = false;
            }
            let restricts = match words[..] {
                ["require", "all", "granted"] | ["require", "not", ..] => false,
                ["require", ..] | ["deny", "from", "all"] => !is_for_some_files,
                _ => false,
            };
            if restricts
                && let Some(rule) =
                    self.add(format!("{folder}*"), Effect::Protected, PASSWORD, span)
            {
                rule.source_folder = Some(urls::parent(&source.name).to_owned());
            }
        }
    }
}

const PASSWORD: &str = "the host lets only some visitors in";
