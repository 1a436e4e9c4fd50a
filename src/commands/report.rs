//! What commands print: results on stdout, diagnostics on stderr.

use std::fmt::Display;
use std::io::{IsTerminal, Write};

use codespan_reporting::term::termcolor::{BufferedStandardStream, ColorChoice};

use super::run::Built;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::drawing::{draw_all, printable};
use crate::base::json::plain;
use crate::publish::origin_trial::day;
use crate::publish::paths::Endpoints;
use crate::site::hiding::exposure::Withheld;

/// Prints a line. A closed pipe, as in `toolpress call . | head`, is no failure.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

pub fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub fn diagnostics(all: &[Diagnostic]) {
    let colors = if std::io::stderr().is_terminal() {
        ColorChoice::Auto
    } else {
        ColorChoice::Never
    };
    let mut out = BufferedStandardStream::stderr(colors);
    draw_all(all, &mut out);
    let errors = all.iter().filter(|diagnostic| diagnostic.is_error).count();
    if errors > 1 {
        let _ = writeln!(out, "{errors} errors");
    }
    let _ = out.flush();
}

pub fn pages(built: &Built) -> String {
    let pages = counted(built.pages, "page");
    let held_back = || built.withheld.iter().filter(|source| source.is_held_back());
    let drafts = held_back().filter(|source| source.is_page).count();
    let files = held_back().count() - drafts;
    let held_back = match (drafts, files) {
        (0, 0) => return pages,
        (_, 0) => counted(drafts, "draft"),
        (0, _) => counted(files, "file"),
        _ => format!(
            "{} and {}",
            counted(drafts, "draft"),
            counted(files, "file")
        ),
    };
    format!("{pages} ({held_back} held back)")
}

/// Lists each source that agents don't get, with the reason.
pub fn withheld(built: &Built) {
    let (held_back, hidden): (Vec<_>, Vec<_>) = built
        .withheld
        .iter()
        .partition(|source| source.is_held_back());
    for (heading, sources) in [("Held back", held_back), ("Hidden from agents", hidden)] {
        if sources.is_empty() {
            continue;
        }
        say(format_args!("{heading}:"));
        for Withheld { name, mark, .. } in sources {
            let mut line = format!("  {name}: {}", mark.reason);
            if mark.span.source.name != *name {
                line += &format!(", from {}", mark.span);
            }
            say(printable(&line));
        }
    }
}

/// Lists the tools with their cost, and says who can reach them.
pub fn tools(built: &Built, with_fields: bool) {
    if built.tools.is_empty() {
        say("No tools are declared.");
        return;
    }
    let width = built
        .tools
        .iter()
        .map(|tool| tool.name().len())
        .max()
        .unwrap_or(0);
    let total: usize = built.tools.iter().map(|tool| tool.tokens()).sum();
    say(format_args!(
        "{}, about {total} tokens of a model's context:",
        counted(built.tools.len(), "tool")
    ));
    for tool in &built.tools {
        let mut line = format!(
            "  {:width$}  {:6}  ~{:<4} tokens  {}",
            tool.name(),
            plain(&serde_json::json!(tool.kind())),
            tool.tokens(),
            tool.scope_text()
        );
        if with_fields && !tool.fields().is_empty() {
            line += &format!("\n    publishes: {}", tool.fields().join(", "));
        }
        say(printable(&line));
    }
    who_can_reach(built);
}

fn who_can_reach(built: &Built) {
    let mcp = match Endpoints::of(&built.config).mcp_url {
        Some(url) => format!("at {url}"),
        None => "through `toolpress mcp`".into(),
    };
    let chrome = match built.token_expiry {
        Some(expiry) => format!("and a stock Chrome until {}", day(expiry)),
        None => "and browsers with WebMCP switched on; \
                 a stock Chrome can't, without a valid origin-trial token"
            .into(),
    };
    say(format_args!(
        "Who can reach them: any agent with GET, MCP clients {mcp}, {chrome}."
    ));
}
