//! Letting every number of a form move, so that a nearly right form can slide into the right one.

use formula::Function;
use formula::normal::{Base, Factor, Number, Role, Sum, Term};

use super::{Candidate, RANKING_FIT, Sample};

/// The most constants of a relaxed form.
const MAX_CONSTANTS: usize = 36;
/// The nats of misfit that relaxing must remove to be followed up.
const WORTHWHILE: f64 = 3.0;

/// Visits every term but one in each bracket, which sets the bracket's scale: its pivot.
pub(super) fn for_each_movable(sum: &mut Sum, is_group: bool, visit: &mut impl FnMut(&mut Term)) {
    let pivot = sum.0.iter().position(|term| !term.coefficient.free).filter(|_| is_group);
    for (place, term) in sum.0.iter_mut().enumerate() {
        for factor in &mut term.factors {
            let is_group = matches!(factor.base, Base::Group(_));
            if let Some(inner) = factor.base.inner_mut() {
                for_each_movable(inner, is_group, visit);
            }
        }
        if pivot != Some(place) {
            visit(term);
        }
    }
}

/// Frees every coefficient that is not redundant.
pub(crate) fn loosen(mut sum: Sum) -> Sum {
    for_each_movable(&mut sum, false, &mut |term| term.coefficient.free = true);
    sum
}

impl Sample {
    /// The form after a fit in which each term may take any power of any positive variable: once
    /// with the powers snapped where the fit allows, and once with all of them rounded.
    pub(super) fn relax(&self, from: &Candidate) -> Vec<Sum> {
        let room = MAX_CONSTANTS.min(self.settings * 2 / 3);
        let mut forms =
            [true, false].into_iter().map(|with_absent| self.relaxed(&from.sum, with_absent));
        let form = forms.find(|form| form.formula().constants().len() <= room);
        let Some(relaxed) = form.and_then(|form| self.judge(form, RANKING_FIT)) else {
            return Vec::new();
        };
        let added = relaxed.fit.precisions().count().saturating_sub(from.fit.precisions().count());
        if from.misfit - relaxed.misfit < WORTHWHILE + added as f64 / 2.0
            && !has_free_power(&from.sum)
        {
            return Vec::new();
        }
        let snapped = self.snap(relaxed, |role| role == Role::Power).sum;
        let mut rounded = snapped.clone();
        rounded.for_each_number(&mut |number, role| {
            if role == Role::Power {
                *number = Number::fixed(nearest_usual_power(number.value));
            }
        });
        let mut forms = vec![self.in_own_units(snapped), self.in_own_units(rounded)];
        forms.dedup();
        forms
    }

    /// Powers are taken of variables in their typical units. Otherwise the least change of a power
    /// would need a large change of its coefficient, and the fit would crawl.
    fn relaxed(&self, sum: &Sum, with_absent: bool) -> Sum {
        let mut sum = loosen(sum.clone());
        for_each_movable(&mut sum, false, &mut |term| {
            for factor in &mut term.factors {
                factor.power.free |= self.can_take_any_power(&factor.base);
            }
            for variable in
                self.active.iter().copied().filter(|&variable| self.is_positive(variable))
            {
                let place = term.factors.iter().position(|f| f.base == Base::Variable(variable));
                let power = place.map(|place| term.factors.remove(place).power.value);
                let is_wanted = with_absent && self.ranges[variable][0] > 0.0;
                if let Some(power) = power.or(is_wanted.then_some(0.0)) {
                    term.coefficient.value *= libm::pow(self.units[variable], power);
                    let base = Base::Variable(self.variables() + variable);
                    term.factors.push(Factor { base, power: Number::free(power) });
                }
            }
        });
        sum
    }

    pub(crate) fn can_take_any_power(&self, base: &Base) -> bool {
        match base {
            Base::Variable(variable) => self.is_positive(*variable),
            Base::Call(Function::Exp, _) => false,
            _ => self.evaluate(&base.clone().to(1.0).into()).iter().all(|&value| value > 0.0),
        }
    }

    fn in_own_units(&self, sum: Sum) -> Sum {
        sum.substitute(|column| {
            let variable = column.checked_sub(self.variables())?;
            let per_unit = Number::free(self.units[variable].recip());
            Some(Term::new(per_unit, [Base::Variable(variable).to(1.0)]).into())
        })
    }
}

fn has_free_power(sum: &Sum) -> bool {
    sum.numbers().iter().any(|&(number, role)| number.free && role == Role::Power)
}

/// The nearest whole number, or a half where that is very near.
fn nearest_usual_power(power: f64) -> f64 {
    let half = power.floor() + 0.5;
    if (power - half).abs() < 0.12 { half } else { power.round() + 0.0 }
}
