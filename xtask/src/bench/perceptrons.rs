//! The perceptron kernel on seven inputs and 35,000 rows.

use std::hint::black_box;

use linear_cnf::{Columns, MAX_WEIGHT, Perceptron};
use rand::RngExt;
use report::{Cell, Table};
use views::row;

use super::{Peers, timed};

const INPUTS: usize = 7;
const ROWS: usize = 35_000;
const PERCEPTRONS: usize = 40_000;

pub(super) fn run(peers: Option<&Peers>) -> anyhow::Result<Vec<Table>> {
    let mut rates = vec![
        ("nofluke, sums within 16 bits", rate(315, 9)?),
        ("nofluke, any inputs and weights", rate(i16::MAX, MAX_WEIGHT)?),
    ];
    let sizes = [INPUTS, ROWS].map(|size| size.to_string());
    let numpy =
        peers.map(|peers| peers.python::<f64>("numpy_perceptrons.py", &[&sizes[0], &sizes[1]]));
    let numpy = numpy.transpose()?;
    rates.extend(numpy.map(|rate| ("NumPy, float32 matrix product", rate)));

    let columns = ["kernel", "billion a second", "times NumPy's rate"];
    let mut table = Table::new("Perceptron evaluations on one thread", columns);
    for (name, rate) in rates {
        table.push(row![
            name,
            Cell::fixed(rate / 1e9, 2),
            Cell::fixed(numpy.map(|peer| rate / peer), 1)
        ]);
    }
    Ok(vec![table])
}

/// Evaluations a second, with inputs and weights up to these sizes and no weight zero.
fn rate(max_input: i16, max_weight: i16) -> anyhow::Result<f64> {
    let rng = &mut evo_engine::stream(0, 0, 0);
    let column = |_| (0..ROWS).map(|_| rng.random_range(-max_input..=max_input)).collect();
    let columns = Columns::new((0..INPUTS).map(column).collect());
    let mut weight =
        |_| i64::from(rng.random_range(1..=max_weight)) * if rng.random() { 1 } else { -1 };
    let draw = |_| Perceptron::new(&std::array::from_fn::<_, INPUTS, _>(&mut weight), 0);
    let tests: Vec<_> = (0..PERCEPTRONS).filter_map(draw).collect();
    let ((), seconds) =
        timed(1, || tests.iter().for_each(|test| drop(black_box(columns.evaluate(test)))))?;
    Ok((tests.len() * ROWS) as f64 / seconds)
}
