//! The paper's protocol and its audit.

use std::sync::Arc;

use dataset::Series;
use decision_machine::{AuditedRun, Replay, Shuffles, Verification};
use forecaster::Verdict;
use metrics::{Fit, InductiveRules, Sample};
use quantum_ops::Direction;
use schemars::JsonSchema;
use serde::Serialize;
use wording::{counted, grouped};

use crate::forecast::{Band, Step};

/// The protocol's runs on the series of a table.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Runs {
    /// One for each usable series. There is at least one.
    pub series: Vec<Run>,
}

/// The protocol on one series.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Run {
    /// What tells the series from the others.
    pub id: String,
    /// Always luck: the method makes no test on unseen points, so it can give no evidence of a law.
    pub verdict: Verdict,
    /// Always absent, for the same reason.
    pub p_value: Option<f64>,
    /// Whether the rules were met, and what the audit makes of that.
    pub finding: String,
    /// The champion's gate tree.
    pub rule: String,
    /// Whether the search or the audit was ended early.
    pub cut_short: bool,
    /// The mean and the spread of 1,000 paths past the end.
    pub forecast: Vec<Step>,
    /// The paper's own tables.
    pub paper: Tables,
    /// The series.
    #[serde(skip)]
    pub series: Series,
    /// The bands, in percent.
    #[serde(skip)]
    pub levels: Arc<[f64]>,
    /// All that the protocol produced.
    #[serde(skip)]
    pub details: AuditedRun,
}

/// The paper's tables.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Tables {
    /// Tables 2 to 4, and the audit.
    #[serde(flatten)]
    pub summary: Summary,
    /// Table 1.
    pub training: Vec<Decision>,
}

/// The champion, its fit and the audit.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Summary {
    /// The champion's gate tree.
    pub operator: String,
    /// Its training scores.
    #[serde(flatten)]
    pub fit: Fit,
    /// The levels that those must pass.
    pub rules: InductiveRules,
    /// Whether they do.
    pub meets_rules: bool,
    /// How many generations the search made.
    pub generations: usize,
    /// How many passes the champion's was the best of.
    pub passes: usize,
    /// The forecasts of the points that were held back.
    pub verify: Verification,
    /// How much of the fit was luck.
    pub audit: Audit,
}

/// Trees on fresh draws, and the search on shuffled copies.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Audit {
    /// The share of directions that the champion guesses on fresh draws.
    pub replay_sd: f64,
    /// The champion.
    pub replay: Replay,
    /// The paper's own operator.
    pub replay_eq_21: Replay,
    /// The user's tree, if one was given.
    pub replay_tree: Option<Replay>,
    /// The search on shuffled copies, unless it was cut short before it had a result.
    pub shuffles: Option<Shuffles>,
}

/// One training point. In a direction, 0 is up and 1 is down.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Decision {
    /// Its time.
    pub time: String,
    /// The way that the series moved, if it did.
    pub direction: Option<u8>,
    /// Its value.
    pub position: f64,
    /// The way that the machine guessed.
    pub decision: u8,
    /// Its belief in that.
    pub belief: f64,
    /// Its reconstruction.
    pub calculated: f64,
}

impl Run {
    /// The result of a run on `series`, with bands at these `levels` in percent.
    pub fn new(series: Series, run: AuditedRun, levels: Arc<[f64]>) -> Self {
        let future = &run.outcome.future;
        let step = |(index, paths): (usize, &Sample)| Step {
            time: series.grid.label(index),
            value: paths.mean().unwrap_or(f64::NAN),
            p_up: future.p_up(paths),
            bands: Band::each(&levels, |chance| {
                paths.central(chance).map(|end| end.unwrap_or(f64::NAN))
            }),
        };
        Self {
            id: series.id.clone(),
            verdict: Verdict::Luck,
            p_value: None,
            finding: finding(&run),
            rule: run.outcome.champion.tree.to_string(),
            cut_short: run.cut_short,
            forecast: (run.split.points()..).zip(&future.steps).map(step).collect(),
            paper: Tables { summary: summary(&run), training: decisions(&series, &run) },
            series,
            levels,
            details: run,
        }
    }
}

fn summary(AuditedRun { outcome, audit, settings, own_tree, .. }: &AuditedRun) -> Summary {
    Summary {
        operator: outcome.champion.tree.to_string(),
        fit: outcome.champion.fit,
        rules: settings.rules,
        meets_rules: outcome.champion.meets_rules,
        generations: outcome.champion.generations,
        passes: outcome.champion.passes,
        verify: outcome.verification.clone(),
        audit: Audit {
            replay_sd: audit.champion.mean.sd,
            replay: audit.champion.clone(),
            replay_eq_21: audit.published.clone(),
            replay_tree: own_tree.clone(),
            shuffles: audit.shuffles.clone(),
        },
    }
}

fn decisions(series: &Series, AuditedRun { split, outcome, .. }: &AuditedRun) -> Vec<Decision> {
    let pass = &outcome.champion.pass;
    let decision = |(step, (action, belief)): (usize, (Direction, f64))| Decision {
        time: series.grid.label(step + 1),
        direction: Direction::of(split.moves()[step]).map(|way| way as u8),
        position: split.training()[step + 1],
        decision: action as u8,
        belief,
        calculated: pass.calculated[step],
    };
    pass.decisions().enumerate().map(decision).collect()
}

/// Whether the rules were met, and what the audit makes of that.
fn finding(run: &AuditedRun) -> String {
    let (champion, replay) = (&run.outcome.champion, &run.audit.champion);
    let effort = format!(
        "{} passes in {}{}",
        grouped(champion.passes),
        counted(champion.generations, "generation"),
        if run.outcome.stop.is_cut_short() { " (cut short)" } else { "" },
    );
    let result = match missed_rules(run).as_slice() {
        [] => format!("The best of {effort} meets the three rules"),
        missed => format!(
            "None of {effort} met the three rules. The fittest misses on {}",
            missed.join(" and ")
        ),
    };
    let reading = if champion.fit.sd <= run.audit.champion.sds.quantile(0.95).unwrap_or(1.0) {
        "so the chosen pass is an ordinary one"
    } else {
        "so the chosen pass was a lucky one"
    };
    format!(
        "{result}, and guesses {}% of the training directions. On fresh draws the same tree \
         guesses {}%, {reading}. This judges the fit only: a tree that sees no data cannot tell \
         whether the series has a law.",
        wording::fixed(100.0 * champion.fit.sd, 0),
        wording::fixed(100.0 * replay.mean.sd, 0),
    )
}

fn missed_rules(run: &AuditedRun) -> Vec<&'static str> {
    let holds = run.settings.rules.each(&run.outcome.champion.fit);
    ["SD", "EOL", "MAE"].into_iter().zip(holds).filter(|rule| !rule.1).map(|rule| rule.0).collect()
}
