//! The two simulated worlds.

use experiment_loop::incline::{Robot, confront};
use experiment_loop::notebook::{self, Descent, NOISE, REALITY};

use super::{Incline, Line};
use crate::job::Job;
use crate::options::{Coefficient, Noise, Search};
use crate::{Monitor, Outcome, equation};

/// A line that is seen only through noise.
#[derive(Debug, Clone, Copy)]
pub struct HiddenLine {
    /// Its slope.
    pub slope: Coefficient,
    /// Its value at 0.
    pub intercept: Coefficient,
    /// The standard deviation of a measurement.
    pub noise: Noise,
}

impl Default for HiddenLine {
    fn default() -> Self {
        let (slope, intercept) = (Coefficient(REALITY.slope), Coefficient(REALITY.intercept));
        Self { slope, intercept, noise: Noise(NOISE) }
    }
}

/// Lets a theory descend towards a hidden line, from noisy samples of it.
pub fn line(hidden: HiddenLine, seed: u64) -> Outcome<Line> {
    let reality = notebook::Line { slope: hidden.slope.0, intercept: hidden.intercept.0 };
    Job::new(&Monitor::default()).finish(Line::new(Descent::new(reality, hidden.noise.0, seed)))
}

/// Rolls cylinders down a plane, and sets the equation found beside the textbook's. An ideal plane
/// lacks the small effects that the textbook omits.
pub fn incline(is_ideal: bool, search: Search, monitor: &Monitor) -> Outcome<Incline> {
    // On a grid, generalisation does most of the work of the direct search.
    let settings = equation::settings(Search { effort: search.effort.times(0.25), ..search });
    let found = confront(Robot::new(is_ideal, search.seed), settings, monitor);
    Job::new(monitor).finish(Incline::new(found))
}
