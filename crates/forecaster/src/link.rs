//! The scale on which effects add up.

use metrics::Sample;
use serde::{Deserialize, Serialize};

/// No value is further than this from zero on the linear scale, so that its square is finite in
/// single precision.
const LINEAR_CAP: f64 = 1e9;
/// The same on the scale of asinh, where it keeps the way back finite.
const ASINH_CAP: f64 = 36.0;
/// A spike begins this many median distances from the median.
const SPIKE: f64 = 5.0;
/// The least share of the usual rate that effects can leave.
const LEAST_RATE: f64 = 0.01;

/// How values are transformed before they are regressed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Link {
    /// Effects are amounts.
    Linear { centre: f64, scale: f64 },
    /// Effects are amounts near the centre, and shares far from it.
    Asinh { centre: f64, scale: f64 },
    /// Effects are shares of a count's mean.
    Rate,
}

impl Link {
    pub(crate) const IDENTITY: Self = Self::Linear { centre: 0.0, scale: 1.0 };

    /// The links that may suit `values`, the linear one first. A scale near zero is all but the
    /// logarithm, and one about the median tames spikes of either sign.
    pub(crate) fn candidates(values: &[f64]) -> Vec<Self> {
        let some = Sample::from_iter(values.iter().copied().step_by(values.len() / 2000 * 2 + 1));
        let centre = some.quantile(0.5).unwrap_or(0.0);
        let distances = Sample::from_iter(some.values().iter().map(|value| (value - centre).abs()));
        let scale = distances.mean().filter(|scale| scale.is_normal()).unwrap_or(1.0);
        let spike = distances.quantile(0.5).map(|distance| (centre, SPIKE * distance));
        let size = some.mean().filter(|_| crate::history::is_never_negative(values));
        let shares = size.into_iter().flat_map(|size| [(0.0, 0.3 * size), (0.0, 0.03 * size)]);
        let curved = spike.into_iter().chain(shares).filter(|(_, scale)| scale.is_normal());
        let curved = curved.map(|(centre, scale)| Self::Asinh { centre, scale });
        [Self::Linear { centre, scale }].into_iter().chain(curved).collect()
    }

    #[inline]
    pub(crate) fn forward(self, value: f64) -> f64 {
        match self {
            Self::Linear { centre, scale } => {
                ((value - centre) / scale).clamp(-LINEAR_CAP, LINEAR_CAP)
            }
            Self::Asinh { centre, scale } => {
                libm::asinh((value - centre) / scale).clamp(-ASINH_CAP, ASINH_CAP)
            }
            Self::Rate => value,
        }
    }

    #[inline]
    pub(crate) fn back(self, image: f64) -> f64 {
        match self {
            Self::Linear { centre, scale } => centre + scale * image,
            Self::Asinh { centre, scale } => {
                centre + scale * libm::sinh(image.clamp(-ASINH_CAP, ASINH_CAP))
            }
            Self::Rate => image,
        }
    }

    /// `value` with an effect put in.
    pub(crate) fn restore(self, value: f64, effect: f64) -> f64 {
        match self {
            _ if effect == 0.0 => value,
            Self::Linear { scale, .. } => value + scale * effect,
            Self::Asinh { .. } => self.back(self.forward(value) + effect),
            Self::Rate => value * (1.0 + effect).max(LEAST_RATE),
        }
    }

    /// `value` with it taken out. A count says too little where the effect leaves hardly any.
    pub(crate) fn remove(self, value: f64, effect: f64) -> Option<f64> {
        match self {
            Self::Rate => (effect > -0.8).then(|| value / (1.0 + effect)),
            _ => Some(self.restore(value, -effect)),
        }
    }

    /// The same link for values that are divided by `unit`.
    pub(crate) fn over(self, unit: f64) -> Self {
        match self {
            Self::Linear { centre, scale } => {
                Self::Linear { centre: centre / unit, scale: scale / unit }
            }
            Self::Asinh { centre, scale } => {
                Self::Asinh { centre: centre / unit, scale: scale / unit }
            }
            Self::Rate => self,
        }
    }

    pub(crate) fn is_valid(self) -> bool {
        match self {
            Self::Linear { centre, scale } | Self::Asinh { centre, scale } => {
                centre.is_finite() && scale.is_finite() && scale > 0.0
            }
            Self::Rate => true,
        }
    }
}

#[test]
fn an_effect_is_an_amount_or_a_share_and_can_be_undone() {
    let doubling = [
        (Link::Linear { centre: 3.0, scale: 4.0 }, 25.0),
        (Link::Asinh { centre: 0.0, scale: 1e-3 }, std::f64::consts::LN_2),
        (Link::Rate, 1.0),
    ];
    for (link, effect) in doubling {
        assert!((link.restore(100.0, effect) - 200.0).abs() < 1e-6, "{link:?}");
        assert!((link.remove(200.0, effect).unwrap() - 100.0).abs() < 1e-6, "{link:?}");
    }
}
