//! Explains a categorisation, and says how easily a meaningless one is explained as well.

mod account;
mod beam;
mod classifier;
mod expr;
mod labels;
mod learner;
mod list;

use account::Explainer;
pub use classifier::Classifier;
use control::Monitor;
pub use labels::Labels;
use learner::Cost;
use numerics::bits;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::domain::Evaluator;
use crate::{Definition, Settings, Theory};

/// The words of literals, times categories, above which fewer shuffles are made.
const COSTLY: usize = 40_000;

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
    /// Where a list has more than two categories, a short rule for each that has one.
    pub rules: Vec<Rule>,
    /// The entities that it puts in the wrong category.
    pub exceptions: Vec<Exception>,
    /// How many entities have a category.
    pub labelled: usize,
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

/// An entity that an explanation gets wrong.
#[derive(Debug, Clone)]
pub struct Exception {
    /// Its place in the domain.
    pub entity: usize,
    /// Its category.
    pub label: String,
}

/// A permutation test, in which the same search is run on shuffled labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chance {
    /// How many shuffles were explained.
    pub shuffles: usize,
    /// How many got an explanation as good: as short if both are exact, and otherwise as cheap in
    /// exceptions and size together.
    pub as_good: usize,
}

impl Chance {
    /// The chance of so good an explanation if the labels have nothing to do with the entities.
    pub fn p_value(self) -> f64 {
        (self.as_good + 1) as f64 / (self.shuffles + 1) as f64
    }

    /// Whether coincidence is ruled out at the 5% level, unless there were too few shuffles to say.
    pub fn is_significant(self) -> Option<bool> {
        (self.shuffles >= 19).then(|| 20 * (self.as_good + 1) <= self.shuffles + 1)
    }
}

impl Theory {
    /// Explains `labels`, which must have been made for this theory's domain.
    pub fn explain(&self, labels: &Labels, settings: &Settings, monitor: &Monitor) -> Explanation {
        let evaluator = Evaluator::new(&self.domain, &self.domain);
        let explainer = Explainer::new(self, &evaluator, labels, settings, monitor);
        let (cost, account) = explainer.account(&labels.categories, Cost::ENDLESS);
        let classifier = explainer.classifier(&account);
        let groups_by_value = classifier.sole_concept().is_some();
        let has_one_vs_rest = !groups_by_value && labels.names.len() > 2;
        let rules =
            if has_one_vs_rest { self.rules(&explainer, &evaluator, labels) } else { Vec::new() };
        let chance = shuffle(&explainer, labels, cost, settings.seed, monitor);

        let exceptions = exceptions(labels, &classifier.classify(&evaluator));
        let labelled = labels.categories.iter().flatten().count();
        let table = self.domain.table().filter(|_| !exceptions.is_empty());
        let (text, python) = (classifier.text(), classifier.python());
        Explanation {
            definition: Definition { text, python, size: cost.size() },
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

fn shuffle(
    explainer: &Explainer,
    labels: &Labels,
    cost: Cost,
    seed: u64,
    monitor: &Monitor,
) -> Chance {
    let count = if explainer.learner.words() * labels.names.len() > COSTLY { 19 } else { 99 };
    monitor.stage("Explaining shuffled labels", count);
    let trial = |slot: usize| {
        let mut shuffled: Vec<_> = labels.categories.iter().flatten().copied().collect();
        shuffled.shuffle(&mut evo_engine::stream(seed, 0, slot as u64));
        let deal = |own: &Option<u32>| own.and_then(|_| shuffled.pop());
        let categories: Vec<_> = labels.categories.iter().map(deal).collect();
        let is_running = || !monitor.is_halted();
        let rival = is_running().then(|| explainer.account(&categories, cost).0);
        monitor.step();
        rival.filter(|_| is_running()).map(|rival| rival <= cost)
    };
    let outcomes: Vec<_> = (0..count).into_par_iter().filter_map(trial).collect();
    Chance {
        shuffles: outcomes.len(),
        as_good: outcomes.iter().filter(|&&as_good| as_good).count(),
    }
}
