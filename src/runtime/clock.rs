//! Reads `now` and `today` from the caller's clock. `src/js/runtime/clock.js` is the same rule in
//! JavaScript.

use jiff::Timestamp;

use crate::base::text::caseless;
use crate::records::types::Scalar;

/// What such a word is for a column of this type, in the site's zone. `None` for any other text.
pub fn read(text: &str, scalar: Scalar, zone: &str) -> Option<String> {
    let format = match (caseless(text).as_str(), scalar) {
        ("now" | "today", Scalar::Date) | ("today", Scalar::Instant) => "%Y-%m-%d",
        ("now", Scalar::Instant) => "%Y-%m-%dT%H:%M:%S%:z",
        ("now", Scalar::Time) => "%H:%M",
        _ => return None,
    };
    let now = Timestamp::now().in_tz(zone).ok()?;
    Some(now.strftime(format).to_string())
}
