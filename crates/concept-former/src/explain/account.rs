//! The cheapest account of some labels: a concept that the theory has ready, or else rules.

use std::collections::BTreeMap;

use control::Monitor;
use metrics::Partition;

use super::classifier::{Case, Classifier};
use super::expr::Literal;
use super::learner::{Cost, Learner, Limits};
use super::list::{Categories, DecisionList};
use super::risk::RiskRule;
use crate::construction::{Constructions, Id};
use crate::domain::Evaluator;
use crate::rules::Shape;
use crate::{Definition, Labels, Risk, Settings, Theory};

pub(super) enum Account {
    Concept(Id),
    Rules(DecisionList),
}

pub(super) struct Explainer<'a> {
    theory: &'a Theory,
    evaluator: &'a Evaluator<'a>,
    labels: &'a Labels,
    /// The concepts that do not read the target, by their categorisations.
    ready: BTreeMap<&'a Partition, Id>,
    learner: Learner<'a>,
    limits: Limits,
}

impl<'a> Explainer<'a> {
    pub(super) fn new(
        theory: &'a Theory,
        evaluator: &'a Evaluator<'a>,
        labels: &'a Labels,
        settings: &Settings,
        monitor: &'a Monitor,
    ) -> Self {
        let reads =
            |id, target| theory.steps.givens(id).iter().any(|g| g.attribute() == Some(target));
        let is_fair = |id| labels.target.is_none_or(|target| !reads(id, target));
        let fair: Vec<_> = theory.concepts.iter().filter(|concept| is_fair(concept.id)).collect();
        let ids: Vec<_> = fair.iter().map(|concept| concept.id).collect();
        let learner = Learner::new(theory, evaluator, &ids, labels.target, monitor);
        let ready = fair.iter().map(|concept| (&concept.partition, concept.id)).collect();
        Self { theory, evaluator, labels, ready, learner, limits: Limits::full(settings.effort) }
    }

    /// Accounts for `categories`, which are the labels or a shuffle of them. It gives up on rules
    /// that are sure to cost more than `bar`.
    pub(super) fn account(&self, categories: &[Option<u32>], bar: Cost) -> (Cost, Account) {
        let partition: Option<Partition> = categories.iter().copied().collect();
        let ready = partition.and_then(|partition| self.ready.get(&partition)).copied();
        let ready =
            ready.map(|id| (Cost::new(0, self.theory.steps.size(id)), Account::Concept(id)));
        // A table's search is too short to be sure that its concept is the clearest.
        let bar = match ready {
            Some(found) if self.theory.domain.table().is_none() => return found,
            Some((cost, _)) if cost < bar => cost,
            _ => bar,
        };
        let categories = self.members(categories);
        let lists = categories.orders().into_iter().map(|order| {
            let (cost, list) = categories.list(&order, self.limits, bar);
            (cost, Account::Rules(list))
        });
        let cheapest = ready.into_iter().chain(lists).reduce(|a, b| if b.0 < a.0 { b } else { a });
        cheapest.expect("there is at least one order")
    }

    /// The strongest risk among `categories`, if one is worth its condition.
    pub(super) fn risk(&self, categories: &[Option<u32>]) -> Option<RiskRule> {
        self.members(categories).risk()
    }

    /// A risk with its rates among all the labels, and the account that follows from it.
    pub(super) fn account_by(&self, rule: &RiskRule) -> (Risk, Account) {
        let (categories, mut steps) =
            (self.members(&self.labels.categories), Constructions::default());
        let condition = rule.condition.expr.build(&self.theory.steps, &mut steps);
        let [inside, outside] = categories.rates(rule);
        let risk = Risk {
            label: self.labels.names[rule.label as usize].clone(),
            condition: Definition::new(&self.theory.domain, &steps, condition),
            inside,
            outside,
        };
        (risk, Account::Rules(categories.list_for(rule)))
    }

    /// The words in all literals, times the categories, which sets the time that an account takes.
    pub(super) fn words(&self) -> usize {
        self.learner.words() * self.labels.names.len()
    }

    fn members(&self, categories: &[Option<u32>]) -> Categories<'_> {
        Categories::new(&self.learner, categories, self.labels.names.len())
    }

    /// A short rule for each category alone, where one beats "never".
    pub(super) fn one_vs_rest_rules(&self) -> (Constructions, Vec<Case>) {
        let rules = self.members(&self.labels.categories).alone(self.limits.short());
        let rules: Vec<_> =
            (0..).zip(rules).filter_map(|(label, rule)| Some((label, rule?))).collect();
        let mut steps = Constructions::default();
        let cases = self.cases(&rules, &mut steps);
        (steps, cases)
    }

    fn cases(&self, rules: &[(u32, Literal)], steps: &mut Constructions) -> Vec<Case> {
        let case = |(label, rule): &(u32, Literal)| Case {
            concept: rule.expr.build(&self.theory.steps, steps),
            key: 1,
            label: *label,
        };
        rules.iter().map(case).collect()
    }

    pub(super) fn classifier(&self, account: &Account) -> Classifier {
        let (source, mut steps) = (&self.theory.steps, Constructions::default());
        let (cases, otherwise) = match account {
            Account::Rules(list) => (self.cases(&list.rules, &mut steps), Some(list.otherwise)),
            Account::Concept(id) => {
                let (concept, shape) = (steps.import(source, &[*id])[0], source.shape(*id));
                let table = self.evaluator.concept(source, *id);
                let keys = self.evaluator.keys(shape, &table).zip(&self.labels.categories);
                let keys: BTreeMap<_, _> = keys.filter_map(|(key, &l)| Some((l?, key))).collect();
                let mut cases: Vec<_> =
                    keys.into_iter().map(|(label, key)| Case { concept, key, label }).collect();
                let is_rule = shape == Shape::Property && cases.len() == 2;
                let failing = cases.iter().position(|case| is_rule && case.key == 0);
                let otherwise = failing.map(|at| cases.remove(at).label);
                (cases, otherwise)
            }
        };
        let (domain, labels) = (self.theory.domain.clone(), self.labels.names.clone());
        Classifier { domain, steps, labels, cases, otherwise }
    }
}
