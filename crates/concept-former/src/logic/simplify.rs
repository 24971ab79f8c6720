//! Constructors that simplify as they build. Each keeps the meaning for every integer.

use super::formula::{ENTITY, Formula, Relation, Scope, Term, Variable};

use Relation::{AtMost, Divides, Equal, Product, Sum};
use Term::{Constant, Count};

/// Builds formulas, knowing each variable's bound.
pub(super) struct Builder {
    bounds: Vec<Term>,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self { bounds: vec![ENTITY] }
    }

    /// A new variable that runs up to `bound`.
    pub(super) fn fresh(&mut self, bound: &Term) -> Variable {
        self.bounds.push(bound.clone());
        self.bounds.len() - 1
    }

    pub(super) fn scope(&self, variable: Variable, body: Formula) -> Box<Scope> {
        Scope { variable, bound: self.bounds[variable].clone(), body }.into()
    }

    /// Whether a ≤ b follows from the bounds alone.
    fn is_at_most(&self, a: &Term, b: &Term) -> bool {
        match (a, b) {
            _ if a == b => true,
            (Constant(a), Constant(b)) => a <= b,
            (Constant(1), Term::Variable(_)) => true,
            (Term::Variable(variable @ 1..), _) => self.is_at_most(&self.bounds[*variable], b),
            (Count(scope), _) => self.is_at_most(&scope.bound, b),
            _ => false,
        }
    }

    pub(super) fn count(&self, variable: Variable, body: Formula) -> Term {
        Count(self.scope(variable, body))
    }

    pub(super) fn atom<const N: usize>(&self, relation: Relation, terms: [&Term; N]) -> Formula {
        self.relate(relation, terms.map(Term::clone).into())
    }

    fn relate(&self, relation: Relation, terms: Vec<Term>) -> Formula {
        match (relation, &terms[..]) {
            (AtMost, [a, b]) if self.is_at_most(a, b) => Formula::Truth(true),
            (AtMost | Equal, [Constant(a), Constant(b)]) => Formula::Truth(a == b),
            (AtMost, [Constant(1), Count(scope)]) => {
                self.exists(scope.variable, scope.body.clone())
            }
            (Divides, [Constant(1), _]) => Formula::Truth(true),
            (Divides | Equal, [a, b]) if a == b => Formula::Truth(true),
            (AtMost | Divides, [a, b]) if self.is_at_most(b, a) && !matches!(b, Count(_)) => {
                self.atom(Equal, [a, b])
            }
            (Equal, [a @ Constant(_), b]) => self.atom(Equal, [b, a]),
            (Equal, [a @ Term::Variable(first), b @ Term::Variable(second)]) if first < second => {
                self.atom(Equal, [b, a])
            }
            (Product, [Constant(1), a, b] | [a, Constant(1), b]) => self.atom(Equal, [a, b]),
            (Product, [a, b, c]) if a == c => self.atom(Equal, [b, &Constant(1)]),
            (Product, [a, b, c]) if b == c => self.atom(Equal, [a, &Constant(1)]),
            (Sum, [a, b, c]) if a == c || b == c => Formula::Truth(false),
            (Sum, [Constant(1), Constant(1), c]) => self.atom(Equal, [c, &Constant(2)]),
            _ => Formula::Atom(relation, terms),
        }
    }

    pub(super) fn and(&self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut all: Vec<Formula> = Vec::new();
        for part in parts {
            for conjunct in part.conjuncts() {
                let opposite = conjunct.clone().negated();
                if opposite == Formula::Truth(true) || all.contains(&opposite) {
                    return Formula::Truth(false);
                } else if !all.contains(conjunct) {
                    all.push(conjunct.clone());
                }
            }
        }
        let mut at = 0;
        while at < all.len() {
            let is_implied = |(other, by): (usize, _)| other != at && implies(by, &all[at]);
            match all.iter().enumerate().any(is_implied) {
                true => drop(all.remove(at)),
                false => at += 1,
            }
        }
        match all.len() {
            0 => Formula::Truth(true),
            1 => all.remove(0),
            _ => Formula::And(all),
        }
    }

    pub(super) fn exists(&self, variable: Variable, body: Formula) -> Formula {
        let (own, bound) = (Term::Variable(variable), &self.bounds[variable]);
        let (inner, outer): (Vec<_>, Vec<_>) =
            body.conjuncts().iter().cloned().partition(|part| part.uses(variable) > 0);
        let is_witness = |term| self.substitute(&body, variable, term) == Formula::Truth(true);
        if inner.is_empty() {
            return body;
        } else if !outer.is_empty() {
            return self.and(outer.into_iter().chain([self.exists(variable, self.and(inner))]));
        } else if !body.has_scopes() && [&Constant(1), bound].into_iter().any(is_witness) {
            return Formula::Truth(true);
        }
        // A variable that must equal some term gives way to it. A count is too long to repeat.
        for (at, part) in inner.iter().enumerate() {
            let Some(value) = equated(part, &own).filter(|_| part.uses(variable) == 1) else {
                continue;
            };
            let rest = self.and([&inner[..at], &inner[at + 1..]].concat());
            if rest.uses(variable) <= 1 || !(matches!(value, Count(_)) || rest.has_scopes()) {
                let range = [[&Constant(1), value], [value, bound]].map(|t| self.atom(AtMost, t));
                return self
                    .and(range.into_iter().chain([self.substitute(&rest, variable, value)]));
            }
        }
        match &body {
            Formula::Atom(Product, terms) if body.uses(variable) == 1 && terms[2] == *bound => {
                self.atom(Divides, [&terms[usize::from(terms[0] == own)], bound])
            }
            _ => Formula::Exists(self.scope(variable, body)),
        }
    }

    /// `formula` with `value` for `variable`, which must not be the bound of another.
    fn substitute(&self, formula: &Formula, variable: Variable, value: &Term) -> Formula {
        let within = |formula| self.substitute(formula, variable, value);
        match formula {
            Formula::Atom(relation, terms) if formula.uses(variable) > 0 => {
                let replaced = terms.iter().map(|term| match term {
                    Term::Variable(own) if *own == variable => value.clone(),
                    Count(scope) => self.count(scope.variable, within(&scope.body)),
                    other => other.clone(),
                });
                self.relate(*relation, replaced.collect())
            }
            Formula::Not(inner) => within(inner).negated(),
            Formula::And(conjuncts) => self.and(conjuncts.iter().map(within)),
            Formula::Exists(scope) if formula.uses(variable) > 0 => {
                self.exists(scope.variable, within(&scope.body))
            }
            other => other.clone(),
        }
    }
}

/// The term that `formula` says `term` is equal to.
pub(super) fn equated<'a>(formula: &'a Formula, term: &Term) -> Option<&'a Term> {
    let Formula::Atom(Equal, sides) = formula else { return None };
    sides.iter().position(|side| side == term).map(|at| &sides[1 - at])
}

/// Whether `conclusion` is an inequality that the atom `premise` makes needless.
fn implies(premise: &Formula, conclusion: &Formula) -> bool {
    let (Formula::Atom(relation, terms), Formula::Atom(AtMost, sides)) = (premise, conclusion)
    else {
        return false;
    };
    let (low, high) = (&sides[0], &sides[1]);
    match (relation, &terms[..]) {
        (Divides, [a, b]) => a == low && b == high && !matches!(b, Count(_)),
        (Product | Sum, [a, b, c]) => (a == low || b == low) && c == high,
        (Equal, [Count(scope), b]) => b == low && scope.bound == *high,
        (Equal, [a, b]) => a == high && b == low,
        _ => false,
    }
}
