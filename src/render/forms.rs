//! Form tools from a page's `agent_forms`, checked here and drawn by the theme. Experimental.

use serde::{Deserialize, Serialize};

use super::labels::Labels;
use crate::base::diagnostic::{Diagnostic, Problems, suggest};
use crate::base::lint::Lint;
use crate::base::urls::BaseUrl;
use crate::formats::{Node, typed};
use crate::runtime::names::{
    MODEL_NAME_HINT, TOOL_NAME_HINT, is_tool_name, models_accept_argument, models_accept_tool,
};
use crate::site::links::site_url;
use crate::site::page::Page;
use crate::tools::{Position, Registration, Tool, ToolKind, is_registered};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    name: String,
    description: String,
    title: Option<String>,
    action: Option<String>,
    method: Option<String>,
    autosubmit: Option<bool>,
    /// The query tool that answers it.
    tool: Option<String>,
    submit: Option<String>,
    fields: Vec<Field>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Field {
    name: String,
    label: Option<String>,
    #[serde(rename = "type")]
    kind: Option<FieldKind>,
    description: Option<String>,
    /// What people read: the field's own description, and never one written for a tool's argument.
    #[serde(skip_deserializing)]
    hint: Option<String>,
    required: bool,
    options: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum FieldKind {
    Text,
    Email,
    Url,
    Tel,
    Number,
    Date,
    Search,
    Textarea,
    Select,
    Checkbox,
}

/// A page's forms, with every default filled in.
pub fn read(
    page: &Page,
    tools: &[Tool],
    base: &BaseUrl,
    labels: &Labels,
    problems: &Problems,
) -> Vec<Form> {
    let front = &page.entry.front;
    let position = Position::of(page);
    let mut forms = Vec::<Form>::new();
    for node in front.root.get("agent_forms").map_or(&[][..], Node::items) {
        let Some(mut form) = typed::read::<Form>(node, &front.source, problems) else {
            continue;
        };
        let name = form.name.clone();
        let span = |key: &str| front.span(node.get(key).unwrap_or(node));
        let refuse = |key: &str, problem: &str, hint: &str| {
            problems.push(
                Diagnostic::error(format!("the form `{name}` {problem}"))
                    .at(span(key))
                    .hint(hint),
            )
        };
        let is_name_taken =
            forms.iter().any(|other| other.name == name) || is_registered(tools, &name, position);
        if is_name_taken {
            refuse(
                "name",
                "has the name of another tool on its page",
                "forms and tools share their names: rename the form",
            );
        }
        form.check(&refuse);
        for (key, name) in form.names_that_models_refuse() {
            let message = format!("a form has the name `{name}`, which model APIs refuse");
            let warning = Diagnostic::warning(Lint::RefusedName, message);
            problems.push(warning.at(span(key)).hint(MODEL_NAME_HINT));
        }
        for field in &mut form.fields {
            field.hint.clone_from(&field.description);
        }
        form.bind(tools, &refuse);
        if form.is_post() && (form.action.is_none() || form.tool.is_some()) {
            refuse(
                "action",
                "has nowhere to post to",
                "give `action:` with the address that receives it, or `tool:` with `method: get`",
            );
        }
        if form.is_post() && form.autosubmit == Some(true) {
            let message = format!("the form `{name}` posts, so `autosubmit` is ignored");
            let hint = "remove it: a person presses the button of a form that changes something";
            let warning = Diagnostic::warning(Lint::FormAutosubmitPost, message);
            problems.push(warning.at(span("autosubmit")).hint(hint));
        }
        form.fill_defaults(page, base, labels);
        forms.push(form);
    }
    forms
}

/// Reports an error, given the form's key that it points at, the problem and a hint.
type Refuse<'a> = &'a dyn Fn(&str, &str, &str);

impl Form {
    fn is_post(&self) -> bool {
        match &self.method {
            Some(method) => method.eq_ignore_ascii_case("post"),
            None => self.tool.is_none(),
        }
    }

    fn fill_defaults(&mut self, page: &Page, base: &BaseUrl, labels: &Labels) {
        let label = |key| labels.text(key).unwrap_or(key).to_owned();
        if self.is_post() {
            self.method = Some("post".into());
            self.autosubmit = Some(false);
            self.submit.get_or_insert_with(|| label("send"));
        } else {
            self.method = Some("get".into());
            self.autosubmit.get_or_insert(self.tool.is_some());
            self.submit.get_or_insert_with(|| label("search"));
        }
        self.action = Some(match &self.action {
            Some(action) => site_url(base, action),
            None => base.rooted(&page.path),
        });
        for field in &mut self.fields {
            field.fill_defaults();
        }
    }

    /// Each after the form's key that it stands under.
    fn names_that_models_refuse(&self) -> Vec<(&'static str, &str)> {
        let mut refused = Vec::new();
        if is_tool_name(&self.name) && !models_accept_tool(&self.name) {
            refused.push(("name", self.name.as_str()));
        }
        for Field { name, .. } in &self.fields {
            if !name.trim().is_empty() && !models_accept_argument(name) {
                refused.push(("fields", name));
            }
        }
        refused
    }

    fn check(&self, refuse: Refuse) {
        if !is_tool_name(&self.name) {
            refuse("name", "has a name that a browser rejects", TOOL_NAME_HINT);
        }
        if self.description.trim().is_empty() {
            refuse(
                "description",
                "has no description",
                "add `description:` with what the form does",
            );
        }
        if let Some(method) = &self.method
            && !matches!(method.to_lowercase().as_str(), "get" | "post")
        {
            refuse("method", "has an unknown method", "write `get` or `post`");
        }
        for (index, field) in self.fields.iter().enumerate() {
            let earlier = &self.fields[..index];
            let is_repeated = earlier.iter().any(|other| other.name == field.name);
            if field.name.trim().is_empty() || is_repeated {
                refuse(
                    "fields",
                    "has a field without a name of its own",
                    "give each field another `name`",
                );
            }
            if field.kind == Some(FieldKind::Select)
                && field.options.is_empty()
                && self.tool.is_none()
            {
                refuse(
                    "fields",
                    &format!("has no options for `{}`", field.name),
                    "add `options: [first, second]`",
                );
            }
        }
    }

    /// Checks the fields against the tool's arguments, and takes descriptions and options from
    /// them.
    fn bind(&mut self, tools: &[Tool], refuse: Refuse) {
        let Some(name) = &self.tool else { return };
        let queries = || {
            tools.iter().filter(|tool| {
                tool.kind() == ToolKind::Query
                    && !matches!(tool.registration(), Registration::EachPage(_))
            })
        };
        let Some(tool) = queries().find(|tool| tool.name() == name) else {
            let problem = format!("is bound to `{name}`, which is no query tool");
            refuse("tool", &problem, &suggest(name, queries().map(Tool::name)));
            return;
        };
        let arguments = &tool.input().properties;
        for field in &mut self.fields {
            let Some(argument) = arguments.get(&field.name) else {
                let problem = format!(
                    "has the field `{}`, which `{name}` doesn't take",
                    field.name
                );
                let hint = suggest(&field.name, arguments.keys().map(String::as_str));
                refuse("fields", &problem, &hint);
                continue;
            };
            field
                .description
                .get_or_insert_with(|| argument.description.clone());
            if field.options.is_empty() && matches!(field.kind, None | Some(FieldKind::Select)) {
                field.options.clone_from(&argument.of_one().choices);
            }
        }
    }
}

impl Field {
    fn fill_defaults(&mut self) {
        self.label
            .get_or_insert_with(|| self.name.replace('_', " "));
        self.kind.get_or_insert(if self.options.is_empty() {
            FieldKind::Text
        } else {
            FieldKind::Select
        });
    }
}
