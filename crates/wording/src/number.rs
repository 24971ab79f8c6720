//! The ways to write a number.

use std::ops::Range;

/// The powers of ten that are written out. Above them an `f64` runs out of exact integer digits.
const POSITIONAL: Range<i32> = -4..15;

/// The fewest digits that parse back to a finite number.
pub fn exact(value: f64) -> String {
    let is_positional = value == 0.0 || (1e-4..1e15).contains(&value.abs());
    if is_positional { value.to_string() } else { format!("{value:e}") }
}

/// A finite number with `decimals` places, in scientific notation from 10¹⁵ up.
pub fn fixed(value: f64, decimals: usize) -> String {
    if exponent(&format!("{value:e}")) >= POSITIONAL.end {
        return format!("{value:.*e}", decimals.max(2));
    }
    let text = format!("{value:.decimals$}");
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
}

/// A finite number with `digits` significant digits, or all its integer digits if those are more.
/// Below 10⁻⁴ and from 10¹⁵ up it is in scientific notation.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    // The exponent is read after rounding, which can carry: 9.996 to three digits is 10.0.
    let places = digits.saturating_sub(1);
    let scientific = format!("{value:.places$e}");
    match exponent(&scientific) {
        power if POSITIONAL.contains(&power) => {
            fixed(value, places.saturating_add_signed(-power as isize))
        }
        _ => scientific,
    }
}

/// The power of ten of a finite number written with `{:e}`.
pub fn exponent(scientific: &str) -> i32 {
    let power = scientific.split_once('e').and_then(|(_, power)| power.parse().ok());
    power.expect("a finite number in scientific notation has an exponent")
}

/// A measured number, with no more digits than it has: 14071 to four is 14070. From a million up it
/// is in scientific notation.
pub fn rounded(value: f64, digits: usize) -> String {
    match numerics::round_to_digits(value, digits) {
        short if short.abs() < 1e6 => significant(short, digits),
        _ => format!("{value:.*e}", digits.saturating_sub(1)),
    }
}

/// A count with its thousands separated.
pub fn grouped(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A p-value, as in `p = 0.012`.
pub fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".into() } else { format!("p = {p:.3}") }
}

#[test]
fn measured_numbers_keep_only_their_digits() {
    let written = [14071.3, 0.099996, 999_999.0, 6.67412e-11, 0.0, f64::NAN].map(|x| rounded(x, 4));
    assert_eq!(written, ["14070", "0.1000", "1.000e6", "6.674e-11", "0", "NaN"]);
}
