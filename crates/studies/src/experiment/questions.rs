//! The notebook's open questions, each answered over many seeds.

use equation_finder::Equation;
use evo_engine::derive_seed;
use experiment_loop::notebook::{Line, NOISE, REALITY, STEPS, descent, positions, sample};
use metrics::Sample;
use rayon::prelude::*;
use report::{Cell, Table};
use views::row;

use super::network::Network;
use super::theorist::Theorist;
use crate::Plan;

/// The noise of a poor instrument and of a good one.
const POOR: f64 = 2.0;
const GOOD: f64 = 0.1;
/// A theory has learned the line once it is this near to it, on average.
const NEAR: f64 = 0.15;

/// A name, whether each step gets new measurements, and the noise at the first step and the last.
const DATA: [(&str, bool, [f64; 2]); 4] = [
    ("Poor, measured once", false, [POOR, POOR]),
    ("Poor, measured afresh at each step", true, [POOR, POOR]),
    ("Improving from poor to good", true, [POOR, GOOD]),
    ("Good, measured once", false, [GOOD, GOOD]),
];

/// Each column's median, over the rows that `trial` gives for each of `count` seeds.
fn medians<const N: usize>(
    plan: &Plan,
    count: u64,
    trial: impl Fn(u64) -> [f64; N] + Sync,
) -> [f64; N] {
    let seeded = |index| trial(derive_seed(plan.seed, index));
    let trials: Vec<_> = (0..count).into_par_iter().map(seeded).collect();
    std::array::from_fn(|at| {
        Sample::from_iter(trials.iter().map(|t| t[at])).quantile(0.5).unwrap_or(f64::NAN)
    })
}

pub(super) fn learning(plan: &Plan) -> (String, Table) {
    let (seeds, xs) = (plan.size.pick(201, 11), positions());
    let truth = REALITY.predict(&xs);
    let results = DATA.map(|(_, is_fresh, [first, last])| {
        medians(plan, seeds, |seed| {
            let theories = descent(|step| {
                let noise = first + (last - first) * step as f64 / (STEPS - 1) as f64;
                let seed = if is_fresh { derive_seed(seed, step as u64) } else { seed };
                sample(|x| REALITY.at(x), &xs, noise, seed)
            });
            let far = theories.iter().take_while(|theory| theory.error(&xs, &truth) > NEAR);
            [far.count() as f64, theories[STEPS].error(&xs, &truth)]
        })
    });
    let steps = |[steps, _]: [f64; 2]| {
        if steps > STEPS as f64 { format!("over {STEPS}") } else { steps.to_string() }
    };
    let mut table = Table::new("Learning the line", ["data", "steps to learn it", "final error"]);
    for ((name, ..), result) in DATA.into_iter().zip(results) {
        table.push(row![name, steps(result), Cell::fixed(result[1], 3)]);
    }
    let [once, afresh, improving, good] = results.map(steps);
    let finding = format!(
        "With improving data the theory took {improving} steps, against {once} with poor data measured \
        once, {afresh} with poor data measured afresh, and {good} with good data from the start."
    );
    let note = format!(
        "Medians over {seeds} seeds. Poor data has noise {POOR} and good data {GOOD}. Errors are from \
        reality, and the line is learned once that error is {NEAR}."
    );
    (finding, table.note(note))
}

/// A theorist's median error from `reality`, within the range that it was fitted on and beyond it.
fn skill<T: Theorist>(plan: &Plan, seeds: u64, reality: fn(f64) -> f64) -> [f64; 2] {
    let inside = positions();
    let outside: Vec<_> = inside.iter().map(|x| x + 2.0_f64.copysign(*x)).collect();
    medians(plan, seeds, |seed| {
        let theory = T::fit(&inside, &sample(reality, &inside, NOISE, seed), seed);
        [&inside, &outside].map(|xs| {
            let truth: Vec<_> = xs.iter().copied().map(reality).collect();
            metrics::mae(&truth, &theory.predict(xs)).unwrap_or(f64::INFINITY)
        })
    })
}

pub(super) fn theorists(plan: &Plan) -> (String, Table) {
    let seeds = plan.size.pick(21, 1);
    let realities: [fn(f64) -> f64; 2] = [|x| REALITY.at(x), |x| 0.4 * x * x + REALITY.at(x)];
    let skills = [
        ("A line", realities.map(|reality| skill::<Line>(plan, seeds, reality))),
        ("A network of 8 units", realities.map(|reality| skill::<Network>(plan, seeds, reality))),
        ("The equation finder", realities.map(|reality| skill::<Equation>(plan, seeds, reality))),
    ];
    let columns =
        ["theorist", "straight, inside", "straight, outside", "curved, inside", "curved, outside"];
    let mut table = Table::new("Error from reality", columns);
    for (name, errors) in skills {
        let errors = errors.into_iter().flatten().map(|error| Cell::fixed(error, 3));
        table.push(row![name].into_iter().chain(errors));
    }
    let [line, network, finder] =
        skills.map(|(_, [_, [inside, outside]])| format!("{inside:.2} to {outside:.2}"));
    let finding = format!(
        "On the curved reality, going outside the range takes the line's error from {line}, the \
        network's from {network}, and the equation finder's from {finder}."
    );
    let note = format!(
        "Medians over {seeds} seeds of the mean absolute error. Theories are fitted from −2 to 2 with \
        noise {NOISE}; outside is from 2 to 4 on each side. The curved reality adds 0.4x²."
    );
    (finding, table.note(note))
}
