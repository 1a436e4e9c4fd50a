//! Answers a request as a static host would. `serve` and `verify` share it.

use std::io::{Seek, SeekFrom};

use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use http_range::HttpRange;
use mime_guess::Mime;
use tokio::io::AsyncReadExt;
use tokio_util::io::ReaderStream;

use crate::base::urls::{self, BaseUrl};
use crate::base::walk::is_ignored;
use crate::output::Body;
use crate::site::address::NOT_FOUND;

const PLAIN_NOT_FOUND: &str = "<!doctype html><title>Not found</title><p>Not found\n";

pub struct StaticHost<'a> {
    pub base: &'a BaseUrl,
    pub file: &'a dyn Fn(&str) -> Option<Body>,
    /// Gives what is sent for an HTML page.
    pub edit_page: &'a dyn Fn(&[u8]) -> Vec<u8>,
}

fn redirect(status: StatusCode, to: &str) -> Response {
    let headers = [(header::LOCATION, to), (header::CACHE_CONTROL, "no-store")];
    (status, headers).into_response()
}

fn redirect_with_slash(uri: &Uri) -> Response {
    let to = match uri.query() {
        Some(query) => format!("{}/?{query}", uri.path()),
        None => format!("{}/", uri.path()),
    };
    redirect(StatusCode::MOVED_PERMANENTLY, &to)
}

fn is_servable(path: &str) -> bool {
    urls::is_clean(path) && !path.split('/').any(is_ignored)
}

/// The `Range` header, if it asks for one range of bytes.
fn single_range(headers: &HeaderMap) -> Option<&str> {
    let range = headers.get(header::RANGE)?.to_str().ok()?;
    (range.starts_with("bytes=") && !range.contains(',')).then_some(range)
}

/// Whether `Accept` names Markdown, and HTML no higher. `src/js/edge/negotiation.js` is the same
/// rule in JavaScript.
fn prefers_markdown(headers: &HeaderMap) -> bool {
    let lines = headers
        .get_all(header::ACCEPT)
        .iter()
        .filter_map(|line| line.to_str().ok());
    let ranges = lines.flat_map(|line| line.split(','));
    let kinds =
        Vec::from_iter(ranges.filter_map(|range| range.replace(' ', "").parse::<Mime>().ok()));
    let quality = |wanted: &str| -> f32 {
        let Some(kind) = kinds.iter().find(|kind| kind.essence_str() == wanted) else {
            return 0.0;
        };
        kind.get_param("q")
            .map_or(1.0, |q| q.as_str().parse().unwrap_or(0.0))
    };
    quality("text/markdown") > 0.0 && quality("text/markdown") >= quality("text/html")
}

impl StaticHost<'_> {
    pub fn respond(&self, uri: &Uri, headers: &HeaderMap) -> Response {
        let path = self.base.site_path(uri.path());
        let Some(path) = path.filter(|path| is_servable(path)) else {
            return if uri.path() == "/" {
                redirect(StatusCode::FOUND, self.base.path())
            } else {
                self.not_found("")
            };
        };
        let find = |file: String| (self.file)(&file).map(|body| (file, body));
        let exact = find(urls::html_file(&path));
        let lacks_slash = if exact.is_some() {
            path.is_empty() && !uri.path().ends_with('/')
        } else {
            find(format!("{path}/index.html")).is_some()
        };
        if lacks_slash {
            return redirect_with_slash(uri);
        }
        let Some((file, body)) = exact.or_else(|| find(format!("{path}.html"))) else {
            return self.not_found(&path);
        };
        let twin = urls::twin_of(&file).and_then(find);
        let has_twin = twin.is_some();
        let (file, body) = twin
            .filter(|_| prefers_markdown(headers))
            .unwrap_or((file, body));
        let Ok(mut response) = self.send(&file, &body, headers) else {
            return self.not_found(&path);
        };
        if has_twin {
            response
                .headers_mut()
                .insert(header::VARY, HeaderValue::from_static("Accept"));
        }
        response
    }

    /// The error page nearest above a site path, so that each language has its own.
    fn not_found(&self, path: &str) -> Response {
        let mut pages = urls::folders_of(path)
            .map(|folder| format!("{folder}/{NOT_FOUND}"))
            .chain([NOT_FOUND.into()]);
        let body = pages
            .find_map(|page| (self.file)(&page))
            .unwrap_or(PLAIN_NOT_FOUND.into());
        let page = self.send(NOT_FOUND, &body, &HeaderMap::new());
        let page = page.unwrap_or_default();
        (StatusCode::NOT_FOUND, page).into_response()
    }

    fn send(&self, file: &str, body: &Body, headers: &HeaderMap) -> std::io::Result<Response> {
        let mut response = if urls::is_html(file) {
            (self.edit_page)(&body.read()?).into_response()
        } else {
            content(body, single_range(headers))?
        };
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, content_type(file));
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        headers.insert(header::ACCEPT_RANGES, HeaderValue::from_static("bytes"));
        Ok(response)
    }
}

pub fn content_type(file: &str) -> HeaderValue {
    let kind = mime_guess::from_path(file).first_or_octet_stream();
    let text = if kind.type_() == "text" {
        format!("{kind}; charset=utf-8")
    } else {
        kind.to_string()
    };
    HeaderValue::from_str(&text).unwrap_or(HeaderValue::from_static("application/octet-stream"))
}

/// All of a body, or the range that a `Range` header asks for. A file is streamed.
fn content(body: &Body, range: Option<&str>) -> std::io::Result<Response> {
    let (file, bytes) = match body {
        Body::File(path) => (Some(std::fs::File::open(path)?), Bytes::new()),
        other => (None, other.read()?),
    };
    let size = match &file {
        Some(file) => file.metadata()?.len(),
        None => bytes.len() as u64,
    };
    let mut wanted = HttpRange {
        start: 0,
        length: size,
    };
    if let Some(range) = range {
        let ranges = HttpRange::parse(range, size).unwrap_or_default();
        let Some(first) = ranges.into_iter().find(|range| range.length > 0) else {
            let headers = [(header::CONTENT_RANGE, format!("bytes */{size}"))];
            return Ok((StatusCode::RANGE_NOT_SATISFIABLE, headers).into_response());
        };
        wanted = first;
    }
    let HttpRange { start, length } = wanted;
    let content = match file {
        Some(mut file) => {
            file.seek(SeekFrom::Start(start))?;
            let reader = tokio::fs::File::from_std(file).take(length);
            axum::body::Body::from_stream(ReaderStream::with_capacity(reader, 64 << 10))
        }
        None => bytes
            .slice(start as usize..(start + length) as usize)
            .into(),
    };
    let response = ([(header::CONTENT_LENGTH, length)], content);
    if range.is_none() {
        return Ok(response.into_response());
    }
    let sent = [(
        header::CONTENT_RANGE,
        format!("bytes {start}-{}/{size}", start + length - 1),
    )];
    Ok((StatusCode::PARTIAL_CONTENT, sent, response).into_response())
}
