//! Concepts, conjectures, and the explanation of a categorisation.

use concept_former::{Classifier, Domain, Labels, Novelty, NoveltyKind, Settings, Theory};
use dataset::Cells;
use metrics::Coverage;
use model_file::{Formation, Model as Kind, TheorySource};
pub use results::concepts::*;
use table_io::Sheet;

use crate::job::Job;
use crate::options::{Integers, Search};
use crate::{Columns, Error, ErrorKind, Model, Monitor, Note, Outcome, Table};

/// The most integers whose coverage is set beside that of a random background.
const MAX_CONTROLLED: usize = 12;
/// A column of mostly numbers with more distinct values than this was not meant as labels.
const FEW_LABELS: usize = 12;

/// What the concepts are about.
#[derive(Debug, Clone, Copy)]
pub enum Entities<'a> {
    /// The integers from 1.
    Integers(Integers),
    /// The rows of a table, or groups of them.
    Rows {
        /// The table.
        table: &'a Table,
        /// The column that groups rows into entities, whose parts they are.
        entity: Option<&'a str>,
        /// Columns to use, though they look like names or serial numbers.
        keep: &'a [String],
    },
    /// Those of a saved theory.
    Theory(&'a Model),
}

impl<'a> From<&'a Table> for Entities<'a> {
    fn from(table: &'a Table) -> Self {
        Self::Rows { table, entity: None, keep: &[] }
    }
}

/// A categorisation to explain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    /// The categories in this column.
    Target(String),
    /// Groups of entities by name, as in `1,4|2,3,5`. A `*` stands for all the others.
    Partition(String),
}

/// What to ask of a theory.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// What to explain, if anything.
    pub question: Option<Question>,
    /// The seed and the effort.
    pub search: Search,
}

/// Invents concepts and conjectures, and explains a categorisation with the clearest of them.
pub fn concepts<'a>(
    entities: impl Into<Entities<'a>>,
    options: &Options,
    monitor: &Monitor,
) -> Result<Outcome<Concepts>, Error> {
    let (entities, mut job) = (entities.into(), Job::new(monitor));
    let (mut question, Search { seed, effort }) = (options.question.clone(), options.search);
    let formed = |domain, question: &Option<Question>| {
        Source::Formed(domain, Formation { effort, target: target(question) })
    };
    let source = match entities {
        Entities::Integers(count) => formed(Domain::Integers(count.0), &None),
        Entities::Rows { table, entity, keep } => {
            formed(read(table, entity, keep, &mut question, &mut job)?, &question)
        }
        Entities::Theory(model) => Source::saved(model)?,
    };
    let settings = Settings { effort, seed, ..Settings::default() };
    let located = |error| match entities {
        Entities::Rows { table, .. } => table.error(error),
        _ => ErrorKind::Concepts(error).into(),
    };
    let labels = question.as_ref().map(|question| labels(question, source.domain(), &mut job));
    let labels = labels.transpose().map_err(located)?;
    let (theory, formation) = source.theory(monitor).map_err(located)?;
    let explanation = labels.map(|labels| theory.explain(&labels, &settings, monitor));
    let control = control(entities, settings).map_err(located)?;
    let found = Concepts::new(theory, explanation, control, monitor);
    let earlier = match entities {
        Entities::Theory(Model { model: Kind::Explanation { classifier, .. }, .. }) => {
            Some(classifier.clone())
        }
        _ => None,
    };
    Ok(job.finish(Concepts { target: target(&question), formation, earlier, ..found }))
}

fn target(question: &Option<Question>) -> Option<String> {
    if let Some(Question::Target(column)) = question { Some(column.clone()) } else { None }
}

/// A theory, or how to form it.
enum Source<'a> {
    Formed(Domain, Formation),
    Kept(&'a Theory),
}

impl<'a> Source<'a> {
    fn saved(model: &'a Model) -> Result<Self, ErrorKind> {
        match &model.model {
            Kind::Theory(theory) => Ok(Self::Kept(theory)),
            Kind::Explanation { theory: TheorySource::Kept(theory), .. } => Ok(Self::Kept(theory)),
            Kind::Explanation { theory: TheorySource::Repeatable(formation), classifier } => {
                Ok(Self::Formed(classifier.domain().clone(), formation.clone()))
            }
            _ => Err(ErrorKind::NotATheory),
        }
    }

    fn domain(&self) -> &Domain {
        match self {
            Self::Formed(domain, _) => domain,
            Self::Kept(theory) => theory.domain(),
        }
    }

    fn theory(
        self,
        monitor: &Monitor,
    ) -> Result<(Theory, Option<Formation>), concept_former::Error> {
        let (domain, formation) = match self {
            Self::Formed(domain, formation) => (domain, formation),
            Self::Kept(theory) => return Ok((theory.clone(), None)),
        };
        let unread = formation.target.as_ref().map(|column| Labels::from_column(&domain, column));
        let settings = Settings { effort: formation.effort, ..Settings::default() };
        let theory = Theory::form(domain, unread.transpose()?.as_ref(), &settings, monitor)?;
        Ok((theory, Some(formation)))
    }
}

/// The entities of a table. A target in `question` becomes its column's exact heading.
fn read(
    table: &Table,
    entity: Option<&str>,
    keep: &[String],
    question: &mut Option<Question>,
    job: &mut Job,
) -> Result<Domain, Error> {
    let sheet = job.read_frame(table)?;
    let entity = entity.map(|name| sheet.find("--entity", name)).transpose()?;
    let target = target(question).map(|name| sheet.find("--target", &name)).transpose()?;
    let kept = keep.iter().map(|name| sheet.find("--keep", name)).collect::<Result<Vec<_>, _>>()?;
    let entities = concept_former::Table::new(&sheet.frame, entity, target, &kept)
        .map_err(|error| located(error, &sheet))?;
    if let Some(at) = target {
        *question = Some(Question::Target(sheet.frame.columns[at].name.clone()));
    }
    if let names @ [_, ..] = entities.naming_columns() {
        let names = wording::quoted(names);
        job.note(Note::Remark(format!(
            "Set aside as names or serial numbers (--keep uses them): {names}"
        )));
    }
    for fault in slips(&sheet, entity) {
        job.note(Note::Warning(format!("a column of numbers was read as labels: {fault}")));
    }
    Ok(Domain::Table(entities))
}

/// Each cell that has turned a column of numbers into labels.
fn slips(sheet: &Sheet, entity: Option<usize>) -> impl Iterator<Item = table_io::Error> {
    let is_suspect = move |&at: &usize| {
        let cells = &sheet.frame.columns[at].cells;
        let is_varied = matches!(cells, Cells::Labels { levels, .. } if levels.len() > FEW_LABELS);
        is_varied && sheet.is_numeric(at) && Some(at) != entity
    };
    (0..sheet.frame.columns.len()).filter(is_suspect).filter_map(|at| sheet.numbers(at).err())
}

fn labels(
    question: &Question,
    domain: &Domain,
    job: &mut Job,
) -> Result<Labels, concept_former::Error> {
    let labels = match question {
        Question::Target(column) => Labels::from_column(domain, column)?,
        Question::Partition(groups) => Labels::parse(domain, groups)?,
    };
    if let Some(column) = labels.grouping_column(domain) {
        job.note(Note::Warning(format!(
            "rows with the same {column:?} share a category; if they are parts of one thing, name \
             that column with --entity"
        )));
    }
    Ok(labels)
}

/// What a random background reaches, where that is quick to find.
fn control(
    entities: Entities,
    settings: Settings,
) -> Result<Option<Coverage>, concept_former::Error> {
    let Entities::Integers(Integers(count @ ..=MAX_CONTROLLED)) = entities else { return Ok(None) };
    let small = Settings { exhaustive_to: Some(CONTROL_SIZE), ..settings };
    concept_former::random_control(count, &small).map(Some)
}

fn located(error: concept_former::Error, sheet: &Sheet) -> Error {
    match error.row() {
        Some(row) => Error::at(sheet.place(row), error),
        None => Error::at(sheet.name(), error),
    }
}

/// Gives each entity of a table the category that a saved explanation puts it in.
pub(crate) fn apply(
    classifier: &Classifier,
    sheet: &Sheet,
    columns: &Columns,
    job: &mut Job,
) -> Result<Categories, Error> {
    let classified = if classifier.domain().table().is_some() {
        let entity = columns.id.as_ref().map(|name| sheet.find("--id", name)).transpose()?;
        classifier.classify_table(&sheet.frame, entity).map(|classified| {
            classified.novelties.iter().for_each(|new| job.note(Note::Warning(warning(new))));
            classified.entities
        })
    } else {
        let at = integer_column(sheet, columns.column.as_deref())?;
        let names = (0..).map(|row| sheet.frame.columns[at].cells.text(row).into_owned());
        let categories = classifier.classify_integers(sheet.numbers(at)?);
        categories.map(|all| all.into_iter().zip(names).map(|(own, name)| (name, own)).collect())
    };
    let classified = classified.map_err(|error| located(error, sheet))?;
    let (entities, predictions) =
        classified.into_iter().map(|(name, category)| (name, category.map(String::from))).unzip();
    Ok(Categories { definition: classifier.text(), entities, predictions })
}

fn warning(Novelty { column, kind }: &Novelty) -> String {
    match kind {
        NoveltyKind::Respelled(pairs) => {
            let pairs = pairs.iter().map(|[new, known]| format!("{new:?} as {known:?}"));
            format!("column {column:?}: read {}", wording::first_few(pairs, 5, ", "))
        }
        NoveltyKind::Unseen(labels) => format!(
            "column {column:?}: the rules were not fitted on {}, and take each for a label unlike \
             any that they name",
            wording::quoted(labels)
        ),
        NoveltyKind::Neither(labels) => format!(
            "column {column:?} had two labels when the rules were fitted, and not {}; an entity \
             gets no category if that depends on one of these",
            wording::quoted(labels)
        ),
        NoveltyKind::Blank(cells) => format!(
            "column {column:?} has {}, and had none when the rules were fitted; an entity gets no \
             category if that depends on one",
            wording::counted(*cells, "blank cell")
        ),
    }
}

fn integer_column(sheet: &Sheet, name: Option<&str>) -> Result<usize, Error> {
    let columns = &sheet.frame.columns;
    match (name, &Vec::from_iter((0..columns.len()).filter(|&at| sheet.is_numeric(at)))[..]) {
        (Some(name), _) => Ok(sheet.find("--column", name)?),
        (None, &[only]) => Ok(only),
        _ => {
            let names = columns.iter().map(|column| column.name.clone()).collect();
            Err(Error::at(sheet.name(), ErrorKind::AmbiguousIntegers(names)))
        }
    }
}
