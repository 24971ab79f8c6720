//! decide-raw's three claims: inbreeding, strong mutation and weak mutation each hold fitness back.

use control::Monitor;
use metrics::Estimate;
use report::{Cell, Figure, Ink, Panel, Table};
use stop_rule::{Breeding, Settings};
use views::row;

use super::Game;
use crate::Plan;

/// One way to breed, and how it fared over many runs.
struct Regime {
    name: &'static str,
    how: &'static str,
    ink: Ink,
    /// The mean best training payoff after each generation.
    curve: Vec<f64>,
    last: Option<Estimate>,
}

pub(super) struct Claims {
    game: &'static str,
    /// The two controls first: the default, and the same with recombination.
    regimes: [Regime; 5],
}

pub(super) fn test(game: &Game, plan: &Plan, monitor: &Monitor) -> Claims {
    let usual = Breeding::default();
    let ways = [
        ("Default", "6 parents, 1.5 mutations a child", Ink::Blue, usual),
        (
            "Recombination",
            "6 parents, every child recombined",
            Ink::Sky,
            Breeding { recombination: 1.0, ..usual },
        ),
        (
            "Inbreeding",
            "2 parents, every child recombined",
            Ink::Green,
            Breeding { parents: 2, recombination: 1.0, ..usual },
        ),
        (
            "Strong mutation",
            "12 mutations a child, 16 times as large",
            Ink::Red,
            Breeding { mutations: 12.0, reach: 16.0 * usual.reach, ..usual },
        ),
        (
            "Weak mutation",
            "0.1 mutations a child, a sixteenth as large",
            Ink::Orange,
            Breeding { mutations: 0.1, reach: usual.reach / 16.0, ..usual },
        ),
    ];
    let (runs, generations) = plan.size.pick((60, 100), (4, 10));
    let episodes = game.episodes(1000, plan.seed);
    let episodes: Vec<_> = episodes.iter().map(Vec::as_slice).collect();
    let settings = Settings { task: game.task, seed: plan.seed, ..Settings::default() };

    monitor.stage("Comparing ways to breed", ways.len() * runs as usize);
    let regimes = ways.map(|(name, how, ink, breeding)| {
        let curves =
            stop_rule::learning_curves(&episodes, &settings, breeding, runs, generations, monitor);
        let after =
            |step: usize| Estimate::of(&curves.iter().map(|curve| curve[step]).collect::<Vec<_>>());
        let estimates: Vec<_> = (0..generations - 1).filter_map(after).collect();
        Regime {
            name,
            how,
            ink,
            curve: estimates.iter().map(|e| e.mean).collect(),
            last: estimates.last().copied(),
        }
    });
    Claims { game: game.name, regimes }
}

impl Claims {
    /// Whether a regime ends more than two standard errors behind its control.
    fn lags(&self, regime: &Regime) -> bool {
        let control = &self.regimes[usize::from(regime.name == "Inbreeding")];
        let Some((usual, own)) = control.last.zip(regime.last) else { return false };
        usual.mean - own.mean > 2.0 * (usual.stderr * usual.stderr + own.stderr * own.stderr).sqrt()
    }

    pub(super) fn finding(&self) -> String {
        let verdicts = self.regimes[2..].iter().map(|regime| {
            let effect = if self.lags(regime) { "does" } else { "does not measurably" };
            format!("{} {effect}", regime.name.to_lowercase())
        });
        format!(
            "The source says that inbreeding, strong mutation and weak mutation each hold fitness back. At equal effort here, {}.",
            verdicts.collect::<Vec<_>>().join("; ")
        )
    }

    pub(super) fn table(&self) -> Table {
        let columns = ["breeding", "how", "final training payoff", "stderr", "held back"];
        let mut table = Table::new("Ways to breed", columns);
        for regime in &self.regimes {
            let (mean, stderr) = regime.last.map(|last| (last.mean, last.stderr)).unzip();
            let lags = if self.lags(regime) { "yes" } else { "no" };
            table.push(row![
                regime.name,
                regime.how,
                Cell::fixed(mean, 2),
                Cell::fixed(stderr, 2),
                lags
            ]);
        }
        table.note(format!(
            "Means of {} runs on 1,000 episodes of \"{}\". Held back is two standard errors behind the default or, for inbreeding, behind recombination.",
            self.regimes[0].last.map_or(0, |last| last.count),
            self.game,
        ))
    }

    pub(super) fn figure(&self) -> Figure {
        let panel =
            Panel::new("The best rule so far", "Children evaluated", "Mean training payoff");
        let panel = self.regimes.iter().fold(panel, |panel, regime| {
            let children = (1..).map(|generation| (generation * Breeding::CHILDREN) as f64);
            panel.line(regime.name, regime.ink, children.zip(regime.curve.iter().copied()))
        });
        Figure::new("stop-claims", "Training fitness under five ways to breed.").panel(panel)
    }
}
