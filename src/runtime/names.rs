//! The names of tools and of their files. `src/js/runtime/text.js` names files in the same way.

use std::fmt::Write;

use crate::base::text::{composed, hash_text};
use crate::base::urls::is_device_name;

/// What a browser accepts, less a leading dot: the name is also a file's.
pub fn is_tool_name(name: &str) -> bool {
    (1..=128).contains(&name.len())
        && !name.starts_with('.')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

pub const MODEL_NAME_HINT: &str =
    "use 1 to 64 of A-Z, a-z, 0-9, `_` and `-`, with no `-` at the start";

/// Model APIs take fewer names than browsers do, and refuse a whole request over one. An
/// argument's name may have dots, and a tool's may not.
pub fn models_accept_argument(name: &str) -> bool {
    is_tool_name(name) && name.len() <= 64 && !name.starts_with('-')
}

pub fn models_accept_tool(name: &str) -> bool {
    models_accept_argument(name) && !name.contains('.')
}

/// A name for any key that is safe on every host and file system: lower-case ASCII, with `_xx` for
/// other bytes.
pub fn file_name(key: &str) -> String {
    let key = composed(key);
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

/// For a name that `is_tool_name` refuses.
pub const TOOL_NAME_HINT: &str =
    "use 1 to 128 of A-Z, a-z, 0-9, `_`, `-` and `.`, with no dot at the start";
