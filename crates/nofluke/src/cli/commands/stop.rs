use std::path::PathBuf;
use std::process::ExitCode;

use nofluke::options::{Cost, Horizon, Window};
use nofluke::stop::{Form, Options, Reward, StopRule};

use crate::input::Input;
use crate::output::Outputs;
use crate::search::Search;

/// Evolve a readable rule for when to take a value, and judge it on episodes it has not seen
///
/// With an id column, each series is one episode. Without one, episodes are windows of one long
/// series. An episode's first value is its original.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke stop episodes.csv --may-decline --save rule.nofluke")]
pub(crate) struct Args {
    /// What the chosen value pays
    #[arg(long, value_enum, default_value_t = Pays::Gain)]
    reward: Pays,
    /// What each step costs, in the units of the reward
    #[arg(long, default_value_t = Options::default().cost, value_name = "C", allow_negative_numbers = true)]
    cost: Cost,
    /// If the rule never fires, take nothing and not the last value
    #[arg(long)]
    may_decline: bool,
    /// Prefer low values, as when buying
    #[arg(long, alias = "minimize")]
    minimise: bool,
    /// The steps in an episode [default: all of each series, or up to 35 of one long series]
    #[arg(long, value_name = "H")]
    horizon: Option<Horizon>,
    /// Episodes differ in length, and each one's length is known when it starts
    #[arg(long)]
    known_lengths: bool,
    /// How many of the latest values the rule sees
    #[arg(long, default_value_t = Options::default().window, value_name = "N")]
    window: Window,
    /// How its tests are joined
    #[arg(long, value_enum, default_value_t = Joined::Cnf)]
    form: Joined,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    outputs: Outputs,
    /// Save the rule for `nofluke apply`
    #[arg(long, value_name = "FILE.nofluke", help_heading = "Output")]
    save: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Pays {
    /// Its gain over the original
    Gain,
    /// 1 if that gain is positive
    Above,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Joined {
    /// An AND of ORs
    Cnf,
    /// An OR of ANDs
    Dnf,
}

pub(crate) fn run(args: Args, quiet: bool) -> anyhow::Result<ExitCode> {
    let destinations = args.outputs.open(&[&args.input.file], args.save.as_deref())?;
    let options = Options {
        reward: if args.reward == Pays::Gain { Reward::Gain } else { Reward::Above },
        cost: args.cost,
        may_decline: args.may_decline,
        minimise: args.minimise,
        horizon: args.horizon,
        known_lengths: args.known_lengths,
        window: args.window,
        form: if args.form == Joined::Cnf { Form::Cnf } else { Form::Dnf },
        columns: args.input.columns(),
        search: args.search.options(),
    };
    let job = |monitor: &_| nofluke::stop(&args.input.table(), &options, monitor);
    Ok(destinations.deliver_with(&args.search.run(quiet, job)?, StopRule::model))
}
