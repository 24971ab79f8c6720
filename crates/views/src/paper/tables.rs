//! Tables 1 to 4, and those that the audit adds.

use decision_machine::{Errors, Forecast, Replay, published};
use metrics::Fit;
use report::{Cell, Table};

use super::{Origin, RunView};
use crate::row;
use wording::{counted, grouped, yes_or_no};

/// The most strategies listed.
const STRATEGIES: usize = 8;

impl RunView<'_> {
    /// The champion's pass over the training points.
    pub fn table_1(&self) -> Table {
        let columns = ["point", "direction", "position", "decision", "belief", "calculated"];
        let mut table =
            Table::new("Table 1. The champion's pass over the training points", columns);
        for point in &self.run.paper.training {
            let decision = Cell::from(usize::from(point.decision));
            let is_wrong = point.direction.is_some_and(|way| way != point.decision);
            table.push(row![
                &*point.time,
                Cell::exact(point.direction.map(f64::from)),
                self.amount(point.position, 4),
                if is_wrong { decision.marked() } else { decision },
                Cell::fixed(point.belief, 4),
                self.amount(point.calculated, 4),
            ]);
        }
        self.noted(table, "0 is up and 1 is down. Wrong decisions are marked.")
    }

    /// The forecasts of the verify points.
    pub fn table_2(&self) -> Table {
        let columns = ["point", "position", "traditional", "f1", "f2", "f3", "average"];
        let mut table = Table::new("Table 2. Forecasts of the verify points", columns);
        for (step, &position) in self.split.verify().iter().enumerate() {
            let forecasts = self.forecasts().into_iter().take(5).map(|f| f.values[step]);
            let values = [position].into_iter().chain(forecasts).map(|v| self.amount(v, 4));
            let time = self.series.grid.label(self.first_verify() + step);
            table.push(row![time].into_iter().chain(values));
        }
        let note = "Traditional is the training mean, f1 to f3 are single paths, and average is \
                    the mean of 1,000.";
        self.noted(table, note)
    }

    /// The figures of the fit.
    pub fn table_3(&self) -> Table {
        let mut table = Table::new("Table 3. The fit to the training points", FIT_COLUMNS);
        let fit = &self.outcome.champion.fit;
        let name = if self.origin == Origin::User { "This run" } else { "Stand-in walk" };
        table.push(self.fit_row(name, fit, self.meets_rules(fit)));
        if self.origin != Origin::User {
            table.push(self.fit_row(
                "Published",
                &published::FIT,
                self.meets_rules(&published::FIT),
            ));
        }
        let passes = grouped(self.outcome.champion.passes);
        let note =
            format!("These are training scores of the best of {passes} passes. {}", self.rules());
        self.noted(table, &note)
    }

    /// The errors of the forecasts.
    pub fn table_4(&self) -> Table {
        let title =
            format!("Table 4. Errors on the {}", counted(self.settings.horizon, "verify point"));
        let columns = ["measure", "traditional", "f1", "f2", "f3", "average", "last value"];
        let mut table = Table::new(title, columns);
        let mut add = |source: &str, errors: [Errors; 6]| {
            let (mae, mape) = (format!("{source}MAE"), format!("{source}MAPE, %"));
            table.push(row![mae].into_iter().chain(errors.map(|e| self.amount(e.mae, 2))));
            table.push(row![mape].into_iter().chain(errors.map(|e| Cell::fixed(e.mape, 2))));
        };
        let source = if self.origin == Origin::User { "" } else { "Stand-in " };
        add(source, self.forecasts().map(|forecast| forecast.errors));
        if self.origin != Origin::User {
            let ([f1, f2, f3], absent) = (published::SINGLES, Errors { mae: None, mape: None });
            add("Published ", [published::TRADITIONAL, f1, f2, f3, absent, absent]);
        }
        self.noted(table, "Traditional is the training mean.")
    }

    /// The champion's chosen pass beside trees replayed on fresh draws.
    pub fn audit_table(&self) -> Table {
        let mut table = Table::new("The fit beside replays on fresh draws", FIT_COLUMNS);
        let fit = &self.outcome.champion.fit;
        table.push(self.fit_row("Champion, its best pass", fit, self.meets_rules(fit)));
        let mut add = |name: &str, replay: &Replay| {
            let met = format!("{} of {}", grouped(replay.meeting_rules), grouped(replay.passes));
            table.push(self.fit_row(name, &replay.mean, met));
        };
        add("Champion, replayed", &self.audit.champion);
        add("The paper's eq. 21, replayed", &self.audit.published);
        if let Some(replay) = &self.run.details.own_tree {
            add("Your tree, replayed", replay);
        }
        table.note(self.rules())
    }

    pub(super) fn strategy_table(&self) -> Table {
        let mut table = Table::new("Its strategies", ["weight", "belief in a rise", "strategy"]);
        let strategies = self.outcome.champion.tree.strategies();
        for strategy in strategies.iter().take(STRATEGIES) {
            let (weight, p_up) = (Cell::fixed(strategy.weight, 4), Cell::fixed(strategy.p_up, 4));
            table.push(row![weight, p_up, strategy.tree.to_string()]);
        }
        match strategies.len() {
            ..=STRATEGIES => table,
            all => table.note(format!("These are the likeliest {STRATEGIES} of {}.", grouped(all))),
        }
    }

    fn forecasts(&self) -> [&Forecast; 6] {
        let all = &self.outcome.verification;
        let [f1, f2, f3] = &all.singles;
        [&all.traditional, f1, f2, f3, &all.average, &all.last_value]
    }

    fn meets_rules(&self, fit: &Fit) -> String {
        yes_or_no(self.settings.rules.are_met(fit)).into()
    }

    fn fit_row(&self, name: &str, fit: &Fit, meets_rules: String) -> [Cell; 6] {
        let (sd, eol) = (Cell::fixed(fit.sd, 2), Cell::fixed(fit.eol, 2));
        row![
            name,
            sd,
            eol,
            self.amount(fit.mae_machine, 2),
            self.amount(fit.mae_mean, 2),
            meets_rules
        ]
    }

    fn noted(&self, table: Table, note: &str) -> Table {
        table.note(match self.origin {
            Origin::User => note.into(),
            Origin::FreshWalk => format!("{note} The walk is a stand-in."),
            Origin::Lookalike => format!(
                "{note} The walk is a stand-in, whose three traditional figures match the paper's by construction."
            ),
        })
    }
}

const FIT_COLUMNS: [&str; 6] =
    ["source", "SD", "EOL", "MAE, machine", "MAE, mean", "meets the rules"];
