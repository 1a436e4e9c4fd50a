//! Whether a Content-Security-Policy lets the loader run and fetch.

use url::Url;

struct CspDirective<'a> {
    name: &'static str,
    sources: Vec<&'a str>,
}

impl<'a> CspDirective<'a> {
    /// The first of `names` that the policy has.
    fn find(policy: &'a str, names: &[&'static str]) -> Option<Self> {
        for &name in names {
            for directive in policy.split(';') {
                let mut words = directive.split_whitespace();
                if words
                    .next()
                    .is_some_and(|word| word.eq_ignore_ascii_case(name))
                {
                    let sources = words.collect();
                    return Some(Self { name, sources });
                }
            }
        }
        None
    }

    fn has(&self, keyword: &str) -> bool {
        self.sources
            .iter()
            .any(|source| source.eq_ignore_ascii_case(keyword))
    }

    fn is_strict_dynamic(&self) -> bool {
        self.has("'strict-dynamic'")
    }

    fn allows_inline(&self) -> bool {
        // A hash or a nonce switches 'unsafe-inline' off.
        let has_hash_or_nonce = self
            .sources
            .iter()
            .any(|source| source.starts_with("'sha") || source.starts_with("'nonce-"));
        self.has("'unsafe-inline'") && !self.is_strict_dynamic() && !has_hash_or_nonce
    }

    fn allows_site(&self, site: &Url) -> bool {
        let scheme = format!("{}:", site.scheme());
        let origin = site.origin().ascii_serialization();
        let host = site.host_str().unwrap_or_default();
        let spellings = ["'self'", "*", &scheme, &origin, host];
        self.sources.iter().any(|source| {
            let source = source.trim_end_matches('/');
            spellings
                .iter()
                .any(|spelling| source.eq_ignore_ascii_case(spelling))
        })
    }
}

/// What to add to the policy, or `None` if it blocks nothing of ours.
pub fn missing(policy: &str, hash: &str, site: &Url) -> Option<String> {
    let mut additions = Vec::new();
    if let Some(scripts) =
        CspDirective::find(policy, &["script-src-elem", "script-src", "default-src"])
    {
        let hash = format!("'{hash}'");
        if !scripts.allows_inline() && !scripts.sources.contains(&hash.as_str()) {
            additions.push(format!("{hash} to {}", scripts.name));
        }
        if !scripts.is_strict_dynamic() && !scripts.allows_site(site) {
            additions.push(format!("'self' to {}", scripts.name));
        }
    }
    if let Some(connections) = CspDirective::find(policy, &["connect-src", "default-src"])
        && !connections.allows_site(site)
    {
        additions.push(format!("'self' to {}", connections.name));
    }
    additions.dedup();
    (!additions.is_empty()).then(|| additions.join(" and "))
}
