//! Which simple numbers in a leader may be stated as exact.
//!
//! The search snaps freely, since a short form is quick to fit and to build on. An answer keeps a
//! simple number only where an arbitrary one would seldom have come as near to one as simple.

use formula::Simple;
use formula::normal::{Number, Role, Sum};

use crate::judge::{Candidate, RANKING_FIT, Sample, length, loosen};

/// The greatest chance of so near a miss.
const LEVEL: f64 = 0.05;
/// The same for a power or a coefficient of 1, in a larger form that has a power which passes. Such
/// forms are seldom half simple.
const LEVEL_IN_COMPANY: f64 = 0.4;

/// The same for any other coefficient, beside a number that had to be measured. Then the units are not
/// natural ones, and a simple number is unlikely beforehand.
const LEVEL_BESIDE_MEASURED: f64 = 0.002;

/// A form that states as exact only what the rows bear out.
pub(crate) struct Reviewed {
    pub(crate) sum: Sum,
    /// The numbers that are still snapped, in the order of the form.
    pub(crate) snaps: Vec<Snap>,
}

/// A simple number beside its measurement.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Snap {
    /// Its place among the form's numbers.
    pub(crate) place: usize,
    pub(crate) number: f64,
    role: Role,
    measured: f64,
    error: f64,
}

impl Snap {
    /// How many numbers as simple as it there are in a unit of range about it.
    fn density(&self) -> f64 {
        let size = self.number.abs();
        match self.role {
            Role::Power => {
                let denominator = Simple::of(size).map_or(10.0, |own| own.denominator.into());
                denominator * f64::sqrt(denominator)
            }
            Role::Coefficient => {
                let price = length::of_fixed(size, self.role);
                let is_alike = |other: &&(f64, f64)| {
                    other.1 <= price && libm::log(other.0 / size).abs() <= 1.0
                };
                length::simple_sizes(self.role).iter().filter(is_alike).count().max(1) as f64 / size
            }
        }
    }

    /// The chance that an arbitrary number comes as near. A miss inside the error is no nearer.
    fn chance(&self) -> f64 {
        2.0 * (self.measured - self.number).abs().max(self.error) * self.density()
    }

    fn passes(&self, has_company: bool) -> bool {
        let is_structure = self.role == Role::Power || self.number.abs() == 1.0;
        self.chance() <= if has_company && is_structure { LEVEL_IN_COMPANY } else { LEVEL }
    }

    /// The odds that the number is not exact, if they were even before it was measured.
    pub(crate) fn odds_against(&self) -> f64 {
        let miss = (self.measured - self.number) / self.error;
        self.density() * self.error * std::f64::consts::TAU.sqrt() * libm::exp(miss * miss / 2.0)
    }

    /// Whether it is written at all. A power of 1 is no number that was snapped to.
    pub(crate) fn is_written(&self) -> bool {
        self.role == Role::Coefficient || self.number.abs() != 1.0
    }
}

/// `sum` with the numbers in these places free.
pub(crate) fn freed(sum: &Sum, places: &[usize]) -> Sum {
    let (mut sum, mut place) = (sum.clone(), 0..);
    sum.for_each_number(&mut |number, _| {
        number.free |= place.next().is_some_and(|at| places.contains(&at));
    });
    sum
}

/// The slot of the free number in this place.
pub(crate) fn slot(sum: &Sum, place: usize) -> usize {
    sum.numbers()[..place].iter().filter(|(number, _)| number.free).count()
}

impl Sample {
    pub(crate) fn review(&self, leader: &Candidate) -> Reviewed {
        let mut snaps = self.powers(&leader.sum);
        let is_sure = |snap: &&Snap| snap.is_written() && snap.passes(false);
        let company = snaps.iter().filter(is_sure).filter(|_| !leader.sum.is_monomial());
        let company: Vec<_> = company.map(|snap| snap.number.abs()).collect();
        let has_company = !company.is_empty();
        // The factors under one root have one power between them.
        let is_shared =
            |snap: &Snap| snap.number.fract() != 0.0 && company.contains(&snap.number.abs());
        let doubtful = snaps.extract_if(.., |snap| {
            snap.is_written() && !snap.passes(has_company) && !is_shared(snap)
        });
        let sum = freed(&leader.sum, &Vec::from_iter(doubtful.map(|snap| snap.place)));
        let (kept, doubtful) = self.coefficients(&sum, has_company);
        snaps.extend(kept);
        snaps.sort_by_key(|snap| snap.place);
        Reviewed { sum: freed(&sum, &doubtful), snaps }
    }

    /// Each fixed power that can move, as it is measured with the size of each term free.
    fn powers(&self, sum: &Sum) -> Vec<Snap> {
        let (mut loose, mut movable) = (sum.clone(), sum.clone());
        loose.0.iter_mut().for_each(|term| term.coefficient.free = true);
        movable.for_each_sum(&mut |sum| {
            for factor in sum.0.iter_mut().flat_map(|term| &mut term.factors) {
                factor.power.free |= self.can_take_any_power(&factor.base);
            }
        });
        let measure = |(place, number): (usize, f64)| {
            let form = freed(&loose, &[place]);
            let (slot, fit) = (slot(&form, place), self.judge(form, RANKING_FIT)?.fit);
            let (measured, error) =
                (fit.formula.constants()[slot], fit.uncertainty(self.scale(&fit)).errors[slot]);
            // A power that the other constants can stand in for is only a way to write the form.
            (error < 100.0).then_some(Snap { place, number, role: Role::Power, measured, error })
        };
        newly_free(sum, &movable)
            .take_while(|_| !self.monitor.is_overdue())
            .filter_map(measure)
            .collect()
    }

    /// The fixed coefficients that pass, and the places of those that do not. The surest goes first,
    /// and sharpens the rest.
    fn coefficients(&self, sum: &Sum, has_company: bool) -> (Vec<Snap>, Vec<usize>) {
        let loose = loosen(sum.clone());
        let (mut open, mut kept): (Vec<_>, _) = (newly_free(sum, &loose).collect(), Vec::new());
        let fit = (!open.is_empty()).then(|| self.judge(loose.clone(), RANKING_FIT)).flatten();
        let Some(Candidate { fit, .. }) = fit else { return Default::default() };
        let (mut values, mut uncertainty) =
            (fit.formula.constants(), fit.uncertainty(self.scale(&fit)));
        let has_measured = sum.numbers().iter().any(|(number, _)| number.free);
        loop {
            let snaps = open.iter().map(|&(place, number)| {
                let slot = slot(&loose, place);
                let (measured, error) = (values[slot], uncertainty.errors[slot]);
                Snap { place, number, role: Role::Coefficient, measured, error }
            });
            let passing = snaps.filter(|snap| match has_measured && snap.number.abs() != 1.0 {
                true => snap.chance() <= LEVEL_BESIDE_MEASURED,
                false => snap.passes(has_company),
            });
            let Some(surest) = passing.min_by(|a, b| a.chance().total_cmp(&b.chance())) else {
                return (kept, open.into_iter().map(|(place, _)| place).collect());
            };
            uncertainty.hold(&mut values, slot(&loose, surest.place), surest.number);
            open.retain(|&(place, _)| place != surest.place);
            kept.push(surest);
        }
    }
}

/// The place and value of each number that is fixed in `before` and free in `after`.
fn newly_free(before: &Sum, after: &Sum) -> impl Iterator<Item = (usize, f64)> + use<> {
    let pairs = before.numbers().into_iter().zip(after.numbers()).enumerate();
    pairs.filter_map(|(place, ((Number { value, free }, _), (after, _)))| {
        (!free && after.free).then_some((place, value))
    })
}

#[test]
fn the_chance_of_a_near_miss_matches_a_hand_calculation() {
    let power =
        |number, measured, error| Snap { place: 0, number, role: Role::Power, measured, error };
    assert!((power(2.0, 2.01, 0.004).chance() - 0.02).abs() < 1e-12);
    assert!(power(0.5, 0.61, 0.31).chance() > LEVEL_IN_COMPANY);
    let sphere = |error| Snap {
        role: Role::Coefficient,
        ..power(4.0 * std::f64::consts::FRAC_PI_3, 4.19, error)
    };
    assert!(sphere(0.002).chance() < LEVEL && sphere(0.02).chance() > LEVEL);
}
