use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How long a halted search may take to put its result in order.
const GRACE: Duration = Duration::from_millis(250);

/// Why the user has ended a search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    /// The time limit has passed.
    TimeLimit,
    /// [`Monitor::interrupt`] was called.
    Interrupted,
}

/// Something to tell the user beside a result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    /// How the input was understood.
    Remark(String),
    /// A reason to doubt that it was understood as meant.
    Warning(String),
}

/// News of a long computation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress<'a> {
    /// A stage has begun.
    Stage {
        /// What it does, in words for the user.
        name: &'static str,
        /// The most steps that it will take.
        steps: usize,
    },
    /// One step of the current stage is done.
    Step,
    /// A note, as soon as it is known. The result keeps it too.
    Note(&'a Note),
}

type Observer = dyn Fn(Progress) + Send + Sync;

/// The user's link to running searches: progress goes out, and a request to stop comes in.
///
/// The default shows nothing and never stops a search.
#[derive(Default, Clone)]
pub struct Monitor {
    observer: Option<Arc<Observer>>,
    deadline: Option<Instant>,
    interrupted: Arc<OnceLock<Instant>>,
    /// When the first stage began.
    begun: Arc<OnceLock<Instant>>,
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").field("halt", &self.halt()).finish_non_exhaustive()
    }
}

impl Monitor {
    /// Sends progress to `observer`, and stops searches once `time_limit` has passed from now.
    pub fn new(
        observer: impl Fn(Progress) + Send + Sync + 'static,
        time_limit: Option<Duration>,
    ) -> Self {
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { observer: Some(Arc::new(observer)), deadline, ..Self::default() }
    }

    /// A monitor for a search within a search, which stops when this one does but shows nothing.
    pub fn muted(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    /// Asks every search to stop. Returns whether that was asked before.
    pub fn interrupt(&self) -> bool {
        self.interrupted.set(Instant::now()).is_err()
    }

    /// Why searches must stop now, if they must.
    pub fn halt(&self) -> Option<Halt> {
        if self.interrupted.get().is_some() {
            return Some(Halt::Interrupted);
        }
        self.deadline.filter(|&end| Instant::now() >= end).map(|_| Halt::TimeLimit)
    }

    /// Whether they must.
    pub fn is_halted(&self) -> bool {
        self.halt().is_some()
    }

    /// Whether they were halted so long ago that even the work of concluding must be cut to the
    /// least. A search that begins late, as after a slow input, still has that long.
    pub fn is_overdue(&self) -> bool {
        let is_long_ago = |moment: &Instant| moment.elapsed() > GRACE;
        self.deadline.iter().chain(self.interrupted.get()).any(is_long_ago)
            && self.begun.get().is_none_or(is_long_ago)
    }

    /// Announces a stage of at most `steps` steps.
    pub fn stage(&self, name: &'static str, steps: usize) {
        self.begun.get_or_init(Instant::now);
        // The observer hears first, so that it is ready for whoever acts on the log.
        self.send(Progress::Stage { name, steps });
        tracing::info!(steps, "{name}");
    }

    /// Announces that a step is done.
    pub fn step(&self) {
        self.send(Progress::Step);
    }

    /// Passes on a note.
    pub fn note(&self, note: &Note) {
        self.send(Progress::Note(note));
    }

    fn send(&self, progress: Progress) {
        if let Some(observer) = &self.observer {
            observer(progress);
        }
    }
}
