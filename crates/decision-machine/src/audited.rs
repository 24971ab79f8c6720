//! The protocol and its audit together.

use control::Monitor;
use expr_tree::gates::GateTree;

use crate::{Audit, Outcome, Replay, Settings, Split, audit, run};

/// One run of the protocol, with its audit.
#[derive(Debug, Clone)]
pub struct AuditedRun {
    /// The series that it ran on.
    pub split: Split,
    /// How it ran.
    pub settings: Settings,
    /// What it produced.
    pub outcome: Outcome,
    /// How much of that was luck.
    pub audit: Audit,
    /// The replay of the caller's own tree, if there was one.
    pub own_tree: Option<Replay>,
    /// Whether the monitor ended it early.
    pub cut_short: bool,
}

impl AuditedRun {
    /// Runs and audits the protocol, and replays `tree` beside the champion.
    pub fn new(
        split: Split,
        settings: Settings,
        tree: Option<&GateTree>,
        monitor: &Monitor,
    ) -> Self {
        let outcome = run(&split, &settings, monitor);
        let audit = audit(&outcome.champion, &split, &settings, monitor);
        let own_tree = tree.map(|tree| Replay::new(tree, &split, &settings));
        Self { split, settings, outcome, audit, own_tree, cut_short: monitor.is_halted() }
    }
}
