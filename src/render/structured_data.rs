//! JSON-LD for search engines: a post, or on the home page the site and its owner.

use serde::Serialize;

use super::outline::HtmlPage;
use crate::base::urls::is_web_url;
use crate::config::Config;
use crate::formats::date::rfc3339;
use crate::media::Media;
use crate::site::page::Page;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    #[serde(rename = "@context")]
    context: &'static str,
    #[serde(flatten)]
    subject: Subject<'a>,
    url: String,
    in_language: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "@type", rename_all_fields = "camelCase")]
enum Subject<'a> {
    WebSite {
        name: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        description: Option<&'a str>,
        publisher: Owner<'a>,
    },
    BlogPosting {
        headline: &'a str,
        date_published: String,
        date_modified: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        image: Option<String>,
        author: Owner<'a>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Owner<'a> {
    #[serde(rename = "@type")]
    kind: &'static str,
    name: &'a str,
    url: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    same_as: Vec<&'a str>,
}

/// As text that is safe inside a script element. `page` is the authored page that it shows.
pub fn of(
    html_page: &HtmlPage,
    page: Option<&Page>,
    config: &Config,
    media: &Media,
) -> Option<String> {
    if html_page.is_noindex(page) || html_page.is_continuation() {
        return None;
    }
    let (base, language) = (&config.base, &config.site_languages[html_page.language]);
    let mut owner = Owner {
        kind: if config.author.is_some() {
            "Person"
        } else {
            "Organization"
        },
        name: config.author.as_ref().unwrap_or(&language.title),
        url: base.as_str(),
        image: None,
        same_as: Vec::new(),
    };
    let subject = if html_page.kind == "home" {
        if let Some(profile) = &config.profile {
            let portrait = profile
                .image
                .as_ref()
                .and_then(|image| media.find(image, ""));
            owner.image = portrait.map(|file| base.absolute(&file.path));
            let links = profile.links.iter().map(|link| link.url.as_str());
            owner.same_as.extend(links.filter(|url| is_web_url(url)));
        }
        Subject::WebSite {
            name: &language.title,
            description: language.description.as_deref(),
            publisher: owner,
        }
    } else {
        let page = page.filter(|_| html_page.kind == "page")?;
        let date = page.entry.date.as_ref()?;
        Subject::BlogPosting {
            headline: &page.title,
            date_published: rfc3339(date),
            date_modified: rfc3339(page.entry.updated.as_ref().unwrap_or(date)),
            image: page.image_url(base),
            author: owner,
        }
    };
    let json = serde_json::to_string(&Document {
        context: "https://schema.org",
        subject,
        url: base.absolute(&html_page.path),
        in_language: page.map_or(&language.code, |page| &page.lang),
    })
    .ok()?;
    Some(
        json.replace('<', "\\u003c")
            .replace('>', "\\u003e")
            .replace('&', "\\u0026"),
    )
}
