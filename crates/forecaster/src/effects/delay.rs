//! After how many steps an input acts.

use numerics::dot;

/// The longest delay that is tried is two seasons, within these bounds.
const LONGEST: [usize; 2] = [14, 48];
/// The standard errors by which a delay must show.
const BAR: f64 = 3.5;

/// For each delay from none, how many standard errors from zero an input's correlation with a series
/// is. Without their trends, seasons and momentum, the two correlate only at the delays that act, as
/// in Box and Jenkins' prewhitening.
pub(super) struct Delays(Vec<f64>);

impl Delays {
    pub(super) fn new(values: &[f64], column: &[f32], season: usize) -> Self {
        let column = Vec::from_iter(column.iter().map(|&value| f64::from(value)));
        let [mut values, mut column] = [values, &column].map(|own| surprises(own, season));
        let count = values.len();
        let momentum = dot(&column[1..], &column[..count - 1]) / dot(&column, &column);
        for own in [&mut values, &mut column] {
            (1..count).rev().for_each(|at| own[at] -= momentum * own[at - 1]);
        }
        let error = (dot(&values, &values) * dot(&column, &column) / count as f64).sqrt();
        let score = |delay| dot(&values[delay..], &column[..count - delay]).abs() / error;
        let longest = (2 * season).clamp(LONGEST[0], LONGEST[1]).min(count / 6);
        Self((0..=longest).map(|delay| score(delay).max(0.0)).collect())
    }

    /// Among the delays of at least so many steps.
    pub(super) fn strongest(&self, least: usize) -> Option<usize> {
        (least..self.0.len()).max_by(|&a, &b| self.0[a].total_cmp(&self.0[b]))
    }

    /// The chief delay, which is none unless another shows more, and any others worth a term. The
    /// step after the chief one always has a term of its own.
    pub(super) fn acting(&self) -> (usize, Vec<usize>) {
        let shown = |least| self.strongest(least).filter(|&delay| self.0[delay] > BAR);
        let chief = shown(0).unwrap_or(0);
        (chief, (chief > 0).then_some(0).into_iter().chain(shown(chief + 2)).collect())
    }
}

/// The clipped moves less their phase's mean, with zero for those that are missing.
fn surprises(values: &[f64], season: usize) -> Vec<f64> {
    let mut moves = crate::season::clipped_moves(values);
    for phase in 0..season.min(moves.len()) {
        let usual = metrics::mean(&Vec::from_iter(moves[phase..].iter().copied().step_by(season)));
        for change in moves[phase..].iter_mut().step_by(season) {
            *change = if change.is_nan() { 0.0 } else { *change - usual.unwrap_or(0.0) };
        }
    }
    moves
}

#[test]
fn a_walk_that_follows_another_shows_its_delay() {
    let walk = |index| walk_gen::Process::WALK.series(305, &mut walk_gen::stream(0, index));
    let (leader, noise) = (walk(0), walk(1));
    let column = Vec::from_iter(leader[5..].iter().map(|&value| value as f32));
    let follower = Vec::from_iter((0..300).map(|at| leader[at] + noise[at]));
    assert_eq!(Delays::new(&follower, &column, 1).acting(), (5, vec![0]));
    assert_eq!(Delays::new(&noise[..300], &column, 1).acting(), (0, vec![]));
}
