use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgGroup;
use nofluke::Model;
use nofluke::concepts::{Concepts, Entities, Options, Question};
use nofluke::options::Integers;

use crate::input::Format;
use crate::output::Outputs;
use crate::search::Search;

/// Invent concepts and conjectures, and explain a categorisation with the clearest of them
///
/// The entities are the integers from 1, the rows of a table, or groups of its rows. Shuffled
/// labels are explained in the same way, so that a coincidence shows as one.
#[derive(clap::Args)]
#[command(group = ArgGroup::new("source").required(true), after_help = "Examples:
  nofluke concepts --integers 5 --explain '1,4|2,3,5'
  nofluke concepts orders.csv --entity order --target delivery --save orders.nofluke")]
pub(crate) struct Args {
    /// A CSV, .xlsx or .ods file, or - for standard input
    #[arg(group = "source")]
    file: Option<PathBuf>,
    /// Form a theory of the integers from 1 to N
    #[arg(long, group = "source", value_name = "N")]
    integers: Option<Integers>,
    /// Answer from a theory that --save wrote
    #[arg(long, group = "source", value_name = "FILE.nofluke")]
    theory: Option<PathBuf>,
    /// The column that groups rows into entities, whose parts they are [default: a row is an
    /// entity]
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["integers", "theory"])]
    entity: Option<String>,
    /// Explain the categories in this column
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["integers", "explain"])]
    target: Option<String>,
    /// Use these columns, though they look like names or serial numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["integers", "theory"])]
    keep: Vec<String>,
    /// Explain these groups of entities, as in '1,4|2,3,5'; * stands for all the others
    #[arg(long, value_name = "PARTITION")]
    explain: Option<String>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    outputs: Outputs,
    /// Save the theory for --theory, and its explanation for `nofluke apply`
    #[arg(long, value_name = "FILE.nofluke", help_heading = "Output")]
    save: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

pub(crate) fn run(args: Args, quiet: bool) -> anyhow::Result<ExitCode> {
    let path = args.file.as_deref().or(args.theory.as_deref());
    let destinations = args.outputs.open(path.as_slice(), args.save.as_deref())?;
    let table = args.file.as_ref().map(|file| args.format.table(file));
    let model = args.theory.as_ref().map(Model::open).transpose()?;
    let entities = match (&table, &model) {
        (Some(table), _) => {
            Entities::Rows { table, entity: args.entity.as_deref(), keep: &args.keep }
        }
        (_, Some(model)) => Entities::Theory(model),
        _ => Entities::Integers(args.integers.expect("one source is required")),
    };
    let question = args.target.map(Question::Target).or(args.explain.map(Question::Partition));
    let options = Options { question, search: args.search.options() };
    let outcome = args.search.run(quiet, |monitor| {
        let found = nofluke::concepts(entities, &options, monitor);
        found.map_err(|error| path.iter().fold(error, |error, path| error.or_at(path.display())))
    });
    Ok(destinations.deliver_with(&outcome?, Concepts::model))
}
