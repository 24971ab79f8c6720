//! Exponential smoothing in the state-space form of Hyndman, Koehler, Snyder and Grose (2002),
//! averaged over its best forms by their Akaike weights (Kolassa, 2011).

mod likelihood;
mod recursion;
mod search;

use control::Monitor;
use serde::{Deserialize, Serialize};

use self::likelihood::Likelihood;
use self::recursion::{Components, Gains};
use crate::Seasonal;
use crate::seasonal::{all_positive, restore};

/// The most forms in an average.
const MAX_MEMBERS: usize = 6;
/// A form that is less likely than this, relative to the best, is left out.
const MIN_LIKELIHOOD: f64 = 0.02;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Trend {
    None,
    Damped,
    Linear,
}

/// One fitted form.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Member {
    trend: Trend,
    gains: Gains,
    /// The initial level, less the first seasonally adjusted value.
    offset: f64,
    /// The initial slope.
    slope: f64,
    /// The initial indices. A form without a season has the single additive index 0.
    seasonal: Seasonal,
}

impl Member {
    fn start(&self, first: f64) -> Components {
        Components::start(&self.seasonal, first, self.offset, self.slope)
    }
}

/// The forms with their weights, heaviest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Smoothing(Vec<(f64, Member)>);

impl Smoothing {
    /// Once `monitor` is overdue, no further form is tried.
    pub(crate) fn fit(values: &[f64], season: usize, monitor: &Monitor) -> Option<Self> {
        let flat = Seasonal { multiplicative: false, indices: vec![0.0] };
        let seasons = [false, true].map(|kind| Seasonal::decompose(values, season, kind));
        let positive = all_positive(values);
        let mut fits = Vec::new();
        for seasonal in [&flat].into_iter().chain(seasons.iter().flatten()) {
            // Additive errors under a multiplicative season have unbounded forecast variance.
            let errors = [(!seasonal.multiplicative).then_some(false), positive.then_some(true)];
            for relative in errors.into_iter().flatten() {
                let trends = [Trend::None, Trend::Damped, Trend::Linear];
                for trend in trends.into_iter().take_while(|_| !monitor.is_overdue()) {
                    fits.extend(search::fit(Likelihood::new(values, seasonal, trend, relative)));
                }
            }
        }
        Self::average(fits)
    }

    /// Weighs the best of the `fits`, each of which comes with its AICc.
    fn average(mut fits: Vec<(f64, Member)>) -> Option<Self> {
        fits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let best = fits.first()?.0;
        let mut members: Vec<_> = (fits.into_iter().take(MAX_MEMBERS))
            .map(|(aicc, member)| (libm::exp((best - aicc) / 2.0), member))
            .filter(|&(likelihood, _)| likelihood >= MIN_LIKELIHOOD)
            .collect();
        let total: f64 = members.iter().map(|(likelihood, _)| likelihood).sum();
        members.iter_mut().for_each(|(weight, _)| *weight /= total);
        Some(Self(members))
    }

    pub(crate) fn kind(&self) -> String {
        let trend = match self.0[0].1.trend {
            Trend::None => "simple",
            Trend::Damped => "damped",
            Trend::Linear => "linear",
        };
        format!("{trend} exponential smoothing")
    }

    pub(crate) fn describe(&self) -> String {
        let ((_, best), mut line) = (&self.0[0], self.kind());
        if best.seasonal.indices.len() > 1 {
            line += &format!(", {}", best.seasonal.describe());
        }
        if self.0.len() > 1 {
            line += &format!(" (chief of {} forms averaged)", self.0.len());
        }
        line
    }

    pub(crate) fn is_valid(&self) -> bool {
        (1..=MAX_MEMBERS).contains(&self.0.len())
            && self.0.iter().all(|(weight, Member { gains, offset, slope, seasonal, .. })| {
                (0.0..=1.0).contains(weight)
                    && gains.is_valid()
                    && (offset.is_finite() && slope.is_finite())
                    && seasonal.is_valid()
            })
    }
}

/// Each form's components and indices, part of the way through a series.
#[derive(Debug, Clone)]
pub(crate) struct State<'a> {
    model: &'a Smoothing,
    members: Vec<(Components, Vec<f64>)>,
}

impl<'a> State<'a> {
    pub(crate) fn new(model: &'a Smoothing) -> Self {
        let unstarted = |member: &Member| (Components::default(), member.seasonal.indices.clone());
        Self { model, members: model.0.iter().map(|(_, member)| unstarted(member)).collect() }
    }

    pub(crate) fn observe(&mut self, time: usize, value: f64) {
        for ((_, member), (components, indices)) in self.model.0.iter().zip(&mut self.members) {
            if time == 0 {
                *components = member.start(value);
            }
            let phase = time % indices.len();
            member.gains.step(
                member.seasonal.multiplicative,
                components,
                &mut indices[phase],
                value,
            );
        }
    }

    pub(crate) fn forecast(&self, time: usize, out: &mut [f64]) {
        out.fill(0.0);
        for ((weight, member), (components, indices)) in self.model.0.iter().zip(&self.members) {
            let (past, coming) = indices.split_at(time % indices.len());
            let mut ahead = *components;
            for (forecast, &index) in out.iter_mut().zip(coming.iter().chain(past).cycle()) {
                ahead = member.gains.advance(ahead);
                *forecast += weight * restore(member.seasonal.multiplicative, index, ahead.level);
            }
        }
    }
}
