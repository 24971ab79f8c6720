//! Direct regression: a ridge regression on a series' past for each range of steps ahead.
//!
//! A model of the next step that is run on and on gives far steps the weights that suit near ones.
//! Here each range of steps has its own, and in a series of several steps a day so has each part of
//! the day.

mod examples;
mod levels;
mod rates;

use std::ops::RangeInclusive;

use numerics::dot_padded;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::examples::{Examples, Shape};
use self::levels::Levels;
use self::rates::Rates;
use crate::history::History;
use crate::link::Link;
use crate::ridge::Ridge;

// These were chosen on electricity prices, bicycle hires, a transformer's load and sales of parts.

/// The fewest values, and cycles, to which a regression of a series' own is fitted.
pub(crate) const MIN_VALUES: usize = 150;
const MIN_CYCLES: usize = 6;
/// About the most rows for each range of steps.
const MAX_ROWS: usize = 12_000;
/// The parts of a day that have coefficients of their own.
const BLOCKS: usize = 6;
/// In rows: for a measured series alone, for a count alone, and about the prior of many series.
const RIDGE: Ridge = Ridge { overall: 50.0, block: 100.0 };
const RATE_RIDGE: Ridge = Ridge { overall: 15.0, ..RIDGE };
const POOLED_RIDGE: Ridge = Ridge { overall: 300.0, block: 300.0 };

/// The features, padded, and then the response.
const WIDTH: usize = 24;
type Row = [f32; WIDTH];

/// A fitted direct regression.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Direct {
    /// The scale of a measured series, or [`Link::Rate`] for the mean of a count.
    link: Link,
    /// For each range of steps, the coefficients of each part of the season.
    coefficients: Vec<Vec<Row>>,
}

/// The ranges of steps, each about a third longer than all those before.
fn ranges() -> impl Iterator<Item = RangeInclusive<usize>> {
    let from = |first: usize| first..=first + first / 3;
    std::iter::successors(Some(from(1)), move |last| Some(from(last.end() + 1)))
}

fn is_long(history: &History, end: usize) -> bool {
    end >= MIN_VALUES.max(MIN_CYCLES * history.season)
}

/// A running mean whose weights fall by a share with each value, and always sum to 1.
#[derive(Debug, Clone, Copy, Default)]
struct Mean {
    mean: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, value: f64, gain: f64) -> f64 {
        self.weight = (1.0 - gain) * self.weight + 1.0;
        self.mean += (value - self.mean) / self.weight;
        self.mean
    }

    fn get(&self) -> f64 {
        self.mean
    }
}

/// A series as far as it has been seen, with its features from every origin.
#[derive(Debug)]
pub(crate) struct Trace {
    features: Features,
    season: usize,
    seen: usize,
}

#[derive(Debug)]
enum Features {
    Levels(Box<Levels>),
    Rates(Box<Rates>),
}

impl Trace {
    fn new(link: Link, history: &History) -> Self {
        let features = match link {
            Link::Rate => Features::Rates(Rates::new(history.season).into()),
            _ => Features::Levels(Levels::new(link, history.season, history.week).into()),
        };
        Self { features, season: history.season, seen: 0 }
    }

    pub(crate) fn observe(&mut self, value: f64) {
        self.seen += 1;
        match &mut self.features {
            Features::Levels(levels) => levels.observe(value),
            Features::Rates(rates) => rates.observe(value),
        }
    }

    fn block(&self, at: usize, blocks: usize) -> usize {
        if blocks == 1 { 0 } else { at % self.season * blocks / self.season }
    }
}

impl Direct {
    /// The regression of the first `end` values on `link`, for up to `steps` ahead. It starts from
    /// the one that many series `share`, which also serves a short series of counts. A short measured
    /// series has none, since the other parts forecast it better.
    pub(crate) fn own(
        history: &History,
        end: usize,
        link: Link,
        steps: usize,
        shared: Option<&Self>,
    ) -> Option<Self> {
        if !is_long(history, end) {
            return match shared {
                _ if link != Link::Rate => None,
                Some(shared) => Some(shared.clone()),
                None => Some(Self::fit(
                    &[(history, end, link)],
                    steps,
                    Shape { rows: end, blocks: 1 },
                    None,
                )),
            };
        }
        let is_daily = link != Link::Rate && history.week.is_some() && history.season >= 2 * BLOCKS;
        let shape = Shape { rows: end.min(MAX_ROWS), blocks: if is_daily { BLOCKS } else { 1 } };
        Some(Self::fit(&[(history, end, link)], steps, shape, shared))
    }

    /// One regression for many series, each up to its end and on its link. Either all or none are
    /// counts.
    pub(crate) fn shared(series: &[(&History, usize, Link)], steps: usize) -> Option<Self> {
        let suits = |&(history, end, link): &_| link == Link::Rate || is_long(history, end);
        let series = &Vec::from_iter(series.iter().copied().filter(suits));
        let rows = (2 * MAX_ROWS).checked_div(series.len())?.clamp(12, MAX_ROWS);
        Some(Self::fit(series, steps, Shape { rows, blocks: 1 }, None))
    }

    fn fit(
        series: &[(&History, usize, Link)],
        steps: usize,
        shape: Shape,
        prior: Option<&Self>,
    ) -> Self {
        let ranges = Vec::from_iter(ranges().take_while(|range| *range.start() <= steps));
        let mut examples =
            Vec::from_iter(ranges.iter().map(|_| Examples::new(series.len() * shape.rows)));
        for &(history, end, link) in series {
            let mut trace = Trace::new(link, history);
            history.values[..end].iter().for_each(|&value| trace.observe(value));
            for (examples, range) in examples.iter_mut().zip(&ranges) {
                examples.extend(&trace, history, range.clone(), shape);
            }
        }
        let link = series[0].2;
        let ridge = match (prior, link) {
            (Some(_), _) => POOLED_RIDGE,
            (None, Link::Rate) => RATE_RIDGE,
            (None, _) => RIDGE,
        };
        let solve = |(at, examples): (usize, &Examples)| {
            let prior = prior.map_or([0.0; WIDTH], |own| {
                own.coefficients[at.min(own.coefficients.len() - 1)][0]
            });
            examples.solve(&prior, ridge, shape.blocks, link != Link::Rate)
        };
        let mut coefficients: Vec<_> = examples.par_iter().enumerate().map(solve).collect();
        // Steps that are too far to have been seen carry on from the last that was.
        coefficients.truncate(examples.iter().take_while(|own| !own.is_empty()).count().max(1));
        Self { link, coefficients }
    }

    /// A trace with nothing yet seen of `history`.
    pub(crate) fn trace(&self, history: &History) -> Trace {
        Trace::new(self.link, history)
    }

    /// Fills `out` with the forecasts past the end of `trace`. Between the middles of two ranges of
    /// steps, the forecast passes from one's coefficients to the other's.
    pub(crate) fn forecast(&self, trace: &Trace, out: &mut [f64]) {
        let middles = ranges().map(|range| (range.start() + range.end()) as f32 / 2.0);
        let mut later = middles.zip(&self.coefficients).peekable();
        let (origin, mut row) = (trace.seen - 1, [0.0; WIDTH]);
        let mut near = later.next().expect("it has a range");
        for (value, step) in out.iter_mut().zip(1..) {
            near = later.next_if(|far| far.0 <= step as f32).unwrap_or(near);
            let mut change = |row: &Row| {
                let under =
                    |own: &Vec<Row>| dot_padded(row, &own[trace.block(origin + step, own.len())]);
                let share = |far: &(f32, _)| (step as f32 - near.0) / (far.0 - near.0);
                let first = under(near.1);
                f64::from(
                    later.peek().map_or(first, |far| first + share(far) * (under(far.1) - first)),
                )
            };
            *value = match &trace.features {
                Features::Levels(own) => {
                    own.link.back(own.read(origin, step, &mut row) + change(&row))
                }
                Features::Rates(own) => {
                    (own.read(origin, step, &mut row) + change(&row)).max(own.floor(origin))
                }
            };
        }
    }

    /// What it is, in a few words.
    pub(crate) fn kind(&self) -> &'static str {
        match self.link {
            Link::Rate => "regression of the rate on its averages",
            _ => "regression for each step ahead",
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let is_usable = |blocks: &Vec<Row>| {
            !blocks.is_empty() && blocks.as_flattened().iter().all(|own| own.abs() < 1e12)
        };
        self.link.is_valid()
            && (1..64).contains(&self.coefficients.len())
            && self.coefficients.iter().all(is_usable)
    }
}
