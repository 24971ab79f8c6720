//! The mutations of decide-raw, with steps scaled to the data.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::rule::Clauses;
use crate::{Columns, MAX_INPUTS, Perceptron, Rule};

/// A way to change a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mutation {
    /// Raises or lowers a threshold, which is the coefficient of the constant input.
    Threshold,
    /// Raises or lowers the coefficient of an input.
    Coefficient,
    /// Shrinks a perceptron's coefficients together, or one of them to zero.
    Coarsen,
    /// Adds a perceptron to a clause.
    AddPerceptron,
    /// Removes a perceptron from a clause.
    RemovePerceptron,
    /// Adds a clause: one new perceptron, or a copy of a clause with one replaced.
    AddClause,
    /// Removes a clause.
    RemoveClause,
}

impl Mutation {
    /// Every mutation, with how often it is drawn.
    const ODDS: [(Self, u32); 7] = [
        (Self::Threshold, 6),
        (Self::Coefficient, 6),
        (Self::Coarsen, 2),
        (Self::AddPerceptron, 3),
        (Self::RemovePerceptron, 1),
        (Self::AddClause, 3),
        (Self::RemoveClause, 1),
    ];
}

/// Makes and changes rules to suit some data.
#[derive(Debug, Clone, Copy)]
pub struct Mutator<'a> {
    /// The data. Inputs that never vary in it are not used.
    pub columns: &'a Columns,
    /// How many of the inputs may be used, counting from the first.
    pub inputs: usize,
    /// The most perceptrons in a rule.
    pub max_size: usize,
    /// The greatest step of a coefficient, as a share of the spread of its perceptron's sum.
    pub reach: f64,
}

/// A perceptron being edited: `weights · inputs > threshold`.
#[derive(Clone, Copy)]
struct Draft {
    weights: [i64; MAX_INPUTS],
    threshold: i64,
}

impl Draft {
    fn of(test: &Perceptron) -> Self {
        Self { weights: test.weights.map(i64::from), threshold: test.threshold }
    }

    fn finish(self, negated: bool) -> Option<Perceptron> {
        let test = Perceptron::new(&self.weights, self.threshold)?;
        Some(if negated { test.negation() } else { test })
    }
}

impl Mutator<'_> {
    /// How often a draw that changes nothing, or breaks a limit, is made again.
    const TRIES: usize = 16;
    /// Steps range over this many halvings below the reach.
    const OCTAVES: u32 = 7;

    /// A perceptron on one or two inputs that splits the data.
    pub fn perceptron(&self, rng: &mut impl Rng) -> Perceptron {
        let mut draft = Draft { weights: [0; MAX_INPUTS], threshold: 0 };
        let first = self.input(rng);
        draft.weights[first] = 1;
        if rng.random_ratio(3, 4) {
            draft.threshold = self.sum(&draft, rng.random_range(0..self.columns.rows()));
        }
        let negated = rng.random();
        let simple = draft.finish(negated).expect("one weight of 1 is within the limits");
        let tilted = rng.random_ratio(1, 3).then(|| self.tilt(draft, rng).finish(negated));
        tilted.flatten().unwrap_or(simple)
    }

    /// `rule` after one random mutation, or unchanged if none could be found.
    pub fn mutate(&self, rule: &Rule, rng: &mut impl Rng) -> Rule {
        let attempt = |_| {
            let &(mutation, _) = Mutation::ODDS.choose_weighted(rng, |odds| odds.1).ok()?;
            self.apply(mutation, rule, rng)
        };
        (0..Self::TRIES).find_map(attempt).unwrap_or_else(|| rule.clone())
    }

    /// `rule` after this mutation, unless that changes nothing or breaks a limit.
    pub fn apply(&self, mutation: Mutation, rule: &Rule, rng: &mut impl Rng) -> Option<Rule> {
        let mut clauses = rule.clauses().to_vec();
        let clause = rng.random_range(0..clauses.len());
        let at = rng.random_range(0..clauses[clause].len());
        let test = clauses[clause][at];
        let (draft, place) = (Draft::of(&test), &mut clauses[clause][at]);
        match mutation {
            Mutation::Threshold => *place = self.slide(draft, rng).finish(test.negated)?,
            Mutation::Coefficient => *place = self.tilt(draft, rng).finish(test.negated)?,
            Mutation::Coarsen => *place = self.coarsen(draft, rng).finish(test.negated)?,
            Mutation::AddPerceptron => clauses[clause].push(self.newcomer(&test, rng)?),
            Mutation::RemovePerceptron => drop(clauses[clause].remove(at)),
            Mutation::AddClause => {
                let mut added = if rng.random() { clauses[clause].clone() } else { vec![test] };
                let at = at.min(added.len() - 1);
                added[at] = self.newcomer(&test, rng)?;
                clauses.push(added);
            }
            Mutation::RemoveClause => drop(clauses.remove(clause)),
        }
        self.within_limit(rule, clauses)
    }

    /// `mother` with one clause replaced by one of `father`'s, if that is new and small enough.
    pub fn recombine(&self, mother: &Rule, father: &Rule, rng: &mut impl Rng) -> Option<Rule> {
        let mut clauses = mother.clauses().to_vec();
        let at = rng.random_range(0..clauses.len());
        clauses[at] = father.clauses().choose(rng)?.clone();
        self.within_limit(mother, clauses)
    }

    /// A perceptron to add: a fresh one, or one near `neighbour`, which bends its boundary.
    fn newcomer(&self, neighbour: &Perceptron, rng: &mut impl Rng) -> Option<Perceptron> {
        match rng.random_ratio(1, 3) {
            true => self.tilt(Draft::of(neighbour), rng).finish(neighbour.negated),
            false => Some(self.perceptron(rng)),
        }
    }

    fn within_limit(&self, parent: &Rule, clauses: Clauses) -> Option<Rule> {
        Rule::new(parent.form(), clauses)
            .filter(|rule| rule.size() <= self.max_size && rule != parent)
    }

    fn slide(&self, draft: Draft, rng: &mut impl Rng) -> Draft {
        Draft { threshold: draft.threshold + whole(self.step(&draft, rng)), ..draft }
    }

    fn tilt(&self, draft: Draft, rng: &mut impl Rng) -> Draft {
        // Half the time, an input that the perceptron already weighs.
        let input = if rng.random() { self.input(rng) } else { weighed(&draft, rng) };
        let change = self.step(&draft, rng) / self.spread(input);
        // A change of less than 1 is made by enlarging the other weights instead.
        let finer = if rng.random() { (1.0 / change.abs()).clamp(1.0, 64.0) as i64 } else { 1 };
        let mut weights = draft.weights.map(|weight| weight * finer);
        weights[input] += whole(change * finer as f64);
        self.pivot(&draft, weights, finer as f64, rng)
    }

    fn coarsen(&self, draft: Draft, rng: &mut impl Rng) -> Draft {
        let (mut weights, mut scale) = (draft.weights, 1.0);
        if rng.random() {
            weights[weighed(&draft, rng)] = 0;
        } else {
            scale = rng.random_range(0.1..0.9);
            weights = weights.map(|weight| (weight as f64 * scale).round() as i64);
        }
        self.pivot(&draft, weights, scale, rng)
    }

    /// New weights, about `scale` times the old, with the boundary turned about a row close to it.
    /// Turned about the origin, it would usually swing clear of the data.
    fn pivot(
        &self,
        old: &Draft,
        weights: [i64; MAX_INPUTS],
        scale: f64,
        rng: &mut impl Rng,
    ) -> Draft {
        let rows: [usize; 8] = std::array::from_fn(|_| rng.random_range(0..self.columns.rows()));
        let gap = |row| old.threshold - self.sum(old, row);
        let row = rows.into_iter().min_by_key(|&row| gap(row).abs()).unwrap_or(0);
        let turned = Draft { weights, threshold: 0 };
        let threshold = self.sum(&turned, row).saturating_add((gap(row) as f64 * scale) as i64);
        Draft { threshold, ..turned }
    }

    /// A signed change to the perceptron's sum, about evenly spread over its orders of magnitude.
    fn step(&self, draft: &Draft, rng: &mut impl Rng) -> f64 {
        let weights = draft.weights.iter().take(self.inputs).enumerate();
        let spread: f64 = weights.map(|(input, &w)| w.abs() as f64 * self.spread(input)).sum();
        let halved = f64::from(1 << rng.random_range(0..Self::OCTAVES));
        let size = spread * self.reach * rng.random_range(0.5..1.0) / halved;
        if rng.random() { size } else { -size }
    }

    fn sum(&self, draft: &Draft, row: usize) -> i64 {
        let term = |input| draft.weights[input] * i64::from(self.columns.value(input, row));
        (0..self.inputs).filter(|&input| draft.weights[input] != 0).map(term).sum()
    }

    fn spread(&self, input: usize) -> f64 {
        self.columns.columns[input].spread.max(0.5)
    }

    /// An input that varies, if any does.
    fn input(&self, rng: &mut impl Rng) -> usize {
        let mut draws = (0..Self::TRIES).map(|_| rng.random_range(0..self.inputs));
        draws.find(|&input| self.columns.columns[input].spread > 0.0).unwrap_or(0)
    }
}

fn weighed(draft: &Draft, rng: &mut impl Rng) -> usize {
    let mut used = (0..MAX_INPUTS).filter(|&input| draft.weights[input] != 0);
    used.nth(rng.random_range(0..used.clone().count())).unwrap_or(0)
}

/// The nearest whole number that is not zero.
fn whole(change: f64) -> i64 {
    change.abs().round().clamp(1.0, 1e12).copysign(change) as i64
}
