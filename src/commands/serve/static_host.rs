//! Answers a request as a static host would. `serve` and `verify` share it.

use std::io::{Read, Seek, SeekFrom};

use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;

use crate::base::urls::{self, BaseUrl};
use crate::base::walk::is_ignored;
use crate::output::Body;
use crate::site::address::NOT_FOUND;

/// An open-ended range gets this much at most, so that seeking in a long video doesn't load all of it.
const RANGE_BYTES: u64 = 16 << 20;

pub struct StaticHost<'a> {
    pub base: &'a BaseUrl,
    pub file: &'a dyn Fn(&str) -> Option<Body>,
    /// Appended to each HTML page.
    pub trailer: &'a str,
}

fn redirect(status: StatusCode, to: &str) -> Response {
    (
        status,
        [(header::LOCATION, to), (header::CACHE_CONTROL, "no-store")],
    )
        .into_response()
}

impl StaticHost<'_> {
    pub fn respond(&self, uri: &Uri, headers: &HeaderMap) -> Response {
        let path = self.base.site_path(uri.path()).filter(|path| {
            urls::clean(path).as_ref() == Some(path) && !path.split('/').any(is_ignored)
        });
        let Some(path) = path else {
            return if uri.path() == "/" {
                redirect(StatusCode::FOUND, self.base.path())
            } else {
                self.not_found()
            };
        };
        let with_slash = || {
            redirect(
                StatusCode::MOVED_PERMANENTLY,
                &format!(
                    "{}/{}",
                    uri.path(),
                    uri.query()
                        .map(|query| format!("?{query}"))
                        .unwrap_or_default()
                ),
            )
        };
        let found = |file: String| (self.file)(&file).map(|body| (file, body));
        match found(urls::html_file(&path)) {
            Some(_) if path.is_empty() && !uri.path().ends_with('/') => with_slash(),
            None if found(format!("{path}/index.html")).is_some() => with_slash(),
            exact => exact
                .or_else(|| found(format!("{path}.html")))
                .and_then(|(file, body)| self.send(&file, &body, headers).ok())
                .unwrap_or_else(|| self.not_found()),
        }
    }

    fn not_found(&self) -> Response {
        let page = (self.file)(NOT_FOUND)
            .and_then(|body| self.send(NOT_FOUND, &body, &HeaderMap::new()).ok());
        (
            StatusCode::NOT_FOUND,
            page.unwrap_or_else(|| "Not found\n".into_response()),
        )
            .into_response()
    }

    fn send(&self, file: &str, body: &Body, headers: &HeaderMap) -> std::io::Result<Response> {
        let range = headers
            .get(header::RANGE)
            .and_then(|range| range.to_str().ok())
            .filter(|range| range.starts_with("bytes=") && !range.contains(','));
        let mut response = match range {
            _ if urls::is_html(file) => [&body.read()?, self.trailer.as_bytes()]
                .concat()
                .into_response(),
            Some(range) => part(body, range)?,
            None => body.read()?.into_response(),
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

fn part(body: &Body, range: &str) -> std::io::Result<Response> {
    let mut content: Box<dyn Seekable> = match body {
        Body::File(path) => Box::new(std::fs::File::open(path)?),
        other => Box::new(std::io::Cursor::new(other.read()?)),
    };
    let size = content.seek(SeekFrom::End(0))?;
    let Some(wanted) = http_range::HttpRange::parse(range, size)
        .ok()
        .and_then(|ranges| ranges.into_iter().find(|range| range.length > 0))
    else {
        return Ok((
            StatusCode::RANGE_NOT_SATISFIABLE,
            [(header::CONTENT_RANGE, format!("bytes */{size}"))],
        )
            .into_response());
    };
    let mut bytes = vec![
        0;
        if range.ends_with('-') {
            wanted.length.min(RANGE_BYTES)
        } else {
            wanted.length
        } as usize
    ];
    content.seek(SeekFrom::Start(wanted.start))?;
    content.read_exact(&mut bytes)?;
    let sent = format!(
        "bytes {}-{}/{size}",
        wanted.start,
        wanted.start + bytes.len() as u64 - 1
    );
    Ok((
        StatusCode::PARTIAL_CONTENT,
        [(header::CONTENT_RANGE, sent)],
        Bytes::from(bytes),
    )
        .into_response())
}
