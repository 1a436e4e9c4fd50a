//! Whether a Content-Security-Policy lets the loader run and fetch.

use url::Url;

/// What to add to the policy, or `None` if it blocks nothing of ours.
pub fn missing(policy: &str, hash: &str, site: &Url) -> Option<String> {
    let directive = |names: &[&'static str]| {
        names.iter().find_map(|name| {
            let mut all = policy
                .split(';')
                .map(|directive| directive.split_whitespace().collect::<Vec<_>>());
            all.find(|words| {
                words
                    .first()
                    .is_some_and(|first| first.eq_ignore_ascii_case(name))
            })
            .map(|sources| (*name, sources))
        })
    };
    let has = |sources: &[&str], keyword: &str| {
        sources
            .iter()
            .any(|source| source.eq_ignore_ascii_case(keyword))
    };
    let own = [
        "'self'".to_owned(),
        "*".to_owned(),
        format!("{}:", site.scheme()),
        site.origin().ascii_serialization(),
        site.host_str().unwrap_or_default().to_owned(),
    ];
    let allows_own = |sources: &[&str]| {
        sources.iter().any(|source| {
            own.iter()
                .any(|own| source.trim_end_matches('/').eq_ignore_ascii_case(own))
        })
    };

    let mut additions = Vec::new();
    if let Some((name, sources)) = directive(&["script-src-elem", "script-src", "default-src"]) {
        let is_dynamic = has(&sources, "'strict-dynamic'");
        // A hash or a nonce switches 'unsafe-inline' off.
        let allows_inline = has(&sources, "'unsafe-inline'")
            && !is_dynamic
            && !sources
                .iter()
                .any(|source| source.starts_with("'sha") || source.starts_with("'nonce-"));
        let hash = format!("'{hash}'");
        if !allows_inline && !sources.contains(&hash.as_str()) {
            additions.push(format!("{hash} to {name}"));
        }
        if !is_dynamic && !allows_own(&sources) {
            additions.push(format!("'self' to {name}"));
        }
    }
    if let Some((name, _)) =
        directive(&["connect-src", "default-src"]).filter(|(_, sources)| !allows_own(sources))
    {
        additions.push(format!("'self' to {name}"));
    }
    additions.dedup();
    (!additions.is_empty()).then(|| additions.join(" and "))
}
