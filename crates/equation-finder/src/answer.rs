//! From a search's leader to an answer, with all that is in doubt about it.

use formula::normal::Sum;

use crate::bands::{self, Bands, TAIL};
use crate::evidence::Freedom;
use crate::judge::{Candidate, RANKING_FIT, length, loosen};
use crate::search::Search;
use crate::snapping::{Reviewed, Snap, freed, slot};
use crate::{Equation, Observations, Verdict};

/// The nats by which a rival may trail: odds of about 3,000 to 1.
const RIVALRY: f64 = 8.0;
const MAX_RIVALS: usize = 6;
/// Description lengths are rough, so for bands a rival trails by only this share of its nats.
const TRUST: f64 = 0.5;
/// Description lengths are not normalised: their priors sum to more than 1, by about these nats.
const SLACK: f64 = 0.7;

/// An equation whose snapped numbers are constants again.
#[derive(Debug, Clone)]
pub struct Unsnapped {
    /// The fit.
    pub equation: Equation,
    /// For each of its constants, the number that it was snapped to.
    pub snapped_to: Vec<Option<f64>>,
}

/// Another equation that fits.
#[derive(Debug, Clone)]
pub struct Rival {
    /// The fit.
    pub equation: Equation,
    /// The log of the odds against it, beside the best equation.
    pub behind: f64,
}

pub(crate) struct Answer {
    pub(crate) equation: Equation,
    pub(crate) unsnapped: Option<Unsnapped>,
    pub(crate) rivals: Vec<Rival>,
    pub(crate) bands: Bands,
    pub(crate) freedom: Freedom,
}

/// A form with one snapped number measured after all.
struct Variant {
    sum: Sum,
    equation: Equation,
    /// The chance that the number is not exact.
    chance: f64,
    is_written: bool,
}

impl Answer {
    /// `fitted` is the search's leader on all `rows`.
    pub(crate) fn new(search: &Search, fitted: Equation, rows: &Observations) -> Self {
        let (leader, sigma) =
            (search.archive.leader(), rows.noise.sigma_like(&fitted.sigma, &rows.target));
        let fit = |sum: &Sum| {
            let formula = (!search.monitor.is_overdue()).then(|| sum.formula())?;
            Equation::fit_among(&formula, rows, vec![sigma.clone()], search.monitor).ok()
        };
        let mut reviewed = search.sample.review(leader);
        let refitted = (reviewed.sum != leader.sum).then(|| fit(&reviewed.sum)).flatten();
        if refitted.is_none() {
            reviewed.sum = leader.sum.clone();
        }
        let mut equation = refitted.unwrap_or(fitted);

        let variant = |snap: &Snap| {
            // With lesser odds it could not fill a tail, and need not be fitted.
            let odds = Some(snap.odds_against()).filter(|&odds| odds > TAIL)?;
            let sum = freed(&loosen(reviewed.sum.clone()), &[snap.place]);
            let chance = 1.0 / (1.0 + 1.0 / odds);
            Some(Variant { equation: fit(&sum)?, sum, chance, is_written: snap.is_written() })
        };
        let variants: Vec<_> = reviewed.snaps.iter().filter_map(variant).collect();
        // To free a power of 1 would change what the constants mean, so only bands allow for that.
        for variant in variants.iter().filter(|variant| variant.is_written) {
            widen(&mut equation, &reviewed.sum, variant);
        }
        let rivals = rivals(search, rows);
        let odds = |rival: &Rival| libm::exp(-TRUST * rival.behind);
        let total = 1.0 + rivals.iter().map(odds).sum::<f64>();
        let others = rivals.iter().map(|rival| (&rival.equation, odds(rival) / total));
        let bands = Bands::with_doubts(
            &equation,
            others.chain(variants.iter().map(|own| (&own.equation, own.chance))),
        );
        let unsnapped = unsnapped(&reviewed, search.sample.settings, fit);
        Self { equation, unsnapped, rivals, bands, freedom: freedom(search) }
    }
}

fn rivals(search: &Search, rows: &Observations) -> Vec<Rival> {
    let contenders = search.archive.contenders(RIVALRY, MAX_RIVALS + 1);
    let rival = |candidate: &&Candidate| {
        let formula = (!search.monitor.is_overdue()).then_some(&candidate.fit.formula)?;
        let equation = Equation::fit(formula, rows, search.monitor).ok()?;
        let behind = candidate.rank() - contenders[0].rank();
        (equation.verdict() != Verdict::Rejected).then_some(Rival { equation, behind })
    };
    contenders[1..].iter().filter_map(rival).collect()
}

/// Widens each constant's interval and error for the chance that a freer variant is right.
fn widen(equation: &mut Equation, sum: &Sum, variant: &Variant) {
    let Variant { sum: freer, equation: variant, chance, .. } = variant;
    let (Some(reach), Some(usual)) = (bands::reach(variant, *chance), bands::reach(equation, 1.0))
    else {
        return;
    };
    let places = sum.numbers().into_iter().enumerate().filter(|(_, (number, _))| number.free);
    for (own, (place, _)) in equation.constants.iter_mut().zip(places) {
        let other = variant.constants[slot(freer, place)];
        let [low, high] = own.interval;
        own.interval = [
            low.min(other.value - reach * other.error),
            high.max(other.value + reach * other.error),
        ];
        own.error = own.error.max((own.interval[1] - own.interval[0]) / (2.0 * usual));
    }
}

/// The form with every number that is written as exact measured instead.
fn unsnapped(
    Reviewed { sum, snaps }: &Reviewed,
    settings: usize,
    fit: impl Fn(&Sum) -> Option<Equation>,
) -> Option<Unsnapped> {
    let written: Vec<&Snap> = snaps.iter().filter(|snap| snap.is_written()).collect();
    let loose = freed(sum, &Vec::from_iter(written.iter().map(|snap| snap.place)));
    let mut snapped_to = vec![None; loose.formula().constants().len()];
    written.iter().for_each(|snap| snapped_to[slot(&loose, snap.place)] = Some(snap.number));
    let equation = (!written.is_empty() && snapped_to.len() < settings).then(|| fit(&loose))??;
    Some(Unsnapped { equation, snapped_to })
}

/// A description length is minus the log of a prior, so the leader's, less a constant's, is the log
/// of the number of fits that it stands for.
fn freedom(Search { archive, sample, .. }: &Search) -> Freedom {
    let leader = archive.leader();
    let constant = sample.judge(Sum::default(), RANKING_FIT).map_or(0.0, |own| own.length);
    let structure = length::of_structure(&leader.sum, sample.variables());
    let unsearched = leader.fit.formula.variables().count() as f64
        * libm::log(sample.variables() as f64 / sample.active.len().max(1) as f64).max(0.0);
    Freedom {
        nats: SLACK + (leader.length - constant + unsearched).max(structure),
        dof: 1,
        spent: 1,
    }
}
