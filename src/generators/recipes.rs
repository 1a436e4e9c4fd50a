//! How a host installs and runs each generator.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::{Kind, Project};

#[derive(Serialize)]
pub struct Recipe {
    /// What the host must provide: `node`, `python`, `ruby`, or the generator itself.
    runtime: &'static str,
    /// Installs the project's packages.
    install: Option<&'static str>,
    /// Builds for the address in the generator's config.
    pub local_command: String,
    /// Builds for `$BASE_URL`, whose path is `$BASE_PATH`. Neither ends in a slash.
    command: String,
    pub folder: String,
    /// Whether its build runs toolpress.
    pub has_plugin: bool,
}

impl Project {
    pub fn recipe(&self) -> Recipe {
        let has = |name: &str| self.folder.join(name).exists();
        let npx = |command: &str| format!("npx --no-install {command}");
        let (runtime, local_command, address) = match self.kind {
            Kind::Hugo => ("hugo", "hugo".into(), r#" --baseURL "$BASE_URL/""#),
            Kind::Zola => ("zola", "zola build".into(), r#" --base-url "$BASE_URL""#),
            Kind::Jekyll => {
                let bundler = if has("Gemfile") { "bundle exec " } else { "" };
                (
                    "ruby",
                    format!("JEKYLL_ENV=production {bundler}jekyll build"),
                    r#" --baseurl "$BASE_PATH""#,
                )
            }
            Kind::MkDocs => ("python", "mkdocs build".into(), ""),
            Kind::Eleventy => ("node", npx("eleventy"), r#" --pathprefix "$BASE_PATH/""#),
            Kind::Astro => (
                "node",
                npx("astro build"),
                r#" --site "$BASE_URL" --base "$BASE_PATH/""#,
            ),
            Kind::Docusaurus => ("node", npx("docusaurus build"), ""),
            Kind::VitePress => {
                let root = if self.config_name.starts_with("docs/") {
                    " docs"
                } else {
                    ""
                };
                (
                    "node",
                    npx(&format!("vitepress build{root}")),
                    r#" --base "$BASE_PATH/""#,
                )
            }
        };
        let install = match runtime {
            "node" if has("pnpm-lock.yaml") => Some("corepack enable && pnpm install"),
            "node" if has("yarn.lock") => Some("corepack enable && yarn install"),
            "node" if has("package-lock.json") => Some("npm ci"),
            "node" => Some("npm install"),
            "ruby" if has("Gemfile") => Some("bundle install"),
            "ruby" => Some("gem install jekyll"),
            "python" if has("requirements.txt") => Some("pip install -r requirements.txt"),
            "python" if self.config_text().contains("material") => {
                Some("pip install mkdocs-material")
            }
            "python" => Some("pip install mkdocs"),
            _ => None,
        };
        Recipe {
            runtime,
            install,
            command: format!("{local_command}{address}"),
            local_command,
            folder: self.output_folder(),
            has_plugin: self.has_plugin(),
        }
    }

    /// Most configs are programs, so only their text can tell.
    fn has_plugin(&self) -> bool {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?m)^[^/\n]*["']toolpress/(astro|eleventy|vite)["']|^[^#\n]*[-\[,] *toolpress *([:,\]#]|\r?$)"#)
                .expect("the pattern is valid")
        });
        IMPORT.is_match(&self.config_text())
    }
}
