//! The filters and functions that templates have beyond Tera's own.

use tera::{Kwargs, State, Tera, TeraResult, Value};

use crate::base::text::shell_quote;
use crate::base::urls::BaseUrl;
use crate::markdown::{Parsed, Syntax};
use crate::site::links::{absolute_url, site_url};

/// JSON that is also safe inside a script element.
fn json_encode(value: &Value, arguments: Kwargs, state: &State) -> TeraResult<String> {
    tera_contrib::json::json_encode(value, arguments, state)
        .map(|json| json.replace('<', "\\u003c"))
}

pub fn register(tera: &mut Tera, base: &BaseUrl) {
    register_url_function(tera, "url", base.clone(), site_url);
    register_url_function(tera, "absolute_url", base.clone(), absolute_url);
    tera.register_filter("date", tera_contrib::dates::date);
    tera.register_filter("json_encode", json_encode);
    tera.register_filter("urlencode", tera_contrib::urlencode::urlencode);
    tera.register_filter(
        "urlencode_strict",
        tera_contrib::urlencode::urlencode_strict,
    );
    tera.register_filter("slug", tera_contrib::slug::slug);
    tera.register_filter("striptags", tera_contrib::regex::striptags);
    tera.register_filter(
        "regex_replace",
        tera_contrib::regex::RegexReplace::default(),
    );
    tera.register_filter("markdown", |text: &str, _: Kwargs, _: &State| {
        Value::safe_string(&Parsed::new(text, Syntax::default()).html_without_notes())
    });
    tera.register_filter("shell_quote", |text: &str, _: Kwargs, _: &State| {
        shell_quote(text)
    });
}

fn register_url_function(
    tera: &mut Tera,
    name: &'static str,
    base: BaseUrl,
    url: fn(&BaseUrl, &str) -> String,
) {
    tera.register_function(
        name,
        move |arguments: Kwargs, _: &State| -> TeraResult<String> {
            Ok(url(&base, arguments.must_get::<&str>("path")?))
        },
    );
}
