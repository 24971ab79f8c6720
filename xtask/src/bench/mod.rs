//! Timings, alone or beside the peers.

mod commands;
mod equation;
mod forecast;
mod inputs;
pub(crate) mod libraries;
mod paper;
mod peers;
mod perceptrons;
mod scale;
pub(crate) mod usage;
mod working;

use std::path::PathBuf;
use std::time::Instant;

use clap::ValueEnum;
use peers::Peers;

/// Time nofluke on this machine
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Also build the peers under target/ and run them, which needs Python 3 and the network
    #[arg(long)]
    peers: bool,
    /// Also install PyTorch and download Chronos-2, and run it on the working data
    #[arg(long, requires = "peers")]
    chronos: bool,
    /// Run just this benchmark
    #[arg(long, value_enum)]
    only: Option<Benchmark>,
    /// Recover these laws in place of the study's: rows of name, formula and variable:low:high;…
    #[arg(long, value_name = "FILE.csv")]
    laws: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    Paper,
    Perceptrons,
    Forecast,
    Working,
    Equation,
    Commands,
    Crates,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let peers = args.peers.then(Peers::install).transpose()?;
    for &benchmark in Benchmark::value_variants() {
        if args.only.is_none_or(|only| only == benchmark) {
            let tables = match benchmark {
                Benchmark::Paper => paper::run(peers.as_ref())?,
                Benchmark::Perceptrons => perceptrons::run(peers.as_ref())?,
                Benchmark::Forecast => forecast::run(peers.as_ref())?,
                Benchmark::Working => working::run(peers.as_ref(), args.chronos)?,
                Benchmark::Equation => equation::run(peers.as_ref(), args.laws.as_deref())?,
                Benchmark::Commands => commands::run()?,
                Benchmark::Crates => libraries::run()?,
            };
            tables.iter().try_for_each(|table| crate::print(table.to_text()))?;
        }
    }
    Ok(())
}

/// The result of `work` on this many threads, and the seconds that it took.
fn timed<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> anyhow::Result<(T, f64)> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let started = Instant::now();
    Ok((pool.install(work), started.elapsed().as_secs_f64()))
}
