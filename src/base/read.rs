//! Reads the files that will be parsed.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::diagnostic::{Diagnostic, Result};
use super::limits;
use super::source::{Source, Span};

/// `name` is the path that diagnostics show.
pub fn read_source(path: &Path, name: &str) -> Result<Arc<Source>> {
    decode(&read_bytes(path)?, name, encoding_rs::UTF_8)
}

/// A byte order mark overrides the encoding.
pub fn decode(bytes: &[u8], name: &str, encoding: &'static Encoding) -> Result<Arc<Source>> {
    let (text, used, malformed) = encoding.decode(bytes);
    let source = Source::new(name, text);
    if malformed {
        let offset = source.text.find('\u{FFFD}').unwrap_or(0);
        let error = Diagnostic::error(format!("{name} isn't {} text", used.name()))
            .at(Span::new(&source, offset..offset + 3));
        return Err(error.hint("save it with the encoding UTF-8"));
    }
    Ok(source)
}

/// Reads a file that will be parsed, refusing one that is past the limit before reading any of it.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Diagnostic::io("read", path, error);
    let file = std::fs::File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > limits::FILE_BYTES {
        let error = Diagnostic::error(format!(
            "{} is larger than the limit of {} MiB",
            path.display(),
            limits::FILE_BYTES >> 20
        ));
        return Err(error.hint("split it, or move it to static/ to publish it unread"));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// Runs parallel work that reads this many files. If they aren't cached, extra threads keep the
/// cores busy while the disk answers.
pub fn reading<T: Send>(files: usize, work: impl FnOnce() -> T + Send) -> T {
    const THREADS: usize = 8;
    const MANY_FILES: usize = 500;
    let is_worthwhile = files >= MANY_FILES && rayon::current_num_threads() < THREADS;
    if is_worthwhile && let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(THREADS).build()
    {
        return pool.install(work);
    }
    work()
}
