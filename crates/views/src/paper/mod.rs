//! The paper's protocol on one series.

mod figures;
mod file;
mod prose;
mod tables;

use dataset::Series;
use decision_machine::{Audit, AuditedRun, Outcome, Settings, Split};
use report::{Cell, Document};
use results::paper::Run;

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
pub struct RunView<'a> {
    run: &'a Run,
    series: &'a Series,
    settings: &'a Settings,
    split: &'a Split,
    outcome: &'a Outcome,
    audit: &'a Audit,
    origin: Origin,
}

impl<'a> RunView<'a> {
    /// A run on a series from this origin.
    pub fn new(run: &'a Run, origin: Origin) -> Self {
        let AuditedRun { split, settings, outcome, audit, .. } = &run.details;
        Self { run, series: &run.series, settings, split, outcome, audit, origin }
    }

    /// Every table and figure.
    pub fn page(&self, title: &str) -> Document {
        let mut page = Document::new(title);
        page.paragraph(&self.run.finding);
        if let Some(caveat) = self.caveat() {
            page.paragraph(caveat);
        }
        page.heading("The fit to the training points").figure(self.figure_1());
        page.table(self.table_3()).table(self.table_1());
        page.heading("The evolved operator").code(&self.run.rule);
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

    /// The index of the first verify point.
    fn first_verify(&self) -> usize {
        self.split.training().len()
    }

    /// A number in the series' units, with more decimals where the series varies by very little.
    fn amount(&self, value: impl Into<Option<f64>>, decimals: usize) -> Cell {
        crate::amount(value, self.outcome.champion.fit.mae_mean, decimals)
    }
}
