//! The rules with nothing to estimate, and the memory of recent values that they rest on.

/// The latest values of a series, in a ring.
#[derive(Debug, Clone)]
pub(crate) struct Lags {
    ring: Vec<f64>,
    next: usize,
}

impl Lags {
    /// A memory of `depth` zeros.
    pub(crate) fn new(depth: usize) -> Self {
        Self { ring: vec![0.0; depth], next: 0 }
    }

    pub(crate) fn push(&mut self, value: f64) {
        self.ring[self.next] = value;
        self.next = if self.next + 1 == self.ring.len() { 0 } else { self.next + 1 };
    }

    /// The value `lag` pushes ago, from 1 for the latest up to the depth.
    pub(crate) fn get(&self, lag: usize) -> f64 {
        self.ring
            [if lag <= self.next { self.next - lag } else { self.next + self.ring.len() - lag }]
    }
}

/// Extends the line from the first of `seen` values to the last.
pub(crate) fn drift(first: f64, last: f64, seen: usize, out: &mut [f64]) {
    let slope = (last - first) / (seen.max(2) - 1) as f64;
    for (step, forecast) in out.iter_mut().enumerate() {
        *forecast = last + slope * (step + 1) as f64;
    }
}

/// Repeats the last cycle. The last value stands in for a phase that has not been seen.
pub(crate) fn repeat(cycle: &Lags, seen: usize, out: &mut [f64]) {
    for (forecast, lag) in out.iter_mut().zip((1..=cycle.ring.len()).rev().cycle()) {
        *forecast = cycle.get(if lag <= seen { lag } else { 1 });
    }
}
