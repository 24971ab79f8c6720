//! Progress and messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use control::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Writes a line. Unlike `eprintln!` it does not panic, since a message that nobody can read must
/// not cost a result.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A bar that follows the stages of a search. It draws only on a terminal.
#[derive(Debug, Clone)]
pub struct Bar(ProgressBar);

impl Bar {
    /// A bar that shows nothing until the first stage, and never if `quiet`.
    pub fn new(quiet: bool) -> Self {
        let target =
            if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template("{msg:32} {bar:30} {pos}/{len}")
            .expect("the template is well formed");
        let bar = ProgressBar::with_draw_target(None, target).with_style(style);
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    /// Moves the bar.
    pub fn show(&self, progress: Progress) {
        match progress {
            Progress::Stage { name, steps } => {
                self.0.reset();
                self.0.set_length(steps as u64);
                self.0.set_message(name);
            }
            Progress::Step => self.0.inc(1),
            Progress::Note(_) => {}
        }
    }

    /// Writes a line above the bar.
    pub fn say(&self, line: impl Display) {
        self.0.suspend(|| say(line));
    }

    /// Clears the line, so that results can be printed.
    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}
