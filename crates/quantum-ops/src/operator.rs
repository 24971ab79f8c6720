use std::ops::{Add, Mul};

use nalgebra::Matrix2;
use num_complex::Complex64;

use crate::Mixture;

/// A lean this small, relative to the matrix, is rounding and favours neither direction.
const TIE: f64 = 1e-6;

/// A complex 2×2 matrix.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Operator(Matrix2<Complex64>);

impl Operator {
    /// From the real and imaginary part of each entry, row by row.
    #[inline(always)]
    pub const fn from_parts([ar, ai, br, bi, cr, ci, dr, di]: [f64; 8]) -> Self {
        let (a, b) = (Complex64::new(ar, ai), Complex64::new(br, bi));
        let (c, d) = (Complex64::new(cr, ci), Complex64::new(dr, di));
        Self(Matrix2::new(a, b, c, d))
    }

    /// The inverse of [`Operator::from_parts`].
    #[inline(always)]
    pub fn parts(self) -> [f64; 8] {
        let [a, b, c, d] = self.entries();
        [a.re, a.im, b.re, b.im, c.re, c.im, d.re, d.im]
    }

    /// The matrix itself.
    pub fn matrix(self) -> Matrix2<Complex64> {
        self.0
    }

    /// The chances of guessing up and down: the squared eigenvalues, normalised.
    ///
    /// The paper does not say which eigenvalue means up. We take the one nearer the top-left
    /// entry, so that a diagonal matrix means what eq. 9 says. Where neither is nearer, the belief
    /// is even.
    #[inline(always)]
    pub fn belief(self) -> Mixture {
        let [a, b, c, d] = self.entries();
        let (trace, gap) = (a + d, a - d);
        let root = square_root(gap * gap + b * c * 4.0);
        let lean = (root * gap.conj()).re;
        let (plus, minus) = ((trace + root).norm_sqr(), (trace - root).norm_sqr());
        let p_up = if lean > 0.0 { plus } else { minus } / (plus + minus);

        let size = a.norm_sqr() + b.norm_sqr() + c.norm_sqr() + d.norm_sqr();
        // A zero discriminant makes `lean` NaN, which fails this test and so counts as a tie.
        Mixture::with_chance_up(if lean.abs() > TIE * size.max(1.0) { p_up } else { 0.5 })
    }

    #[inline(always)]
    fn entries(self) -> [Complex64; 4] {
        [self.0.m11, self.0.m12, self.0.m21, self.0.m22]
    }
}

/// One of the two roots of a non-zero `z`. `Complex::sqrt` goes through `atan2` and `hypot`,
/// which differ between platforms.
#[inline(always)]
fn square_root(z: Complex64) -> Complex64 {
    let larger = ((z.norm_sqr().sqrt() + z.re.abs()) * 0.5).sqrt();
    let smaller = z.im / (2.0 * larger);
    if z.re >= 0.0 { Complex64::new(larger, smaller) } else { Complex64::new(smaller, larger) }
}

// Both are written by entry because nalgebra's general loops do not inline into vector lanes.

impl Add for Operator {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.entries(), other.entries());
        Self(Matrix2::new(a + e, b + f, c + g, d + h))
    }
}

impl Mul for Operator {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.entries(), other.entries());
        Self(Matrix2::new(a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h))
    }
}
