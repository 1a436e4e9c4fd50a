//! A page's Markdown twin.

use std::sync::Arc;

use super::links::page_link;
use super::paths::LLMS_PATH;
use crate::base::diagnostic::Problems;
use crate::base::text::one_line;
use crate::base::urls::{self, BaseUrl};
use crate::markdown::escapes;
use crate::output::{Body, Origin, Outputs};
use crate::site::page::{Page, Visibility};

/// A longer list is llms.txt's to give.
const MOST_MEMBERS: usize = 200;

#[derive(Default)]
pub struct Twin {
    pub title: String,
    /// What readers see below the title. It stands in for a text.
    pub lead: Option<String>,
    /// The page whose text it has.
    pub page: Option<Arc<Page>>,
    /// The pages that it lists. Only those that agents get are named.
    pub members: Vec<Arc<Page>>,
    /// Markdown that ends it.
    pub rest: String,
}

impl Twin {
    pub fn of(page: &Arc<Page>) -> Self {
        Self {
            title: page.title.clone(),
            page: Some(page.clone()),
            ..Self::default()
        }
    }

    /// For the page at a site path. That of a listing without text yields to a static file.
    pub fn add(self, path: &str, base: &Arc<BaseUrl>, outputs: &mut Outputs, problems: &Problems) {
        let own = self
            .page
            .as_ref()
            .filter(|page| page.visibility == Visibility::Listed);
        let origin = own.map(|page| Origin::Source(page.span()));
        let base = base.clone();
        let body = Body::lazy(move || self.text(&base).into());
        match origin {
            Some(origin) => outputs.add(urls::twin_file(path), body, origin, problems),
            None => outputs.add_default(&urls::twin_file(path), body, problems),
        }
    }

    fn text(&self, base: &BaseUrl) -> String {
        let own = self
            .page
            .as_ref()
            .map_or("", |page| &page.content.text.markdown);
        let lead = self.lead.as_deref().map(escapes::as_markdown);
        let blocks = [
            &format!("# {}", escapes::heading_text(&one_line(&self.title))),
            &lead.filter(|_| own.is_empty()).unwrap_or_default(),
            own,
            &self.list(own, base),
            &self.rest,
            &format!(
                "> [llms.txt]({}) lists this site's pages and tools.",
                base.absolute(LLMS_PATH)
            ),
        ];
        let filled = blocks
            .into_iter()
            .map(str::trim_end)
            .filter(|block| !block.is_empty());
        Vec::from_iter(filled).join("\n\n") + "\n"
    }

    /// Without the pages that its `own` text links to.
    fn list(&self, own: &str, base: &BaseUrl) -> String {
        let mut listed = self
            .members
            .iter()
            .filter(|page| page.visibility == Visibility::Listed);
        let is_new = |page: &&Arc<Page>| !own.contains(&format!("({})", base.absolute(&page.path)));
        let shown = listed.by_ref().take(MOST_MEMBERS).filter(is_new);
        let lines = String::from_iter(shown.map(|page| page_link(base, true, page)));
        match listed.count() {
            0 => lines,
            more => format!("{lines}\nllms.txt has {more} more."),
        }
    }
}
