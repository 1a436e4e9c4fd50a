//! The names of tools and of their files. `src/js/runtime/text.js` names files in the same way.

use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

use crate::base::text::hash_text;

/// What a browser accepts, less a leading dot: the name is also a file's.
pub fn is_tool_name(name: &str) -> bool {
    (1..=128).contains(&name.len())
        && !name.starts_with('.')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

/// A name for any key that is safe on every host and file system: lower-case ASCII, with `_xx` for
/// other bytes.
pub fn file_name(key: &str) -> String {
    let key: std::borrow::Cow<str> = if key.is_ascii() {
        key.into()
    } else {
        key.nfc().collect::<String>().into()
    };
    let mut name = String::with_capacity(key.len() + 8);
    for byte in key.bytes() {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' => name.push(byte.into()),
            _ => {
                let _ = write!(name, "_{byte:02x}");
            }
        }
    }
    if name.len() > 120 {
        return format!(
            "{}__{:08x}{:08x}",
            &name[..80],
            hash_text(&name, 0),
            hash_text(&name, 1)
        );
    }
    if name.is_empty() || is_device_name(&name) {
        name.push('_');
    }
    name
}

/// Windows reserves these for devices.
fn is_device_name(name: &str) -> bool {
    match name.strip_prefix("com").or(name.strip_prefix("lpt")) {
        Some(port) => matches!(port.as_bytes(), [b'0'..=b'9']),
        None => matches!(name, "con" | "prn" | "aux" | "nul"),
    }
}
