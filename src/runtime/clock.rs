//! Reads `now`, `today`, `tomorrow` and `yesterday` from the caller's clock. `src/js/runtime/clock.js` is the same rule in
//! JavaScript.

use jiff::{Timestamp, ToSpan};

use crate::base::text::caseless;
use crate::records::types::Scalar;

/// What such a word is for a column of this type, in the site's zone. `None` for any other text.
pub fn read(text: &str, scalar: Scalar, zone: &str) -> Option<String> {
    let word = caseless(text);
    let days = match word.as_str() {
        "now" | "today" => 0,
        "tomorrow" => 1,
        "yesterday" => -1,
        _ => return None,
    };
    let format = match scalar {
        Scalar::Instant if word == "now" => "%Y-%m-%dT%H:%M:%S%:z",
        Scalar::Time if word == "now" => "%H:%M",
        Scalar::Date | Scalar::Instant => "%Y-%m-%d",
        Scalar::Weekday => "%A",
        _ => return None,
    };
    let now = Timestamp::now().in_tz(zone).ok()?;
    Some(
        now.checked_add(days.days())
            .ok()?
            .strftime(format)
            .to_string(),
    )
}
