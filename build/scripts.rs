//! Joins and minifies the shipped JavaScript, so that building toolpress needs only cargo.
//!
//! The modules are joined by dropping `import` statements and `export` keywords, so top-level names
//! are unique across files. minify-js miscompiles some syntax and panics on a plain `if`-`else`,
//! which is why the browser tests run its output and why it never sees an author's script.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const RUNTIME: [&str; 28] = [
    "text",
    "files",
    "time",
    "dates",
    "clock",
    "weekly",
    "compare",
    "unmatched",
    "arguments",
    "lookup",
    "packing",
    "guesses",
    "synonyms",
    "plan",
    "terms",
    "phrases",
    "ranking",
    "search",
    "excerpt",
    "projection",
    "hits",
    "demands",
    "filter",
    "stats",
    "paging",
    "sections",
    "query",
    "index",
];

/// The modules of a folder as one script. With `entry_exports`, the last one keeps its exports.
fn joined(folder: &str, modules: &[&str], entry_exports: bool) -> Result<String, Box<dyn Error>> {
    let mut code = String::new();
    for (index, module) in modules.iter().enumerate() {
        let keeps_exports = entry_exports && index + 1 == modules.len();
        let mut in_import = false;
        for line in fs::read_to_string(format!("src/js/{folder}/{module}.js"))?.lines() {
            if in_import || line.starts_with("import ") {
                in_import = !line.ends_with(';');
                continue;
            }
            match line.strip_prefix("export ") {
                Some(declaration) if !keeps_exports => code.push_str(declaration),
                _ => code.push_str(line),
            }
            code.push('\n');
        }
    }
    Ok(code)
}

fn minified(code: &str) -> Result<String, Box<dyn Error>> {
    // minify-js can't parse a dynamic import, so it sees a call to a global of this name instead.
    const IMPORT: &str = "dynamicImport(";
    let code = code.replace(" import(", &format!(" {IMPORT}"));
    let (session, mut output) = (minify_js::Session::new(), Vec::new());
    minify_js::minify(
        &session,
        minify_js::TopLevelMode::Module,
        code.as_bytes(),
        &mut output,
    )
    .map_err(|error| format!("{error:?}"))?;
    Ok(String::from_utf8(output)?.replace(IMPORT, "import("))
}

pub fn write() -> Result<(), Box<dyn Error>> {
    let out = env::var("OUT_DIR")?;
    let out = Path::new(&out);
    fs::write(
        out.join("loader.js"),
        minified(&joined(".", &["loader"], false)?)?,
    )?;
    fs::write(
        out.join("runtime.js"),
        minified(&joined("runtime", &RUNTIME, true)?)?,
    )?;
    for entry in ["reload", "attach"] {
        let code = joined("dev", &["dom", "events", "overlay", entry], false)?;
        fs::write(
            out.join(format!("{entry}.js")),
            format!("(() => {{\n{code}}})();\n"),
        )?;
    }
    for (host, own) in [
        ("cloudflare", &["rehearsal", "cloudflare"][..]),
        ("netlify", &["netlify"]),
    ] {
        let modules = [&["body", "origins", "mcp", "negotiation", "handler"], own].concat();
        let code = joined("runtime", &RUNTIME, false)? + &joined("edge", &modules, true)?;
        fs::write(out.join(format!("{host}.js")), code)?;
    }
    Ok(())
}
