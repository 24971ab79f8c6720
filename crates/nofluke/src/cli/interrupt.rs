//! Ctrl-C. The first ends a search with its best so far. At any other time it ends the process.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use nofluke::Monitor;
use table_io::Output;

/// The conventional exit status of a program ended by Ctrl-C.
pub(crate) const STATUS: u8 = 130;

static MONITOR: OnceLock<Monitor> = OnceLock::new();
static IS_SEARCHING: AtomicBool = AtomicBool::new(false);

pub(crate) fn handle() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        let monitor = MONITOR.get().filter(|_| IS_SEARCHING.load(Relaxed));
        if monitor.is_none_or(Monitor::interrupt) {
            Output::abandon_all_and_exit(STATUS.into());
        }
    })
}

/// Keeps the process's one monitor where Ctrl-C can reach it.
pub(crate) fn connect(monitor: Monitor) -> &'static Monitor {
    MONITOR.get_or_init(|| monitor)
}

/// Says whether there is a search that Ctrl-C could end early.
pub(crate) fn set_searching(is_searching: bool) {
    IS_SEARCHING.store(is_searching, Relaxed);
}

pub(crate) fn has_come() -> bool {
    MONITOR.get().and_then(Monitor::halt) == Some(nofluke::Halt::Interrupted)
}
