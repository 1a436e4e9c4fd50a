//! A site in a temporary folder, and runs of the binary on it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_toolpress");
pub const TOOLS: &str = "data/agent_tools.yaml";
/// What stands before the JSON in a page's head.
pub const BLOCK: &str = r#"id="toolpress-tools">"#;
/// No paths, or no ids.
pub const NONE: [&str; 0] = [];
pub const PRODUCTS: &str = "\
- { id: lamp, name: Desk lamp, kind: Light, price: 30, tags: [home, work], added: 2025-03-01, stocked: true }
- { id: torch, name: Pocket torch, kind: Light, price: 9.5, tags: [travel], added: 2026-01-15, stocked: false }
- { id: stool, name: Oak stool, kind: Seat, price: 120, tags: [home], added: 2024-07-09, stocked: true }
";

/// A path in the checkout.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn png(image: &image::RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A picture that is too small to be resized.
pub fn dot() -> Vec<u8> {
    png(&image::RgbaImage::new(1, 1))
}

pub struct Site(TempDir);

impl Site {
    pub fn new() -> Self {
        Self::at("https://example.org/")
    }

    /// For a test that isn't about pages, since a site without any gets a warning.
    pub fn with_page(self) -> Self {
        self.page("page.md", "", "")
    }

    pub fn at(base_url: &str) -> Self {
        Self(TempDir::new().unwrap()).file("toolpress.yaml", format!("base_url: {base_url}\n"))
    }

    /// The site is one level down, so that a test can own what lies outside it.
    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("site").join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    pub fn link(self, path: &str, target: &str) -> Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        #[cfg(windows)]
        {
            use std::os::windows::fs::{symlink_dir, symlink_file};
            let (link, target) = (self.path(path), target.replace('/', "\\"));
            if link.parent().unwrap().join(&target).is_dir() {
                symlink_dir(target, link).unwrap();
            } else {
                symlink_file(target, link).unwrap();
            }
        }
        self
    }

    /// Appends to toolpress.yaml, whose first line is `base_url`.
    pub fn config(self, lines: &str) -> Self {
        let text = fs::read_to_string(self.path("toolpress.yaml")).unwrap();
        self.file("toolpress.yaml", format!("{text}{lines}\n"))
    }

    /// The front matter starts on line 2.
    pub fn page(self, path: &str, front_matter: &str, body: &str) -> Self {
        self.file(
            &format!("content/{path}"),
            format!("---\n{front_matter}\n---\n{body}\n"),
        )
    }

    /// Declares the one tool `t`. The given keys start on line 3.
    pub fn tool(self, keys: &str) -> Self {
        let keys = keys.replace('\n', "\n  ");
        self.file(
            TOOLS,
            format!(
                "- name: t\n  description: Return what the shop has on its shelves.\n  {keys}\n"
            ),
        )
    }

    /// Declares `t` over one data file. The given keys start on line 4.
    pub fn data_tool(self, extension: &str, data: impl AsRef<[u8]>, keys: &str) -> Self {
        self.file(&format!("data/d.{extension}"), data)
            .tool(&format!("from: data/d\n{keys}"))
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("NO_PROXY", "*")
            .env("no_proxy", "*");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(BINARY)
            .args(arguments)
            .output()
            .unwrap()
            .into()
    }

    /// Builds after shell commands such as `ulimit`. Few threads keep the address space alike on every machine.
    #[cfg(target_os = "linux")]
    pub fn build_after(&self, setup: &str) -> Run {
        let script = format!("set -e; {setup}; exec \"$0\" build");
        self.command("sh")
            .args(["-c", &script, BINARY])
            .env("RAYON_NUM_THREADS", "2")
            .output()
            .unwrap()
            .into()
    }

    /// Builds, and expects no warning.
    #[track_caller]
    pub fn build(&self) -> Run {
        let run = self.run(&["build"]).exits(0);
        assert_eq!(run.stderr, "");
        run
    }

    #[track_caller]
    pub fn built(self) -> Self {
        self.build();
        self
    }

    /// Expects a build to fail with each of these texts and a hint, and to write nothing.
    #[track_caller]
    pub fn refused(&self, texts: &[&str]) {
        self.run(&["build"]).exits(1).says(texts).says(&["help: "]);
        assert!(!self.path("public").exists());
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        self.run(&["check", "--json"]).json()["diagnostics"]
            .as_array()
            .unwrap()
            .clone()
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.run(&["call", "public", tool, &arguments.to_string()])
            .answer()
    }

    /// The ids of the items that a call gives.
    #[track_caller]
    pub fn ids(&self, tool: &str, arguments: Value) -> Vec<String> {
        column(&self.call(tool, arguments)["items"], "id")
    }

    pub fn has(&self, output: &str) -> bool {
        self.path("public").join(output).exists()
    }

    #[track_caller]
    pub fn read(&self, output: &str) -> String {
        fs::read_to_string(self.path("public").join(output))
            .unwrap_or_else(|error| panic!("{output}: {error}"))
    }

    #[track_caller]
    /// A twin, without the line about llms.txt that must end it.
    pub fn twin(&self, output: &str) -> String {
        let twin = self.read(output);
        let (text, line) = twin.rsplit_once("\n> ").unwrap();
        assert!(line.starts_with("[llms.txt](https://"), "{line}");
        text.to_owned()
    }

    pub fn json(&self, output: &str) -> Value {
        serde_json::from_str(&self.read(output)).unwrap()
    }

    /// The JSON file at an absolute URL of a site that has no base path.
    #[track_caller]
    pub fn follow(&self, href: &Value) -> Value {
        self.json(
            href.as_str()
                .unwrap()
                .strip_prefix("https://example.org/")
                .unwrap(),
        )
    }

    /// A tool's entry in the manifest.
    #[track_caller]
    pub fn contract(&self, name: &str) -> Value {
        let manifest = self.json("agent/tools.json");
        manifest["tools"]
            .as_array()
            .unwrap()
            .iter()
            .find(|tool| tool["name"] == name)
            .unwrap()
            .clone()
    }

    /// The tools in a page's head.
    #[track_caller]
    pub fn registered(&self, output: &str) -> Value {
        let html = self.read(output);
        serde_json::from_str::<Value>(between(&html, BLOCK, "</script>")).unwrap()["tools"].take()
    }

    pub fn outputs(&self) -> BTreeMap<String, Vec<u8>> {
        files(&self.path("public"))
    }

    /// The files with this word that are written for agents: all but the pages for people, their feed and their sitemap.
    pub fn agent_files(&self, word: &str) -> Vec<String> {
        let is_for_people = |path: &String| {
            path.ends_with(".html") || path.ends_with(".xml") || path.starts_with(".toolpress/")
        };
        let all = self.mentioning(word).into_iter();
        all.filter(|path| !is_for_people(path)).collect()
    }

    /// Expects a build to succeed with a warning that has these texts, and to fail under `--strict`.
    #[track_caller]
    pub fn warned(&self, texts: &[&str]) {
        self.run(&["build", "--strict"]).exits(1);
        self.run(&["build"]).exits(0).says(texts).says(&["help: "]);
    }

    /// Expects a build to pass under `--strict`, and to say with these texts what it has guessed.
    #[track_caller]
    pub fn guessed(&self, texts: &[&str]) {
        let run = self.run(&["build", "--strict"]).exits(0);
        assert_has(&run.stdout, texts);
        assert_has(&run.stdout, &["(a guess: ", "`public: ["]);
    }

    /// The output files that have this text in their path or content, in any letter case.
    pub fn mentioning(&self, text: &str) -> Vec<String> {
        let has = |bytes: &[u8]| {
            String::from_utf8_lossy(bytes)
                .to_lowercase()
                .contains(&text.to_lowercase())
        };
        self.outputs()
            .into_iter()
            .filter(|(path, bytes)| has(path.as_bytes()) || has(bytes))
            .map(|(path, _)| path)
            .collect()
    }
}

/// Every file below a folder, by its relative path.
pub fn files(top: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                folders.push(path);
            } else {
                found.insert(
                    path.strip_prefix(top)
                        .unwrap()
                        .to_str()
                        .unwrap()
                        .replace(std::path::MAIN_SEPARATOR, "/"),
                    fs::read(&path).unwrap(),
                );
            }
        }
    }
    found
}

/// The paths that only one side has, or whose bytes differ.
pub fn differing(a: &BTreeMap<String, Vec<u8>>, b: &BTreeMap<String, Vec<u8>>) -> Vec<String> {
    let paths = a
        .keys()
        .chain(b.keys().filter(|path| !a.contains_key(*path)));
    paths
        .filter(|path| a.get(*path) != b.get(*path))
        .cloned()
        .collect()
}

/// The HTML and the Markdown for agents of a page with this text, under these lines of config.
#[track_caller]
pub fn rendered(config: &str, markdown: &str) -> (String, String) {
    let site = one_page(config, markdown).built();
    let page = site.read("a/index.html");
    let twin = site.twin("a/index.md");
    let text = twin
        .strip_prefix("# T\n\n")
        .unwrap_or_else(|| panic!("{twin}"));
    (
        between(&page, "<main>", "</main>").trim().to_owned(),
        text.trim().to_owned(),
    )
}

/// A site whose one page shows only its content. Its Markdown starts on line 4.
pub fn one_page(config: &str, markdown: &str) -> Site {
    Site::new()
        .config(config)
        .file(
            "templates/page.html",
            "<head></head><main>{{ page.content }}</main>",
        )
        .page("a.md", "title: T", markdown)
}

pub struct Run {
    /// `None` after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            // A slow machine shows its progress.
            stderr: text(output.stderr)
                .split_inclusive('\n')
                .filter(|line| !line.starts_with("Photos "))
                .collect(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Expects each text on stderr.
    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Self {
        assert_has(&self.stderr, texts);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }

    /// What `call` printed, which its exit code must agree with.
    #[track_caller]
    pub fn answer(self) -> Value {
        let answer = self.json();
        self.exits(answer.get("error").is_some().into());
        answer
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` isn't in:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` is in:\n{text}");
    }
}

#[track_caller]
pub fn assert_error(answer: &Value, code: &str, parts: &[&str]) {
    assert_eq!(answer["error"]["code"], code, "{answer}");
    assert_has(answer["error"]["message"].as_str().unwrap(), parts);
}

/// One text field of each object in a list.
#[track_caller]
pub fn column(list: &Value, field: &str) -> Vec<String> {
    let list = list.as_array().expect("a list");
    list.iter()
        .map(|item| item[field].as_str().unwrap().to_owned())
        .collect()
}

#[track_caller]
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    assert_has(text, &[start]);
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

/// Each place where `actual` differs from `expected`, with both values. Its objects may have more fields.
pub fn mismatches<'a>(
    actual: &'a Value,
    expected: &'a Value,
    at: &str,
) -> Vec<(String, &'a Value, &'a Value)> {
    match (expected, actual) {
        (Value::Object(fields), Value::Object(_)) => (fields.iter())
            .flat_map(|(name, value)| mismatches(&actual[name], value, &format!("{at}/{name}")))
            .collect(),
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => (items
            .iter()
            .enumerate())
        .flat_map(|(index, item)| mismatches(&others[index], item, &format!("{at}/{index}")))
        .collect(),
        _ if actual == expected => Vec::new(),
        _ => vec![(at.to_owned(), expected, actual)],
    }
}

#[track_caller]
pub fn assert_includes(actual: &Value, expected: &Value, label: &str) {
    assert_eq!(mismatches(actual, expected, label), [], "{actual}");
}
