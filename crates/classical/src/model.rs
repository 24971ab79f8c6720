//! The methods, and the models that fitting them gives.

use control::Monitor;
use serde::{Deserialize, Serialize};

use crate::Seasonal;
use crate::autoregression::Autoregression;
use crate::estimation::recent;
use crate::seasonal::all_positive;
use crate::smoothing::Smoothing;
use crate::theta::Theta;

/// The longest cycle that a seasonal naive model may ask its filter to hold.
const MAX_SEASON: usize = 1 << 24;

/// A way to forecast a series from its own past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Method {
    /// The last value, repeated.
    LastValue,
    /// The line from the first value through the last. Needs two values.
    Drift,
    /// The last cycle, repeated. Needs a season and one cycle of it.
    SeasonalNaive,
    /// Simple exponential smoothing plus half the least-squares trend. Needs four values.
    Theta,
    /// Theta with its share of the trend estimated, and the trend revised at every step. Needs
    /// four values.
    DynamicTheta,
    /// The likeliest forms of exponential smoothing, averaged. Needs five values.
    Smoothing,
    /// Autoregression on levels or differences, of the order with least AICc. Needs five values.
    Autoregression,
    /// Exponential smoothing of the logarithms, for growth by a steady share. Needs five values,
    /// all positive.
    Growth,
}

impl Method {
    /// Every method, simplest first.
    pub const ALL: [Self; 8] = [
        Self::LastValue,
        Self::Drift,
        Self::SeasonalNaive,
        Self::Theta,
        Self::DynamicTheta,
        Self::Smoothing,
        Self::Autoregression,
        Self::Growth,
    ];

    /// The name as it would stand in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::LastValue => "last value",
            Self::Drift => "drift",
            Self::SeasonalNaive => "seasonal naive",
            Self::Theta => "Theta",
            Self::DynamicTheta => "dynamic Theta",
            Self::Smoothing => "exponential smoothing",
            Self::Autoregression => "autoregression",
            Self::Growth => "smoothing of logarithms",
        }
    }

    /// Fits finite `values` of about unit size, whose cycle is `season` steps long (1 for none).
    /// `None` if they are too few or the method does not apply.
    pub fn fit(self, values: &[f64], season: usize) -> Option<Model> {
        self.fit_within(values, season, &Monitor::default())
    }

    /// The same, but only the naive methods apply once `monitor` is overdue.
    pub fn fit_within(self, values: &[f64], season: usize, monitor: &Monitor) -> Option<Model> {
        if !self.is_naive() && monitor.is_overdue() {
            return None;
        }
        let season = season.max(1);
        let adjustment = match self {
            Self::Theta => Seasonal::detect(values, season),
            Self::DynamicTheta | Self::Autoregression => Seasonal::shrunk(values, season),
            _ => None,
        };
        let form = match &adjustment {
            None => self.fit_form(values, season, monitor),
            Some(seasonal) => {
                let adjusted = values.iter().enumerate().map(|(i, &v)| seasonal.remove(i, v));
                self.fit_form(&Vec::from_iter(adjusted), season, monitor)
            }
        }?;
        Some(Model { adjustment, form }).filter(Model::is_valid)
    }

    /// Whether it has nothing to estimate.
    pub fn is_naive(self) -> bool {
        matches!(self, Self::LastValue | Self::Drift | Self::SeasonalNaive)
    }

    fn fit_form(self, values: &[f64], season: usize, monitor: &Monitor) -> Option<Form> {
        let recent = recent(values, season);
        match self {
            Self::LastValue => (!values.is_empty()).then_some(Form::LastValue),
            Self::Drift => (values.len() >= 2).then_some(Form::Drift),
            Self::SeasonalNaive => (values.len() >= season).then_some(Form::SeasonalNaive(season)),
            Self::Theta => Theta::fit(recent, false).map(Form::Theta),
            Self::DynamicTheta => Theta::fit(recent, true).map(Form::Theta),
            Self::Smoothing => Smoothing::fit(recent, season, monitor).map(Form::Smoothing),
            Self::Growth => {
                let logs = all_positive(recent)
                    .then(|| Vec::from_iter(recent.iter().map(|&v| libm::log(v))))?;
                Smoothing::fit(&logs, season, monitor).map(Form::Growth)
            }
            Self::Autoregression => Autoregression::fit(values, season).map(Form::Autoregression),
        }
    }
}

/// A method's parameters. It holds no values, so it can run over any series that starts at the
/// same phase of the season as the one it was fitted to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Taken out of the values before the form sees them, and put back into its forecasts.
    pub(crate) adjustment: Option<Seasonal>,
    pub(crate) form: Form,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    LastValue,
    Drift,
    SeasonalNaive(usize),
    Theta(Theta),
    Smoothing(Smoothing),
    Autoregression(Autoregression),
    Growth(Smoothing),
}

impl Model {
    /// The method that was fitted.
    pub fn method(&self) -> Method {
        match &self.form {
            Form::LastValue => Method::LastValue,
            Form::Drift => Method::Drift,
            Form::SeasonalNaive(_) => Method::SeasonalNaive,
            Form::Theta(theta) if theta.dynamic => Method::DynamicTheta,
            Form::Theta(_) => Method::Theta,
            Form::Smoothing(_) => Method::Smoothing,
            Form::Growth(_) => Method::Growth,
            Form::Autoregression(_) => Method::Autoregression,
        }
    }

    /// Its kind, without its season or its other details.
    pub fn kind(&self) -> String {
        match &self.form {
            Form::Smoothing(smoothing) => smoothing.kind(),
            Form::Growth(_) => "on logarithms".into(),
            Form::Autoregression(autoregression) => autoregression.describe(),
            _ => self.method().name().into(),
        }
    }

    /// One line without units, such as "dynamic Theta, multiplicative season of 12".
    pub fn describe(&self) -> String {
        let name = self.method().name();
        let form = match &self.form {
            Form::LastValue | Form::Drift | Form::Theta(_) => name.to_owned(),
            Form::SeasonalNaive(season) => format!("{name}, season of {season}"),
            Form::Smoothing(smoothing) => smoothing.describe(),
            Form::Growth(smoothing) => format!("on logarithms, {}", smoothing.describe()),
            Form::Autoregression(autoregression) => autoregression.describe(),
        };
        match &self.adjustment {
            Some(seasonal) => format!("{form}, {}", seasonal.describe()),
            None => form,
        }
    }

    /// Whether a decoded model is safe to use. A fitted one always is.
    pub fn is_valid(&self) -> bool {
        let form = match &self.form {
            Form::LastValue | Form::Drift => true,
            Form::SeasonalNaive(season) => (2..=MAX_SEASON).contains(season),
            Form::Theta(theta) => theta.is_valid(),
            Form::Smoothing(smoothing) | Form::Growth(smoothing) => smoothing.is_valid(),
            Form::Autoregression(autoregression) => autoregression.is_valid(),
        };
        form && self.adjustment.as_ref().is_none_or(Seasonal::is_valid)
    }
}
