//! The filters and functions that templates have beyond Tera's own.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::json;
use tera::value::Key;
use tera::{Kwargs, Map, State, Tera, TeraResult, Value};
use url::Url;

use crate::base::text::shell_quote;
use crate::base::urls::BaseUrl;
use crate::markdown::{Parsed, Syntax};
use crate::media::{CurrentMedia, Media, is_picture};
use crate::site::links::{absolute_url, site_url};

/// JSON that is also safe inside a script element.
fn json_encode(value: &Value, arguments: Kwargs, state: &State) -> TeraResult<String> {
    tera_contrib::json::json_encode(value, arguments, state)
        .map(|json| json.replace('<', "\\u003c"))
}

/// As Tera's own, but the groups keep the order of the input.
fn group_by(values: &[Value], arguments: Kwargs, _: &State) -> TeraResult<Map> {
    let attribute = arguments.must_get::<&str>("attribute")?;
    let mut groups = IndexMap::<Key, Vec<Value>>::new();
    for (index, value) in values.iter().enumerate() {
        let refuse = |problem| {
            tera::Error::message(format!(
                "the value at index {index} {problem} `{attribute}`"
            ))
        };
        let found = value
            .get_from_path(attribute)
            .ok_or_else(|| refuse("has no"))?;
        let key = match (found.as_str(), found.as_i128(), found.as_bool()) {
            (Some(text), ..) => text.to_owned().into(),
            (_, Some(number), _) => Key::I128(number),
            (.., Some(truth)) => Key::Bool(truth),
            _ if found.is_none() => continue,
            _ => return Err(refuse("has no text or whole number as")),
        };
        groups.entry(key).or_default().push(value.clone());
    }
    Ok(groups
        .into_iter()
        .map(|(key, members)| (key, members.into()))
        .collect())
}

/// What an `<img>` needs for one of the site's pictures, or `none` if it has no such file.
fn image(media: &Media, arguments: &Kwargs, state: &State) -> TeraResult<Value> {
    let path = arguments.must_get::<Value>("path")?;
    let widths = arguments
        .get::<Value>("widths")?
        .filter(|widths| !widths.is_none());
    let widths = widths
        .map(Vec::<u32>::deserialize)
        .transpose()
        .map_err(|_| {
            tera::Error::message("`widths` must be a list of whole numbers, like `[160, 320]`")
        })?;
    let path = path.as_str().unwrap_or_default();
    let page = state.get::<Value>("page").ok().flatten();
    let beside_page = || {
        let page_url = page.as_ref()?.get_from_path("permalink")?.as_str()?;
        media.at(Url::parse(page_url).ok()?.join(path).ok()?.as_str())
    };
    let found = beside_page().or_else(|| media.find(path, ""));
    let Some(file) = found.filter(|file| is_picture(&file.path)) else {
        return Ok(Value::none());
    };
    let src = media.base().rooted(&file.path);
    let resized = media.resized(file, widths.as_deref());
    let size = resized
        .as_ref()
        .map(|resized| (resized.width, resized.height));
    let (width, height) = size.or(file.size()).unzip();
    let (url, srcset) = resized.map(|resized| (resized.url, resized.srcset)).unzip();
    Ok(Value::from_serializable(&json!({
    "url": url.as_ref().unwrap_or(&src),
    "src": src,
    "permalink": media.base().absolute(&file.path),
    "srcset": srcset,
    "width": width,
    "height": height,
    })))
}

pub fn register(tera: &mut Tera, base: &BaseUrl, media: &CurrentMedia) {
    let media = media.clone();
    tera.register_function("image", move |arguments: Kwargs, state: &State| {
        media
            .get()
            .map_or(Ok(Value::none()), |media| image(&media, &arguments, state))
    });
    tera.register_filter("group_by", group_by);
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
