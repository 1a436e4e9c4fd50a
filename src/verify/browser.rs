//! Finds, starts and ends the user's browser. However this process ends, short of being killed, no
//! browser or profile stays behind.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, Once};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::devtools::DevTools;
use crate::base::diagnostic::{Diagnostic, Result};

const ON_PATH: [&str; 8] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "microsoft-edge-stable",
    "chrome",
    "msedge",
];
const ON_MACOS: [&str; 3] = ["Google Chrome", "Chromium", "Microsoft Edge"];
const ON_WINDOWS: [&str; 3] = [
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];
const ON_LINUX: [&str; 3] = [
    "/opt/google/chrome/chrome",
    "/opt/microsoft/msedge/msedge",
    "/snap/bin/chromium",
];
const HOW_TO_GET_ONE: &str = "install Chrome, Chromium or Edge \
    (on Debian: `apt install chromium`), or name one with --browser PATH";
const FLAGS: [&str; 11] = [
    "--headless",
    "--remote-debugging-port=0",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-gpu",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-breakpad",
    "--password-store=basic",
    "--use-mock-keychain",
];
const POLL: Duration = Duration::from_millis(20);

/// Shared with the handler of Ctrl-C.
static RUNNING: Mutex<Option<Process>> = Mutex::new(None);

fn running() -> MutexGuard<'static, Option<Process>> {
    RUNNING
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner())
}

pub fn find(named: Option<&Path>) -> Result<PathBuf> {
    if let Some(named) = named {
        return which::which(named).map_err(|_| {
            Diagnostic::error(format!("there is no browser at {}", named.display()))
                .hint(HOW_TO_GET_ONE)
        });
    }
    candidates()
        .into_iter()
        .find_map(|candidate| which::which(candidate).ok())
        .ok_or_else(|| {
            Diagnostic::error("no Chrome, Chromium or Edge was found").hint(HOW_TO_GET_ONE)
        })
}

/// Where a browser may be, in order of preference.
fn candidates() -> Vec<PathBuf> {
    let mut candidates = Vec::from(ON_PATH.map(PathBuf::from));
    for name in ON_MACOS {
        candidates.push(format!("/Applications/{name}.app/Contents/MacOS/{name}").into());
    }
    for variable in ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"] {
        if let Some(folder) = std::env::var_os(variable) {
            candidates.extend(ON_WINDOWS.map(|program| Path::new(&folder).join(program)));
        }
    }
    candidates.extend(ON_LINUX.map(PathBuf::from));
    candidates
}

struct Process {
    child: Child,
    profile: TempDir,
}

impl Drop for Process {
    fn drop(&mut self) {
        // The browser's helpers share its process group, and would go on writing to the profile.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        #[cfg(windows)]
        let _ = Command::new("taskkill")
            .args(["/F", "/T", "/PID", &self.child.id().to_string()])
            .output();
        let _ = self.child.kill();
        let _ = self.child.wait();
        let profile = self.profile.path();
        for _ in 0..100 {
            if std::fs::remove_dir_all(profile).is_ok() || !profile.exists() {
                break;
            }
            std::thread::sleep(POLL);
        }
    }
}

/// A headless browser in a fresh profile, which ends when this is dropped. There is one at a time.
pub struct Browser {
    pub devtools: DevTools,
    _running: Running,
}

/// Ends the process in `RUNNING` when dropped.
struct Running;

impl Drop for Running {
    fn drop(&mut self) {
        *running() = None;
    }
}

/// The browser is in a process group of its own, which no signal to ours reaches.
fn end_on_interrupt() {
    let Ok(runtime) = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()
    else {
        return;
    };
    // The handlers are in place before any browser starts.
    let Ok(interrupted) = runtime.block_on(async { interruption() }) else {
        return;
    };
    std::thread::spawn(move || {
        runtime.block_on(interrupted);
        // The lock is held until the exit, so that no other browser can start.
        let mut process = running();
        *process = None;
        std::process::exit(130);
    });
}

#[cfg(unix)]
fn interruption() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(windows)]
fn interruption() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}

impl Browser {
    pub fn start(program: &Path, with_webmcp: bool, timeout: Duration) -> Result<Self> {
        static ON_INTERRUPT: Once = Once::new();
        ON_INTERRUPT.call_once(end_on_interrupt);
        let guard = Running;
        let profile = spawn(program, with_webmcp)
            .map_err(|error| Diagnostic::io("start", program, error).hint(HOW_TO_GET_ONE))?;
        let started = Instant::now();
        loop {
            if let Some((port, path)) = devtools_address(&profile) {
                return Ok(Self {
                    devtools: DevTools::connect(port, &path, timeout)?,
                    _running: guard,
                });
            }
            if has_ended() {
                return Err(start_error(program, &profile, "ended at once"));
            }
            if started.elapsed() > timeout {
                return Err(start_error(program, &profile, "timed out while starting"));
            }
            std::thread::sleep(POLL);
        }
    }
}

/// Once it is ready, the browser writes its port, and on the next line its path.
fn devtools_address(profile: &Path) -> Option<(u16, String)> {
    let address = std::fs::read_to_string(profile.join("DevToolsActivePort")).ok()?;
    let (port, path) = address.split_once('\n')?;
    Some((port.trim().parse().ok()?, path.trim().to_owned()))
}

fn has_ended() -> bool {
    running()
        .as_mut()
        .is_none_or(|process| !matches!(process.child.try_wait(), Ok(None)))
}

fn start_error(program: &Path, profile: &Path, problem: &str) -> Diagnostic {
    let log = std::fs::read_to_string(profile.join("log")).unwrap_or_default();
    let last_line = log.lines().last().unwrap_or_default();
    Diagnostic::error(format!("{} {problem}. {last_line}", program.display())).hint(HOW_TO_GET_ONE)
}

/// Gives the profile's folder.
fn spawn(program: &Path, with_webmcp: bool) -> std::io::Result<PathBuf> {
    let mut slot = running();
    let profile = tempfile::Builder::new().prefix("toolpress-").tempdir()?;
    let folder = profile.path().to_owned();
    let mut command = Command::new(program);
    command
        .args(FLAGS)
        .arg(format!("--user-data-dir={}", folder.display()));
    if with_webmcp {
        command.arg("--enable-features=WebMCP");
    }
    // The browser's other scratch files go with the profile too.
    command
        .env("TMPDIR", &folder)
        .env("XDG_CONFIG_HOME", &folder)
        .env("XDG_CACHE_HOME", &folder);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(std::fs::File::create(folder.join("log"))?);
    #[cfg(unix)]
    {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // Chromium won't start as root with its sandbox.
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox");
        }
    }
    *slot = Some(Process {
        child: command.arg("about:blank").spawn()?,
        profile,
    });
    Ok(folder)
}
