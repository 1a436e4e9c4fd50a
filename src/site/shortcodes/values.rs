//! The values that a page can print without a template: Hugo's `param`, and Liquid's `{{ site.x }}`.

use crate::base::json::plain;
use crate::config::Config;
use crate::formats::data::Data;
use crate::site::entry::Entry;

pub struct KnownValues<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub entry: &'a Entry,
    /// The page's site path.
    pub path: &'a str,
}

impl KnownValues<'_> {
    /// The page's, or else the site's.
    pub fn param(&self, name: &str) -> Option<String> {
        let own = self
            .of_page(name)
            .or_else(|| self.of_page(&format!("params.{name}")));
        own.or_else(|| self.of_site(name))
    }

    fn of_page(&self, name: &str) -> Option<String> {
        if name == "url" {
            return Some(format!("/{}", self.path));
        }
        let node = name
            .split('.')
            .try_fold(&self.entry.front.root, |node, key| node.get(key));
        node?.text().map(String::from)
    }

    /// Takes the path of a file and then its keys, between dots.
    fn of_data(&self, name: &str) -> Option<String> {
        let keys: Vec<&str> = name
            .split(['.', '[', ']', '"', '\''])
            .filter(|key| !key.is_empty())
            .collect();
        let (document, keys) = (1..=keys.len()).find_map(|count| {
            Some((
                self.data.file(&keys[..count].join("/"))?.ok()?,
                &keys[count..],
            ))
        })?;
        let node = keys.iter().try_fold(&document.root, |node, key| {
            node.get(key)
                .or_else(|| node.items().get(key.parse::<usize>().ok()?))
        });
        node?.text().map(String::from)
    }

    fn of_site(&self, name: &str) -> Option<String> {
        let language = &self.config.site_languages[self.entry.language];
        let mut keys = name.split('.');
        let own = language
            .extra
            .get(keys.next()?)
            .and_then(|first| keys.try_fold(first, |value, key| value.get(key)));
        own.map(plain).or_else(|| match name {
            "title" => Some(language.title.clone()),
            "description" => language.description.clone(),
            "author" => self.config.author.clone(),
            _ => None,
        })
    }

    /// A value and the filters that make a URL of it. `after` is the text that follows it.
    /// `skipped` is told of each other filter.
    pub fn liquid(&self, expression: &str, after: &str, skipped: &dyn Fn(&str)) -> Option<String> {
        // A link from the root gets the base path later, and is checked.
        let goes_on = after.starts_with(['/', '{']);
        let operand = |written: &str, goes_on: bool| match written.trim() {
            "site.url" | "site.baseurl" | "site.github.url" if goes_on => Some(String::new()),
            "site.url" | "site.github.url" => Some(self.config.base.as_str().to_owned()),
            "site.baseurl" => Some("/".into()),
            quoted if quoted.starts_with(['"', '\'']) => {
                Some(quoted.trim_matches(['"', '\'']).to_owned())
            }
            name => match name.split_once('.')? {
                ("site", name) if name.starts_with("data.") => self.of_data(&name["data.".len()..]),
                ("site", name) => self.of_site(name),
                ("page", name) => self.of_page(name),
                _ => None,
            },
        };
        let (first, filters) = expression.split_once('|').unwrap_or((expression, ""));
        let mut text = operand(first, goes_on || filters.contains("append"))?;
        for filter in filters.split('|') {
            let (name, argument) = filter.split_once(':').unwrap_or((filter, ""));
            match name.trim() {
                "relative_url" | "absolute_url" if text.contains("://") => {}
                "relative_url" | "absolute_url" => {
                    text = format!("/{}", text.trim_start_matches('/'));
                }
                "prepend" => text.insert_str(0, &operand(argument, text.starts_with('/'))?),
                "append" => text.push_str(&operand(argument, true)?),
                "" => {}
                other => skipped(other),
            }
        }
        Some(text)
    }
}
