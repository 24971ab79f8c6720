//! The options that every search shares.

use std::num::NonZeroU8;
use std::sync::Arc;
use std::time::Duration;

use control::Monitor;
use views::progress::Bar;

/// The conventional exit status of a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct Search {
    /// The same seed gives the same result, on any number of threads
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub(crate) seed: u64,
    #[command(flatten)]
    pub(crate) threads: Threads,
    /// How hard to search
    #[arg(long, value_enum, default_value_t = Effort::Normal)]
    pub(crate) effort: Effort,
    /// End the search with its best so far after this long, as Ctrl-C does
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
}

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N", help_heading = "Search")]
    threads: Option<NonZeroU8>,
}

impl Threads {
    pub(crate) fn start(&self) -> anyhow::Result<()> {
        let threads = self.threads.map_or(0, |count| count.get().into());
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Effort {
    Quick,
    Normal,
    Deep,
}

impl Effort {
    pub(crate) fn get(self) -> control::Effort {
        [control::Effort::QUICK, control::Effort::NORMAL, control::Effort::DEEP][self as usize]
    }
}

impl Search {
    /// Does `work` on the chosen threads, under a progress bar, the time limit and Ctrl-C.
    pub(crate) fn run<T>(
        &self,
        quiet: bool,
        work: impl FnOnce(&Monitor) -> T,
    ) -> anyhow::Result<T> {
        self.threads.start()?;
        self.watch(quiet, work)
    }

    /// The same, once the threads have been started.
    pub(crate) fn watch<T>(
        &self,
        quiet: bool,
        work: impl FnOnce(&Monitor) -> T,
    ) -> anyhow::Result<T> {
        let bar = Bar::new(quiet);
        let shown = bar.clone();
        let monitor = Arc::new(Monitor::new(move |news| shown.show(news), self.time_limit));
        let signalled = Arc::clone(&monitor);
        ctrlc::set_handler(move || {
            if signalled.interrupt() {
                std::process::exit(INTERRUPTED);
            }
        })?;
        let result = work(&monitor);
        bar.clear();
        Ok(result)
    }
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|value| Duration::try_from_secs_f64(value).ok());
    seconds.ok_or("it must be a number of seconds, such as 10 or 0.5")
}
