//! The explanation of a categorisation.

use concept_former::{Classifier, Definition};
use schemars::JsonSchema;
use serde::Serialize;

/// Whether an explanation could be a coincidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// That is ruled out at the 5% level.
    Law,
    /// Shuffled labels do as well too often.
    Luck,
    /// There were too few shuffles to say.
    Untested,
}

/// The clearest concept for a categorisation, or the nearest rules that were found.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Explanation {
    /// One concept, a line for each rule, or a risk with its rates.
    pub definition: String,
    /// For one concept of the integers, a Python expression in `x`.
    pub python: Option<String>,
    /// The nodes in its construction.
    pub size: usize,
    /// Whether it has no exception.
    pub exact: bool,
    /// Whether it could be a coincidence.
    pub verdict: Verdict,
    /// The chance of one so good if the labels had nothing to do with the entities.
    pub p_value: f64,
    /// How many shuffles of the labels were explained.
    pub shuffles: usize,
    /// How many of them got an explanation as good.
    pub shuffles_as_good: usize,
    /// How many entities copy another, exactly or nearly, and so were left out of that test.
    pub copies: usize,
    /// The condition that makes a category likelier, if that is all that was found.
    pub risk: Option<Risk>,
    /// With more than two categories, a short rule for each against the rest.
    pub rules: Vec<Rule>,
    /// The entities that it puts in the wrong category.
    pub exceptions: Vec<Exception>,
    /// How many exceptions there are to putting them all in the commonest.
    pub baseline_exceptions: usize,
    /// Two entities of different categories that no concept can tell apart.
    pub indistinguishable: Option<[String; 2]>,
    /// Whether it is one concept whose values are the categories.
    #[serde(skip)]
    pub groups_by_value: bool,
    /// How many entities have a category.
    #[serde(skip)]
    pub labelled: usize,
    /// Its rules, to apply.
    #[serde(skip)]
    pub classifier: Classifier,
}

/// One conjunction that describes a category, whatever the rules for the others.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Rule {
    /// The category.
    pub category: String,
    /// The property.
    pub definition: String,
    /// For the integers, a Python expression in `x`.
    pub python: Option<String>,
    /// The nodes in its construction.
    pub size: usize,
    /// How many entities the category has.
    pub members: usize,
    /// The members that lack the property.
    pub misses: Vec<String>,
    /// The other entities that have it.
    pub also_takes: Vec<String>,
}

/// A condition that makes a category likelier.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Risk {
    /// The category.
    pub category: String,
    /// The property.
    pub condition: String,
    /// The category's rate where it holds.
    pub inside: Rate,
    /// Its rate elsewhere.
    pub outside: Rate,
}

/// How often some entities are in a category.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct Rate {
    /// The members' share of them.
    pub rate: f64,
    /// How many are in the category.
    pub members: usize,
    /// How many there are.
    pub entities: usize,
}

impl From<concept_former::Risk> for Risk {
    fn from(risk: concept_former::Risk) -> Self {
        let rate = |own: concept_former::Rate| Rate {
            rate: own.share(),
            members: own.members,
            entities: own.entities,
        };
        let (inside, outside) = (rate(risk.inside), rate(risk.outside));
        Self { category: risk.label, condition: risk.condition.text, inside, outside }
    }
}

/// An entity that an explanation gets wrong.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Exception {
    /// Its name.
    pub entity: String,
    /// Its category.
    pub category: String,
}

impl Explanation {
    pub(super) fn new(found: concept_former::Explanation, names: &[String]) -> Self {
        let name = |entity: usize| names[entity].clone();
        let rule = |rule: concept_former::Rule| Rule {
            category: rule.label,
            definition: rule.definition.text,
            python: rule.definition.python,
            size: rule.definition.size,
            members: rule.members,
            misses: rule.missed.into_iter().map(name).collect(),
            also_takes: rule.intruders.into_iter().map(name).collect(),
        };
        let exception = |one: concept_former::Exception| Exception {
            entity: name(one.entity),
            category: one.label,
        };
        let Definition { text, python, size } = found.definition;
        Self {
            definition: text,
            python,
            size,
            exact: found.exceptions.is_empty(),
            verdict: match found.chance.is_significant() {
                Some(true) => Verdict::Law,
                Some(false) => Verdict::Luck,
                None => Verdict::Untested,
            },
            p_value: found.chance.p_value(),
            shuffles: found.chance.shuffles,
            shuffles_as_good: found.chance.as_good,
            copies: found.copies,
            risk: found.risk.map(Risk::from),
            rules: found.rules.into_iter().map(rule).collect(),
            exceptions: found.exceptions.into_iter().map(exception).collect(),
            baseline_exceptions: found.baseline,
            indistinguishable: found.twins.map(|twins| twins.map(name)),
            groups_by_value: found.groups_by_value,
            labelled: found.labelled,
            classifier: found.classifier,
        }
    }
}
