//! Evolved stopping rules on eight games whose optimum is known.

mod claims;

use control::Monitor;
use evo_engine::derive_seed;
use metrics::Sample;
use report::{Cell, Document, Table};
use stop_rule::{Baseline, Episodes, Finding, Form, Reward, Settings, Task};
use views::row;
use views::stop::baseline_name;
use walk_gen::Process;

use crate::optimum::Optimum;
use crate::{Error, Findings, Plan, csv_files};

const HORIZON: usize = 35;

const GAIN: Task = Task { reward: Reward::Gain, cost: 0.0, may_decline: false, minimise: false };
const ABOVE: Task = Task { reward: Reward::Above, ..GAIN };
const DECLINE: Task = Task { may_decline: true, ..GAIN };

struct Game {
    name: &'static str,
    process: Process,
    task: Task,
}

const GAMES: [Game; 8] = [
    Game { name: "Fair, end above", process: Process::WALK, task: ABOVE },
    Game { name: "Falling, end above", process: Process::Drift { p_up: 0.45 }, task: ABOVE },
    Game {
        name: "Fair, end above, 0.02 a step",
        process: Process::WALK,
        task: Task { cost: 0.02, ..ABOVE },
    },
    Game { name: "Fair, may decline", process: Process::WALK, task: DECLINE },
    Game { name: "Momentum", process: Process::MOMENTUM, task: GAIN },
    Game { name: "Momentum, may decline", process: Process::MOMENTUM, task: DECLINE },
    Game { name: "Mean-reverting", process: Process::REVERTING, task: GAIN },
    Game { name: "Independent draws", process: Process::INDEPENDENT, task: GAIN },
];

impl Game {
    fn episodes(&self, count: usize, seed: u64) -> Vec<Vec<f64>> {
        let episode = |index| self.process.series(HORIZON + 1, &mut walk_gen::stream(seed, index));
        (0..count as u64).map(episode).collect()
    }

    fn optimum(&self) -> Optimum {
        Optimum::new(self.process, self.task, HORIZON)
    }
}

/// One game's rules, as a CNF and as a DNF, each with its share of the optimum.
struct Played {
    name: &'static str,
    optimum: f64,
    rules: [(Finding, f64); 2],
}

pub(crate) fn run(plan: &Plan, monitor: &Monitor) -> Result<Findings, Error> {
    let count = plan.size.pick(20_000, 400);
    monitor.stage("Evolving stopping rules", GAMES.len());
    let play = |(index, game)| {
        play(game, count, derive_seed(plan.seed, index), plan).inspect(|_| monitor.step())
    };
    let games = (0..).zip(&GAMES).map(play).collect::<Result<Vec<_>, _>>()?;
    let claims = claims::test(&GAMES[5], plan, monitor);

    let shares: Sample = games.iter().map(|game| game.rules[0].1).collect();
    let most = games.iter().map(|game| game.rules[0].0.policy.perceptrons()).max().unwrap_or(0);
    let finding = format!(
        "On eight games of {HORIZON} steps, evolved CNF rules of at most {most} perceptrons earn from {} to {} of the exact optimum.",
        Cell::percent(shares.quantile(0.0), 2),
        Cell::percent(shares.quantile(1.0), 2),
    );
    let mut page = Document::new("Stopping rules");
    page.paragraph(&finding).table(rule_table(&games, count)).table(baseline_table(&games));
    page.heading("What holds evolution back").paragraph(claims.finding());
    page.figure(claims.figure()).table(claims.table());
    let files = csv_files([
        ("stop-rules", rule_table(&games, count)),
        ("stop-baselines", baseline_table(&games)),
        ("stop-claims", claims.table()),
    ]);
    Ok(Findings { page, files, summary: vec![finding, claims.finding()] })
}

fn play(game: &Game, count: usize, seed: u64, plan: &Plan) -> Result<Played, Error> {
    let (optimum, given) = (game.optimum(), game.episodes(count, derive_seed(seed, 0)));
    let episodes = Episodes::Separate(given.iter().map(Vec::as_slice).collect());
    let fresh = game.episodes(count, derive_seed(seed, 1));
    let evolve = |form| {
        let default = Settings::default();
        let effort = default.effort.times(plan.size.pick(1.0, 1.0 / 6.0));
        let settings = Settings { task: game.task, form, effort, seed, ..default };
        let finding = stop_rule::fit(&episodes, &settings, &Monitor::default())?;
        let regret = |e: &Vec<f64>| optimum.regret(e, finding.policy.choose(e, HORIZON).step());
        let share = 1.0 - fresh.iter().map(regret).sum::<f64>() / count as f64 / optimum.value();
        Ok::<_, Error>((finding, share))
    };
    let (cnf, dnf) = rayon::join(|| evolve(Form::Cnf), || evolve(Form::Dnf));
    Ok(Played { name: game.name, optimum: optimum.value(), rules: [cnf?, dnf?] })
}

fn rule_table(games: &[Played], count: usize) -> Table {
    let columns = ["game", "form", "share of the optimum", "rule"];
    let mut table = Table::new("The evolved rules", columns);
    for game in games {
        for (form, (finding, share)) in ["CNF", "DNF"].into_iter().zip(&game.rules) {
            table.push(row![game.name, form, Cell::percent(*share, 2), finding.policy.text()]);
        }
    }
    table.note(format!(
        "Each search was given {count} episodes. Its share is measured on {count} fresh ones, by \
         charging each choice what it gives up in expectation."
    ))
}

fn baseline_table(games: &[Played]) -> Table {
    let baselines = Baseline::ALL.map(baseline_name);
    let columns = ["game", "optimum", "CNF rule", "stderr"].into_iter().chain(baselines);
    let mut table = Table::new("Mean payoffs on held-out episodes", columns);
    for game in games {
        let finding = &game.rules[0].0;
        let figures = [game.optimum, finding.value.mean, finding.value.stderr];
        let figures = figures.into_iter().chain(finding.baselines.map(|baseline| baseline.1.mean));
        table.push(row![game.name].into_iter().chain(figures.map(|figure| Cell::fixed(figure, 3))));
    }
    table.note("The optimum is exact, so a held-out mean can pass it by chance.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn optima_match_an_independent_backward_induction() {
        let expected = [
            0.899513,
            0.826320,
            0.788501,
            13.301140,
            3.333315,
            20.0189,
            9.257459,
            951.062627 - 500.5,
        ];
        for (game, expected) in GAMES.iter().zip(expected) {
            let tolerance = if game.name == "Momentum, may decline" { 5e-5 } else { 5e-7 };
            assert!((game.optimum().value() - expected).abs() < tolerance, "{}", game.name);
        }
    }

    #[test]
    fn regret_is_the_optimum_less_the_mean_payoff() {
        for game in &GAMES {
            let optimum = game.optimum();
            let total = |episode: &Vec<f64>| {
                let step = game.task.first_record(episode, HORIZON / 3);
                let step = step.or((!game.task.may_decline).then_some(HORIZON));
                game.task.payoff(episode, step) + optimum.regret(episode, step)
            };
            let totals: Vec<_> = game.episodes(4000, 0).iter().map(total).collect();
            let total = metrics::Estimate::of(&totals).unwrap();
            assert!((total.mean - optimum.value()).abs() < 4.0 * total.stderr, "{}", game.name);
        }
    }
}
