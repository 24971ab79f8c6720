//! The time and the peak memory of a program.
//!
//! A child's peak starts from its parent's, and a parent sees only the greatest of its children's.
//! So each program is started by a fresh, small copy of xtask.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::peers::output;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Usage {
    pub(super) seconds: f64,
    pub(super) megabytes: Option<f64>,
}

/// What `program` uses when it is run in `folder` with the words of `line`.
pub(super) fn of(program: &Path, line: &str, folder: &Path) -> anyhow::Result<Usage> {
    let mut watcher = Command::new(std::env::current_exe()?);
    watcher.args(["usage", "--"]).arg(program).args(line.split(' ')).current_dir(folder);
    Ok(serde_json::from_slice(&output(&mut watcher)?)?)
}

/// Runs a command, and returns its usage as JSON. If the command prints just a number, that is its
/// own count of the seconds that matter.
pub(crate) fn watch(command: &[OsString]) -> anyhow::Result<String> {
    let started = Instant::now();
    let printed = output(Command::new(&command[0]).args(&command[1..]).stdin(Stdio::null()))?;
    let seconds = serde_json::from_slice(&printed).unwrap_or(started.elapsed().as_secs_f64());
    Ok(serde_json::to_string(&Usage { seconds, megabytes: peak_megabytes() })?)
}

#[cfg(unix)]
fn peak_megabytes() -> Option<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Some(getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss() as f64 * unit / 1e6)
}

#[cfg(not(unix))]
fn peak_megabytes() -> Option<f64> {
    None
}
