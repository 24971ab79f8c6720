use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use clap::ArgGroup;
use concept_former::{Domain, Error, Labels, MAX_INTEGERS, Settings, Table, Theory};
use dataset::{Cells, Column};
use metrics::Coverage;
use model_file::{Model, Saved};
use table_io::{Columns, Sheet};
use views::concepts::{Applied, CONTROL_SIZE, Formed};

use crate::input::{Format, Input};
use crate::output::Outputs;
use crate::search::Search;

/// The most integers whose coverage is set beside that of a random background.
const MAX_CONTROLLED: usize = 12;
/// A column of mostly numbers with more distinct values than this was not meant as labels.
const FEW_LABELS: usize = 12;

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
    #[arg(long, group = "source", value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_INTEGERS as i64))]
    integers: Option<u8>,
    /// Answer from a theory that --save wrote, without forming it again
    #[arg(long, group = "source", value_name = "FILE.nofluke")]
    theory: Option<PathBuf>,
    /// The column that groups rows into entities, whose parts they are [default: a row is an entity]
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

/// What to form a theory of, or the theory itself.
enum Source {
    Domain(Domain),
    Saved(Box<Theory>),
}

pub(crate) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    args.search.threads.start()?;
    let path = args.file.as_deref().or(args.theory.as_deref());
    let mut destinations = args.outputs.open(path.as_slice(), args.save.as_deref())?;
    let (source, target) = source(args, quiet)?;
    let in_file =
        |error: Error| path.map_or_else(|| anyhow!("{error}"), |file| located(&error, file, None));
    let labels = labels(args, &source, target.as_deref()).map_err(in_file)?;

    let effort = args.search.effort.get();
    let settings = Settings { effort, seed: args.search.seed, ..Settings::default() };
    let found = args.search.watch(quiet, |monitor| {
        let theory = match source {
            Source::Domain(domain) => Theory::form(domain, labels.as_ref(), &settings, monitor)?,
            Source::Saved(theory) => *theory,
        };
        let explanation = labels.map(|labels| theory.explain(&labels, &settings, monitor));
        Ok((theory, explanation, control(args, &settings)?))
    })?;
    let (mut theory, explanation, control) = found.map_err(in_file)?;
    if let Some(explanation) = &explanation {
        theory.classifier = Some(explanation.classifier.clone());
    }
    let columns = Columns { column: target.unwrap_or_default(), time: None, id: None };
    destinations.save(&columns, || Model::Theory(theory.clone().into()))?;
    let (explanation, control) = (explanation.as_ref(), control.as_ref());
    destinations.deliver(&Formed { theory: &theory, explanation, control }, &[])
}

/// The source, and the heading of the target column.
fn source(args: &Args, quiet: bool) -> anyhow::Result<(Source, Option<String>)> {
    if let Some(file) = &args.theory {
        return Ok((Source::Saved(read_theory(file)?), args.target.clone()));
    }
    let Some(file) = &args.file else {
        let count = args.integers.expect("one source is required");
        return Ok((Source::Domain(Domain::Integers(count.into())), None));
    };
    let sheet = args.format.read_frame(file, quiet)?;
    let find = |option, name: &Option<String>| {
        name.as_ref().map(|name| sheet.find(option, name)).transpose()
    };
    let (entity, target) = (find("--entity", &args.entity)?, find("--target", &args.target)?);
    let kept =
        args.keep.iter().map(|name| sheet.find("--keep", name)).collect::<Result<Vec<_>, _>>()?;
    let table = Table::new(&sheet.frame, entity, target, &kept)
        .map_err(|error| located(&error, file, Some(&sheet)))?;
    note_columns(&sheet, &table, entity, quiet);
    let heading = target.map(|at| sheet.frame.columns[at].name.clone());
    Ok((Source::Domain(Domain::Table(table)), heading))
}

/// The categorisation to explain, if one was asked for.
fn labels(args: &Args, source: &Source, target: Option<&str>) -> Result<Option<Labels>, Error> {
    let domain = match source {
        Source::Domain(domain) => domain,
        Source::Saved(theory) => theory.domain(),
    };
    let labels = match (target, &args.explain) {
        (Some(column), _) => Labels::from_column(domain, column)?,
        (None, Some(groups)) => Labels::parse(domain, groups)?,
        (None, None) => return Ok(None),
    };
    if let Some(column) = labels.grouping_column(domain) {
        eprintln!(
            "warning: rows with the same {column:?} share a category; if they are parts of one \
             thing, name that column with --entity"
        );
    }
    Ok(Some(labels))
}

/// What a random background reaches, where that is quick to find.
fn control(args: &Args, settings: &Settings) -> Result<Option<Coverage>, Error> {
    let small = Settings { exhaustive_to: Some(CONTROL_SIZE), ..settings.clone() };
    let count = args.integers.map(usize::from).filter(|&count| count <= MAX_CONTROLLED);
    count.map(|count| concept_former::random_control(count, &small)).transpose()
}

/// Says which columns were not used, and warns of numbers that a slip has turned into labels.
fn note_columns(sheet: &Sheet, table: &Table, entity: Option<usize>, quiet: bool) {
    if !quiet && !table.naming_columns().is_empty() {
        let names: Vec<_> = table.naming_columns().iter().map(|name| format!("{name:?}")).collect();
        eprintln!("Set aside as names or serial numbers (--keep uses them): {}", names.join(", "));
    }
    for (at, Column { cells, .. }) in sheet.frame.columns.iter().enumerate() {
        let is_varied = matches!(cells, Cells::Labels { levels, .. } if levels.len() > FEW_LABELS);
        let is_suspect = is_varied && sheet.is_numeric(at) && Some(at) != entity;
        if let Some(fault) = sheet.numbers(at).err().filter(|_| is_suspect) {
            eprintln!("warning: a column of numbers was read as labels: {fault}");
        }
    }
}

fn read_theory(file: &Path) -> anyhow::Result<Box<Theory>> {
    let saved = File::open(file).map_err(Into::into).and_then(Saved::read);
    match saved.with_context(|| file.display().to_string())?.model {
        Model::Theory(theory) => Ok(theory),
        _ => bail!(
            "{}: it is not a theory; give a file that `nofluke concepts` saved",
            file.display()
        ),
    }
}

/// An error with its file, and its line if it has one.
fn located(error: &Error, file: &Path, sheet: Option<&Sheet>) -> anyhow::Error {
    let line = sheet.zip(error.row()).map(|(sheet, row)| format!(", line {}", sheet.line(row)));
    anyhow!("{}{}: {error}", file.display(), line.unwrap_or_default())
}

/// Gives each entity of a file the category that a saved theory's explanation puts it in.
pub(super) fn apply<'a>(
    theory: &'a Theory,
    model: &Path,
    sheet: &Sheet,
    input: &Input,
) -> anyhow::Result<Applied<'a>> {
    let definition = theory.kept_explanation().map_err(|error| located(&error, model, None))?;
    let (file, options) = (&input.file, input.options());
    let in_file = |error| located(&error, file, Some(sheet));
    let predictions = if theory.domain().table().is_some() {
        let entity = options.id.map(|name| sheet.find("--id", &name)).transpose()?;
        theory.classify_table(&sheet.frame, entity).map_err(in_file)?
    } else {
        let numbers = sheet.numbers(integer_column(sheet, options.column.as_deref(), file)?)?;
        let name = |number: &f64| if number.is_nan() { String::new() } else { number.to_string() };
        numbers.iter().map(name).zip(theory.classify_integers(numbers).map_err(in_file)?).collect()
    };
    Ok(Applied { definition, predictions })
}

fn integer_column(sheet: &Sheet, name: Option<&str>, file: &Path) -> anyhow::Result<usize> {
    if let Some(name) = name {
        return Ok(sheet.find("--column", name)?);
    }
    let columns = &sheet.frame.columns;
    let numeric: Vec<_> = (0..columns.len()).filter(|&at| sheet.is_numeric(at)).collect();
    let names: Vec<_> = columns.iter().map(|column| &column.name).collect();
    ensure!(
        numeric.len() == 1,
        "{}: choose the integers among {names:?} with --column",
        file.display()
    );
    Ok(numeric[0])
}
