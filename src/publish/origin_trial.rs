//! Origin-trial tokens, without which a stock Chrome has no WebMCP. The signature is the browser's
//! to check.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use url::Url;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::config::Config;

const FEATURE: &str = "WebMCP";
const SIGNATURE_BYTES: usize = 64;
const NOTICE: SignedDuration = SignedDuration::from_hours(30 * 24);
const RENEW: &str =
    "get a token for the WebMCP trial at https://developer.chrome.com/origintrials/";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    origin: String,
    feature: String,
    expiry: i64,
    #[serde(default)]
    is_subdomain: bool,
    #[serde(default)]
    is_third_party: bool,
}

/// Without the line breaks that pasting adds.
pub fn compact(token: &str) -> String {
    token.split_whitespace().collect()
}

pub fn day(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d").to_string()
}

impl Token {
    /// Reads a version byte, a signature, a big-endian length and that much JSON.
    pub fn decode(text: &str) -> Result<Self, &'static str> {
        let bytes = STANDARD_NO_PAD
            .decode(compact(text).trim_end_matches('='))
            .map_err(|_| "it isn't base64")?;
        let ([version], rest) = bytes.split_first_chunk().ok_or("it is empty")?;
        let (length, payload) = rest
            .get(SIGNATURE_BYTES..)
            .and_then(|rest| rest.split_first_chunk())
            .ok_or("it is too short")?;
        if !matches!(version, 2 | 3) {
            return Err("its version is neither 2 nor 3");
        }
        if u32::from_be_bytes(*length) as usize != payload.len() {
            return Err("part of it is missing");
        }
        serde_json::from_slice(payload).map_err(|_| "it names no origin, feature and expiry")
    }

    fn covers(&self, site: &Url) -> bool {
        let Ok(own) = Url::parse(&self.origin) else {
            return false;
        };
        if own.scheme() != site.scheme()
            || own.port_or_known_default() != site.port_or_known_default()
        {
            return false;
        }
        let is_below = match (site.host_str(), own.host_str()) {
            (Some(site), Some(own)) => site.ends_with(&format!(".{own}")),
            _ => false,
        };
        own.host() == site.host() || (self.is_subdomain && is_below)
    }
}

/// When a token that works on this site expires, or why it doesn't work.
pub fn expiry(text: &str, site: &Url, now: Timestamp) -> Result<Timestamp, Diagnostic> {
    let warning = |lint, problem: String| {
        Diagnostic::warning(lint, format!("an origin-trial token {problem}")).hint(RENEW)
    };
    let token = Token::decode(text).map_err(|why| {
        warning(Lint::TokenMalformed, format!("can't be read: {why}"))
            .hint("copy the whole token again")
    })?;
    let expiry = Timestamp::from_second(token.expiry)
        .map_err(|_| warning(Lint::TokenMalformed, "has no usable expiry".into()))?;
    if token.feature != FEATURE {
        let problem = format!("is for the feature {}, not {FEATURE}", token.feature);
        return Err(warning(Lint::TokenFeature, problem));
    }
    if !token.covers(site) {
        let site_origin = site.origin().ascii_serialization();
        let problem = format!("is for {}, not {site_origin}", token.origin);
        return Err(warning(Lint::TokenOrigin, problem));
    }
    if token.is_third_party {
        let problem = format!(
            "is a third-party one for {}, which doesn't count in a page's own HTML",
            token.origin
        );
        return Err(warning(Lint::TokenOrigin, problem));
    }
    if expiry <= now {
        let problem = format!("expired on {}", day(expiry));
        return Err(warning(Lint::TokenExpired, problem));
    }
    Ok(expiry)
}

/// Warns about each faulty token, and gives the last moment at which one works.
pub fn check(config: &Config, problems: &Problems) -> Option<Timestamp> {
    let document = config.document();
    let now = Timestamp::now();
    let mut last = None;
    for node in document.root.get("origin_trial_tokens")?.items() {
        let token = node.text().unwrap_or_default();
        let expiry = match expiry(token, config.public_base.url(), now) {
            Ok(expiry) => expiry,
            Err(warning) => {
                problems.push(warning.at(document.span(node)));
                continue;
            }
        };
        if expiry.duration_since(now) < NOTICE {
            let warning = Diagnostic::warning(
                Lint::TokenExpiring,
                format!("an origin-trial token expires on {}", day(expiry)),
            );
            problems.push(warning.at(document.span(node)).hint(RENEW));
        }
        last = last.max(Some(expiry));
    }
    last
}
