//! JSON values as answers have them, and their sizes as JavaScript counts.

use serde_json::{Number, Value};

/// Browsers round integers beyond this.
pub const EXACT_INTEGERS: u64 = 1 << 53;

/// A JSON number that is written without a fraction where it has none, as JavaScript writes it.
pub fn number(value: f64) -> Option<Number> {
    if value.fract() == 0.0 && value.abs() <= EXACT_INTEGERS as f64 {
        Some((value as i64).into())
    } else {
        Number::from_f64(value)
    }
}

/// A scalar as text.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// One value stands for a list of one.
pub fn elements(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        _ => std::slice::from_ref(value),
    }
}

/// Serialises the crate's own types, whose keys are all text, so that it can't fail.
pub fn to_json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}

/// Sums a cost of at most 7 for each byte. The compiler vectorises sums that fit in a byte.
pub fn cost_of(bytes: &[u8], cost: impl Fn(u8) -> u8) -> usize {
    let (blocks, rest) = bytes.as_chunks::<32>();
    let sum = |block: &[u8]| usize::from(block.iter().map(|byte| cost(*byte)).sum::<u8>());
    blocks.iter().map(|block| sum(block)).sum::<usize>() + sum(rest)
}

/// A character counts at its first byte, and twice if UTF-16 needs a pair for it.
pub fn byte_units(byte: u8) -> u8 {
    let starts_character = !(0x80..0xc0).contains(&byte);
    let needs_pair = byte >= 0xf0;
    // Without a branch, so that `cost_of` is vectorised.
    u8::from(starts_character) + u8::from(needs_pair)
}

/// A text's length as JavaScript counts it, which is how answer sizes are measured.
pub fn units(text: &str) -> usize {
    cost_of(text.as_bytes(), byte_units)
}

/// A text's length once it is escaped in a JSON string.
pub fn json_units(text: &str) -> usize {
    cost_of(text.as_bytes(), |byte| {
        let is_escaped = (byte < 32) | (byte == b'"') | (byte == b'\\');
        // All but \b, \t, \n, \f and \r take the form \u0000.
        let is_long = (byte < 8) | (byte == 11) | (14..32).contains(&byte);
        byte_units(byte) + u8::from(is_escaped) + 4 * u8::from(is_long)
    })
}
