use serde::{Deserialize, Serialize};

use crate::Perceptron;

/// The most perceptrons in a rule, which bounds the work of simplifying one.
pub(crate) const MAX_PERCEPTRONS: usize = 64;

/// How perceptrons are joined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// An AND of clauses, each an OR of perceptrons.
    Cnf,
    /// An OR of clauses, each an AND of perceptrons.
    Dnf,
}

pub(crate) type Clauses = Vec<Vec<Perceptron>>;

/// Perceptrons in a normal form, simplified.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Rule {
    form: Form,
    clauses: Clauses,
}

impl Rule {
    /// The simplest way to write these clauses. Empty clauses are ignored. It is absent if it
    /// is found to be constant, or if there are more than 64 perceptrons.
    pub fn new(form: Form, mut clauses: Clauses) -> Option<Self> {
        if clauses.iter().map(Vec::len).sum::<usize>() > MAX_PERCEPTRONS {
            return None;
        }
        // A DNF is the negation of the CNF of its negated perceptrons, so one method serves both.
        let to_or_from_cnf = |clauses: &mut Clauses| {
            if form == Form::Dnf {
                clauses.iter_mut().flatten().for_each(|test| *test = test.negation());
            }
        };
        to_or_from_cnf(&mut clauses);
        simplify_cnf(&mut clauses);
        to_or_from_cnf(&mut clauses);
        clauses.iter_mut().for_each(|clause| clause.sort_by_key(Perceptron::rank));
        clauses.sort_by(|a, b| a.iter().map(Perceptron::rank).cmp(b.iter().map(Perceptron::rank)));
        (!clauses.is_empty()).then_some(Self { form, clauses })
    }

    /// The rule that is one perceptron.
    pub fn single(form: Form, test: Perceptron) -> Self {
        Self { form, clauses: vec![vec![test]] }
    }

    /// Its normal form.
    pub fn form(&self) -> Form {
        self.form
    }

    /// Its clauses.
    pub fn clauses(&self) -> &[Vec<Perceptron>] {
        &self.clauses
    }

    /// Its perceptrons, as often as each is written.
    pub fn perceptrons(&self) -> impl Iterator<Item = &Perceptron> {
        self.clauses.iter().flatten()
    }

    /// How many perceptrons are written.
    pub fn size(&self) -> usize {
        self.perceptrons().count()
    }

    /// How many inputs a row needs: one more than the last that is weighed.
    pub fn inputs_needed(&self) -> usize {
        self.perceptrons()
            .flat_map(Perceptron::terms)
            .map(|(input, _)| input + 1)
            .max()
            .unwrap_or(0)
    }

    /// The rule that fires exactly where this one does not. By De Morgan, it has the other form.
    pub fn negation(&self) -> Self {
        let form = if self.form == Form::Cnf { Form::Dnf } else { Form::Cnf };
        Self { form, clauses: self.mapped(Perceptron::negation) }
    }

    /// The same rule for data in which `offset` has been added to one input.
    pub fn shifted(&self, input: usize, offset: i32) -> Self {
        Self { form: self.form, clauses: self.mapped(|test| test.shifted(input, offset)) }
    }

    /// Whether it fires on one row, given as for [`Perceptron::fires`].
    pub fn fires(&self, inputs: &[i128], denominator: u64) -> bool {
        let fires = |test: &Perceptron| test.fires(inputs, denominator);
        match self.form {
            Form::Cnf => self.clauses.iter().all(|clause| clause.iter().any(fires)),
            Form::Dnf => self.clauses.iter().any(|clause| clause.iter().all(fires)),
        }
    }

    fn mapped(&self, change: impl Fn(Perceptron) -> Perceptron) -> Clauses {
        self.clauses
            .iter()
            .map(|clause| clause.iter().map(|&test| change(test)).collect())
            .collect()
    }
}

fn simplify_cnf(clauses: &mut Clauses) {
    let implies = |a: &Vec<Perceptron>, b: &Vec<Perceptron>| {
        a.iter().all(|test| b.iter().any(|other| test.implies(other)))
    };
    let always_holds = |clause: &[Perceptron]| {
        clause.iter().any(|test| clause.iter().any(|other| test.negation().implies(other)))
    };
    clauses.retain(|clause| !clause.is_empty() && !always_holds(clause));
    for clause in clauses.iter_mut() {
        remove_redundant(clause, Perceptron::implies);
    }
    while remove_dead_literal(clauses) {}
    if clauses.iter().any(Vec::is_empty) {
        clauses.clear(); // It can never hold.
    }
    remove_redundant(clauses, |clause, other| implies(other, clause));
}

/// Removes a perceptron that cannot fire while a clause of one perceptron holds, if there is one.
fn remove_dead_literal(clauses: &mut Clauses) -> bool {
    let is_dead = |test: &Perceptron| {
        clauses.iter().any(|clause| matches!(&clause[..], [only] if only.implies(&test.negation())))
    };
    let dead = (0..clauses.len()).find_map(|at| Some((at, clauses[at].iter().position(is_dead)?)));
    dead.map(|(clause, test)| clauses[clause].remove(test)).is_some()
}

/// Removes each item that is `redundant` given another that stays.
fn remove_redundant<T>(items: &mut Vec<T>, redundant: impl Fn(&T, &T) -> bool) {
    for at in (0..items.len()).rev() {
        if (0..items.len()).any(|other| other != at && redundant(&items[at], &items[other])) {
            items.remove(at);
        }
    }
}

#[derive(Deserialize)]
struct Unchecked {
    form: Form,
    clauses: Clauses,
}

impl TryFrom<Unchecked> for Rule {
    type Error = &'static str;

    fn try_from(Unchecked { form, clauses }: Unchecked) -> Result<Self, Self::Error> {
        Self::new(form, clauses).ok_or("a rule is empty or too large")
    }
}
