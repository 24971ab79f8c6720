//! A robot that rolls cylinders down a plane, after the one that fed FAHRENHEIT.

use std::convert::Infallible;

use control::Monitor;
use equation_finder::{Equation, Finding, Observations, Settings, Weighting, find, fit_theory};
use evo_engine::Stream;
use formula::{Formula, Names};

use crate::apparatus::observations;
use crate::{Apparatus, Measurement};

/// The variables: radians, metres, and the inner radius as a share of the outer.
pub const VARIABLES: [&str; 3] = ["angle", "distance", "bore"];
/// The seconds that classical mechanics gives, with g as its one constant.
pub const TEXTBOOK: &str = "sqrt(distance*(3 + bore^2)/(g*sin(angle)))";

/// The values at which each variable is set, and how often each setting is measured.
const LEVELS: [&[f64]; 3] =
    [&[0.05, 0.1, 0.2, 0.35, 0.6], &[0.1, 0.2, 0.4, 0.6, 0.9, 1.2], &[0.0, 0.4, 0.7, 0.9]];
const REPEATS: usize = 2;

const GRAVITY: f64 = 9.81;
/// The standard error of the clock, in seconds.
const JITTER: f64 = 0.004;
/// What the textbook omits: the coefficient of rolling resistance, and the seconds that the
/// gripper takes to open.
const RESISTANCE: f64 = 0.003;
const RELEASE: f64 = 0.015;

/// The simulated robot.
#[derive(Debug)]
pub struct Robot {
    is_ideal: bool,
    rng: Stream,
}

impl Robot {
    /// A robot with timing noise, and unless it `is_ideal` with friction and a slow release too.
    pub fn new(is_ideal: bool, seed: u64) -> Self {
        Self { is_ideal, rng: evo_engine::stream(seed, u64::MAX, 0) }
    }
}

impl Apparatus for Robot {
    type Error = Infallible;

    fn measure(&mut self, settings: &[f64]) -> Result<f64, Infallible> {
        let [angle, distance, bore] = [0, 1, 2].map(|variable| settings[variable]);
        let (resistance, release) = if self.is_ideal { (0.0, 0.0) } else { (RESISTANCE, RELEASE) };
        let pull = GRAVITY * (libm::sin(angle) - resistance * libm::cos(angle));
        let acceleration = pull / (1.0 + (1.0 + bore * bore) / 2.0);
        let time = release + (2.0 * distance / acceleration).sqrt();
        Ok(time + JITTER * walk_gen::normal(&mut self.rng))
    }
}

/// An empirical equation beside the textbook's.
#[derive(Debug, Clone)]
pub struct Confrontation {
    /// The times at every setting of the grid.
    pub rows: Observations,
    /// What the finder makes of them.
    pub finding: Finding,
    /// [`TEXTBOOK`], with its g fitted to them.
    pub textbook: Equation,
}

/// Measures every setting of a grid, finds an equation from the rows alone, and fits the textbook's.
pub fn confront(mut robot: Robot, settings: Settings, monitor: &Monitor) -> Confrontation {
    let grid = LEVELS.iter().fold(vec![Vec::new(); REPEATS], |rows, levels| {
        let longer = |row: Vec<f64>| levels.iter().map(move |&level| [&row[..], &[level]].concat());
        rows.into_iter().flat_map(longer).collect()
    });
    let measure = |settings: Vec<f64>| {
        let Ok(value) = robot.measure(&settings);
        Measurement { settings, value }
    };
    let rows = observations(Vec::from_iter(grid.into_iter().map(measure)).iter());
    let rows = rows.expect("the robot's times are finite");
    let names = Names::new(VARIABLES.map(String::from).into());
    let textbook = Formula::parse(TEXTBOOK, &names).expect("it is well formed").formula;
    let textbook = fit_theory(
        &textbook,
        &[Some(10.0)],
        &rows,
        Weighting::Determined,
        settings.seed,
        &Monitor::default(),
    );
    Confrontation {
        finding: find(&rows, settings, monitor),
        textbook: textbook.expect("it has a value at every setting"),
        rows,
    }
}
