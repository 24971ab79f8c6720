//! The paper's protocol on one series.

mod figures;
mod file;
mod json;
mod prose;
mod replication;
mod tables;

use control::Monitor;
use dataset::Series;
use decision_machine::{Audit, Outcome, Replay, Settings, Split};
use expr_tree::gates::GateTree;
use report::{Cell, Document};

pub use file::Runs;
pub use replication::ReplicationView;

/// What must be said wherever the paper's tables are shown for the look-alike walk.
const STAND_IN: &str = "The walk is a stand-in for the authors' 35 points, which we do not have. \
    It was drawn from eq. 1 until its three traditional figures (5.73, 8.83 and 9.61) equalled the \
    published ones, so those match by construction.";
/// The same for any other walk that is set beside the published figures.
const FRESH: &str = "The walk is a fresh draw from eq. 1 that stands in for the authors' 35 \
    points, so none of its figures need match the published ones.";

/// Where a series came from, which decides whether the published figures belong beside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A user's file.
    User,
    /// The walk chosen to share the published data-only figures.
    Lookalike,
    /// Another walk from eq. 1.
    FreshWalk,
}

/// The protocol and its audit on one series, ready to be shown.
#[derive(Debug)]
pub struct Run<'a> {
    series: &'a Series,
    settings: &'a Settings,
    split: Split,
    outcome: Outcome,
    audit: Audit,
    /// A tree of the user's own, replayed beside the champion.
    guest: Option<(&'a GateTree, Replay)>,
    origin: Origin,
    cut_short: bool,
}

impl<'a> Run<'a> {
    /// Runs and audits the protocol on `split`, which was cut from `series`.
    pub fn new(
        series: &'a Series,
        split: Split,
        settings: &'a Settings,
        guest: Option<&'a GateTree>,
        monitor: &Monitor,
    ) -> Self {
        let outcome = decision_machine::run(&split, settings, monitor);
        let audit = decision_machine::audit(&outcome.champion, &split, settings, monitor);
        let guest = guest.map(|tree| (tree, Replay::new(tree, &split, settings)));
        let cut_short = monitor.is_halted();
        Self { series, settings, split, outcome, audit, guest, origin: Origin::User, cut_short }
    }

    /// States where the series came from.
    pub fn of(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Every table and figure.
    pub fn page(&self, title: &str) -> Document {
        let mut page = Document::new(title);
        page.paragraph(self.finding());
        if let Some(caveat) = self.caveat() {
            page.paragraph(caveat);
        }
        page.heading("The fit to the training points").figure(self.figure_1());
        page.table(self.table_3()).table(self.table_1());
        page.heading("The evolved operator").code(self.outcome.champion.tree.to_string());
        page.table(self.strategy_table());
        page.heading("Forecasts of the verify points").figure(self.figure_2());
        page.table(self.table_2()).table(self.table_4());
        page.heading("The audit").table(self.audit_table());
        page.paragraph(self.shuffle_finding()).figure(self.audit_figure());
        page
    }

    /// What a reader must know of a walk that is set beside the published figures.
    pub fn caveat(&self) -> Option<&'static str> {
        match self.origin {
            Origin::User => None,
            Origin::Lookalike => Some(STAND_IN),
            Origin::FreshWalk => Some(FRESH),
        }
    }

    /// Each step past the end: its time, then its figures in the order of `forecast_columns`.
    fn steps_ahead(&self, levels: &[f64]) -> impl Iterator<Item = (String, Vec<f64>)> {
        let future = &self.outcome.future;
        (self.split.points()..).zip(&future.steps).map(move |(index, paths)| {
            let bands = levels.iter().flat_map(|level| paths.central(level / 100.0));
            let figures = [paths.mean(), Some(future.p_up(paths))].into_iter().chain(bands);
            (self.series.grid.label(index), figures.map(|x| x.unwrap_or(f64::NAN)).collect())
        })
    }

    /// The index of the first verify point.
    fn first_verify(&self) -> usize {
        self.split.training().len()
    }

    /// A number in the series' units, with more decimals where the series varies by very little.
    fn amount(&self, value: impl Into<Option<f64>>, decimals: usize) -> Cell {
        crate::amount(value, self.outcome.champion.fit.mae_mean, decimals)
    }
}
