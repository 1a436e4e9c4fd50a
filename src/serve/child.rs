//! One run of a generator's command. Neither it nor what it has started outlives the server.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, PipeReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text::shell_quote;
use crate::report::note;

/// Tells our plugins that the tools are added in memory.
const MARK: &str = "TOOLPRESS_SERVE";
/// Of a failed run's output, for the overlay.
const LINES_SHOWN: usize = 40;
/// A process that the command has left behind may hold its output open.
const OUTPUT_PATIENCE: Duration = Duration::from_millis(500);

type LastLines = Arc<Mutex<VecDeque<String>>>;

pub struct Child {
    process: std::process::Child,
    /// The command, for messages.
    name: String,
    last_lines: LastLines,
    reader: JoinHandle<()>,
    #[cfg(unix)]
    _group: Group,
}

impl Child {
    /// A plugin's command has a name of no use to an author, and prints only if it fails.
    pub fn start(words: &[OsString], folder: &Path, is_plugins: bool) -> Result<Self> {
        let quoted = words
            .iter()
            .map(|word| shell_quote(&word.to_string_lossy()));
        let name = if is_plugins {
            "the build in the background, which toolpress answers from,".to_owned()
        } else {
            format!("`{}`", Vec::from_iter(quoted).join(" "))
        };
        let failed = |error: &dyn std::fmt::Display| {
            Diagnostic::error(format!("can't run {name}: {error}")).hint(
                "after `--`, give a program and its arguments, as in `-- hugo --minify`; \
                 several commands need a shell, as in `-- sh -c 'a && b'`",
            )
        };
        // This also finds `npx.cmd` on Windows.
        let program = which::which_in(&words[0], std::env::var_os("PATH"), folder)
            .map_err(|error| failed(&error))?;
        let mut command = Command::new(program);
        command
            .args(&words[1..])
            .current_dir(folder)
            .env(MARK, "1")
            .env("NO_COLOR", "1");
        Self::spawn(command, name.clone(), !is_plugins).map_err(|error| failed(&error))
    }

    fn spawn(mut command: Command, name: String, echoes: bool) -> std::io::Result<Self> {
        let (output, writer) = std::io::pipe()?;
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        #[cfg(unix)]
        let group = Group::around(&mut command)?;
        let process = command.spawn()?;
        let last_lines = LastLines::default();
        let lines = last_lines.clone();
        Ok(Self {
            process,
            name,
            last_lines,
            reader: std::thread::spawn(move || read(output, &lines, echoes)),
            #[cfg(unix)]
            _group: group,
        })
    }

    /// `None` while it runs.
    pub fn outcome(&mut self) -> Option<Result<()>> {
        let status = match self.process.try_wait() {
            Ok(status) => status?,
            Err(error) => {
                return Some(Err(Diagnostic::error(format!(
                    "{} is lost: {error}",
                    self.name
                ))));
            }
        };
        if status.success() {
            return Some(Ok(()));
        }
        let ended = Instant::now();
        while !self.reader.is_finished() && ended.elapsed() < OUTPUT_PATIENCE {
            std::thread::sleep(OUTPUT_PATIENCE / 100);
        }
        let mut lines = self
            .last_lines
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let output = lines.make_contiguous().join("\n");
        let message = format!("{} failed with {status}\n\n{}", self.name, output.trim());
        Some(Err(Diagnostic::error(message.trim_end())))
    }
}

fn read(output: PipeReader, last_lines: &LastLines, echoes: bool) {
    for line in BufReader::new(output)
        .split(b'\n')
        .map_while(std::io::Result::ok)
    {
        let line = String::from_utf8_lossy(&line);
        // A progress bar draws over its own line.
        let line = line.trim_end().rsplit('\r').next().unwrap_or_default();
        let line = anstream::adapter::strip_str(line).to_string();
        if echoes {
            note(&line);
        }
        let mut lines = last_lines.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() == LINES_SHOWN {
            lines.pop_front();
        }
        lines.push_back(line);
    }
}

/// A process group, whose leader ends it when its input closes. That happens when this is dropped,
/// and however the server ends, even by a signal that it can't handle. On Windows, Ctrl-C reaches
/// every process of the console.
#[cfg(unix)]
struct Group {
    _input: Option<std::process::ChildStdin>,
}

#[cfg(unix)]
impl Group {
    fn around(command: &mut Command) -> std::io::Result<Self> {
        use std::os::unix::process::CommandExt;

        const SCRIPT: &str = "trap '' TERM; read -r line; kill -s TERM 0; sleep 2; kill -s KILL 0";
        let mut leader = Command::new("/bin/sh")
            .args(["-c", SCRIPT])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        command.process_group(leader.id().cast_signed());
        let input = leader.stdin.take();
        std::thread::spawn(move || leader.wait());
        Ok(Self { _input: input })
    }
}
