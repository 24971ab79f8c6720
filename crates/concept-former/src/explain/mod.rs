//! Explains a categorisation, and says how easily a meaningless one is explained as well.

mod account;
mod beam;
mod chance;
mod classifier;
mod expr;
mod labels;
mod learner;
mod list;
mod risk;

use account::Explainer;
pub use chance::Chance;
pub use classifier::{Classified, Classifier};
use control::Monitor;
pub use labels::Labels;
use learner::Cost;
use numerics::bits;
pub use risk::Rate;

use crate::copies::without_copies;
use crate::domain::Evaluator;
use crate::{Definition, Settings, Theory};

/// The clearest concept for a categorisation, or the nearest rules that were found.
///
/// Its exceptions are among the entities that it was chosen on, so they are no measure of how well
/// it predicts.
#[derive(Debug, Clone)]
pub struct Explanation {
    /// One concept, or a line for each rule. Its size is the sum over the rules.
    pub definition: Definition,
    /// Whether it is one concept whose values are the categories, and not a list of rules.
    pub groups_by_value: bool,
    /// What it rests on, if the labels follow the inputs only as a risk. The definition then gives
    /// its rates, and the classifier names the commonest category on each side of it.
    pub risk: Option<Risk>,
    /// Where a list has more than two categories, a short rule for each that has one.
    pub rules: Vec<Rule>,
    /// The entities that it puts in the wrong category.
    pub exceptions: Vec<Exception>,
    /// How many entities have a category.
    pub labelled: usize,
    /// How many of those copy another, and so were left out of the test of chance.
    pub copies: usize,
    /// The exceptions to putting them all in the commonest.
    pub baseline: usize,
    /// Two entities of different categories that no concept can tell apart.
    pub twins: Option<[usize; 2]>,
    /// How shuffled labels fare.
    pub chance: Chance,
    /// Whether the time limit or the user stopped the search or the shuffles.
    pub cut_short: bool,
    /// The form to save.
    pub classifier: Classifier,
}

/// One conjunction that describes a category, whatever the rules for the others.
#[derive(Debug, Clone)]
pub struct Rule {
    /// The category.
    pub label: String,
    /// The property.
    pub definition: Definition,
    /// How many entities the category has.
    pub members: usize,
    /// The members that lack the property.
    pub missed: Vec<usize>,
    /// The other entities that have it.
    pub intruders: Vec<usize>,
}

/// A condition that makes a category likelier.
#[derive(Debug, Clone)]
pub struct Risk {
    /// The category.
    pub label: String,
    /// The property.
    pub condition: Definition,
    /// The category's rate where it holds.
    pub inside: Rate,
    /// Its rate elsewhere.
    pub outside: Rate,
}

impl Risk {
    fn definition(&self) -> Definition {
        let Self { label, condition, inside, outside } = self;
        let [inside, outside] =
            [inside, outside].map(|rate| wording::significant(100.0 * rate.share(), 2));
        let text =
            format!("{label} in {inside}% if {}\notherwise {label} in {outside}%", condition.text);
        Definition { text, ..condition.clone() }
    }
}

/// An entity that an explanation gets wrong.
#[derive(Debug, Clone)]
pub struct Exception {
    /// Its place in the domain.
    pub entity: usize,
    /// Its category.
    pub label: String,
}

impl Theory {
    /// Explains `labels`, which must have been made for this theory's domain.
    pub fn explain(&self, labels: &Labels, settings: &Settings, monitor: &Monitor) -> Explanation {
        let evaluator = Evaluator::new(&self.domain, &self.domain);
        let explainer = Explainer::new(self, &evaluator, labels, settings, monitor);
        let (cost, account) = explainer.account(&labels.categories, Cost::ENDLESS);
        let has_one_vs_rest =
            labels.names.len() > 2 && explainer.classifier(&account).sole_concept().is_none();
        let rules =
            if has_one_vs_rest { self.rules(&explainer, &evaluator, labels) } else { Vec::new() };

        let separate = self.separate(labels, &evaluator, monitor);
        let separate_cost = match separate == labels.categories {
            true => cost,
            false => explainer.account(&separate, Cost::ENDLESS).0,
        };
        let (chance, risk) =
            chance::test(&explainer, &separate, separate_cost, settings.seed, monitor);
        let (risk, by_risk) =
            risk.filter(|_| !cost.is_exact()).map(|rule| explainer.account_by(&rule)).unzip();

        let classifier = explainer.classifier(&by_risk.unwrap_or(account));
        let groups_by_value = classifier.sole_concept().is_some();
        let exceptions = exceptions(labels, &classifier.classify(&evaluator));
        let labelled = labels.categories.iter().flatten().count();
        let table = self.domain.table().filter(|_| !exceptions.is_empty());
        let own = || Definition {
            text: classifier.text(),
            python: classifier.python(),
            size: cost.size(),
        };
        Explanation {
            definition: risk.as_ref().map_or_else(own, Risk::definition),
            risk,
            copies: labelled - separate.iter().flatten().count(),
            groups_by_value,
            rules,
            labelled,
            baseline: labelled - labels.commonest(),
            twins: table.and_then(|t| t.twins(&evaluator.world, labels.target, &labels.categories)),
            exceptions,
            chance,
            cut_short: monitor.is_halted(),
            classifier,
        }
    }

    /// The categories of the entities that are separate evidence.
    fn separate(
        &self,
        labels: &Labels,
        evaluator: &Evaluator,
        monitor: &Monitor,
    ) -> Vec<Option<u32>> {
        match self.domain.table() {
            Some(table) => {
                without_copies(table, &evaluator.world, labels.target, &labels.categories, monitor)
            }
            None => labels.categories.clone(),
        }
    }

    fn rules(&self, explainer: &Explainer, evaluator: &Evaluator, labels: &Labels) -> Vec<Rule> {
        let (steps, cases) = explainer.one_vs_rest_rules();
        let rule = |case: &classifier::Case| {
            let table = evaluator.concept(&steps, case.concept);
            let having = |is_member: bool, holds: bool| -> Vec<_> {
                let fits = |&entity: &usize| {
                    labels.categories[entity].is_some_and(|own| (own == case.label) == is_member)
                        && bits::get(&table, entity) == holds
                };
                (0..labels.categories.len()).filter(fits).collect()
            };
            Rule {
                label: labels.names[case.label as usize].clone(),
                definition: Definition::new(&self.domain, &steps, case.concept),
                members: labels.members(case.label),
                missed: having(true, false),
                intruders: having(false, true),
            }
        };
        cases.iter().map(rule).collect()
    }
}

/// The labelled entities that are `given` another category, or none.
fn exceptions(labels: &Labels, given: &[Option<u32>]) -> Vec<Exception> {
    let wrong = |(entity, own): (usize, &Option<u32>)| {
        let own = own.filter(|&own| given[entity] != Some(own))?;
        Some(Exception { entity, label: labels.names[own as usize].clone() })
    };
    labels.categories.iter().enumerate().filter_map(wrong).collect()
}
