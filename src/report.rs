//! What commands print: results on stdout, diagnostics on stderr.

use std::fmt::Display;
use std::io::{IsTerminal, Write};

use codespan_reporting::term::termcolor::{BufferedStandardStream, ColorChoice};
use rustc_hash::FxHashSet;

use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::drawing::{draw_all, printable};
use crate::base::exposure::{Subject, Withheld};
use crate::base::json::plain;
use crate::base::lint::Lint;
use crate::pipeline::run::Built;
use crate::publish::origin_trial::day;
use crate::publish::paths::Endpoints;

/// Prints a line. A closed pipe, as in `toolpress call . | head`, is no failure.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{}", printable(&line.to_string()));
}

pub fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&line.to_string()));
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
    let drafts = held_back()
        .filter(|source| matches!(source.subject, Subject::Page(_)))
        .count();
    let files = held_back()
        .filter(|source| matches!(source.subject, Subject::File(_)))
        .count();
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

/// Lists what agents don't get, with the reasons.
pub fn withheld<'a>(sources: impl Iterator<Item = &'a Withheld>) {
    let (held_back, hidden): (Vec<_>, Vec<_>) = sources.partition(|source| source.is_held_back());
    for (heading, sources) in [("Held back", held_back), ("Hidden from agents", hidden)] {
        let mut lines = Vec::from_iter(sources.into_iter().map(line_of));
        lines.dedup();
        if !lines.is_empty() {
            say(format_args!("{heading}:\n{}", lines.join("\n")));
        }
    }
}

fn line_of(
    Withheld {
        name,
        subject,
        mark,
    }: &Withheld,
) -> String {
    let place = if matches!(subject, Subject::Records | Subject::Cells) {
        mark.span.to_string()
    } else {
        name.clone()
    };
    let guess = mark
        .guess
        .map(|lint| format!(" (a guess: {})", lint.name()));
    format!(
        "  {place}: {}{}",
        mark.explained(name),
        guess.unwrap_or_default()
    )
}

pub fn how_to_publish<'a>(sources: impl Iterator<Item = &'a Withheld> + Clone) {
    if sources
        .clone()
        .any(|source| matches!(source.subject, Subject::Field(_)))
    {
        say("To publish such a field, name it in `fields`.");
    }
    if sources
        .clone()
        .any(|source| source.subject == Subject::Records)
    {
        say("To publish such a record, name its flag in the tool's `where`.");
    }
    let is_hidden_cell = |source: &Withheld| {
        source.subject == Subject::Cells && source.mark.reason.contains("hidden")
    };
    if sources.clone().any(is_hidden_cell) {
        say("To publish what a workbook hides or filters out, show it and save.");
    }
    let (positions, others): (Vec<_>, Vec<_>) =
        sources.partition(|source| source.subject == Subject::Position);
    if let Some(line) = positions.into_iter().find_map(Withheld::lifting_line) {
        say(format_args!(
            "A photo is published without its position. To publish that too, add `{line}` to toolpress.yaml."
        ));
    }
    if let Some(line) = others.into_iter().find_map(Withheld::lifting_line) {
        say(format_args!(
            "To lift every guess about a file or a folder, name it in toolpress.yaml, as in `{line}`."
        ));
    }
}

/// Says what a run has withheld on a guess or left out of a spreadsheet, unless `allow` silences
/// that or `earlier` said it.
pub fn guesses(built: &Built, earlier: &[Withheld]) {
    const LISTED: usize = 20;
    let said: FxHashSet<String> = earlier.iter().map(line_of).collect();
    let is_news = |source: &&Withheld| {
        let lint = source
            .mark
            .guess
            .or((source.subject == Subject::Cells).then_some(Lint::NotHidden));
        lint.is_some_and(|lint| !built.config.allow.contains(&lint))
            && !said.contains(&line_of(source))
    };
    let guesses = built.withheld.iter().filter(is_news);
    withheld(guesses.clone().take(LISTED));
    let unlisted = guesses.clone().skip(LISTED).count();
    if unlisted > 0 {
        say(format_args!(
            "  and {unlisted} more, which `toolpress check` lists"
        ));
    }
    how_to_publish(guesses);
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
        let lacks_field = Subject::Field(Some(tool.name().to_owned()));
        if (with_fields
            || built
                .withheld
                .iter()
                .any(|source| source.subject == lacks_field))
            && !tool.fields().is_empty()
        {
            line += &format!("\n    publishes: {}", tool.fields().join(", "));
        }
        say(line);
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
