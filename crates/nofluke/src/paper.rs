//! The decision-machine paper's protocol, with its audit.

use decision_machine::{AuditedRun, Settings, Split};
pub use expr_tree::gates::GateTree;
use metrics::InductiveRules;
pub use results::paper::*;
use table_io::Inputs;

use crate::error::require;
use crate::job::Job;
use crate::options::{Level, Order, Ratio, Share};
use crate::{Error, Monitor, Outcome, Table, forecast};

/// Departures from the published protocol.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Protocol {
    /// The highest order of distance in a step, N of eq. 11.
    pub order: Option<Order>,
    /// The share of directions that a fit must pass (SD).
    pub min_sd: Option<Share>,
    /// The share of the greatest reward that a fit must pass (EOL).
    pub min_eol: Option<Share>,
    /// The multiple of the mean's MAE that the machine's must stay below.
    pub max_mae_ratio: Option<Ratio>,
    /// A gate tree to replay in the audit.
    pub tree: Option<GateTree>,
}

impl Protocol {
    fn settings(&self, options: &forecast::Options) -> Settings {
        let default = Settings::default();
        Settings {
            rules: InductiveRules {
                sd: self.min_sd.map_or(default.rules.sd, |own| own.0),
                eol: self.min_eol.map_or(default.rules.eol, |own| own.0),
                mae_ratio: self.max_mae_ratio.map_or(default.rules.mae_ratio, |own| own.0),
            },
            order: self.order.map_or(default.order, |own| own.0),
            horizon: options.horizon.map_or(forecaster::Settings::default().horizon, |own| own.0),
            seed: options.search.seed,
            effort: options.search.effort,
            ..default
        }
    }
}

/// Runs the protocol on each series in `table`. It holds back as many points as it forecasts.
pub fn paper(
    table: &Table,
    options: &forecast::Options,
    protocol: &Protocol,
    monitor: &Monitor,
) -> Result<Outcome<Runs>, Error> {
    require(
        options.season.is_none_or(|season| season.0 == 1),
        "the paper's tree sees no data, so it has no season; leave out --season",
    )?;
    require(
        options.exclude.is_empty(),
        "the paper's method needs every value; leave out --exclude",
    )?;
    let (mut job, settings) = (Job::new(monitor), protocol.settings(options));
    let mut splits = Vec::new();
    for series in job.read_series(table, &options.columns, None, Inputs::None)?.series {
        match Split::new(&series.values, &settings) {
            Ok(split) => splits.push((series, split)),
            Err(reason) => job.skip(&series.id, reason),
        }
    }
    job.require_series(&splits, table)?;
    let (mut runs, levels) = (Vec::new(), Level::distinct(&options.levels));
    for (series, split) in splits {
        if runs.is_empty() || !monitor.is_halted() {
            let run = AuditedRun::new(split, settings.clone(), protocol.tree.as_ref(), monitor);
            runs.push(Run::new(series, run, levels.clone()));
        } else {
            job.skip_unstarted(&series.id);
        }
    }
    Ok(job.finish(Runs { series: runs }))
}
