//! A process group that cannot outlive us, however we end.
//!
//! Its leader is a second copy of nofluke, the guard, which holds one end of a pipe from us. Even a
//! kill closes that pipe, and the guard then ends the group.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// How long a program may take to exit by itself, once its input has closed.
pub(super) const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Group {
    guard: Child,
}

impl Group {
    pub(super) fn new() -> io::Result<Self> {
        let mut guard = Command::new(std::env::current_exe()?);
        guard.args(["experiment", "guard"]);
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { guard: system::join(&mut guard, 0).spawn()? })
    }

    /// Makes `command` start within the group.
    pub(super) fn admit<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        system::join(command, self.guard.id())
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = (system::kill(self.guard.id()), self.guard.kill(), self.guard.wait());
    }
}

/// What the guard does.
pub(super) fn guard() -> io::Result<()> {
    io::copy(&mut io::stdin(), &mut io::sink())?;
    std::thread::sleep(GRACE / 4);
    system::kill(std::process::id())
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    use super::*;

    /// A `leader` of 0 makes a new group.
    pub(super) fn join(command: &mut Command, leader: u32) -> &mut Command {
        command.process_group(leader as i32)
    }

    pub(super) fn kill(leader: u32) -> io::Result<()> {
        Ok(killpg(Pid::from_raw(leader as i32), Signal::SIGKILL)?)
    }
}

/// Without process groups, only the program itself is ended, and not its children.
#[cfg(not(unix))]
mod system {
    use super::*;

    pub(super) fn join(command: &mut Command, _: u32) -> &mut Command {
        command
    }

    pub(super) fn kill(_: u32) -> io::Result<()> {
        Ok(())
    }
}
