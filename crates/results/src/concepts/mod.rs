//! A theory, what it explains, and the categories that it gives to new entities.

mod explanation;

use concept_former::{Classifier, Conjecture, Definition, Ending, Theory};
use control::Monitor;
pub use explanation::{Exception, Explanation, Rate, Risk, Rule, Verdict};
use metrics::Coverage;
use model_file::{Formation, Model, Saved, TheorySource};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

/// The size up to which a theory's coverage is set beside a random background's.
pub const CONTROL_SIZE: usize = 5;
/// The most entities whose Bell number takes no time to speak of.
const QUICK_BELL: usize = 3000;

/// A theory, with its answer to the user's question.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Concepts {
    /// What each entity is called.
    pub entities: Vec<String>,
    /// How many categorisations there are, unless there was no time to count them.
    pub bell: Bell,
    /// How many the theory reaches.
    pub categorisations: usize,
    /// The mean size of their clearest definitions.
    pub mean_size: Option<f64>,
    /// The mean of one over that size.
    pub mean_clarity: Option<f64>,
    /// How many it had reached by the end of each size.
    pub coverage: Vec<Reach>,
    /// Why its search ended.
    pub ending: Ending,
    /// Whether that search, or the explanation's, was ended early.
    pub cut_short: bool,
    /// Its explanation of a categorisation, if one was asked for.
    pub explanation: Option<Explanation>,
    /// Its conjectures, with those that were refuted.
    pub conjectures: Vec<Conjecture>,
    /// The theory. In JSON, its concepts, clearest first.
    #[serde(rename = "concepts", serialize_with = "as_concepts")]
    #[schemars(with = "Vec<Concept>")]
    pub theory: Theory,
    /// What a random background reaches, up to [`CONTROL_SIZE`].
    #[serde(skip)]
    pub control: Option<Coverage>,
    /// The column that was explained.
    #[serde(skip)]
    pub target: Option<String>,
    /// How the theory was formed, if that is known.
    #[serde(skip)]
    pub formation: Option<Formation>,
    /// The rules that were saved with the theory, which stay with it until a new question.
    #[serde(skip)]
    pub earlier: Option<Classifier>,
}

/// The number of ways to categorise some entities. It is worked out only when it is asked for.
#[derive(Debug, JsonSchema)]
#[schemars(with = "Option<String>")]
pub struct Bell {
    entities: usize,
    monitor: Monitor,
}

impl Bell {
    /// Its decimal digits, unless there are thousands of entities and the job's monitor halts
    /// first.
    pub fn digits(&self) -> Option<String> {
        let gives_up = || self.entities > QUICK_BELL && self.monitor.is_overdue();
        metrics::bell_unless(self.entities, gives_up).map(|number| number.to_string())
    }
}

impl Serialize for Bell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digits().serialize(serializer)
    }
}

/// A theory's coverage up to one size.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Reach {
    /// The size.
    pub size: usize,
    /// The concepts that had been tried.
    pub evaluations: usize,
    /// The categorisations that had been reached.
    pub categorisations: usize,
    /// The same for random tables in place of arithmetic, where that was measured.
    pub random_background: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Concept<'a> {
    definition: String,
    size: usize,
    /// Each entity's category.
    partition: &'a [u32],
    /// For the integers, a Python expression in `x` whose value is the category.
    python: Option<String>,
}

fn as_concepts<S: Serializer>(theory: &Theory, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(theory.concepts().iter().map(|concept| {
        let Definition { text, python, size } = theory.define(concept);
        Concept { definition: text, size, partition: concept.partition.categories(), python }
    }))
}

impl Concepts {
    /// A theory with its explanation, beside what a random background reaches.
    pub fn new(
        theory: Theory,
        explanation: Option<concept_former::Explanation>,
        control: Option<Coverage>,
        monitor: &Monitor,
    ) -> Self {
        let (entities, coverage) = (theory.domain().names(), theory.coverage());
        let reach = |(size, &evaluations)| Reach {
            size,
            evaluations,
            categorisations: coverage.within(size),
            random_background: control
                .as_ref()
                .filter(|_| size <= CONTROL_SIZE)
                .map(|random| random.within(size)),
        };
        Self {
            bell: Bell { entities: entities.len(), monitor: monitor.muted() },
            categorisations: coverage.reached(),
            mean_size: coverage.mean_size(),
            mean_clarity: coverage.mean_clarity(),
            coverage: (1..).zip(theory.effort()).map(reach).collect(),
            ending: theory.ending(),
            cut_short: theory.ending() == Ending::CutShort
                || explanation.as_ref().is_some_and(|found| found.cut_short),
            explanation: explanation.map(|found| Explanation::new(found, &entities)),
            conjectures: theory.conjectures().to_vec(),
            entities,
            theory,
            control,
            target: None,
            formation: None,
            earlier: None,
        }
    }

    /// The model, to save or to apply: the explanation if there is one, and otherwise the theory.
    pub fn model(&self) -> Saved {
        let classifier = self.explanation.as_ref().map(|own| &own.classifier);
        let formation = self.formation.clone().filter(|_| self.ending != Ending::CutShort);
        let kept = || TheorySource::Kept(self.theory.clone().into());
        let model = match classifier.or(self.earlier.as_ref()).cloned() {
            None => Model::Theory(self.theory.clone()),
            Some(classifier) => {
                let theory = formation.map_or_else(kept, TheorySource::Repeatable);
                Model::Explanation { classifier, theory }
            }
        };
        Saved { column: self.target.clone().unwrap_or_default(), time: None, id: None, model }
    }
}

/// A saved explanation's category for each entity of a table.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Categories {
    /// The explanation in words.
    pub definition: String,
    /// What each entity is called.
    pub entities: Vec<String>,
    /// Its category, if it has one.
    pub predictions: Vec<Option<String>>,
}
