//! Lints on a page's finished HTML: hand-written form tools, and a policy that would block the loader.

use std::cell::RefCell;

use lol_html::{Settings, element};
use memchr::memmem;

use super::csp;
use super::head::csp_hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::html::{self, attribute};
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::urls::BaseUrl;
use crate::runtime::names::is_tool_name;
use crate::tools::{Position, Tool};

/// `locate` finds the source of a tag, from its text and its offset in `page`.
pub fn check(
    page: &[u8],
    tools: &[Tool],
    position: Position,
    base: &BaseUrl,
    locate: &dyn Fn(&str, usize) -> Span,
) -> Vec<Diagnostic> {
    let has = |needles: &[&str]| {
        needles
            .iter()
            .any(|needle| memmem::find(page, needle.as_bytes()).is_some())
    };
    if !has(&[
        "toolname",
        "toolName",
        "TOOLNAME",
        "ecurity-Policy",
        "ecurity-policy",
        "ECURITY-POLICY",
    ]) {
        return Vec::new();
    }
    let (found, mut forms) = (RefCell::new(Vec::new()), Vec::new());
    let warn = |range: std::ops::Range<usize>, lint, message: String, hint: &str| {
        let span = locate(&String::from_utf8_lossy(&page[range.clone()]), range.start);
        found
            .borrow_mut()
            .push(Diagnostic::warning(lint, message).at(span).hint(hint));
    };
    let on_form = element!("form[toolname]", |form| {
        let name = attribute(form, "toolname").unwrap_or_default();
        let warn = |lint, problem: &str, hint: &str| {
            warn(
                form.source_location().bytes(),
                lint,
                format!("the form tool `{name}` {problem}"),
                hint,
            )
        };
        if !is_tool_name(&name) {
            warn(
                Lint::FormName,
                "has a name that a browser rejects",
                "use 1 to 128 of A-Z, a-z, 0-9, `_`, `-` and `.`",
            );
        }
        if forms.contains(&name)
            || tools
                .iter()
                .any(|tool| tool.name() == name && tool.input_on(position).is_some())
        {
            warn(
                Lint::FormNameClash,
                "has the name of another tool on its page",
                "a browser keeps only one of them: rename the form",
            );
        }
        if attribute(form, "tooldescription").is_none_or(|text| text.trim().is_empty()) {
            warn(
                Lint::FormDescription,
                "has no description",
                "add `tooldescription`, or the browser ignores the form",
            );
        }
        if form.has_attribute("toolautosubmit")
            && attribute(form, "method")
                .is_some_and(|method| method.trim().eq_ignore_ascii_case("post"))
        {
            warn(
                Lint::FormAutosubmitPost,
                "lets an agent send a POST by itself",
                "remove `toolautosubmit`, so that a person presses the button",
            );
        }
        forms.push(name);
        Ok(())
    });
    let on_policy = element!("meta[http-equiv='content-security-policy' i]", |meta| {
        if let Some(missing) = attribute(meta, "content")
            .and_then(|policy| csp::missing(&policy, &csp_hash(), base.url()))
        {
            warn(
                meta.source_location().bytes(),
                Lint::CspBlocksLoader,
                "a Content-Security-Policy would block the tools".into(),
                &format!("add {missing}"),
            );
        }
        Ok(())
    });
    html::scan(
        page,
        Settings::new()
            .append_element_content_handler(on_form)
            .append_element_content_handler(on_policy),
        || false,
    );
    found.into_inner()
}
