//! The staged search, on a sample of the rows.

use std::collections::BTreeSet;

use control::Monitor;
use formula::normal::{Number, Role, Sum};
use rayon::prelude::*;

use crate::judge::{Archive, Candidate, RANKING_FIT, ROUGH_FIT, Sample, shape};
use crate::noise::{Noise, Sigma};
use crate::stages::extension::Extensions;
use crate::stages::motifs::motifs;
use crate::stages::{Context, Stage, recombine, rework};
use crate::{Equation, Observations, Settings};

/// While no form fits, a proportional error is never less than that of a value this share of the
/// typical one. Otherwise the rows nearest zero would decide among rough forms.
const ROUGH_FLOOR: f64 = 0.1;

/// The nats by which a form may trail the leader, and still be tried on more rows.
const CARRIED: f64 = 10.0;
/// How many forms are extended after each stage. Before the sums have been tried, more would only
/// grow approximations, which are slow to fit.
const EXTENSIONS: [usize; 5] = [1, 2, 8, 6, 10];
/// The most times that the best forms are revised after one stage.
const REVISIONS: usize = 3;
/// On fewer settings, even a plain monomial that fits may have rivals.
const CONVINCING: usize = 30;

pub(crate) struct Search<'a> {
    rows: Observations,
    pub(crate) sample: Sample,
    pub(crate) archive: Archive,
    /// The leader, at weights from its own values.
    pub(crate) leader: Option<Equation>,
    /// The shapes that have been extended, and their chi-squares.
    extended: (BTreeSet<Sum>, Vec<f64>),
    /// The shapes of the motifs that have been recombined, and of the leaders that were reworked.
    revised: BTreeSet<Sum>,
    settings: Settings,
    pub(crate) monitor: &'a Monitor,
}

pub(crate) fn rough_weights(sigma: &Sigma, target: &[f64]) -> Vec<f64> {
    sigma.weights(target, ROUGH_FLOOR * metrics::typical_size(target))
}

impl<'a> Search<'a> {
    pub(crate) fn new(rows: Observations, settings: Settings, monitor: &'a Monitor) -> Self {
        let sample = Sample::new(
            &rows,
            rough_weights(&rows.noise.sigmas(&rows.target)[0], &rows.target),
            monitor,
        );
        let mut archive = Archive::default();
        archive.extend(sample.judge(Number::free(0.0).into(), RANKING_FIT));
        Self {
            rows,
            sample,
            archive,
            leader: None,
            extended: Default::default(),
            revised: BTreeSet::new(),
            settings,
            monitor,
        }
    }

    fn context(&self) -> Context<'_> {
        let Settings { effort, seed, .. } = self.settings;
        Context {
            sample: &self.sample,
            archive: &self.archive,
            monitor: self.monitor,
            motifs: &[],
            effort,
            seed,
        }
    }

    /// Runs the stages up to `last`, or until the leader is settled. Returns the last that ran.
    pub(crate) fn run(&mut self, last: Stage) -> Stage {
        for stage in Stage::ALL.into_iter().take_while(|&stage| stage <= last) {
            let before = self.archive.leader().shape();
            self.consider(stage.propose(self.context()), 10);
            self.review(false);
            self.extend(EXTENSIONS[stage as usize], false);
            self.review(false);
            if stage >= Stage::Sums {
                self.revise();
            }
            self.monitor.step();
            let leader = self.archive.leader();
            tracing::debug!(
                rank = leader.rank(),
                length = leader.length,
                "{}: {}",
                stage.name(),
                self.show(leader)
            );
            if self.is_settled(stage, leader.shape() == before)
                || self.monitor.is_halted()
                || self.sample.active.is_empty()
            {
                return stage;
            }
        }
        last
    }

    /// Recombines the parts of the best forms and reworks those of the leader, while that helps.
    fn revise(&mut self) {
        for _ in 0..REVISIONS {
            let before = self.archive.leader().rank();
            let motifs = motifs(&self.archive);
            if motifs.iter().fold(false, |is_new, motif| is_new | self.revised.insert(shape(motif)))
            {
                self.consider(recombine(self.context(), &motifs), 16);
            }
            if self.revised.insert(self.archive.leader().shape()) {
                self.consider(rework(self.context()), 12);
            }
            if self.archive.leader().rank() >= before || self.monitor.is_halted() {
                return;
            }
            self.review(false);
            self.extend(2, false);
        }
    }

    /// Lets a form from elsewhere compete.
    pub(crate) fn admit(&mut self, sum: &Sum) {
        let refined = self.sample.refine(sum);
        self.archive.extend(refined);
    }

    /// Takes weights from the leader, which may show that it needs extending.
    pub(crate) fn conclude(&mut self) {
        let before = self.archive.leader().shape();
        self.review(true);
        if (!self.fits() || self.archive.leader().shape() != before) && !self.monitor.is_overdue() {
            self.admit(&self.archive.leader().sum.clone());
            self.review(true);
            self.extend(2, true);
        }
    }

    /// Carries the contenders over to more rows, where smaller effects show.
    pub(crate) fn grow(&mut self, rows: Observations) {
        let contenders =
            self.archive.contenders(CARRIED, 6).into_iter().cloned().collect::<Vec<_>>();
        let was_fitting = self.fits();
        (self.rows, self.archive, self.extended) = (rows, Archive::default(), Default::default());
        self.archive.extend(contenders);
        if was_fitting { self.conclude() } else { self.review(true) }
    }

    /// The best form of each size below the leader's.
    pub(crate) fn simpler(&self) -> Vec<Candidate> {
        let size = |candidate: &Candidate| candidate.fit.formula.size();
        let front = self.archive.front().into_iter();
        front.filter(|form| size(form) < size(self.archive.leader())).cloned().collect()
    }

    fn show(&self, candidate: &Candidate) -> String {
        let names =
            formula::Names::new((1..=self.sample.variables()).map(|n| format!("x{n}")).collect());
        candidate.fit.formula.print(formula::Style::Text, &names, |_, value| format!("{value:.3e}"))
    }

    fn fits(&self) -> bool {
        self.leader.as_ref().is_some_and(Equation::fits)
    }

    /// Passing is weak evidence, so a leader must also be too plain to have a simpler rival, or
    /// have outlasted a further stage.
    fn is_settled(&self, stage: Stage, is_unchanged: bool) -> bool {
        let leader = self.archive.leader();
        let powers = leader.sum.numbers().into_iter().filter(|&(_, role)| role == Role::Power);
        let powers: Vec<_> = powers.map(|(power, _)| power).collect();
        let is_plain = leader.sum.is_monomial() && powers.iter().all(|power| !power.free);
        // Odd powers on a larger form are the mark of an approximation.
        let is_usual = |p: &Number| p.value.abs() <= 3.0 && (*p + *p).is_integer();
        let is_tidy = leader.sum.is_monomial() || powers.iter().all(is_usual);
        let is_known = !matches!(self.rows.noise, Noise::Unknown);
        let has_outlasted = is_tidy && is_unchanged && stage >= Stage::Sums;
        // With no error to go by, what looks like noise may be a law that has not been found.
        let is_credible = is_known || self.explains_nearly_all(leader);
        self.fits()
            && is_credible
            && (has_outlasted || (is_plain && self.sample.settings >= CONVINCING))
    }

    fn explains_nearly_all(&self, leader: &Candidate) -> bool {
        let constant = self.sample.judge(Number::free(0.0).into(), RANKING_FIT);
        constant.is_none_or(|constant| leader.fit.chi_square <= 0.01 * constant.fit.chi_square)
    }

    /// Gives each form a rough fit, and the best `count` of them a full fit and tidying.
    pub(crate) fn consider(&mut self, forms: Vec<Sum>, count: usize) {
        let rough_fit =
            |form| (!self.monitor.is_halted()).then(|| self.sample.judge(form, ROUGH_FIT))?;
        let mut screened: Vec<_> = forms.into_par_iter().filter_map(rough_fit).collect();
        screened.sort_by(Candidate::by_rank);
        let mut shapes = BTreeSet::from_iter(self.archive.all().iter().map(Candidate::shape));
        screened.retain(|candidate| shapes.insert(candidate.shape()));
        let count = self.context().contenders(count);
        let chosen = promising(screened.iter().collect(), count);
        let refined: Vec<_> = chosen
            .par_iter()
            .with_max_len(1)
            .flat_map_iter(|c| self.sample.refine(&c.sum))
            .collect();
        self.archive.extend(refined);
    }

    /// Extends the best forms in turn. It stops early once a leader that fits has been extended.
    pub(crate) fn extend(&mut self, count: usize, is_last: bool) {
        if self.fits() && self.extended.0.contains(&self.archive.leader().shape()) {
            return;
        }
        let extensions = Extensions::new(self.context());
        let extender = extensions.extender(self.sample.rows());
        let mut left = self.context().forms(count);
        while !self.monitor.is_halted() {
            let before = self.archive.leader().rank();
            let (shapes, misfits) = &self.extended;
            let is_new = |candidate: &&Candidate| {
                let is_alike = |misfit: &f64| (misfit - candidate.misfit).abs() < 1.0;
                !shapes.contains(&candidate.shape())
                    && (candidate.rank() == before || !misfits.iter().any(is_alike))
            };
            let open: Vec<_> = self.archive.all().iter().filter(is_new).collect();
            let is_leader_open = open.first().is_some_and(|best| best.rank() == before);
            if !is_leader_open && self.fits() {
                return;
            }
            let Some(from) = promising(open, 2)
                .into_iter()
                .nth(if is_leader_open { 0 } else { left % 2 })
                .cloned()
            else {
                return;
            };
            tracing::trace!(rank = from.rank(), "extending {}", self.show(&from));
            self.extended.0.insert(from.shape());
            self.extended.1.push(from.misfit);
            self.consider(extender.neighbours(&self.sample, &from, self.context().forms(10)), 4);
            if self.archive.leader().rank() < before {
                self.review(is_last);
            }
            left = left.saturating_sub(1);
            if left == 0 && !(self.fits() && self.archive.leader().rank() < before) {
                return;
            }
        }
    }

    /// Assesses the leader. Once it fits, or if `is_last`, weights are taken from its values.
    pub(crate) fn review(&mut self, is_last: bool) {
        let (formula, target) = (&self.archive.leader().fit.formula, &self.rows.target);
        self.leader = Equation::fit(formula, &self.rows, self.monitor).ok();
        let sigma = &match &self.leader {
            Some(leader) => self.rows.noise.sigma_like(&leader.sigma, target),
            None => self.rows.noise.sigmas(target).remove(0),
        };
        let weights = match self.leader.as_ref().filter(|leader| is_last || leader.fits()) {
            Some(leader) => sigma.weights(
                &leader.formula.evaluate(&self.rows.columns, target.len()),
                self.rows.floor,
            ),
            None => rough_weights(sigma, target),
        };
        let is_same = weights.len() == self.sample.rows()
            && weights.iter().zip(&self.sample.weights).all(|(a, b)| (a - b).abs() < 0.005 * b);
        if !is_same {
            self.sample = Sample::new(&self.rows, weights, self.monitor);
            let before = self.archive.leader().shape();
            self.rejudge();
            if self.archive.leader().shape() != before {
                self.leader =
                    Equation::fit(&self.archive.leader().fit.formula, &self.rows, self.monitor)
                        .ok();
            }
        }
    }

    /// Ranks the archive on a changed sample. The best forms are snapped afresh.
    fn rejudge(&mut self) {
        let again = |(place, old): (usize, &Candidate)| {
            let tidy = (place < 4).then(|| self.sample.tidy(&old.sum)).flatten();
            tidy.into_iter().chain(self.sample.judge(old.sum.clone(), ROUGH_FIT))
        };
        let all: Vec<_> = self.archive.all().par_iter().enumerate().flat_map_iter(again).collect();
        self.archive = Archive::default();
        self.archive.extend(
            all.into_iter().chain(self.sample.judge(Number::free(0.0).into(), RANKING_FIT)),
        );
    }
}

/// Half by rank, and half by a rank that counts misfit for little. While nothing fits, a short form
/// that is partly right leads further than a long one that fits a little better.
fn promising(mut by_rank: Vec<&Candidate>, count: usize) -> Vec<&Candidate> {
    let mut rest = by_rank.split_off(count.div_ceil(2).min(by_rank.len()));
    let tempered = |candidate: &Candidate| candidate.misfit / 12.0 + candidate.length;
    rest.sort_by(|a, b| tempered(a).total_cmp(&tempered(b)));
    by_rank.extend(rest.into_iter().take(count / 2));
    by_rank
}
