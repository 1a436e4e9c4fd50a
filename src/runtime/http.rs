//! Fetches from a published site, within limits of time and size.

use std::io::Read;
use std::time::Duration;

use bytes::Bytes;
use ureq::tls::{RootCerts, TlsConfig};

use crate::base::limits;

pub fn http_client() -> ureq::Agent {
    // The other provider, aws-lc, adds over a minute to a cold build.
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, and all that is fetched is public"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider.into());
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_global(Some(Duration::from_secs(limits::REPLY_SECONDS)))
        .http_status_as_error(false);
    config
        .user_agent(concat!("toolpress/", env!("CARGO_PKG_VERSION")))
        .build()
        .into()
}

/// A URL's body, or `None` if the host has no such file.
pub fn fetch(client: &ureq::Agent, url: &str) -> Result<Option<Bytes>, String> {
    let response = client.get(url).call().map_err(|error| error.to_string())?;
    match response.status().as_u16() {
        200..300 => {}
        403 | 404 | 410 => return Ok(None),
        status => return Err(format!("HTTP status {status}")),
    }
    // Counted after decompression, which is what takes memory.
    let mut body = Vec::new();
    response
        .into_body()
        .into_reader()
        .take(limits::REPLY_BYTES + 1)
        .read_to_end(&mut body)
        .map_err(|error| error.to_string())?;
    if body.len() as u64 > limits::REPLY_BYTES {
        return Err(format!(
            "the reply is larger than the limit of {} MiB",
            limits::REPLY_BYTES >> 20
        ));
    }
    Ok(Some(body.into()))
}
