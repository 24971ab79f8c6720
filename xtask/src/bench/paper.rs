//! The paper's protocol: the cost of a tree, and how the replication scales.

use control::Monitor;
use decision_machine::{Search, Settings, Split, published};
use evo_engine::Limits;
use report::{Cell, Table};
use views::row;
use walk_gen::Process;

use super::{Peers, timed};

/// Some whole evolutions, as each contender reports them.
#[derive(serde::Deserialize)]
struct Timing {
    seconds: f64,
    trees: usize,
    mean_nodes: f64,
}

impl Timing {
    fn microseconds(&self) -> f64 {
        1e6 * self.seconds / self.trees as f64
    }
}

pub(super) fn run(peers: Option<&Peers>) -> anyhow::Result<Vec<Table>> {
    Ok(vec![per_tree(peers)?, scaling()?])
}

fn per_tree(peers: Option<&Peers>) -> anyhow::Result<Table> {
    let walk = Process::WALK.series(published::POINTS, &mut walk_gen::stream(0, 0));
    let split = Split::new(&walk, &Settings::default())?;
    let mut timings = vec![("nofluke", evolve(&split, 60)?)];
    if let Some(peers) = peers {
        let positions = split.training().iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        timings.push(("radiate", peers.rust("radiate", &["30", &positions])?));
        timings.push(("DEAP", peers.python("deap_paper.py", &["3", &positions])?));
    }
    let columns = ["engine", "µs a tree", "mean nodes", "times our time"];
    let mut table = Table::new("The paper's protocol on one thread, variation included", columns);
    for (name, timing) in &timings {
        let (each, nodes) = (timing.microseconds(), Cell::fixed(timing.mean_nodes, 0));
        let ratio = Cell::fixed(each / timings[0].1.microseconds(), 1);
        table.push(row![*name, Cell::significant(each, 3), nodes, ratio]);
    }
    Ok(table)
}

fn evolve(split: &Split, runs: u64) -> anyhow::Result<Timing> {
    let settings = Settings::default();
    let (search, limits) =
        (Search::new(split, &settings), Limits::generations(settings.generations));
    let (mut trees, mut nodes) = (0, 0);
    let mut count = |evolution: &evo_engine::Evolution<Search>| {
        trees += evolution.population().len();
        nodes += evolution.population().iter().map(|tree| tree.genome.size()).sum::<usize>();
    };
    let ((), seconds) = timed(1, || {
        for seed in 0..runs {
            let mut evolution = search.start(seed);
            count(&evolution);
            evolution.run(limits, &Monitor::default(), &mut count);
        }
    })?;
    Ok(Timing { seconds, trees, mean_nodes: nodes as f64 / trees as f64 })
}

fn scaling() -> anyhow::Result<Table> {
    let replicate = || decision_machine::replicate(300, &Settings::default(), &Monitor::default());
    let (one, two) = (timed(1, replicate)?.1, timed(2, replicate)?.1);
    let mut table = Table::new("The replication on 300 walks", ["threads", "seconds", "speed-up"]);
    for (threads, seconds) in [(1_usize, one), (2, two)] {
        table.push(row![threads, Cell::fixed(seconds, 2), Cell::fixed(one / seconds, 2)]);
    }
    Ok(table)
}
