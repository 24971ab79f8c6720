//! The year's smooth cycle in daily or weekly data, beside any shorter season.
//!
//! From one day to the next it moves far less than the noise does, so it is found and measured on
//! the means of twelve blocks a year.

use serde::{Deserialize, Serialize};

use crate::season;

const BLOCKS: usize = 12;
/// The normal score that the blocks' pattern must reach.
const BAR: f64 = 3.0;

/// An amount that is added to a series at each time of the year.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cycle {
    /// The steps in a year.
    period: f64,
    /// The amount at the middle of each block.
    amounts: [f64; BLOCKS],
}

impl Cycle {
    /// The cycle of `values`, if they clearly have one. That takes two years of them.
    pub(crate) fn find(values: &[f64], period: f64) -> Option<Self> {
        let edge = |block: usize| (block as f64 * period / BLOCKS as f64).round() as usize;
        let blocks =
            (0..).map_while(|block| metrics::mean(values.get(edge(block)..edge(block + 1))?));
        let means: Vec<_> = blocks.collect();
        if season::score(&season::clipped_moves(&means), BLOCKS).partial_cmp(&BAR)?.is_le() {
            return None;
        }
        let rise = |block| {
            let rises: Vec<_> =
                means.windows(2).skip(block).step_by(BLOCKS).map(|m| m[1] - m[0]).collect();
            metrics::mean(&rises).unwrap_or(0.0)
        };
        let rises: [f64; BLOCKS] = std::array::from_fn(rise);
        let drift = metrics::mean(&rises)?;
        let amounts: [f64; BLOCKS] =
            std::array::from_fn(|block| rises[..block].iter().map(|rise| rise - drift).sum());
        let centre = metrics::mean(&amounts)?;
        Some(Self { period, amounts: amounts.map(|amount| amount - centre) })
    }

    /// The amount this many steps after the first of the values that it was found in.
    pub(crate) fn at(&self, step: isize) -> f64 {
        let place = (step as f64 + 0.5) / self.period * BLOCKS as f64 - 0.5;
        let amount = |block: f64| self.amounts[(block as i64).rem_euclid(BLOCKS as i64) as usize];
        let (before, share) = (place.floor(), place - place.floor());
        amount(before) * (1.0 - share) + amount(before + 1.0) * share
    }
}

#[test]
fn a_wave_under_noise_is_found_and_walks_have_none() {
    use walk_gen::Process;

    let wave = |day: usize| 300.0 * libm::sin(day as f64 * std::f64::consts::TAU / 365.25);
    let noise = Process::INDEPENDENT.series(1461, &mut walk_gen::stream(0, 0));
    let values: Vec<_> = noise.iter().enumerate().map(|(day, noise)| wave(day) + noise).collect();
    let cycle = Cycle::find(&values, 365.25).unwrap();
    assert!((1461..1826).all(|day| (cycle.at(day as isize) - wave(day)).abs() < 90.0));

    let walk = |index| Process::WALK.series(1461, &mut walk_gen::stream(1, index));
    assert!((0..100).filter_map(|index| Cycle::find(&walk(index), 365.25)).count() <= 2);
}
