//! The unit of what is drawn.

/// An interval of y at one x. A point is an interval of no height.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Sample {
    pub(super) x: f64,
    pub(super) lo: f64,
    pub(super) hi: f64,
}

impl Sample {
    pub(super) fn point((x, y): (f64, f64)) -> Self {
        Self { x, lo: y, hi: y }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.x.is_finite() && self.lo.is_finite() && self.hi.is_finite()
    }
}
