//! The options that every search shares.

use std::num::NonZeroU8;
use std::time::Duration;

use nofluke::{Monitor, Note, Progress};
use views::progress::Bar;

use crate::interrupt;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct Search {
    /// The same seed gives the same result, on any number of threads
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// How hard to search
    #[arg(long, value_enum, default_value_t = Effort::Normal)]
    effort: Effort,
    /// End the search with its best so far after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
}

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N", help_heading = "Search")]
    threads: Option<NonZeroU8>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Effort {
    Quick,
    Normal,
    Deep,
}

impl Search {
    pub(crate) fn options(&self) -> nofluke::options::Search {
        let effort = match self.effort {
            Effort::Quick => nofluke::Effort::QUICK,
            Effort::Normal => nofluke::Effort::NORMAL,
            Effort::Deep => nofluke::Effort::DEEP,
        };
        nofluke::options::Search { seed: self.seed, effort }
    }

    /// Does `job` as [`Threads::run`] does, under the time limit.
    pub(crate) fn run<T>(
        &self,
        quiet: bool,
        job: impl FnOnce(&Monitor) -> Result<T, nofluke::Error>,
    ) -> anyhow::Result<T> {
        self.threads.run(quiet, self.time_limit, job)
    }
}

impl Threads {
    /// Does `job` on the chosen threads, with its progress and notes on standard error.
    pub(crate) fn run<T>(
        &self,
        quiet: bool,
        time_limit: Option<Duration>,
        job: impl FnOnce(&Monitor) -> Result<T, nofluke::Error>,
    ) -> anyhow::Result<T> {
        let threads = self.threads.map_or(0, |count| count.get().into());
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
        let bar = Bar::new(quiet);
        let shown = bar.clone();
        let observer = move |news: Progress| match news {
            Progress::Note(Note::Warning(text)) => shown.say(format_args!("warning: {text}")),
            Progress::Note(Note::Remark(text)) if !quiet => shown.say(text),
            Progress::Stage { .. } => {
                interrupt::set_searching(true);
                shown.show(news);
            }
            _ => shown.show(news),
        };
        let result = job(interrupt::connect(Monitor::new(observer, time_limit)));
        interrupt::set_searching(false);
        bar.clear();
        Ok(result?)
    }
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|value| Duration::try_from_secs_f64(value).ok());
    seconds.ok_or("it must be a number of seconds, such as 10 or 0.5")
}
