//! Answers a request as a static host would. `serve` and `verify` share it.

use std::io::{Read, Seek, SeekFrom};

use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;

use crate::base::urls::{self, BaseUrl};
use crate::base::walk::is_ignored;
use crate::output::Body;
use crate::site::address::NOT_FOUND;

/// An open-ended range gets this much at most, so that seeking in a long video doesn't load all of
/// it.
const RANGE_BYTES: u64 = 16 << 20;

pub struct StaticHost<'a> {
    pub base: &'a BaseUrl,
    pub file: &'a dyn Fn(&str) -> Option<Body>,
    /// Appended to each HTML page.
    pub trailer: &'a str,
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
    urls::clean(path).as_deref() == Some(path) && !path.split('/').any(is_ignored)
}

/// The `Range` header, if it asks for one range of bytes.
fn single_range(headers: &HeaderMap) -> Option<&str> {
    let range = headers.get(header::RANGE)?.to_str().ok()?;
    (range.starts_with("bytes=") && !range.contains(',')).then_some(range)
}

impl StaticHost<'_> {
    pub fn respond(&self, uri: &Uri, headers: &HeaderMap) -> Response {
        let path = self.base.site_path(uri.path());
        let Some(path) = path.filter(|path| is_servable(path)) else {
            return if uri.path() == "/" {
                redirect(StatusCode::FOUND, self.base.path())
            } else {
                self.not_found()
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
            return self.not_found();
        };
        self.send(&file, &body, headers)
            .unwrap_or_else(|_| self.not_found())
    }

    fn not_found(&self) -> Response {
        let page = (self.file)(NOT_FOUND)
            .and_then(|body| self.send(NOT_FOUND, &body, &HeaderMap::new()).ok())
            .unwrap_or_else(|| "Not found\n".into_response());
        (StatusCode::NOT_FOUND, page).into_response()
    }

    fn send(&self, file: &str, body: &Body, headers: &HeaderMap) -> std::io::Result<Response> {
        let mut response = if urls::is_html(file) {
            let page = [&body.read()?, self.trailer.as_bytes()].concat();
            page.into_response()
        } else if let Some(range) = single_range(headers) {
            partial_content(body, range)?
        } else {
            body.read()?.into_response()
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

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

fn partial_content(body: &Body, range: &str) -> std::io::Result<Response> {
    let mut content: Box<dyn Seekable> = match body {
        Body::File(path) => Box::new(std::fs::File::open(path)?),
        other => Box::new(std::io::Cursor::new(other.read()?)),
    };
    let size = content.seek(SeekFrom::End(0))?;
    let ranges = http_range::HttpRange::parse(range, size).unwrap_or_default();
    let Some(wanted) = ranges.into_iter().find(|range| range.length > 0) else {
        let headers = [(header::CONTENT_RANGE, format!("bytes */{size}"))];
        return Ok((StatusCode::RANGE_NOT_SATISFIABLE, headers).into_response());
    };
    let length = if range.ends_with('-') {
        wanted.length.min(RANGE_BYTES)
    } else {
        wanted.length
    };
    let mut bytes = vec![0; length as usize];
    content.seek(SeekFrom::Start(wanted.start))?;
    content.read_exact(&mut bytes)?;
    let last = wanted.start + bytes.len() as u64 - 1;
    let sent = format!("bytes {}-{last}/{size}", wanted.start);
    let headers = [(header::CONTENT_RANGE, sent)];
    Ok((StatusCode::PARTIAL_CONTENT, headers, Bytes::from(bytes)).into_response())
}
