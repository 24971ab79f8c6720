use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use table_io::Output;
use walk_gen::Process;

/// The most rows in one file.
const MAX_ROWS: u64 = 50_000_000;

/// Write seeded series with a known law, or with none, as CSV
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke generate --kind momentum --points 300 > momentum.csv")]
pub(crate) struct Args {
    /// The law that the series follow
    #[arg(long, value_enum, default_value_t = Kind::Walk)]
    kind: Kind,
    /// The points in each series, the start included
    #[arg(long, default_value_t = 36, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    points: u64,
    /// How many series; more than one adds a column of ids
    #[arg(long, default_value_t = 1, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The same seed gives the same series
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Write to this file and not to standard output
    #[arg(long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// The paper's walk: from 100, up or down by 1 to 9 on a fair coin
    Walk,
    /// Rises six times in ten
    Drift,
    /// Repeats its last direction seven times in ten
    Momentum,
    /// Is pulled back towards 100
    Reverting,
    /// Independent draws from 1 to 1,000
    Independent,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(
        args.points.saturating_mul(args.count) <= MAX_ROWS,
        "that is more than the limit of {MAX_ROWS} rows; lower --points or --count"
    );
    let output = Output::create(args.output.as_deref().unwrap_or("-".as_ref()), &[])?;
    crate::output::stream(output, |out| write(args, out))?;
    Ok(ExitCode::SUCCESS)
}

fn write(args: &Args, out: &mut dyn Write) -> io::Result<()> {
    let process = match args.kind {
        Kind::Walk => Process::WALK,
        Kind::Drift => Process::DRIFT,
        Kind::Momentum => Process::MOMENTUM,
        Kind::Reverting => Process::REVERTING,
        Kind::Independent => Process::INDEPENDENT,
    };
    let id_cell = |text: String| if args.count > 1 { text + "," } else { String::new() };
    writeln!(out, "{}point,value", id_cell("series".into()))?;
    for index in 0..args.count {
        let (id, rng) = (id_cell((index + 1).to_string()), &mut walk_gen::stream(args.seed, index));
        for (point, value) in (0..args.points).zip(process.values(rng)) {
            writeln!(out, "{id}{point},{value}")?;
        }
    }
    Ok(())
}
