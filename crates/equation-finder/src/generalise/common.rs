//! One form for all slices.

use std::collections::BTreeSet;

use control::Monitor;
use formula::normal::{Role, Sum};
use rayon::prelude::*;

use crate::LEVEL;
use crate::judge::{Candidate, RANKING_FIT, Sample, length, loosen, shape};
use crate::search::{Search, rough_weights};
use crate::{Equation, Observations};

/// The most slices that are searched for forms, and the most on which forms are compared.
const SEARCHED: usize = 3;
const COMPARED: usize = 24;

/// One form on several slices.
pub(super) struct Shared {
    pub(super) sum: Sum,
    pub(super) fits: Vec<Equation>,
    /// The slices' ranks together, with the form itself paid for once.
    rank: f64,
}

impl Shared {
    fn of(sum: &Sum, slices: &[Observations], monitor: &Monitor) -> Option<Self> {
        let structure = length::of_structure(sum, 1);
        let (mut shared, mut previous) =
            (Self { sum: sum.clone(), fits: Vec::new(), rank: structure }, None);
        for slice in slices {
            if monitor.is_overdue() {
                return None;
            }
            let sample = Sample::new(
                slice,
                rough_weights(&slice.noise.sigmas(&slice.target)[0], &slice.target),
                monitor,
            );
            let starts = previous.into_iter().chain([sum.clone()]);
            let best = starts
                .filter_map(|start| sample.judge(start, RANKING_FIT))
                .min_by(Candidate::by_rank)?;
            shared.rank += best.rank() - structure;
            shared.fits.push(Equation::fit(&best.fit.formula, slice, monitor).ok()?);
            previous = Some(best.sum);
        }
        Some(shared)
    }

    pub(super) fn dissenting(&self) -> usize {
        let tests = self.fits.iter().filter_map(|fit| fit.test);
        tests.filter(|test| test.p_value < LEVEL / self.fits.len() as f64).count()
    }

    /// By how much the constants' errors must grow for the form to fit.
    pub(super) fn widening(&self) -> f64 {
        let tests = self.fits.iter().filter_map(|fit| fit.test);
        let (chi_square, dof) =
            tests.fold((0.0, 0), |(sum, dof), test| (sum + test.chi_square, dof + test.dof));
        if self.dissenting() > 0 { (chi_square / dof as f64).sqrt().max(1.0) } else { 1.0 }
    }
}

/// At most `count` of `items`, spread evenly from the first to the last.
fn spread<T: Clone>(items: &[T], count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count).map(|n| items[n * (items.len() - 1) / (count - 1).max(1)].clone()).collect()
}

/// The best form for all slices, and how many of their own forms they all accept.
pub(super) fn common_form<'a>(
    slices: &[Observations],
    monitor: &Monitor,
    search: impl Fn(&Observations) -> Search<'a> + Sync,
) -> Option<(Shared, usize)> {
    let own = |slice: &Observations| -> Vec<Sum> {
        let search = search(slice);
        search.archive.contenders(8.0, 4).iter().map(|best| loosen(best.sum.clone())).collect()
    };
    let own: Vec<_> = spread(slices, SEARCHED).par_iter().map(own).collect();
    let compared = spread(slices, COMPARED);
    let compare = |mut forms: Vec<Sum>| -> Vec<Shared> {
        let mut shapes = BTreeSet::new();
        forms.retain(|form| shapes.insert(shape(form)));
        forms.par_iter().filter_map(|form| Shared::of(form, &compared, monitor)).collect()
    };
    let mut all = compare(own.concat());
    let acceptable = all.iter().filter(|shared| shared.dissenting() == 0).count();
    all.extend(compare(joined(&own)));
    all.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    Some((all.iter().find_map(|best| Shared::of(&best.sum, slices, monitor))?, acceptable))
}

/// Forms that hold the best forms of different slices as special cases: sums of two, and each with
/// its powers free.
fn joined(own: &[Vec<Sum>]) -> Vec<Sum> {
    let leaders: Vec<_> = own.iter().filter_map(|forms| forms.first()).collect();
    let pairs =
        leaders.iter().enumerate().flat_map(|(at, a)| leaders[..at].iter().map(move |b| (a, b)));
    let sums = pairs.map(|(a, b)| Sum([&a.0[..], &b.0].concat()).simplified());
    let freed = leaders.iter().map(|&leader| {
        let mut sum = leader.clone();
        sum.for_each_number(&mut |number, role| number.free |= role == Role::Power);
        sum
    });
    sums.chain(freed).collect()
}
