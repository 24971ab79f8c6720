//! Floats as the decimals that they were written as.

/// The digits kept below an input's unit.
const FINE_DIGITS: i32 = 15;
/// How many fine steps make a unit.
pub(crate) const FINE: u64 = 10_u64.pow(FINE_DIGITS as u32);
/// The greatest size of a fine value, so that a difference of two is within a perceptron's range.
const MAX_FINE: i128 = 1 << 108;

/// The digits and power of ten of the shortest decimal that reads back as `value`.
pub(crate) fn digits(value: f64) -> (i64, i32) {
    let text = format!("{value:e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or(("0", "0"));
    let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    (mantissa.replace('.', "").parse().unwrap_or(0), exponent.parse().unwrap_or(0) - decimals)
}

/// `value` in units of 10 to the `exponent`, times [`FINE`].
pub(crate) fn fine(value: f64, exponent: i32) -> i128 {
    // Most values are a whole number of units. Division by an exact power of ten rounds correctly,
    // so this finds them without printing.
    if (-15..=0).contains(&exponent) {
        let scale = 10_u64.pow(exponent.unsigned_abs()) as f64;
        let units = (value * scale + 0.5_f64.copysign(value)) as i64;
        if units.unsigned_abs() < FINE && units as f64 / scale == value {
            return i128::from(units) * i128::from(FINE);
        }
    }
    let (digits, power) = digits(value);
    let shift = power - exponent + FINE_DIGITS;
    let (digits, scale) = (i128::from(digits), 10_i128.saturating_pow(shift.unsigned_abs()));
    if shift < 0 { digits / scale } else { digits.saturating_mul(scale).clamp(-MAX_FINE, MAX_FINE) }
}

/// The least power of ten in whose units `size` is at most `most`.
pub(crate) fn exponent_for(size: f64, most: f64) -> Option<i32> {
    let (digits, power) = digits(size / most);
    Some(power + digits.checked_ilog10()? as i32 + i32::from(digits != 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimal_differences_are_exact() {
        let unit = i128::from(FINE);
        assert_eq!(fine(100.3, -1) - fine(100.1, -1), 2 * unit);
        assert_eq!(fine(100.35, -1) - fine(100.15, -1), 2 * unit);
        assert_eq!(fine(-1.25e200, 199), -25 * unit / 2);
        assert_eq!(fine(3e-200, -201), 30 * unit);
    }

    #[test]
    fn values_far_from_the_unit_saturate_or_vanish() {
        assert_eq!([fine(1e300, -300), fine(1e-300, 300), fine(0.0, -300)], [MAX_FINE, 0, 0]);
    }

    #[test]
    fn units_are_the_finest_that_fit() {
        let exponents = [3000.0, 3001.0, 2.9, 0.0].map(|size| exponent_for(size, 3000.0));
        assert_eq!(exponents, [Some(0), Some(1), Some(-3), None]);
    }
}
