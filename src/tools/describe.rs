//! How a tool is described: to a browser, in the manifest, and to people.

use serde_json::{Value, json};

use super::{Registration, Tool};
use crate::base::diagnostic::counted;
use crate::base::json::{elements, plain};
use crate::base::text::{capitalised, shell_quote, words};
use crate::base::urls::{self, BaseUrl};
use crate::runtime::spec::{self, InputSchema};

/// Every page carries the two built-in tools, which keep within 420 tokens together. This is what
/// `get_page` leaves.
const BUILT_IN_TOKENS: usize = 315;

/// A contract lists what the argument `fields` takes only if that is short. Answers show it too.
const MOST_FIELD_BYTES: usize = 200;

/// An estimate: a token for four ASCII characters or for any other one.
pub fn tokens(contract: &Value) -> usize {
    let text = contract.to_string();
    let quarters = text.chars().map(|c| if c.is_ascii() { 1 } else { 4 });
    quarters.sum::<usize>().div_ceil(4)
}

/// A call is still held to the choices, and its error lists them.
fn drop_choices_to_fit(contract: &mut Value) {
    for name in ["tag", "lang"] {
        if tokens(contract) > BUILT_IN_TOKENS
            && let Some(Value::Object(property)) =
                contract["inputSchema"]["properties"].get_mut(name)
        {
            property.shift_remove("enum");
        }
    }
}

impl Tool {
    /// What a page registers, where the tool takes `input`.
    pub fn contract(&self, input: &InputSchema) -> Value {
        let definition = self.definition();
        let mut contract = json!({ "name": definition.name });
        if let Some(title) = &definition.title {
            contract["title"] = title.as_str().into();
        }
        contract["description"] = definition.description.trim().into();
        contract["inputSchema"] = json!(input);
        contract["annotations"] = json!({ "readOnlyHint": true });
        if definition.untrusted {
            contract["annotations"]["untrustedContentHint"] = true.into();
        }
        if definition.builtin.is_some() {
            drop_choices_to_fit(&mut contract);
        }
        if let Some(Value::Object(field)) =
            contract.pointer_mut("/inputSchema/properties/fields/items")
            && field
                .get("enum")
                .is_some_and(|names| names.to_string().len() > MOST_FIELD_BYTES)
        {
            field.shift_remove("enum");
        }
        contract
    }

    pub fn manifest_entry(&self, base: &BaseUrl) -> Value {
        const MOST_EXAMPLES: usize = 20;
        let mut entry = self.contract(self.input());
        // Some directories refuse a tool without a title, or without one of the three hints.
        if self.definition().title.is_none() {
            entry["title"] = capitalised(&words(self.name()).join(" ")).into();
        }
        entry["annotations"]["destructiveHint"] = false.into();
        entry["annotations"]["openWorldHint"] = false.into();
        entry["outputSchema"] = self.output().clone();
        entry["url"] = self.url(base).into();
        if let Some(url) = self.all_url(base) {
            entry["all_url"] = url.into();
        }
        let examples: Vec<Value> = self
            .examples()
            .take(MOST_EXAMPLES)
            .map(|(arguments, ..)| arguments)
            .collect();
        if !examples.is_empty() {
            entry["examples"] = examples.into();
        }
        let counts = self.count_urls(base);
        if !counts.is_empty() {
            entry["counts"] = counts.into_iter().collect();
        }
        if let Some(path) = self.page_path() {
            entry["page_url"] = base.absolute(path).into();
        }
        entry
    }

    /// What its contract costs in a model's context.
    pub fn tokens(&self) -> usize {
        tokens(&self.contract(self.input()))
    }

    pub fn scope_text(&self) -> String {
        match self.registration() {
            Registration::Site => "site".into(),
            Registration::Section(scope) => format!("pages/{}", scope.written)
                .trim_end_matches('/')
                .into(),
            Registration::Page(id) => format!("page {id}"),
            Registration::EachPage(pages) => counted(pages.len(), "page"),
        }
    }

    pub fn fields(&self) -> Vec<&str> {
        self.compiled
            .contract
            .fields
            .iter()
            .map(String::as_str)
            .collect()
    }

    /// For templates. `call_url` is where a server answers any call.
    pub fn view(&self, base: &BaseUrl, call_url: Option<&str>) -> Value {
        let definition = self.definition();
        let example = self.example();
        let answer_url = self.answer_url(base, call_url, &example);
        let all_url = self.all_url(base);
        let fetched = answer_url
            .clone()
            .or(all_url.clone())
            .unwrap_or_else(|| self.url(base));
        let arguments = self.input().properties.iter().map(|(name, property)| {
            json!({
                "name": name,
                "type": property.kind,
                "description": property.description,
                "required": self.input().requires(name),
                "values": property.of_one().choices,
            })
        });
        let counts = self.count_urls(base).into_iter();
        let counts = counts.map(|(field, url)| json!({ "field": field, "url": url }));
        json!({
            "name": definition.name,
            "title": definition.title,
            "description": definition.description.trim(),
            "kind": self.kind(),
            "scope": self.scope_text(),
            "page_url": self.page_path().map(|path| base.rooted(path)),
            "url": self.url(base),
        "all_url": all_url,
            "arguments": arguments.collect::<Value>(),
            "counts": counts.collect::<Value>(),
            "example": example.to_string(),
            "call_command": self.call_command(base, &example),
            "curl_command": format!("curl {}", shell_quote(&fetched)),
        "curl_differs": answer_url.is_none(),
        })
    }

    /// Arguments that work. A key is spelled as its file has it, which an example needn't do.
    fn example(&self) -> Value {
        let has_key = !self.input().required.is_empty();
        let mut examples = self.examples().map(|(arguments, ..)| arguments);
        let usable = examples.find(|arguments| !has_key || self.has_key_of(arguments));
        usable.unwrap_or_else(|| self.compiled.contract.sample.clone())
    }

    fn has_file(&self, path: &str) -> bool {
        self.compiled
            .layout
            .files
            .iter()
            .any(|(written, _)| written == path)
    }

    /// Only a key is ever required.
    fn has_key_of(&self, arguments: &Value) -> bool {
        let key = self
            .input()
            .required
            .first()
            .and_then(|name| arguments.get(name));
        let root = &self.compiled.layout.root;
        key.is_some_and(|key| {
            self.has_file(&spec::page_file(&spec::key_root(root, &plain(key)), 1))
        })
    }

    /// The file below `agent/` that has the answer to these arguments, if one does.
    fn answer_file(&self, arguments: &Value) -> Option<String> {
        let mut root = self.compiled.layout.root.clone();
        let mut rest = arguments.as_object()?.clone();
        for name in &self.input().required {
            root = spec::key_root(&root, &plain(&rest.shift_remove(name)?));
        }
        match Vec::from_iter(rest.iter().map(|(name, value)| (name, elements(value))))[..] {
            [] => {}
            [(name, [value])] if self.definition().filters.contains_key(name) => {
                root = spec::value_root(&root, name, &plain(value));
            }
            [(name, [field])] if name == "count_by" => {
                root = spec::counts_root(&root, &plain(field))
            }
            _ => return None,
        }
        Some(spec::page_file(&root, 1)).filter(|path| self.has_file(path))
    }

    fn call_command(&self, base: &BaseUrl, arguments: &Value) -> String {
        let site = shell_quote(base.as_str());
        let mut command = format!("toolpress call {site} {}", self.name());
        if arguments.as_object().is_some_and(|map| !map.is_empty()) {
            command.push(' ');
            command.push_str(&shell_quote(&arguments.to_string()));
        }
        command
    }

    /// Where a GET gives the answer to these arguments, if it does anywhere.
    fn answer_url(
        &self,
        base: &BaseUrl,
        call_url: Option<&str>,
        arguments: &Value,
    ) -> Option<String> {
        match call_url {
            Some(call_url) => Some(format!(
                "{call_url}{}{}",
                self.name(),
                query_string(arguments)
            )),
            None => Some(base.absolute(&format!("agent/{}", self.answer_file(arguments)?))),
        }
    }

    /// For the inspector and `check --json`.
    pub fn report(&self, base: &BaseUrl, call_url: Option<&str>) -> Value {
        let mut report = self.view(base, call_url);
        let mut entry = self.manifest_entry(base);
        for key in ["inputSchema", "outputSchema", "annotations"] {
            report[key] = entry[key].take();
        }
        let page_path = self.page_path().unwrap_or_default();
        let definition = self.definition();
        report["source"] = if definition.builtin.is_some() {
            "built-in".into()
        } else {
            definition.span(&["name"]).to_string().into()
        };
        report["fields"] = self.fields().into();
        report["tokens"] = self.tokens().into();
        report["page_path"] = base.rooted(page_path).into();
        report["page_id"] = match self.registration() {
            Registration::EachPage(_) => urls::page_id(page_path).into(),
            _ => Value::Null,
        };
        report
    }
}

/// With its `?`, or empty if there are no arguments.
fn query_string(arguments: &Value) -> String {
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    for (name, value) in arguments.as_object().into_iter().flatten() {
        query.extend_pairs(elements(value).iter().map(|element| (name, plain(element))));
    }
    let query = query.finish();
    if query.is_empty() {
        query
    } else {
        format!("?{query}")
    }
}
