//! Each host's deploy file.

pub mod check;
mod packages;
mod scripts;
pub mod source;

use serde_json::json;
use tera::{Context, Delimiters, Tera};

use self::source::InstallSource;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::config::Host;
use crate::generators::recipes::Recipe;

pub struct DeployFile {
    pub path: &'static str,
    /// For Tera, with `<% %>` and `<< >>`, since a workflow has braces of its own.
    template: &'static str,
}

impl DeployFile {
    pub fn of(host: Host) -> Self {
        let (path, template) = match host {
            Host::GithubPages => (
                ".github/workflows/pages.yml",
                include_str!("github-pages.yml"),
            ),
            Host::Cloudflare => ("wrangler.jsonc", include_str!("wrangler.jsonc")),
            Host::Netlify => ("netlify.toml", include_str!("netlify.toml")),
        };
        Self { path, template }
    }

    /// A plugin's package has the binary.
    pub fn installs_toolpress(&self, generator: Option<&Recipe>) -> bool {
        self.template.contains("TOOLPRESS_URL")
            && !generator.is_some_and(|recipe| recipe.has_plugin)
    }

    /// Without a source, the file has blanks, and fails with a message that names them.
    pub fn text(
        &self,
        source: Option<&InstallSource>,
        generator: Option<&Recipe>,
    ) -> Result<String> {
        let folder = generator.map_or("public", |recipe| &recipe.folder);
        // It stands in YAML, TOML, JSON and a shell's double quotes.
        if !folder
            .chars()
            .all(|c| c.is_alphanumeric() || " ._/-".contains(c))
        {
            return Err(Diagnostic::error(format!(
                "a deploy file can't name the output folder `{folder}`"
            ))
            .hint("give the generator one of letters, digits, `.`, `_` and `-`"));
        }
        let values = json!({
            "source": source.map_or(json!({}), |source| json!(source)),
            "generator": generator,
            "installs": self.installs_toolpress(generator),
            "folder": folder,
        });
        render(self.template, &values)
            .map_err(|error| Diagnostic::error(format!("can't write {}: {error}", self.path)))
    }
}

fn render(template: &str, values: &serde_json::Value) -> tera::TeraResult<String> {
    let mut tera = Tera::default();
    tera.set_delimiters(Delimiters {
        block_start: "<%".into(),
        block_end: "%>".into(),
        variable_start: "<<".into(),
        variable_end: ">>".into(),
        comment_start: "<#".into(),
        comment_end: "#>".into(),
    })?;
    tera.render_str(template, &Context::from_serialize(values)?, false)
}
