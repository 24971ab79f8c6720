//! How large errors have lately been, for each step ahead.
//!
//! Errors are counted in these units, so that calm and wild spells, near and far steps, and
//! different series can all be weighed and calibrated together.

use classical::{Method, Model};

use crate::history::History;

/// The method whose errors are measured. It is quick, and follows both trend and season.
pub(crate) const METHOD: Method = Method::DynamicTheta;
/// How much of its weight an error keeps with each newer one.
const MEMORY: f64 = 0.9;
/// The share of the size that comes from all errors alike, so that a calm spell is not overtrusted.
const LONG_RUN: f64 = 0.4;
/// The independent errors that a random walk's growth, the root of the steps, counts as.
const PRIOR: f64 = 2.0;
/// The least size as a share of the latest error. After a shock, nobody knows yet whether it will
/// last, so a 95% band of nearly three sizes should reach both where the series was and where it
/// is.
const SHOCK: f64 = 0.4;
/// The most origins before the first wanted that are measured.
const LEAD_IN: usize = 1000;

#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    latest: f64,
    recent: f64,
    recent_weight: f64,
    total: f64,
    count: f64,
}

impl Tally {
    fn add(&mut self, error: f64) {
        self.latest = error;
        (self.recent, self.recent_weight) =
            (MEMORY * self.recent + error, MEMORY * self.recent_weight + 1.0);
        (self.total, self.count) = (self.total + error, self.count + 1.0);
    }

    fn size(&self) -> f64 {
        match self.count {
            0.0 => 0.0,
            _ => {
                LONG_RUN * self.total / self.count
                    + (1.0 - LONG_RUN) * self.recent / self.recent_weight
            }
        }
    }
}

/// For each count of known values in `from..=to`, the usual size of an error at 1 to `steps` steps.
/// Each row rests on those known values alone. The errors are `model`'s, or else the last value's.
pub(crate) fn measure(
    history: &History,
    model: Option<&Model>,
    from: usize,
    to: usize,
    steps: usize,
) -> Vec<f64> {
    let mut filter = model.map(Model::filter);
    let (mut tallies, mut sizes) = (vec![Tally::default(); steps], Vec::new());
    // The forecasts from each of the latest origins, by the origin's remainder.
    let mut made = vec![f64::NAN; steps * steps];
    for (now, &value) in history.values[..to].iter().enumerate() {
        filter.iter_mut().for_each(|filter| filter.observe(value));
        if now + LEAD_IN < from {
            continue;
        }
        for (ahead, tally) in tallies.iter_mut().enumerate().take(now) {
            let forecast = made[(now - 1 - ahead) % steps * steps + ahead];
            if history.observed[now] && !forecast.is_nan() {
                tally.add((value - forecast).abs());
            }
        }
        let forecasts = &mut made[now % steps * steps..][..steps];
        match &filter {
            Some(filter) => filter.forecast(forecasts),
            None => forecasts.fill(value),
        }
        if now + 1 >= from {
            sizes.extend((1..).zip(&tallies).map(|(step, tally)| {
                let (independent, walk) =
                    (tally.count / f64::from(step), tallies[0].size() * f64::from(step).sqrt());
                ((independent * tally.size() + PRIOR * walk) / (independent + PRIOR))
                    .max(SHOCK * tallies[0].latest)
            }));
        }
    }
    sizes
}
