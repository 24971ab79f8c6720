//! Decision lists: a rule for each category in turn, among the entities that earlier rules left.

use numerics::bits::{self, Bits};
use rayon::prelude::*;

use super::expr::Literal;
use super::learner::{Cost, Learner, Limits};
use super::risk::{Rate, RiskRule};

pub(super) struct DecisionList {
    /// Each label's rule, in the order to try them.
    pub(super) rules: Vec<(u32, Literal)>,
    /// The label of whatever is left.
    pub(super) otherwise: u32,
}

/// The members of each category, to find rules for.
pub(super) struct Categories<'a> {
    learner: &'a Learner<'a>,
    members: Vec<Bits>,
    labelled: Bits,
}

impl<'a> Categories<'a> {
    pub(super) fn new(learner: &'a Learner<'a>, labels: &[Option<u32>], count: usize) -> Self {
        let members = |label| bits::collect(labels.iter().map(|&own| own == Some(label)));
        let labelled = bits::collect(labels.iter().map(Option::is_some));
        Self { learner, members: (0..count as u32).map(members).collect(), labelled }
    }

    /// Each category's rule against all the others, if it has one and there is time to find it.
    pub(super) fn alone(&self, limits: Limits) -> Vec<Option<Literal>> {
        let rule = |own| match self.learner.monitor.is_overdue() {
            true => None,
            false => self.rule(own, &self.labelled, limits),
        };
        self.members.par_iter().map(rule).collect()
    }

    /// The orders worth trying: both of two categories, or else the easiest category first, so
    /// that the hardest has the least to be told from.
    pub(super) fn orders(&self) -> Vec<Vec<usize>> {
        if self.members.len() == 2 {
            return vec![vec![0, 1], vec![1, 0]];
        }
        let greedy = self.alone(Limits::GREEDY);
        let mut order: Vec<_> = (0..self.members.len()).collect();
        order.sort_by_cached_key(|&label| {
            let (own, members) = (&self.members[label], bits::count(&self.members[label]));
            let (wrong, size) = greedy[label].as_ref().map_or((members, 0), |rule| {
                let taken = overlap(&rule.table, &self.labelled);
                (members + taken - 2 * overlap(&rule.table, own), rule.size)
            });
            (100 * wrong / members, size, members)
        });
        vec![order]
    }

    /// The list that takes the categories in `order`. It ends early once it is sure to cost more
    /// than `bar`, or after its first rule if the monitor halts.
    pub(super) fn list(
        &self,
        order: &[usize],
        mut limits: Limits,
        bar: Cost,
    ) -> (Cost, DecisionList) {
        limits.size = limits.size.min(bar.room());
        let (mut rules, mut left, mut intruders) = (Vec::new(), self.labelled.clone(), 0);
        for (turn, &label) in order.iter().enumerate() {
            let is_default = turn + 1 == order.len() && self.commonest(&left) == label;
            if is_default || turn > 0 && self.learner.monitor.is_halted() {
                break;
            }
            let own = &self.members[label];
            if let Some(rule) = self.rule(own, &left, limits) {
                intruders += overlap(&rule.table, &bits::without(&left, own));
                left = bits::without(&left, &rule.table);
                rules.push((label as u32, rule));
            }
            if Cost::new(intruders + self.stranded(&order[..=turn], &left), 0) > bar {
                break;
            }
        }
        let otherwise = self.commonest(&left) as u32;
        rules.pop_if(|(label, _)| *label == otherwise);
        let size = rules.iter().map(|(_, rule)| rule.size).sum();
        (
            Cost::new(intruders + self.stranded(order, &left), size),
            DecisionList { rules, otherwise },
        )
    }

    /// The condition with most evidence of making some category likelier, if any has enough.
    pub(super) fn risk(&self) -> Option<RiskRule> {
        let choice = libm::log(self.members.len() as f64);
        let rule = |(label, own): (usize, &Bits)| {
            let others =
                (!self.learner.monitor.is_overdue()).then(|| bits::without(&self.labelled, own))?;
            let (condition, evidence) = self.learner.risk(own, &others)?;
            let evidence = evidence - choice;
            (evidence > 0.0).then_some(RiskRule { label: label as u32, condition, evidence })
        };
        let mut rules: Vec<_> = self.members.par_iter().enumerate().filter_map(rule).collect();
        // Of two categories, one is likelier just where the other is not. The rarer is the news.
        rules.sort_by_key(|rule| bits::count(&self.members[rule.label as usize]));
        rules.into_iter().reduce(|a, b| if b.evidence > a.evidence + 1e-9 { b } else { a })
    }

    /// The rate of a risk's category where its condition holds, and elsewhere.
    pub(super) fn rates(&self, risk: &RiskRule) -> [Rate; 2] {
        self.sides(risk).map(|side| Rate::of(&self.members[risk.label as usize], &side))
    }

    /// The list that names the commonest category on each side of a risk's condition.
    pub(super) fn list_for(&self, risk: &RiskRule) -> DecisionList {
        let [inside, otherwise] = self.sides(risk).map(|side| self.commonest(&side) as u32);
        let rule = (inside != otherwise).then(|| (inside, risk.condition.clone()));
        DecisionList { rules: rule.into_iter().collect(), otherwise }
    }

    fn sides(&self, risk: &RiskRule) -> [Bits; 2] {
        [bits::both, bits::without].map(|side| side(&self.labelled, &risk.condition.table))
    }

    /// The rule for the members of a category among the entities that are `left`.
    fn rule(&self, own: &Bits, left: &Bits, limits: Limits) -> Option<Literal> {
        self.learner.rule(&bits::both(own, left), &bits::without(left, own), limits)
    }

    fn commonest(&self, left: &Bits) -> usize {
        let claim = |&label: &usize| {
            (overlap(&self.members[label], left), bits::count(&self.members[label]))
        };
        (0..self.members.len()).max_by_key(claim).expect("there is a category")
    }

    /// The members of some categories that are `left`, less those that the default could save.
    fn stranded(&self, labels: &[usize], left: &Bits) -> usize {
        let counts = labels.iter().map(|&label| overlap(&self.members[label], left));
        counts.clone().sum::<usize>() - counts.max().unwrap_or(0)
    }
}

fn overlap(a: &Bits, b: &Bits) -> usize {
    bits::count(&bits::both(a, b))
}
