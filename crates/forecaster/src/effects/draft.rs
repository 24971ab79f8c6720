//! A first fit of every source, which settles the link and the smoothing and shows the holidays.

use numerics::NormalEquations;

use super::Window;
use super::design::{Design, Gains};
use super::source::Source;
use crate::holidays::Residuals;
use crate::link::Link;
use crate::ridge::Ridge;

/// The smoothings that are tried. Within a day only the first is, since one that follows the level
/// from hour to hour leaves only effects that are over within the hour.
pub(super) const GAINS: [Gains; 4] = [
    Gains { level: 0.0, season: 0.25 },
    Gains { level: 0.15, season: 0.06 },
    Gains { level: 0.5, season: 0.06 },
    Gains { level: 1.0, season: 0.03 },
];
/// The share of the error that a later smoothing, and a later link, must save.
const MARGINS: (f64, f64) = (0.04, 0.005);
/// The ridge where the sources explain nothing.
pub(super) const RIDGE: Ridge = Ridge { overall: 3.0, block: 30.0 };

/// The link and the smoothing under which least squares on every source has the least error.
pub(super) struct Draft {
    pub(super) link: Link,
    /// The values under the link.
    response: Vec<f32>,
    gains: Gains,
    /// The season that the smoothing follows.
    season: usize,
    /// The mean absolute error, in the user's units.
    error: f64,
}

impl Draft {
    pub(super) fn new(sources: &[Source], links: &[Link], window: &Window, season: usize) -> Self {
        let values = window.values();
        let responses = Vec::from_iter(links.iter().map(|&link| response(values, link)));
        let plain =
            Design::new(sources, &Vec::from_iter(responses.iter().map(Vec::as_slice)), window);
        let columns = Vec::from_iter(0..plain.regressors);
        let smoothed = |&gains: &Gains| {
            let design = plain.clone().whitened(gains, season);
            let equations = design.coarse_equations();
            let linked = |(place, &link): (usize, &Link)| {
                let own = |all: &NormalEquations| all.regression(&columns, columns.len() + place);
                let fit = RIDGE.solve_about_zero(&Vec::from_iter(equations.iter().map(own)));
                let (residuals, response) =
                    (design.residuals(place, &fit), responses[place].clone());
                let expected = |at: usize| link.back(f64::from(response[at] - residuals[at]));
                let error = design.mean(|at| (expected(at) - values[at]).abs());
                Self { link, response, gains, season, error }
            };
            best(links.iter().enumerate().map(linked), MARGINS.1)
        };
        let is_within_day = season > 1 && window.steps_a_day() > 1;
        best(GAINS[..if is_within_day { 1 } else { GAINS.len() }].iter().map(smoothed), MARGINS.0)
    }

    /// The rows of `sources`, under its link and its smoothing.
    pub(super) fn design<'a>(&self, sources: &[Source], window: &'a Window) -> Design<'a> {
        Design::new(sources, &[&self.response], window).whitened(self.gains, self.season)
    }

    /// What `sources` leave of each day. They are fitted robustly, since least squares would bend
    /// them towards the very days that are sought. The year would bend even so, and is too slow to
    /// hide a day.
    pub(super) fn residuals(&self, sources: &[Source], window: &Window) -> Option<Residuals> {
        let sources = Vec::from_iter(sources.iter().filter(|own| **own != Source::Year).cloned());
        let plain = Design::new(&sources, &[&self.response], window);
        let mut design = plain.clone().whitened(self.gains, self.season);
        let fit = |design: &Design| RIDGE.solve_about_zero(&design.coarse_equations());
        // A second round leaves such a day next to no weight.
        for knee in [1.0, 2.0] {
            design.downweigh(&design.residuals(0, &fit(&design)), knee);
        }
        let left = plain.residuals(0, &fit(&design)).into_iter().zip(window.values());
        let left = left.map(|(left, value)| if value.is_nan() { f64::NAN } else { left.into() });
        Residuals::new(&window.calendar.days, &Vec::from_iter(left), window.steps_a_day())
    }
}

/// `values` under `link`, with zero for those that are missing.
pub(super) fn response(values: &[f64], link: Link) -> Vec<f32> {
    values.iter().map(|&own| if own.is_nan() { 0.0 } else { link.forward(own) as f32 }).collect()
}

/// The first of `drafts`, unless a later one saves this share of the error.
fn best(drafts: impl Iterator<Item = Draft>, margin: f64) -> Draft {
    let better =
        |best: Draft, own: Draft| if own.error < (1.0 - margin) * best.error { own } else { best };
    drafts.reduce(better).expect("there is always a linear link and a smoothing")
}
