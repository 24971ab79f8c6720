//! Generated inputs, from a seed and laws that no default was chosen on.

use equation_finder::Observations;
use known_laws::KnownLaw;
use rand::RngExt;
use walk_gen::Process;

const SEED: u64 = 2718;

pub(super) fn walks(count: usize, points: usize) -> Vec<Vec<f64>> {
    let walk = |index| Process::MOMENTUM.series(points, &mut walk_gen::stream(SEED, index));
    (0..count as u64).map(walk).collect()
}

pub(super) fn walks_csv(count: usize, points: usize) -> String {
    let rows = walks(count, points).into_iter().enumerate().flat_map(|(id, walk)| {
        walk.into_iter().enumerate().map(move |(point, value)| format!("s{id},{point},{value}\n"))
    });
    "series,point,value\n".to_owned() + &rows.collect::<String>()
}

pub(super) fn law() -> KnownLaw {
    let variables = ["a", "b", "c"].map(|name| (name, 1.0, 5.0));
    KnownLaw::new("2.9*a*exp(-b/c) + 0.41*c", &variables).expect("it is well formed")
}

pub(super) fn law_rows(rows: usize) -> Observations {
    studies::observations(&law(), rows, 0.01, SEED)
}

pub(super) fn law_csv(rows: usize) -> String {
    let rows = law_rows(rows);
    let line = |(row, y): (usize, &f64)| {
        let [a, b, c] = [0, 1, 2].map(|column| rows.columns()[column][row]);
        format!("{a:.5},{b:.5},{c:.5},{y:.5}\n")
    };
    let lines = rows.target().iter().enumerate().map(line);
    "a,b,c,y\n".to_owned() + &lines.collect::<String>()
}

/// Entities of 30 numbers, whose kind follows two of them nine times in ten.
pub(super) fn kinds_csv(entities: usize) -> String {
    let rng = &mut walk_gen::stream(SEED, 0);
    let header = (0..30).map(|column| format!("x{column},")).collect::<String>() + "kind\n";
    let row = |_| {
        let cells: [u8; 30] = std::array::from_fn(|_| rng.random_range(0..100));
        let is_first = (cells[3] > 40 && cells[17] < 70) != rng.random_ratio(1, 10);
        cells.map(|cell| format!("{cell},")).concat() + if is_first { "p\n" } else { "q\n" }
    };
    header + &(0..entities).map(row).collect::<String>()
}
