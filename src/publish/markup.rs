//! Lints on a page's finished HTML: hand-written form tools, and a policy that would block the
//! loader.

use std::cell::RefCell;

use lol_html::html_content::Element;
use lol_html::{Settings, element};
use memchr::memmem;

use super::csp;
use super::head::csp_hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::urls::BaseUrl;
use crate::html::{self, attribute};
use crate::runtime::names::{TOOL_NAME_HINT, is_tool_name};
use crate::tools::{Position, Tool, is_registered};

/// A page that has none of these isn't worth parsing.
const NEEDLES: [&str; 6] = [
    "toolname",
    "toolName",
    "TOOLNAME",
    "ecurity-Policy",
    "ecurity-policy",
    "ECURITY-POLICY",
];

/// `locate` finds the source of a tag, from its text and its offset in `page`.
pub fn check(
    page: &[u8],
    tools: &[Tool],
    position: Position,
    base: &BaseUrl,
    locate: &dyn Fn(&str, usize) -> Span,
) -> Vec<Diagnostic> {
    let has = |needle: &str| memmem::find(page, needle.as_bytes()).is_some();
    if !NEEDLES.into_iter().any(has) {
        return Vec::new();
    }
    let found = RefCell::new(Vec::new());
    let report = |element: &Element, warning: Diagnostic| {
        let range = element.source_location().bytes();
        let span = locate(&String::from_utf8_lossy(&page[range.clone()]), range.start);
        found.borrow_mut().push(warning.at(span));
    };
    let mut form_names = Vec::new();
    let on_form = element!("form[toolname]", |form| {
        let name = attribute(form, "toolname").unwrap_or_default();
        let is_name_taken = form_names.contains(&name) || is_registered(tools, &name, position);
        for warning in check_form(form, &name, is_name_taken) {
            report(form, warning);
        }
        form_names.push(name);
        Ok(())
    });
    let on_policy = element!("meta[http-equiv='content-security-policy' i]", |meta| {
        if let Some(warning) = check_policy(meta, base) {
            report(meta, warning);
        }
        Ok(())
    });
    let settings = Settings::new()
        .append_element_content_handler(on_form)
        .append_element_content_handler(on_policy);
    html::scan(page, settings, || false);
    found.into_inner()
}

fn check_form(form: &Element, name: &str, is_name_taken: bool) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut warn = |lint, problem: &str, hint: &str| {
        let message = format!("the form tool `{name}` {problem}");
        warnings.push(Diagnostic::warning(lint, message).hint(hint));
    };
    if !is_tool_name(name) {
        warn(
            Lint::FormName,
            "has a name that a browser rejects",
            TOOL_NAME_HINT,
        );
    }
    if is_name_taken {
        warn(
            Lint::FormNameClash,
            "has the name of another tool on its page",
            "a browser keeps only one of them: rename the form",
        );
    }
    // forms.js turns the second into the first.
    let description =
        attribute(form, "tooldescription").or_else(|| attribute(form, "data-tooldescription"));
    if description.is_none_or(|text| text.trim().is_empty()) {
        warn(
            Lint::FormDescription,
            "has no description",
            "add `tooldescription`, or the browser ignores the form",
        );
    }
    let is_post = |method: String| method.trim().eq_ignore_ascii_case("post");
    if form.has_attribute("toolautosubmit") && attribute(form, "method").is_some_and(is_post) {
        warn(
            Lint::FormAutosubmitPost,
            "lets an agent send a POST by itself",
            "remove `toolautosubmit`, so that a person presses the button",
        );
    }
    warnings
}

fn check_policy(meta: &Element, base: &BaseUrl) -> Option<Diagnostic> {
    let policy = attribute(meta, "content")?;
    let missing = csp::missing(&policy, &csp_hash(), base.url())?;
    let message = "a Content-Security-Policy would block the tools";
    Some(Diagnostic::warning(Lint::CspBlocksLoader, message).hint(format!("add {missing}")))
}
